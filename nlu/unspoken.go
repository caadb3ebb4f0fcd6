package nlu

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"askcity/nlu/link"
)

// An unspoken phrase asks for a function that the network has not been taught. It would read past
// the phrase, and answer another question.
type unspoken struct {
	phrase    *regexp.Regexp // of a clause's words, with "_" for each name, number, unit and time
	asks      string
	carriedBy []string // functions with which the phrase means something else
}

const (
	periodNouns = `(hour|day|night|week|month|quarter|year|weekday)`
	periodWords = `(hourly|daily|nightly|weekly|monthly|quarterly|yearly|annual)`
)

var (
	patterns   = []string{"usually", "usually_when", "usually_where", "alike"}
	timeFinder = slices.Concat(patterns, []string{"first_time", "last_time"})
)

var unspokenPhrases = []unspoken{
	phrase(`(per|by|each|every|a|an average|a typical) `+periodNouns+`|`+periodWords, "a figure for each period", patterns...),
	phrase(`(which|what) `+periodNouns+`s?`, "a period as the answer", append(slices.Clone(timeFinder), "time_of")...),
	phrase(`(\w\w+est|worst|best|peak( \w+)?) (day|night|week|month|year)s?`, "a period as the answer", timeFinder...),
	phrase(`(many|number of) (days|nights|weeks|months)`, "a count of periods", timeFinder...),
	phrase(`(while|whilst|during) \w+|(when|whenever) (it (is|was) )?(occupied|unoccupied|empty|in use)`, "one quantity while another holds",
		slices.Concat(timeFinder, []string{"and", "watch", "define", "filter_objects"})...),
	phrase(`(percentage|percent|share|fraction|proportion) of|(what|which) (percentage|fraction|proportion)`, "a share"),
	phrase(`(biggest|largest|greatest|widest|highest|max|maximum|smallest) (\w+ )?(difference|gap)`, "the extreme of a difference", "range"),
	phrase(`per (person|head|capita|pupil|student|occupant|square)`, "a ratio"),
	phrase(`base ?load`, "a base load", "min"),
}

func phrase(pattern, asks string, carriedBy ...string) unspoken {
	return unspoken{regexp.MustCompile(`\b(` + pattern + `)\b`), asks, carriedBy}
}

// exclamation is the start of a remark that looks like a question: "I love how warm it is".
var exclamation = regexp.MustCompile(`^(i|we) (\w+ )?(love|like|hate|adore|enjoy) how\b`)

// refuseUnspoken refuses a question with a phrase that its program can't have taken in.
func (b *binding) refuseUnspoken() {
	for start, end := 0, 0; start < len(b.tokens); start = end {
		_, end = b.clause(start)
		if end-start > asideLength+1 && b.isAside(start, end) {
			continue
		}
		clause := b.outline(start, end)
		if end == len(b.tokens) && exclamation.MatchString(clause) {
			b.refuse("%s", declines["off_topic"])
		}
		for _, u := range unspokenPhrases {
			if found := u.phrase.FindString(clause); found != "" && !b.carries(u) && !b.spansOne(found) {
				b.refuse("“%s” asks for %s, which I can't yet read from a question.", found, u.asks)
			}
		}
	}
}

// carries reports whether the program gives a phrase another meaning. The time of a peak tells the
// warmest day, but not the day with the most of what adds up.
func (b *binding) carries(u unspoken) bool {
	q := b.site.Quantity(b.quantity)
	return slices.ContainsFunc(u.carriedBy, func(name string) bool {
		return b.has(name) && (name != "time_of" || !q.Adds && !q.Kind.Accumulates())
	})
}

// outline returns some tokens' words, with "_" for each name, number, unit and time.
func (q *question) outline(start, end int) string {
	var words []string
	for _, t := range q.tokens[start:end] {
		if len(t.Places) > 0 || t.Amount != nil || t.Unit != "" || t.Time != nil || t.Duration != 0 {
			t.Word = "_"
		}
		words = append(words, t.Word)
	}
	return strings.Join(words, " ")
}

// periodLengths give the longest that the period of an adjective lasts.
var periodLengths = map[string]time.Duration{
	"hourly": time.Hour, "daily": day, "nightly": day, "weekly": 7 * day, "monthly": 31 * day, "quarterly": 92 * day, "yearly": 366 * day, "annual": 366 * day,
}

const day = 24 * time.Hour

// spansOne reports whether the question's time is just one of a word's periods: "the daily mean on Tuesday".
func (b *binding) spansOne(word string) bool {
	longest := periodLengths[word]
	return !b.has("min", "max") && slices.ContainsFunc(b.tokens, func(t link.Token) bool {
		if t.Time == nil || t.Time.Unbounded() || t.Time.Recurring() {
			return false
		}
		span := t.Time.Resolve(lateInAYear)
		length := span.End.Sub(span.Start)
		return length <= longest && length > longest/2
	})
}

// lateInAYear is a Sunday night on which today, this week, this month and this year are all but whole.
var lateInAYear = time.Date(2023, time.December, 31, 23, 59, 0, 0, time.UTC)
