package nlu

import (
	"slices"
	"strings"
	"unicode"

	"askcity/nlu/link"
	"askcity/planner/divs"
)

// asideLength is the fewest plain words that an aside has. A clause such as "in the lab,"
// is always part of the question.
const asideLength = 2

var joiningWords = []string{",", "-", ":", "in", "at", "on", "the", "for", "and", "or", "of", "over", "under", "above", "below", "than"}

var negations = []string{"not", "no", "never", "neither", "nor", "none", "nobody", "nowhere", "nothing", "without", "except", "unless"}

// mediums name a quantity, but are as often just what another is measured of: "how warm is the air?"
var mediums = []string{"air", "water", "climate", "light", "load", "demand", "volume", "current", "speed", "sound"}

// counters are the words before a noun that make it something to count.
var counters = []string{"many", "any", "no", "more", "fewer", "less", "of", "few", "and", "or", "with"}

var auxiliaries = []string{"is", "are", "was", "were", "does", "did", "has", "have"}

// negating are the functions that can carry a question's negation.
var negating = []string{"not", "exclude_state", "exclude_location", "at_least", "at_most", "health", "why", "decline", "previous", "cancel_watch"}

// account finds the places, numbers, units, times, quantities, negations and cues of the question
// that the program leaves out. Those of an aside are ignored, and the answer says so; any
// other is dropped, and the program can't be trusted.
func (r *reading) account() (dropped, ignored []string) {
	ignored = slices.Clone(r.setAside)
	for i, t := range r.tokens {
		switch {
		case r.used[i] || !r.matters(i) && !r.doubtedBy(i):
		case !r.isAside(r.clause(i)):
			dropped = append(dropped, r.words(i, i))
		case len(t.Places) > 0 || t.Amount != nil || t.Time != nil || t.BadTime != "" || t.Duration != 0:
			ignored = append(ignored, r.words(i, i))
		}
	}
	return dropped, ignored
}

// doubtedBy reports whether token i is a cue that the reading does nothing to explain.
func (r *reading) doubtedBy(i int) bool {
	if r.probability >= certainAt || !r.ignoresCue(i, r.hypothesis.Output) {
		return false
	}
	band, named := r.site.Quantity(r.quantity).Band(r.tokens[i].Word)
	return !named || !r.states("is", band.Name)
}

// clause returns the tokens from start up to end that share a clause with token i.
func (q *question) clause(i int) (start, end int) {
	for start = i; start > 0 && !q.opensClause(start); {
		start--
	}
	for end = i + 1; end < len(q.tokens) && !q.opensClause(end); {
		end++
	}
	return start, end
}

func (q *question) opensClause(i int) bool {
	return slices.Contains([]string{",", "-", ":", "so", "because", "cos", "since"}, q.tokens[i].Word)
}

// setAsideStrangePlaces keeps the network from taking the question to be about an unknown place
// of an aside ("just in from Texas, …"), where another clause names a place of the site.
func (q *question) setAsideStrangePlaces() {
	for i, t := range q.tokens {
		start, end := q.clause(i)
		if !t.UnknownPlace || end-start <= asideLength+1 {
			continue
		}
		asks := func(t link.Token) bool { return len(meant(t)) > 0 || t.Object != "" || t.Word == "than" }
		known := func(t link.Token) bool { return len(t.Places) > 0 }
		rest := slices.Concat(q.tokens[:start], q.tokens[end:])
		if !slices.ContainsFunc(q.tokens[start:end], asks) && slices.ContainsFunc(rest, known) {
			q.tokens[i] = link.Token{Start: t.Start, End: t.End, Word: t.Word, English: true}
			q.setAside = append(q.setAside, q.words(i, i))
		}
	}
}

// isAside reports whether a clause gives the program nothing but its place, and compares nothing.
func (b *binding) isAside(start, end int) bool {
	for i := start; i < end; i++ {
		if b.used[i] && len(b.tokens[i].Places) == 0 || b.tokens[i].Word == "than" {
			return false
		}
	}
	plain := 0
	for _, t := range b.tokens[start:end] {
		if t.Time == nil && t.Amount == nil && len(t.Places) == 0 && !t.Mended && !slices.Contains(joiningWords, t.Word) {
			plain++
		}
	}
	return plain >= asideLength && end-start < len(b.tokens)
}

// matters reports whether a token that nothing points at says something that the program doesn't.
func (b *binding) matters(i int) bool {
	t := b.tokens[i]
	_, ordinary := b.model.wordIDs[t.Word]
	switch {
	case t.BadTime != "", t.Duration != 0, t.Except != nil, b.excludesHours(i):
		return true
	case !ordinary && t.Time == nil && t.Amount == nil && len(t.Places) == 0 && unicode.IsDigit(rune(t.Word[0])):
		return true // a number that can't be read
	case t.Time != nil:
		greeting := i == 0 && t.Word == "morning"
		return !greeting && !t.Time.IsNow() && !b.states("filter_time", t.Time.String())
	case t.Amount != nil:
		return !slices.Contains([]string{"one", "first"}, t.Word) && (t.Word != "two" || !b.has(divs.Fork))
	case b.meansWholeSite(i) && b.program.Has(manyPlaces...):
		return false
	case len(t.Places) > 0 && t.Kind == "":
		return !b.states("filter_location", t.Places...)
	case slices.Contains(negations, t.Word):
		return !b.program.Has(negating...) && !b.idleNegation(i)
	case isRole(t) && (i == 0 || b.tokens[i-1].Amount == nil) && !slices.Contains(counters, b.word(i-1)):
		return false
	case t.Word == "anywhere" || t.Word == "everywhere":
		return !b.program.Has(manyPlaces...) && !b.program.Has("filter_location", "filter_objects", "health", "catalogue", "decline")
	case (b.strange(i) || t.Mended && IsWord(b.input[i][0])) && b.standsForUnit(i): // "therms" is no typo
		return t.Word != link.Fold(unitOf(b.site, b.quantity))
	case t.Word == "who" && i == 0:
		return !b.program.Has(manyPlaces...) && !b.program.Has("filter_objects", "decline")
	case b.strange(i):
		// With no place named, an unknown word may be the place, and with nothing named, anything.
		return b.program.Has("previous", "catalogue") || !b.program.Has("filter_location", "filter_kind", "filter_objects", "decline") && !b.program.Has(manyPlaces...)
	case ordinary && isNoun(t) && t.Object == "" && t.Kind == "" && !isIdle(t) && len(b.site.SensorsOf(t.Quantities[0])) > 0 && b.program.Has("filter_sensor"):
		isMedium := slices.Contains(mediums, t.Word) && (t.Word != "water" || b.quantity != "temperature")
		return !b.states("filter_sensor", meant(t)...) && !isMedium
	case ordinary && (!isAction(t) || !b.program.Has("filter_objects")), t.Object != "" && b.states("filter_sensor", "free spaces", "traffic speed"):
		return false
	case t.Kind != "":
		return len(t.Places) > 0 && !b.states("filter_location", t.Places...) || t.UnknownPlace && !b.program.Has("filter_location")
	case t.UnknownPlace:
		return true
	case t.Object != "" && b.states("filter_objects", t.Object), t.State != "" && b.states("filter_state", t.State):
		return false
	case t.Unit != "":
		return !b.states("in_unit", t.Unit) && !b.states("filter_sensor", t.Quantities...) || t.Unit != unitOf(b.site, b.quantity)
	case len(meant(t)) > 0:
		return !b.states("filter_sensor", meant(t)...) && !slices.Contains(meant(t), b.quantity)
	}
	return t.Object != "" || t.State != ""
}

// excludesHours reports whether token i is the "outside" of "outside 9am to 3pm", and no part of a place.
func (b *binding) excludesHours(i int) bool {
	next := i + 1
	if b.word(next) == "of" {
		next++
	}
	if b.word(i) != "outside" || b.has("filter_part") || next >= len(b.tokens) {
		return false
	}
	hours := b.tokens[next].Time
	return hours != nil && !hours.IsMoment() && (hours.HasClock() || hours.Recurring())
}

// word returns token i's word, or "" beyond either end.
func (q *question) word(i int) string {
	if i < 0 || i >= len(q.tokens) {
		return ""
	}
	return q.tokens[i].Word
}

// standsForUnit reports whether token i is where a unit would be: "over 30 …", "how many …",
// "the power in …", "… of water".
func (b *binding) standsForUnit(i int) bool {
	if i == 0 {
		return b.word(1) == "of"
	}
	before := b.tokens[i-1]
	afterNumber := b.used[i-1] && before.Amount != nil && before.Amount.Unit == ""
	isLast := !slices.ContainsFunc(b.tokens[i+1:], func(t link.Token) bool { return !t.Mended }) // mending may split a word
	afterIn := before.Word == "in" && (isLast || i > 1 && isNoun(b.tokens[i-2]))
	return afterNumber || afterIn || before.Word == "many"
}

// idleNegation recognises a negation that is only manners: "or not", "isn't it?", "not sure".
func (b *binding) idleNegation(i int) bool {
	word := b.word
	// "Isn't it warm?" and "it's warm, isn't it?" both ask whether it is.
	opens := slices.Contains(auxiliaries, word(i-1)) && slices.Contains([]string{"", ",", "so", "but"}, word(i-2)) && word(i) == "not" &&
		!strings.EqualFold(b.words(i, i), "not")
	isTag := word(i) == "not" && slices.Contains([]string{"it", "there", "they"}, word(i+1)) && word(i+2) == ""
	return opens || isTag || word(i-1) == "or" || word(i-1) == "/" || word(i-1) == "," && word(i+1) == "" ||
		slices.Contains([]string{"sure", "mind", "rush", "worries", "suppose", "know", "remember", "recall", "idea"}, word(i+1)) || word(i+1) == "too" && word(i+2) == "much" && word(i+3) == "trouble" ||
		i == 0 && word(i) == "no" && word(1) == "," ||
		b.program.Has("always") && slices.Contains([]string{"without", "no", "never"}, word(i)) && b.lastPointer() < i
}

// lastPointer returns the last token, other than a time, that the program uses.
func (b *binding) lastPointer() int {
	last := len(b.used) - 1
	for last >= 0 && (!b.used[last] || b.tokens[last].Time != nil) {
		last--
	}
	return last
}

// states reports whether the program calls a function with any of these arguments.
func (b *binding) states(function string, arguments ...string) bool {
	return slices.ContainsFunc(b.program, func(c divs.Call) bool { return c.Name == function && slices.Contains(arguments, c.Args[0]) })
}
