//go:build libtorch

package nn

import (
	"cmp"
	"slices"
)

// batchesDrawn is how many batches' worth of examples a step chooses from, given Task.Misses.
const batchesDrawn = 4

// hardest returns the count examples with the greatest misses. A rare kind of input adds little
// to a mean loss, so batches drawn evenly leave it with many times the typical error.
func hardest(examples []int, misses []float64, count int) []int {
	ranks := make([]int, len(examples))
	for i := range ranks {
		ranks[i] = i
	}
	slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(misses[b], misses[a]) })
	chosen := make([]int, count)
	for i := range chosen {
		chosen[i] = examples[ranks[i]]
	}
	return chosen
}
