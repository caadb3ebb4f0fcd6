package approx

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"askcity/models/window"
)

var roughly = cmpopts.EquateApprox(0, 1e-6)

func TestReadouts(t *testing.T) {
	outputs, all := []float32{0.4, 0.9, 0.2}, []subject{{Outputs: []int{0, 1, 2}}}
	for _, c := range []struct {
		readout readout
		want    Decision
	}{
		{readout{Kind: Any, Subjects: all}, Decision{Answer: Yes, Value: 1, Confidence: 1 - 0.6*0.1*0.8}},
		{readout{Kind: Labels, Subjects: []subject{{Outputs: []int{2}}}}, Decision{Answer: No, Confidence: 0.8}},
		{readout{Kind: Count, Subjects: all}, Decision{Answer: "1", Value: 1, Confidence: 0.6 * 0.9 * 0.8}},
		{readout{Kind: Class, Subjects: all, Classes: []string{"a", "b", "c"}}, Decision{Answer: "b", Value: 1, Confidence: 0.6 * 0.9}},
		{readout{Kind: Class, Subjects: []subject{{Outputs: []int{-1, 2}}}, Classes: []string{"a", "b"}}, Decision{Answer: None, Value: 2, Confidence: 0.8}},
		{readout{Kind: Number, Subjects: all, Scale: scale{Mean: 20, Deviation: 5}}, Decision{Answer: "22", Value: 22}},
	} {
		if got := c.readout.decide(outputs); !cmp.Equal(got, []Decision{c.want}, roughly) {
			t.Errorf("%s: got %v, want %v", c.readout.Kind, got, c.want)
		}
	}
}

func outcomes(n int, got, want string, confidence float64) []outcome {
	return slices.Repeat([]outcome{{Decision{Answer: got, Confidence: confidence, Sure: confidence > 0.9}, Decision{Answer: want}}}, n)
}

func TestBand(t *testing.T) {
	got := calibrate(Class, slices.Concat(
		outcomes(5000, No, No, 0.99), outcomes(10, No, No, 0.95), outcomes(100, No, No, 0.8),
		// The noes' record does not cover for the doubtful yeses.
		outcomes(30, Yes, Yes, 0.999), outcomes(10, Yes, Yes, 0.97), outcomes(2, Yes, No, 0.97),
		outcomes(minSupport-1, None, None, 1),
	))
	if want := (band{No: 0.95, Yes: 0.999}); !cmp.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := calibrate(Any, slices.Concat(outcomes(5000, No, No, 0.99), outcomes(5, No, Yes, 0.99))); len(got) > 0 {
		t.Errorf("a network that always says no has the band %v", got)
	}
	for off, want := range map[float64]bool{0.3: true, 0.4: false} {
		b := calibrate(Number, []outcome{{number(1 + off), number(1)}, {number(3 - off), number(3)}})
		if b.sure(number(2)) != want {
			t.Errorf("with errors of %v against a deviation of 1, sure is %v", off, !want)
		}
	}
}

func TestScores(t *testing.T) {
	got := score(Any, []Decision{{Answer: Yes}, {Answer: No}, {Answer: No}}, slices.Concat(
		outcomes(8, No, No, 1), outcomes(1, Yes, Yes, 0.6), outcomes(1, No, Yes, 1),
	), 1)
	want := Scores{Moments: 10, Decisions: 10, Accuracy: 0.9, Baseline: 0.8, Balanced: 0.75, Sure: 9, SureWrong: 1}
	if !cmp.Equal(got, want, roughly) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	got = score(Count, []Decision{number(0), number(2)}, []outcome{{number(4), number(4)}, {number(0), number(2)}}, 1)
	if got.SquaredError != 2 || got.BaselineSquaredError != 5 {
		t.Errorf("squared errors are %v and %v, want 2 and 5", got.SquaredError, got.BaselineSquaredError)
	}
	sure := func(value float64) Decision { return Decision{Value: value, Sure: true} }
	got = score(Number, []Decision{number(0)}, []outcome{{sure(1), number(4)}, {sure(5), number(4)}, {number(9), number(0)}}, 1)
	if got.WorstError != 3 {
		t.Errorf("the worst error of a sure number is %v, want 3", got.WorstError)
	}
}

func TestFamiliar(t *testing.T) {
	scales := []scale{scaleOf([]float32{10, 14, float32(math.NaN()), 18}, 1), {Deviation: 1}}
	for features, want := range map[[2]float32]bool{
		{8.1, 0}: true, {19.9, 0}: true, {float32(math.NaN()), 0}: true,
		{7.9, 0}: false, {20.1, 0}: false, {1e30, 0}: false,
		{14, 1}: false, // a feature that never changed in training
	} {
		standardised := features
		if standardise(standardised[:], scales); familiar(standardised[:], scales, window.Config{Steps: 1, Features: 2}) != want {
			t.Errorf("familiar(%v) is %v", features, !want)
		}
	}
}

func TestAnUnseenRhythmIsUnfamiliar(t *testing.T) {
	scales := []scale{{Deviation: 1, High: 1, Flips: 2}}
	for present, want := range map[[6]float32]bool{{1, 1, 0, 0, 1, 1}: true, {1, 0, 1, 0, 1, 0}: false} {
		if familiar(present[:], scales, window.Config{Steps: 6, Features: 1}) != want {
			t.Errorf("familiar(%v) is %v", present, !want)
		}
	}
}
