package plan

import (
	"cmp"
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors/quantity"
)

// rhythmSample is how many places show whether a quantity depends on the time of day.
const rhythmSample = 4

// alike compares places by a condition, by when a series is above its median, or else by the
// quantities that are measured at nearly the most places.
func (b *binder) alike(n *divs.Node) (*Pattern, error) {
	if len(n.Inputs) > 0 && (n.Inputs[0].Type.Is(divs.Condition) || n.Inputs[0].Type.Is(divs.Series)) {
		return b.likeness(n, "")
	}
	r, err := b.reading(n, setting{grouping: byHolder})
	if err != nil {
		return nil, err
	}
	holders, most := map[string][]Row{}, 0
	for _, name := range b.site.Measured() {
		if kind := b.site.Quantity(name).Kind; kind != quantity.Counter && kind != quantity.Angle {
			holders[name] = b.holders(r.scope, Want{fits: measuring(name)})
			most = max(most, len(holders[name]))
		}
	}
	if most == 0 {
		return nil, Refuse(NothingToCompare, Where{All: &r.scope}, b.sensorsIn(r.scope, anySensor))
	}
	var rivals []*Pattern
	var refusal error
	for _, name := range b.site.Measured() {
		if 10*len(holders[name]) < 9*most {
			continue
		}
		p, err := b.likeness(n, name)
		if err == nil {
			p.Sample, err = b.sampled(r, holders[name], name)
		}
		if refusal = cmp.Or(refusal, err); err == nil {
			p.Chosen, rivals = len(b.site.Measured()) > 1, append(rivals, p)
		}
	}
	if len(rivals) == 0 {
		return nil, refusal
	}
	choice := *rivals[0]
	choice.Rivals = rivals
	return &choice, nil
}

// sampled tests a quantity against its median at a few of some places, evenly spread.
func (b *binder) sampled(r reading, holders []Row, name string) (Node, error) {
	size := min(len(holders), rhythmSample)
	r.scope = Scope{}
	for k := range size {
		row := holders[k*len(holders)/size]
		r.scope.Areas = append(r.scope.Areas, Area{Root: b.site.Place(row.Name), Part: row.Part, only: map[string]bool{row.Name: true}})
	}
	series, err := b.quantity(r, b.site.Quantity(name), nil)
	if err != nil {
		return nil, err
	}
	return aboveMedian(series)
}

// likeness binds what alike compares, which with a name is that quantity. Asked of one place, it
// compares all of the site's.
func (b *binder) likeness(n *divs.Node, name string) (*Pattern, error) {
	compare := func(n *divs.Node) (*Pattern, error) {
		return b.followed(byPlace, func(in setting) (Node, error) { return b.compared(n, name, in) })
	}
	p, err := compare(n)
	if err != nil || len(p.Members) > 1 {
		return p, err
	}
	like := p.Wholes.Head().Rows[0].Name
	if everywhere, unfit := slices.DeleteFunc(n.Program(), func(c divs.Call) bool { return c.Name == "filter_location" }).Tree(); unfit == nil {
		if p, err = compare(everywhere); err != nil {
			return nil, err
		}
	}
	if p.Like = slices.Index(names(p.Wholes.Head().Rows), like); p.Like == Missing || len(p.Members) == 1 {
		return nil, Refuse(NoOtherPlace, like)
	}
	return p, nil
}

func (b *binder) compared(n *divs.Node, name string, in setting) (series Node, err error) {
	switch {
	case name != "":
		var r reading
		if r, err = b.reading(n, in); err == nil {
			r.call = nil
			series, err = b.quantity(r, b.site.Quantity(name), nil)
		}
	case n.Inputs[0].Type == divs.Condition:
		return b.patternCondition(n.Inputs[0], in)
	default:
		series, err = b.series(n.Inputs[0], in.using(level))
	}
	if err != nil {
		return nil, err
	}
	return aboveMedian(series)
}

// aboveMedian tests whether a series is above its own median, or for a state whether it is on.
func aboveMedian(series Node) (Node, error) {
	switch h := series.Head(); {
	case h.Truth:
		return series, nil
	case h.Measure.Quantity.Kind == quantity.Angle:
		return nil, Refuse(NoLevels, h.Measure)
	case h.Measure.Quantity.Kind == quantity.State:
		on := &Test{Function: "above"}
		if err := on.setAmounts(h.Measure, []string{"0"}); err != nil {
			return nil, err
		}
		return on.apply(nil, series, "")
	}
	band := &quantity.AboveMedian
	return (&Test{Function: "is", Band: band, Range: frame.Range{Low: band.Above, OpenLow: true}}).apply(nil, series, "")
}
