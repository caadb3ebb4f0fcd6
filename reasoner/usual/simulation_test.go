package usual_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"askcity/reasoner/usual"
	"askcity/sensors"
)

const (
	perHour = 6
	perDay  = 24 * perHour
)

var monday = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

func timeOf(step int) sensors.Time {
	return sensors.At(monday.Add(time.Duration(step) * time.Hour / perHour))
}

// examine looks for events from a day on, in readings ten minutes apart. NaN is a missing one.
func examine(values []float64, from int, s usual.Series, bar float64) usual.Report {
	var spans []sensors.Span
	for step := 0; step < len(values); step += perHour {
		h, sum, n := usual.Unread, 0.0, 0.0
		for k, value := range values[step : step+perHour] {
			if math.IsNaN(value) {
				continue
			}
			reading := sensors.Reading{Time: timeOf(step + k), Value: value}
			if !(value >= h.Min.Value) {
				h.Min = reading
			}
			if !(value <= h.Max.Value) {
				h.Max = reading
			}
			if n == 0 {
				h.Seen.Start = reading.Time
			}
			sum, n, h.Last, h.Seen.End = sum+value, n+1, reading.Time, timeOf(step+k+1)
		}
		h.Mean = sum / n
		s.Hours, spans = append(s.Hours, h), append(spans, sensors.Span{Start: timeOf(step), End: timeOf(step + perHour)})
	}
	asked := []sensors.Span{{Start: timeOf(from * perDay), End: timeOf(len(values))}}
	return usual.NewCalendar(spans, asked, time.UTC).Examine(&s, bar)
}

var gauge = usual.Series{Moves: true}

// A habit is a kind of sensor. Its drift is slow and its noise is fresh, each with a deviation of 1.
type habit struct {
	name string
	at   func(hour float64, working bool, drift, noise float64) float64
}

func bell(hour, peak, width float64) float64 { return math.Exp(-(hour - peak) * (hour - peak) / width) }

func office(hour float64, working bool) float64 {
	if working && hour >= 8 && hour < 17 {
		return 1
	}
	return 0
}

var habits = []habit{
	{"weather", func(h float64, _ bool, d, n float64) float64 { return 8 + 4*bell(h, 14, 20) + 3*d + 0.1*n }},
	{"heated room", func(h float64, w bool, d, n float64) float64 { return 17 + 4*office(h, w) + 0.5*d + 0.1*n }},
	{"steady machine", func(_ float64, _ bool, d, n float64) float64 { return 70 + 0.5*d + 2*n }},
	{"pollutant", func(h float64, w bool, d, n float64) float64 { return (15 + 10*office(h, w)) * math.Exp(0.3*d+0.1*n) }},
	{"road", func(h float64, w bool, d, n float64) float64 {
		return 70 + d + 3*n - 20*office(h, w)*bell(h, 8.5, 1) - 25*max(n-2.6, 0)
	}},
}

func (h habit) simulate(seed uint64, days int) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 1)), make([]float64, days*perDay)
	drift := random.NormFloat64()
	for step := range values {
		drift = 0.995*drift + math.Sqrt(1-0.995*0.995)*random.NormFloat64()
		values[step] = h.at(float64(step%perDay)/perHour, step/perDay%7 < 5, drift, random.NormFloat64())
	}
	return values
}

// A fault changes some readings. Its size is in standard deviations of the whole series.
type fault struct {
	name   string
	steps  int
	change func(value, first, deviation float64) float64
}

var faults = []fault{
	{"spike", 1, func(v, _, d float64) float64 { return v + 10*d }},
	{"dip", 2 * perHour, func(v, _, d float64) float64 { return v - 7*d }},
	{"shift", 12 * perHour, func(v, _, d float64) float64 { return v + 5*d }},
	{"stuck", 12 * perHour, func(_, first, _ float64) float64 { return first }},
	{"silent", 5 * perHour, func(_, _, _ float64) float64 { return math.NaN() }},
}

func (f fault) plant(values []float64, step int) []float64 {
	var sum, squares float64
	for _, v := range values {
		sum, squares = sum+v, squares+v*v
	}
	n, changed := float64(len(values)), slices.Clone(values)
	for i := step; i < step+f.steps; i++ {
		changed[i] = f.change(values[i], values[step], math.Sqrt(squares/n-sum*sum/n/n))
	}
	return changed
}

func TestSimulatedFaultsAreFound(t *testing.T) {
	const seeds = 40
	for _, bar := range []float64{usual.Bar(1), usual.Bar(500)} {
		for _, f := range faults {
			found := 0
			for _, h := range habits {
				for seed := range seeds {
					day := 28 + seed%7
					step := day*perDay + seed*37%perDay
					report := examine(f.plant(h.simulate(uint64(seed), day+2), step), day, gauge, bar)
					if slices.ContainsFunc(report.Events, func(e usual.Event) bool { return e.Start < timeOf(step+f.steps) && timeOf(step) < e.End }) {
						found++
					}
				}
			}
			share := float64(found) / float64(seeds*len(habits))
			if t.Logf("at a bar of %.2f, %s: %.0f%% found", bar, f.name, 100*share); share < 0.6 || bar == usual.Bar(1) && share < 0.9 {
				t.Error("too few")
			}
		}
	}
}

func TestSoundSensorsAreQuiet(t *testing.T) {
	const seeds, days = 40, 100
	for _, n := range []int{1, 500} {
		alarms := 0
		for _, h := range habits {
			for seed := range uint64(seeds) {
				alarms += len(examine(h.simulate(seed, 28+days), 28, gauge, usual.Bar(n)).Events)
			}
		}
		// A night is a third of a day.
		nightly := float64(n*alarms) / float64(seeds*days*len(habits)) / 3
		if t.Logf("%d sensors: %.4f false alarms a night", n, nightly); nightly > 0.1 || n == 1 && nightly > 0.005 {
			t.Error("too many")
		}
	}
}
