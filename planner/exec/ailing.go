package exec

import (
	"slices"
	"time"

	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/usual"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

const battery = "battery"

// ailing finds which of the sensors that report are stuck, or tell of a low battery, at a time.
func (x *run) ailing(read *plan.Read, at sensors.Time) error {
	var gauges []int
	quantities, h, seen := map[string]quantity.Quantity{}, x.Health, x.observations(read)
	for _, name := range x.Site.Measured() {
		quantities[name] = x.Site.Quantity(name)
	}
	low, _ := quantities[battery].Band("low")
	for _, row := range h.Reporting {
		switch s := read.Rows[row].Sensors[0]; {
		case s.Quantity != battery && quantities[s.Quantity].Kind == quantity.Gauge:
			gauges = append(gauges, row)
		case s.Quantity == battery && s.Unit == quantities[battery].Unit && low.Contains(seen[row].Last.Value):
			h.LowBattery = append(h.LowBattery, Battery{row, seen[row].Last.Value})
		}
	}
	// Only a sensor that is where it was a day ago has that day read, and only one that never moved has its history.
	w := x.over(sensors.Span{Start: at.Add(-day), End: at})
	then, err := x.fetch(request(read, source.Latest, gauges, sensors.Span{Start: w.Span.Start, End: w.Span.Start}))
	if err != nil {
		return err
	}
	unmoved := gauges[:0]
	for k, row := range gauges {
		if last := then[k].Latest; last.Until <= w.Span.Start || last.Value == seen[row].Last.Value {
			unmoved = append(unmoved, row)
		}
	}
	gauges = unmoved
	summaries, err := x.fetch(request(read, source.Summary, gauges, w.Span))
	var rows []int
	var flat []*sensors.Sensor
	for k := range summaries {
		if s := &summaries[k].Summary; s.Count > 0 && s.Min.Value == s.Max.Value && s.Max.Value != 0 {
			rows, flat = append(rows, gauges[k]), append(flat, read.Rows[gauges[k]].Sensors[0])
		}
	}
	if err != nil || len(flat) == 0 {
		return err
	}
	past, stuck := x.history(w), make([]Event, len(flat))
	err = past.each(flat, func(i int, hours []usual.Hour) {
		for _, e := range past.Sticks(seriesOf(flat[i], quantities[flat[i].Quantity], hours)) {
			if e.End > at.Add(-time.Hour) {
				stuck[i] = Event{Event: e, Row: rows[i], Sensor: flat[i]}
			}
		}
	})
	h.Stuck = slices.DeleteFunc(stuck, func(e Event) bool { return e.Sensor == nil })
	return err
}
