package exec

import (
	"context"
	"math"
	"sync"
	"time"

	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/approx"
	"askcity/sensors"
)

// Label answers a question exactly at up to so many moments of its sensors' history, for a network to learn.
func (e *Executor) Label(ctx context.Context, n *plan.Estimate, site *sensors.Catalogue, now time.Time, moments int) (*approx.Dataset, error) {
	x := e.start(ctx, n, site, now)
	history, err := x.recorded(n.Sensors(), sensors.Span{End: x.now}, false)
	if err != nil {
		return nil, err
	}
	readings := approx.Readings{Sensors: networkSensors(n), Numeric: !n.Truth}
	if readings.Lookback, err = x.lookback(n.Input); err != nil {
		return nil, err
	}
	history.Start = history.Start.Add(readings.Lookback)
	every := time.Hour
	for _, sensor := range n.Sensors() {
		every = min(every, interval(sensor))
	}
	var times []sensors.Time
	step := max(history.End.Sub(history.Start)/time.Duration(max(moments, 1)), every, time.Second)
	for at := history.Start; at <= history.End && len(times) < moments; at = at.Add(step) {
		times = append(times, at)
	}
	return approx.Sample(x.ctx, n.Fingerprint(site), readings, e.summarise, times, func(at sensors.Time) (float64, error) {
		cell, err := e.Cell(x.ctx, n.Input, site, at.In(time.UTC))
		if cell.Lacking() {
			return math.NaN(), err
		}
		return cell.Value, err
	})
}

// lookback finds how far back a plan reads. A network's window slides with the clock, so that
// must be the same at any hour of any day, give or take daylight saving.
func (x *run) lookback(root plan.Node) (length time.Duration, err error) {
	for i, earlier := range []time.Duration{0, 7*time.Hour + 11*time.Minute, 39 * time.Hour} {
		reads := &earliestRead{Source: x.Source, start: x.now.Add(-earlier)}
		then := (&Executor{Source: reads, NewEngine: x.NewEngine}).start(x.ctx, root, x.Site, x.Now.Add(-earlier))
		if _, err := then.frame(root, then.now); err != nil {
			return 0, err
		}
		read := then.now.Sub(reads.start)
		if i > 0 && (read-length).Abs() > time.Hour {
			return 0, plan.Refuse(plan.EstimateCalendar)
		}
		length = max(length, read)
	}
	return length, nil
}

// An earliestRead is a source that notes the earliest time asked of it.
type earliestRead struct {
	source.Source
	mu    sync.Mutex
	start sensors.Time
}

func (s *earliestRead) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	if request.Op != source.Earliest { // which has no span
		s.mu.Lock()
		s.start = min(s.start, request.Span.Start)
		s.mu.Unlock()
	}
	return s.Source.Fetch(ctx, request)
}
