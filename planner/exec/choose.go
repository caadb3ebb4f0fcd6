package exec

import (
	"cmp"
	"math"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

// choose ranks or splits what a plan ends in, and orders its rows by how much they matter.
func (x *run) choose(root plan.Node, f *frame.Frame) {
	h := root.Head()
	x.Rows, x.Featured = frame.UpTo(len(h.Rows)), len(h.Rows)
	switch n := root.(type) {
	case *plan.Rank:
		keys := make([]frame.Cell, len(f.Cells))
		for i, c := range f.Cells {
			if keys[i] = n.Order.BadnessOf(c); n.Lacks != "" {
				keys[i] = frame.Unknown(frame.NoUnit)
			} else if n.Reversed {
				keys[i] = keys[i].Map(negative)
			}
		}
		x.Ranking = frame.Rank(keys, n.From, n.To, n.Named)
	case *plan.Which:
		x.Ranking = x.Split(n.Input, frame.UpTo(len(f.Cells)))
	case *plan.Each:
		if h.Form == plan.Cells {
			x.Ranking = descending(f.Cells)
		}
	}
	if r := x.Ranking; h.Form == plan.Cells && len(r.Order)+len(r.Open) > 0 {
		rest := without(r.Order, r.Winners)
		if _, ranked := root.(*plan.Rank); ranked {
			x.Rows, x.Featured = slices.Concat(r.Winners, rest, r.Open), max(len(r.Winners), min(len(r.Order), 2), 1)
		} else {
			x.Rows, x.Featured = slices.Concat(r.Winners, r.Open, rest), max(len(r.Winners), 1)
		}
	}
}

func negative(value float64) float64 { return -value }

// without returns some indexes less others.
func without(all, some []int) []int {
	gone := make(map[int]bool, len(some))
	for _, i := range some {
		gone[i] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(i int) bool { return gone[i] })
}

// descending orders all the cells that have a value, the highest first.
func descending(cells []frame.Cell) (r frame.Ranking) {
	for i, c := range cells {
		if c.Lacking() {
			r.Open = append(r.Open, i)
		} else {
			r.Order = append(r.Order, i)
		}
	}
	slices.SortStableFunc(r.Order, func(a, b int) int { return cmp.Compare(cells[b].Value, cells[a].Value) })
	r.Winners = r.Order
	return r
}

// Split divides some cells of a node by their verdicts. Places where it holds come plainest first,
// and periods in order of time.
func (r *Result) Split(n plan.Node, cells []int) (split frame.Ranking) {
	f := r.Step(n).Frame
	var fails []int
	for _, i := range cells {
		switch c := f.Cells[i]; {
		case c.Verdict() == frame.Yes:
			split.Winners = append(split.Winners, i)
		case c.Verdict() == frame.No:
			fails = append(fails, i)
		case !c.Doubt.Has(frame.Empty):
			split.Open = append(split.Open, i)
		}
	}
	if f.Axis.Period == "" && len(split.Winners) > 1 {
		strength, strengths := r.strength(n), make([]float64, len(f.Cells))
		for _, i := range split.Winners {
			strengths[i] = strength(i)
		}
		slices.SortStableFunc(split.Winners, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	}
	split.Order = slices.Concat(split.Winners, fails)
	return split
}

// strength returns how plainly a verdict holds at each row, to order a list by.
func (r *Result) strength(n plan.Node) func(row int) float64 {
	value := func(n plan.Node) func(int) float64 {
		if f := r.Step(n).Frame; f != nil && f.Axis.Period == "" {
			return func(row int) float64 { return f.Cells[row].Value }
		}
		return func(int) float64 { return 0 }
	}
	switch n := n.(type) {
	case *plan.At:
		return r.strength(n.Input)
	case *plan.Not:
		inner := r.strength(n.Input)
		return func(row int) float64 { return -inner(row) }
	case *plan.Test:
		if inner := value(n.Input); n.Range.Low == nil {
			return func(row int) float64 { return -inner(row) }
		}
		return value(n.Input)
	case *plan.Compare:
		a, b := value(n.First), value(n.Second)
		return func(row int) float64 { return math.Abs(a(n.Left[row]) - b(n.Right[row])) }
	case *plan.Sweep:
		truth := value(n.Input)
		return func(row int) (holding float64) {
			for _, k := range n.Groups[row] {
				if truth(k) == frame.True {
					holding++
				}
			}
			return holding
		}
	case *plan.Quantify:
		if _, test := pushable(n.Input); test != nil && r.Step(n).Tallies != nil {
			tallies, upwards := r.Step(n).Tallies, test.Range.Low != nil
			return func(row int) float64 {
				extreme := tallies[row].Min.Value
				if upwards != n.Always {
					extreme = tallies[row].Max.Value
				}
				if upwards {
					return extreme
				}
				return -extreme
			}
		}
	}
	return func(int) float64 { return 0 }
}
