package nlu

import (
	"slices"
	"strings"

	"askcity/nlu/link"
	"askcity/planner/divs"
	"askcity/sensors/quantity"
)

// A bare number in this range, said of a place with a thermometer, is a temperature.
const coldestBare, hottestBare = -50, 45

// adjectiveReach is how many tokens from a loose noun an adjective can say what it means.
const adjectiveReach = 5

// upOrDown are the functions whose direction is that of the quantity's numbers.
var upOrDown = []string{"max", "min", "rank_highest", "rank_lowest", "compare_higher", "compare_lower", "rising", "falling"}

// measured returns the quantity that token i names or implies.
func (b *binding) measured(i int) string {
	t := b.tokens[i]
	b.inverse = false
	switch {
	case len(t.Adjectives) > 0 && (len(t.Quantities) == 0 || b.pointsAt(i, divs.BandParam)):
		return t.Adjectives[0].Quantity
	case t.Object == person && len(t.Quantities) == 0:
		return "occupancy"
	case isNoun(t) && t.Topic:
		return b.topic(i)
	case isNoun(t), len(t.Quantities) > 0 && t.Quantities[0] == "temperature":
		return t.Quantities[0]
	case len(t.Quantities) > 0 && len(b.site.SensorsOf(t.Quantities[0])) > 0:
		return b.choose(i, t.Quantities[:b.ties[i]])
	case len(t.Quantities) > 0:
		return t.Quantities[0]
	case t.Amount != nil && t.Amount.Unit == "":
		return b.ofBareNumber(i)
	case isJudgement(t.Word):
		if noun := slices.IndexFunc(b.tokens, isNoun); noun >= 0 && !b.used[noun] {
			b.used[noun] = true
			return b.measured(noun)
		}
		return b.judged(i)
	}
	name := b.strangeRun(i)
	b.refuse("I don't know what “%s” is: nothing here measures it.", name)
	return name
}

// implied returns the quantity that a question leaves unsaid. "How low did it get?" is about the
// temperature, but of a place with no thermometer it is about its one gauge, if it has just one.
func (b *binding) implied(name string) string {
	place, named := b.branchPlace()
	if !named || name != "temperature" || b.site.Measures([]string{place}, name) {
		return name
	}
	gauges := slices.DeleteFunc(b.measuredAt(place), func(name string) bool { return b.site.Quantity(name).Kind != quantity.Gauge })
	if len(gauges) == 1 {
		return gauges[0]
	}
	return name
}

// measuredAt lists the quantities that are measured within a place.
func (b *binding) measuredAt(place string) []string {
	return slices.DeleteFunc(slices.Clone(b.site.Measured()), func(name string) bool { return !b.site.Measures([]string{place}, name) })
}

// ofBareNumber picks what "is the lab over 28?" is about: what was last asked of that
// place, else the temperature if the number can be one, else whatever the asker chooses.
func (b *binding) ofBareNumber(i int) string {
	fitting := b.site.Measured()
	place, named := b.branchPlace()
	if named {
		fitting = b.measuredAt(place)
	}
	samePlace := !named || len(b.previous) > 0 && slices.Contains(b.previous[0].Args, place)
	for _, call := range b.previous {
		if samePlace && call.Name == "filter_sensor" && slices.Contains(fitting, call.Args[0]) {
			return call.Args[0]
		}
	}
	if value := b.tokens[i].Amount.Value; len(fitting) == 0 || slices.Contains(fitting, "temperature") && value >= coldestBare && value <= hottestBare {
		return "temperature"
	}
	return b.choose(i, fitting)
}

// branchPlace returns the place of the branch being bound.
func (b *binding) branchPlace() (string, bool) {
	for _, call := range slices.Backward(b.program) {
		if call.Name == "filter_location" {
			return call.Args[0], true
		}
	}
	return "", false
}

// topic picks a quantity for a loose noun. More "traffic" is more cars or, where only
// their speed is known, less speed; higher "air quality" is less pollution.
func (b *binding) topic(i int) string {
	t := b.tokens[i]
	ties := t.Quantities[:b.ties[i]]
	for j, near := range b.tokens {
		isNear := max(i-j, j-i) <= adjectiveReach
		if shared := slices.IndexFunc(near.Adjectives, func(a link.Adjective) bool { return slices.Contains(ties, a.Quantity) }); shared >= 0 && t.Object == "" && (isNear || !b.has(divs.Fork)) {
			return near.Adjectives[shared].Quantity
		}
		if isNear && len(near.Adjectives) > 0 && t.Object == "" && !b.has(divs.Fork) && len(b.site.SensorsOf(near.Adjectives[0].Quantity)) > 0 {
			return near.Adjectives[0].Quantity // "dry air" is about humidity
		}
	}
	if meter := slices.IndexFunc(ties, func(name string) bool { return b.site.Quantity(name).Kind.Accumulates() }); meter >= 0 && b.asksAmountUsed(ties[0]) {
		return ties[meter]
	}
	against := quantity.Down
	switch {
	case strings.HasSuffix(t.Word, "quality"):
		against = quantity.Up
	case !slices.Contains(b.site.Quantity("traffic speed").Topics, t.Word) || strings.HasPrefix(t.Word, "speed"):
		return ties[0]
	}
	name := ties[0]
	if slices.ContainsFunc(b.tokens, func(t link.Token) bool { return len(t.Adjectives) > 0 || t.Amount != nil && t.Amount.Unit != "" }) {
		return name // the adjective or the unit has settled it
	}
	direct := slices.IndexFunc(ties, func(name string) bool { return b.site.Quantity(name).Worse != against })
	if direct >= 0 && b.has(upOrDown...) && t.Word == "traffic" {
		name = ties[direct]
	}
	b.inverse = b.site.Quantity(name).Worse == against
	return name
}

// asksAmountUsed reports whether a loose noun such as "electricity" is asked about as what was
// used over a span, which a meter knows better than a gauge of the rate does.
func (b *binding) asksAmountUsed(rate string) bool {
	overSpan := slices.ContainsFunc(b.input, func(features []int32) bool { return slices.Contains(features, spanSense) })
	ofReadings := b.has("min", "max", "mean", "median", "percentile", "range", "is", "ever", "always", "duration", "count_times", "trend", "rising", "falling")
	return b.has("total") || overSpan && !ofReadings && slices.Contains(b.site.Quantity(rate).Topics, "consumption")
}

// judged picks what "bad" is said of: traffic on roads, and otherwise whatever the asker chooses.
func (b *binding) judged(i int) string {
	onRoads := slices.ContainsFunc(b.tokens, func(t link.Token) bool { return t.Kind == "road" || t.Kind == "street" })
	var fitting []string
	for _, name := range b.site.Measured() {
		q := b.site.Quantity(name)
		if _, judges := q.Band(b.tokens[i].Word); judges {
			if onRoads && slices.Contains(q.Topics, "traffic") {
				return name
			}
			fitting = append(fitting, name)
		}
	}
	if len(fitting) == 0 {
		b.refuse("I can't tell what “%s” is said of. Name what is measured.", b.words(i, i))
		return b.tokens[i].Word
	}
	return b.choose(i, fitting)
}

func (b *binding) band(i int) string {
	t := b.tokens[i]
	for _, a := range t.Adjectives {
		if a.Quantity == b.quantity || b.quantity == "" {
			return a.Band
		}
	}
	if slices.Contains(t.Quantities, b.quantity) && b.site.Quantity(b.quantity).Kind == quantity.State {
		return b.bandNamed("on") // "was there a leak?"
	}
	if q := b.site.Quantity(b.quantity); q.Kind == quantity.State {
		// The state may be the other word of a verb: "kicked in", "go off".
		for _, word := range append(strings.Fields(t.Word), b.word(i-1)) {
			if _, named := q.Band(word); named && word != quantity.Any {
				return b.bandNamed(word)
			}
		}
	}
	return b.bandNamed(t.Word)
}

func (b *binding) bandNamed(word string) string {
	q := b.site.Quantity(b.quantity)
	if merit := map[string]quantity.Direction{"high": quantity.Down, "low": quantity.Up}[word]; b.inverse && merit != "" {
		word = map[bool]string{true: "bad", false: "good"}[merit == q.Worse]
	}
	band, named := q.Band(word)
	if !named {
		b.refuse("I don't know what “%s” means for %s. Give a number to compare it with.", word, q.Label)
		return word
	}
	return band.Name
}
