package chart

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"askcity/assistant/plain"
	"askcity/assistant/say"
)

// An Ink is a part of a terminal chart that may have its own colour. The lines take
// InkLine, InkLine+1 and so on.
type Ink int

// The inks.
const (
	InkAxis Ink = iota
	InkThreshold
	InkMoment
	InkLine
)

// MaxLines is the most lines that a chart tells apart. More are drawn as their mean and range.
const MaxLines = 6

// A Screen is the room for a terminal chart, in characters, with how to colour it.
type Screen struct {
	Width, Height int
	Zone          *time.Location
	Paint         func(Ink, string) string // nil for no colour
}

type cell struct {
	glyph rune
	ink   Ink
}

// Terminal draws the chart in Braille dots, with axes, a dashed line for each threshold, a dot
// for the deciding moment, and each gap shaded on the time axis. It fills at most the screen's
// width and height; where that is too little, it is a sparkline.
func Terminal(c *say.Chart, screen Screen) string {
	if !Drawable(c) || screen.Width < 30 || screen.Height < 6 {
		return Sparkline(c, min(screen.Width, 24))
	}
	screen = screen.painting()
	heading, merged := screen.heading(c)
	scale, height := valueScale(c), screen.Height-3-strings.Count(heading, "\n")
	labels := valueLabels(c, scale, height)
	margin := len(slices.MaxFunc(labels, func(a, b string) int { return len(a) - len(b) }))
	width := screen.Width - margin - 2

	var out strings.Builder
	out.WriteString(heading + "\n")
	for row, cells := range plot(c, scale, width, height, merged) {
		edge := " │"
		if labels[row] != "" {
			edge = " ┤"
		}
		out.WriteString(screen.Paint(InkAxis, fmt.Sprintf("%*s", margin, labels[row])+edge) + screen.paintRow(cells) + "\n")
	}
	axis, times := timeAxis(c, screen.Zone, width)
	indent := strings.Repeat(" ", margin)
	out.WriteString(screen.Paint(InkAxis, indent+" └"+axis) + "\n" + screen.Paint(InkAxis, indent+"  "+times))
	return out.String()
}

func valueLabels(c *say.Chart, scale Scale, height int) []string {
	labels := make([]string, height)
	for i, value := range append([]float64{scale.Low, scale.High}, c.Thresholds...) {
		text := label(value, (scale.High-scale.Low)/10)
		if exact := amount(value, ""); i >= 2 && len(exact) > len(text) { // a threshold of 35.4 is not 35
			text = exact
		}
		labels[height-1-scale.step(value, 4*height)/4] = text
	}
	return labels
}

// heading gives the title, and the legend beside it or else under it. Where there is no room to
// name the lines, it reports that they are to be drawn as one, and says so.
func (s Screen) heading(c *say.Chart) (text string, merged bool) {
	const shortestEntry = 24
	text = plain.Shorten(plain.Line(title(c)), s.Width)
	if len(c.Lines) == 1 {
		return text, false
	}
	legend := func(longest int) (entries string) {
		for i, line := range c.Lines[:min(len(c.Lines), MaxLines)] {
			entries += s.Paint(InkLine+Ink(i), plain.Shorten("  ⣿ "+plain.Line(line.Label), longest))
		}
		return entries
	}
	longest := s.Width
	for longest > shortestEntry && plain.Width(legend(longest)) > s.Width {
		longest--
	}
	key := legend(longest)
	if merged = len(c.Lines) > MaxLines || plain.Width(key) > s.Width; merged {
		key = s.Paint(InkLine, fmt.Sprintf("  ⣿ the range of %d series", len(c.Lines)))
	}
	if plain.Width(text+key) > s.Width {
		text += "\n"
	}
	return text + key, merged
}

func title(c *say.Chart) string {
	if c.Unit == "" {
		return c.Title
	}
	return c.Title + " (" + c.Unit + ")"
}

// drawnLines returns the columns of each line, or of all as one.
func drawnLines(c *say.Chart, n int, merged bool) (lines [][]column) {
	if merged {
		return [][]column{columns(c.Span, n, c.Lines...)}
	}
	for _, line := range c.Lines {
		lines = append(lines, columns(c.Span, n, line))
	}
	return lines
}

func plot(c *say.Chart, scale Scale, width, height int, merged bool) [][]cell {
	const braille = 0x2800
	dots := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	level := func(value float64) int { return 4*height - 1 - scale.step(value, 4*height) }
	rows := make([][]cell, height)
	for row := range rows {
		rows[row] = slices.Repeat([]cell{{' ', InkAxis}}, width)
	}
	for _, threshold := range c.Thresholds {
		rows[level(threshold)/4] = slices.Repeat([]cell{{'╌', InkThreshold}}, width)
	}
	for i, cut := range drawnLines(c, 2*width, merged) {
		for x, col := range cut {
			if col.empty() {
				continue
			}
			low, high := col.low, col.high
			if x > 0 && !cut[x-1].empty() {
				low, high = min(low, cut[x-1].high), max(high, cut[x-1].low)
			}
			for y := level(high); y <= level(low); y++ {
				at := &rows[y/4][x/2]
				*at = cell{max(at.glyph, braille) | dots[y%4][x%2], InkLine + Ink(i)}
			}
		}
	}
	if c.Moment != nil && finite(c.Moment.Value) {
		rows[level(c.Moment.Value)/4][timeScale(c.Span).step(float64(c.Moment.Time), width)] = cell{'●', InkMoment}
	}
	return rows
}

func (s Screen) paintRow(cells []cell) string {
	var out strings.Builder
	var run []rune
	for i, c := range cells {
		if run = append(run, c.glyph); i+1 == len(cells) || cells[i+1].ink != c.ink {
			out.WriteString(s.Paint(c.ink, string(run)))
			run = run[:0]
		}
	}
	return strings.TrimRight(out.String(), " ")
}

func timeAxis(c *say.Chart, zone *time.Location, width int) (axis, labels string) {
	line := slices.Repeat([]rune{'─'}, width)
	for _, tick := range TimeTicks(c.Span, zone, width/11) {
		x := timeScale(c.Span).step(tick.Value, width)
		line[x] = '┬'
		if at := max(0, min(x-len(tick.Label)/2, width-len(tick.Label))); (labels == "" || at > len(labels)) && len(tick.Label) <= width {
			labels += strings.Repeat(" ", at-len(labels)) + tick.Label
		}
	}
	for x, col := range columns(c.Span, width, c.Lines...) {
		if col.empty() {
			line[x] = '░'
		}
	}
	return string(line), labels
}
