package parallel

import (
	"errors"
	"slices"
	"testing"
)

func TestEachDoesEveryJobOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		done := make([]int, n)
		err := Each(n, func(i int) error {
			done[i]++
			return nil
		})
		if err != nil || !slices.Equal(done, slices.Repeat([]int{1}, n)) {
			t.Errorf("of %d jobs: %v, %v", n, done, err)
		}
	}
}

func TestEachReturnsAFailure(t *testing.T) {
	failure := errors.New("failed")
	err := Each(1000, func(i int) error {
		if i == 500 {
			return failure
		}
		return nil
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
