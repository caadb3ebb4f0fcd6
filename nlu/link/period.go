package link

import (
	"cmp"
	"fmt"
	"slices"

	"askcity/nlu/when"
	"askcity/planner/divs"
	"askcity/sensors"
)

// A periodName is one way to say a site's period.
type periodName struct {
	words []string
	name  string // the period's, in the catalogue
}

var (
	// periodPrepositions are part of a period's token, as they are of any other time's.
	periodPrepositions = set("in during for over within")
	// periodExclusions make a time of all that lies outside the period after them.
	periodExclusions = [][]string{{"outside", "of"}, {"outside"}, {"out", "of"}, {"excluding"}, {"except", "in"}, {"except", "during"}, {"non", "-"}, {"non"}}
	// periodEdges bound a time by a period's start or end, which one that recurs has many of.
	periodEdges = set("before after since until till")
	// periodLinks can stand between a period and a time that it combines with.
	periodLinks = set(", of in during")
)

var allTime, _ = divs.ParseTime("all")

func (l *Linker) addPeriods(catalogue *sensors.Catalogue) {
	if len(catalogue.Periods) == 0 {
		return
	}
	l.placeNames = map[string]bool{}
	for _, period := range catalogue.Periods {
		for _, spelling := range append([]string{period.Name}, period.Aliases...) {
			var words []string
			for _, w := range scan(spelling) {
				if w.text == "-" {
					continue
				}
				if words = append(words, w.text); w.shape == letters {
					l.enter(w.text, lexical) // so that typos are mended to it, and not from it
				}
			}
			if len(words) > 0 {
				l.periods = append(l.periods, periodName{words, period.Name})
			}
		}
	}
	for _, place := range catalogue.Places {
		for _, spelling := range append([]string{place.Name}, place.Aliases...) {
			l.placeNames[joined(scan(spelling))] = true
		}
	}
	slices.SortStableFunc(l.periods, func(a, b periodName) int { return len(b.words) - len(a.words) })
}

// periodAt returns the period with the longest name that starts at a word, and the word after it.
func (r *reading) periodAt(i int) (name string, end int) {
	for _, period := range r.periods {
		next, matched := i, 0
		for ; matched < len(period.words) && r.at(next).text == period.words[matched]; matched++ {
			end = next + 1
			next = r.afterHyphen(end)
		}
		if matched == len(period.words) {
			return period.name, end
		}
	}
	return "", i
}

// findPeriods takes the names of the site's periods, unless they are part of a place's longer name.
func (r *reading) findPeriods() {
	for i := 0; i < len(r.words); i++ {
		name, end := r.periodAt(i)
		if end == i || r.inLongerPlace(i, end) {
			continue
		}
		from := i
		if w := r.at(from - 1); w.text == "the" && !w.taken {
			from--
		}
		s := r.periodSpan(name, from, end)
		r.take(s.time.From, s)
		i = end - 1
	}
}

// periodSpan reads a period's name with the words before it that say how it is meant.
func (r *reading) periodSpan(name string, from, to int) span {
	period := divs.NamedTime(name)
	s := span{to: to, time: &when.Match{From: from, To: to, Time: &period}, period: true}
	for _, words := range periodExclusions {
		if start := from - len(words); start >= 0 && slices.EqualFunc(r.words[start:from], words, func(w word, text string) bool { return w.text == text && !w.taken }) {
			s.time.From, s.time.Time, s.except = start, &allTime, &period
			return s
		}
	}
	before := r.at(from - 1)
	switch edge, hasEdge := r.meaning(period).Edge(before.text); {
	case before.taken:
		return s
	case hasEdge:
		s.time.Time = &edge
	case periodEdges[before.text]:
		s.time.Time, s.time.Bad = nil, fmt.Sprintf("I can't tell what time “%s %s” is. Give the hours, or say “outside %[2]s”.", before.text, name)
	case !periodPrepositions[before.text]:
		return s
	}
	s.time.From--
	return s
}

// inLongerPlace reports whether the words lie within the whole name of a place, as "exam" does in "Exam Hall".
func (r *reading) inLongerPlace(from, to int) bool {
	const reach = 3 // words on either side
	for start := max(0, from-reach); start <= from; start++ {
		for end := to; end <= min(len(r.words), to+reach); end++ {
			if end-start > to-from && r.placeNames[joined(r.words[start:end])] {
				return true
			}
		}
	}
	return false
}

// meaning returns the time that a period's name stands for. Any other time, and a name whose
// time is at fault, comes back as it is.
func (r *reading) meaning(t divs.Time) divs.Time {
	if name, ok := t.Name(); ok {
		if meant, err := divs.ParseTime(r.site.Period(name).Time); err == nil {
			return meant
		}
	}
	return t
}

// overlapsTime reports whether any of the words is part of a time that has been taken.
func (r *reading) overlapsTime(from, to int) bool {
	for i, s := range r.spans {
		if s.time != nil && max(i, from) < min(s.to, to) {
			return true
		}
	}
	return false
}

// joinPeriods makes one token of a period and a time beside it that it combines with: "in school
// hours last week", "at weekends in the spring term". The token has the period's time, and not its name.
func (r *reading) joinPeriods() {
	for i := range r.words {
		first := r.spans[i]
		next := first.to
		if w := r.at(next); periodLinks[w.text] && !w.taken {
			next++
		}
		if first.time == nil || first.time.Time == nil || next >= len(r.words) {
			continue
		}
		second := r.spans[next]
		if second.time == nil || second.time.Time == nil || !first.period && !second.period {
			continue
		}
		if time, ok := r.joinedTime(first, second); ok {
			r.take(i, span{to: second.to, time: &when.Match{From: i, To: second.to, Time: &time}, period: true, except: cmp.Or(first.except, second.except)})
		}
	}
}

func (r *reading) joinedTime(first, second span) (divs.Time, bool) {
	switch {
	case first.except != nil:
		return *second.time.Time, second.except == nil
	case second.except != nil:
		return *first.time.Time, true
	}
	a, b := r.meaning(*first.time.Time), r.meaning(*second.time.Time)
	time, ok := when.Join(a, b)
	if !ok && !b.ClockOnly() {
		time, ok = a.Within(b) // "school hours yesterday"
	}
	if !ok && !a.ClockOnly() {
		time, ok = b.Within(a)
	}
	return time, ok
}
