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

// Replay runs LARS rules over the site's history, with the input predicates of a virtual sensor's.
// It visits each tick of a time, given as in filter_time. What the site can't do is a *plan.Refusal.
func (p *Planner) Replay(ctx context.Context, program *lars.Program, during string, tick time.Duration, now time.Time, asker plan.Asker, visit func(exec.Tick) error) error {
	if tick < ShortestTick || tick > LongestTick || tick%time.Second != 0 {
		return fmt.Errorf("a tick of %v is not a whole number of seconds from %v to %v", tick, ShortestTick, LongestTick)
	}
	site, err := p.catalogue()
	if err != nil {
		return err
	}
	root, err := plan.BindReplay(program, during, site, asker)
	if err != nil {
		return err
	}
	return p.Executor.Replay(ctx, root, site, now, tick, visit)
}
