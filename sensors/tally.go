package sensors

import (
	"math"
	"slices"
	"time"
)

// StaleIntervals is how many of its sensor's usual intervals a reading holds for.
const StaleIntervals = 3

// DefaultInterval stands for a sensor's usual interval until its readings show it.
const DefaultInterval = 5 * time.Minute

// The ends of time, far enough from overflow that durations can be added to them.
const (
	Dawn    Time = -1 << 60
	Forever Time = 1 << 60
)

// Rise returns how far a meter advanced between two readings. A fall of over a tenth is a
// reset to zero; a smaller one is jitter or a correction, and counts against the total.
func Rise(from, to float64) float64 {
	if to < from*0.9 && to >= 0 {
		return to
	}
	return to - from
}

// A Digest summarises consecutive readings from the first one's time up to the last one's.
// The last reading, whose piece depends on what follows, is left out of the Summary.
type Digest struct {
	Summary
	Opening, Closing Reading
}

// A Tally turns one sensor's readings, given in order of time, into its pieces and summary
// over a query's span. Every History uses it, so it defines when a reading is in force.
// Readings outside the span do no harm; it needs the last one at or before the start.
type Tally struct {
	start, end Time // of the span, cut at Now
	last       Time // of the readings that belong to the span
	keepPieces bool

	held      Reading // the latest reading, whose piece is still open
	heldUntil Time
	meter     float64 // the latest value that Advance has reached
	metering  bool

	coveredTo, covered, gap Time
	weighted                float64 // value by milliseconds
	summary                 Summary
	pieces                  []Piece
}

// NewTally starts a tally, which keeps the pieces if asked to.
func NewTally(query Query, keepPieces bool) Tally {
	start, end := max(query.Span.Start, Dawn), min(query.Span.End, Forever-1)
	return Tally{
		start: start, end: min(end, query.Now), last: min(max(end-1, start), query.Now),
		keepPieces: keepPieces, heldUntil: Dawn, coveredTo: start,
	}
}

// Needs returns the times between which, both included, readings can matter, besides the
// last one at or before from.
func (t *Tally) Needs() (from, to Time) { return t.start, t.end }

// Reuse has the pieces written over those of an earlier tally.
func (t *Tally) Reuse(pieces []Piece) { t.pieces = pieces[:0] }

// Closed returns the pieces so far, without that of the latest reading.
func (t *Tally) Closed() []Piece { return t.pieces }

// Expect makes room for the pieces of so many more readings, if they are kept.
func (t *Tally) Expect(readings int) {
	if t.keepPieces {
		t.pieces = slices.Grow(t.pieces, readings)
	}
}

// Add takes the next reading, and the time at which it would go stale.
func (t *Tally) Add(reading Reading, staleAt Time) {
	if reading.Time > t.end {
		return
	}
	t.release(reading.Time)
	if reading.Time <= t.start {
		t.metering = false
	}
	if math.IsNaN(reading.Value) {
		return
	}
	if reading.Time >= t.start || staleAt > t.start {
		if t.metering {
			t.summary.Advance += Rise(t.meter, reading.Value)
		}
		t.meter, t.metering = reading.Value, true
	}
	if reading.Time <= t.last {
		t.held, t.heldUntil = reading, staleAt
	}
}

// AddAll takes the next readings, each of which holds for so many milliseconds. It is Add, made
// fast for those that lie wholly within the span.
func (t *Tally) AddAll(times []Time, values []float64, hold Time) {
	for i := 0; i < len(times); i++ {
		t.Add(Reading{times[i], values[i]}, times[i]+hold)
		if t.summary.Count == 0 || t.heldUntil == Dawn || times[i] <= t.start || times[i] > t.last {
			continue
		}
		end := i + 1
		for end < len(times) && times[end] <= t.last && !math.IsNaN(values[end]) {
			end++
		}
		if end > i+1 {
			t.addInner(times[i:end], values[i:end], hold)
			i = end - 1
		}
	}
}

// addInner takes readings that lie within the span, none of them NaN. The first is the one held.
func (t *Tally) addInner(times []Time, values []float64, hold Time) {
	s, n := &t.summary, len(times)-1
	values = values[:n+1]
	var covered, longestStep Time
	low, high, lowAt, highAt := values[0], values[0], 0, 0
	weighted, sum, advance := t.weighted, s.Sum, s.Advance
	for i := range n {
		value, step := values[i], times[i+1]-times[i]
		lasts := min(hold, step)
		covered, longestStep = covered+lasts, max(longestStep, step)
		weighted += value * float64(lasts)
		sum += value
		advance += Rise(value, values[i+1])
		if value < low {
			low, lowAt = value, i
		}
		if value > high {
			high, highAt = value, i
		}
	}
	if t.keepPieces {
		pieces := t.pieces
		for i := range n {
			pieces = append(pieces, Piece{Reading{times[i], values[i]}, times[i], min(times[i]+hold, times[i+1])})
		}
		t.pieces = pieces
	}
	t.include(n, Reading{times[lowAt], low}, Reading{times[highAt], high}, t.held, Reading{times[n-1], values[n-1]})
	t.gap = max(t.gap, times[0]-t.coveredTo, longestStep-hold)
	t.coveredTo, t.covered = min(times[n-1]+hold, times[n]), t.covered+covered
	t.weighted, s.Sum, s.Advance = weighted, sum, advance
	t.held, t.heldUntil, t.meter = Reading{times[n], values[n]}, times[n]+hold, values[n]
}

// AddDigest takes at once the readings of a digest in which none is NaN, the last going stale
// at staleAt. It does nothing, and reports false, where it needs them one by one.
func (t *Tally) AddDigest(digest *Digest, staleAt Time) bool {
	opening, closing := digest.Opening, digest.Closing
	switch {
	case closing.Time <= t.start || opening.Time == closing.Time:
		t.Add(closing, staleAt)
		return true
	case opening.Time > t.last:
		t.Add(opening, opening.Time)
		return true
	case t.keepPieces || opening.Time < t.start || closing.Time > t.end:
		return false
	}
	t.Add(opening, Dawn)
	t.gap = max(t.gap, opening.Time-t.coveredTo, Time(digest.LongestGap.Milliseconds()))
	t.include(digest.Count, digest.Min, digest.Max, opening, digest.Last)
	t.weighted += digest.Integral * 1000
	t.covered += Time(digest.Covered.Milliseconds())
	t.summary.Sum += digest.Sum
	t.summary.Advance += digest.Advance
	t.coveredTo, t.meter = closing.Time, closing.Value
	t.Add(closing, staleAt)
	return true
}

// release closes the open piece, at the latest at next.
func (t *Tally) release(next Time) {
	until := min(t.heldUntil, next)
	t.heldUntil = Dawn
	if until <= t.start || t.end < t.start {
		return
	}
	from := max(t.held.Time, t.start)
	until = min(until, t.end)
	t.gap = max(t.gap, from-t.coveredTo)
	t.coveredTo = until
	t.covered += until - from
	t.weighted += t.held.Value * float64(until-from)
	if t.held.Time >= t.start {
		t.summary.Sum += t.held.Value
	}
	t.include(1, t.held, t.held, t.held, t.held)
	if t.keepPieces {
		t.pieces = append(t.pieces, Piece{t.held, from, until})
	}
}

func (t *Tally) include(count int, low, high, first, last Reading) {
	s := &t.summary
	if s.Count == 0 {
		s.Min, s.Max, s.First = low, high, first
	}
	if low.Value < s.Min.Value {
		s.Min = low
	}
	if high.Value > s.Max.Value {
		s.Max = high
	}
	s.Count += count
	s.Last = last
}

// Summary ends the tally and returns its summary.
func (t *Tally) Summary() Summary {
	t.release(Forever)
	s := t.summary
	s.Integral = t.weighted / 1000
	s.Covered = t.covered.Sub(0)
	s.LongestGap = max(t.gap, t.end-t.coveredTo).Sub(0)
	return s
}

// Pieces ends the tally and returns its pieces.
func (t *Tally) Pieces() []Piece {
	t.release(Forever)
	return t.pieces
}

// LatestPiece returns a sensor's last reading as History.Latest gives it. One that says
// "unavailable" is stale from the start.
func LatestPiece(reading Reading, staleAt Time) Piece {
	if math.IsNaN(reading.Value) {
		staleAt = reading.Time
	}
	return Piece{reading, reading.Time, staleAt}
}

// FrameTimes returns the times, both included, of the first and last frames that can answer a
// query, given what History.Latest says of the camera at the span's start.
func FrameTimes(query Query, atStart Piece) (from, to Time) {
	from, to = query.Span.Start, min(query.Span.End, query.Now)
	if atStart != (Piece{}) && atStart.Until > from && from <= to {
		from = atStart.Time
	}
	return from, to
}
