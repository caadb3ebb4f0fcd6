package plan

import (
	"cmp"
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors/quantity"
)

// conversion returns how a value of the measure goes from one unit to another.
func (m Measure) conversion(from, to string) (frame.Linear, error) {
	const large = 1 << 30 // so that the factor keeps its digits
	factor, err := m.Quantity.ConvertDifference(large, from, to)
	if err != nil {
		return frame.Linear{}, err
	}
	l := frame.Linear{Factor: factor / large}
	if !m.Difference {
		l.Offset, _ = m.Quantity.Convert(0, from, to)
	}
	return l, nil
}

// usualUnit returns the measure's unit or, where that is not known, the quantity's.
func (m Measure) usualUnit() string {
	if m.Unit == "" && !m.Rate && (m.Level || m.Difference) {
		return m.Quantity.Unit
	}
	return m.Unit
}

// lacksTrueZero reports whether it is a level on a scale whose zero is only agreed, as a temperature's is.
func (m Measure) lacksTrueZero() bool {
	_, err := quantity.Convert(0, m.usualUnit(), "°C")
	return m.Level && m.Quantity.Kind != quantity.Angle && err == nil || m.InDecibels()
}

// inDegrees reports whether a unit is a bare degree, and so the measure's own.
func (m Measure) inDegrees(unit string) bool {
	_, err := quantity.Convert(0, unit, m.usualUnit())
	return unit == quantity.Degree && err == nil
}

// totalTakes reports whether the measure is a rate whose total can be given in a unit.
func (m Measure) totalTakes(unit string) bool {
	_, total, isRate := quantity.Accumulate(0, m.Unit)
	_, err := quantity.Convert(0, total, unit)
	return isRate && err == nil
}

// Closeness returns the difference within which two values are as good as equal.
func (m Measure) Closeness() float64 {
	near, err := m.Quantity.ConvertDifference(m.Quantity.Closeness, cmp.Or(m.Quantity.Unit, m.Unit), m.Unit)
	if err != nil || !m.Level && !m.Difference {
		return 0
	}
	return near
}

var hourlyUnits = map[string]string{"Wh": "W", "kWh": "kW", "MWh": "MW"}

// rateOf returns the measure of amounts by the hour: the gauge of their family, if it has one.
func (b *binder) rateOf(m Measure) Measure {
	rate := Measure{Quantity: m.Quantity, Rate: true, Sensor: m.Sensor}
	if m.Unit != "" {
		rate.Unit = cmp.Or(hourlyUnits[m.Unit], m.Unit+"/h")
	}
	for _, name := range quantity.Family(m.Quantity.Name) {
		if q := b.site.Quantity(name); q.Kind == quantity.Gauge && q.Takes(rate.Unit) {
			return Measure{Quantity: q, Unit: rate.Unit, Level: true}
		}
	}
	rate.Quantity.Bands = nil
	return rate
}

// inUnit binds in_unit.
func inUnit(call *divs.Node, input Node, text string) (Node, error) {
	m, unit := input.Head().Measure, quantity.Symbol(text)
	switch {
	case input.Head().Truth:
		return nil, Refuse(TruthHasNo, m, "unit")
	case unit == m.Unit && !m.Elapsed || m.inDegrees(unit):
		return input, nil
	case input.Head().Form == Steps && m.totalTakes(unit):
		input.Head().Measure.totalUnit = unit
		return input, nil
	}
	if _, err := m.conversion(cmp.Or(m.usualUnit(), unit), unit); err != nil || m.usualUnit() == "" && !m.Level {
		return nil, Refuse(BadUnit, m, unit)
	}
	return restated(call, input, unit), nil
}

// restated gives a node in a unit that it converts to. Levels are read in that unit from the start.
func restated(call *divs.Node, input Node, unit string) Node {
	switch n := input.(type) {
	case *Read:
		if n.Meter != AsRate && n.Objects == nil {
			n.setUnit(unit)
			return n
		}
	case *Blend:
		n.Input = restated(call, n.Input, unit)
		n.Measure.Unit, n.Measure.Elapsed = unit, false
		n.Rows = withMargins(slices.Clone(n.Rows), n.Input, n.Groups, n.How)
		return n
	case *At:
		return at(restated(call, n.Input, unit))
	case *Reduce:
		if n.Measure.Level {
			l, _ := n.Measure.conversion(n.Measure.Unit, unit)
			n.Input = restated(call, n.Input, unit)
			if n.Measure.Unit, n.Rows = unit, n.Input.Head().Rows; n.Reduction.Op != frame.Percentile {
				n.Reduction.Of = l.Apply(n.Reduction.Of)
			}
			return n
		}
	}
	l, _ := input.Head().Measure.conversion(input.Head().Measure.Unit, unit)
	m := mapped(call, input, l)
	m.Measure.Unit, m.Measure.Elapsed = unit, false
	return m
}

func mapped(call *divs.Node, input Node, l frame.Linear) *Map {
	m := &Map{Unary: over(call, input), Linear: l}
	m.Rows = slices.Clone(m.Rows)
	for i := range m.Rows {
		m.Rows[i].Margin *= max(l.Factor, -l.Factor)
	}
	return m
}

// inOneUnit gives the second of two nodes the first one's unit, or refuses.
func inOneUnit(first, second Node) (Node, Node, error) {
	a, b := first.Head().Measure, second.Head().Measure
	counts := func(m Measure) bool { return m.Unit == "" || IsCount(m.Unit) }
	if a.Unit == b.Unit && (a.Unit != "" || a.Quantity.Name == b.Quantity.Name || a.usualUnit() == b.usualUnit()) ||
		counts(a) && counts(b) && a.Quantity.Kind != quantity.State && cmp.Or(a.Unit, b.Unit) != "" {
		return first, second, nil
	}
	from, to := b.usualUnit(), a.usualUnit()
	if _, err := b.conversion(from, to); err != nil || first.Head().Truth || second.Head().Truth {
		return nil, nil, Refuse(Incomparable, a, b)
	}
	if a.Unit == "" {
		first, to = restated(nil, first, from), from
	}
	if b.Unit != to {
		second = restated(nil, second, to)
	}
	return first, second, nil
}

// preferenceOf says which values of a measure are better. Lacks is a unit that it would have to be put in.
func preferenceOf(m Measure) (order frame.Preference, lacks string, err error) {
	switch q := m.Quantity; {
	case q.Comfort != nil && m.Level:
		comfort, err := q.Convert(*q.Comfort, cmp.Or(q.Unit, m.Unit), m.Unit)
		if err != nil {
			lacks = q.Unit
		}
		return frame.Preference{Comfort: &comfort}, lacks, nil
	case !m.Level && !m.Difference && !m.Rate:
	case q.Worse == quantity.Up:
		return frame.Preference{Worse: 1}, "", nil
	case q.Worse == quantity.Down:
		return frame.Preference{Worse: -1}, "", nil
	}
	return order, "", Refuse(NoPreference, m)
}

// amountIn converts an amount to a measure's unit, and returns it as it is meant too. Lacks is the
// amount's unit, where the measure's is not known.
func amountIn(m Measure, a divs.Amount) (value float64, meant divs.Amount, lacks string, err error) {
	a.Unit = quantity.Symbol(a.Unit)
	if a.Unit == "" || m.inDegrees(a.Unit) || a.Unit == quantity.Degree && m.usualUnit() == "" ||
		m.Counts != "" && slices.Contains([]string{string(m.Counts.Unit()), string(m.Counts.Unit()) + "s"}, a.Unit) {
		a.Unit = m.Unit
	}
	if a.Unit == m.Unit || (m.usualUnit() == "" || IsCount(m.Unit)) && IsCount(a.Unit) {
		return a.Value, a, "", nil
	}
	own := cmp.Or(m.usualUnit(), a.Unit)
	if m.Difference {
		value, err = m.Quantity.ConvertDifference(a.Value, a.Unit, own)
	} else {
		value, err = m.Quantity.Convert(a.Value, a.Unit, own)
	}
	if err != nil || a.Unit == quantity.Degree {
		return 0, a, "", Refuse(BadAmount, m, a)
	}
	if m.Unit == "" {
		lacks = a.Unit
	}
	const largest = 1e300
	return max(-largest, min(value, largest)), a, lacks, nil
}
