package divs

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"
	"time"
)

// A Schedule is a time of day on some days of the week, or on one day of each month.
type Schedule struct {
	cycle cycle
	date  int // of the month, or zero. A month that lacks it has its last day instead.
}

// ParseSchedule reads a recurring time with one time of day, such as "every monday 08:00", or
// "every 1st 08:00".
func ParseSchedule(text string) (Schedule, error) {
	var s Schedule
	words := strings.Fields(strings.ToLower(text))
	for date := 1; date <= 31 && len(words) == 3; date++ {
		if words[1] == Ordinal(date) {
			s.date, words[1] = date, "day"
		}
	}
	t, err := parseTime(words)
	s.cycle = t.cycle
	if c := t.cycle; err != nil || t.form != formAll || c.months|c.parts != 0 || !c.clock.set || c.clock.night || c.clock.start != c.clock.end || c.clock.start >= fullDay {
		return Schedule{}, fmt.Errorf("%q is not a schedule: write one such as every day 08:00, every monday friday 17:30 or every 1st 08:00", text)
	}
	return s, nil
}

// Scheduled splits a program that ends in a schedule into that and its question.
func (p Program) Scheduled() (question Program, s Schedule, ok bool) {
	last := len(p) - 1
	if last < 1 || p[last].Name != "schedule" || len(p[last].Args) != 1 {
		return p, s, false
	}
	s, err := ParseSchedule(p[last].Args[0])
	return p[:last], s, err == nil
}

func (s Schedule) String() string {
	if s.date != 0 {
		return phrase("every", Ordinal(s.date), s.cycle.clock.String())
	}
	return Time{form: formAll, cycle: s.cycle}.String()
}

// Describe puts the schedule into words: "every Monday at 08:00".
func (s Schedule) Describe() string {
	var names []string
	for _, name := range s.cycle.weekdayList() {
		names = append(names, cmp.Or(map[string]string{"weekday": name, "weekend": "Saturday and Sunday"}[name], capitalised(name)))
	}
	days := cmp.Or(listed("every", names), "every day")
	switch {
	case s.date == 31:
		days = "on the last day of each month"
	case s.date > 28:
		days = "on the " + Ordinal(s.date) + " of each month (or February's last day)"
	case s.date > 0:
		days = "on the " + Ordinal(s.date) + " of each month"
	}
	return days + " at " + wallText(s.cycle.clock.start)
}

// Next returns the first time after t that is due, by the clocks of t's zone. A day has at most
// one: a time that the clocks skip is due as they jump, and one that they repeat is due the first time.
func (s Schedule) Next(t time.Time) time.Time {
	return s.seek(t, 1, func(due time.Time) bool { return due.After(t) })
}

// Latest returns the last time that was due by t.
func (s Schedule) Latest(t time.Time) time.Time {
	return s.seek(t, -1, func(due time.Time) bool { return !due.After(t) })
}

func (s Schedule) seek(t time.Time, step int, fits func(time.Time) bool) time.Time {
	for day := civil(t).AddDate(0, 0, -step); ; day = day.AddDate(0, 0, step) {
		last := civilDate(day.Year(), int(day.Month())+1, 0).Day()
		if !s.cycle.on(day) || s.date != 0 && day.Day() != min(s.date, last) {
			continue
		}
		if due := InZone(day.Add(s.cycle.clock.start), t.Location()); fits(due) {
			return due
		}
	}
}

// Covers returns the span that a report on this schedule is naturally about.
func (s Schedule) Covers() Time {
	text := "today"
	switch weekdays := s.cycle.weekdays; {
	case s.date == 1:
		text = "last month"
	case s.date == 31:
		text = "this month"
	case s.date != 0:
		text = "past 1mo"
	case weekdays == 1<<time.Monday:
		text = "last week"
	case bits.OnesCount8(weekdays) == 1:
		text = "past 7d"
	case s.cycle.clock.start < fullDay/2:
		text = "yesterday"
	}
	t, _ := ParseTime(text)
	return t
}
