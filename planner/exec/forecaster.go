package exec

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/forecast"
	"askcity/sensors"
)

// simulatedHistory is how much of a simulated site a forecaster is trained on.
const simulatedHistory = 12 * 7 * day

// A ModelFault is why a trained model can't be used.
type ModelFault string

// The faults.
const (
	Untrained    ModelFault = "untrained"
	Unreadable   ModelFault = "unreadable"
	Outdated     ModelFault = "outdated"      // what it was trained on has changed
	TrainedLater ModelFault = "trained later" // it has seen readings that come after now
	NeverSure    ModelFault = "never sure"
	Unsure       ModelFault = "unsure" // of this question
)

// An UnreachableError is a source's reason that a sensor could not be asked.
type UnreachableError string

func (e UnreachableError) Error() string { return string(e) }

// ForecastTask returns what a target's forecaster would be trained on at a time.
func (e *Executor) ForecastTask(ctx context.Context, target plan.Target, site *sensors.Catalogue, now time.Time) (forecast.Task, error) {
	return e.start(ctx, target.Node, site, now).forecastTask(target)
}

func (x *run) forecastTask(target plan.Target) (forecast.Task, error) {
	history, err := x.recorded(target.Node.Head().Rows[target.Row].Sensors, sensors.Span{End: x.now}, false)
	if x.Site.Simulated {
		history.Start = max(history.Start, history.End.Add(-simulatedHistory))
	}
	return forecast.Task{Site: x.Site, Read: x.reader(target), Place: target.Place, Sensors: target.Sensors(), History: history}, err
}

// reader reads the site's sensors for a forecaster, and a target's sum as if that were one.
func (x *run) reader(target plan.Target) forecast.Reader {
	return func(ctx context.Context, q sensors.Query) ([][]sensors.Piece, error) {
		then, sum := x.asOf(q.Now), -1
		if then.ctx = ctx; target.Sum != nil {
			sum = slices.Index(q.Sensors, target.Sum.ID)
			q.Sensors = slices.DeleteFunc(slices.Clone(q.Sensors), func(id string) bool { return id == target.Sum.ID })
		}
		results, err := then.fetch(source.Request{Op: source.Pieces, Query: q})
		pieces := make([][]sensors.Piece, len(results))
		for i, result := range results {
			if pieces[i] = result.Pieces; result.Unreachable != "" {
				return nil, UnreachableError(result.Unreachable)
			}
		}
		if err != nil || sum < 0 {
			return pieces, err
		}
		pieces = slices.Insert(pieces, sum, nil)
		return pieces, then.stream(target.Node, query{rows: []int{target.Row}, span: q.Span}, func(_ sensors.Span, lines []frame.Line) {
			pieces[sum] = append(pieces[sum], lines[0].Pieces...)
		})
	}
}

// forecaster returns a target's stored forecaster, with any fault that it has. A simulated site needs
// none: it trains one on the weeks up to the present day.
func (x *run) forecaster(target plan.Target) (f *forecast.Forecaster, fault ModelFault, err error) {
	if err = fs.ErrNotExist; x.ModelDir != "" {
		f, err = forecast.Load(forecast.Path(x.ModelDir, target.Sensors()))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fault = Untrained
	case err != nil:
		fault = Unreadable
	case !f.Fits(x.Site):
		fault = Outdated
	case f.Until() > x.now:
		fault = TrainedLater
	}
	if fault == "" || !x.Site.Simulated {
		return f, fault, nil
	}
	task, err := x.asOf(frame.Day.Around(x.now, x.clock.Location()).Start).forecastTask(target)
	if err == nil {
		f, err = forecast.Train(x.ctx, task)
	}
	return f, "", err
}
