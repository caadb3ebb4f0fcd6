package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/planner/frame"
	"askcity/sensors"
)

func roads() (*say.Grid, *say.Regions) {
	usual, rare, never := say.Cell{Verdict: frame.Yes, Held: 9}, say.Cell{Verdict: frame.No, Held: 1}, say.Cell{Verdict: frame.No}
	return &say.Grid{
		Title:     "Congested",
		Places:    []string{"Mill Road", "Quay", "Ring"},
		Positions: []*sensors.Position{{Latitude: 0.02}, {Longitude: 0.02}, nil},
		Slots:     []string{"weekdays 07:00", "weekdays 08:00", "weekdays 09:00", "weekends 07:00"},
		Cells: [][]say.Cell{
			{usual, usual, usual, usual}, {rare, never, never, rare}, {{Verdict: say.Mixed}, {Verdict: frame.Undecided}, usual, never},
		},
	}, &say.Regions{Yes: []string{"Mill Road"}, No: []string{"Quay"}, Mixed: []string{"Ring"}}
}

func TestPatternsInATerminal(t *testing.T) {
	g, regions := roads()
	screen := Screen{Width: 60, Height: 8}
	if got, want := GridText(g, screen), `Congested
          weekdays weekends
          07 08 09 07
Mill Road ██ ██ ██ ██
Quay      ░░ ·· ·· ░░
Ring      ▒▒ ?? ██ ··
█ usually  ▒ mixed  ░ rarely  · never  ? undecided`; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got, want := MapText(g, regions, screen), "Congested\n●\n\n\n\n        ○\n2 of 3 places have a position\n● usually  ○ rarely"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPatternPNGsColourTheRegions(t *testing.T) {
	g, regions := roads()
	var grid, atlas bytes.Buffer
	if err := GridPNG(&grid, g); err != nil {
		t.Fatal(err)
	}
	if err := MapPNG(&atlas, g, regions); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		file       []byte
		x, y, mark int
	}{
		{grid.Bytes(), 200, 142, markUsually}, {grid.Bytes(), 200, 166, markRarely}, {grid.Bytes(), 200, 190, markMixed},
		{grid.Bytes(), 1000, 190, markNever}, {atlas.Bytes(), 150, 110, markUsually}, {atlas.Bytes(), 850, 810, markRarely},
	} {
		picture, err := png.Decode(bytes.NewReader(c.file))
		if err != nil {
			t.Fatal(err)
		}
		if got := color.NRGBAModel.Convert(picture.At(c.x, c.y)); got != marks[c.mark].colour {
			t.Errorf("(%d, %d) is %v, not the colour of %s", c.x, c.y, got, marks[c.mark].label)
		}
	}
}

func TestAnyPatternFitsItsScreen(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		g, regions := &say.Grid{Title: strings.Repeat("図\x1b[2J", r.IntN(30))}, &say.Regions{}
		for i := range 1 + r.IntN(200) {
			g.Slots = append(g.Slots, []string{fmt.Sprintf("day %d %02d:00", i/24, i%24), "September–December", ""}[r.IntN(3)])
		}
		for i := range r.IntN(40) {
			name := fmt.Sprint(strings.Repeat("道\n", r.IntN(20)), i)
			g.Places, regions.Yes, g.Cells = append(g.Places, name), append(regions.Yes, name), append(g.Cells, make([]say.Cell, len(g.Slots)))
			g.Positions = append(g.Positions, &sensors.Position{Latitude: float64(r.IntN(3)), Longitude: float64(r.IntN(3))})
		}
		screen := Screen{Width: 20 + r.IntN(120), Height: 4 + r.IntN(30)}
		for _, text := range []string{GridText(g, screen), MapText(g, regions, screen)} {
			lines := strings.Split(text, "\n")
			for _, line := range lines {
				if len(lines) > screen.Height || plain.Width(line) > screen.Width || strings.Contains(line, "\x1b") {
					t.Fatalf("on %d by %d:\n%s", screen.Width, screen.Height, text)
				}
			}
		}
	}
}
