package say

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

var (
	placeColumn  = Column{Name: "place"}
	periodColumn = Column{Name: "period"}
)

func (s *speaker) valueColumn(n plan.Node) Column {
	return Column{s.bare(mention{Ref: plan.Ref{Node: n, Row: anyPlace}, dated: true}), unitOf(n.Head().Measure)}
}

// tabulated returns a cell's value, or NaN where it has none to give.
func tabulated(c *frame.Cell) float64 {
	if c.Lacking() {
		return math.NaN()
	}
	return c.Value
}

// byPlace has a value for each of some rows.
func (s *speaker) byPlace(n plan.Node, rows []int) *Table {
	t := &Table{Columns: []Column{placeColumn, s.valueColumn(n)}, Rows: make([]Row, len(rows))}
	cells, labels, values := s.Step(n).Frame.Cells, names(n.Head(), rows), make([]float64, len(rows))
	for k, i := range rows {
		values[k] = tabulated(&cells[i])
		t.Rows[k] = Row{labels[k : k+1 : k+1], values[k : k+1 : k+1]}
	}
	return t
}

// byPeriod has a value for each period of each row. Two that are stacked lie side by side.
func (s *speaker) byPeriod(n plan.Node) *Table {
	h, f := n.Head(), s.Step(n).Frame
	t, keys := &Table{}, make([]string, len(f.Axis.Buckets))
	for b, bucket := range f.Axis.Buckets {
		partial := bucket.Cut
		for i := range h.Rows {
			partial = partial || understated(h.Measure, f.Row(i)[b]) && !f.Row(i)[b].Lacking()
		}
		if keys[b] = s.bucketKey(h.Period, bucket.Span); partial {
			t.Partial = append(t.Partial, keys[b])
		}
	}
	if stack, ok := n.(*plan.Stack); ok {
		t.Columns = []Column{periodColumn}
		for i, input := range stack.Inputs() {
			t.Columns = append(t.Columns, Column{s.bare(mentionOf(plan.Ref{Node: stack, Row: i})), unitOf(input.Head().Measure)})
		}
		for b := range keys {
			t.Rows = append(t.Rows, Row{keys[b : b+1 : b+1], []float64{tabulated(&f.Row(0)[b]), tabulated(&f.Row(1)[b])}})
		}
		return t
	}
	t.Columns, t.Rows = []Column{placeColumn, periodColumn, s.valueColumn(n)}, make([]Row, len(f.Cells))
	labels, values := make([]string, 2*len(f.Cells)), make([]float64, len(f.Cells))
	for i := range h.Rows {
		place := name(h, i)
		for b, key := range keys {
			k := i*len(keys) + b
			labels[2*k], labels[2*k+1], values[k] = place, key, tabulated(&f.Cells[k])
			t.Rows[k] = Row{labels[2*k : 2*k+2 : 2*k+2], values[k : k+1 : k+1]}
		}
	}
	return t
}

// ranked has the periods of one row in the order of a ranking.
func (s *speaker) ranked(n plan.Node, r frame.Ranking) *Table {
	t := s.byPeriod(n)
	inTime := t.Rows
	t.Rows = nil
	for _, b := range slices.Concat(r.Order, r.Open) {
		t.Rows = append(t.Rows, inTime[b])
	}
	return t
}

// sideBySide has two values that may differ in anything.
func (s *speaker) sideBySide(a, b plan.Ref) *Table {
	unit := unitOf(a.Node.Head().Measure)
	t := &Table{Columns: []Column{placeColumn, periodColumn, {Name: "figure"}, {"value", unit}}}
	if unit != unitOf(b.Node.Head().Measure) {
		t.Columns = append(t.Columns[:3], Column{Name: "unit"}, Column{Name: "value"})
	}
	for _, side := range []plan.Ref{a, b} {
		h, c := side.Node.Head(), s.Cell(side)
		labels := []string{name(h, side.Row), s.windowKey(s.WindowOf(side.Node)), s.bare(mentionOf(side)), unitOf(h.Measure)}
		t.Rows = append(t.Rows, Row{labels[:len(t.Columns)-1], []float64{tabulated(&c)}})
	}
	return t
}

// tableBehind has the figures that one value or verdict was made of, where there are several.
func (s *speaker) tableBehind(ref plan.Ref) *Table {
	sources := ref.Node.Sources(ref.Row)
	switch n := ref.Node.(type) {
	case *plan.Map:
		return s.tableBehind(sources[0])
	case *plan.Zip, *plan.Compare:
		if n.Head().Form == plan.Cells && len(sources) == 2 {
			return s.sideBySide(sources[0], sources[1])
		}
	case *plan.Reduce:
		values := n.Input
		if values.Head().Truth {
			values = s.testedValues(values)
		}
		if values != nil && values.Head().Form == plan.Periods && s.Step(values).Frame != nil {
			return s.byPeriod(values)
		}
	}
	return nil
}

// AsTable returns an answer's table or, where it has none, its regions or its one result as a table.
func (a *Answer) AsTable() *Table {
	switch {
	case a.Table != nil:
		return a.Table
	case a.Regions != nil:
		t := &Table{Columns: []Column{placeColumn, {Name: "verdict"}}}
		for k, region := range [][]string{a.Regions.Yes, a.Regions.Mixed, a.Regions.No, a.Regions.Undecided} {
			for _, place := range region {
				t.Rows = append(t.Rows, Row{Labels: []string{place, [...]string{"yes", "mixed", "no", "undecided"}[k]}})
			}
		}
		return t
	}
	value := math.NaN()
	if a.Number != nil {
		value = *a.Number
	}
	return &Table{
		Columns: []Column{{Name: "answer"}, {Name: "text"}, {"value", a.Unit}},
		Rows:    []Row{{[]string{cmp.Or(string(a.Verdict), a.Word, strings.Join(a.Periods, ", ")), a.Text}, []float64{value}}},
	}
}
