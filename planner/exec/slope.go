package exec

import (
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// A Trend says how a Slope was found: as the Theil–Sen slope over buckets, or else between two ends.
type Trend struct {
	Period frame.Period // of the buckets
	Cycle  int          // if above 1, only buckets a multiple of this many apart were compared

	Daily       bool         // the ends are the means of the first and last 24 hours, and not readings
	First, Last []frame.Cell // by row
	Used        []int        // by row, how many of its sensors have both ends
}

const day = 24 * time.Hour

// trendBuckets gives the buckets of a slope, for spans up to each length.
var trendBuckets = []struct {
	upTo   time.Duration
	period frame.Period
	cycle  int
}{
	{28 * day, frame.Day, 1},
	{120 * day, frame.Day, 7},
	{730 * day, frame.Week, 1},
	{1<<63 - 1, frame.Month, 12},
}

// slope gives how far a series moved over a span. At a moment that is the hour before, or three of
// the sensor's intervals if that is longer.
func (x *run) slope(n *plan.Slope) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil || unseen(w) != 0 {
		return unknownUnless(err, axis, len(n.Rows), w)
	}
	if w.Moment {
		length := time.Hour
		for _, sensor := range n.Sensors() {
			if !sensor.ChangesOnly {
				length = max(length, 3*sensor.Interval)
			}
		}
		w = x.leading(w, length)
		x.mark(n, w)
	}
	f, trend := frame.New(frame.NewAxis(w.Span, w.Parts, "", nil), len(n.Rows)), &Trend{}
	x.note(n, func(s *Step) { s.Trend = trend })
	if w.Span.End.Sub(w.Span.Start) > 4*day || w.When.Broken() || n.Input.Head().Form == plan.Periods {
		return f, x.robustSlope(n, w, f, trend)
	}
	return f, x.aside().slopeOfEnds(n, w, f, trend)
}

func meanOf(m plan.Measure) frame.Reduction {
	if m.InDecibels() {
		return frame.Reduction{Op: frame.Loudness}
	}
	return frame.Reduction{Op: frame.Mean}
}

func (x *run) robustSlope(n *plan.Slope, w *Window, f *frame.Frame, trend *Trend) (err error) {
	input, length := n.Input.Head(), w.Span.End.Sub(w.Span.Start)
	for _, buckets := range trendBuckets {
		if trend.Period, trend.Cycle = buckets.period, buckets.cycle; length <= buckets.upTo {
			break
		}
	}
	if w.When.Broken() || input.Form == plan.Periods && input.Period != trend.Period {
		trend.Cycle = 1
	}
	var means *frame.Frame
	if input.Form == plan.Periods {
		trend.Period = input.Period
		means, err = x.frame(n.Input, x.now)
	} else if axis, tooMany := x.axis(w, trend.Period, len(n.Rows)); tooMany != nil {
		return tooMany
	} else {
		means, err = x.reduceSteps(n, n.Input, meanOf(input.Measure), axis)
	}
	if err != nil {
		return err
	}
	if pairs := len(means.Axis.Buckets) * len(means.Axis.Buckets) / 2; pairs > frame.MaxCells {
		return plan.Refuse(plan.TooManyCells, pairs, frame.MaxCells, trend.Period.Coarser())
	}
	for i := range n.Rows {
		f.Cells[i] = frame.Slope(means.Row(i), means.Axis, trend.Cycle).Map(func(slope float64) float64 { return frame.Tidy(slope * float64(millis(length))) })
	}
	return nil
}

// slopeOfEnds counts only the sensors that have both ends, since one that falls silent moves a mean
// though nothing has changed.
func (x *run) slopeOfEnds(n *plan.Slope, w *Window, f *frame.Frame, trend *Trend) error {
	series, groups, how, minus := n.Input, [][]int(nil), frame.Average, frame.Minus
	if blend, ok := series.(*plan.Blend); ok && blend.How != frame.Sum {
		series, groups, how = blend.Input, blend.Groups, blend.How
	}
	if series.Head().Measure.Quantity.Kind == quantity.Angle {
		minus = frame.Apart
	}
	trend.Daily = w.Span.End.Sub(w.Span.Start) >= 2*day && minus == frame.Minus
	end := func(at, other sensors.Time) func() (*frame.Frame, error) {
		return func() (*frame.Frame, error) {
			if span := (sensors.Span{Start: min(at, other), End: max(at, other)}); trend.Daily {
				return x.aside().reduceSteps(n, series, meanOf(series.Head().Measure), frame.NewAxis(span, []sensors.Span{span}, "", nil))
			}
			return x.aside().frame(series, at)
		}
	}
	first, last, err := both(end(w.Span.Start, w.Span.Start.Add(day)), end(w.Span.End, w.Span.End.Add(-day)))
	for i := 0; i < len(n.Rows) && err == nil; i++ {
		group := []int{i}
		if groups != nil {
			group = groups[i]
		}
		var firsts, lasts []frame.Cell
		var why frame.Doubt
		for _, k := range group {
			a, b := first.Cells[k], last.Cells[k]
			if why |= a.Doubt | b.Doubt; a.Known() && b.Known() && (len(group) == 1 || !a.Open() && !b.Open()) {
				firsts, lasts = append(firsts, a), append(lasts, b)
			}
		}
		a, b := frame.Combine(firsts, how), frame.Combine(lasts, how)
		trend.First, trend.Last, trend.Used = append(trend.First, a), append(trend.Last, b), append(trend.Used, len(firsts))
		if f.Cells[i] = minus.Cells(b, a); len(firsts) == 0 || why.Has(frame.Unreachable) {
			f.Cells[i] = frame.Unknown(why)
		}
	}
	return err
}
