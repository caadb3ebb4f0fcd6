package frame

import (
	"math"

	"askcity/sensors"
)

// A Tally is all that a reduction needs of one line over one bucket. It is built a stretch at a
// time, where the readings lie, and is small enough to cross a network.
type Tally struct {
	Count                 int             // of pieces
	Min, Max, First, Last sensors.Reading // the earliest, where several tie
	Integral              float64         // of value by milliseconds
	Sum                   float64         // of the amounts that count in it
	Covered, Excused      sensors.Time
	LongestGap            sensors.Time

	Reached, OpenGap sensors.Time // how far it has got, and the gap that runs up to there

	// What is there only if it is wanted:
	Extra   [2]float64 `json:",omitzero"`
	Weights []Weight   `json:",omitempty"`
	Spells  *Spells    `json:",omitempty"`
}

// A Want asks a tally for more than its sums and extremes.
type Want struct {
	Extra  Extra
	Target float64 // the value for Closest, and the percentage for Weights
	Test   *Range  // which gives it Spells
}

// An Extra is something that a tally can keep besides.
type Extra uint8

// The extras, with what each keeps in Tally.Extra.
const (
	Squares    Extra = iota + 1 // the integral of the squared distance from the first value
	Energy                      // the integral of decibels as energy
	Components                  // the integrals of an angle's sine and cosine
	Closest                     // the value nearest to the target, and its time
	Weights                     // nothing: it fills Tally.Weights
)

// Spells say how a line went against a range.
type Spells struct {
	Holds, Fails Stay
	Unclear      sensors.Time
	Latest       float64      // the truth of the last piece that had one
	Since        sensors.Time // when its visit began
	Run          sensors.Span // for how long that had lasted without a break
}

// A Stay is the time that a line spent on one side of a range.
type Stay struct {
	Time         sensors.Time
	Visits       int           // a visit ends at a reading on the other side, and not at a gap
	First, Last  sensors.Piece // the witnesses, where Visits > 0
	Longest      sensors.Span
	LongestVisit sensors.Time // with its gaps
}

// Fold adds a line's pieces over a span to the tally of each bucket. Spans come in order and leave
// none of the axis's Reach out, so that gaps are seen.
func (a *Axis) Fold(tallies []Tally, want Want, span sensors.Span, pieces []sensors.Piece) {
	for i := a.after(span.Start - 1); i < len(a.Stretches) && a.Stretches[i].Start < span.End; i++ {
		s := a.Stretches[i]
		part := sensors.Span{Start: max(s.Start, span.Start), End: min(s.End, span.End)}
		end := part.End
		if a.Closed && s.End == a.Span.End && s.End < span.End {
			end++
		}
		if end <= part.Start {
			continue
		}
		pieces = reaching(pieces, part.Start)
		n := before(pieces, end)
		tallies[s.Bucket].add(want, part, end, pieces[:n])
		pieces = pieces[max(n-1, 0):]
		switch t := &tallies[s.Bucket]; { // so that the buckets together don't keep every reading
		case want.Extra != Weights:
		case a.Period.Cyclic():
			t.Weights = thinned(t.Weights, maxCyclicWeights)
		case s.End <= span.End && i+1 < len(a.Stretches) && a.Stretches[i+1].Bucket != s.Bucket:
			t.KeepPercentile(want.Target)
		}
	}
}

// add takes the pieces that reach into a stretch. Amounts count up to end.
func (t *Tally) add(want Want, part sensors.Span, end sensors.Time, pieces []sensors.Piece) {
	reached := part.Start
	if t.Reached == part.Start {
		reached -= t.OpenGap
	} else if t.Spells != nil {
		t.Spells.Latest = Unclear // time that is left out ends a visit
	}
	for rest := pieces; len(rest) > 0; {
		p := &rest[0]
		from, until := max(p.From, part.Start), min(p.Until, part.End)
		t.LongestGap, reached, rest = max(t.LongestGap, from-reached), until, rest[1:]
		if math.IsNaN(p.Value) {
			t.Excused += until - from
			continue
		}
		if t.Count == 0 {
			t.Min, t.Max, t.First = p.Reading, p.Reading, p.Reading
		}
		if p.Time >= from && p.Time < min(max(p.Until, p.From+1), end) {
			t.Sum += p.Value
		}
		t.Integral += p.Value * float64(until-from)
		t.note(&p.Reading)
		n := t.addPlain(rest, until, part.End)
		if n > 0 {
			p, reached, rest = &rest[n-1], rest[n-1].Until, rest[n:]
		}
		t.Count, t.Last, t.Covered = t.Count+1+n, p.Reading, t.Covered+reached-from
	}
	t.Reached, t.OpenGap = part.End, part.End-reached
	t.LongestGap = max(t.LongestGap, t.OpenGap)
	if want.Extra != 0 {
		t.addExtra(want, part, pieces)
	}
	if want.Test != nil {
		if t.Spells == nil {
			t.Spells = &Spells{Latest: Unclear}
		}
		t.Spells.add(want.Test.closed(), part, pieces)
	}
}

// addPlain sums the pieces that most of a line is made of, and returns how many there are in a row:
// each is a number that was taken as the last piece ended, and needs no clipping.
func (t *Tally) addPlain(pieces []sensors.Piece, reached, end sensors.Time) (n int) {
	low, high, sum, integral := t.Min.Value, t.Max.Value, t.Sum, t.Integral
	for ; n < len(pieces); n++ {
		p := &pieces[n]
		if p.From != reached || p.Time != reached || p.Until > end || reached >= end {
			break
		}
		if !(p.Value >= low && p.Value <= high) {
			if math.IsNaN(p.Value) {
				break
			}
			t.note(&p.Reading)
			low, high = t.Min.Value, t.Max.Value
		}
		sum, integral, reached = sum+p.Value, integral+p.Value*float64(p.Until-reached), p.Until
	}
	t.Sum, t.Integral = sum, integral
	return n
}

// note keeps a reading if it is an extreme.
func (t *Tally) note(r *sensors.Reading) {
	if r.Value < t.Min.Value {
		t.Min = *r
	}
	if r.Value > t.Max.Value {
		t.Max = *r
	}
}

func (t *Tally) addExtra(want Want, part sensors.Span, pieces []sensors.Piece) {
	if want.Extra == Weights {
		t.Weights = weigh(t.Weights, part, pieces)
		return
	}
	for _, p := range pieces {
		length := float64(min(p.Until, part.End) - max(p.From, part.Start))
		switch {
		case math.IsNaN(p.Value):
		case want.Extra == Squares:
			t.Extra[0] += (p.Value - t.First.Value) * (p.Value - t.First.Value) * length
		case want.Extra == Energy:
			t.Extra[0] += AsEnergy(p.Value) * length
		case want.Extra == Components:
			sin, cos := math.Sincos(p.Value * radian)
			t.Extra[0], t.Extra[1] = t.Extra[0]+sin*length, t.Extra[1]+cos*length
		case p.Reading == t.First || math.Abs(p.Value-want.Target) < math.Abs(t.Extra[0]-want.Target):
			t.Extra = [2]float64{p.Value, float64(p.Time)}
		}
	}
}

// AsEnergy turns decibels into what can be averaged.
func AsEnergy(decibels float64) float64 { return math.Exp(decibels * math.Ln10 / 10) }

// AsDecibels undoes AsEnergy.
func AsDecibels(energy float64) float64 { return Tidy(10 * math.Log10(energy)) }

func (s *Spells) add(test closedRange, part sensors.Span, pieces []sensors.Piece) {
	for i := 0; i < len(pieces); {
		truth, n := test.run(pieces[i:])
		first, last := pieces[i], pieces[i+n-1]
		i += n
		first.From, last.From, last.Until = max(first.From, part.Start), max(last.From, part.Start), min(last.Until, part.End)
		stay := &s.Fails
		switch truth {
		case True:
			stay = &s.Holds
			if s.Latest != True && last.Until == first.From+1 && last.Until < part.End { // one tick stands for the instant at its end
				first.From, last.From, first.Time, last.Time = last.Until, last.Until, last.Until, last.Until
			}
		case False:
		case Unclear:
			s.Unclear += last.Until - first.From
			continue
		default:
			s.Latest = Unclear // what a mask leaves out ends a visit
			continue
		}
		if stay.Visits == 0 {
			stay.First = first
		}
		if truth != s.Latest {
			stay.Visits, s.Since = stay.Visits+1, first.From
		}
		stay.LongestVisit = max(stay.LongestVisit, last.Until-s.Since)
		if truth != s.Latest || s.Run.End != first.From {
			s.Run.Start = first.From
		}
		s.Latest, s.Run.End, stay.Last = truth, last.Until, last
		if stay.Time += last.Until - first.From; s.Run.End-s.Run.Start > stay.Longest.End-stay.Longest.Start {
			stay.Longest = s.Run
		}
	}
}

// TallyOf returns the tally of a summary that a history made of one stretch.
func TallyOf(s sensors.Summary) Tally {
	return Tally{
		Count: s.Count, Min: s.Min, Max: s.Max, First: s.First, Last: s.Last, Integral: s.Integral * 1000, Sum: s.Sum,
		Covered: sensors.Time(s.Covered.Milliseconds()), LongestGap: sensors.Time(s.LongestGap.Milliseconds()),
	}
}

// Coverage returns how much of a bucket's time, less what is excused, readings were in force for.
// An instant is covered by any reading.
func (t *Tally) Coverage(b Bucket) float64 {
	if length := b.Length - t.Excused; length > 0 {
		return min(float64(t.Covered)/float64(length), 1)
	}
	return float64(min(t.Count, 1))
}

// Convert puts a tally in another unit.
func (t *Tally) Convert(l Linear, extra Extra) {
	if l == Same {
		return
	}
	for _, reading := range [...]*sensors.Reading{&t.Min, &t.Max, &t.First, &t.Last} {
		reading.Value = l.Apply(reading.Value)
	}
	t.Integral, t.Sum = t.Integral*l.Factor+l.Offset*float64(t.Covered), t.Sum*l.Factor
	for i := range t.Weights {
		t.Weights[i].Value = l.Apply(t.Weights[i].Value)
	}
	if t.Spells != nil {
		t.Spells.Holds.First.Value, t.Spells.Holds.Last.Value = l.Apply(t.Spells.Holds.First.Value), l.Apply(t.Spells.Holds.Last.Value)
	}
	switch extra {
	case Squares:
		t.Extra[0] *= l.Factor * l.Factor
	case Closest:
		t.Extra[0] = l.Apply(t.Extra[0])
	}
}

// Joined returns the extremes and the coverage of several buckets together.
func Joined(tallies []Tally) Tally {
	var all Tally
	for i := range tallies {
		t := &tallies[i]
		if t.Count > 0 && all.Count == 0 {
			all.Min, all.Max, all.First, all.Last = t.Min, t.Max, t.First, t.Last
		}
		if t.Count > 0 && t.Min.Value < all.Min.Value {
			all.Min = t.Min
		}
		if t.Count > 0 && t.Max.Value > all.Max.Value {
			all.Max = t.Max
		}
		if t.Count > 0 && t.Last.Time > all.Last.Time {
			all.Last = t.Last
		}
		all.Count, all.Covered, all.LongestGap = all.Count+t.Count, all.Covered+t.Covered, max(all.LongestGap, t.LongestGap)
	}
	return all
}
