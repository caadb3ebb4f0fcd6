package usual

import (
	"slices"
	"time"

	"askcity/sensors"
)

const hour = sensors.Time(time.Hour / time.Millisecond)

// A Calendar is the hours that some series share: those asked about, and the history before them.
// It is safe for concurrent use.
type Calendar struct {
	hours []calendarHour
	off   []bool // by day, whether it is at the weekend
	asked []sensors.Span
	first int // of the hours asked about
}

type calendarHour struct {
	sensors.Span
	day, slot int
	asked     bool
}

// NewCalendar takes consecutive hours, and the stretches that are asked about. Both are in order.
func NewCalendar(hours, asked []sensors.Span, zone *time.Location) *Calendar {
	c := &Calendar{hours: make([]calendarHour, len(hours)), asked: asked, first: len(hours)}
	date := 0
	for i, span := range hours {
		t := span.Start.In(zone)
		if t.Day() != date {
			date, c.off = t.Day(), append(c.off, isOff(t.Weekday()))
		}
		if c.hours[i] = (calendarHour{span, len(c.off) - 1, t.Hour(), c.asks(span)}); c.hours[i].asked {
			c.first = min(c.first, i)
		}
	}
	return c
}

func isOff(day time.Weekday) bool { return day == time.Saturday || day == time.Sunday }

// asks reports whether any of a span is asked about.
func (c *Calendar) asks(span sensors.Span) bool {
	i, _ := slices.BinarySearchFunc(c.asked, span.Start, func(s sensors.Span, t sensors.Time) int {
		if s.End <= t {
			return -1
		}
		return 1
	})
	return i < len(c.asked) && c.asked[i].Start < span.End
}

// during gives an event the span of some hours, both included.
func (c *Calendar) during(e Event, first, last int) Event {
	e.Span, e.Earlier = sensors.Span{Start: c.hours[first].Start, End: c.hours[last].End}, first < c.first
	return e
}
