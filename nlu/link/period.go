package link

import (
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
	// periodLinks can stand between a period and a time that it combines with.
	periodLinks = set(", of in during")
)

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
		from, time := i, divs.NamedTime(name)
		if w := r.at(from - 1); w.text == "the" && !w.taken {
			from--
		}
		if w := r.at(from - 1); !w.taken {
			if edge, ok := r.meaning(time).Edge(w.text); ok {
				from, time = from-1, edge
			} else if periodPrepositions[w.text] {
				from--
			}
		}
		r.take(from, span{to: end, time: &when.Match{From: from, To: end, Time: &time}, period: true})
		i = end - 1
	}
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
		a, b := r.meaning(*first.time.Time), r.meaning(*second.time.Time)
		time, ok := when.Join(a, b)
		if !ok && !b.ClockOnly() {
			time, ok = a.Within(b) // "school hours yesterday"
		}
		if !ok && !a.ClockOnly() {
			time, ok = b.Within(a)
		}
		if ok {
			r.take(i, span{to: second.to, time: &when.Match{From: i, To: second.to, Time: &time}, period: true})
		}
	}
}
