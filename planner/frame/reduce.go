package frame

import (
	"math"
	"time"

	"askcity/sensors"
)

// Readings cover a span when they are in force for EnoughCoverage of it, with no gap over LongestGap.
// A calendar bucket or a rolling window needs only BucketCoverage, as in air-quality rules.
const (
	EnoughCoverage = 0.9
	BucketCoverage = 0.75
	LongestGap     = sensors.Time(time.Hour / time.Millisecond)
)

// An Op is a way of reducing time to one number.
type Op string

// The reductions of numbers.
const (
	Min        Op = "min"
	Max        Op = "max"
	Nearest    Op = "nearest"  // the value nearest to Reduction.Of
	Furthest   Op = "furthest" // and furthest from it
	Mean       Op = "mean"
	Loudness   Op = "loudness" // the mean of decibels, by energy
	Bearing    Op = "bearing"  // the mean of angles
	Percentile Op = "percentile"
	Spread     Op = "spread" // the standard deviation
	Extent     Op = "range"  // the highest less the lowest
	Change     Op = "change" // the last less the first
	Swing      Op = "swing"  // the change of an angle
	Total      Op = "total"  // of amounts
	Integral   Op = "integral"
)

// The reductions of truths. Over buckets, Count, Share and Longest count them.
const (
	Duration Op = "duration"
	Share    Op = "share"
	Times    Op = "times"
	Longest  Op = "longest"
	Count    Op = "count"
)

// traits say how gaps can move each reduction.
var traits = map[Op]struct {
	extra    Extra
	floor    bool // what was seen is a lower bound
	ceiling  bool // or an upper one
	steady   bool // a long gap does no more harm than its share of the time
	accrues  bool // it grows with the time
	margins  float64
	ofTruths bool
}{
	Min:        {ceiling: true, margins: 1},
	Max:        {floor: true, margins: 1},
	Nearest:    {extra: Closest, margins: 1},
	Furthest:   {margins: 1},
	Mean:       {steady: true, margins: 1},
	Loudness:   {extra: Energy, steady: true, margins: 1},
	Bearing:    {extra: Components, steady: true, margins: 1},
	Percentile: {extra: Weights, steady: true, margins: 1},
	Spread:     {extra: Squares, steady: true},
	Extent:     {floor: true, margins: 2},
	Change:     {margins: 2},
	Swing:      {margins: 2},
	Total:      {floor: true, steady: true, accrues: true},
	Integral:   {floor: true, steady: true, accrues: true},
	Duration:   {floor: true, accrues: true, ofTruths: true},
	Share:      {steady: true, ofTruths: true},
	Times:      {floor: true, accrues: true, ofTruths: true},
	Longest:    {floor: true, ofTruths: true},
	Count:      {floor: true, accrues: true, ofTruths: true},
}

// Accrues reports whether the result grows with the time, as a total does.
func (op Op) Accrues() bool { return traits[op].accrues }

// OfOneReading reports whether the result is one of the values, as a maximum is.
func (op Op) OfOneReading() bool { return op == Min || op == Max || op == Nearest || op == Furthest }

// OfTruths reports whether it reduces a condition.
func (op Op) OfTruths() bool { return traits[op].ofTruths }

// A Reduction is an Op with its settings.
type Reduction struct {
	Op     Op
	Of     float64 // the percentage of a percentile, or the value that is near or far
	Sudden bool    // one long gap may hide much: a shower, or all that a meter counted across it
}

// Want returns what a tally must keep for the reduction.
func (r Reduction) Want() Want {
	want := Want{Extra: traits[r.Op].extra, Target: r.Of}
	if r.Op.OfTruths() {
		want.Test = &Truths
	}
	return want
}

// Cell reduces a tally over one bucket of an axis. Durations and integrals are by seconds.
func (r Reduction) Cell(t *Tally, axis *Axis, bucket int, margin float64) Cell {
	b, trait := axis.Buckets[bucket], traits[r.Op]
	switch {
	case t.Count > 0 && (!trait.ofTruths || t.Spells.Holds.Visits+t.Spells.Fails.Visits > 0):
	case t.Count > 0:
		return Unknown(TooClose)
	case t.Excused < b.Length, b.Length == 0: // as all of history is, where there is no reading
		return Unknown(Silent)
	case trait.accrues && axis.Period == "":
		return Around(0, 0)
	default:
		return Unknown(Empty)
	}
	value, witness := r.measure(t)
	c := Around(value, trait.margins*margin)
	c.Coverage, c.Witness = t.Coverage(b), witness
	if r.Op == Longest { // it may have gone on through a gap
		c.High = max(c.High, seconds(t.Spells.Holds.LongestVisit))
		if c.High > value {
			c.Doubt |= Gaps
		}
	}
	covered := c.Coverage >= EnoughCoverage && (trait.steady && !r.Sudden || t.LongestGap <= LongestGap)
	if !covered {
		c.Doubt |= Gaps
	}
	if axis.Period != "" {
		if c.Coverage < BucketCoverage {
			c.Doubt |= Thin
		}
		covered = c.Coverage >= EnoughCoverage && (covered || !r.Sudden) || c.Coverage >= BucketCoverage && !trait.accrues
		if !covered && trait.accrues {
			c.Doubt |= Short
		}
	}
	if b.Cut {
		c.Doubt, covered = c.Doubt|Cut, false
	}
	if trait.ofTruths && t.Spells.Unclear > 0 {
		if c.Doubt |= TooClose; r.Op == Share {
			c.High = Tidy(100 * float64(t.Spells.Holds.Time+t.Spells.Unclear) / float64(t.Covered))
		} else {
			covered = false
		}
		if value == 0 { // never, with readings that may have been it, is no answer
			c.Doubt |= Partial
		}
	}
	if !covered {
		c = r.opened(c)
	}
	return c
}

// opened takes away a cell's bounds on the sides to which what was not seen could move it.
func (r Reduction) opened(c Cell) Cell {
	trait := traits[r.Op]
	if !trait.floor || trait.accrues && c.Value < 0 {
		c.Low = math.Inf(-1)
	}
	if !trait.ceiling {
		c.High = math.Inf(1)
	}
	return c
}

func (r Reduction) measure(t *Tally) (float64, Witness) {
	reading := func(x sensors.Reading) (float64, Witness) {
		return x.Value, Witness{Span: sensors.Span{Start: x.Time, End: x.Time}, Set: true}
	}
	covered, value := float64(t.Covered), t.Last.Value // an instant has only the reading
	switch r.Op {
	case Min:
		return reading(t.Min)
	case Max:
		return reading(t.Max)
	case Nearest:
		return reading(sensors.Reading{Time: sensors.Time(t.Extra[1]), Value: t.Extra[0]})
	case Furthest:
		if math.Abs(t.Min.Value-r.Of) > math.Abs(t.Max.Value-r.Of) {
			return reading(t.Min)
		}
		return reading(t.Max)
	case Longest:
		spell := t.Spells.Holds.Longest
		return seconds(spell.End - spell.Start), Witness{Span: spell, Set: spell.End > spell.Start}
	case Mean:
		if covered > 0 {
			value = max(t.Min.Value, min(Tidy(t.Integral/covered), t.Max.Value))
		}
	case Loudness:
		if covered > 0 {
			value = max(t.Min.Value, min(AsDecibels(t.Extra[0]/covered), t.Max.Value))
		}
	case Bearing:
		if covered > 0 {
			value = bearing(t.Extra[0], t.Extra[1])
		}
	case Percentile:
		t.KeepPercentile(r.Of)
		value = t.Weights[0].Value
	case Spread:
		if value = 0; covered > 0 {
			offset := t.Integral/covered - t.First.Value
			value = Tidy(math.Sqrt(max(0, t.Extra[0]/covered-offset*offset)))
		}
	case Extent:
		value = Tidy(t.Max.Value - t.Min.Value)
	case Change:
		value = Tidy(t.Last.Value - t.First.Value)
	case Swing:
		value = Tidy(Turn(t.Last.Value - t.First.Value))
	case Total:
		value = Tidy(t.Sum)
	case Integral:
		value = t.Integral / 1000
	case Duration:
		value = seconds(t.Spells.Holds.Time)
	case Times, Count:
		value = float64(t.Spells.Holds.Visits)
	case Share:
		if value = 100 * t.Spells.Latest; covered > 0 {
			value = Tidy(100 * float64(t.Spells.Holds.Time) / covered)
		}
	}
	return value, Witness{}
}

func seconds(t sensors.Time) float64 { return float64(t) / 1000 }
