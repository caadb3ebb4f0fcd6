package quantity

import (
	"cmp"
	"slices"
)

// veryShare is the part of a band of history that "very" leaves: of the top quarter, the top twentieth.
const veryShare = 0.2

// intensified returns the band that "very" makes of another. It is not ok unless that lies further out.
func (q Quantity) intensified(b Band) (Band, bool) {
	floor, ceiling := b.floor(), b.ceiling()
	up := floor != nil && (ceiling == nil || b.Direction == Up)
	bound := b.Very
	if bound == nil && b.OfHistory && !b.OfFreeFlow && (floor == nil) != (ceiling == nil) {
		if ceiling == nil && *floor > 50 {
			bound = new(100 - (100-*floor)*veryShare)
		} else if floor == nil && *ceiling < 50 {
			bound = new(*ceiling * veryShare)
		}
	}
	very := b
	very.Name, very.Words, very.Loose, very.Qualifiers, very.Very, very.Source = "very "+b.Name, nil, nil, nil, nil, ""
	switch {
	case bound == nil || !b.Contains(*bound) || *bound == *cmp.Or(floor, ceiling):
		return Band{}, false
	case up && b.Above != nil:
		very.Above = bound
	case up:
		very.From = bound
	case b.Below != nil:
		very.Below = bound
	default:
		very.UpTo = bound
	}
	if i := slices.IndexFunc(q.Bands, very.sameRange); i >= 0 {
		very.Source = q.Bands[i].Source
	}
	return very, true
}

func (b Band) sameRange(other Band) bool {
	same := func(x, y *float64) bool { return x == y || x != nil && y != nil && *x == *y }
	return b.OfHistory == other.OfHistory && b.OfFreeFlow == other.OfFreeFlow && b.Over == other.Over &&
		same(b.Above, other.Above) && same(b.From, other.From) && same(b.Below, other.Below) && same(b.UpTo, other.UpTo)
}
