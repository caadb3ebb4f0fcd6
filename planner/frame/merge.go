package frame

import (
	"math"
	"slices"
	"sync"

	"askcity/sensors"
)

// A Blend is how the values of several places make one.
type Blend string

// The blends. All but Sum go by the places that have a value at the time.
const (
	Average Blend = "mean"
	Heading Blend = "bearing" // the mean of angles
	Sum     Blend = "sum"     // which needs them all
	Highest Blend = "max"
	Lowest  Blend = "min"
)

// A partial is a stretch with the values of some lines taken together.
type partial struct {
	sensors.Piece
	north float64 // of angles, whose Value is the east part
	lines int
}

// Merge blends lines at each moment.
func Merge(lines []Line, blend Blend, amounts bool) Line {
	if len(lines) == 1 {
		return lines[0]
	}
	add := func(x, y float64) float64 { return x + y }
	switch blend {
	case Highest:
		add, amounts = math.Max, false
	case Lowest:
		add, amounts = math.Min, false
	}
	sums := combine(lines, blend == Heading, amounts, add)
	defer partialLists.Put(sums)
	out := derived(len(*sums), lines...)
	for _, p := range *sums {
		switch {
		case blend == Sum && p.lines < len(lines):
			continue
		case blend == Average:
			p.Value /= float64(p.lines)
		case blend == Heading:
			p.Value = bearing(p.Value, p.north)
		}
		p.Value = Tidy(p.Value)
		out.Pieces = append(out.Pieces, p.Piece)
	}
	return out.closed()
}

// A Poll says which verdicts some places have at a moment.
type Poll uint8

// What a poll can find.
const (
	SomeFail Poll = 1 << iota
	SomeUnclear
	SomeHold
	SomeSilent
	Polls // how many different ones there are
)

// MergeTruths combines truths by a table, which has a value for each poll. What is left unclear for
// lack of a reading stays a gap, and a line has no say where it is excused. It overwrites the lines.
func MergeTruths(lines []Line, table []float64) Line {
	for _, line := range lines {
		line.Map(func(truth float64) float64 { return float64(SomeFail << int(2*truth)) })
	}
	either := func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return float64(Poll(x) | Poll(y))
	}
	polls, out := combine(lines, false, false, either), derived(0, lines...)
	defer partialLists.Put(polls)
	for _, p := range *polls {
		if !math.IsNaN(p.Value) {
			poll := Poll(p.Value)
			if p.lines < len(lines) {
				poll |= SomeSilent
			}
			if p.Value = table[poll]; p.Value == Unclear && table[poll&^SomeSilent] != Unclear {
				continue
			}
		} else if p.lines < len(lines) {
			continue
		}
		out.Pieces = Extend(out.Pieces, p.Piece)
	}
	return out.closed()
}

var partialLists = sync.Pool{New: func() any { return new([]partial) }}

// combine adds lines up by halves, so that many that change at different times take no time that
// grows with their square. The result is from partialLists, and is to be put back.
func combine(lines []Line, angles, amounts bool, add func(x, y float64) float64) *[]partial {
	if len(lines) > 1 {
		a, b := combine(lines[:len(lines)/2], angles, amounts, add), combine(lines[len(lines)/2:], angles, amounts, add)
		both := partialLists.Get().(*[]partial)
		*both = appendSums((*both)[:0], *a, *b, amounts, add)
		partialLists.Put(a)
		partialLists.Put(b)
		return both
	}
	var pieces []sensors.Piece
	if len(lines) == 1 {
		pieces = lines[0].Pieces
	}
	list := partialLists.Get().(*[]partial)
	*list = slices.Grow((*list)[:0], len(pieces))[:len(pieces)]
	for i, out := 0, *list; i < len(out); i++ {
		p := &out[i]
		if p.Piece, p.north, p.lines = pieces[i], 0, 1; angles {
			p.Value, p.north = math.Sincos(p.Value * radian)
		}
	}
	return list
}

// appendSums adds up two lists, which it overwrites.
func appendSums(out, a, b []partial, amounts bool, add func(x, y float64) float64) []partial {
	for len(a) > 0 && len(b) > 0 {
		if b[0].From < a[0].From {
			a, b = b, a
		}
		out = append(out, a[0])
		x, y, next := &a[0], &b[0], &out[len(out)-1]
		if x.From < y.From {
			next.Until = min(x.Until, y.From)
		} else {
			next.Until, next.lines, next.north = min(x.Until, y.Until), x.lines+y.lines, x.north+y.north
			if next.Time = lastTaken(&x.Piece, &y.Piece, x.From, next.Until); amounts {
				next.Value = amountIn(&x.Piece, x.From, next.Until) + amountIn(&y.Piece, x.From, next.Until)
			} else {
				next.Value = add(x.Value, y.Value)
			}
			if next.Until < y.Until {
				y.From = next.Until
			} else {
				b = b[1:]
			}
		}
		if next.Until < x.Until {
			x.From = next.Until
		} else {
			a = a[1:]
		}
	}
	return append(append(out, a...), b...)
}

const radian = math.Pi / 180

func bearing(east, north float64) float64 {
	return math.Mod(Tidy(math.Atan2(east, north)/radian+360), 360)
}

// Turn returns the shorter way round for a difference of angles.
func Turn(degrees float64) float64 { return math.Remainder(degrees, 360) }

// Combine blends cells of one bucket. A witness is that of the cell that gave an extreme, and its
// Row that cell's index.
func Combine(cells []Cell, blend Blend) Cell {
	var out Cell
	var heard int
	var missing Doubt
	var north, below, above float64
	for i, c := range cells {
		if !c.Known() {
			missing |= c.Doubt
			continue
		}
		heard++
		out.Coverage += c.Coverage / float64(len(cells))
		out.Doubt |= c.Doubt
		below, above = below+c.Value-c.Low, above+c.High-c.Value
		switch blend {
		case Highest, Lowest:
			if heard == 1 {
				out.Value, out.Low, out.High = c.Value, c.Low, c.High
			}
			// A less accurate sensor may hide the true extreme.
			beats := c.Value > out.Value
			if blend == Highest {
				out.Low, out.High = max(out.Low, c.Low), max(out.High, c.High)
			} else {
				beats, out.Low, out.High = c.Value < out.Value, min(out.Low, c.Low), min(out.High, c.High)
			}
			if heard == 1 || beats || c.Value == out.Value && c.Witness.Start < out.Witness.Start {
				out.Value, out.Witness = c.Value, c.Witness
				out.Witness.Row = int32(i)
			}
		case Heading:
			sin, cos := math.Sincos(c.Value * radian)
			out.Value, north = out.Value+sin, north+cos
		default:
			out.Value += c.Value
		}
	}
	if heard == 0 || missing.Has(Unreachable) && blend != Sum {
		if len(cells) == 0 {
			missing = Unmeasured
		}
		return Unknown(missing)
	}
	switch n := float64(heard); blend {
	case Average:
		out.Value, below, above = out.Value/n, below/n, above/n
	case Heading:
		out.Value, below, above = bearing(out.Value, north), below/n, above/n
	}
	if blend != Highest && blend != Lowest {
		out.Value = Tidy(out.Value)
		out.Low, out.High = Shift(out.Value, -below), Shift(out.Value, above)
	}
	if (blend == Highest || blend == Lowest) && slices.ContainsFunc(cells, func(c Cell) bool { return c.Known() && !c.Doubt.Has(Thin) }) {
		out.Doubt &^= Thin // a place that was heard a little leaves no less known than one that was silent
	}
	if missing &^= Empty; missing != 0 {
		switch out.Doubt |= missing | Gaps; blend {
		case Sum:
			out.High, out.Doubt = math.Inf(1), out.Doubt|Partial
		case Highest:
			out.High = math.Inf(1)
		case Lowest:
			out.Low = math.Inf(-1)
		}
	}
	if len(cells) == 1 {
		out.Witness = cells[0].Witness
	}
	return out
}
