package planner

import (
	"context"
	"time"

	"askcity/planner/plan"
	"askcity/reasoner/forecast"
)

// ForecastTasks returns what forecasters of a quantity would be trained on: one task for a place,
// or with no place one for each that measures it. What the site can't answer is a *plan.Refusal.
func (p *Planner) ForecastTasks(ctx context.Context, place, part, name string, now time.Time) ([]forecast.Task, error) {
	site, err := p.catalogue()
	if err != nil {
		return nil, err
	}
	targets, err := plan.BindTargets(place, part, name, site)
	if err != nil {
		return nil, err
	}
	tasks := make([]forecast.Task, len(targets))
	for i, target := range targets {
		if tasks[i], err = p.ForecastTask(ctx, target, site, now); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}
