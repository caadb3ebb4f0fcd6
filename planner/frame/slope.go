package frame

import (
	"math"
	"slices"
)

// Slope returns the Theil–Sen slope of a row's whole buckets, per millisecond, with Sen's 95%
// interval as its bounds. With a cycle above 1, only buckets a multiple of that many apart are
// compared, so that the seasons make no trend.
func Slope(row []Cell, axis *Axis, cycle int) Cell {
	var slopes []float64
	var variance float64 // of Kendall's S
	whole, asked := 0, 0
	var doubt Doubt
	for phase := range cycle {
		var n float64
		for i := phase; i < len(row); i += cycle {
			if !row[i].Doubt.Has(Cut | Empty) {
				asked++
			}
			if !row[i].Whole() {
				doubt |= row[i].Doubt &^ (Cut | Empty)
				continue
			}
			whole, n = whole+1, n+1
			for j := phase; j < i; j += cycle {
				if row[j].Whole() {
					slopes = append(slopes, (row[i].Value-row[j].Value)/float64(axis.Buckets[i].Start-axis.Buckets[j].Start))
				}
			}
		}
		variance += n * (n - 1) * (2*n + 5) / 18
	}
	const fewest = 3
	if len(slopes) < fewest || 2*whole < asked {
		return Unknown(doubt | Gaps)
	}
	slices.Sort(slopes)
	n := len(slopes)
	beyond := max(0, int((float64(n)-1.96*math.Sqrt(variance))/2))
	c := Cell{Value: (slopes[(n-1)/2] + slopes[n/2]) / 2, Low: slopes[beyond], High: slopes[n-1-beyond], Coverage: float64(whole) / float64(asked)}
	if whole < asked {
		c.Doubt = LeftOut
	}
	return c
}
