package frame

import (
	"cmp"
	"math"
	"slices"

	"askcity/sensors"
)

// A Weight is how long a line had one value.
type Weight struct {
	Value float64
	Time  sensors.Time
}

// maxWeights is how many different values a tally tells apart. Past it they are rounded, by as
// little as will do, so that memory doesn't grow with the readings.
const maxWeights = 1 << 18

// weigh adds the time at each value to some weights, in no order and with repeats. It finds a value
// in a small table, from which a clash evicts the older: sensors repeat few values, so this is much
// faster than a map.
func weigh(weights []Weight, part sensors.Span, pieces []sensors.Piece) []Weight {
	const slotBits = 10
	var slots [1 << slotBits]int32 // each is an index in weights, plus one
	for i := range pieces {
		p := &pieces[i]
		if math.IsNaN(p.Value) {
			continue
		}
		value := p.Value + 0 // which makes −0 into 0
		bits := math.Float64bits(value)
		slot := &slots[(bits^bits>>32)*0x9e3779b97f4a7c15>>(64-slotBits)]
		if *slot == 0 || weights[*slot-1].Value != value {
			weights = append(weights, Weight{Value: value})
			*slot = int32(len(weights))
		}
		weights[*slot-1].Time += min(p.Until, part.End) - max(p.From, part.Start)
	}
	if len(weights) < 2*maxWeights {
		return weights
	}
	weights = distinct(weights)
	for dropped := 28; len(weights) > maxWeights; dropped++ {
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
	weights = distinct(weights)
	var total, reached float64
	for _, weight := range weights {
		total += float64(weight.Time)
	}
	for _, weight := range weights {
		if reached += float64(weight.Time); reached*100 >= total*percent {
			return weight.Value
		}
	}
	return weights[len(weights)-1].Value
}

// KeepPercentile cuts a tally's weights down to the one that a percentile needs.
func (t *Tally) KeepPercentile(percent float64) {
	if len(t.Weights) > 0 {
		t.Weights = []Weight{{Value: Quantile(t.Weights, percent)}}
	}
}
