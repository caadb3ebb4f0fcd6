package planner

import (
	"context"
	"fmt"
	"time"

	"askcity/planner/exec"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
)

// The shortest and the longest tick of a replay.
const (
	ShortestTick = time.Second
	LongestTick  = 24 * time.Hour
)

// A Replay is LARS rules to be run over a site's history.
type Replay struct {
	Name    string // that a refusal calls them by
	Program *lars.Program
	During  string // a time, as filter_time takes it
	Tick    time.Duration
}

// Replay gives rules the input predicates of a virtual sensor's, and visits each tick of their time.
// What the site can't do is a *plan.Refusal.
func (p *Planner) Replay(ctx context.Context, r Replay, now time.Time, asker plan.Asker, visit func(exec.Tick) error) error {
	if r.Tick < ShortestTick || r.Tick > LongestTick || r.Tick%time.Second != 0 {
		return fmt.Errorf("a tick of %v is not a whole number of seconds from %v to %v", r.Tick, ShortestTick, LongestTick)
	}
	site, err := p.catalogue()
	if err != nil {
		return err
	}
	root, err := plan.BindReplay(r.Name, r.Program, r.During, site, asker)
	if err != nil {
		return err
	}
	return p.Executor.Replay(ctx, root, site, now, r.Tick, visit)
}
