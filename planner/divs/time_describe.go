package divs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Describe says what t means at now, in words that end a sentence: "on Wed 18 Mar",
// "in the last 3 days", "on Mondays in the morning (06:00–12:00)". It gives dates and hours
// wherever the notation leaves them unsaid.
func (t Time) Describe(now time.Time) string {
	t = t.settled(now)
	if t.Recurring() {
		return t.describeRecurring(now)
	}
	span := t.Resolve(now)
	switch t.form {
	case formAll:
		return "in all the readings"
	case formNamed:
		return "in " + t.name
	case formSince, formAfter:
		return "since " + edgeText(span.Start, now)
	case formBefore:
		return "before " + edgeText(span.End, now)
	default:
	}
	switch p := t.from; {
	case t.form == formRange && t.from.wholeYear() && t.to.wholeYear():
		return span.Start.Format("from 2006") + span.End.Add(-1).Format(" to 2006")
	case t.form == formRange && t.from.wholeMonths() && t.to.wholeMonths():
		return "from " + span.monthsText()
	case t.form == formRange:
	case p.anchor == anchorNow:
		return "now"
	case p.anchor == anchorPast:
		return "in the last " + p.length.words()
	case p.anchor == anchorComing:
		return "in the next " + p.length.words()
	case p.anchor == anchorWeek && p.offset == 0: // its last days are still to come
		return "in the week from " + dayText(span.Start, now)
	case p.wholeYear():
		return span.Start.Format("in 2006")
	case p.part.season():
		return fmt.Sprintf("in %s (%s)", p.part.words(), span.monthsText())
	case p.part != 0, p.anchor == anchorQuarter:
		return fmt.Sprintf("in Q%d (%s)", (span.Start.Month()+2)/3, span.monthsText())
	case p.wholeMonths():
		return span.Start.Format("in January 2006")
	}
	return span.Describe(now)
}

func (p period) wholeMonths() bool {
	return slices.Contains([]anchor{anchorMonth, anchorQuarter, anchorYear, anchorNamed, anchorPartOfYear}, p.anchor)
}

// monthsText gives the span's first and last months: "June to August 2016".
func (s Span) monthsText() string {
	last := s.End.Add(-1)
	if s.Start.Year() == last.Year() {
		return s.Start.Format("January") + last.Format(" to January 2006")
	}
	return s.Start.Format("January 2006") + last.Format(" to January 2006")
}

// Describe gives the span's dates and hours in now's zone, in words that end a sentence.
func (s Span) Describe(now time.Time) string {
	start, end := s.Start.In(now.Location()), s.End.In(now.Location())
	last := end.Add(-1)
	oneDay, wholeDays := civil(start).Equal(civil(last)), startsDay(start) && startsDay(end)
	switch {
	case start.Equal(end):
		return "at " + start.Format("15:04") + " " + onDay(start, now)
	case wholeDays && oneDay:
		return onDay(start, now)
	case wholeDays:
		return "from " + dayText(start, now) + " to " + dayText(last, now)
	case oneDay:
		return fmt.Sprintf("from %s to %s %s", start.Format("15:04"), strings.Replace(end.Format("15:04"), "00:00", "24:00", 1), onDay(start, now))
	}
	return fmt.Sprintf("from %s %s to %s %s", start.Format("15:04"), onDay(start, now), end.Format("15:04"), onDay(end, now))
}

func startsDay(t time.Time) bool { return t.Add(-1).Day() != t.Day() }

func edgeText(t, now time.Time) string {
	if startsDay(t) && !civil(t).Equal(civil(now)) {
		return dayText(t, now)
	}
	return t.Format("15:04") + " " + onDay(t, now)
}

func onDay(t, now time.Time) string {
	if civil(t).Equal(civil(now)) {
		return "today"
	}
	return "on " + dayText(t, now)
}

func dayText(t, now time.Time) string {
	if t.Year() == now.Year() {
		return t.Format("Mon 2 Jan")
	}
	return t.Format("Mon 2 Jan 2006")
}

func (l length) words() string {
	if l.count == 1 {
		return l.unit.name
	}
	return fmt.Sprintf("%d %ss", l.count, l.unit.name)
}

func (t Time) describeRecurring(now time.Time) string {
	c := t.cycle
	var days, months []string
	for _, name := range c.weekdayList() {
		if !strings.HasPrefix(name, "week") {
			name = capitalised(name)
		}
		days = append(days, name+"s")
	}
	for _, name := range c.monthList() {
		months = append(months, capitalised(name))
	}
	for _, part := range c.partList() {
		first := time.Month(part.firstMonth())
		months = append(months, fmt.Sprintf("%s (%s to %s)", part.words(), first, (first+1)%12+1))
	}
	text := cmp.Or(phrase(listed("on", days), c.clock.words(), listed("in", months)), "on any day")
	if t.form == formAll {
		return text
	}
	span := t.Extent().Describe(now)
	if c.clock.set && strings.HasPrefix(span, "from ") { // two stretches in a row
		text += ","
	}
	return text + " " + span
}

// words describes the hours of a recurring time.
func (c clock) words() string {
	switch stretch := wallText(c.start) + "–" + wallText(c.end); {
	case !c.set:
		return ""
	case c.part == rushHour:
		return "in the rush hours (07:00–09:00 and 16:00–18:00)"
	case c.part == night:
		return "at night (" + stretch + ")"
	case c.part != "":
		return "in the " + c.part + " (" + stretch + ")"
	case c.start == c.end:
		return "in the hour from " + wallText(c.start)
	}
	return "from " + wallText(c.start) + " to " + wallText(c.end)
}

func listed(preposition string, names []string) string {
	switch last := len(names) - 1; {
	case last < 0:
		return ""
	case last > 0:
		return preposition + " " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return preposition + " " + names[0]
}

func capitalised(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
