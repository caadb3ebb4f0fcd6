package watch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"askcity/assistant/say"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

const (
	// stride is the most history that a watch reads at once while it catches up.
	stride = 24 * time.Hour
	// lateness is how far behind the clock a watch whose sensors are quiet stays ready for a reading.
	lateness = time.Hour
	// briefOutage is how long a watch waits for an unreachable sensor, as while a node restarts, before it goes on without.
	briefOutage = 30 * time.Second
	// longestOutage is how far back it judges the readings of one that returns.
	longestOutage = stride / 2
)

// Check brings a front end's watches up to now, and puts their alerts in the outbox. It judges
// each watch at every reading since the last that it saw, so a short excursion between two
// checks is not missed. One watch's failure doesn't hold up the rest.
func (b *Board) Check(ctx context.Context, front string, now time.Time) error {
	b.checking.Lock()
	defer b.checking.Unlock()
	watches, err := b.load(ctx, "front = ?", front)
	if err != nil || len(watches) == 0 {
		return err
	}
	catalogue, err := b.config.Catalogue()
	if err != nil {
		return err
	}
	var changed []change
	watches = slices.DeleteFunc(watches, func(w Watch) bool {
		_, schedule, scheduled := w.Program.Scheduled()
		if c := (change{Watch: w}); scheduled {
			if c.fallDue(schedule, now.In(catalogue.Zone)); c.State.Seen != w.State.Seen {
				changed = append(changed, c)
			}
		}
		return scheduled
	})
	changes, compiled := make([]change, len(watches)), make(map[int64]*query, len(watches))
	for i, w := range watches {
		c := change{Watch: w, query: b.compiled[front][w.id]}
		if c.query == nil || c.query.catalogue != catalogue {
			c.query, c.err = b.compile(w, catalogue)
		}
		if c.err == nil && c.State.Seen < c.Created && c.Created <= sensors.At(now) { // it was set in a replay
			c.err = b.start(ctx, &c.State, c.query, c.Created)
		}
		changes[i], compiled[w.id] = c, c.query
	}
	b.compiled[front] = compiled
	ctx, outages := source.WithOutages(ctx)
	recent, err := b.listenForAll(ctx, changes, sensors.At(now))
	if err != nil {
		return errors.Join(err, b.save(ctx, changed))
	}
	var failure error
	for i, c := range changes {
		if c.err == nil {
			c.err = b.advance(ctx, &c, recent, outages, sensors.At(now))
		}
		var refusal *plan.Refusal
		if errors.As(c.err, &refusal) {
			c.breakDown(say.Refused(refusal).Text, sensors.At(now))
		} else if c.err != nil && failure == nil {
			failure = fmt.Errorf("watch %d of %s: %w", c.Number, c.Owner.ID, c.err)
		}
		if len(c.events) > 0 || !reflect.DeepEqual(c.State, watches[i].State) {
			changed = append(changed, c)
		}
	}
	return errors.Join(failure, b.save(ctx, changed))
}

// A change is a watch in its new state, with the events that led there.
type change struct {
	Watch
	query  *query
	events []event
	err    error
}

func (c *change) breakDown(cause string, now sensors.Time) {
	if c.State.Broken == "" {
		c.events = append(c.events, event{Kind: Broken, At: now, Cause: cause})
	}
	c.State.Broken = cause
}

// next returns the span that the watch has to read to move on.
func (c *change) next(now sensors.Time) sensors.Span {
	return sensors.Span{Start: c.State.Seen.Add(-slices.Max(c.query.delays)) - 1, End: min(now, c.State.Seen.Add(stride))}
}

func (b *Board) advance(ctx context.Context, c *change, recent hearing, outages *source.Outages, now sensors.Time) (err error) {
	for state := &c.State; state.Seen <= now; {
		span := c.next(now)
		heard, ok := recent.part(c.query.sensors, span)
		if !ok {
			if heard, err = b.listen(ctx, c.query.sensors, span); err != nil {
				return err
			}
		}
		cutOff := outages.Any(c.query.sensors)
		if c.query.waits(cutOff, now) {
			break
		}
		before, told := *state, len(c.events)
		if err := c.judge(ctx, heard, cutOff); err != nil {
			return err
		}
		if !cutOff && outages.Any(c.query.sensors) { // lost in the middle: the next check starts again
			*state, c.events = before, c.events[:told]
			break
		}
		if state.Broken = ""; cutOff {
			state.Seen = max(state.Seen, span.End.Add(-longestOutage))
		} else if state.Seen = max(state.Seen, heard.lastReading()); span.End.Sub(state.Seen) > 2*lateness {
			state.Seen = span.End.Add(-lateness)
		}
		c.query.done = progress{*state, span.End, heard.fingerprint(state.Seen, span.End)}
		if span.End == now {
			break
		}
	}
	return nil
}

// waits reports whether some of the query's sensors are cut off, and only lately.
func (q *query) waits(cutOff bool, now sensors.Time) bool {
	if !cutOff || q.reached == 0 {
		q.reached = now
	}
	return cutOff && now.Sub(q.reached) < briefOutage
}

// progress is how far this process has judged a watch. While the state and the readings stay
// as they were, none of that needs judging again.
type progress struct {
	state    State
	until    sensors.Time
	readings uint64
}

// judge observes the watch at each instant at which something may have changed.
func (c *change) judge(ctx context.Context, heard hearing, cutOff bool) error {
	state, q := &c.State, c.query
	at, instants := max(state.Seen, state.Alerted)-1, heard.instants(q)
	if k, found := slices.BinarySearch(instants, at+1); cutOff && !found { // no reading tells of that silence
		instants = slices.Insert(instants, k, at+1)
	}
	if q.done.readings == heard.fingerprint(state.Seen, q.done.until) && reflect.DeepEqual(q.done.state, *state) {
		at = max(at, q.done.until)
	}
	for {
		next, _ := slices.BinarySearch(instants, at+1)
		if at = min(instants[next], state.deadline(at)); at > heard.span.End {
			return nil
		}
		o, err := q.observe(ctx, heard, at, state.Firing)
		if err != nil {
			return err
		}
		c.events = append(c.events, state.observe(o)...)
	}
}
