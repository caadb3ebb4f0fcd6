package approx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"askcity/models/window"
	"askcity/sensors"
)

// A site's window has readingSteps equal steps. At each, a sensor gives the share of the step
// in which it was silent, and its least, greatest, mean and last readings and their advance.
const (
	readingSteps    = 12
	readingFeatures = 6
)

// The revisions of a window's steps. A network is given those that it learnt from.
const (
	endsExcluded = iota // a reading between two steps is the later one's, and a step is at least 1 s
	endsIncluded        // it is the earlier one's, and a question about now sees only now
)

// Readings is a question about a site, and the part of its history that the answer depends on.
type Readings struct {
	Sensors  []Sensor
	Lookback time.Duration // how far before now it reads
	Numeric  bool          // the answer is a number, and not a verdict
	Revision int           // how the window is cut into steps; Sample sets it
}

// A Sensor is what an approximator relies on in a sensor.
type Sensor struct{ ID, Place, Quantity, Unit string }

// A Summariser reduces sensors over a span, as a sensors.History does.
type Summariser func(context.Context, sensors.Query) ([]sensors.Summary, error)

// Sample labels a site's history once for each of some moments, given in order of time: at that
// moment or before the next. rules spells out all that the answer depends on besides readings.
// exact returns the answer at a moment: a number, or 1 for yes and 0 for no, or NaN for undecided.
func Sample(ctx context.Context, rules string, readings Readings, summarise Summariser, moments []sensors.Time, exact func(sensors.Time) (float64, error)) (*Dataset, error) {
	config, _ := readings.arrange()
	if len(readings.Sensors) == 0 || len(moments)*config.Inputs() > maxNumbers {
		return nil, fmt.Errorf("a network cannot learn from %d sensors at %d moments", len(readings.Sensors), len(moments))
	}
	readings.Revision = endsIncluded
	d := &Dataset{card: Card{Rules: rules, Readings: &readings}, config: config, stride: readingSteps}
	var kept []sensors.Time
	for _, at := range stagger(moments) {
		answer, err := exact(at)
		if err != nil {
			return nil, err
		}
		switch {
		case !readings.Numeric:
			d.labels = append(d.labels, indicator(answer == 1), indicator(answer == 0))
		case math.IsNaN(answer):
			continue
		default:
			d.labels = append(d.labels, float32(answer))
		}
		features, err := readings.features(ctx, summarise, at)
		if err != nil {
			return nil, err
		}
		d.frames, kept = append(d.frames, features...), append(kept, at)
		earliest, _ := slices.BinarySearch(kept, at.Add(-readings.Lookback))
		d.overlap = max(d.overlap, len(kept)-1-earliest)
	}
	measured := slices.Repeat([]bool{false, true, true, true, true, true}, config.Features/readingFeatures)
	if err := d.finish(measured); err != nil {
		return nil, err
	}
	d.card.Readout = readout{Kind: Class, Classes: []string{Yes, No}, Subjects: []subject{{"verdict", []int{0, 1}}}}
	if readings.Numeric {
		training, _, _ := d.split()
		d.card.Readout = readout{Kind: Number, Subjects: []subject{{"value", []int{0}}}, Scale: scaleOf(d.labels[:training.to], 1)}
		standardise(d.labels, []scale{d.card.Readout.Scale})
	}
	return d, nil
}

// stagger moves each moment a different part of the way to the next. Questions come at any time,
// but evenly spaced moments can keep step with the readings, and then neither training nor the
// scores would meet any other time. Multiples of the golden ratio cover every part evenly.
func stagger(moments []sensors.Time) []sensors.Time {
	staggered := slices.Clone(moments)
	for i := range len(moments) - 1 {
		_, share := math.Modf(float64(i) * math.Phi)
		staggered[i] += sensors.Time(share * float64(moments[i+1]-moments[i]))
	}
	return staggered
}

func indicator(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

// arrange makes each sensor a member and each place a group. It returns where in a member's
// features each sensor's lie: every quantity has its own.
func (r *Readings) arrange() (config window.Config, offsets []int) {
	places, channels := numbering[string]{}, numbering[[2]string]{}
	for _, sensor := range r.Sensors {
		place, _ := places.of(sensor.Place)
		channel, _ := channels.of([2]string{sensor.Quantity, sensor.Unit})
		config.GroupOf, offsets = append(config.GroupOf, place), append(offsets, channel*readingFeatures)
	}
	config.Steps, config.Features, config.Groups, config.Whole = readingSteps, len(channels)*readingFeatures, len(places), 2
	if r.Numeric {
		config.Whole, config.Regression = 1, true
	}
	return config, offsets
}

func (r *Readings) fits(config window.Config) bool {
	own, _ := r.arrange()
	known := r.Revision == endsExcluded || r.Revision == endsIncluded
	return known && own.Features == config.Features && own.Inputs() == config.Inputs()
}

// step returns the span of one step of the window that ends at a moment. The window at the very
// time of a reading must be like those just after it, or it is a rare shape that training misses.
func (r *Readings) step(step int, now sensors.Time) sensors.Span {
	length := max(r.Lookback/readingSteps, time.Second).Truncate(time.Millisecond)
	start := now.Add(time.Duration(step-readingSteps) * length)
	end := start.Add(length)
	switch {
	case r.Revision == endsExcluded && end < now:
		return sensors.Span{Start: start, End: end}
	case r.Revision == endsExcluded:
		return sensors.Span{Start: start, End: end + 1}
	case r.Lookback == 0:
		return sensors.Span{Start: now, End: now + 1}
	case step == 0:
		return sensors.Span{Start: start, End: end + 1}
	}
	return sensors.Span{Start: start + 1, End: end + 1}
}

// features returns the window that ends at a moment, not yet standardised.
func (r *Readings) features(ctx context.Context, summarise Summariser, now sensors.Time) ([]float32, error) {
	config, offsets := r.arrange()
	none := float32(math.NaN())
	features := slices.Repeat([]float32{0, none, none, none, none, none}, config.Inputs()/readingFeatures)
	query := sensors.Query{Now: now}
	for _, sensor := range r.Sensors {
		query.Sensors = append(query.Sensors, sensor.ID)
	}
	for step := range readingSteps {
		query.Span = r.step(step, now)
		length := min(query.Span.End, now).Sub(query.Span.Start)
		summaries, err := summarise(ctx, query)
		if err != nil {
			return nil, err
		}
		for i, s := range summaries {
			own := features[(step*len(r.Sensors)+i)*config.Features+offsets[i]:]
			silence, mean := indicator(s.Count == 0), s.Last.Value // of an instant
			if length > 0 {
				silence, mean = float32(max(1-s.Covered.Seconds()/length.Seconds(), 0)), s.Integral/s.Covered.Seconds()
			}
			own[0] = silence
			if s.Count > 0 {
				for j, v := range [...]float64{s.Min.Value, s.Max.Value, mean, s.Last.Value, s.Advance} {
					own[1+j] = float32(v)
				}
			}
		}
	}
	return features, nil
}

// Check returns ErrStale unless the rules and the sensors are those that the approximator learnt.
func (a *Approximator) Check(rules string, present []Sensor) error {
	switch {
	case a.Card.Readings == nil:
		return errors.New("the approximator reads a stream, not a site's history")
	case rules != a.Card.Rules:
		return fmt.Errorf("%w: its rules have changed", ErrStale)
	case !slices.Equal(present, a.Card.Readings.Sensors):
		return fmt.Errorf("%w: its sensors have changed", ErrStale)
	}
	return nil
}

// Estimate answers for a moment of a site's history. The approximator must have passed Check.
func (a *Approximator) Estimate(ctx context.Context, summarise Summariser, now sensors.Time) (Decision, error) {
	features, err := a.Card.Readings.features(ctx, summarise, now)
	if err != nil {
		return Decision{}, err
	}
	standardise(features, a.Card.Scales)
	return a.decide(features)[0], nil
}
