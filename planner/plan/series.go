package plan

import (
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors/quantity"
)

// series binds a call of the type Series: steps, or a value for each period.
func (b *binder) series(n *divs.Node, in setting) (Node, error) {
	if n.Type == divs.Buckets {
		return b.reduction(nil, n, "", in)
	}
	return b.uncut(n, in)
}

// uncut is series, but leaves the last per to the reduction that follows.
func (b *binder) uncut(n *divs.Node, in setting) (Node, error) {
	input := b.series
	if n.Type == divs.Buckets && n.Name != "per" {
		input = b.uncut
	}
	switch n.Name {
	case "filter_sensor":
		return b.sensor(n, in)
	case "filter_time", "exclude_time":
		return input(n.Inputs[0], in.timed(n))
	case "per":
		return input(n.Inputs[0], in)
	case "on_average":
		in.averaged = true
		return input(n.Inputs[0], in.pooling())
	case "dial":
		return input(n.Inputs[0], in.using(dial))
	case "while":
		return b.mask(n, in, b.series)
	case "difference", "sum", "ratio", "percent_change":
		return b.zip(n, in, b.series)
	case "share":
		if n.Inputs[0].Name == divs.Union {
			return b.zip(n, in, b.series)
		}
	case "cost":
		return b.cost(n, in, input)
	case "in_unit", "rate", "rolling", "excess", "shortfall":
		return b.mapping(n, in, input)
	}
	return b.reduced(n, in)
}

// mapping binds a call that changes one series into another.
func (b *binder) mapping(n *divs.Node, in setting, bind func(*divs.Node, setting) (Node, error)) (Node, error) {
	switch {
	case in.use == dial:
	case n.Name == "rate", n.Name != "rolling" && isRateUnit(unitOf(n)):
		in.use = level
	case n.Name == "rolling", n.Name == "in_unit" && in.use == natural && isAmountUnit(n.Args[0]):
		in.use = amounts
	}
	input, err := bind(n.Inputs[0], in)
	if err != nil {
		return nil, err
	}
	if h := input.Head(); h.Truth {
		return nil, Refuse(TruthHasNo, h.Measure, n.Name)
	}
	switch n.Name {
	case "in_unit":
		return inUnit(n, input, n.Args[0])
	case "rate":
		return b.rate(n, input)
	case "rolling":
		length, _ := divs.ParseDuration(n.Args[0])
		return rolling(n, input, length)
	}
	return beyondBase(n, input)
}

// unitOf returns the unit of a call's last argument.
func unitOf(n *divs.Node) string {
	if len(n.Args) == 0 {
		return ""
	}
	last := n.Args[len(n.Args)-1]
	if amount, err := divs.ParseAmount(last); err == nil {
		last = amount.Unit
	}
	return quantity.Symbol(last)
}

func isRateUnit(unit string) bool {
	_, _, isRate := quantity.Accumulate(0, unit)
	return isRate
}

// isAmountUnit reports whether a unit is one that meters count in.
func isAmountUnit(text string) bool {
	unit, _ := quantity.LookupUnit(quantity.Symbol(text))
	return unit.Dimension == quantity.Energy || unit.Dimension == "volume"
}

// beneath applies a change to what a series blends, and not to the blend, so that each sensor keeps
// its say. Owners gives the series' row for each of those rows.
func beneath(series Node, change func(input Node, owners []int) (Node, error)) (Node, error) {
	blend, ok := series.(*Blend)
	if !ok || blend.Form != Steps || blend.holder {
		return change(series, frame.UpTo(len(series.Head().Rows)))
	}
	owners := make([]int, len(blend.Input.Head().Rows))
	for i, group := range blend.Groups {
		for _, k := range group {
			owners[k] = i
		}
	}
	blend.Input.Head().Measure, blend.Input.Head().Notes = blend.Measure, blend.Notes
	input, err := change(blend.Input, owners)
	if err != nil {
		return nil, err
	}
	h := input.Head()
	blend.Input, blend.Measure, blend.When, blend.Notes = input, h.Measure, h.When, h.Notes
	blend.Rows = withMargins(slices.Clone(blend.Rows), input, blend.Groups, blend.How)
	return blend, nil
}

func (b *binder) rate(call *divs.Node, input Node) (Node, error) {
	if z, ok := input.(*Zip); ok && z.outOfStep() {
		return nil, Refuse(UnlikeSteps)
	}
	switch h := input.Head(); {
	case h.Measure.Rate || isRateUnit(h.Measure.Unit):
		h.Measure.preferTotal = false
		return input, nil
	case !h.Measure.Amounts || h.Form != Steps:
		return nil, Refuse(NoRate, h.Measure)
	}
	return beneath(input, func(input Node, _ []int) (Node, error) {
		m := mapped(call, input, frame.Same)
		m.PerHour, m.Measure = true, b.rateOf(m.Measure)
		return m, nil
	})
}

// beyondBase binds excess and shortfall.
func beyondBase(n *divs.Node, input Node) (Node, error) {
	written, _ := divs.ParseAmount(n.Args[0])
	base, meant, lacks, err := amountIn(input.Head().Measure, written)
	if err != nil {
		return nil, err
	}
	l := frame.Linear{Factor: 1, Offset: -base}
	if n.Name == "shortfall" {
		l = frame.Linear{Factor: -1, Offset: base}
	}
	if lacks != "" {
		l = frame.Linear{}
	}
	m := mapped(n, input, l)
	m.Floor, m.Base = true, meant
	m.Measure.integrable, m.Measure.Level, m.Measure.Difference = m.Measure.Level && !m.Measure.Amounts, false, true
	return m, nil
}
