package approx

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"askcity/sensors"
)

const rampInterval = 10 * time.Minute

var rampStart = sensors.At(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))

// ramp returns a question about a sensor that reads 0, 1, 2 and so on, and the readings' times.
func ramp(lookback time.Duration, revision int) (Readings, Summariser, []sensors.Time) {
	history := sensors.NewMemory(&sensors.Catalogue{
		Zone: time.UTC, Places: []sensors.Place{{Name: "Lab"}},
		Sensors: []sensors.Sensor{{ID: "lab", Place: "Lab", Quantity: "temperature", Unit: "°C", Interval: rampInterval}},
	})
	times := make([]sensors.Time, 400)
	for i := range times {
		times[i] = rampStart.Add(time.Duration(i) * rampInterval)
		history.Add("lab", sensors.Reading{Time: times[i], Value: float64(i)})
	}
	return Readings{Sensors: []Sensor{{ID: "lab"}}, Lookback: lookback, Numeric: true, Revision: revision}, history.Summarise, times
}

func TestAWindowAtAReadingIsLikeOneJustAfter(t *testing.T) {
	for _, lookback := range []time.Duration{0, time.Hour, 2 * time.Hour, 6 * time.Hour} {
		readings, summarise, times := ramp(lookback, endsIncluded)
		at, err := readings.features(t.Context(), summarise, times[100])
		check(t, err)
		after, err := readings.features(t.Context(), summarise, times[100].Add(time.Second))
		check(t, err)
		if diff := cmp.Diff(at, after, cmpopts.EquateApprox(0, 0.01)); diff != "" {
			t.Errorf("over %v (-at +after):\n%s", lookback, diff)
		}
	}
}

func TestFirstStepOfAWindow(t *testing.T) {
	for _, c := range []struct {
		lookback time.Duration
		revision int
		want     []float32 // silence, least, greatest, mean, last, advance
	}{
		{2 * time.Hour, endsExcluded, []float32{0, 88, 88, 88, 88, 1}},
		{2 * time.Hour, endsIncluded, []float32{0, 88, 89, 88, 89, 1}},
		{0, endsExcluded, []float32{0, 99, 99, 99, 99, 0}},
		{0, endsIncluded, []float32{0, 100, 100, 100, 100, 0}},
	} {
		readings, summarise, times := ramp(c.lookback, c.revision)
		features, err := readings.features(t.Context(), summarise, times[100])
		check(t, err)
		if got := features[:readingFeatures]; !cmp.Equal(got, c.want, cmpopts.EquateApprox(0, 1e-3)) {
			t.Errorf("over %v in revision %d: got %v, want %v", c.lookback, c.revision, got, c.want)
		}
	}
}

func TestSampleLabelsEveryTimeBetweenReadings(t *testing.T) {
	readings, summarise, times := ramp(time.Hour, endsIncluded)
	var byMinute [rampInterval / time.Minute]int
	_, err := Sample(t.Context(), "", readings, summarise, times, func(at sensors.Time) (float64, error) {
		if at > times[len(times)-1] {
			t.Errorf("%v is after the last moment", at)
		}
		byMinute[at.Sub(rampStart)%rampInterval/time.Minute]++
		return 0, nil
	})
	check(t, err)
	for minute, count := range byMinute {
		if count < len(times)/len(byMinute)*3/4 {
			t.Errorf("%d of %d moments are %d minutes after a reading", count, len(times), minute)
		}
	}
}
