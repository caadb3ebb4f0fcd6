package exec

import (
	"cmp"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// prices returns the price in force over a span.
func (x *run) prices(n *plan.Cost, span sensors.Span) frame.Line {
	prices, unpriced := frame.Line{Doubt: frame.NoPrice}, []sensors.Span{span}
	for _, tariff := range slices.Backward(n.Tariffs) {
		own := frame.Intersect(unpriced, x.parts(tariff.When, span))
		for _, part := range own {
			prices.Pieces = append(prices.Pieces, frame.Steady(part, tariff.Factor).Pieces...)
		}
		unpriced = frame.Subtract(unpriced, own)
	}
	slices.SortFunc(prices.Pieces, func(a, b sensors.Piece) int { return cmp.Compare(a.From, b.From) })
	return prices
}

func (x *run) cost(n *plan.Cost, q query) ([]frame.Line, error) {
	prices := x.prices(n, q.span)
	if together := q.together; together != nil { // what a meter counted in a gap needs one price
		q.together = func(step sensors.Span) bool {
			if !together(step) {
				return false
			}
			own := x.prices(n, step).Pieces
			return !slices.ContainsFunc(own, func(p sensors.Piece) bool { return p.Value != own[0].Value })
		}
	}
	return x.mapLines(n.Input, q, func(_ int, line frame.Line) frame.Line { return frame.Scale(line, prices) })
}
