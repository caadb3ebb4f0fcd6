package frame

import (
	"cmp"
	"math"
	"slices"

	"askcity/sensors"
)

// A Sketch thins a line for a chart, a stretch at a time. Past so many points it keeps the lowest
// and highest reading of each slot of its span, so that peaks survive, and so do gaps longer than a slot.
type Sketch struct {
	Span   sensors.Span
	Points int
	Pieces []sensors.Piece
}

// Add takes the line's next pieces.
func (s *Sketch) Add(pieces []sensors.Piece) {
	for _, piece := range pieces {
		if !math.IsNaN(piece.Value) {
			s.Pieces = append(s.Pieces, piece)
		}
		if len(s.Pieces) > 8*s.Points+64 {
			s.thin()
		}
	}
}

// Line ends the sketch.
func (s *Sketch) Line() []sensors.Piece {
	if len(s.Pieces) > s.Points {
		s.thin()
	}
	return s.Pieces
}

func (s *Sketch) thin() {
	length := (s.Span.End-s.Span.Start)/sensors.Time(max(s.Points/2, 1)) + 1
	pieces, kept := s.Pieces, s.Pieces[:0]
	for from := 0; from < len(pieces); {
		end := s.Span.Start + ((pieces[from].From-s.Span.Start)/length+1)*length
		low, high, to := from, from, from
		for ; to < len(pieces) && pieces[to].From < end; to++ {
			if pieces[to].Value < pieces[low].Value {
				low = to
			}
			if pieces[to].Value > pieces[high].Value {
				high = to
			}
		}
		first, second := pieces[min(low, high)], pieces[max(low, high)]
		first.From, first.Until, second.Until = pieces[from].From, second.From, pieces[to-1].Until
		if low == high {
			second.From = first.From
		} else {
			kept = append(kept, first)
		}
		kept, from = append(kept, second), to
	}
	s.Pieces = kept
}

// MaxGaps is how many gaps a GapFinder keeps.
const MaxGaps = 5

// A GapFinder finds the longest few gaps in a line, a stretch at a time.
type GapFinder struct {
	Reached sensors.Time // at first, the span's start
	gaps    []sensors.Span
}

// Add takes the line's next pieces.
func (g *GapFinder) Add(pieces []sensors.Piece) {
	for _, piece := range pieces {
		g.until(piece.From)
		g.Reached = piece.Until
	}
}

func (g *GapFinder) until(t sensors.Time) {
	if t <= g.Reached {
		return
	}
	if g.gaps = append(g.gaps, sensors.Span{Start: g.Reached, End: t}); len(g.gaps) > MaxGaps {
		slices.SortStableFunc(g.gaps, func(a, b sensors.Span) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
		g.gaps = g.gaps[:MaxGaps]
	}
}

// Gaps returns those up to the span's end, in order of time.
func (g *GapFinder) Gaps(end sensors.Time) []sensors.Span {
	g.until(end)
	slices.SortFunc(g.gaps, func(a, b sensors.Span) int { return cmp.Compare(a.Start, b.Start) })
	return g.gaps
}
