package planner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// The naive reference walks a span minute by minute. NaN is a minute with no reading in force.
type minutes []float64

func (w *world) minutes(sensor sensors.Sensor, from, to time.Time) minutes {
	var values minutes
	for at := sensors.At(from); at <= sensors.At(to); at = at.Add(time.Minute) {
		value := math.NaN()
		for _, reading := range w.readings[sensor.ID] {
			if reading.Time <= at {
				if value = reading.Value; at.Sub(reading.Time) >= 3*sensor.Interval {
					value = math.NaN()
				}
			}
		}
		values = append(values, value)
	}
	return values
}

// known leaves out the gaps, and the instant at the span's end, which has no length.
func (m minutes) known() []float64 { return slices.DeleteFunc(slices.Clone(m[:len(m)-1]), math.IsNaN) }

// truths are 1, 0 or NaN.
func (m minutes) test(holds func(float64) bool) minutes {
	truths := slices.Clone(m)
	for k, value := range m {
		if truths[k] = 0; math.IsNaN(value) {
			truths[k] = value
		} else if holds(value) {
			truths[k] = 1
		}
	}
	return truths
}

func (m minutes) not() minutes { return m.test(func(v float64) bool { return v == 0 }) }

func (m minutes) and(other minutes) minutes {
	both := slices.Clone(m)
	for k := range m {
		if both[k] = m[k] * other[k]; m[k] == 0 || other[k] == 0 {
			both[k] = 0
		}
	}
	return both
}

func (m minutes) ever() frame.Verdict {
	gap, longest := 0, 0
	for _, truth := range m[:len(m)-1] {
		if gap++; !math.IsNaN(truth) {
			gap = 0
		}
		longest = max(longest, gap)
	}
	switch {
	case slices.Contains(m, 1):
		return frame.Yes
	case len(m.known())*10 >= (len(m)-1)*9 && longest <= 60:
		return frame.No
	}
	return frame.Undecided
}

func (m minutes) always() frame.Verdict {
	return map[frame.Verdict]frame.Verdict{frame.Yes: frame.No, frame.No: frame.Yes, frame.Undecided: frame.Undecided}[m.not().ever()]
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// randomWorld has enough places that questions over all of them take the summaries' short cut.
// No reading is taken at now or goes stale then: the transcripts have those edges.
func randomWorld(rng *rand.Rand) *world {
	w := newWorld()
	for place := range 12 {
		for _, name := range []string{"temperature", "humidity"} {
			sensor := w.addSensor(sensors.Sensor{Place: fmt.Sprint("P", place), Quantity: name}, nil)
			level, outages := rng.IntN(10), []float64{0, 0.01, 0.1}[rng.IntN(3)]
			for at := -13*60 + 1 + rng.IntN(9); at < 60; at += 10 {
				if rng.Float64() < outages {
					at += 10 * rng.IntN(12)
				}
				if level += rng.IntN(3) - 1; rng.IntN(10) == 0 {
					level += rng.IntN(9) - 4
				}
				value := float64(level)
				if rng.Float64() < outages/2 {
					value = math.NaN()
				}
				w.readings[sensor.ID] = append(w.readings[sensor.ID], sensors.Reading{Time: sensors.At(w.now).Add(time.Duration(at) * time.Minute), Value: value})
			}
		}
	}
	return w
}

func TestAgainstNaiveReference(t *testing.T) {
	verdicts := map[frame.Verdict]int{}
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 2))
		w := randomWorld(rng)
		p, hours := w.planner(), 1+rng.IntN(12)
		low, start := float64(rng.IntN(12)), w.now.Add(-time.Duration(hours)*time.Hour)
		read := func(place, name string) string {
			return fmt.Sprintf("%s filter_sensor[%s] filter_time[past %dh]", place, name, hours)
		}
		above, within := func(v float64) bool { return v > low }, func(v float64) bool { return low <= v && v <= low+1 }
		conditions := []struct {
			program func(place string) string
			truths  func(a, b minutes) minutes
		}{
			{func(at string) string { return fmt.Sprintf("%s above[%g]", read(at, "temperature"), low) },
				func(a, _ minutes) minutes { return a.test(above) }},
			{func(at string) string { return fmt.Sprintf("%s between[%g, %g]", read(at, "temperature"), low, low+1) },
				func(a, _ minutes) minutes { return a.test(within) }},
			{func(at string) string {
				return fmt.Sprintf("%s between[%g, %g] not", read(at, "temperature"), low, low+1)
			},
				func(a, _ minutes) minutes { return a.test(within).not() }},
			{func(at string) string {
				return fmt.Sprintf("%s above[%g] fork %s above[%[2]g] union and", read(at, "temperature"), low, read(at, "humidity"))
			}, func(a, b minutes) minutes { return a.test(above).and(b.test(above)) }},
			{func(at string) string {
				return fmt.Sprintf("%s above[%g] fork %s at_most[%[2]g] union or", read(at, "temperature"), low, read(at, "humidity"))
			}, func(a, b minutes) minutes { return a.test(above).not().and(b.test(above)).not() }},
		}
		regions := map[string]*say.Regions{}
		for k := 0; k < len(w.site.Sensors); k += 2 {
			name := w.site.Sensors[k].Place
			at, a, b := "filter_location["+name+"]", w.minutes(w.site.Sensors[k], start, w.now), w.minutes(w.site.Sensors[k+1], start, w.now)
			expect := func(program string, known []float64, value func() float64) {
				switch got := ask(t, p, program, w.now, plan.Asker{}); {
				case len(known) == 0:
				case got.Number == nil || math.Abs(*got.Number-value()) > 1e-6:
					t.Errorf("seed %d: %s: got %s, want %g", seed, program, outline(got), value())
				}
			}
			known := slices.Sorted(slices.Values(a.known()))
			expect(read(at, "temperature")+" max", known, func() float64 { return slices.Max(known) })
			expect(read(at, "temperature")+" min", known, func() float64 { return known[0] })
			expect(read(at, "temperature")+" mean", known, func() float64 { return sum(known) / float64(len(known)) })
			expect(read(at, "temperature")+" median", known, func() float64 { return known[(len(known)-1)/2] })
			for _, c := range conditions {
				truths := c.truths(a, b)
				expect(c.program(at)+" duration", truths.known(), func() float64 { return 60 * sum(truths.known()) })
				expect(c.program(at)+" count_times", truths.known(), func() float64 { return sum(slices.Compact(truths.known())) })
				for quantifier, want := range map[string]frame.Verdict{" ever": truths.ever(), " always": truths.always()} {
					if got := ask(t, p, c.program(at)+quantifier, w.now, plan.Asker{}); got.Verdict != want {
						t.Errorf("seed %d: %s%s: got %s, want %s", seed, c.program(at), quantifier, got.Text, want)
					}
					verdicts[want]++
					all := c.program("") + quantifier + " which"
					if regions[all] == nil {
						regions[all] = &say.Regions{}
					}
					region := map[frame.Verdict]*[]string{frame.Yes: &regions[all].Yes, frame.No: &regions[all].No, frame.Undecided: &regions[all].Undecided}[want]
					*region = append(*region, name)
				}
			}
		}
		for program, want := range regions {
			got := ask(t, p, program, w.now, plan.Asker{}).Regions
			if !slices.Equal(got.No, want.No) || !slices.Equal(got.Undecided, want.Undecided) || len(got.Yes) != len(want.Yes) {
				t.Errorf("seed %d: %s: got %v, want %v", seed, program, got, want)
			}
		}
	}
	for _, verdict := range []frame.Verdict{frame.Yes, frame.No, frame.Undecided} {
		if verdicts[verdict] < 100 {
			t.Errorf("only %d cases were %s", verdicts[verdict], verdict)
		}
	}
}
