package planner

import (
	"context"
	"time"

	"askcity/planner/divs"
	"askcity/planner/plan"
	"askcity/reasoner/approx"
)

// Label answers a program exactly at up to the given number of moments, spread over its
// sensors' history until now. It returns them as a dataset, and the path at which a network
// trained on it will be found. A program that no network can stand in for is a *plan.Refusal.
func (p *Planner) Label(ctx context.Context, program divs.Program, now time.Time, asker plan.Asker, moments int) (*approx.Dataset, string, error) {
	tree, err := program.Tree()
	if err != nil {
		return nil, "", err
	}
	site, err := p.catalogue()
	if err != nil {
		return nil, "", err
	}
	root, err := plan.BindEstimate(tree, site, asker)
	if err != nil {
		return nil, "", err
	}
	dataset, err := p.Executor.Label(ctx, root, site, now, moments)
	return dataset, p.NetworkPath(root), err
}
