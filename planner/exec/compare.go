package exec

import (
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

func minusOf(n *plan.Compare) frame.Operator {
	if n.Measure.Level && n.Measure.Quantity.Kind == quantity.Angle {
		return frame.Apart
	}
	return frame.Minus
}

func difference(n *plan.Compare, a, b frame.Cell) frame.Cell {
	switch {
	case n.Lacks != "":
		return frame.Unknown(frame.NoUnit)
	case n.Order != nil:
		a, b = n.Order.BadnessOf(a), n.Order.BadnessOf(b)
	}
	return minusOf(n).Cells(a, b)
}

func (x *run) compare(n *plan.Compare, at sensors.Time) (*frame.Frame, error) {
	f, err := x.zipCells(&n.Pair, at, func(row int, a, b frame.Cell) frame.Cell {
		d := difference(n, a, b)
		if first, second, ok := x.likeForLike(n, row); ok && d.Known() {
			shared := difference(n, first, second)
			d.Low, d.High, d.Doubt = min(d.Low, shared.Low), max(d.High, shared.High), d.Doubt|frame.Unlike
		}
		return d
	})
	if err != nil {
		return nil, err
	}
	return x.judge(n, f, oneTick(func(s *session, i int) {
		if c := &f.Cells[i]; c.Known() {
			s.add("difference", i, c.Low, c.High)
		}
	}), rangeRules("difference", n.Range, false)...)
}

// likeForLike returns, for the means of one place's sensors at two moments, those of the sensors
// that report at both. It reports false where that is all of them, or none.
func (x *run) likeForLike(n *plan.Compare, row int) (first, second frame.Cell, ok bool) {
	var members [2][]frame.Cell
	sides := n.Sources(row)
	for k, side := range sides {
		moment, isMoment := side.Node.(*plan.At)
		if !isMoment || !slices.Equal(moment.Rows[side.Row].Sensors, sides[0].Node.Head().Rows[sides[0].Row].Sensors) {
			return first, second, false
		}
		if blend, isBlend := moment.Input.(*plan.Blend); isBlend && blend.How == frame.Average {
			for _, member := range blend.Sources(side.Row) {
				members[k] = append(members[k], x.Result.Cell(member))
			}
		}
	}
	var shared [2][]frame.Cell
	for k := 0; k < len(members[0]) && len(members[0]) == len(members[1]); k++ {
		a, b := members[0][k], members[1][k]
		if ok = ok || a.Known() != b.Known(); a.Known() && b.Known() {
			shared[0], shared[1] = append(shared[0], a), append(shared[1], b)
		}
	}
	return frame.Combine(shared[0], frame.Average), frame.Combine(shared[1], frame.Average), ok && shared[0] != nil
}

func (x *run) compareLines(n *plan.Compare, q query) ([]frame.Line, error) {
	q.together = nil
	return x.zipLines(&n.Pair, q, func(row int, a, b frame.Line) frame.Line {
		if n.Lacks != "" {
			return frame.Line{Doubt: frame.NoUnit}
		}
		minus, bounds := minusOf(n).Apply, n.Range
		if bounds.Margin = n.Rows[row].Margin; n.Order != nil {
			minus = func(a, b float64) float64 { return frame.Tidy(n.Order.Badness(a) - n.Order.Badness(b)) }
		}
		line := frame.Zip(a, b, false, minus)
		line.Pieces = bounds.Runs(line.Pieces[:0], line.Pieces)
		return line
	})
}
