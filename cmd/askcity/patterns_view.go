package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"askcity/assistant/chart"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
)

var patternViews = []string{"regions", "grid", "map", "granules", "alike", "classic", "oe", "ae"}

// A patternView says what the patterns command shows of an analysis.
type patternView struct {
	show, in, png string
	of            []string
	lattice       latticeOutput
}

func (v *patternView) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&v.show, "show", "regions", "regions, grid, map, granules, alike, or a lattice: classic, oe or ae")
	cmd.Flags().StringVar(&v.in, "in", "", "divide the places by all the slots of a `period`, such as 'mon 7-9'")
	cmd.Flags().StringSliceVar(&v.of, "of", nil, "divide the slots by these `places` together")
	cmd.Flags().StringVar(&v.png, "png", "", "save the grid or map to this `file`")
	v.lattice.register(cmd)
}

// check refuses flags that the view would ignore.
func (v *patternView) check(levels int) error {
	_, noLattice := fca.ParseKind(v.show)
	picture := v.show == "grid" || v.show == "map"
	switch {
	case !slices.Contains(patternViews, v.show):
		return fmt.Errorf("--show is one of %s", strings.Join(patternViews, ", "))
	case v.lattice.dot && noLattice != nil:
		return errors.New("--dot draws a lattice: add --show classic, oe or ae")
	case v.lattice.json && noLattice != nil && v.show != "regions":
		return errors.New("--json prints regions or a lattice")
	case v.png != "" && (!picture || levels > 1):
		return errors.New("--png saves one picture: use --show grid or map, and one --by")
	case (v.in != "" || v.of != nil) && !picture && v.show != "regions":
		return errors.New("--in and --of choose what the regions, grid or map show")
	}
	return nil
}

func (v *patternView) print(cmd *cobra.Command, level, levels int, g *say.Granulation, a *granule.Analysis) error {
	out := cmd.OutOrStdout()
	if !v.lattice.dot && !v.lattice.json {
		heading := plain.Line(g.Title + ": " + a.Heading())
		if levels > 1 {
			heading = fmt.Sprintf("%sLevel %d. %s", strings.Repeat("\n", min(level-1, 1)), level, heading)
		}
		fmt.Fprintln(out, heading)
	}
	if kind, err := fca.ParseKind(v.show); err == nil {
		return v.lattice.print(cmd, a.Context, kind)
	}
	places, slots, err := v.chosen(a)
	if err != nil {
		return err
	}
	switch v.show {
	case "granules":
		return a.WriteGranules(out)
	case "alike":
		return a.WriteGroups(out)
	case "grid", "map":
		return v.draw(cmd, g, a, places, slots)
	}
	var divisions []granule.Division
	if v.in != "" {
		divisions = append(divisions, granule.Division{Subject: describeSlots(a, slots), Findings: granule.Only(a.Where(slots), places)})
	}
	if v.of != nil {
		divisions = append(divisions, granule.Division{Subject: strings.Join(places.Names(a.Places), ", "), Findings: granule.Only(a.When(places), slots)})
	}
	if divisions == nil {
		divisions = a.EachSlot()
	}
	if v.lattice.json {
		return a.EncodeDivisions(out, level, divisions)
	}
	return a.WriteDivisions(out, divisions)
}

func (v *patternView) chosen(a *granule.Analysis) (places, slots fca.Set, err error) {
	places, slots = fca.FullSet(len(a.Places)), fca.FullSet(len(a.Scale))
	if v.of != nil {
		if places, err = a.PlacesNamed(v.of); err != nil {
			return nil, nil, fmt.Errorf("--of: %w", err)
		}
	}
	if v.in != "" {
		period, err := granule.ParsePeriod(v.in)
		if at := slices.Index(a.Scale.Names(), v.in); at >= 0 {
			period, err = a.Scale[at].Period, nil
		}
		if err == nil {
			slots, err = a.SlotsIn(period)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("--in: %w", err)
		}
	}
	return places, slots, nil
}

func describeSlots(a *granule.Analysis, slots fca.Set) string {
	return strings.Join(a.Scale.Describe(slices.Collect(slots.All())), "; ")
}

func (v *patternView) draw(cmd *cobra.Command, g *say.Granulation, a *granule.Analysis, places, slots fca.Set) error {
	findings := granule.Strongest(granule.Only(a.Where(slots), places))
	title := g.Title
	if v.in != "" {
		title += ", " + describeSlots(a, slots)
	}
	grid, regions := say.NewGrid(title, a, findings, slots, g.Positions), say.NewRegions(findings)
	if v.show == "map" && !chart.Mappable(grid, regions) {
		return errors.New("a map needs places at two positions or more: give --position for a file, or coordinates in site.toml")
	}
	var picture bytes.Buffer
	var err error
	switch {
	case v.png == "" && v.show == "map":
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", chart.MapText(grid, regions, chart.Screen{Width: 100, Height: min(30, 8+len(findings)/2)}))
		return err
	case v.png == "":
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", chart.GridText(grid, chart.Screen{Width: max(110, 31+len(grid.Slots)), Height: 6 + len(findings)}))
		return err
	case v.show == "map":
		err = chart.MapPNG(&picture, grid, regions)
	default:
		err = chart.GridPNG(&picture, grid)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(v.png, picture.Bytes(), 0o644)
}
