package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"

	"askcity/assistant"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/nlu/link"
	"askcity/sensors"
)

// A roster is the sensors as a table, those in trouble first. A city has thousands, so it is
// made off the screen's loop, and only the rows in sight are drawn.
type roster struct {
	rows   []row
	silent int
}

const columns = 4

type row struct {
	cells  [columns]string
	widths [columns]int
	style  *lipgloss.Style // of the last cell
	text   string          // folded, to search in
}

func newRoster(t *theme, all []assistant.SensorHealth, now time.Time) (r roster) {
	var well []row
	for _, s := range all {
		one := sensorRow(t, s, now)
		for i, cell := range one.cells {
			one.cells[i] = plain.Line(cell)
			one.widths[i] = min(plain.Width(one.cells[i]), proseWidth)
		}
		if one.text = link.Fold(strings.Join(one.cells[:], " ") + " " + s.Sensor.ID); s.Reporting {
			well = append(well, one)
		} else {
			r.rows = append(r.rows, one)
		}
	}
	r.silent, r.rows = len(r.rows), append(r.rows, well...)
	return r
}

func sensorRow(t *theme, s assistant.SensorHealth, now time.Time) row {
	place := s.Sensor.Place
	if s.Sensor.Part != "" {
		place += ", " + strings.ReplaceAll(s.Sensor.Part, "_", " ")
	}
	state, style := "✗ no readings", &t.no
	switch age := roughly(sensors.At(now).Sub(s.Latest.Time)); {
	case s.Unreachable != "":
		state, style = "? "+s.Unreachable, &t.undecided
	case s.Reporting:
		state, style = "✓ "+age+" ago", &t.yes
	case s.Reads != "":
		state = "✗ silent " + age
	}
	return row{cells: [...]string{place, cmp.Or(s.Measures, "camera"), s.Reads, state}, style: style}
}

func roughly(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return "<1 min"
	case age < 2*day:
		return say.Lasting(age.Truncate(time.Minute))
	}
	return say.Lasting(age.Truncate(day))
}

// writeSensors lists the sensors that match the line being typed.
func (m *model) writeSensors(p *page) {
	r := m.site.roster
	if m.site.err != nil || len(r.rows) == 0 {
		m.writeWelcome(p)
		return
	}
	count := func(n int) string { return say.Amount(float64(n), "") }
	title := fmt.Sprintf("%s: %s reporting, %s not", say.Counted(len(r.rows), "sensor"), count(len(r.rows)-r.silent), count(r.silent))
	if filter := strings.Fields(link.Fold(m.prompt.Value())); len(filter) > 0 {
		r.rows = slices.DeleteFunc(slices.Clone(r.rows), func(one row) bool {
			return slices.ContainsFunc(filter, func(word string) bool { return !strings.Contains(one.text, word) })
		})
		title += ". Matching your line: " + count(len(r.rows))
	}
	p.heading(title)
	p.gap()
	const gutter = "  "
	widths := columnWidths(r.rows, p.width-len(gutter)*(columns-1))
	top := min(m.tops[sensorsPane], len(p.lines)+len(r.rows)-m.bodyHeight())
	for _, one := range r.rows {
		line := ""
		if at := len(p.lines); at >= top && at < max(top, 0)+m.bodyHeight() {
			for i, cell := range one.cells[:columns-1] {
				line += fit(cell, widths[i]) + gutter
			}
			line += one.style.Render(plain.Shorten(one.cells[columns-1], widths[columns-1]))
		}
		p.lines = append(p.lines, line)
	}
}

// columnWidths fits each column to its cells, then takes from the widest until all fit the room.
func columnWidths(rows []row, room int) (widths [columns]int) {
	for _, one := range rows {
		for i, width := range one.widths {
			widths[i] = max(widths[i], width)
		}
	}
	excess := -max(room, 0)
	for _, width := range widths {
		excess += width
	}
	for range excess {
		widths[slices.Index(widths[:], slices.Max(widths[:]))]--
	}
	return widths
}
