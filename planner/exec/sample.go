package exec

import (
	"sync/atomic"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// The limits on following a virtual sensor that has times of its own.
const (
	MaxSamples = 2500    // moments at which it is worked out, to follow it over a span
	MaxSampled = 100_000 // such moments in one question, times the sensors read at each
)

// An effort is what a question's virtual sensors have taken so far, however they nest.
type effort struct{ samples, sampled, atoms atomic.Int64 }

// sample works a definition out at each of its sensors' intervals through a span. A value that gaps
// leave open is a gap, as it would pass for an exact one in what uses it.
func (x *run) sample(n *plan.Virtual, q query) ([]frame.Line, error) {
	type key struct {
		*plan.Virtual
		sensors.Span
	}
	whole, err := once(x, key{n, q.span}, func() ([]frame.Line, error) {
		every, all := time.Hour, n.Sensors()
		for _, sensor := range all {
			every = max(min(every, interval(sensor)), time.Minute)
		}
		moments := int64(q.span.End.Sub(q.span.Start) / every)
		if moments > MaxSamples {
			return nil, plan.Refuse(plan.SampleSpan, n.Sensor.Name, every, MaxSamples*every)
		}
		if x.spent.samples.Add(moments) > 2*MaxSamples || x.spent.sampled.Add(moments*int64(len(all))) > MaxSampled {
			return nil, plan.Refuse(plan.SampleWork, n.Sensor.Name)
		}
		lines := make([]frame.Line, len(n.Rows))
		for at := q.span.Start; at < q.span.End && at <= x.now; at = at.Add(every) {
			then := x.asOf(at)
			if at.Add(every) < q.span.End { // the last stands for them all in the evidence
				then = then.aside()
			}
			f, err := then.frame(n.Input, at)
			if err != nil {
				return nil, err
			}
			for i, c := range f.Cells {
				if lines[i].Doubt |= c.Doubt &^ frame.Cut; !c.Lacking() && !c.Open() {
					lines[i].Pieces = append(lines[i].Pieces, frame.Steady(sensors.Span{Start: at, End: at.Add(every)}, c.Value).Pieces...)
				}
			}
		}
		return lines, nil
	})
	return clipped(whole, q), err
}
