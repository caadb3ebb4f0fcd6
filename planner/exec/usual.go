package exec

import (
	"math"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/usual"
	"askcity/sensors"
)

// fold tallies some rows of a series on an axis, a few at a time, and leaves no trace in the result.
// Decibels are tallied as energy if asked.
func (x *run) fold(n plan.Node, rows []int, axis *frame.Axis, asEnergy bool, take func([]frame.Tally, frame.Doubt)) error {
	for batch := range slices.Chunk(rows, max(1, hoursAtOnce/len(axis.Buckets))) {
		tallies, doubts := make([][]frame.Tally, len(batch)), make([]frame.Doubt, len(batch))
		for k := range batch {
			tallies[k] = make([]frame.Tally, len(axis.Buckets))
		}
		err := x.aside().stream(n, query{rows: batch, span: axis.Reach()}, func(span sensors.Span, lines []frame.Line) {
			for k, line := range lines {
				if doubts[k] |= line.Doubt & (frame.Unreachable | frame.NoUnit); asEnergy {
					line.Map(frame.AsEnergy)
				}
				axis.Fold(tallies[k], frame.Want{}, span, line.Pieces)
			}
		})
		if err != nil {
			return err
		}
		for k := range batch {
			take(tallies[k], doubts[k])
		}
	}
	return nil
}

// usualLines follows one end of the usual range, which changes by the hour.
func (x *run) usualLines(n *plan.Usual, q query) (lines []frame.Line, err error) {
	span := sensors.Span{Start: q.span.Start, End: min(q.span.End, x.now+1)}
	if span.End <= span.Start {
		return make([]frame.Line, len(q.rows)), nil
	} else if span.End-span.Start > maxHours*millis(time.Hour) {
		return nil, plan.Refuse(plan.TooLongToExamine)
	}
	h, bar := x.history(x.over(span)), 0.0
	if n.Far {
		bar = usual.Bar(len(n.Rows))
	}
	hours := make([]usual.Hour, len(h.axis.Buckets))
	err = x.fold(n.Input, q.rows, h.axis, false, func(tallies []frame.Tally, doubt frame.Doubt) {
		for i := range hours {
			hours[i] = hourOf(&tallies[i], h.axis.Stretches[i].Span)
		}
		line := frame.Line{Doubt: doubt}
		for i, limit := range h.Limits(&usual.Series{Hours: hours, Closeness: n.Measure.Closeness()}, n.Top, bar) {
			switch hour := h.axis.Stretches[i]; {
			case hour.End <= span.Start:
			case math.IsNaN(limit):
				line.Doubt |= frame.NoHistory
			default:
				reading := sensors.Reading{Time: hour.Start, Value: frame.Tidy(limit)}
				line.Pieces = append(line.Pieces, sensors.Piece{Reading: reading, From: max(hour.Start, span.Start), Until: hour.End})
			}
		}
		lines = append(lines, line)
	})
	return lines, err
}

// usualMean gives one end of the range of the means over a window's hours, on the days before it.
func (x *run) usualMean(n *plan.Usual) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil {
		return nil, err
	}
	if why := unseen(w); why != 0 || w.Length() == 0 {
		return unknown(axis, len(n.Rows), max(why, frame.Empty)), nil
	}
	if w.Span.End.Sub(w.Span.Start) > day+time.Hour { // as when the clocks go back
		return nil, plan.Refuse(plan.UsualIsDaily)
	}
	zone, decibels := x.clock.Location(), n.Measure.InDecibels()
	earlier, f := daysBefore(w, zone), &frame.Frame{Axis: axis}
	weekday := (w.Span.Start + (w.Span.End-w.Span.Start)/2).In(zone).Weekday()
	return f, x.fold(n.Input, frame.UpTo(len(n.Rows)), earlier, decibels, func(tallies []frame.Tally, doubt frame.Doubt) {
		means := make([]float64, len(tallies))
		for i := range tallies {
			t := &tallies[i]
			if means[i] = t.Integral / float64(t.Covered); float64(t.Covered) < frame.EnoughCoverage*float64(earlier.Buckets[i].Length-t.Excused) {
				means[i] = math.NaN()
			} else if decibels {
				means[i] = frame.AsDecibels(means[i])
			}
		}
		cell := frame.Unknown(doubt | frame.NoHistory)
		if limit := usual.Limit(weekday, means, n.Top); !math.IsNaN(limit) {
			cell = frame.Around(frame.Tidy(limit), 0)
		}
		f.Cells = append(f.Cells, cell)
	})
}

// daysBefore returns an axis with a bucket for a window's hours on each earlier day, the latest first.
func daysBefore(w *Window, zone *time.Location) *frame.Axis {
	axis, reached := &frame.Axis{Buckets: make([]frame.Bucket, usual.Days)}, sensors.Dawn
	for bucket := usual.Days - 1; bucket >= 0; bucket-- {
		back := func(t sensors.Time) sensors.Time { return sensors.At(t.In(zone).AddDate(0, 0, -bucket-1)) }
		for _, part := range w.Parts {
			if part = (sensors.Span{Start: max(back(part.Start), reached), End: back(part.End)}); part.Start < part.End {
				axis.Stretches, reached = append(axis.Stretches, frame.Stretch{Span: part, Bucket: bucket}), part.End
				axis.Buckets[bucket].Length += part.End - part.Start
			}
		}
	}
	axis.Span = axis.Reach()
	return axis
}
