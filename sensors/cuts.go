package sensors

import "math"

// Cuts divide values into classes, for a reader that needs only each one's class. A cut belongs to
// the class above it. Pieces of one class with no gap between them may be joined into one, which has
// the last one's reading. With no cuts, nothing is joined.
type Cuts []float64

// around returns the cuts on either side of a value.
func (c Cuts) around(value float64) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	for _, cut := range c {
		if cut <= value && cut > low {
			low = cut
		} else if cut > value && cut < high {
			high = cut
		}
	}
	return low, high
}

// joinable returns how many readings in a row are of the first one's class, each taken while the last held.
func (c Cuts) joinable(times []Time, values []float64, hold Time) int {
	low, high := c.around(values[0])
	stale, times := times[0], times[:len(values)]
	for n, value := range values {
		if !(value >= low && value < high) || times[n] > stale {
			return max(n, 1)
		}
		stale = times[n] + hold
	}
	return len(values)
}

// join reports whether all the values from one up to another are of one class.
func (c Cuts) join(least, most float64) bool {
	_, high := c.around(least)
	return c != nil && most < high
}
