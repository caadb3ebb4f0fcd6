package chart

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/planner/frame"
)

// A mark is how one region of a pattern is drawn. Each has its own shape as well as its colour.
type mark struct {
	label       string
	block, spot rune
	ink         Ink
	colour      color.NRGBA
}

// The marks, the most telling first.
const (
	markUsually = iota
	markMixed
	markRarely
	markNever
	markUndecided
)

var marks = [...]mark{
	markUsually:   {"usually", '█', '●', InkMoment, Accent},
	markMixed:     {"mixed", '▒', '◐', InkLine + 1, color.NRGBA{240, 228, 66, 255}},
	markRarely:    {"rarely", '░', '○', InkLine + 2, color.NRGBA{127, 206, 185, 255}},
	markNever:     {"never", '·', '○', InkAxis, Faint},
	markUndecided: {"undecided", '?', '?', InkAxis, Muted},
}

func markOf(c say.Cell) int {
	switch {
	case c.Verdict == frame.Yes:
		return markUsually
	case c.Verdict == say.Mixed:
		return markMixed
	case c.Verdict != frame.No:
		return markUndecided
	case c.Held > 0:
		return markRarely
	}
	return markNever
}

// A usedMarks says which marks a picture has, for its legend.
type usedMarks [len(marks)]bool

func (used usedMarks) keys() (keys []Key) {
	for i, m := range marks {
		if used[i] {
			keys = append(keys, Key{m.label, m.colour})
		}
	}
	return keys
}

func (used usedMarks) legend(s Screen, glyph func(mark) rune) string {
	var entries []string
	room := s.Width + 2
	for i, m := range marks {
		if used[i] {
			if room -= len(m.label) + 4; room >= 0 {
				entries = append(entries, s.Paint(m.ink, string(glyph(m)))+" "+m.label)
			}
		}
	}
	return strings.Join(entries, "  ")
}

func (s Screen) painting() Screen {
	if s.Paint == nil {
		s.Paint = func(_ Ink, text string) string { return text }
	}
	return s
}

// slotLabels splits names such as "Monday 07:00" into a heading for each run of slots, given at
// the run's first, and a short label for each slot.
func slotLabels(slots []string) (headings, labels []string) {
	previous := ""
	runs := map[string]int{}
	for _, slot := range slots {
		first, _, _ := strings.Cut(slot, " ")
		runs[first]++
	}
	for _, slot := range slots {
		heading, label := "", plain.Line(slot)
		if first, rest, ok := strings.Cut(label, " "); ok && (runs[first] > 1 || strings.HasSuffix(rest, ":00")) {
			heading, label = first, rest
		}
		if len(label) == 5 {
			label = strings.TrimSuffix(label, ":00")
		}
		if labels = append(labels, label); heading == previous {
			headings = append(headings, "")
		} else {
			headings, previous = append(headings, heading), heading
		}
	}
	return headings, labels
}

// ruler writes each label at its column, leaving out those that would run into the one before.
func ruler(labels []string, step, longest, width int) string {
	line := ""
	for i, label := range labels {
		label = plain.Shorten(label, longest)
		if used := plain.Width(line); label != "" && (i == 0 || used < i*step) && i*step+plain.Width(label) <= width {
			line += strings.Repeat(" ", i*step-used) + label
		}
	}
	return line
}

// GridText draws a pattern with a row for each place and a column for each slot, in at most the
// screen's width and height. It says how many places and slots it had no room for, and is empty
// where there is room for none.
func GridText(g *say.Grid, screen Screen) string {
	if g == nil || len(g.Places) == 0 || len(g.Slots) == 0 || screen.Width < 30 || screen.Height < 6 {
		return ""
	}
	screen = screen.painting()
	rows := min(len(g.Places), screen.Height-5)
	margin := 0
	for _, place := range g.Places[:rows] {
		margin = max(margin, plain.Width(plain.Line(place)))
	}
	margin = min(margin, screen.Width/2, max(screen.Width-1-len(g.Slots), 12))
	room := screen.Width - margin - 1
	slots := min(len(g.Slots), room)
	headings, labels := slotLabels(g.Slots[:slots])
	longest := plain.Width(slices.MaxFunc(labels, func(a, b string) int { return plain.Width(a) - plain.Width(b) }))
	step := min(longest+1, room/slots)
	if step > 3 {
		longest = step - 1
	}

	lines := []string{plain.Shorten(plain.Line(g.Title), screen.Width)}
	for _, text := range []string{ruler(headings, step, room, room), ruler(labels, step, longest, room)} {
		if text != "" {
			lines = append(lines, strings.Repeat(" ", margin+1)+screen.Paint(InkAxis, text))
		}
	}
	var used usedMarks
	for row, place := range g.Places[:rows] {
		var cells []cell
		for _, c := range g.Cells[row][:slots] {
			m := markOf(c)
			used[m] = true
			if cells = append(cells, slices.Repeat([]cell{{marks[m].block, marks[m].ink}}, max(step-1, 1))...); step > 1 {
				cells = append(cells, cell{' ', marks[m].ink})
			}
		}
		name := plain.Shorten(plain.Line(place), margin)
		lines = append(lines, name+strings.Repeat(" ", margin+1-plain.Width(name))+screen.paintRow(cells))
	}
	if cut := leftOut(g, rows, slots); cut != "" {
		lines = append(lines, screen.Paint(InkAxis, plain.Shorten(cut, screen.Width)))
	}
	return strings.Join(append(lines, used.legend(screen, func(m mark) rune { return m.block })), "\n")
}

func leftOut(g *say.Grid, rows, slots int) string {
	var parts []string
	if rows < len(g.Places) {
		parts = append(parts, fmt.Sprintf("%d of %d places", rows, len(g.Places)))
	}
	if slots < len(g.Slots) {
		parts = append(parts, fmt.Sprintf("%d of %d slots", slots, len(g.Slots)))
	}
	if parts == nil {
		return ""
	}
	return "The first " + strings.Join(parts, " and ")
}

// mostRows is how many places a picture of a grid has room for.
const mostRows = 40

// GridPNG draws the same grid as GridText, for up to 40 places and 168 slots.
func GridPNG(w io.Writer, g *say.Grid) error {
	if g == nil || len(g.Places) == 0 || len(g.Slots) == 0 {
		return errors.New("there is no pattern to draw")
	}
	const width, top, rowHeight = 1100, 130, 24
	rows, slots := min(len(g.Places), mostRows), min(len(g.Slots), 168)
	canvas := NewCanvas(width, top+rows*rowHeight+55)
	canvas.Title(g.Title, leftOut(g, rows, slots))
	name := Style{Size: 16, Align: 1, MaxWidth: 330}
	left := 0.0
	for _, place := range g.Places[:rows] {
		left = max(left, 34+canvas.Measure(place, name))
	}
	step := (width - 24 - left) / float64(slots)
	headings, labels := slotLabels(g.Slots[:slots])
	for line, texts := range [][]string{headings, labels} {
		free := left
		for i, text := range texts {
			if x := left + float64(i)*step; text != "" && x >= free {
				style := Style{Size: 15, Colour: Muted, MaxWidth: width - x}
				if line == 1 && step > 60 {
					style.MaxWidth = step - 7
				}
				free = x + canvas.Label(text, x, float64(top-34+20*line), style) + 6
			}
		}
	}
	var used usedMarks
	for row, place := range g.Places[:rows] {
		y := float64(top + row*rowHeight)
		canvas.Label(place, left-10, y+rowHeight/2, name)
		for slot, c := range g.Cells[row][:slots] {
			used[markOf(c)] = true
			x := math.Round(left + float64(slot+1)*step)
			canvas.box(left+float64(slot)*step, y+1, x-math.Round(min(2, step/5)), y+rowHeight-1, marks[markOf(c)].colour)
		}
	}
	canvas.Legend(1, used.keys()...)
	return canvas.WritePNG(w)
}
