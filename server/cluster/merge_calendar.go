package cluster

import (
	"cmp"
	"slices"
	"strings"

	"askcity/sensors"
)

// A definer is a node, or the asker's own site, with what it defines.
type definer struct {
	name string
	Definitions
}

// mergeCalendars makes each node's periods, prices and hemisphere the city's. The asker's own come last.
func (a *atlas) mergeCalendars(listings []*listing, own *Definitions) {
	var definers []definer
	for _, l := range listings {
		definers = append(definers, definer{"node " + l.Node, Definitions{Periods: l.Periods, Prices: l.Prices, Hemisphere: l.Hemisphere}})
	}
	definers = append(definers, definer{"your own site", *own})
	a.mergePeriods(definers)
	a.mergePrices(definers)
	a.mergeHemispheres(definers)
}

// mergePeriods leaves no time to a period whose name, or alias, stands for two.
func (a *atlas) mergePeriods(definers []definer) {
	c, firstDefiner := a.catalogue, map[string]string{}
	plain := func(time string) string { return strings.Join(strings.Fields(strings.ToLower(time)), " ") }
	for _, d := range definers {
		for _, period := range d.Periods {
			for _, name := range append([]string{period.Name}, period.Aliases...) {
				if first := c.Period(name); first != nil && first.Fault == "" && plain(first.Time) != plain(period.Time) {
					first.Time, first.Fault = "", a.fault("%s and %s define %s differently", firstDefiner[first.Name], d.name, name)
				}
			}
			if first := c.Period(period.Name); first != nil {
				first.Aliases = united(first.Aliases, period.Aliases)
			} else {
				c.Periods, firstDefiner[period.Name] = append(c.Periods, period), d.name
			}
		}
	}
}

// mergePrices leaves no price to a quantity that is priced in two ways.
func (a *atlas) mergePrices(definers []definer) {
	c, firstDefiner, disputed := a.catalogue, map[string]string{}, map[string]bool{}
	of := func(prices []sensors.Price, name string) []sensors.Price {
		return slices.DeleteFunc(slices.Clone(prices), func(p sensors.Price) bool { return p.Quantity != name })
	}
	for _, d := range definers {
		seen := map[string]bool{}
		for _, price := range d.Prices {
			name := price.Quantity
			if firstDefiner[name] = cmp.Or(firstDefiner[name], d.name); firstDefiner[name] == d.name {
				c.Prices = append(c.Prices, price)
			} else if !seen[name] && !slices.Equal(of(c.Prices, name), of(d.Prices, name)) {
				a.fault("%s and %s price %s differently", firstDefiner[name], d.name, name)
				disputed[name] = true
			}
			seen[name] = true
		}
	}
	c.Prices = slices.DeleteFunc(c.Prices, func(p sensors.Price) bool { return disputed[p.Quantity] })
}

// mergeHemispheres leaves the hemisphere to the places and the zone where the definers disagree.
func (a *atlas) mergeHemispheres(definers []definer) {
	var first definer
	for _, d := range definers {
		if first.Hemisphere == "" {
			first = d
		} else if d.Hemisphere != "" && d.Hemisphere != first.Hemisphere {
			a.fault("%s and %s are in different hemispheres", first.name, d.name)
			return
		}
	}
	a.catalogue.Hemisphere = first.Hemisphere
}
