package exec

import (
	"context"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// The most lines that a chart has, and about how many pieces each has.
const (
	chartLines  = 6
	chartPoints = 600
)

// A Trace is one row of a series, thinned for a chart.
type Trace struct {
	plan.Ref
	Window     *Window
	Thresholds []float64
	Pieces     []sensors.Piece
}

// Traces returns the series behind an answer's featured rows that share the first one's measure,
// with no pieces yet. There are none for a moment.
func (r *Result) Traces() []Trace {
	var traces []Trace
	var find func(ref plan.Ref, thresholds []float64)
	find = func(ref plan.Ref, thresholds []float64) {
		h, sources := ref.Node.Head(), r.witnessFirst(ref)
		drawn := !h.Truth && h.Form != plan.Cells
		switch n := ref.Node.(type) {
		case *plan.Test:
			thresholds = r.thresholds(n, ref.Row)
		case *plan.Blend:
			drawn = drawn && !n.Separate
		case *plan.RuleSensor: // its inputs may be those of any place
			drawn = true
		case *plan.Mask:
			sources = sources[:1]
		case *plan.Each, *plan.Rank, *plan.Stack:
			drawn = false
		}
		w := r.WindowOf(ref.Node)
		switch {
		case len(traces) == chartLines:
		case !drawn:
			for _, source := range sources {
				find(source, thresholds)
			}
		case w == nil || w.Moment || unseen(w) != 0:
		case len(traces) == 0 || alike(h.Measure, traces[0].Node.Head().Measure):
			traces = append(traces, Trace{Ref: ref, Window: w, Thresholds: thresholds})
		}
	}
	for _, row := range r.Rows[:min(len(r.Rows), r.Featured, chartLines)] {
		find(plan.Ref{Node: r.Root, Row: row}, nil)
	}
	return traces
}

func alike(a, b plan.Measure) bool { return a.Unit == b.Unit && a.Quantity.Name == b.Quantity.Name }

// WindowOf returns the window of a node, or else that of the first of its inputs to have one.
func (r *Result) WindowOf(n plan.Node) *Window {
	if w := r.Step(n).Window; w != nil {
		return w
	}
	for _, input := range n.Inputs() {
		if w := r.WindowOf(input); w != nil {
			return w
		}
	}
	return nil
}

// RangeOf returns the range that a row was tested against, or nil where it has none.
func (r *Result) RangeOf(n *plan.Test, row int) *frame.Range {
	if ranges := r.Step(n).Ranges; ranges != nil {
		return ranges[row]
	}
	if n.Basis != nil || n.Lacks != "" {
		return nil
	}
	return &n.Range
}

func (r *Result) thresholds(n *plan.Test, row int) (marks []float64) {
	m, own := n.Input.Head().Measure, r.RangeOf(n, row)
	if own == nil || n.Exists || m.Quantity.Kind == quantity.State || !m.Level && n.Form != plan.Periods {
		return nil
	}
	for _, bound := range []*float64{own.Low, own.High} {
		if bound != nil {
			marks = append(marks, *bound)
		}
	}
	return marks
}

// Draw reads the pieces of some traces, which Run leaves out so that an answer that is not drawn
// does not wait for them.
func (r *Result) Draw(ctx context.Context, traces []Trace) error {
	for i := range traces {
		t := &traces[i]
		x := r.run.asOf(sensors.At(t.Window.AsOf)).aside()
		x.ctx, x.spent = ctx, &effort{}
		span := t.Window.Span
		if t.Window.Closed {
			span.End++
		}
		sketch := frame.Sketch{Span: t.Window.Span, Points: chartPoints}
		if read, _ := pushable(t.Node); read != nil {
			line := request(read, source.Line, []int{t.Row}, span)
			line.Points = chartPoints
			lines, err := x.fetchLines(read, []int{t.Row}, line)
			if err != nil {
				return err
			}
			sketch.Add(lines[0].Map(read.Conversions[t.Row].Apply).Pieces)
		} else if t.Node.Head().Form == plan.Periods {
			sketch.Add(r.Step(t.Node).Frame.Line(t.Row, false).Pieces)
		} else if err := x.stream(t.Node, query{rows: []int{t.Row}, span: span}, func(_ sensors.Span, lines []frame.Line) { sketch.Add(lines[0].Pieces) }); err != nil {
			return err
		}
		if t.Pieces = sketch.Line(); len(t.Pieces) > 0 {
			last := &t.Pieces[len(t.Pieces)-1]
			last.Until = min(last.Until, t.Window.Span.End)
		}
	}
	return nil
}
