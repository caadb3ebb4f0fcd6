package exec

import (
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// roll takes a few rows at a time, since each has its input and its windows in memory besides its result.
func (x *run) roll(n *plan.Rolling, q query) (lines []frame.Line, err error) {
	for _, rows := range batches(&n.Header, q.rows, sensors.Span{Start: q.span.Start.Add(-n.Length), End: q.span.End}, 0, readingsOfOne) {
		some, err := x.rollRows(n, q.of(rows))
		if err != nil {
			return nil, err
		}
		lines = append(lines, some...)
	}
	return lines, nil
}

// rollRows works on a grid of the readings' own interval. A moment has the window that ends with it.
func (x *run) rollRows(n *plan.Rolling, q query) ([]frame.Line, error) {
	input, span := n.Input.Head(), q.span
	_, offset := x.clock.Zone()
	anchor := sensors.Time(-1000 * offset)
	instant := span.End == span.Start+1
	if instant {
		anchor, span = span.Start, sensors.Span{Start: span.Start - 1, End: span.Start}
	}
	span.End = min(span.End, x.now)
	rollers, needs, doubts := make([]*frame.Roller, len(q.rows)), span, make([]frame.Doubt, len(q.rows))
	for k, i := range q.rows {
		every := n.Length
		for _, sensor := range n.Rows[i].Sensors {
			every = min(every, interval(sensor))
		}
		rollers[k] = frame.NewRoller(span, millis(n.Length.Round(time.Second)), millis(every), anchor, input.Measure.Amounts)
		needs = sensors.Span{Start: min(needs.Start, rollers[k].Needs().Start), End: max(needs.End, rollers[k].Needs().End)}
	}
	needs.End = min(needs.End, x.now)
	err := x.stream(n.Input, query{rows: q.rows, span: needs, arena: q.arena}, func(_ sensors.Span, lines []frame.Line) {
		for k, line := range lines {
			if doubts[k] |= line.Doubt; input.Measure.InDecibels() {
				line.Map(frame.AsEnergy)
			}
			rollers[k].Add(line.Pieces)
		}
	})
	lines := make([]frame.Line, len(rollers))
	for k, roller := range rollers {
		roller.Arena, roller.Sudden = q.arena, input.Measure.Sudden()
		if lines[k] = roller.Line(); input.Measure.InDecibels() {
			lines[k].Map(frame.AsDecibels)
		} else if input.Measure.Amounts && tooCoarse(plan.Ref{Node: n.Input, Row: q.rows[k]}, millis(n.Length)) {
			lines[k] = frame.Line{Doubt: frame.Coarse}
		}
		if lines[k].Doubt |= doubts[k]; instant && len(lines[k].Pieces) > 0 {
			lines[k].Pieces = frame.Steady(q.span, lines[k].Pieces[0].Value).Pieces
		}
		x.includeNow(lines[k].Pieces, q.span)
	}
	return lines, err
}

// rollPeriods gives each period the mean, or the total, of those in the window that ends with it.
func (x *run) rollPeriods(n *plan.Rolling) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil || unseen(w) != 0 {
		return unknownUnless(err, axis, len(n.Rows), w)
	}
	input, err := x.frame(n.Input, x.now)
	if err != nil {
		return nil, err
	}
	how := frame.Reduction{Op: frame.Mean}
	if m := n.Input.Head().Measure; m.Amounts {
		how.Op = frame.Total
	} else if m.InDecibels() {
		how.Op = frame.Loudness
	}
	f, all := unknown(axis, len(n.Rows), frame.Silent), frame.UpTo(len(input.Axis.Buckets))
	half, first := millis(n.Period.Length())/2, 0 // periods differ a little in length
	for b, bucket := range axis.Buckets {
		last, ok := input.Axis.Find(bucket.Key)
		if !ok {
			continue
		}
		start := bucket.End.Add(-n.Length)
		for first < last && input.Axis.Buckets[first].Start <= start-half {
			first++
		}
		for i := range n.Rows {
			c := how.In(how.Over(input.Row(i), input.Axis, all[first:last+1]), bucket)
			if c.Witness = (frame.Witness{}); input.Axis.Buckets[0].Start >= start+half && input.Axis.Span.Start > start { // it starts before what was read
				c = frame.Unknown(frame.Gaps)
			}
			f.Row(i)[b] = c
		}
		if err := x.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return f, nil
}
