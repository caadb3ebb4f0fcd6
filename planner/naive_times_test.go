package planner_test

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A timespan is the calls that give a time, with the minutes that they mean.
type timespan struct {
	text     string
	from, to int
	minutes  []int
}

// A slot is the minutes of a span, or of one period of it.
type slot struct {
	minutes     []int
	period, cut bool
}

func (s timespan) all() slot { return slot{minutes: s.minutes} }

// minuteOf returns the first minute at which the clock shows a time, so many days from today.
func (t *town) minuteOf(days, hour, minute int) int {
	year, month, day := t.clock[present].Date()
	return present + int(time.Date(year, month, day+days, hour, minute, 0, 0, t.site.Zone).Sub(t.now)/time.Minute)
}

func between(text string, from, to int) timespan {
	s := timespan{text: " filter_time[" + text + "]", from: from, to: to}
	for i := from; i < to; i++ {
		s.minutes = append(s.minutes, i)
	}
	return s
}

// spans lists unbroken times. The clocks changed yesterday.
func (t *town) spans() []timespan {
	return []timespan{
		between("today", t.minuteOf(0, 0, 0), present),
		between("yesterday", t.minuteOf(-1, 0, 0), t.minuteOf(0, 0, 0)),
		between("past 5h", present-5*60, present),
		between("past 40h", present-40*60, present),
		between("past 72h", present-72*60, present),
		between("yesterday 01:14-05:18", t.minuteOf(-1, 1, 14), t.minuteOf(-1, 5, 18)),
		between("today 13:16-20:00", t.minuteOf(0, 13, 16), present),
		between(t.date(-4)+" .. "+t.date(-1), t.minuteOf(-4, 0, 0), t.minuteOf(0, 0, 0)),
		between("since "+t.date(-3), t.minuteOf(-3, 0, 0), present),
	}
}

func clockBetween(at time.Time, from, to string) bool {
	clock := fmt.Sprintf("%02d:%02d", at.Hour(), at.Minute())
	return from <= clock && clock < to
}

func atWeekend(at time.Time) bool {
	return at.Weekday() == time.Saturday || at.Weekday() == time.Sunday
}

var recurring = []struct {
	text string
	has  func(time.Time) bool
}{
	{"every day 08:30-15:30", func(at time.Time) bool { return clockBetween(at, "08:30", "15:30") }},
	{"every day 01:00-04:00", func(at time.Time) bool { return clockBetween(at, "01:00", "04:00") }},
	{"every night", func(at time.Time) bool { return !clockBetween(at, "06:00", "22:00") }},
	{"every weekend", atWeekend},
	{"every saturday", func(at time.Time) bool { return at.Weekday() == time.Saturday }},
	{"every weekday 08:30-14:00", func(at time.Time) bool { return !atWeekend(at) && clockBetween(at, "08:30", "14:00") }},
}

// narrowed returns the spans that a recurring time, kept or left out, makes of one.
func (t *town) narrowed(s timespan) (narrower []timespan) {
	for _, r := range recurring {
		for _, call := range []string{"filter_time", "exclude_time"} {
			n := timespan{text: fmt.Sprintf("%s %s[%s]", s.text, call, r.text), from: s.from, to: s.to}
			n.minutes = slices.DeleteFunc(slices.Clone(s.minutes), func(i int) bool { return r.has(t.clock[i]) != (call == "filter_time") })
			if len(n.minutes) > 0 && len(n.minutes) < len(s.minutes) {
				narrower = append(narrower, n)
			}
		}
	}
	return narrower
}

// periodOf numbers the period that a minute lies in, rising along the calendar or the cycle.
func (t *town) periodOf(period string, i int) int {
	switch at := t.now.Add(time.Duration(i-present) * time.Minute).In(t.site.Zone); period {
	case "hour":
		return int(at.Unix() / 3600)
	case "day":
		return at.YearDay()
	case "hour_of_day":
		return at.Hour()
	default:
		return int(at.Weekday()+6) % 7
	}
}

// slots cuts a time into periods. With none, it is one slot.
func (t *town) slots(s timespan, period string) []slot {
	if period == "" {
		return []slot{s.all()}
	}
	members := map[int][]int{}
	for _, i := range s.minutes {
		key := t.periodOf(period, i)
		members[key] = append(members[key], i)
	}
	var slots []slot
	unit := cmp.Or(map[string]string{"hour_of_day": "hour", "weekday": "day"}[period], period)
	for _, own := range members {
		whole := slices.ContainsFunc(own, func(i int) bool {
			occasion := t.periodOf(unit, i)
			return occasion != t.periodOf(unit, s.from-1) && occasion != t.periodOf(unit, s.to)
		})
		slots = append(slots, slot{own, true, !whole})
	}
	slices.SortFunc(slots, func(a, b slot) int {
		return cmp.Compare(t.periodOf(period, a.minutes[0]), t.periodOf(period, b.minutes[0]))
	})
	return slots
}

// inOneStretch returns what tells whether some minutes lie in one slot, with none left out between.
func inOneStretch(slots []slot) func(from, to int) bool {
	owner := make([]int, present)
	for k, s := range slots {
		for _, i := range s.minutes {
			owner[i] = k + 1
		}
	}
	return func(from, to int) bool {
		return owner[from] > 0 && slices.Min(owner[from:to]) == slices.Max(owner[from:to])
	}
}
