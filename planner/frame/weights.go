package frame

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"askcity/sensors"
)

// A Weight is how long a line had one value.
type Weight struct {
	Value float64
	Time  sensors.Time
}

// maxWeights is how many different values a tally tells apart. Past it they are rounded, by as
// little as will do, so that memory doesn't grow with the readings. The buckets of a cycle, which are
// all filled at once, have fewer each.
const maxWeights, maxCyclicWeights = 1 << 18, 1 << 15

// weigh adds the time at each value to some weights, in no order and with repeats. It finds a value
// in a small table, from which a clash evicts the older: sensors repeat few values, so this is much
// faster than a map.
func weigh(weights []Weight, part sensors.Span, pieces []sensors.Piece) []Weight {
	const slotBits = 10
	var slots [1 << slotBits]int32 // each is an index in weights, plus one
	slotOf := func(value float64) *int32 {
		bits := math.Float64bits(value)
		return &slots[(bits^bits>>32)*0x9e3779b97f4a7c15>>(64-slotBits)]
	}
	for i := max(0, len(weights)-min(len(slots), 4*len(pieces))); i < len(weights); i++ {
		*slotOf(weights[i].Value) = int32(i + 1)
	}
	for i := range pieces {
		p := &pieces[i]
		if math.IsNaN(p.Value) {
			continue
		}
		value := p.Value + 0 // which makes −0 into 0
		slot := slotOf(value)
		if *slot == 0 || weights[*slot-1].Value != value {
			weights = append(weights, Weight{Value: value})
			*slot = int32(len(weights))
		}
		weights[*slot-1].Time += min(p.Until, part.End) - max(p.From, part.Start)
	}
	return thinned(weights, maxWeights)
}

// thinned leaves at most so many weights, once there are twice as many.
func thinned(weights []Weight, most int) []Weight {
	if len(weights) < 2*most {
		return weights
	}
	weights = distinct(weights)
	for dropped := 28; len(weights) > most; dropped++ {
		for i, w := range weights {
			weights[i].Value = math.Float64frombits((math.Float64bits(w.Value) + 1<<(dropped-1)) >> dropped << dropped)
		}
		weights = distinct(weights)
	}
	return weights
}

// distinct sorts weights by value, and joins those of one value.
func distinct(weights []Weight) []Weight {
	slices.SortFunc(weights, func(a, b Weight) int { return cmp.Compare(a.Value, b.Value) })
	kept := weights[:0]
	for _, weight := range weights {
		if last := len(kept) - 1; last >= 0 && kept[last].Value == weight.Value {
			kept[last].Time += weight.Time
		} else {
			kept = append(kept, weight)
		}
	}
	return kept
}

// Quantile returns the lowest value at or below which a percentage of the time was spent. There is
// at least one weight. It overwrites them.
func Quantile(weights []Weight, percent float64) float64 {
	var total, below sensors.Time
	for _, weight := range weights {
		total += weight.Time
	}
	enough := func(time sensors.Time) bool { return float64(below+time)*100 >= float64(total)*percent }
	for { // a selection, which is quicker than sorting
		pivot := weights[rand.IntN(len(weights))].Value
		lower, higher, under, at := partition(weights, pivot)
		switch {
		case len(lower) > 0 && enough(under):
			weights = lower
		case len(higher) == 0 || enough(under+at):
			return pivot
		default:
			weights, below = higher, below+under+at
		}
	}
}

// partition splits weights about a value. It also returns the time under that value, and at it.
func partition(weights []Weight, pivot float64) (lower, higher []Weight, under, at sensors.Time) {
	low, high := 0, len(weights)
	for i := 0; i < high; {
		switch w := weights[i]; {
		case w.Value < pivot:
			weights[i], weights[low] = weights[low], w
			i, low, under = i+1, low+1, under+w.Time
		case w.Value > pivot:
			high--
			weights[i], weights[high] = weights[high], w
		default:
			i, at = i+1, at+w.Time
		}
	}
	return weights[:low], weights[high:], under, at
}

// KeepPercentile cuts a tally's weights down to the one that a percentile needs.
func (t *Tally) KeepPercentile(percent float64) {
	if len(t.Weights) > 0 {
		t.Weights = []Weight{{Value: Quantile(t.Weights, percent)}}
	}
}
