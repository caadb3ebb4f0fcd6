package chart

import (
	"strings"
	"testing"
	"time"

	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/sensors"
)

func TestEveryTerminalLineIsNamedOrTheyAreOne(t *testing.T) {
	for lines, want := range map[int]string{2: "⣿ Ringvej to Randersvej, northbound", 3: "⣿ Ringvej to Randersve…", 6: "the range of 6 series"} {
		c := &say.Chart{Title: strings.Repeat("Speed ", 12), Span: sensors.Span{End: 60_000}}
		for i := range lines {
			piece := sensors.Piece{Reading: sensors.Reading{Value: float64(i)}, Until: c.Span.End}
			c.Lines = append(c.Lines, say.Line{Label: "Ringvej to Randersvej, northbound", Pieces: []sensors.Piece{piece}})
		}
		rows := strings.Split(Terminal(c, Screen{Width: 76, Height: 9, Zone: time.UTC}), "\n")
		if len(rows) != 9 || !strings.Contains(rows[1], want) || plain.Width(rows[1]) > 76 {
			t.Errorf("%d lines, want %q:\n%s", lines, want, strings.Join(rows, "\n"))
		}
	}
}
