package usual

import (
	"math"
	"slices"

	"askcity/sensors"
)

// A run of hours with one value or with none is a fault where it lasts so many hours, and so many
// times the sensor's second longest in the days before.
const (
	leastStuck  = 6
	leastSilent = 3
	runFactor   = 3
)

// StaleSilence is after how long a silence is no longer news.
const StaleSilence = 48 * hour

// A run is some consecutive hours, both included.
type run struct{ first, last int }

func (r run) length() int { return r.last - r.first + 1 }

// runsOf returns the runs of hours that belong in one, each joined to the last if it continues it.
func runsOf(hours []Hour, belongs func(h *Hour) bool, continues func(h, before *Hour) bool) (runs []run) {
	for i := range hours {
		switch n := len(runs); {
		case !belongs(&hours[i]):
		case n > 0 && runs[n-1].last == i-1 && continues(&hours[i], &hours[i-1]):
			runs[n-1].last = i
		default:
			runs = append(runs, run{i, i})
		}
	}
	return runs
}

// Sticks finds where a sensor that usually moves gave one value for too long. Zero and Full are
// where things come to rest, and are never stuck.
func (c *Calendar) Sticks(s *Series) []Event {
	flat := func(h *Hour) bool { return h.Min.Value == h.Max.Value && h.Max.Value != 0 && h.Max.Value != s.Full }
	runs := runsOf(s.Hours, flat, func(h, before *Hour) bool { return h.Max.Value == before.Max.Value })
	return c.overlong(s, Stuck, leastStuck, slices.DeleteFunc(runs, func(r run) bool { return r.length() >= leastStuck && atLimit(s.Hours, r) }))
}

// atLimit reports whether a run is at a value that the sensor has reached before and never passed,
// as one does that can read no lower or no higher.
func atLimit(hours []Hour, r run) bool {
	seen, value := nothing, hours[r.first].Max.Value
	for i := max(r.first-Days*slots, 0); i < r.first-1; i++ {
		if h := &hours[i]; h.read() {
			seen = extent{min(seen.low, h.Min.Value), max(seen.high, h.Max.Value)}
		}
	}
	return value == seen.low || value == seen.high
}

func (c *Calendar) silences(s *Series) []Event {
	gaps := runsOf(s.Hours, func(h *Hour) bool { return !h.read() }, func(_, _ *Hour) bool { return true })
	if len(gaps) > 0 && gaps[0].first == 0 { // before its first reading
		gaps = gaps[1:]
	}
	return slices.DeleteFunc(c.overlong(s, Silent, leastSilent, gaps), func(e Event) bool {
		return e.Start < c.asked[0].Start-StaleSilence
	})
}

// gaps returns the silences since the first reading that take over an hour of the time asked about.
func (c *Calendar) gaps(s *Series) (gaps []Event) {
	var before *Hour
	until := func(end sensors.Time) {
		if before != nil && end-before.Seen.End > hour && c.askedOf(sensors.Span{Start: before.Seen.End, End: end}) > hour {
			gaps = append(gaps, Event{Kind: Silent, Span: sensors.Span{Start: before.Last, End: end}})
		}
	}
	for i := range s.Hours {
		if h := &s.Hours[i]; h.read() {
			until(h.Seen.Start)
			before = h
		}
	}
	until(c.hours[len(c.hours)-1].End)
	return gaps
}

// overlong returns the runs that are faults, and reach into the time asked about.
func (c *Calendar) overlong(s *Series, kind Kind, least int, runs []run) (events []Event) {
	for k, r := range runs {
		if r.length() < least || !c.asks(sensors.Span{Start: c.hours[r.first].Start, End: c.hours[r.last].End}) {
			continue
		}
		from, read := max(r.first-Days*slots, 0), 0
		for i := from; i < r.first; i++ {
			if s.Hours[i].read() {
				read++
			}
		}
		var earlier greatest
		for i := k - 1; i >= 0 && runs[i].last >= from; i-- {
			earlier.add(float64(runs[i].length()))
		}
		limit := max(float64(least), runFactor*earlier.values[1], earlier.values[0]/2)
		if length := float64(r.length()); length >= limit && read >= LeastDays*slots {
			e := c.during(Event{Kind: kind, Reading: s.Hours[r.first].Max}, s.Hours, r.first, r.last)
			e.Score, e.Low, e.High = 2+math.Log2(length/limit), math.NaN(), math.NaN()
			events = append(events, e)
		}
	}
	return events
}
