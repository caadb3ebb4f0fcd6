package exec

import (
	"math"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

// talliesAtOnce is how many tallies one request asks for.
const talliesAtOnce = 1 << 16

// A tallied is one row of a series, reduced to a tally for each bucket.
type tallied struct {
	row     int
	tallies []frame.Tally
	doubt   frame.Doubt
	faults  []sensors.Span
}

// tally reduces each row of a series on an axis, and may call take for several at once. What a
// sensor reads, or a threshold on that, is reduced at the source.
func (x *run) tally(n plan.Node, axis *frame.Axis, how frame.Reduction, take func(tallied)) error {
	if read, test := pushable(n); read != nil {
		return x.tallyAtSource(read, test, frame.UpTo(len(read.Rows)), axis, how, take)
	}
	want, h := how.Want(), n.Head()
	if h.Truth {
		want.Test = &frame.Truths
	}
	return x.inBatches(h, axis, func(rows []int) error {
		batch := make([]tallied, len(rows))
		for k, i := range rows {
			batch[k] = tallied{row: i, tallies: make([]frame.Tally, len(axis.Buckets))}
		}
		err := x.stream(n, query{rows: rows, span: axis.Reach(), together: axis.Holds}, func(span sensors.Span, lines []frame.Line) {
			for k, line := range lines {
				if how.Op.OfOneReading() {
					line.DateByStart(span.Start)
				}
				axis.Fold(batch[k].tallies, want, span, line.Pieces)
				batch[k].doubt, batch[k].faults = batch[k].doubt|line.Doubt, append(batch[k].faults, line.Faults...)
			}
		})
		for _, t := range batch {
			take(t)
		}
		return err
	})
}

// pushable returns the Read of a series that the source can reduce, with the threshold on it, if any.
func pushable(n plan.Node) (*plan.Read, *plan.Test) {
	test, _ := n.(*plan.Test)
	if test != nil {
		n = test.Input
	}
	if read, ok := n.(*plan.Read); ok && read.Meter == plan.AsRead {
		return read, test
	}
	return nil, nil
}

func (x *run) tallyAtSource(n *plan.Read, test *plan.Test, rows []int, axis *frame.Axis, how frame.Reduction, take func(tallied)) error {
	seen, size := x.observations(n), max(1, talliesAtOnce/max(len(axis.Buckets), 1))
	if how.Op == frame.Nearest { // its target is in each sensor's own unit
		size = 1
	}
	for batch := range slices.Chunk(rows, size) {
		r := request(n, source.Tallies, batch, axis.Reach())
		if r.Axis, r.Reduction = axis, how; how.Op == frame.Nearest {
			r.Reduction.Of = n.Conversions[batch[0]].Undo(how.Of)
		}
		doubts, err := x.pushRanges(&r, n, test, batch)
		if err != nil {
			return err
		}
		results, err := x.fetch(r)
		if err != nil {
			return err
		}
		for k, i := range batch {
			t := tallied{row: i, tallies: results[k].Tallies, doubt: doubts[k] | doubtOf(n, i, &results[k])}
			if seen[i].setTallies(&results[k]); t.doubt&^frame.Vague != 0 || len(t.tallies) != len(axis.Buckets) {
				t.tallies = make([]frame.Tally, len(axis.Buckets))
			}
			for b := range t.tallies {
				t.tallies[b].Convert(n.Conversions[i], how.Want().Extra)
			}
			take(t)
		}
	}
	return nil
}

func (x *run) reduce(n *plan.Reduce) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil {
		return nil, err
	}
	if why := unseen(w); why != 0 || n.Scale.Factor == 0 {
		return unknown(axis, len(n.Rows), max(why, noUnit(n.Scale))), nil
	}
	var f *frame.Frame
	if n.Input.Head().Form == plan.Periods && n.Reduction.Op != frame.Duration && n.Reduction.Op != frame.Integral {
		f, err = x.reducePeriods(n, axis)
	} else {
		// An amount that is read as a span ends belongs to the next, unless this one goes on.
		axis.Closed = axis.Closed && (n.Reduction.Op != frame.Total || w.Cut)
		f, err = x.reduceSteps(n, n.Input, n.Reduction, axis)
	}
	for i := 0; err == nil && n.Scale != frame.Same && i < len(f.Cells); i++ {
		f.Cells[i] = f.Cells[i].Map(n.Scale.Apply)
	}
	return f, err
}

func noUnit(l frame.Linear) frame.Doubt {
	if l.Factor == 0 {
		return frame.NoUnit
	}
	return 0
}

// reduceSteps reduces a series, and keeps the tallies of a whole span in the step of a node.
func (x *run) reduceSteps(n, series plan.Node, how frame.Reduction, axis *frame.Axis) (*frame.Frame, error) {
	rows := series.Head().Rows
	f, kept := frame.New(axis, len(rows)), []frame.Tally(nil)
	if axis.Period == "" {
		kept = make([]frame.Tally, len(rows))
		x.note(n, func(s *Step) { s.Tallies = kept })
	}
	return f, x.tally(series, axis, how, func(t tallied) {
		cells, row := f.Row(t.row), &rows[t.row]
		coarse, judged := false, sensors.Time(-1)
		for b := range cells {
			c := how.Cell(&t.tallies[b], axis, b, row.Margin)
			if stretch := axis.Buckets[b].Length / sensors.Time(max(axis.Buckets[b].Stretches, 1)); how.Op == frame.Total && stretch != judged {
				coarse, judged = tooCoarse(plan.Ref{Node: series, Row: t.row}, stretch), stretch
			}
			switch {
			case coarse && c.Known():
				c = frame.Unknown(frame.Coarse)
			case c.Known() && t.doubt.Has(frame.NoPrice) && c.Coverage < 1:
				c.High, c.Doubt = math.Inf(1), c.Doubt|frame.NoPrice|frame.Partial
			case c.Doubt != 0 && !c.Doubt.Has(frame.Empty):
				c.Doubt |= t.doubt
			}
			cells[b] = c
		}
		for _, fault := range t.faults {
			axis.Touching(fault, func(b int) {
				if cells[b].Doubt |= frame.Implausible; how.Op.Accrues() {
					cells[b].High, cells[b].Doubt = math.Inf(1), cells[b].Doubt|frame.Partial
				}
			})
		}
		if kept != nil {
			kept[t.row] = t.tallies[0]
		}
	})
}

// tooCoarse reports whether a row's amounts are read too seldom to tell a stretch's from the rest.
// A mask, or a price by the time of day, may cut them at any hour.
func tooCoarse(amounts plan.Ref, stretch sensors.Time) bool {
	sources := amounts.Node.Sources(amounts.Row)
	switch n := amounts.Node.(type) {
	case *plan.Mask:
		sources, stretch = sources[:1], min(stretch, max(frame.LongestGap, millis(n.Second.Head().Period.Length())))
	case *plan.Cost:
		if slices.ContainsFunc(n.Tariffs, func(t plan.Tariff) bool { return t.When.HasClock() }) {
			stretch = min(stretch, frame.LongestGap)
		}
	}
	seldom := func(s *sensors.Sensor) bool { return !s.ChangesOnly && millis(s.Interval) > stretch+stretch/2 }
	if len(sources) == 0 {
		return slices.ContainsFunc(amounts.Node.Head().Rows[amounts.Row].Sensors, seldom)
	}
	return slices.ContainsFunc(sources, func(source plan.Ref) bool { return tooCoarse(source, stretch) })
}

func (x *run) reducePeriods(n *plan.Reduce, axis *frame.Axis) (*frame.Frame, error) {
	input, err := x.frame(n.Input, x.now)
	if err != nil {
		return nil, err
	}
	f, groups := frame.New(axis, len(n.Rows)), input.Axis.Within(axis)
	for i := range n.Rows {
		for b, group := range groups {
			c := n.Reduction.Over(input.Row(i), input.Axis, group)
			if axis.Period != "" {
				c = n.Reduction.In(c, axis.Buckets[b])
			} else if len(input.Axis.Buckets) == 0 {
				c.Doubt = frame.Silent
			}
			f.Row(i)[b] = c
		}
	}
	return f, nil
}

func (x *run) correlation(n *plan.Correlation) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil {
		return nil, err
	}
	f := unknown(axis, len(n.Rows), unseen(w))
	switch {
	case unseen(w) != 0:
		return f, nil
	case n.First.Head().Form == plan.Periods && n.Second.Head().Form == plan.Periods:
		return f, x.correlatePeriods(n, f)
	}
	axis.Closed = false
	return f, x.inBatches(&n.Header, axis, func(rows []int) error {
		moments, doubts := make([]frame.Moments, len(rows)), make([]frame.Doubt, len(rows))
		err := x.inChunks(n, query{rows: rows, span: axis.Reach()}, func(q query) error {
			first, second, err := x.sides(&n.Pair, q)
			for k := 0; k < len(rows) && err == nil; k++ {
				axis.FoldPairs(moments[k:k+1], first[k].Pieces, second[k].Pieces)
				doubts[k] |= first[k].Doubt | second[k].Doubt
			}
			return err
		})
		for k, i := range rows {
			if f.Cells[i] = moments[k].Correlation(w.Length()); f.Cells[i].Doubt != 0 {
				f.Cells[i].Doubt |= doubts[k]
			}
		}
		return err
	})
}

// correlatePeriods counts each period that both have whole once.
func (x *run) correlatePeriods(n *plan.Correlation, f *frame.Frame) error {
	a, b, err := x.frames(n.First, n.Second, x.now)
	for i := 0; i < len(n.Rows) && err == nil; i++ {
		var moments frame.Moments
		for k, bucket := range a.Axis.Buckets {
			if p, q := a.Row(n.Left[i])[k], aligned(b, n.Right[i], bucket); p.Whole() && q.Whole() {
				moments.Add(p.Value, q.Value, 1)
			} else if (p.Doubt | q.Doubt).Has(frame.Empty | frame.Cut) {
				moments.Excused++
			}
		}
		f.Cells[i] = moments.Correlation(sensors.Time(len(a.Axis.Buckets)))
	}
	return err
}

// census counts each object that a camera tracked once.
func (x *run) census(n *plan.Census) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil || unseen(w) != 0 {
		return unknownUnless(err, axis, len(n.Rows), w)
	}
	read := n.Input.(*plan.Read)
	results, err := x.fetch(request(read, source.Sightings, frame.UpTo(len(n.Rows)), axis.Reach()))
	x.note(n, func(s *Step) { s.Sightings = results })
	f := frame.New(axis, len(n.Rows))
	for i, result := range results {
		t := frame.TallyOf(result.Summary)
		t.Sum = float64(len(result.Seen))
		c := frame.Reduction{Op: frame.Total, Sudden: true}.Cell(&t, axis, 0, 0)
		if c.Doubt |= doubtOf(read, i, &result); c.Doubt.Has(frame.Vague) {
			c.High = math.Inf(1)
		}
		if result.Untracked > 1 {
			c = frame.Unknown(frame.Untracked)
		} else if c.Value == 0 && c.Open() { // none, with some of the time unseen, is no count
			c.Doubt |= frame.Partial
		}
		f.Cells[i] = c
	}
	return f, err
}

// unknownUnless returns an error if there is one, and otherwise the frame of a window of which nothing can be seen.
func unknownUnless(err error, axis *frame.Axis, rows int, w *Window) (*frame.Frame, error) {
	if err != nil {
		return nil, err
	}
	return unknown(axis, rows, unseen(w)), nil
}
