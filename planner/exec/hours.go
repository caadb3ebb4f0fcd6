package exec

import (
	"slices"

	"askcity/internal/parallel"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/reasoner/usual"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// hoursAtOnce bounds the sensor-hours of one request.
const hoursAtOnce = 1 << 14

// A history is the hours of a window, after those that its usual ranges are learnt from.
type history struct {
	*usual.Calendar
	x    *run // as of the window's end, so that nothing later is read
	axis *frame.Axis
}

func (x *run) history(w *Window) *history {
	zone := x.clock.Location()
	start := frame.Day.Around(sensors.At(w.Parts[0].Start.In(zone).AddDate(0, 0, -usual.Days)), zone).Start
	span := sensors.Span{Start: start, End: w.Parts[len(w.Parts)-1].End}
	axis := frame.NewAxis(span, []sensors.Span{span}, frame.Hour, zone)
	hours := make([]sensors.Span, len(axis.Stretches))
	for i, stretch := range axis.Stretches {
		hours[i] = stretch.Span
	}
	return &history{usual.NewCalendar(hours, w.Parts, zone), x.asOf(span.End), axis}
}

// each visits the hours of some sensors, several at once. A meter's are of its rate. The hours are
// good only during the visit, and are nil for a sensor that can't be reached.
func (h *history) each(all []*sensors.Sensor, visit func(i int, hours []usual.Hour)) error {
	var plain []int
	var batches [][]int
	for i, sensor := range all {
		if h.isMeter(sensor) { // all of its readings are needed
			batches = append(batches, []int{i})
		} else {
			plain = append(plain, i)
		}
	}
	batches = slices.AppendSeq(batches, slices.Chunk(plain, max(1, hoursAtOnce/len(h.axis.Buckets))))
	return parallel.Each(len(batches), func(b int) error {
		results, err := h.tallies(all, batches[b])
		hours := make([]usual.Hour, len(h.axis.Buckets))
		for k, result := range results {
			if len(result.Tallies) != len(hours) {
				visit(batches[b][k], nil)
				continue
			}
			for i := range hours {
				hours[i] = hourOf(&result.Tallies[i], h.axis.Stretches[i].Span)
			}
			visit(batches[b][k], hours)
		}
		return err
	})
}

func (h *history) isMeter(s *sensors.Sensor) bool {
	return h.x.Site.Quantity(s.Quantity).Kind == quantity.Counter
}

func (h *history) tallies(all []*sensors.Sensor, batch []int) ([]source.Result, error) {
	r := source.Request{Op: source.Tallies, Axis: h.axis, Reduction: frame.Reduction{Op: frame.Mean}, Query: sensors.Query{Span: h.axis.Span}}
	for _, i := range batch {
		r.Sensors = append(r.Sensors, all[i].ID)
	}
	if !h.isMeter(all[batch[0]]) {
		return h.x.fetch(r)
	}
	r.Op, r.Axis = source.Pieces, nil
	r.Span.End++ // for the reading that ends the last step
	results, err := h.x.fetch(r)
	if err == nil && results[0].Unreachable == "" {
		taken := make([]sensors.Time, len(results[0].Pieces))
		for i, p := range results[0].Pieces {
			taken[i] = p.Time
		}
		rates := frame.MeterSteps(results[0].Pieces, true, nil).Clip(h.axis.Span)
		results[0].Tallies = make([]frame.Tally, len(h.axis.Buckets))
		h.axis.Fold(results[0].Tallies, frame.Want{}, h.axis.Span, rates.Pieces)
		for i := range results[0].Tallies { // a rate is dated by the reading that starts its step, and not the one that ends it
			t := &results[0].Tallies[i]
			if k, _ := slices.BinarySearch(taken, t.Reached-t.OpenGap+1); k > 0 {
				t.Last.Time = taken[k-1]
			}
		}
	}
	return results, err
}

func hourOf(t *frame.Tally, hour sensors.Span) usual.Hour {
	h := usual.Unread
	if t.Count > 0 {
		h.Min, h.Max, h.Last = t.Min, t.Max, t.Last.Time
		h.Seen = sensors.Span{Start: max(hour.Start, t.First.Time), End: hour.End - t.OpenGap}
		h.Seen.Start = min(h.Seen.Start, h.Seen.End-t.Covered) // an amount is dated by the end of its time
		h.Holes = h.Seen.End - h.Seen.Start - t.Covered
	}
	if 2*t.Covered >= millis(frame.Hour.Length()) {
		h.Mean = t.Integral / float64(t.Covered)
	}
	return h
}

// seriesOf says what can go wrong with a sensor.
func seriesOf(s *sensors.Sensor, q quantity.Quantity, hours []usual.Hour) *usual.Series {
	series := &usual.Series{
		Hours: hours, Closeness: s.Accuracy,
		Drains: q.Name == battery,
		Moves:  q.Kind == quantity.Gauge && q.Name != battery,
		People: q.Family == "occupancy" && q.Kind != quantity.State,
		Use:    q.Name == "lights" || q.Family == "water",
	}
	if closeness, err := q.ConvertDifference(q.Closeness, q.Unit, s.Unit); err == nil {
		series.Closeness = max(series.Closeness, closeness)
	}
	if q.Kind == quantity.State {
		series.Closeness = 0.1 // of the hour
	}
	if s.Unit == "%" {
		series.Full = 100
	}
	return series
}
