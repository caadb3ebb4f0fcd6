package plan

import (
	"cmp"
	"strings"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors/quantity"
)

// The causes of refusal that have to do with usual ranges.
const (
	NoUsualRange Code = "no usual range" // a Measure
	UsualIsDaily Code = "usual is daily"
)

// A Usual is one end of a series' usual range. As steps, it is for the hour and the kind of day. As
// cells, it is for the mean over the same hours of earlier days.
type Usual struct {
	Unary
	Top bool
	Far bool // it is further out, where a reading becomes an event
}

// againstUsual binds the comparisons of a series with its own usual range. Over a span with no
// quantifier, "above usual" is about the mean, since some moment of most days is above the range.
func (b *binder) againstUsual(n *divs.Node, in setting) (Node, error) {
	in.use, in.weighing = level, false
	var sides [2]Node
	for k := range sides {
		var err error
		if sides[k], err = b.series(n.Inputs[0], in); err != nil {
			return nil, err
		}
	}
	h := sides[0].Head()
	switch kind := h.Measure.Quantity.Kind; {
	case h.Truth, kind == quantity.State, kind == quantity.Angle, h.Measure.totalUnit != "":
		return nil, Refuse(NoUsualRange, h.Measure)
	case h.Form != Steps:
		return nil, Refuse(NeedsSteps, n.Name)
	case h.When.clash:
		return nil, Refuse(ClashingTimes)
	}
	blend, separate := sides[0].(*Blend)
	if separate = separate && blend.Separate; separate { // each sensor has a range and a say of its own
		sides[0], sides[1] = blend.Input, sides[1].(*Blend).Input
	}
	first := sides[0]
	limit := &Usual{over(nil, sides[1]), n.Name == "above_usual" || n.Name == "unusually_high", strings.HasPrefix(n.Name, "unusually")}
	second := Node(limit)
	switch {
	case in.following:
	case h.When.IsMoment():
		first, second = at(first), at(limit)
	case !limit.Far:
		var err error
		if first, err = b.reduce(nil, first, "mean", ""); err != nil {
			return nil, err
		}
		limit.Form, limit.When = Cells, first.Head().When
	}
	rows := frame.UpTo(len(first.Head().Rows))
	c := &Compare{Pair: Pair{Header: first.Head().above(n), First: first, Second: second, Left: rows, Right: rows}}
	c.Truth, c.Function, c.Range = true, "compare_lower", frame.Range{High: new(0.0), OpenHigh: true}
	if limit.Top {
		c.Function, c.Range = "compare_higher", frame.Range{Low: new(0.0), OpenLow: true}
	}
	if !separate {
		return c, nil
	}
	s := &Sweep{Grouped: Grouped{c.above(nil), c, blend.Groups}, Rule: cmp.Or(in.sweep, Agree)}
	s.Rows, s.Truth = blend.Rows, true
	return s, nil
}
