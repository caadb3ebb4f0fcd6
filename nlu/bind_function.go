package nlu

import (
	"slices"
	"strings"

	"askcity/planner/divs"
	"askcity/sensors/quantity"
)

// The words whose function the network can't know, since it sees no numbers and no quantity's name.
var (
	// reaching say nothing of the side that an amount is met from.
	reaching = strings.Fields("hit hits reach reached reaches touch touched")
	// staying make a forecast one of the whole span.
	staying = strings.Fields("stay remain keep")
	// showing ask for the number on a meter, and using for how fast it runs.
	showing = strings.Fields("meter meters dial read reads reading readings")
	using   = strings.Fields("use using used usage consuming consumption rate drawing running")
)

// function returns the function that a step means, given what its words have turned out to be.
func (b *binding) function(s step) string {
	name := s.function.Name
	switch {
	case b.inverse && slices.Contains(upOrDown, name):
		name, _ = divs.Opposite(name)
	case name != "at_least" || !b.says(reaching...):
	case s.tokens[0] < 0 || b.tokens[s.tokens[0]].Amount.Value == 0:
		name = "at_most" // zero is reached from above
	case b.tokens[s.tokens[0]].Amount.Value < 0:
		b.refuse("I can't tell from which side %s is reached. Say “above” or “below”.", b.words(s.tokens[0], s.tokens[0]))
	}
	return name
}

// bandMeant returns the word of the band that a step stands for, if it is no test of a band itself.
// The network writes "any" as more than the constant zero, and takes the "falling" of rain for a trend.
func (b *binding) bandMeant(s step) (string, bool) {
	word := s.function.Name
	switch {
	case word == "above" && s.constant != "" && b.inverse:
		word = "high"
	case word == "above" && s.constant != "":
		word = quantity.Any
	case word != "rising" && word != "falling" || !b.says(word):
		return "", false
	}
	_, named := b.site.Quantity(b.quantity).Band(word)
	return word, named
}

// breaches give the test that fails where another holds.
var breaches = map[string]string{"above": "at_most", "below": "at_least", "at_least": "below", "at_most": "above"}

// forecastThroughout writes "will it stay below 8?" as "will it not reach 8?", since a forecast
// of a threshold is of its being met at some time.
func (b *binding) forecastThroughout() {
	if n := len(b.program); n > 1 && b.program[n-1].Name == "forecast" && breaches[b.program[n-2].Name] != "" && b.says(staying...) {
		b.program[n-2].Name = breaches[b.program[n-2].Name]
		b.program = slices.Insert(b.program, n-1, divs.NewCall("not"))
	}
}

// readDial makes "what does the meter read?" a question about its dial, and not about its rate.
func (b *binding) readDial() {
	read := slices.IndexFunc(b.program, func(c divs.Call) bool { return c.Name == "filter_sensor" })
	says := func(word string) bool { return slices.Contains(b.plainWords(), word) }
	if read < 0 || b.has("previous") || b.site.Quantity(b.program[read].Args[0]).Kind != quantity.Counter ||
		!slices.ContainsFunc(showing, says) || slices.ContainsFunc(using, says) {
		return
	}
	end := read + 1
	if end < len(b.program) && b.program[end].Name == "filter_time" {
		if when, err := divs.ParseTime(b.program[end].Args[0]); err != nil || !when.IsMoment() {
			return
		}
		end++
	}
	ofValue := func(c divs.Call) bool {
		return c.Name == "in_unit" || c.Name == "each" || c.Name == "watch" || divs.Lookup(c.Name).Takes(divs.AmountParam)
	}
	if !slices.ContainsFunc(b.program[end:], func(c divs.Call) bool { return !ofValue(c) }) {
		b.program = slices.Insert(b.program, end, divs.NewCall("dial"))
	}
}
