package site

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"askcity/sensors"
	"askcity/sensors/quantity"
)

type priceEntry struct {
	Quantity string   `toml:"quantity"`
	Amount   *float64 `toml:"amount"`
	Currency string   `toml:"currency"`
	Unit     string   `toml:"unit"`
	Time     string   `toml:"time"`
}

func (s *settings) overlayPrices(c *sensors.Catalogue) error {
	if len(s.Prices) == 0 {
		return nil
	}
	units := ownUnits(c)
	own := map[string]bool{}
	for name := range units {
		own[name] = true
	}
	for n, entry := range s.Prices {
		name := quantityName(entry.Quantity, own)
		if name == "" {
			return s.fault("price", n, `this price needs a quantity, such as: quantity = "energy"`)
		}
		if !own[name] && !quantity.Known(name) {
			return s.fault("price", n, "the site has no quantity %q to put a price on", entry.Quantity)
		}
		price, err := entry.price(c, name, units[name])
		if err != nil {
			return s.fault("price", n, "the price of %q %w", name, err)
		}
		c.Prices = append(c.Prices, price)
	}
	return nil
}

// ownUnits returns the site's own quantities, each with the units that it comes in. It reads the
// catalogue's lists, since its index must not be built before the overlay is done.
func ownUnits(c *sensors.Catalogue) map[string][]string {
	units := map[string][]string{}
	add := func(name, unit string) { units[name] = withAliases(units[name], []string{unit}) }
	for _, sensor := range c.Sensors {
		add(sensor.Quantity, sensor.Unit)
	}
	for _, q := range c.Quantities {
		add(q.Name, q.Unit)
	}
	for _, v := range c.Virtuals {
		add(strings.ToLower(v.Name), quantity.Symbol(v.Unit))
	}
	return units
}

// price returns the entry as a price of the named quantity, which the site has in those units.
func (e *priceEntry) price(c *sensors.Catalogue, name string, units []string) (sensors.Price, error) {
	price := sensors.Price{Quantity: name, Currency: strings.TrimSpace(e.Currency), Unit: quantity.Symbol(e.Unit), Time: strings.TrimSpace(e.Time)}
	set(&price.Amount, e.Amount)
	units = withAliases(units, []string{quantity.Lookup(name, c.Quantities...).Unit})
	period, quoted := strings.CutPrefix(price.Time, `"`)
	period = strings.TrimSpace(strings.TrimSuffix(period, `"`))
	other := slices.IndexFunc(c.Prices, func(p sensors.Price) bool { return p.Quantity == name })
	switch {
	case e.Amount == nil || math.IsNaN(price.Amount) || math.IsInf(price.Amount, 0):
		return price, errors.New("needs an amount, such as: amount = 0.28")
	case price.Currency == "":
		return price, errors.New(`needs a currency, such as: currency = "EUR"`)
	case other >= 0 && c.Prices[other].Currency != price.Currency:
		return price, fmt.Errorf("is in %s here and in %s above; use one currency", price.Currency, c.Prices[other].Currency)
	case price.Unit != "" && len(units) > 0 && !slices.ContainsFunc(units, func(unit string) bool { return amountsTo(unit, price.Unit) }):
		return price, fmt.Errorf("is for each %s, which %s does not convert to", price.Unit, units[0])
	case quoted && c.Period(period) == nil:
		return price, fmt.Errorf("applies in %q, which the site lacks: add it as a [[period]]", period)
	case !quoted && c.Period(price.Time) != nil:
		return price, fmt.Errorf(`names a period, which needs double quotes of its own: time = '"%s"'`, price.Time)
	}
	return price, nil
}

// amountsTo reports whether readings in one unit, or their sum over time, can be given in another.
func amountsTo(from, to string) bool {
	if _, amount, isRate := quantity.Accumulate(0, from); isRate && amountsTo(amount, to) {
		return true
	}
	_, err := quantity.Convert(1, from, to)
	return from == to || err == nil
}
