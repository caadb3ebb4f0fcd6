package cluster

import (
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/sensors"
)

func TestPeriodsAndPricesCrossTheWireAndMerge(t *testing.T) {
	received := func(node string, c *sensors.Catalogue) *listing {
		c.Zone = time.UTC
		data, err := encode(newListing(node, Settings{Part: node}, c))
		check(t, err)
		l, err := readListing(node, data)
		check(t, err)
		return l
	}
	energy := []sensors.Price{{Quantity: "energy", Amount: 0.3, Currency: "EUR"}, {Quantity: "energy", Amount: 0.1, Currency: "EUR", Time: "every night"}}
	water := func(amount float64) []sensors.Price {
		return append(slices.Clone(energy), sensors.Price{Quantity: "water meter", Amount: amount, Currency: "EUR"})
	}
	a := merge([]*listing{
		received("a", &sensors.Catalogue{Prices: water(2), Periods: []sensors.Period{{Name: "term", Time: "2026-q1"}, {Name: "exams", Time: "2026-05"}}}),
		received("b", &sensors.Catalogue{Prices: water(3), Hemisphere: sensors.Southern,
			Periods: []sensors.Period{{Name: "Term", Aliases: []string{"semester"}, Time: "2026-Q1"}, {Name: "exams", Time: "2026-06"}}}),
	}, &Definitions{Periods: []sensors.Period{{Name: "my week", Time: "2026-03-09 .. 2026-03-15"}}})
	c := a.catalogue
	if c.Period("semester").Time != "2026-q1" || c.Period("my week") == nil || !c.Southern() || !slices.Equal(c.Prices, energy) {
		t.Errorf("got %+v and %+v", c.Periods, c.Prices)
	}
	if exams := c.Period("exams"); exams.Time != "" || !strings.Contains(exams.Fault, "node a and node b") || len(a.faults) != 2 {
		t.Errorf("got %+v, with the faults %q", exams, a.faults)
	}
}
