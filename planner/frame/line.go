package frame

import (
	"cmp"
	"math"
	"sort"

	"askcity/sensors"
)

// A Line is one place's value over a stretch of time, as pieces in order. What lies between two is
// a gap. Where the values are amounts, one counts in the piece that its Time lies in, however it is cut.
type Line struct {
	Pieces []sensors.Piece
	Doubt  Doubt          // why it has gaps, beyond the lack of readings
	Faults []sensors.Span // the gaps in which a meter made a step that no meter could
	Arena  *sensors.Arena // where the pieces of what is made from it go
}

// The values of a truth's pieces. It is Unclear where there are readings that don't decide.
const (
	False   = 0
	Unclear = 0.5
	True    = 1
)

// Excused is the value of time that a mask leaves out, which is no gap. It is a NaN.
var Excused = math.NaN()

// Steady returns a line that has one value throughout a span.
func Steady(span sensors.Span, value float64) Line {
	return Line{Pieces: []sensors.Piece{{Reading: sensors.Reading{Time: span.Start, Value: value}, From: span.Start, Until: span.End}}}
}

// derived starts a line with room for so many pieces, and with the doubts and the arena of those that
// it is made of. It is to be closed before another is started.
func derived(room int, from ...Line) (out Line) {
	for _, line := range from {
		out.Doubt, out.Faults, out.Arena = out.Doubt|line.Doubt, append(out.Faults, line.Faults...), cmp.Or(out.Arena, line.Arena)
	}
	out.Pieces = out.Arena.Open(room)
	return out
}

func (l Line) closed() Line {
	l.Pieces = l.Arena.Close(l.Pieces)
	return l
}

// Map changes each value in place.
func (l Line) Map(f func(float64) float64) Line {
	for i := range l.Pieces {
		if p := &l.Pieces[i]; !math.IsNaN(p.Value) {
			p.Value = f(p.Value)
		}
	}
	return l
}

// DateByStart dates each piece that starts after a time no earlier than its start. One that starts
// as a mask opens, or as one of a blend's sensors falls silent, was not so when its reading was taken.
func (l Line) DateByStart(after sensors.Time) {
	for i := range l.Pieces {
		if p := &l.Pieces[i]; p.From > after {
			p.Time = max(p.Time, p.From)
		}
	}
}

// Clip returns a copy of what lies in a span.
func (l Line) Clip(span sensors.Span) Line {
	rest := l.Pieces[sort.Search(len(l.Pieces), func(i int) bool { return l.Pieces[i].Until > span.Start }):]
	n := before(rest, span.End)
	l.Pieces = l.Arena.Close(appendClipped(l.Arena.Open(n), rest[:n], span))
	l.Faults = Intersect(l.Faults, []sensors.Span{span})
	return l
}

// appendClipped appends pieces that reach into a span, less what lies outside it.
func appendClipped(onto, pieces []sensors.Piece, span sensors.Span) []sensors.Piece {
	if onto = append(onto, pieces...); len(pieces) > 0 {
		first, last := &onto[len(onto)-len(pieces)], &onto[len(onto)-1]
		first.From, last.Until = max(first.From, span.Start), min(last.Until, span.End)
	}
	return onto
}

// before returns how many pieces start before a time. It first guesses that all are as long as the second,
// which unlike the first is seldom clipped.
func before(pieces []sensors.Piece, t sensors.Time) int {
	if len(pieces) < 2 || pieces[1].From >= t {
		if len(pieces) > 0 && pieces[0].From < t {
			return 1
		}
		return 0
	}
	second := &pieces[1]
	guess := int(min(2+(t-1-second.From)/max(second.Until-second.From, 1), sensors.Time(len(pieces))))
	from, to := guess, len(pieces)
	if pieces[guess-1].From >= t {
		from, to = 2, guess-1
	} else if guess == to || pieces[guess].From >= t {
		return guess
	}
	return from + sort.Search(to-from, func(i int) bool { return pieces[from+i].From >= t })
}

// reaching drops the pieces that are over by a time.
func reaching(pieces []sensors.Piece, t sensors.Time) []sensors.Piece {
	n := before(pieces, t)
	if n > 0 && pieces[n-1].Until > t {
		n--
	}
	return pieces[n:]
}

// Extend appends a piece, joining it to the last if that has its value and runs up to it.
func Extend(pieces []sensors.Piece, next sensors.Piece) []sensors.Piece {
	if n := len(pieces); n > 0 && pieces[n-1].Value == next.Value && pieces[n-1].Until == next.From {
		pieces[n-1].Time, pieces[n-1].Until = next.Time, next.Until
		return pieces
	}
	return append(pieces, next)
}

// overlay visits each stretch in which neither of two lists changes and either has a piece. The
// other's is then nil.
func overlay(a, b []sensors.Piece, visit func(from, until sensors.Time, x, y *sensors.Piece)) {
	for at := sensors.Dawn; len(a)+len(b) > 0; {
		var x, y *sensors.Piece
		until := sensors.Forever
		if len(a) > 0 {
			if until = a[0].From; until <= at {
				x, until = &a[0], a[0].Until
			}
		}
		if len(b) > 0 {
			if b[0].From <= at {
				y, until = &b[0], min(until, b[0].Until)
			} else {
				until = min(until, b[0].From)
			}
		}
		if (x != nil || y != nil) && until > at {
			visit(at, until, x, y)
		}
		if at = max(at, until); x != nil && x.Until <= at {
			a = a[1:]
		}
		if y != nil && y.Until <= at {
			b = b[1:]
		}
	}
}

// amountIn returns how much of a piece's amount counts in a stretch of it: all or nothing.
func amountIn(p *sensors.Piece, from, until sensors.Time) float64 {
	if from <= p.Time && p.Time < until || math.IsNaN(p.Value) {
		return p.Value
	}
	return 0
}

// lastTaken returns when the later of two readings was taken, of those taken before a time.
func lastTaken(x, y *sensors.Piece, from, until sensors.Time) sensors.Time {
	taken := sensors.Dawn
	if x != nil && x.Time < until {
		taken = x.Time
	}
	if y != nil && y.Time < until {
		taken = max(taken, y.Time)
	}
	if taken == sensors.Dawn {
		return from
	}
	return taken
}

// Zip combines two lines wherever both have a value. Where f gives no finite number, there is a gap.
func Zip(a, b Line, amounts bool, f func(x, y float64) float64) Line {
	out := derived(max(len(a.Pieces), len(b.Pieces)), a, b)
	overlay(a.Pieces, b.Pieces, func(from, until sensors.Time, x, y *sensors.Piece) {
		value := Excused
		switch {
		case x != nil && math.IsNaN(x.Value), y != nil && math.IsNaN(y.Value):
		case x == nil || y == nil:
			return
		default:
			if amounts {
				value = f(amountIn(x, from, until), amountIn(y, from, until))
			} else {
				value = f(x.Value, y.Value)
			}
			if math.IsNaN(value) || math.IsInf(value, 0) {
				out.Doubt |= Undefined
				return
			}
		}
		out.Pieces = append(out.Pieces, sensors.Piece{Reading: sensors.Reading{Time: lastTaken(x, y, from, until), Value: value}, From: from, Until: until})
	})
	return out.closed()
}

// Scale multiplies a line by another, keeping the times at which its amounts count.
func Scale(a, factors Line) Line {
	out := derived(len(a.Pieces), a)
	overlay(a.Pieces, factors.Pieces, func(from, until sensors.Time, x, y *sensors.Piece) {
		if x != nil && y != nil {
			out.Pieces = append(out.Pieces, sensors.Piece{Reading: sensors.Reading{Time: x.Time, Value: x.Value * y.Value}, From: from, Until: until})
		} else if x != nil {
			out.Doubt |= factors.Doubt
		}
	})
	return out.closed()
}

// Mask keeps a line where a truth holds, and excuses it where that fails. The rest is a gap.
func Mask(a, truth Line) Line {
	out := derived(len(a.Pieces)+len(truth.Pieces), a, truth)
	rest := a.Pieces
	for _, run := range truth.Pieces {
		switch run.Value {
		case Unclear:
		case True:
			rest = reaching(rest, run.From)
			if n := before(rest, run.Until); n > 0 {
				out.Pieces, rest = appendClipped(out.Pieces, rest[:n], sensors.Span{Start: run.From, End: run.Until}), rest[n-1:]
			}
		default:
			run.Value = Excused
			out.Pieces = append(out.Pieces, run)
		}
	}
	return out.closed()
}

// Join combines two truths by a table of verdicts, which takes a missing one as Unclear. What is
// left unclear for lack of a reading stays a gap. Of alternatives, one that is excused leaves the other.
func Join(a, b Line, table func(x, y float64) float64) Line {
	out, alternatives := derived(0, a, b), table(True, False) == True
	overlay(a.Pieces, b.Pieces, func(from, until sensors.Time, x, y *sensors.Piece) {
		first, second, value := Unclear, Unclear, Excused
		if x != nil {
			first = x.Value
		}
		if y != nil {
			second = y.Value
		}
		if alternatives && math.IsNaN(first) {
			first = second
		} else if alternatives && math.IsNaN(second) {
			second = first
		}
		if !math.IsNaN(first + second) {
			value = table(first, second)
		}
		if value != Unclear || x != nil && y != nil {
			out.Pieces = Extend(out.Pieces, sensors.Piece{Reading: sensors.Reading{Time: lastTaken(x, y, from, until), Value: value}, From: from, Until: until})
		}
	})
	return out.closed()
}
