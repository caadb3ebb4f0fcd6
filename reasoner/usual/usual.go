// Package usual learns what a sensor usually reads at each hour of each kind of day, and finds the
// events that depart from it. A day is judged by the days before it alone, so nothing is trained or stored.
package usual

import (
	"cmp"
	"math"
	"slices"

	"askcity/sensors"
)

// How many days a range is learnt from: at most, and at least.
const (
	Days      = 28
	LeastDays = 5
)

// An Hour is what a sensor read in one hour of a Calendar. Its numbers are NaN where it read
// nothing, and its Mean is where it read too little.
type Hour struct {
	Mean     float64
	Min, Max sensors.Reading

	Seen  sensors.Span // from when to when in it a reading was in force
	Holes sensors.Time // for how much of that none was
	Last  sensors.Time // when the last of them was taken
}

// Unread is an hour with no readings.
var Unread = Hour{Mean: math.NaN(), Min: sensors.Reading{Value: math.NaN()}, Max: sensors.Reading{Value: math.NaN()}}

func (h *Hour) read() bool { return !math.IsNaN(h.Max.Value) }

// A Series is one sensor's readings, and what can go wrong with them.
type Series struct {
	Hours     []Hour
	Closeness float64 // the difference that doesn't matter
	Empty     []bool  // by hour, whether nobody was at its place; nil where that is not sensed

	Drains bool    // it runs down and is filled again, so it is never too high
	Moves  bool    // it varies all the time, so it can jump or stick
	Use    bool    // it is what people use, so it can be high for an empty place
	People bool    // it counts them, so one is too many at an hour that never had any
	Full   float64 // a value besides zero at which it may rest, as 100%
}

// A Kind is a way of being unusual.
type Kind string

// The kinds of event.
const (
	High   Kind = "high"
	Low    Kind = "low"
	Jump   Kind = "jump"
	Stuck  Kind = "stuck"
	Silent Kind = "silent"
)

// An Event is one episode of one sensor. Its span is of whole hours, but ends where the readings or
// the calendar do. That of a silence is from one reading to the next.
type Event struct {
	Kind Kind
	sensors.Span
	Score float64 // how far it is beyond what the sensor does by itself; see Bar

	// Reading is the extreme of its most unusual hour, where it jumped to, or what it stuck at.
	Reading sensors.Reading
	Mean    bool    // it is that hour's mean instead
	Extreme float64 // of a high or a low, over all of its hours
	// Low and High are what is usual for such a value then; of a jump, for a move. Otherwise they are NaN.
	Low, High float64
	Before    float64 // of a jump, the value that it left

	Empty   bool // it is use of a place with nobody in it, and the range is for such times
	Earlier bool // it began before the time asked about
}

// A Report is what was found of one sensor in the time asked about.
type Report struct {
	Events []Event
	Gaps   []Event // the silences that take over an hour of that time, unusual or not
	// The shares of that time that have readings, and that have a usual range too.
	Read, Judged float64
}

// Bar returns the score that a high, a low or a jump needs where so many sensors are examined.
// It rises with them, as each is a further chance of a false alarm.
func Bar(sensors int) float64 { return 1.4 + 0.13*math.Log(float64(max(sensors, 1))) }

// Examine finds the events that reach into the time asked about, in order of time.
func (c *Calendar) Examine(s *Series, bar float64) Report {
	events := c.silences(s)
	var stuck []Event
	if s.Moves {
		stuck = c.Sticks(s)
	}
	j := newJudge(c, s, bar)
	levels := slices.DeleteFunc(j.episodes(j.level), func(e Event) bool { return s.Drains && e.Kind == High })
	events = append(events, apart(levels, stuck, 0)...)
	if s.Use && s.Empty != nil {
		events = append(events, apart(j.episodes(j.vacant), events, 0)...)
	}
	if events = append(events, stuck...); s.Moves {
		events = append(events, apart(j.episodes(j.jump), events, lull*hour)...)
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return !c.asks(e.Span) })
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Start, b.Start) })

	var asked, read, judged float64
	for i := c.first; i < len(c.hours); i++ {
		h := &s.Hours[i]
		if asked += float64(c.askedOf(c.hours[i].Span)); !h.read() {
			continue
		}
		if seen := float64(c.askedOf(h.Seen) - h.Holes); seen > 0 { // as the holes may all be in what is asked
			if read += seen; j.means.usual(i).known() {
				judged += seen
			}
		}
	}
	return Report{events, c.gaps(s), read / max(asked, 1), judged / max(asked, 1)}
}

// apart keeps the events that come no nearer than a margin to any of some others, which tell of them already.
func apart(events, others []Event, margin sensors.Time) []Event {
	return slices.DeleteFunc(events, func(e Event) bool {
		return slices.ContainsFunc(others, func(o Event) bool { return e.Start < o.End+margin && o.Start-margin < e.End })
	})
}

// Compare orders events by how much they matter: what is new before what was going on already, a
// reading before the lack of one, and then by score.
func Compare(a, b *Event) int {
	class := func(e *Event) (n int) {
		if e.Earlier {
			n += 2
		}
		if e.Kind == Silent {
			n++
		}
		return n
	}
	return cmp.Or(cmp.Compare(class(a), class(b)), cmp.Compare(b.Score, a.Score))
}
