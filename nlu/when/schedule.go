package when

import (
	"cmp"
	"slices"
	"strings"

	"askcity/planner/divs"
)

// A Repetition is words that say when to do something again and again.
type Repetition struct {
	Schedule divs.Schedule
	Bad      string // why they make no schedule, and how to write one
	Every    bool   // they have "every" or the like, and not just a plural: "on Mondays"
	Timed    bool   // they give the time of day
	words    []string
}

// At returns the repetition with a time of day, if the words are one and nothing else.
func (r Repetition) At(clock []string) (Repetition, bool) {
	s, alone := &sentence{}, &repetition{every: true}
	for _, word := range clock {
		s.words = append(s.words, cmp.Or(spellings[word], word))
	}
	for i, end := 0, 0; i < len(clock); i = end {
		if end = s.dueAt(alone, i); end == i {
			return r, false
		}
	}
	return Repeats(slices.Concat(r.words, clock))
}

// BadSchedule says which schedules there are.
const BadSchedule = "A schedule is one time of day, on some days of the week or one day of the month, such as “every weekday at 7:30” or “on the first of each month”."

var (
	// usualHours is when something is due in each part of the day, and in none, if no time is given.
	usualHours = map[string]string{"": "08:00", "morning": "08:00", lunchtime: "12:00", "afternoon": "15:00", "evening": "18:00", night: "22:00"}
	adverbs    = map[string]string{"daily": "day", "weekly": "week", "monthly": "month", "hourly": "hour", "fortnightly": "fortnight", "quarterly": "quarter", "yearly": "year"}
	// otherUnits repeat in ways that no schedule does.
	otherUnits = strings.Fields("minute minutes min mins hour hours days weeks fortnight months quarter term year")
)

// A repetition is the pieces of one, which come in any order.
type repetition struct {
	days                 []string
	date                 int
	unit, part           string
	clocks               []reading
	every, plural, other bool
	once                 bool // a weekday comes before anything that repeats it
}

// Repeats reads words that are a repetition and nothing else. They are written as for Find.
func Repeats(words []string) (Repetition, bool) {
	s, r := &sentence{}, &repetition{}
	for _, word := range words {
		s.words = append(s.words, cmp.Or(spellings[word], word))
	}
	for i := 0; i < len(words); {
		end := s.repetitionPiece(r, i)
		if end == i {
			return Repetition{}, false
		}
		i = end
	}
	if !r.every && !r.plural || r.days == nil && r.unit+r.part == "" || r.once && r.unit != "week" {
		return Repetition{}, false
	}
	found := Repetition{Every: r.every, Timed: r.clocks != nil, words: words}
	found.Schedule, found.Bad = r.schedule()
	return found, true
}

func (s *sentence) repetitionPiece(r *repetition, i int) int {
	if i > 0 && s.is(i, ",") {
		return i + 1
	}
	if end := s.dueAt(r, i); end > i {
		return end
	}
	if end := s.dateInMonth(r, i); end > i {
		return end
	}
	start := s.phrase(i, "every", "each", "on every", "on each", "once a", "once every")
	opens := start > i
	if r.every = r.every || opens; !opens && (s.is(i, "on") || s.is(i, "and") && r.days != nil) {
		start++
	}
	if p, end := s.weekday(start); end == start+1 || end > start && p.recurring && p.kind == weekday {
		r.once = r.once || !r.every && !p.recurring
		if last := weekdays[s.at(end+1)]; last != "" && s.is(end, "to", "-", "through") {
			p.day, end = weekdaysFrom(p.day, last), end+2
		}
		r.days, r.part, r.plural = append(r.days, p.day), cmp.Or(p.part, r.part), r.plural || p.recurring
		return end
	}
	if part, _, end := s.partOfDay(start); end > start && r.part == "" && (r.every || r.plural) {
		r.part = part
		return end
	}
	if adverbs[s.at(i)] != "" && r.unit == "" {
		r.every, r.unit = true, adverbs[s.at(i)]
		return i + 1
	}
	if !opens || r.unit != "" {
		return i
	}
	if _, used := Number(s.words[start:]); used > 0 || s.is(start, "other", "second", "third", "half") { // every other Monday, every 2 hours
		r.other, r.unit = true, s.at(start+max(used, 1))
		if weekdays[r.unit] != "" || s.is(start+max(used, 1), "day", "week", "month") || slices.Contains(otherUnits, r.unit) {
			return start + max(used, 1) + 1
		}
	} else if r.unit = s.at(start); s.is(start, "day", "week", "month") || s.is(start, otherUnits...) {
		return start + 1
	}
	return i
}

// dueAt reads "at 8", "7:30" and a second time after "and".
func (s *sentence) dueAt(r *repetition, i int) int {
	start := s.phrase(i, "at", "by", "around")
	if r.clocks != nil {
		if start = s.phrase(i, "and at", "and"); start == i {
			return i
		}
	}
	clock, end := s.reading(start)
	if hour, ok := wholeNumber(s.at(start)); ok && end == start && hour < 24 {
		clock, end = reading{seconds: hour * 3600, form: settled}, start+1
	}
	if end == start || start == i && !r.every {
		return i
	}
	r.clocks = append(r.clocks, clock)
	return s.skip(end, "sharp")
}

// dateInMonth reads "on the first of", "on the last day of" and "at the end of" before a month, or "on the 15th" after it.
func (s *sentence) dateInMonth(r *repetition, i int) int {
	start := s.skip(s.skip(i, "on", "at", "every"), "the")
	date, isOrdinal, end := s.dayOfMonth(start)
	switch {
	case s.is(start, "start", "beginning"):
		date, end = 1, start+1
	case s.is(start, "last", "end"):
		date, end = 31, start+1
	case !isOrdinal:
		return i
	}
	end = s.skip(end, "day")
	month := s.phrase(end, "of each month", "of every month", "of the month", "each month", "every month")
	if r.date != 0 || month == end && r.unit != "month" {
		return i
	}
	r.every = r.every || s.is(i, "every") || s.is(month-2, "each", "every")
	r.date, r.unit, r.plural = date, "month", true
	return month
}

func (r *repetition) schedule() (divs.Schedule, string) {
	days, clock := strings.Join(r.days, " "), usualHours[r.part]
	switch {
	case r.other, slices.Contains(otherUnits, r.unit), len(r.clocks) > 1, r.unit == "month" && days != "":
		return divs.Schedule{}, BadSchedule
	case r.unit == "month":
		days = divs.Ordinal(max(r.date, 1))
	case r.unit == "week":
		days = cmp.Or(days, "monday")
	}
	if r.clocks != nil {
		at := r.clocks[0].settle(r.part)
		if at.form < likely && at.seconds >= 7*3600 { // as 8:00 is
			at.form = likely
		}
		if late := at.seconds > 12*3600; r.part == "morning" && late || (r.part == "afternoon" || r.part == "evening") && !late && at.seconds%(12*3600) > 0 {
			return divs.Schedule{}, BadSchedule
		}
		var bad string
		if clock, bad = (hours{count: 1, start: at, text: "That time"}).notation(point{}); bad != "" {
			return divs.Schedule{}, bad
		}
		if r.part == night && days != "" && clock < "12" {
			return divs.Schedule{}, "After midnight it is the next day. Name the day that the time falls on, such as “every Saturday at 1am”."
		}
	}
	schedule, err := divs.ParseSchedule("every " + cmp.Or(days, "day") + " " + clock)
	if err != nil {
		return schedule, BadSchedule
	}
	return schedule, ""
}
