package frame

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"askcity/sensors"
)

// An Axis cuts time into buckets. With no Period it has one: a span, or an instant.
type Axis struct {
	Period    Period
	Span      sensors.Span
	Buckets   []Bucket
	Stretches []Stretch // all the time that belongs to any bucket, in order
	Closed    bool      // a reading taken at the very end of the span belongs to it
}

// A Bucket is one column of a frame.
type Bucket struct {
	sensors.Span              // the whole period; of a cycle, its first occasion
	Key          int64        // the same for the same bucket of any axis, and rising along one
	Length       sensors.Time // of its stretches
	Stretches    int
	Cut          bool // the span takes in only part of the period, at each occasion
}

// A Stretch is unbroken time that belongs to one bucket.
type Stretch struct {
	sensors.Span
	Bucket int
}

// Instant returns the axis of one moment.
func Instant(at sensors.Time) *Axis {
	span := sensors.Span{Start: at, End: at}
	return NewAxis(span, []sensors.Span{span}, "", nil)
}

// NewAxis cuts some parts of a span, which are in order, by the calendar of a zone. A period that
// none of them reaches has no bucket. This is the one place where time is cut into buckets.
func NewAxis(span sensors.Span, parts []sensors.Span, period Period, zone *time.Location) *Axis {
	a := &Axis{Period: period, Span: span, Closed: span.Start == span.End}
	if period == "" {
		a.Buckets = []Bucket{{Span: span}}
		for _, part := range parts {
			a.add(part, 0)
		}
		return a
	}
	var around sensors.Span
	bucket := -1
	for _, part := range parts {
		for part.Start < part.End {
			if bucket < 0 || part.Start >= around.End {
				around = period.Around(part.Start, zone)
				bucket = a.open(around, zone)
			}
			end := min(part.End, around.End)
			a.add(sensors.Span{Start: part.Start, End: end}, bucket)
			part.Start = end
		}
	}
	if period.Cyclic() {
		met := slices.Clone(a.Buckets)
		slices.SortFunc(a.Buckets, func(x, y Bucket) int { return cmp.Compare(x.Key, y.Key) })
		for i, s := range a.Stretches {
			a.Stretches[i].Bucket, _ = a.Find(met[s.Bucket].Key)
		}
	}
	return a
}

// open returns the bucket of an occasion of the period, which is a new one unless a cycle has come round.
func (a *Axis) open(occasion sensors.Span, zone *time.Location) int {
	b := Bucket{Span: occasion, Key: int64(occasion.Start), Cut: occasion.Start < a.Span.Start || occasion.End > a.Span.End}
	if a.Period.Cyclic() {
		b.Key = int64(a.Period.placeInCycle(occasion.Start.In(zone)))
		if i := slices.IndexFunc(a.Buckets, func(met Bucket) bool { return met.Key == b.Key }); i >= 0 {
			a.Buckets[i].Cut = a.Buckets[i].Cut && b.Cut
			return i
		}
	}
	a.Buckets = append(a.Buckets, b)
	return len(a.Buckets) - 1
}

// Find returns the bucket that has a key.
func (a *Axis) Find(key int64) (int, bool) {
	return slices.BinarySearchFunc(a.Buckets, key, func(b Bucket, key int64) int { return cmp.Compare(b.Key, key) })
}

func (a *Axis) add(span sensors.Span, bucket int) {
	a.Stretches = append(a.Stretches, Stretch{span, bucket})
	a.Buckets[bucket].Length += span.End - span.Start
	a.Buckets[bucket].Stretches++
}

// Reach returns the span that readings are needed for: that of the stretches, with the closing instant.
func (a *Axis) Reach() sensors.Span {
	if len(a.Stretches) == 0 {
		return sensors.Span{Start: a.Span.End, End: a.Span.End}
	}
	reach := sensors.Span{Start: a.Stretches[0].Start, End: a.Stretches[len(a.Stretches)-1].End}
	if a.Closed && reach.End == a.Span.End {
		reach.End++
	}
	return reach
}

// after returns the index of the first stretch that ends after a time.
func (a *Axis) after(t sensors.Time) int {
	return sort.Search(len(a.Stretches), func(i int) bool { return a.Stretches[i].End > t })
}

// Holds reports whether one stretch takes in the whole of a span.
func (a *Axis) Holds(span sensors.Span) bool {
	i := a.after(span.Start)
	return i < len(a.Stretches) && a.Stretches[i].Start <= span.Start && span.End <= a.Stretches[i].End
}

// FirstFrom returns the first moment from a time on that belongs to any bucket, or else that time.
func (a *Axis) FirstFrom(t sensors.Time) sensors.Time {
	if i := a.after(t); i < len(a.Stretches) {
		return max(t, a.Stretches[i].Start)
	}
	return t
}

// Touching calls visit with the bucket of each stretch that a span reaches into.
func (a *Axis) Touching(span sensors.Span, visit func(bucket int)) {
	for i := a.after(span.Start); i < len(a.Stretches) && a.Stretches[i].Start < span.End; i++ {
		visit(a.Stretches[i].Bucket)
	}
}

// Within returns, for each bucket of a coarser axis, which of this one's start in it.
func (a *Axis) Within(coarser *Axis) [][]int {
	groups, placed := make([][]int, len(coarser.Buckets)), make([]bool, len(a.Buckets))
	if coarser.Period == "" {
		for i := range a.Buckets {
			groups[0] = append(groups[0], i)
		}
		return groups
	}
	for _, s := range a.Stretches {
		if i := coarser.after(s.Start); !placed[s.Bucket] && i < len(coarser.Stretches) {
			group := coarser.Stretches[i].Bucket
			groups[group], placed[s.Bucket] = append(groups[group], s.Bucket), true
		}
	}
	return groups
}

// Intersect returns the time that two ordered lists of spans share.
func Intersect(a, b []sensors.Span) []sensors.Span {
	var shared []sensors.Span
	for len(a) > 0 && len(b) > 0 {
		if both := (sensors.Span{Start: max(a[0].Start, b[0].Start), End: min(a[0].End, b[0].End)}); both.Start < both.End {
			shared = append(shared, both)
		}
		if a[0].End < b[0].End {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return shared
}

// Subtract returns the time of one ordered list of spans that is not in another.
func Subtract(a, b []sensors.Span) []sensors.Span {
	rest := []sensors.Span{{Start: sensors.Dawn, End: sensors.Forever}}
	for _, span := range b {
		rest[len(rest)-1].End = span.Start
		rest = append(rest, sensors.Span{Start: span.End, End: sensors.Forever})
	}
	return Intersect(a, rest)
}
