// Package frame is the planner's one value and its algebra. A Frame is places by a time axis, with
// a Cell at each crossing. Where the axis is a sensor's own steps, a row is a Line instead, which is
// worked on a stretch at a time. The package has no English and does no I/O.
package frame

import (
	"math"

	"askcity/sensors"
)

// MaxCells is the most cells that a frame may have.
const MaxCells = 1_000_000

// A Frame has a row for each place and a column for each bucket of its axis.
type Frame struct {
	Axis  *Axis
	Cells []Cell // a row after another
}

// New returns a frame of so many rows, whose cells are still to be set.
func New(axis *Axis, rows int) *Frame { return &Frame{axis, make([]Cell, rows*len(axis.Buckets))} }

// Row returns a row's cells, which may be written to.
func (f *Frame) Row(i int) []Cell {
	n := len(f.Axis.Buckets)
	return f.Cells[i*n : (i+1)*n : (i+1)*n]
}

// Line returns a row as a value over time. A bucket that lacks a value is a gap or, among truths, Unclear.
func (f *Frame) Line(i int, truths bool) Line {
	var line Line
	row := f.Row(i)
	for _, s := range f.Axis.Stretches {
		c := row[s.Bucket]
		switch {
		case c.Doubt.Has(Empty):
			c.Value = Excused
		case c.Lacking():
			if line.Doubt |= c.Doubt; !truths {
				continue
			}
			c.Value = Unclear
		}
		line.Pieces = append(line.Pieces, sensors.Piece{Reading: sensors.Reading{Time: s.Start, Value: c.Value}, From: s.Start, Until: s.End})
	}
	return line
}

// UpTo lists the indexes below n, as of all the rows of a frame.
func UpTo(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// A Cell is one value, with the bounds within which accuracy and gaps leave the true one.
// A truth is a cell too: [1, 1], [0, 0] or [0, 1].
type Cell struct {
	Value     float64 // NaN where nothing is known
	Low, High float64
	Coverage  float64 // the share of its time that readings were in force for
	Witness   Witness
	Doubt     Doubt
}

// A Witness is the reading, the spell or the bucket that a cell's value comes from.
type Witness struct {
	sensors.Span       // a reading's starts when it was taken
	Row          int32 // of the input, where places were combined
	Set          bool
}

// A Doubt is a set of reasons for which a cell is unknown or inexact.
type Doubt uint32

// The doubts.
const (
	Silent      Doubt = 1 << iota // no reading was in force
	Future                        // the time is still to come
	Unreachable                   // a sensor could not be asked
	Gaps                          // readings leave out part of the time
	Thin                          // they cover too little of a bucket or a rolling window to give it a value
	Cut                           // the bucket is cut by now or by the span
	Partial                       // the value lacks some of its parts
	Short                         // gaps leave a bucket's total only a lower bound
	LeftOut                       // it was computed over buckets, of which some can't be told
	Empty                         // a mask leaves none of the time
	Split                         // a place's sensors disagree
	TooClose                      // the sensors' accuracy leaves it open
	Unlike                        // it rests on sensors that report at only one of two times
	NoUnit                        // a sensor's unit is not known, or doesn't convert
	NoHistory                     // there is too little history to set a band
	NoPrice                       // no price applies to some of the time
	Coarse                        // a meter is read too seldom to tell the span from the rest
	Implausible                   // a meter made a step that no meter could
	Undefined                     // it divides by zero, or correlates what never changes
	Unmeasured                    // a place lacks one of the things that it rests on
	Vague                         // detections say too little
	Untracked                     // objects are not followed from frame to frame
	NoRule                        // a site's rules derive no one result
)

// Has reports whether any of some doubts is in the set.
func (d Doubt) Has(some Doubt) bool { return d&some != 0 }

// Unknown returns a cell with no value.
func Unknown(why Doubt) Cell {
	return Cell{Value: math.NaN(), Low: math.Inf(-1), High: math.Inf(1), Doubt: why}
}

// Around returns a cell for a value that may be off by a margin.
func Around(value, margin float64) Cell {
	return Cell{Value: value, Low: Shift(value, -margin), High: Shift(value, margin), Coverage: 1}
}

// Known reports whether anything was seen.
func (c Cell) Known() bool { return !math.IsNaN(c.Value) }

// Lacking reports whether the cell has no value to give: none at all, or only part of one.
func (c Cell) Lacking() bool { return !c.Known() || c.Doubt.Has(Partial|Thin) }

// Open reports whether gaps leave the value unbounded on a side.
func (c Cell) Open() bool { return math.IsInf(c.High-c.Low, 0) }

// Accuracy returns how far off the sensors may have put the value, leaving aside any gaps.
func (c Cell) Accuracy() float64 {
	if margin := min(c.High-c.Value, c.Value-c.Low); !math.IsInf(margin, 0) {
		return margin
	}
	return 0
}

// Map applies a function that only rises, or only falls.
func (c Cell) Map(f func(float64) float64) Cell {
	if c.Known() {
		a, b := f(c.Low), f(c.High)
		c.Value, c.Low, c.High = f(c.Value), min(a, b), max(a, b)
	}
	return c
}

// A Verdict is a three-way truth value. The zero Verdict is none: the answer is a value.
type Verdict string

// The verdicts.
const (
	Yes       Verdict = "yes"
	No        Verdict = "no"
	Undecided Verdict = "undecided"
)

// Opposite swaps yes and no.
func (v Verdict) Opposite() Verdict {
	switch v {
	case Yes:
		return No
	case No:
		return Yes
	}
	return v
}

// Verdict reads a truth.
func (c Cell) Verdict() Verdict { return VerdictOf(c.Value) }

// VerdictOf reads the value of a truth's cell or piece.
func VerdictOf(value float64) Verdict {
	switch value {
	case True:
		return Yes
	case False:
		return No
	}
	return Undecided
}

// Deciding returns the cell as a truth. Once decided, only a cut is left of its doubts.
func (c Cell) Deciding(verdict Verdict) Cell {
	switch verdict {
	case Yes:
		c.Value, c.Low, c.High, c.Doubt = True, True, True, c.Doubt&Cut
	case No:
		c.Value, c.Low, c.High, c.Doubt = False, False, False, c.Doubt&Cut
	default:
		c.Value, c.Low, c.High = math.NaN(), False, True
	}
	return c
}

// Tidy drops the rounding error of a sum, so that the mean of a steady 21.3 is 21.3.
func Tidy(value float64) float64 {
	if size := math.Abs(value); size < 1e-3 || size > 1e6 {
		return value
	}
	return math.RoundToEven(value*1e9) / 1e9
}

// Shift moves a value by an accuracy, so that 20.1 less 0.1 is 20 and not just above it.
func Shift(value, by float64) float64 {
	if by == 0 {
		return value
	}
	return Tidy(value + by)
}
