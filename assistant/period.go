package assistant

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"askcity/nlu/link"
	"askcity/planner/divs"
	"askcity/sensors"
)

const longestPeriodName = 6 // words

var (
	// A definition is an order ("define exam week as …") or a statement ("school hours are …").
	periodOrder     = regexp.MustCompile(`(?i)^\s*(?:please\s+)?(define|redefine)\s+(.+?)\s+(?:as|to be|to mean)\s+(.+?)(?:,?\s+please)?[.!\s]*$`)
	periodStatement = regexp.MustCompile(`(?i)^\s*([^?]+?)\s+(?:is|are|means|runs|run)\s+([^?]+?)[.!\s]*$`)
	periodArticle   = regexp.MustCompile(`(?i)^(?:the|our)\s+`)

	// A statement defines a period only if its subject ends in one of periodNouns, and has none of askingWords.
	periodNouns = strings.Fields("hours time times day days night nights week weeks weekend term semester season period holiday holidays vacation break shift")
	askingWords = strings.Fields("what whats which when where who why how is are was were do does did can could will would if whether tell show check many most least")

	// pointingWords pick one occasion of a time that could otherwise recur: "last Monday".
	pointingWords = strings.Fields("last this next past previous coming")
)

// aboutPeriod answers words that define a named period, ask what one means or remove it, and reports whether they did.
func (e *exchange) aboutPeriod(words []string) (reply Reply, ok bool, err error) {
	if period := e.periodIn(words, meaningWordings+"|when is %|when are %|when was %"); period != nil {
		return e.tell(e.periodMeaning(*period)), true, nil
	}
	if period := e.periodIn(words, removalWordings); period != nil {
		reply, err = e.undefinePeriod(*period)
		return reply, true, err
	}
	var verb, name, said string
	if match := periodOrder.FindStringSubmatch(e.question); match != nil {
		verb, name, said = match[1], periodName(match[2]), match[3]
	} else if match := periodStatement.FindStringSubmatch(e.question); match != nil && e.couldNamePeriod(periodName(match[1])) {
		name, said = periodName(match[1]), match[2]
	} else {
		return reply, false, nil
	}
	linker := link.New(&sensors.Catalogue{Periods: e.site.Periods}, nil)
	token, isTime := soleTime(linker, said)
	switch {
	case !isTime, verb == "" && slices.ContainsFunc(linker.Tokens(name), func(t link.Token) bool { return t.Degree != link.Positive }):
		return reply, false, nil // "the busiest time is weekday mornings" defines nothing
	case token.Time == nil:
		return e.refuse(token.BadTime), true, nil
	}
	if own, isTime := soleTime(linker, name); isTime && own.Time != nil && e.site.Period(name) == nil && !own.Time.AsRecurring().Recurring() {
		return e.refuse(fmt.Sprintf("“%s” already means a time. Choose another name.", name)), true, nil
	}
	reply, err = e.definePeriod(name, e.lasting(*token.Time, wordsOf(said)), strings.EqualFold(verb, "redefine"))
	return reply, true, err
}

// periodIn returns the period that the words name in one of the wordings, which have "%" for the name.
func (e *exchange) periodIn(words []string, wordings string) *sensors.Period {
	said := strings.TrimSuffix(strings.TrimPrefix(strings.Join(words, " "), "please "), " please")
	for i, period := range e.site.Periods {
		for _, spelling := range append([]string{period.Name}, period.Aliases...) {
			name := strings.Join(wordsOf(spelling), " ")
			for wording := range strings.SplitSeq(wordings, "|") {
				if said == strings.Replace(wording, "%", name, 1) || said == strings.Replace(wording, "%", "the "+name, 1) {
					return &e.site.Periods[i]
				}
			}
		}
	}
	return nil
}

func periodName(typed string) string {
	return strings.Join(strings.Fields(strings.Trim(periodArticle.ReplaceAllString(typed, ""), `"'“”‘’`)), " ")
}

func (e *exchange) couldNamePeriod(name string) bool {
	words := wordsOf(name)
	asks := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(askingWords, word) })
	return e.site.Period(name) != nil || !asks && len(words) > 1 && len(words) <= longestPeriodName && slices.Contains(periodNouns, words[len(words)-1])
}

// soleTime returns the token of words that are one time and nothing else, be it a bad one.
func soleTime(linker *link.Linker, words string) (link.Token, bool) {
	tokens := slices.DeleteFunc(linker.Tokens(words), func(t link.Token) bool { return slices.Contains([]string{"from", "on", "the"}, t.Word) })
	if len(tokens) != 1 {
		return link.Token{}, false
	}
	return tokens[0], tokens[0].Time != nil || tokens[0].BadTime != ""
}

// lasting returns a time that goes on meaning what the words mean now. Bare hours, weekdays and
// months recur, and dates with no year are the nearest such, past or to come.
func (e *exchange) lasting(t divs.Time, words []string) divs.Time {
	if name, ok := t.Name(); ok {
		if meant, err := divs.ParseTime(e.site.Period(name).Time); err == nil {
			return meant
		}
	}
	t = t.InHemisphere(e.site.Southern())
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(pointingWords, word) }) {
		return t.Pinned(e.Now)
	}
	t = t.AsRecurring()
	away := func(t divs.Time) time.Duration {
		span := t.Resolve(e.Now)
		return max(span.Start.Sub(e.Now), e.Now.Sub(span.End), 0)
	}
	// Half a year on, the latest dates that have begun are the nearest.
	if ahead := t.Pinned(e.Now.AddDate(0, 6, 0)); t.Upcoming() != t && !t.Unbounded() && away(ahead) < away(t) {
		return ahead
	}
	return t.Pinned(e.Now)
}

// definePeriod stores a period. It replaces one of the same name only when asked to.
func (e *exchange) definePeriod(name string, t divs.Time, replace bool) (Reply, error) {
	period, words := sensors.Period{Name: name, Time: t.String()}, wordsOf(name)
	switch bar := e.barToPeriods(); {
	case bar != "":
		return e.refuse(bar), nil
	case len(words) == 0 || len(words) > longestPeriodName || strings.Contains(name, `"`):
		return e.refuse(fmt.Sprintf("A period's name has one to %d words, and no quotation marks.", longestPeriodName)), nil
	case e.site.named(words) != nil:
		return e.refuse(fmt.Sprintf("“%s” already names a place or something measured. Choose another name.", name)), nil
	case divs.CheckStoredTime(period.Time) != nil || strings.HasPrefix(period.Time, `"`):
		return e.refuse("A period is a stretch of time, such as “11 May to 15 May 2026” or “weekdays 8:30 to 15:30”."), nil //nolint:nilerr // the time is the asker's to mend
	}
	if old := e.periodIn(words, "%"); old != nil {
		if old.Time != period.Time && !replace {
			return e.refuse(fmt.Sprintf("%s To change it, say “redefine %s as …”.", e.periodMeaning(*old), old.Name)), nil
		}
		period.Name, period.Aliases = old.Name, old.Aliases
	}
	if err := e.config.DefinePeriod(period); err != nil {
		return Reply{}, fmt.Errorf("storing the period %q: %w", name, err)
	}
	e.memory.program = nil
	return e.tell(fmt.Sprintf("Defined “%s” as the time %s. You can use it in questions.", period.Name, e.describePeriod(period))), nil
}

// undefinePeriod removes a period that no price or virtual sensor rests on.
func (e *exchange) undefinePeriod(period sensors.Period) (Reply, error) {
	if bar := e.barToPeriods(); bar != "" {
		return e.refuse(bar), nil
	}
	namesIt := func(text string) bool {
		t, _ := divs.ParseTime(text) // one that doesn't parse names nothing
		name, _ := t.Name()
		return e.site.Period(name) == e.site.Period(period.Name)
	}
	for _, price := range e.site.Prices {
		if namesIt(price.Time) {
			return e.refuse(fmt.Sprintf("The price of %s rests on “%s”. Change that in site.toml first.", price.Quantity, period.Name)), nil
		}
	}
	for _, virtual := range e.site.Virtuals {
		calls, _ := divs.ParseCalls(virtual.Program)
		if slices.ContainsFunc(calls, func(c divs.Call) bool { return slices.ContainsFunc(c.Args, namesIt) }) {
			return e.refuse(fmt.Sprintf("“%s” rests on “%s”. Forget or change that first.", virtual.Name, period.Name)), nil
		}
	}
	if err := e.config.UndefinePeriod(period.Name); err != nil {
		return Reply{}, fmt.Errorf("removing the period %q: %w", period.Name, err)
	}
	e.memory.program = nil
	return e.tell(fmt.Sprintf("Forgot “%s”, which meant the time %s.", period.Name, e.describePeriod(period))), nil
}

// barToPeriods says why the asker can't change the periods, if they can't.
func (e *exchange) barToPeriods() string {
	switch {
	case !e.Asker.Define:
		return "You may not define periods on this site. Whoever runs it can grant that in site.toml."
	case e.config.DefinePeriod == nil:
		return "Periods can't be changed from here. Edit a site's site.toml."
	}
	return ""
}

func (e *exchange) periodMeaning(period sensors.Period) string {
	if period.Fault != "" {
		return fmt.Sprintf("“%s” can't be used: %s.", period.Name, period.Fault)
	}
	return fmt.Sprintf("“%s” means the time %s.", period.Name, e.describePeriod(period))
}

// describePeriod puts a period's time into words. One that doesn't parse is shown as it was written.
func (e *exchange) describePeriod(period sensors.Period) string {
	t, err := divs.ParseTime(period.Time)
	if err != nil {
		return period.Time
	}
	return t.InHemisphere(e.site.Southern()).Describe(e.Now)
}
