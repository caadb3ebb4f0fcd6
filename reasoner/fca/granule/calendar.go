package granule

import (
	"iter"
	"time"
)

// A Calendar lays a stretch of real time out in slots, by the wall clock of its zone. It is safe
// for concurrent use.
type Calendar struct {
	Scale Scale // the slots that occur in the stretch, or all of them

	stretches []stretch
	occasions []occasion
}

// A stretch is unbroken time in one occasion, in Unix milliseconds.
type stretch struct {
	start, end int64
	occasion   int
}

// An occasion is one day's part of a slot.
type occasion struct {
	slot   int
	length int64
}

// A Span is unbroken time, which is read by the clocks of its start's zone.
type Span struct{ Start, End time.Time }

// NewCalendar covers some spans, which are in order and don't overlap.
func NewCalendar(scale Scale, spans ...Span) *Calendar {
	c := &Calendar{Scale: scale}
	slots := map[Period]int{}
	today, day := map[int]int{}, 0 // the day's occasions, by slot
	for _, span := range spans {
		var next time.Time
		for t := span.Start; t.Before(span.End); t = next {
			_, offset := t.Zone()
			wall := t.Add(time.Duration(offset) * time.Second)
			if next = t.Add(wall.Truncate(time.Hour).Add(time.Hour).Sub(wall)); next.After(span.End) {
				next = span.End
			}
			period := PeriodOf(t)
			slot, ok := slots[period]
			if !ok {
				slot = scale.Find(period)
				slots[period] = slot
			}
			if slot < 0 {
				continue
			}
			if this := int(wall.Truncate(24*time.Hour).Unix() / 86400); this != day {
				day = this
				clear(today)
			}
			if _, ok := today[slot]; !ok {
				today[slot] = len(c.occasions)
				c.occasions = append(c.occasions, occasion{slot: slot})
			}
			c.add(stretch{t.UnixMilli(), next.UnixMilli(), today[slot]})
		}
	}
	return c
}

func (c *Calendar) add(s stretch) {
	c.occasions[s.occasion].length += s.end - s.start
	if n := len(c.stretches) - 1; n >= 0 && c.stretches[n].occasion == s.occasion && c.stretches[n].end == s.start {
		c.stretches[n].end = s.end
		return
	}
	c.stretches = append(c.stretches, s)
}

// Days returns the number of days on which each slot occurs.
func (c *Calendar) Days() []int {
	days := make([]int, len(c.Scale))
	for _, o := range c.occasions {
		days[o.slot]++
	}
	return days
}

// Trim drops the slots that never occur.
func (c *Calendar) Trim() {
	var kept Scale
	renumbered := make([]int, len(c.Scale))
	for slot, days := range c.Days() {
		if renumbered[slot] = len(kept); days > 0 {
			kept = append(kept, c.Scale[slot])
		}
	}
	for i, o := range c.occasions {
		c.occasions[i].slot = renumbered[o.slot]
	}
	c.Scale = kept
}

// Runs yields the unbroken runs of the calendar's time, in Unix milliseconds.
func (c *Calendar) Runs() iter.Seq2[int64, int64] {
	return func(yield func(start, end int64) bool) {
		for i := 0; i < len(c.stretches); i++ {
			start := c.stretches[i].start
			for i+1 < len(c.stretches) && c.stretches[i+1].start == c.stretches[i].end {
				i++
			}
			if !yield(start, c.stretches[i].end) {
				return
			}
		}
	}
}

// A Tally counts one place's time into a calendar's slots.
type Tally struct {
	calendar *Calendar
	at       int // the first stretch that is not over
	counts   []Count
	observed []int64 // by occasion
}

// Tally starts an empty tally.
func (c *Calendar) Tally() *Tally {
	return &Tally{calendar: c, counts: make([]Count, len(c.Scale)), observed: make([]int64, len(c.occasions))}
}

// Add records that the condition was known to hold, or to fail, from start up to end in Unix
// milliseconds. Calls must come in order of time, and not overlap.
func (t *Tally) Add(start, end int64, held bool) {
	for ; t.at < len(t.calendar.stretches); t.at++ {
		s := t.calendar.stretches[t.at]
		if overlap := min(end, s.end) - max(start, s.start); overlap > 0 {
			t.observed[s.occasion] += overlap
			if held {
				t.counts[t.calendar.occasions[s.occasion].slot].Held += overlap
			}
		}
		if s.end > end {
			return
		}
	}
}

// Counts returns the count of each slot.
func (t *Tally) Counts() []Count {
	counts := append([]Count(nil), t.counts...)
	for i, o := range t.calendar.occasions {
		counts[o.slot].Observed += t.observed[i]
		if 2*t.observed[i] >= o.length {
			counts[o.slot].Days++
		}
	}
	return counts
}
