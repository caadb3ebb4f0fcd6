package sensors

import (
	"slices"
	"strings"
)

// A Period is a time that the site has named: "spring term", "school hours".
type Period struct {
	Name    string
	Aliases []string
	Time    string // a DIVS time; empty where there is a Fault
	Fault   string // why it can't be used, as where two nodes define it differently
}

// A Price is what a quantity costs. Where several apply, the later in the catalogue wins.
type Price struct {
	Quantity string
	Amount   float64 // for each Unit
	Currency string
	Unit     string // empty for the quantity's own
	Time     string // when it applies: a DIVS time or a period's name in double quotes; empty for always
}

// Period returns the period with that name or alias, in any letter case, or nil.
func (c *Catalogue) Period(name string) *Period {
	matches := func(other string) bool { return strings.EqualFold(other, name) }
	for i, p := range c.Periods {
		if matches(p.Name) || slices.ContainsFunc(p.Aliases, matches) {
			return &c.Periods[i]
		}
	}
	return nil
}
