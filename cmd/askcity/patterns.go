package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
	"askcity/sensors/importer/cell"
)

type patternOptions struct {
	site                siteFlags
	layout              granule.Layout
	zone, dates, coding string

	levels     []string
	xi, alpha  float64
	leastCount int64
	patternView
}

func patternsCommand() *cobra.Command {
	var o patternOptions
	cmd := &cobra.Command{
		Use:   "patterns EVENTS.csv | --site SITE CONDITION",
		Short: "Find when and where something usually happens",
		Long: `Counts a table of events, or a DIVS condition on a site, by place and recurring time slot, and
divides them into where and when it happens usually, rarely, or in part (mixed).

Slots are hour, part_of_day, weekday, day_type or month; groups of your own, such as
jan-apr,may-aug or "rush=mon-fri 7-9+16-18"; or a product of these, such as 'weekday*hour'.`,
		Example: `  askcity patterns forestfires.csv --place X,Y --where 'area>=20' --by jan-apr,may-aug,sep-dec
  askcity patterns callouts.csv --by weekday --by 'weekday*part_of_day' --of Harbour
  askcity patterns --site demo --by hour --show grid 'filter_sensor[noise] above[60]'
  askcity patterns --site demo --by hour --in 7-9 --show map --png map.png 'filter_sensor[noise] above[60]'`,
		Args: cobra.MinimumNArgs(1),
		RunE: o.run,
	}
	flags := cmd.Flags()
	o.site.register(cmd)
	flags.Lookup("site").DefValue = ""
	flags.StringSliceVar(&o.layout.Place, "place", nil, "the `columns` that name an event's place")
	flags.StringSliceVar(&o.layout.Time, "time", nil, "the `columns` that give its date, month, weekday or time of day")
	flags.StringSliceVar(&o.layout.Position, "position", nil, "two `columns` for a map: longitude,latitude, or a grid's column,row")
	flags.StringArrayVar(&o.layout.Where, "where", nil, "keep the rows that pass a `test`, such as 'area>=20'; may be repeated")
	flags.StringVar(&o.zone, "tz", "", "the places' time `zone`, for times in UTC or with an offset")
	flags.StringVar(&o.dates, "dates", "", "day-first or month-first, where the dates leave it open")
	flags.StringVar(&o.coding, "encoding", "", "the table's text encoding, such as windows-1252, if it is not UTF-8")
	flags.StringArrayVar(&o.levels, "by", nil, "the `slots`; repeat it to go from coarser levels to finer")
	flags.Float64Var(&o.xi, "xi", 0, "ξ in Q = coverage × specificity^ξ (default 0.7 for events, 0 for a condition)")
	flags.Float64Var(&o.alpha, "alpha", 0, "α, the least Q that is usual (default: more events than chance, or half of the time)")
	flags.Int64Var(&o.leastCount, "min-events", 0, "set α so that this many events are usual")
	o.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("alpha", "min-events")
	for _, ofFiles := range []string{"place", "time", "position", "where", "tz", "dates", "encoding", "min-events"} {
		cmd.MarkFlagsMutuallyExclusive("site", ofFiles)
	}
	return cmd
}

// A granulator counts at one level. A nil scale is the default for the data.
type granulator func(granule.Scale) (*say.Granulation, error)

func (o *patternOptions) run(cmd *cobra.Command, args []string) error {
	scales := make([]granule.Scale, max(len(o.levels), 1))
	for i, text := range o.levels {
		var err error
		if scales[i], err = granule.ParseScale(text); err != nil {
			return fmt.Errorf("--by: %w", err)
		}
	}
	if err := o.check(len(scales)); err != nil {
		return err
	}
	if !cmd.Flags().Changed("site") {
		if len(args) > 1 || cmd.Flags().Changed("at") {
			return errors.New("give one file of events, or --site and a DIVS condition")
		}
		granulate, err := o.readEvents(args[0])
		if err != nil {
			return err
		}
		return o.analyse(cmd, scales, granulate)
	}
	program, err := divs.Parse(strings.Join(args, " "))
	if err != nil {
		return err
	}
	s, err := o.site.open()
	if err != nil {
		return err
	}
	defer s.Close()
	p, now := s.planner(), s.now()
	return o.analyse(cmd, scales, func(scale granule.Scale) (*say.Granulation, error) {
		return say.Granulate(cmd.Context(), p, program, now, localUser, scale)
	})
}

func (o *patternOptions) analyse(cmd *cobra.Command, scales []granule.Scale, granulate granulator) error {
	for level, scale := range scales {
		g, err := granulate(scale)
		if err != nil {
			return err
		}
		criteria := g.Table.Criteria(g.Table.DefaultXi())
		if cmd.Flags().Changed("xi") {
			criteria = g.Table.Criteria(o.xi)
		}
		if cmd.Flags().Changed("alpha") {
			criteria.Alpha = o.alpha
		}
		if cmd.Flags().Changed("min-events") {
			if o.leastCount < 1 || o.leastCount > g.Table.Events {
				return fmt.Errorf("--min-events must be from 1 to %d, the number of events", g.Table.Events)
			}
			criteria = g.Table.AtLeast(o.leastCount, criteria.Xi)
		}
		analysis, err := g.Table.Analyse(criteria)
		if err != nil {
			return err
		}
		if err := o.print(cmd, level+1, len(scales), g, analysis); err != nil {
			return err
		}
	}
	return nil
}

func (o *patternOptions) readEvents(path string) (granulator, error) {
	file, err := openTableFile(path, o.coding)
	if errors.Is(err, os.ErrNotExist) && strings.Contains(path, "[") {
		return nil, errors.New("a DIVS condition needs --site")
	} else if err != nil {
		return nil, err
	}
	if o.zone != "" {
		if file.zone, err = time.LoadLocation(o.zone); err != nil {
			return nil, fmt.Errorf("--tz: %w", err)
		}
	}
	order := slices.Index([]string{0: "", cell.DayFirst: "day-first", cell.MonthFirst: "month-first"}, o.dates)
	if order < 0 {
		return nil, errors.New("--dates is day-first or month-first")
	}
	file.order = cell.Order(order)
	o.layout.Number, o.layout.Date = file.number, file.date
	events, points, err := granule.ReadEvents(file.rows, o.layout)
	if err := file.explain(err); err != nil {
		return nil, err
	}
	return func(scale granule.Scale) (*say.Granulation, error) {
		if scale == nil {
			scale = events.Finest()
		}
		table, err := events.Table(scale)
		if err != nil {
			return nil, err
		}
		g := &say.Granulation{Title: strings.Join(append([]string{"Events"}, o.layout.Where...), ", "), Table: table}
		if len(points) > 0 {
			for _, place := range table.Places {
				g.Positions = append(g.Positions, o.position(points[place]))
			}
		}
		return g, nil
	}, nil
}

// position reads a point as degrees if its columns are named so, and otherwise as a cell of a grid
// whose rows run down the page.
func (o *patternOptions) position(point [2]float64) *sensors.Position {
	switch {
	case strings.Contains(strings.ToLower(o.layout.Position[1]), "lat"):
		return &sensors.Position{Longitude: point[0], Latitude: point[1]}
	case strings.Contains(strings.ToLower(o.layout.Position[0]), "lat"):
		return &sensors.Position{Latitude: point[0], Longitude: point[1]}
	}
	const degreesPerCell = 1e-7
	return &sensors.Position{Longitude: point[0] * degreesPerCell, Latitude: -point[1] * degreesPerCell}
}
