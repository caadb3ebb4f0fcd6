package planner

import (
	"context"
	"time"

	"askcity/planner/divs"
	"askcity/planner/exec"
	"askcity/planner/plan"
	"askcity/reasoner/fca/granule"
)

// Granulate follows a program's condition at every place that holds its sensors, and counts it by
// slot. A nil scale is the one that a question would get. Where the site can't, the error is a *plan.Refusal.
func (p *Planner) Granulate(ctx context.Context, program divs.Program, now time.Time, asker plan.Asker, scale granule.Scale) (*exec.Result, *granule.Table, error) {
	tree, err := program.Tree()
	if err != nil {
		return nil, nil, err
	}
	site, err := p.catalogue()
	if err != nil {
		return nil, nil, err
	}
	root, err := plan.BindPattern(tree, site, asker, scale)
	if err != nil {
		return nil, nil, err
	}
	return p.Executor.Granulate(ctx, root, site, now)
}
