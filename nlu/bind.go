package nlu

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"askcity/nlu/link"
	"askcity/planner/divs"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// maxOptions is the most readings that a question back offers.
const maxOptions = 8

// A step is a function that the network chose, with the token or the constant of each slot.
type step struct {
	function *divs.Function
	tokens   []int // -1 for a constant
	constant string
}

func (m *Model) steps(actions []int32) []step {
	var steps []step
	for _, action := range actions {
		token := int(action) - len(m.symbols)
		if token < 0 && m.symbols[action].function != nil {
			steps = append(steps, step{function: m.symbols[action].function})
			continue
		}
		last := &steps[len(steps)-1]
		if token < 0 {
			token, last.constant = -1, m.symbols[action].constant
		}
		last.tokens = append(last.tokens, token)
	}
	return steps
}

// A binding turns the network's steps into a program, by giving each pointer its value on the site.
type binding struct {
	*question
	site  *sensors.Catalogue
	steps []step

	picks    map[int]string // for an ambiguous token, the meaning taken
	used     []bool         // by token
	quantity string         // of the branch being bound
	inverse  bool           // the quantity falls as what the question calls it rises
	program  divs.Program

	problem   string // why the program can't stand
	ambiguous int    // a token with several meanings, or -1
	meanings  []string
}

func (p *Parser) bind(q *question, steps []step, picks map[int]string) *binding {
	b := &binding{question: q, site: p.site, steps: steps, picks: picks, used: make([]bool, len(q.tokens)), ambiguous: -1}
	for _, s := range steps {
		for _, token := range s.tokens {
			if token >= 0 {
				b.used[token] = true
			}
		}
	}
	if b.has("previous") {
		b.quantity = lastQuantity(q.previous)
	}
	for _, s := range steps {
		if s.function.Name == "filter_location" && b.meansWholeSite(s.tokens[0]) && b.has(manyPlaces...) {
			continue
		}
		if call := b.intensify(b.call(s), s); !b.vacuous(call) {
			b.program = append(b.program, call)
			b.widenToVague(s)
		}
		b.excludeTime(s)
	}
	b.program = toCounters(b.site, b.program)
	b.program = WithoutUnsaidEver(b.program, b.plainWords())
	b.forecastThroughout()
	b.readDial()
	b.totalOfWhole()
	b.refuseUnspoken()
	return b
}

func (b *binding) call(s step) divs.Call {
	if word, meant := b.bandMeant(s); meant {
		return divs.NewCall("is", b.bandNamed(word))
	}
	call := divs.NewCall(b.function(s))
	for i, param := range s.function.Params {
		call.Args = append(call.Args, b.argument(param, s, i))
	}
	return call
}

// sites are the words by which people mean all of their site.
var sites = strings.Fields(`campus farm harbour harbor port marina estate block house home hospital school college university
	uni town city village factory plant works office premises complex resort hotel airport facility property grounds terminal
	zoo store shop supermarket station centre center park festival suburb district vineyard winery museum depot warehouse stadium garden`)

// meansWholeSite reports whether token i, in a question over many places, is the site itself,
// and not the one place that shares a word with it: the farm, and not Farm Café.
func (b *binding) meansWholeSite(i int) bool {
	t := b.tokens[i]
	whole := slices.Contains(sites, t.Word) || strings.EqualFold(b.words(i, i), b.site.Name)
	return whole && !b.has(divs.Fork) && !slices.ContainsFunc(t.Places, func(place string) bool {
		return len(b.site.Within(place)) > 1 && i > 0 && b.tokens[i-1].Word == "the" || strings.EqualFold(place, t.Word)
	})
}

func (b *binding) has(names ...string) bool {
	return slices.ContainsFunc(b.steps, func(s step) bool { return slices.Contains(names, s.function.Name) })
}

// vacuous reports whether a call says nothing on this site.
func (b *binding) vacuous(call divs.Call) bool {
	switch call.Name {
	case "filter_kind":
		return call.Args[0] == genericKind
	case "in_unit":
		return call.Args[0] == quantity.Degree
	case "filter_time":
		return call.Args[0] == "now" && !b.has("previous")
	case "filter_part":
		return b.isWholePlace(call.Args[0])
	}
	return false
}

// indoorQuantities are measured only where a place has an inside.
var indoorQuantities = []string{"co2", "occupancy", "power", "energy", "heating", "door"}

// isWholePlace reports whether a part of the place just named is simply that place: the inside
// of one that has no parts, or the outside of one that lies in the open.
func (b *binding) isWholePlace(part string) bool {
	if len(b.program) == 0 || b.program[len(b.program)-1].Name != "filter_location" {
		return false
	}
	within := b.site.SensorsWithin(b.program[len(b.program)-1].Args[0])
	indoors := slices.ContainsFunc(within, func(s *sensors.Sensor) bool { return slices.Contains(indoorQuantities, s.Quantity) })
	parts := slices.DeleteFunc(slices.Clone(b.steps), func(s step) bool { return s.function.Name != "filter_part" || s.constant == part })
	return len(parts) == 0 && (part == "inside" || part == "outside" && !indoors) &&
		!slices.ContainsFunc(within, func(s *sensors.Sensor) bool { return s.Part != "" })
}

func (b *binding) refuse(format string, args ...any) {
	if b.problem == "" {
		b.problem = fmt.Sprintf(format, args...)
	}
}

// choose returns a token's one meaning, or the one picked for it, or notes that it has several.
func (b *binding) choose(token int, meanings []string) string {
	if pick, picked := b.picks[token]; picked {
		return pick
	}
	if len(meanings) > 1 && b.ambiguous < 0 {
		b.ambiguous, b.meanings = token, meanings
	}
	return meanings[0]
}

func (b *binding) argument(param divs.Param, s step, slot int) string {
	i := s.tokens[slot]
	switch {
	case i < 0 && param == divs.QuantityParam:
		b.quantity, b.inverse = b.implied(s.constant), false
		return b.quantity
	case i < 0 && param == divs.BandParam && b.site.Quantity(b.quantity).Kind != quantity.State:
		return b.bandNamed(s.constant)
	case i < 0:
		return s.constant
	}
	switch t := b.tokens[i]; param {
	case divs.PlaceParam:
		return b.place(i)
	case divs.KindParam:
		return t.Kind
	case divs.QuantityParam:
		b.quantity = b.indexOfVague(i, b.measured(i))
		return b.quantity
	case divs.BandParam:
		return b.band(i)
	case divs.ObjectParam:
		return t.Object
	case divs.StateParam:
		return t.State
	case divs.UnitParam:
		return t.Unit
	case divs.AmountParam:
		if typed := writtenDecimal.FindString(t.Word); s.function.Name == "equals" && strings.HasSuffix(typed, "0") {
			return strings.TrimSpace(typed + " " + t.Amount.Unit) // its zeros give its precision
		}
		return t.Amount.String()
	case divs.NumberParam:
		return strconv.FormatFloat(t.Amount.Value, 'f', -1, 64)
	case divs.TimeParam:
		return b.time(i)
	case divs.DurationParam:
		return divs.FormatDuration(t.Duration)
	}
	return b.name(i, max(i, s.tokens[1]))
}

var writtenDecimal = regexp.MustCompile(`^-?\d+\.\d+\b`)

// The words that come before and after the name in a definition.
var (
	beforeName = strings.Fields("define called named")
	afterName  = strings.Fields("as to mean means meaning is be should when if for that which i , : =")
)

// longestName is the most words that a name is stretched by, on either side.
const longestName = 4

// name returns a definition's name, stretched to the words that set it off: "define … as".
func (b *binding) name(first, last int) string {
	free := func(from, to int) bool { return to-from <= longestName && !slices.Contains(b.used[from:to], true) }
	ends := afterName
	if start := 1 + slices.IndexFunc(b.tokens[:first], func(t link.Token) bool { return slices.Contains(beforeName, t.Word) }); start > 0 && free(start, first) {
		first = start
		if as := slices.IndexFunc(b.tokens[last+1:], func(t link.Token) bool { return t.Word == "as" }); as >= 0 && free(last+1, last+1+as) {
			ends = []string{"as"}
		}
	}
	if length := slices.IndexFunc(b.tokens[last+1:], func(t link.Token) bool { return slices.Contains(ends, t.Word) }); length > 0 && free(last+1, last+1+length) {
		last += length
	}
	for j := first; j <= last; j++ {
		b.used[j] = true
	}
	return strings.Trim(b.words(first, last), `"'“”‘’`)
}

// says reports whether the question has any of these words.
func (q *question) says(words ...string) bool {
	return slices.ContainsFunc(q.tokens, func(t link.Token) bool { return slices.Contains(words, t.Word) })
}

// plainWords returns the words of the question that are no part of a time or of a place's name.
func (q *question) plainWords() (words []string) {
	for _, t := range q.tokens {
		if t.Time == nil && len(t.Places) == 0 {
			words = append(words, strings.Fields(t.Word)...)
		}
	}
	return words
}

// strangeRun returns the words of token i, with the strange words beside it.
func (b *binding) strangeRun(i int) string {
	first, last := i, i
	for b.strange(i) && first > 0 && b.strange(first-1) {
		first--
	}
	for b.strange(i) && last+1 < len(b.tokens) && b.strange(last+1) {
		last++
	}
	return b.words(first, last)
}

func (b *binding) place(i int) string {
	t := b.tokens[i]
	if len(t.Places) > 0 {
		return b.choose(i, t.Places)
	}
	if last, named := b.branchPlace(); named && t.Kind != "" && !t.UnknownPlace && !t.Plural && b.word(i-1) == "the" {
		return last // "are the lab's lights on with the room empty?"
	}
	name := b.strangeRun(i)
	if len(t.Similar) > 0 {
		b.refuse("I don't know a place called “%s”. Places with a similar name: %s.", name, strings.Join(t.Similar, ", "))
	}
	b.refuse("I don't know a place called “%s”.", name)
	return name
}

// isLoose reports whether a time may be no part of the question: it stands in an aside, or is
// a bare word such as "morning" or "lunch".
func (b *binding) isLoose(i int) bool {
	_, ordinary := b.model.wordIDs[b.tokens[i].Word]
	bare := i == 0 || !slices.Contains([]string{"all", "the", "whole", "entire"}, b.tokens[i-1].Word)
	return b.isAside(b.clause(i)) || bare && ordinary && !b.tokens[i].Time.Future() && b.tokens[i].Word != "today" && b.tokens[i].Word != "yesterday"
}

// time joins token i with a day or an hour that stands elsewhere in the question.
func (b *binding) time(i int) string {
	if b.tokens[i].Time == nil {
		b.refuse("%s", b.tokens[i].BadTime)
		return "now"
	}
	when := *b.tokens[i].Time
	for j, other := range b.tokens {
		if other.Time == nil || other.Except != nil || j == i || b.pointsAt(j, divs.TimeParam) || b.isLoose(j) {
			continue
		}
		if joined, ok := divs.Combine(when, *other.Time); ok {
			when, b.used[j] = joined, true
		}
	}
	switch {
	case b.has("usually", "usually_when", "usually_where", "alike"):
		when = when.AsRecurring()
	case b.has("forecast"):
		when = when.Upcoming()
	}
	return when.String()
}

// excludeTime adds what the time of a step leaves out.
func (b *binding) excludeTime(s step) {
	if s.function.Name != "filter_time" || s.tokens[0] < 0 || b.tokens[s.tokens[0]].Except == nil {
		return
	}
	b.program = append(b.program, divs.NewCall("exclude_time", b.tokens[s.tokens[0]].Except.String()))
	if b.has("previous", "filter_objects") {
		b.refuse("I can't use “%s” here. Ask in full, about a quantity.", b.words(s.tokens[0], s.tokens[0]))
	}
}

func (b *binding) pointsAt(token int, param divs.Param) bool {
	return slices.ContainsFunc(b.steps, func(s step) bool { return s.function.Takes(param) && slices.Contains(s.tokens, token) })
}
