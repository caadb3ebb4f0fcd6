package exec

import (
	"math"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// spell follows a condition back from the end of its time, ever further, until it no longer held.
func (x *run) spell(n *plan.Spell) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil || w.Future {
		return unknownUnless(err, axis, len(n.Rows), w)
	}
	end := w.Span.End
	if !w.Closed {
		end--
	}
	f, rows := frame.New(frame.Instant(end), len(n.Rows)), frame.UpTo(len(n.Rows))
	since, earliest := slices.Repeat([]sensors.Time{end + 1}, len(rows)), end
	for length := millis(frame.Hour.Length()); len(rows) > 0; length *= 8 {
		reached := since[rows[0]]
		span := slices.MaxFunc(chunks(n, rows, sensors.Span{Start: reached - length, End: reached}), longer)
		length = span.End - span.Start
		lines, err := x.lines(n.Input, query{rows: rows, span: sensors.Span{Start: reached - length, End: reached}})
		if err != nil {
			return nil, err
		}
		var still []int
		for k, i := range rows {
			pieces := lines[k].Pieces
			for ; len(pieces) > 0 && pieces[len(pieces)-1].Until == since[i] && pieces[len(pieces)-1].Value == frame.True; pieces = pieces[:len(pieces)-1] {
				since[i] = pieces[len(pieces)-1].From
			}
			if earliest = min(earliest, since[i]); since[i] == reached-length {
				still = append(still, i)
				continue
			}
			failed := len(pieces) > 0 && pieces[len(pieces)-1].Until == since[i] && pieces[len(pieces)-1].Value != frame.Unclear
			f.Cells[i] = spellCell(sensors.Span{Start: since[i], End: w.Span.End}, since[i] <= end, failed, lines[k].Doubt)
		}
		rows = still
	}
	if n.Otherwise != nil && !(f.Cells[0].Value > 0) {
		return x.frame(n.Otherwise, x.now)
	}
	if earliest < end {
		x.mark(n.Input, x.over(sensors.Span{Start: earliest, End: w.Span.End}))
	}
	return f, nil
}

func longer(a, b sensors.Span) int { return int((a.End - a.Start) - (b.End - b.Start)) }

// spellCell gives a spell's length. Unless a reading in which it failed comes before, it may be longer.
func spellCell(spell sensors.Span, holds, failed bool, why frame.Doubt) frame.Cell {
	switch {
	case !holds && failed:
		return frame.Around(0, 0)
	case !holds:
		return frame.Unknown(why | frame.Silent)
	}
	c := frame.Around(spell.End.Sub(spell.Start).Seconds(), 0)
	if c.Witness = (frame.Witness{Span: spell, Set: true}); !failed {
		c.High, c.Doubt = math.Inf(1), why|frame.Gaps
	}
	return c
}
