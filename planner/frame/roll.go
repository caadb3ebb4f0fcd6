package frame

import (
	"math"
	"sync"

	"askcity/sensors"
)

// MaxSlots is the most steps that a rolling window is cut into.
const MaxSlots = 1440

// A Roller works out a trailing mean, or a trailing total of amounts, at each step of a grid. A
// step has the window that ends with it, so that of hourly readings the 8-hour mean at 14:00 is that
// of the readings from 07:00 to 14:00. A window with under BucketCoverage is a gap, and so is a
// total with under EnoughCoverage.
type Roller struct {
	Arena  *sensors.Arena // where its line goes
	Sudden bool           // a window may not lack more than LongestGap

	span         sensors.Span
	start, step  sensors.Time // of the slots
	window       int          // in slots
	amounts      bool
	sum, covered []float64 // by slot
}

// NewRoller starts on the steps that reach into a span. They are about as long as the interval
// between readings, and one of them starts at the anchor.
func NewRoller(span sensors.Span, length, interval, anchor sensors.Time, amounts bool) *Roller {
	window := max(1, min((length+interval/2)/max(interval, 1), MaxSlots))
	for length%window != 0 {
		window--
	}
	step := length / window
	first := span.Start - ((span.Start-anchor)%step+step)%step
	r := rollers.Get().(*Roller)
	*r = Roller{span: span, start: first + step - length, step: step, window: int(window), amounts: amounts, sum: r.sum, covered: r.covered}
	slots := (span.End - r.start + step - 1) / step
	r.sum, r.covered = append(r.sum[:0], make([]float64, slots)...), append(r.covered[:0], make([]float64, slots)...)
	return r
}

var rollers = sync.Pool{New: func() any { return new(Roller) }}

// Needs returns the span that the windows cover.
func (r *Roller) Needs() sensors.Span {
	return sensors.Span{Start: r.start, End: r.start + sensors.Time(len(r.sum))*r.step}
}

// Add takes some pieces, in order.
func (r *Roller) Add(pieces []sensors.Piece) {
	slot, end, last := 0, r.start+r.step, r.Needs().End
	for i := range pieces {
		p := &pieces[i]
		for from := max(p.From, r.start); from < min(p.Until, last) && !math.IsNaN(p.Value); {
			for end <= from {
				slot, end = slot+1, end+r.step
			}
			until := min(p.Until, end)
			if r.covered[slot] += float64(until - from); r.amounts {
				r.sum[slot] += amountIn(p, from, until)
			} else {
				r.sum[slot] += p.Value * float64(until-from)
			}
			from = until
		}
	}
}

// Line returns the result over the span. The roller must not be used again.
func (r *Roller) Line() Line {
	defer rollers.Put(r)
	line := derived(max(0, len(r.sum)-r.window+1), Line{Arena: r.Arena})
	length := float64(r.step) * float64(r.window)
	enough := BucketCoverage * length
	if r.amounts {
		enough = EnoughCoverage * length
	}
	if r.amounts && r.Sudden {
		enough = max(enough, length-float64(LongestGap))
	}
	var sum, covered float64
	afresh := 0
	for i := range r.sum {
		sum, covered = sum+r.sum[i], covered+r.covered[i]
		first := i + 1 - r.window
		if first < 0 {
			continue
		}
		if first == afresh { // now and then, so that rounding errors don't build up
			sum, afresh = 0, afresh+r.window
			for _, part := range r.sum[first : i+1] {
				sum += part
			}
		}
		if covered >= enough {
			value, from := sum, r.start+sensors.Time(i)*r.step
			if !r.amounts {
				value /= covered
			}
			if math.Abs(value) < 1e-12 {
				value = 0
			}
			line.Pieces = append(line.Pieces, sensors.Piece{
				Reading: sensors.Reading{Time: from, Value: Tidy(value)}, From: max(from, r.span.Start), Until: min(from+r.step, r.span.End),
			})
		} else if covered > 0 {
			line.Doubt |= Gaps
		}
		sum, covered = sum-r.sum[first], covered-r.covered[first]
	}
	return line.closed()
}
