package exec

import (
	"fmt"
	"math"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

// frame evaluates a node for all its rows. A series is evaluated at a moment.
func (x *run) frame(n plan.Node, at sensors.Time) (*frame.Frame, error) {
	f, err := x.evaluate(n, at)
	if err == nil {
		x.note(n, func(s *Step) { s.Frame = f })
	}
	return f, err
}

func (x *run) evaluate(n plan.Node, at sensors.Time) (*frame.Frame, error) {
	switch n := n.(type) {
	case *plan.Read:
		if n.Meter == plan.AsRead {
			return x.latest(n, at)
		}
		return x.lineAt(n, at)
	case *plan.Rolling:
		if n.Form == plan.Periods {
			return x.rollPeriods(n)
		}
		return x.lineAt(n, at)
	case *plan.Sustained, *plan.Cost, *plan.RuleSensor:
		return x.lineAt(n, at)
	case *plan.Usual:
		if n.Form == plan.Cells {
			return x.usualMean(n)
		}
		return x.lineAt(n, at)
	case *plan.Virtual:
		return x.asOf(at).frame(n.Input, at)
	case *plan.At:
		return x.at(n)
	case *plan.AtWitness:
		return x.atWitness(n)
	case *plan.Blend:
		return x.blend(n, at)
	case *plan.Map:
		return x.mapCells(n, at)
	case *plan.Zip:
		return x.zipCells(&n.Pair, at, func(row int, a, b frame.Cell) frame.Cell {
			if n.Left[row] == plan.Missing {
				return b
			} else if n.Right[row] == plan.Missing {
				return a
			}
			return n.Operator.Cells(a, b)
		})
	case *plan.Mask:
		return x.zipCells(&n.Pair, at, maskCell)
	case *plan.Reduce:
		return x.reduce(n)
	case *plan.Correlation:
		return x.correlation(n)
	case *plan.Census:
		return x.census(n)
	case *plan.Spell:
		return x.spell(n)
	case *plan.Slope:
		return x.slope(n)
	case *plan.Test:
		return x.test(n, at)
	case *plan.Compare:
		return x.compare(n, at)
	case *plan.Not:
		return x.not(n, at)
	case *plan.Junction:
		return x.junction(n, at)
	case *plan.Sweep:
		return x.sweep(n, at)
	case *plan.Quantify:
		return x.quantify(n)
	case *plan.Stack:
		return x.stack(n, at)
	case *plan.Each, *plan.Which, *plan.Rank, *plan.TimeOf:
		return x.frame(n.Inputs()[0], at)
	}
	return nil, fmt.Errorf("a %T has no frame", n)
}

// unknown returns a frame of which nothing is known.
func unknown(axis *frame.Axis, rows int, why frame.Doubt) *frame.Frame {
	return &frame.Frame{Axis: axis, Cells: slices.Repeat([]frame.Cell{frame.Unknown(why)}, rows*len(axis.Buckets))}
}

// unseen returns why nothing can be seen of a window, if so.
func unseen(w *Window) frame.Doubt {
	switch {
	case w.Future:
		return frame.Future
	case len(w.Parts) == 0:
		return frame.Empty
	}
	return 0
}

func (x *run) at(n *plan.At) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil {
		return nil, err
	}
	if w.Future {
		return unknown(axis, len(n.Rows), frame.Future), nil
	}
	return x.frame(n.Input, w.Span.Start)
}

// latest reads each sensor at a moment. A reading that goes stale just then still counts, unless it is a frame.
func (x *run) latest(n *plan.Read, at sensors.Time) (*frame.Frame, error) {
	results, err := x.fetch(source.Request{Op: source.Latest, Objects: n.Objects, Query: sensors.Query{Sensors: n.IDs, Span: sensors.Span{Start: at, End: at}}})
	if err != nil {
		return nil, err
	}
	f, seen := frame.New(frame.Instant(at), len(n.Rows)), x.observations(n)
	for i := range results {
		seen[i].setLatest(&results[i], at, n.Objects != nil)
		if why := doubtOf(n, i, &results[i]); seen[i].Count == 0 || why&^frame.Vague != 0 {
			f.Cells[i] = frame.Unknown(why | frame.Silent)
			continue
		}
		reading, c := results[i].Latest.Reading, &f.Cells[i]
		*c = frame.Around(n.Conversions[i].Apply(reading.Value), n.Rows[i].Margin)
		c.Witness = frame.Witness{Span: sensors.Span{Start: reading.Time, End: reading.Time}, Set: true}
		if results[i].Unsure > 0 {
			c.High, c.Doubt = math.Inf(1), frame.Vague|frame.Partial
		}
	}
	return f, nil
}

// doubtOf returns what, beyond a lack of readings, is wrong with a sensor's result.
func doubtOf(n *plan.Read, row int, result *source.Result) frame.Doubt {
	switch {
	case result.Unreachable != "":
		return frame.Unreachable
	case n.Conversions[row].Factor == 0:
		return frame.NoUnit
	case result.Unsure > 0:
		return frame.Vague
	}
	return 0
}

// lineAt evaluates a series at a moment by following it for that instant.
func (x *run) lineAt(n plan.Node, at sensors.Time) (*frame.Frame, error) {
	rows := n.Head().Rows
	lines, err := x.lines(n, query{rows: frame.UpTo(len(rows)), span: sensors.Span{Start: at, End: at + 1}})
	f := frame.New(frame.Instant(at), len(rows))
	for i, line := range lines {
		f.Cells[i] = cellOf(line, n.Head().Truth, rows[i].Margin)
	}
	return f, err
}

// cellOf returns the value of a line that has at most one piece.
func cellOf(line frame.Line, truth bool, margin float64) frame.Cell {
	if len(line.Pieces) == 0 {
		return frame.Unknown(line.Doubt | frame.Silent)
	}
	switch p := line.Pieces[0]; {
	case math.IsNaN(p.Value):
		return frame.Unknown(frame.Empty)
	case truth:
		c := frame.Cell{Doubt: line.Doubt | frame.Gaps, Coverage: 1, Witness: frame.Witness{Span: sensors.Span{Start: p.Time, End: p.Time}, Set: true}}
		return c.Deciding(frame.VerdictOf(p.Value))
	default:
		c := frame.Around(p.Value, margin)
		c.Witness = frame.Witness{Span: sensors.Span{Start: p.Time, End: p.Time}, Set: true}
		return c
	}
}

func (x *run) atWitness(n *plan.AtWitness) (*frame.Frame, error) {
	moments, err := x.frame(n.Second, x.now)
	if err != nil {
		return nil, err
	}
	f := frame.New(moments.Axis, len(n.Rows))
	for i := range n.Rows {
		other := moments.Row(n.Right[i])[0]
		if other.Lacking() || !other.Witness.Set {
			f.Cells[i] = frame.Unknown(other.Doubt | frame.Silent)
			continue
		}
		at := moments.Axis.FirstFrom(other.Witness.Start)
		if i == 0 {
			x.mark(n.First, x.instant(at))
		}
		lines, err := x.lines(n.First, query{rows: n.Left[i : i+1], span: sensors.Span{Start: at, End: at + 1}})
		if err != nil {
			return nil, err
		}
		c := cellOf(lines[0], n.Truth, n.First.Head().Rows[n.Left[i]].Margin)
		if c.Witness.Span = (sensors.Span{Start: at, End: at}); other.Open() { // in a gap there may have been another such moment
			c.Low, c.High, c.Doubt = math.Inf(-1), math.Inf(1), c.Doubt|other.Doubt
		}
		f.Cells[i] = c
	}
	return f, nil
}

// grouped makes each cell of a node from those of its group in the same bucket.
func (x *run) grouped(n *plan.Grouped, at sensors.Time, combine func([]frame.Cell) frame.Cell) (*frame.Frame, error) {
	input, err := x.frame(n.Input, at)
	if err != nil {
		return nil, err
	}
	f := frame.New(input.Axis, len(n.Rows))
	var members []frame.Cell
	for i, group := range n.Groups {
		for bucket := range f.Axis.Buckets {
			members = members[:0]
			for _, k := range group {
				members = append(members, input.Row(k)[bucket])
			}
			f.Row(i)[bucket] = combine(members)
		}
	}
	return f, nil
}

func (x *run) blend(n *plan.Blend, at sensors.Time) (*frame.Frame, error) {
	return x.grouped(&n.Grouped, at, func(members []frame.Cell) frame.Cell { return frame.Combine(members, n.How) })
}

// mapping returns what a Map does to a row's values, or nil where a unit is not known.
func mapping(n *plan.Map, row int) func(float64) float64 {
	l := n.Linear
	if l.Factor == 0 {
		return nil
	}
	if n.PerHour {
		l.Factor *= float64(time.Hour) / float64(interval(n.Rows[row].Sensors[0]))
	}
	return func(value float64) float64 {
		if value = l.Apply(value); n.Floor {
			value = max(value, 0)
		}
		if n.Index != nil && !math.IsInf(value, 0) {
			value = n.Index.Index(value)
		}
		return value
	}
}

func (x *run) mapCells(n *plan.Map, at sensors.Time) (*frame.Frame, error) {
	input, err := x.frame(n.Input, at)
	if err != nil {
		return nil, err
	}
	f := unknown(input.Axis, len(n.Rows), frame.NoUnit)
	for i := range n.Rows {
		if change := mapping(n, i); change != nil {
			for bucket, c := range input.Row(i) {
				f.Row(i)[bucket] = c.Map(change)
			}
		}
	}
	return f, nil
}

func (x *run) frames(first, second plan.Node, at sensors.Time) (a, b *frame.Frame, err error) {
	return both(func() (*frame.Frame, error) { return x.frame(first, at) }, func() (*frame.Frame, error) { return x.frame(second, at) })
}

// aligned returns a frame's cell for a row and a bucket of another axis. One of a span goes with every bucket.
func aligned(f *frame.Frame, row int, bucket frame.Bucket) frame.Cell {
	if row == plan.Missing {
		return frame.Unknown(frame.Unmeasured)
	}
	if f.Axis.Period == "" {
		return f.Row(row)[0]
	}
	if i, ok := f.Axis.Find(bucket.Key); ok {
		return f.Row(row)[i]
	}
	return frame.Unknown(frame.Silent)
}

func (x *run) zipCells(n *plan.Pair, at sensors.Time, combine func(row int, a, b frame.Cell) frame.Cell) (*frame.Frame, error) {
	a, b, err := x.frames(n.First, n.Second, at)
	if err != nil {
		return nil, err
	}
	axis := a.Axis
	if axis.Period == "" && b.Axis.Period != "" {
		axis = b.Axis
	}
	if cells := len(axis.Buckets) * len(n.Rows); cells > frame.MaxCells {
		return nil, plan.Refuse(plan.TooManyAtAll, cells, frame.MaxCells)
	}
	f := frame.New(axis, len(n.Rows))
	for i := range n.Rows {
		for k, bucket := range axis.Buckets {
			f.Row(i)[k] = combine(i, aligned(a, n.Left[i], bucket), aligned(b, n.Right[i], bucket))
		}
	}
	return f, nil
}

func maskCell(_ int, value, truth frame.Cell) frame.Cell {
	switch truth.Verdict() {
	case frame.Yes:
		return value
	case frame.No:
		return frame.Unknown(frame.Empty)
	}
	return frame.Unknown(truth.Doubt)
}

// stack lays two rows on one axis, which has the buckets of both.
func (x *run) stack(n *plan.Stack, at sensors.Time) (*frame.Frame, error) {
	a, b, err := x.frames(n.First, n.Second, at)
	if err != nil {
		return nil, err
	}
	axis := &frame.Axis{Period: a.Axis.Period, Span: a.Axis.Span, Buckets: slices.Clone(a.Axis.Buckets)}
	for _, bucket := range b.Axis.Buckets {
		if i, shared := axis.Find(bucket.Key); !shared {
			axis.Buckets = slices.Insert(axis.Buckets, i, bucket)
		}
	}
	f := frame.New(axis, 2)
	for k, bucket := range axis.Buckets {
		f.Row(0)[k], f.Row(1)[k] = aligned(a, 0, bucket), aligned(b, 0, bucket)
	}
	return f, nil
}
