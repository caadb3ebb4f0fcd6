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
func (c *Calendar) asks(span sensors.Span) bool { return c.askedOf(span) > 0 }

// askedOf returns how much of a span is asked about.
func (c *Calendar) askedOf(span sensors.Span) (length sensors.Time) {
	i, _ := slices.BinarySearchFunc(c.asked, span.Start, func(s sensors.Span, t sensors.Time) int {
		if s.End <= t {
			return -1
		}
		return 1
	})
	for ; i < len(c.asked) && c.asked[i].Start < span.End; i++ {
		length += min(c.asked[i].End, span.End) - max(c.asked[i].Start, span.Start)
	}
	return length
}

// during gives an event the span of some hours, both included, as far as the readings bear it out.
func (c *Calendar) during(e Event, hours []Hour, first, last int) Event {
	e.Span, e.Earlier = sensors.Span{Start: c.hours[first].Start, End: c.hours[last].End}, first < c.first
	switch h, more := &hours[last], last+1 < len(hours); {
	case e.Kind == Silent:
		if e.Start = hours[first-1].Last; more {
			e.End = hours[last+1].Seen.Start
		}
	case h.Seen.End < e.End || more && !hours[last+1].read():
		if e.End = h.Seen.End; h.Last > e.Start {
			e.End = h.Last
		}
	}
	return e
}
