package site

import (
	"errors"
	"reflect"
	"testing"

	"askcity/sensors"
)

const (
	termEntry  = "[[period]]\nname = 'Term'\naliases = ['this term']\ntime = '2026-01-05 .. 2026-03-27' # as published\n"
	priceOfKWh = "[[price]]\nquantity = 'Energy'\namount = 0.28\ncurrency = 'GBP'\n"
)

func TestPeriodsAndPrices(t *testing.T) {
	s := lab(t)
	save(t, s, zoneLine+"hemisphere = 'Southern'\n"+termEntry+priceOfKWh+
		"[[price]]\nquantity = 'energy'\namount = 90\ncurrency = 'GBP'\nunit = 'MWh'\ntime = '\"this term\"'\n")
	c := must(s.Catalogue())
	want := []sensors.Price{{Quantity: "energy", Amount: 0.28, Currency: "GBP"}, {Quantity: "energy", Amount: 90, Currency: "GBP", Unit: "MWh", Time: `"this term"`}}
	if !reflect.DeepEqual(c.Prices, want) || c.Period("THIS TERM").Name != "Term" || !c.Southern() {
		t.Errorf("got %+v and %+v", c.Prices, c.Periods)
	}
	check(t, s.DefinePeriod(sensors.Period{Name: "exams", Time: "2026-05"}))
	check(t, s.DefinePeriod(sensors.Period{Name: "Exams", Time: "2026-06"}))
	if c = must(s.Catalogue()); len(c.Periods) != 2 || c.Period("exams").Time != "2026-06" {
		t.Errorf("got %+v", c.Periods)
	}
	check(t, s.UndefinePeriod("exams"))
	wantError(t, s.UndefinePeriod("exams"), "no period")
	wantError(t, s.UndefinePeriod("term"), `applies in "this term"`)
}

func TestFaultsInPeriodsAndPrices(t *testing.T) {
	s := lab(t)
	s.checkTime = func(text string) error {
		if text == "soon" {
			return errors.New("that is no time")
		}
		return nil
	}
	for text, words := range map[string]string{
		"hemisphere = 'east'":                                                     "northern or southern",
		"[[period]]\ntime = '2026'":                                               ":2: this period has no name",
		"[[period]]\nname = 'x'":                                                  `:2: period "x" needs a time`,
		"[[period]]\nname = 'x'\ntime = 'soon'":                                   `:2: period "x": that is no time`,
		"[[period]]\nname = 'x'\ntime = '\"y\"'":                                  "cannot be another period",
		termEntry + "[[period]]\nname = 'This Term'\ntime = '2026'":               `:6: "This Term" already names the period "Term"`,
		"[[price]]\namount = 1":                                                   ":2: this price needs a quantity",
		"[[price]]\nquantity = 'xyzzy'":                                           `no quantity "xyzzy"`,
		"[[price]]\nquantity = 'energy'\ncurrency = 'GBP'":                        "needs an amount",
		"[[price]]\nquantity = 'energy'\namount = nan":                            "needs an amount",
		"[[price]]\nquantity = 'energy'\namount = 1":                              "needs a currency",
		priceOfKWh + "unit = 'litres'":                                            "does not convert",
		priceOfKWh + "time = 'soon'":                                              `:2: the price of "Energy": that is no time`,
		priceOfKWh + "time = '\"term\"'":                                          "add it as a [[period]]",
		termEntry + priceOfKWh + "time = 'term'":                                  "double quotes",
		priceOfKWh + "[[price]]\nquantity = 'energy'\namount = 1\ncurrency='EUR'": `:6: the price of "energy" is in EUR here and in GBP above`,
	} {
		save(t, s, zoneLine+text)
		_, err := s.Catalogue()
		wantError(t, err, words)
	}
}
