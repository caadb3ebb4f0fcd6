package plan

import (
	"slices"

	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors/quantity"
)

// derived works out a quantity that a scope doesn't measure from what it does. It returns nil where it can't.
func (b *binder) derived(r reading, name string) (Node, error) {
	switch {
	case name == "occupancy" && b.has(r.scope, seeing("person")):
		people, err := b.cameras(r, source.Filter{Kind: "person"})
		if err == nil {
			people.Measure.Quantity, people.Measure.Unit = b.site.Quantity(name), "people"
			people.note(FromCamera)
		}
		return people, err
	case name == "dew point" && b.has(r.scope, measuring("temperature")) && b.has(r.scope, measuring("humidity")):
		return b.dewPoint(r)
	case name == "aqi":
		return b.airQualityIndex(r)
	}
	if labels := b.labels(r.scope, quantity.Vague(name)); len(labels) > 0 {
		return nil, Refuse(VagueQuantity, name, labels)
	}
	return nil, nil
}

// labels names those of some quantities that a scope measures.
func (b *binder) labels(s Scope, quantities []string) (labels []string) {
	for _, name := range quantities {
		if b.has(s, measuring(name)) {
			labels = append(labels, b.site.Quantity(name).Label)
		}
	}
	return labels
}

func (b *binder) quantityIn(r reading, name, unit string) (Node, error) {
	node, err := b.quantity(r, b.site.Quantity(name), nil)
	if err != nil {
		return nil, err
	}
	return inUnit(nil, node, unit)
}

func (b *binder) dewPoint(r reading) (Node, error) {
	temperature, err := b.quantityIn(r, "temperature", "°C")
	if err != nil {
		return nil, err
	}
	if rows := temperature.Head().Rows; r.grouping == onePlace && rows[0].Name != "" { // the humidity must be of the same air
		r.scope = Scope{Areas: []Area{{Root: b.site.Place(rows[0].Name), Part: rows[0].Part}}, Named: true}
	}
	humidity, err := b.quantityIn(r, "humidity", "%")
	if err != nil {
		return nil, err
	}
	p, err := match(r.call, temperature, humidity, nil, r.grouping, false)
	p.Measure = Measure{Quantity: b.site.Quantity("dew point"), Unit: "°C", Level: true}
	p.note(DerivedFrom, b.labels(r.scope, []string{"temperature", "humidity"}))
	return &Zip{p, frame.DewPoint, true}, err
}

// airQualityIndex is the highest of the indexes of the pollutants that a place measures.
func (b *binder) airQualityIndex(r reading) (index Node, err error) {
	var measured []string
	for _, scale := range quantity.IndexScales {
		if b.has(r.scope, measuring(scale.Quantity)) {
			measured = append(measured, scale.Quantity)
		}
	}
	if measured == nil {
		return nil, nil
	}
	if _, err := b.group(r.scope, r.grouping, Want{Label: b.site.Quantity("aqi").Label, fits: measuring(measured...)}); err != nil {
		return nil, err
	}
	for i, scale := range quantity.IndexScales {
		if !slices.Contains(measured, scale.Quantity) {
			continue
		}
		mean, err := b.quantityIn(r, scale.Quantity, scale.Unit)
		if err == nil {
			mean, err = rolling(nil, mean, scale.Over)
		}
		if err != nil {
			return nil, err
		}
		part := mapped(nil, mean, frame.Same)
		part.Index, part.Measure = &quantity.IndexScales[i], Measure{Quantity: b.site.Quantity("aqi"), Level: true}
		if index == nil {
			index = part
			continue
		}
		p, err := match(nil, index, part, nil, r.grouping, true)
		if err != nil {
			return nil, err
		}
		index = &Zip{p, frame.Greater, true}
	}
	index.Head().Call = r.call
	index.Head().note(DerivedFrom, b.labels(r.scope, measured))
	return index, nil
}
