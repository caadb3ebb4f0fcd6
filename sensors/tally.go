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
	cuts       Cuts

	held      Reading // the latest reading, whose piece is still open
	heldUntil Time
	meter     float64 // the latest value that Advance has reached
	metering  bool

	coveredTo, covered, gap Time
	weighted                float64 // value by milliseconds
	summary                 Summary
	pieces                  []Piece
}

// NewTally starts a tally, which is for either the pieces or the summary.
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

// Join lets a tally of pieces join those that some cuts don't tell apart.
func (t *Tally) Join(cuts Cuts) { t.cuts = cuts }

// Closed returns the pieces so far, without that of the latest reading.
func (t *Tally) Closed() []Piece { return t.pieces }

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
	within, _ := slices.BinarySearch(times, t.last+1)
	for i := 0; i < len(times); i++ {
		t.Add(Reading{times[i], values[i]}, times[i]+hold)
		if t.heldUntil == Dawn || times[i] <= t.start || i+1 >= within || math.IsNaN(values[i+1]) {
			continue
		}
		switch {
		case t.cuts != nil:
			i += t.joinInner(times[i:within], values[i:within], hold)
		case t.keepPieces:
			i += t.listInner(times[i:within], values[i:within], hold)
		default:
			i += t.sumInner(times[i:within], values[i:within], hold)
		}
		t.held, t.heldUntil, t.meter = Reading{times[i], values[i]}, times[i]+hold, values[i]
	}
}

// listInner takes readings that lie within the span, of which the first is the one held. It closes
// the piece of each that a number follows, up to the first NaN, and returns how many that is.
func (t *Tally) listInner(times []Time, values []float64, hold Time) (n int) {
	had, next := len(t.pieces), times[1:]
	t.pieces = slices.Grow(t.pieces, len(next))
	pieces, following := t.pieces[had:][:len(next)], values[1:][:len(next)]
	for taken, value := times[0], values[0]; n < len(next) && !math.IsNaN(following[n]); n++ {
		p := &pieces[n]
		p.Time, p.Value, p.From, p.Until = taken, value, taken, min(taken+hold, next[n])
		taken, value = next[n], following[n]
	}
	t.pieces = t.pieces[:had+n]
	return n
}

// joinInner is listInner for readings that may be joined.
func (t *Tally) joinInner(times []Time, values []float64, hold Time) (n int) {
	for n+1 < len(times) && !math.IsNaN(values[n+1]) {
		end := n + t.cuts.joinable(times[n:], values[n:], hold)
		if end == len(times) || math.IsNaN(values[end]) { // the last of them stays held
			end--
		}
		t.pieces = append(t.pieces, Piece{Reading{times[end-1], values[end-1]}, times[n], min(times[end-1]+hold, times[end])})
		n = end
	}
	return n
}

// sumInner is listInner for the summary.
func (t *Tally) sumInner(times []Time, values []float64, hold Time) (n int) {
	s, next := &t.summary, times[1:]
	following := values[1:][:len(next)]
	var covered, longestStep Time
	low, high, lowAt, highAt := values[0], values[0], 0, 0
	weighted, sum, advance := t.weighted, s.Sum, s.Advance
	for taken, value := times[0], values[0]; n < len(next) && !math.IsNaN(following[n]); n++ {
		step := next[n] - taken
		lasts := min(hold, step)
		covered, longestStep = covered+lasts, max(longestStep, step)
		weighted += value * float64(lasts)
		sum += value
		advance += Rise(value, following[n])
		if value < low {
			low, lowAt = value, n
		}
		if value > high {
			high, highAt = value, n
		}
		taken, value = next[n], following[n]
	}
	t.include(n, Reading{times[lowAt], low}, Reading{times[highAt], high}, t.held, Reading{times[n-1], values[n-1]})
	t.gap = max(t.gap, times[0]-t.coveredTo, longestStep-hold)
	t.coveredTo, t.covered = min(times[n-1]+hold, times[n]), t.covered+covered
	t.weighted, s.Sum, s.Advance = weighted, sum, advance
	return n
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
	case opening.Time < t.start || closing.Time > t.end:
		return false
	case t.keepPieces && (digest.LongestGap > 0 || !t.cuts.join(digest.Min.Value, digest.Max.Value)):
		return false
	}
	if t.Add(opening, Dawn); t.keepPieces {
		t.pieces = append(t.pieces, Piece{digest.Last, opening.Time, closing.Time})
	}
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
