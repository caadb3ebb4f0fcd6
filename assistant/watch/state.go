package watch

import (
	"fmt"
	"math"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/sensors"
)

// A Kind is what an alert tells of.
type Kind string

// The kinds of alert.
const (
	Fired   Kind = "fired"   // the verdict turned to yes
	Cleared Kind = "cleared" // it has stopped being yes
	Silent  Kind = "silent"  // sensors stopped reporting
	Resumed Kind = "resumed" // they report again
	Broken  Kind = "broken"  // the site changed, so that the question no longer has an answer
	Digest  Kind = "digest"  // a scheduled question fell due
)

const (
	// settleTime is how long a verdict has to stay off yes to clear, while the reading is still near the threshold.
	settleTime = 30 * time.Minute
	// Each relapse, a firing soon after a clearing, doubles the wait before the next clearing.
	firstBackOff, maxRelapses = 15 * time.Minute, 5
	relapseWindow             = time.Hour
	// silenceInterval is the least time between two alerts of silence, for sensors that come and go.
	silenceInterval = time.Hour
)

// State is all that a watch remembers. It is stored as JSON.
type State struct {
	Firing bool     `json:"firing,omitempty"`
	Silent []string `json:"silent,omitempty"` // the sensors that the owner knows to be silent
	Broken string   `json:"broken,omitempty"` // why it can't run

	Seen     sensors.Time `json:"seen"`    // readings, or a schedule's times, up to here are dealt with
	Alerted  sensors.Time `json:"alerted"` // nothing before the last alert is judged again
	Calm     sensors.Time `json:"calm,omitempty"`
	Cleared  sensors.Time `json:"cleared,omitempty"`
	Silenced sensors.Time `json:"silenced,omitempty"`
	Relapses int          `json:"relapses,omitempty"`
}

// An observation is how a watch's question stood at one instant.
type observation struct {
	at      sensors.Time
	verdict frame.Verdict
	distant bool     // the verdict is no by a clear margin
	silent  []string // of its sensors
	deaf    bool     // all of them are
}

// An event is an alert before it is put into words.
type event struct {
	Kind    Kind         `json:"kind"`
	At      sensors.Time `json:"at"`
	Sensors []string     `json:"sensors,omitempty"`
	Cause   string       `json:"cause,omitempty"`
	Skipped bool         `json:"skipped,omitempty"` // digests before this one were never sent
}

// observe moves the state on, and returns what the owner should hear.
func (s *State) observe(o observation) []event {
	events := slices.Concat(s.observeSensors(o), s.observeVerdict(o))
	if len(events) > 0 {
		s.Alerted = o.at
	}
	return events
}

func (s *State) observeSensors(o observation) (events []event) {
	if back := without(s.Silent, o.silent); len(back) > 0 {
		s.Silent = without(s.Silent, back)
		events = append(events, event{Kind: Resumed, At: o.at, Sensors: back})
	}
	if gone := without(o.silent, s.Silent); len(gone) > 0 && o.at.Sub(s.Silenced) >= silenceInterval {
		s.Silent, s.Silenced = o.silent, o.at
		events = append(events, event{Kind: Silent, At: o.at, Sensors: gone})
	}
	return events
}

// observeVerdict fires at once and clears with care. An undecided verdict clears too, in time,
// or one dead sensor among many would keep the watch from ever firing again.
func (s *State) observeVerdict(o observation) []event {
	switch {
	case o.verdict == frame.Yes && !s.Firing:
		if o.at.Sub(s.Cleared) < max(relapseWindow, 2*s.backOff()) {
			s.Relapses = min(s.Relapses+1, maxRelapses)
		} else {
			s.Relapses = 0
		}
		s.Firing = true
		return []event{{Kind: Fired, At: o.at}}
	case o.verdict == frame.Yes, !s.Firing, o.deaf:
		s.Calm = 0
		return nil
	case s.Calm == 0 || o.at < s.Calm:
		s.Calm = o.at
	}
	wait := s.backOff()
	if !o.distant {
		wait = max(wait, settleTime)
	}
	if o.at.Sub(s.Calm) < wait {
		return nil
	}
	s.Firing, s.Calm, s.Cleared = false, 0, o.at
	return []event{{Kind: Cleared, At: o.at}}
}

// deadline returns the first time after another at which a wait runs out.
func (s *State) deadline(after sensors.Time) sensors.Time {
	first := sensors.Time(math.MaxInt64)
	for _, end := range []sensors.Time{s.Calm.Add(s.backOff()), s.Calm.Add(settleTime), s.Silenced.Add(silenceInterval)} {
		if end > after {
			first = min(first, end)
		}
	}
	return first
}

func (s *State) backOff() time.Duration {
	if s.Relapses == 0 {
		return 0
	}
	return firstBackOff << (s.Relapses - 1)
}

// without returns the members of all that are not in some, which is sorted.
func without(all, some []string) (rest []string) {
	for _, id := range all {
		if _, found := slices.BinarySearch(some, id); !found {
			rest = append(rest, id)
		}
	}
	return rest
}

// String says in a word or two how the watch stands.
func (s State) String() string {
	text := "waiting"
	switch {
	case s.Broken != "":
		return "not working: " + s.Broken
	case s.Firing:
		text = "firing"
	}
	if len(s.Silent) > 0 {
		text += fmt.Sprintf(", %d of its sensors silent", len(s.Silent))
	}
	return text
}
