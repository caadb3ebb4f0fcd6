//go:build libtorch

package nn

import (
	"slices"
	"testing"
)

func TestHardest(t *testing.T) {
	if got, want := hardest([]int{7, 3, 9, 5}, []float64{0.1, 2, 0, 0.5}, 2), []int{3, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
