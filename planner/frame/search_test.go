package frame

import (
	"math/rand/v2"
	"slices"
	"testing"

	"askcity/sensors"
)

func TestBeforeCountsEvenAndUnevenPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 500 {
		var pieces []sensors.Piece
		var at sensors.Time
		for range trial % 12 {
			length, gap := sensors.Time(5), sensors.Time(0)
			if random.IntN(4) == 0 {
				length, gap = sensors.Time(1+random.IntN(20)), sensors.Time(random.IntN(3))
			}
			pieces, at = append(pieces, sensors.Piece{From: at, Until: at + length}), at+length+gap
		}
		want := 0
		for time := sensors.Time(-1); time < at+9; time++ {
			if want < len(pieces) && pieces[want].From < time {
				want++
			}
			if got := before(pieces, time); got != want {
				t.Fatalf("%d of %v start before %d, want %d", got, pieces, time, want)
			}
		}
		if got := before(pieces, sensors.Forever); got != len(pieces) {
			t.Fatalf("%d of %v start before the end of time", got, pieces)
		}
	}
}

func TestQuantileIsThatOfTheSortedTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 500 {
		var weights []Weight
		var instants []float64
		for range 1 + trial%40 {
			w := Weight{Value: float64(random.IntN(20) - 5), Time: sensors.Time(1 + random.IntN(5))}
			weights, instants = append(weights, w), append(instants, slices.Repeat([]float64{w.Value}, int(w.Time))...)
		}
		slices.Sort(instants)
		for _, percent := range []int{0, 1, 25, 50, 99, 100} {
			want := instants[max(0, (len(instants)*percent+99)/100-1)]
			if got := Quantile(slices.Clone(weights), float64(percent)); got != want {
				t.Fatalf("percentile %d of %v is %g, want %g", percent, weights, got, want)
			}
		}
	}
}
