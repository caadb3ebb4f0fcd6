package exec

import (
	"cmp"
	"fmt"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// The meanings of the rules over time.
const (
	HeldOnce     Meaning = "held once"
	FailedOnce   Meaning = "failed once"
	NeverHeld    Meaning = "never held"
	NeverFailed  Meaning = "never failed"
	HeldLong     Meaning = "held long enough"
	FailedLately Meaning = "failed lately"
)

// diamond is the literal for an atom at some tick of a window.
func diamond(ticks sensors.Time, atom string) string {
	return fmt.Sprintf("time_win(%d, 0, 1, diamond(%s))", ticks, atom)
}

// witnessRules let one run in the window decide one way, and only covering readings the other.
func witnessRules(always bool, window sensors.Time, period frame.Period) []Rule {
	found, none, once, never := "holds", "fails", HeldOnce, NeverHeld
	if always {
		found, none, once, never = "fails", "holds", FailedOnce, NeverFailed
	}
	covered := fmt.Sprintf("COMP(>=, Share, %g) and COMP(<=, Gap, %d)", frame.EnoughCoverage, frame.LongestGap)
	if period != "" {
		covered = fmt.Sprintf("COMP(>=, Share, %g)", frame.BucketCoverage)
	}
	return []Rule{
		{found + "(P) :- " + diamond(window, "run_"+found+"(P)"), once},
		{"covered(P) :- watched(P, Share, Gap) and " + covered + " and not(unclear(P))", ""},
		{none + "(P) :- covered(P) and not(" + found + "(P))", never},
	}
}

// A watch is what the store's runs show of one row in one bucket.
type watch struct {
	run     sensors.Piece // that is a witness
	found   bool
	gap     sensors.Time
	unclear bool
}

// quantify plays each witness's run to the rules at its own time, counted from its bucket's start,
// and the coverage at the last tick.
func (x *run) quantify(n *plan.Quantify) (*frame.Frame, error) {
	w, axis, err := x.spanning(n)
	if err != nil || unseen(w) != 0 {
		return unknownUnless(err, axis, len(n.Rows), w)
	}
	f, watches, err := x.watch(n, axis)
	if err != nil {
		return nil, err
	}
	buckets, window := len(axis.Buckets), sensors.Time(0)
	for _, s := range axis.Stretches {
		window = max(window, s.End-axis.Buckets[s.Bucket].Start)
	}
	tick := func(i int) int64 { return int64(max(0, watches[i].run.From-axis.Buckets[i%buckets].Start)) }
	atom := map[bool]string{false: "run_holds", true: "run_fails"}[n.Always]
	play := func(s *session, from, to int) {
		var witnesses []int
		for i := from; i < to; i++ {
			if watches[i].found {
				witnesses = append(witnesses, i)
			}
		}
		slices.SortFunc(witnesses, func(a, b int) int { return cmp.Compare(tick(a), tick(b)) })
		for k, i := range witnesses {
			if s.add(atom, i); tick(i) < int64(window) && (k+1 == len(witnesses) || tick(witnesses[k+1]) > tick(i)) {
				s.eval(tick(i))
			}
		}
		for i := from; i < to; i++ {
			if s.add("watched", i, f.Cells[i].Coverage, float64(watches[i].gap)); watches[i].unclear {
				s.add("unclear", i)
			}
		}
		s.eval(int64(window))
	}
	return x.judge(n, f, play, witnessRules(n.Always, window, axis.Period)...)
}

// watch reduces a quantifier's condition to each bucket's witness and coverage.
func (x *run) watch(n *plan.Quantify, axis *frame.Axis) (*frame.Frame, []watch, error) {
	f, kept := frame.New(axis, len(n.Rows)), []frame.Tally(nil)
	if axis.Period == "" {
		kept = make([]frame.Tally, len(n.Rows))
		x.note(n, func(s *Step) { s.Tallies = kept })
	}
	watches := make([]watch, len(f.Cells))
	take := func(t tallied) {
		for b, bucket := range axis.Buckets {
			i := t.row*len(axis.Buckets) + b
			f.Cells[i], watches[i] = watched(n, &t.tallies[b], bucket, t.doubt)
		}
		if kept != nil {
			kept[t.row] = t.tallies[0]
		}
	}
	const few = 8 // rows, for which the answer gives more than a witness
	if read, test := pushable(n.Input); test != nil && read.Objects == nil && len(n.Rows) > few && len(axis.Stretches) == 1 {
		return f, watches, x.witnessByExtremes(read, test, !n.Always, n.Timed, axis, take)
	}
	return f, watches, x.tally(n.Input, axis, frame.Reduction{}, take)
}

func watched(n *plan.Quantify, t *frame.Tally, bucket frame.Bucket, doubt frame.Doubt) (frame.Cell, watch) {
	c := frame.Unknown(doubt | frame.Gaps)
	w := watch{gap: t.LongestGap, unclear: bucket.Cut || doubt.Has(frame.Unreachable) || doubt.Has(frame.Vague) && t.LongestGap > 0}
	if c.Coverage = t.Coverage(bucket); bucket.Cut {
		c.Doubt |= frame.Cut
	}
	switch {
	case t.Count == 0 && (t.Excused < bucket.Length || bucket.Length == 0):
		c.Doubt = doubt | frame.Silent
	case t.Count == 0 && (n.Always || n.Form == plan.Periods):
		c.Doubt = frame.Empty
	case t.Count == 0:
		c.Coverage = 1
	default:
		stay := &t.Spells.Holds
		if n.Always {
			stay = &t.Spells.Fails
		}
		if t.Spells.Unclear > 0 {
			w.unclear, c.Doubt = true, c.Doubt|frame.TooClose
		}
		w.run, w.found = stay.First, stay.Visits > 0
		c.Witness = frame.Witness{Span: sensors.Span{Start: w.run.From, End: w.run.Until}, Set: w.found}
		if n.Latest {
			w.run = stay.Last
			c.Witness.Span = sensors.Span{Start: max(w.run.From, w.run.Time), End: w.run.Until}
		}
	}
	return c, w
}

// witnessByExtremes finds from each sensor's stored summaries one reading inside its range, or
// outside, or else that there is none. It reads further only where the extremes don't tell, or where
// there is one and it is to be timed.
func (x *run) witnessByExtremes(read *plan.Read, test *plan.Test, inside, timed bool, axis *frame.Axis, take func(tallied)) error {
	ranges, err := x.ranges(test)
	if err != nil {
		return err
	}
	sought := map[bool]float64{true: frame.True, false: frame.False}[inside]
	var open []int
	err = x.tallyAtSource(read, nil, frame.UpTo(len(read.Rows)), axis, frame.Reduction{}, func(t tallied) {
		whole, bounds := &t.tallies[0], ranges(t.row)
		if bounds == nil {
			open = append(open, t.row)
			return
		}
		low, high := bounds.Truth(whole.Min.Value), bounds.Truth(whole.Max.Value)
		straddles := bounds.Low != nil && bounds.High != nil && whole.Min.Value <= *bounds.Low && whole.Max.Value >= *bounds.High
		whole.Spells = new(frame.Spells)
		switch reading := whole.Max; {
		case whole.Count == 0, low == 1-sought && high == low && (!inside || !straddles):
		case !timed && (high == sought || low == sought):
			if high != sought {
				reading = whole.Min
			}
			at := max(reading.Time, axis.Span.Start)
			stay := frame.Stay{Visits: 1, First: sensors.Piece{Reading: reading, From: at, Until: at}}
			whole.Spells.Holds, whole.Spells.Fails = stay, stay
		default:
			open = append(open, t.row)
			return
		}
		take(t)
	})
	if err != nil {
		return err
	}
	return x.tallyAtSource(read, test, open, axis, frame.Reduction{}, take)
}

func sustainedRules(length sensors.Time) []Rule {
	return []Rule{
		{"lapse(P) :- run_fails(P)", ""},
		{"lapse(P) :- run_open(P)", ""},
		{"holds(P) :- run_holds(P) and not(" + diamond(length-1, "lapse(P)") + ")", HeldLong},
		{"fails(P) :- " + diamond(length-1, "run_fails(P)"), FailedLately},
	}
}

// sustained follows its input from early enough to decide the span's first instant.
func (x *run) sustained(n *plan.Sustained, q query) ([]frame.Line, error) {
	length := max(millis(n.Length), 1)
	rules, err := x.compile(n, sustainedRules(length)...)
	if err != nil {
		return nil, err
	}
	lead := sensors.Span{Start: q.span.Start - length - 1, End: q.span.End}
	lines := make([]frame.Line, len(q.rows))
	err = x.stream(n.Input, query{rows: q.rows, span: lead}, func(_ sensors.Span, more []frame.Line) {
		for k, line := range more {
			lines[k].Doubt |= line.Doubt
			for _, run := range line.Pieces {
				lines[k].Pieces = frame.Extend(lines[k].Pieces, run)
			}
		}
	})
	runs := slices.Clone(lines)
	for k := 0; k < len(lines) && err == nil; k++ {
		err = x.reason(rules, func(s *session) { lines[k].Pieces = outlast(s, runs[k].Pieces, lead, length) })
		lines[k] = lines[k].Clip(q.span)
	}
	if lead.End == q.span.Start+1 && len(lines) == len(n.Rows) {
		x.provable(n, rules, func(s *session, row, _ int) { outlastAs(s, row, runs[row].Pieces, lead, length) }, func(row int) int { return row })
	}
	return lines, err
}

func outlast(s *session, runs []sensors.Piece, span sensors.Span, length sensors.Time) []sensors.Piece {
	verdicts := outlastAs(s, 0, runs, span, length)
	// A run that has lasted for just the length holds in its last millisecond. One that goes on holds from then.
	// A failure leaves the window a millisecond early in the same way.
	for i := range verdicts {
		v, next := &verdicts[i], &sensors.Piece{From: span.End, Until: span.End}
		if i+1 < len(verdicts) {
			next = &verdicts[i+1]
		}
		if adjacent := next.From == v.Until; adjacent && next.Until > next.From+1 && (next.Value == frame.True || v.Value == frame.False) {
			v.Until, next.From = v.Until+1, next.From+1
		} else if !adjacent && v.Value == frame.False {
			v.Until++
		}
	}
	return verdicts
}

// outlastAs plays a subject's runs to the engine: the first and the last tick of each, and those at
// which a lapse or a failure leaves the window. Between these, the verdict can't change. Each
// verdict's Time is that of the last reading that failed, or else its own start.
func outlastAs(s *session, subject int, runs []sensors.Piece, span sensors.Span, length sensors.Time) (verdicts []sensors.Piece) {
	lapsed, failed, failure := sensors.Dawn, sensors.Dawn, sensors.Dawn
	for at := span.Start; at < span.End; {
		atom, end, heard := "run_open", span.End, len(runs) > 0 && runs[0].From <= at
		if heard {
			if end = runs[0].Until; runs[0].Value == frame.True {
				atom = "run_holds"
			} else if runs[0].Value != frame.Unclear {
				atom, failed, failure = "run_fails", at, runs[0].Time
			}
		} else if len(runs) > 0 {
			end = runs[0].From
		}
		if atom != "run_holds" {
			lapsed = at
		}
		next := max(end-1, at+1)
		if atom == "run_holds" && at+1 < end && (end < span.End || lapsed+length <= at) { // its last tick tells nothing new
			next = end
		}
		if atom == "run_holds" && lapsed+length > at {
			next = min(next, lapsed+length)
		}
		if atom != "run_fails" && failed+length > at {
			next = min(next, failed+length)
		}
		s.add(atom, subject)
		s.eval(int64(at))
		verdict := sensors.Piece{Reading: sensors.Reading{Time: at, Value: s.truth(subject)}, From: at, Until: next}
		if verdict.Value == frame.False {
			verdict.Time = failure
		}
		if heard || verdict.Value != frame.Unclear {
			verdicts = frame.Extend(verdicts, verdict)
		}
		if at = next; heard && at == end {
			runs = runs[1:]
		}
	}
	return verdicts
}
