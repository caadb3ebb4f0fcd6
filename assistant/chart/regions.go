package chart

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"askcity/assistant/plain"
	"askcity/assistant/say"
)

// A spot is a place on a map, in degrees of latitude east and south of the map's corner.
type spot struct {
	name string
	x, y float64
	mark int
}

// An atlas is the places of a pattern that have a position, the least telling first, so that
// where two overlap the more telling is drawn last.
type atlas struct {
	spots         []spot
	width, height float64
	used          usedMarks
	note          string
}

func newAtlas(g *say.Grid, regions *say.Regions) (a atlas) {
	if g == nil || regions == nil {
		return a
	}
	region := map[string]int{}
	for mark, names := range [][]string{markUsually: regions.Yes, markMixed: regions.Mixed, markRarely: regions.No, markUndecided: regions.Undecided} {
		for _, name := range names {
			region[name] = mark
		}
	}
	west, north := math.Inf(1), math.Inf(-1)
	for i, at := range g.Positions {
		if mark, ok := region[g.Places[i]]; ok && at != nil && finite(at.Latitude) && finite(at.Longitude) {
			a.spots = append(a.spots, spot{g.Places[i], at.Longitude, at.Latitude, mark})
			west, north, a.used[mark] = min(west, at.Longitude), max(north, at.Latitude), true
		}
	}
	for i, s := range a.spots {
		s.x, s.y = (s.x-west)*math.Abs(math.Cos(north*math.Pi/180)), north-s.y
		a.spots[i], a.width, a.height = s, max(a.width, s.x), max(a.height, s.y)
	}
	slices.SortStableFunc(a.spots, func(s, t spot) int { return t.mark - s.mark })
	if len(a.spots) < len(region) {
		a.note = fmt.Sprintf("%d of %d places have a position", len(a.spots), len(region))
	}
	return a
}

func (a atlas) drawable() bool { return a.width > 0 || a.height > 0 }

// fit returns the scale at which the map fills a rectangle.
func (a atlas) fit(width, height float64) float64 { return min(width/a.width, height/a.height) }

// Mappable reports whether a pattern's places lie at two positions or more.
func Mappable(g *say.Grid, regions *say.Regions) bool { return newAtlas(g, regions).drawable() }

// MapText draws the grid's places where they lie, north up, each marked with its region. It fills
// at most the screen, and is empty where there is no room or no map.
func MapText(g *say.Grid, regions *say.Regions, screen Screen) string {
	a := newAtlas(g, regions)
	if !a.drawable() || screen.Width < 30 || screen.Height < 6 {
		return ""
	}
	screen = screen.painting()
	scale := a.fit(float64(screen.Width-1)/2, float64(screen.Height-4)) // a character is twice as tall as wide
	rows := make([][]cell, int(math.Round(a.height*scale))+1)
	for i := range rows {
		rows[i] = slices.Repeat([]cell{{' ', InkAxis}}, screen.Width)
	}
	for _, s := range a.spots {
		rows[int(math.Round(s.y*scale))][int(math.Round(2*s.x*scale))] = cell{marks[s.mark].spot, marks[s.mark].ink}
	}
	lines := []string{plain.Shorten(plain.Line(g.Title), screen.Width)}
	for _, row := range rows {
		lines = append(lines, screen.paintRow(row))
	}
	if a.note != "" {
		lines = append(lines, screen.Paint(InkAxis, plain.Shorten(a.note, screen.Width)))
	}
	return strings.Join(append(lines, a.used.legend(screen, func(m mark) rune { return m.spot })), "\n")
}

// MapPNG draws the same map as MapText, and names as many places as there is room for.
func MapPNG(w io.Writer, g *say.Grid, regions *say.Regions) error {
	a := newAtlas(g, regions)
	if !a.drawable() {
		return errors.New("there is no map to draw: the places need positions")
	}
	const width, top, side = 1000, 110, 100
	scale := a.fit(width-2*side, 700)
	canvas := NewCanvas(width, top+int(a.height*scale)+90)
	canvas.Title(g.Title, a.note)
	radius := max(5, min(14, 90/math.Sqrt(float64(len(a.spots)))))
	at := func(s spot) (x, y float64) { return (width-a.width*scale)/2 + s.x*scale, top + s.y*scale }
	for _, s := range a.spots {
		x, y := at(s)
		canvas.DrawCircle(x, y, radius)
		canvas.SetColor(marks[s.mark].colour)
		canvas.FillPreserve()
		canvas.SetColor(Muted)
		canvas.SetLineWidth(1)
		canvas.Stroke()
	}
	var labelled [][3]float64 // the middle and half the width of each label
	for _, s := range slices.Backward(a.spots) {
		if len(a.spots) > 40 && (s.mark != markUsually || len(labelled) == 8) {
			break
		}
		style := Style{Size: 14, Align: 0.5, MaxWidth: 2*side - 10}
		x, y := at(s)
		half := canvas.Measure(s.name, style) / 2
		y += radius + 10
		if !slices.ContainsFunc(labelled, func(l [3]float64) bool { return math.Abs(l[0]-x) < l[2]+half+4 && math.Abs(l[1]-y) < 17 }) {
			canvas.Label(s.name, x, y, style)
			labelled = append(labelled, [3]float64{x, y, half})
		}
	}
	canvas.Legend(1, a.used.keys()...)
	return canvas.WritePNG(w)
}

// PatternText draws a pattern's answer for a terminal: as a map where it divides more places than
// a grid has room for, and otherwise as a grid. It is empty for any other answer.
func PatternText(answer *say.Answer, screen Screen) string {
	if Mappable(answer.Grid, answer.Regions) && len(answer.Grid.Places) > screen.Height-5 {
		return MapText(answer.Grid, answer.Regions, screen)
	}
	return GridText(answer.Grid, screen)
}

// PatternPNG chooses between a map and a grid as PatternText does.
func PatternPNG(w io.Writer, answer *say.Answer) error {
	if Mappable(answer.Grid, answer.Regions) && len(answer.Grid.Places) > mostRows {
		return MapPNG(w, answer.Grid, answer.Regions)
	}
	return GridPNG(w, answer.Grid)
}
