package say

import (
	"context"
	"slices"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// A proof is the rules that fired for a row, and the argument in sentences.
type proof struct{ rules, why []string }

func (p *proof) add(next proof) {
	p.rules, p.why = appendNew(p.rules, next.rules...), append(p.why, next.why...)
}

func (p *proof) state(sentences ...string) {
	p.why = append(p.why, slices.DeleteFunc(sentences, func(s string) bool { return s == "" })...)
}

// meanings says what each rule shows when it fires.
var meanings = map[exec.Meaning]string{
	exec.Inside:        "It is inside that range, and not too near its edge to tell, so it holds.",
	exec.Outside:       "It is outside that range, and not too near its edge to tell, so it fails.",
	exec.OppositeHolds: "That fails, so its opposite holds.",
	exec.OppositeFails: "That holds, so its opposite fails.",
	exec.BothHold:      "Both parts hold, so the whole does.",
	exec.BothFail:      "Both parts fail, so the whole does.",
	exec.FirstHolds:    "The first part holds, which is enough.",
	exec.FirstFails:    "The first part fails, so the whole does.",
	exec.SecondHolds:   "The second part holds, which is enough.",
	exec.SecondFails:   "The second part fails, so the whole does.",
	exec.OneHolds:      "It holds at one of them, which is enough.",
	exec.OneFails:      "It fails at one of them, so it does not hold everywhere.",
	exec.AllHold:       "It holds at every one of them.",
	exec.AllFail:       "It fails at every one of them, so it holds nowhere.",
	exec.HeldOnce:      "One reading in which it held is enough to show that it did.",
	exec.FailedOnce:    "One reading in which it failed is enough to show that it did not always hold.",
	exec.NeverHeld:     "The readings cover at least 90% of the time with no gap over an hour, and in none did it hold.",
	exec.NeverFailed:   "The readings cover at least 90% of the time with no gap over an hour, and in none did it fail.",
	exec.HeldLong:      "That is long enough, so it holds.",
	exec.FailedLately:  "It failed within that time, so it has not held for long enough.",
}

// prove argues a row's result, premises first.
func (s *speaker) prove(ref plan.Ref) (p proof) {
	h, step, c := ref.Node.Head(), s.Step(ref.Node), s.Cell(ref)
	if step.Frame == nil || h.Form == plan.Periods {
		return p
	}
	switch n := ref.Node.(type) {
	case *plan.RuleSensor:
		p = s.ruleProof(ref)
	case *plan.Quantify, *plan.Sustained:
		p.state(s.statement(ref))
		if test, _ := testBeneath(n.Inputs()[0]); test != nil {
			p.state(credit(test))
		}
	case *plan.Reduce, *plan.Blend, *plan.Correlation, *plan.Slope, *plan.Spell:
	default:
		for _, premise := range s.Premises(ref) {
			p.add(s.prove(premise))
		}
	}
	switch n := ref.Node.(type) {
	case *plan.At, *plan.Each, *plan.Which, *plan.Rank, *plan.TimeOf, *plan.Stack:
	case *plan.Test:
		if own, m := s.RangeOf(n, ref.Row), n.Input.Head().Measure; own != nil && !isState(m) {
			p.state(sentence("the range asked about is "+describe(*own, writer(m))), credit(n))
		}
	case *plan.Compare:
		if n.Order != nil {
			p.state("The first must be " + relation(n) + " the second.")
		} else {
			p.state("The first less the second must be " + describe(n.Range, number) + ".")
		}
	case *plan.Virtual, *plan.RuleSensor:
		if h.Truth && c.Known() {
			p.state(sentence("so " + s.clause(mentionOf(ref), mood{s.mood(n).past, c.Verdict() == frame.No})))
		}
	default:
		if f := (figure{}); !h.Truth && c.Known() {
			f = s.figure(ref)
			p.state(sentence(phrase(f.noun, s.mood(n).be(f.plural), f.brief, bracketed(f.remark))))
		} else if !h.Truth {
			p.state(sentence(s.noun(ref) + " is not known: " + s.doubt(ref).clause))
		}
	}
	fired, proved := step.Fired[ref.Row]
	for _, rule := range fired {
		p.rules = appendNew(p.rules, rule.Text)
		p.state(meanings[rule.Meaning])
	}
	if proved && !c.Known() {
		p.state("No rule shows that it holds, and none that it fails, so it is undecided.")
	}
	return p
}

// support gives an answer its proof, its sensors and its chart.
func (s *speaker) support(answer *Answer, root plan.Node) {
	e := &answer.Evidence
	for _, row := range s.Rows[:min(len(s.Rows), s.Featured, exec.MaxExplained)] {
		p, earlier := s.prove(plan.Ref{Node: root, Row: row}), e.Why // what an earlier place's proof said is not said again
		e.Rules = appendNew(e.Rules, p.rules...)
		e.Why = append(earlier, slices.DeleteFunc(p.why, func(line string) bool { return slices.Contains(earlier, line) })...)
	}
	decided := s.decidingReading(plan.Ref{Node: root, Row: s.Rows[0]})
	s.listSensors(e, decided)
	if traces := s.Traces(); len(traces) > 0 {
		answer.draw = func(ctx context.Context) (*Chart, error) { return s.chart(ctx, traces, decided) }
	}
}

// decidingReading returns the one reading that a row's result is, or most plainly rests on, if any.
func (s *speaker) decidingReading(ref plan.Ref) peak {
	switch n := ref.Node.(type) {
	case *plan.Each, *plan.Which, *plan.Rank, *plan.TimeOf, *plan.Test, *plan.Not, *plan.Map:
		return s.decidingReading(n.Sources(ref.Row)[0])
	case *plan.Sweep, *plan.Blend:
		if w := s.Cell(ref).Witness; w.Set && n.Head().Form == plan.Cells {
			return s.decidingReading(n.Sources(ref.Row)[w.Row])
		}
	case *plan.Quantify:
		if p, ok := s.peak(n, ref); ok && n.Form == plan.Cells {
			return p
		}
	case *plan.Reduce:
		if read, plain := n.Input.(*plan.Read); plain && read.Meter == plan.AsRead && n.Form == plan.Cells && s.Cell(ref).Known() {
			if o := s.Behind(ref)[0]; n.Reduction.Op == frame.Max {
				return peak{o, o.Max, true}
			} else if n.Reduction.Op == frame.Min {
				return peak{o, o.Min, false}
			}
		}
	}
	return peak{}
}

// listSensors gives as evidence what the result's first few sensors read.
func (s *speaker) listSensors(e *Evidence, decided peak) {
	e.Reads, e.More = s.Reads, len(s.Reads)-len(s.Listed)
	for _, o := range s.Listed {
		one := SensorEvidence{Sensor: *o.Sensor, Span: o.Window.Span, Readings: o.Count, Coverage: o.Coverage(), Gaps: o.Gaps, Unreachable: o.Unreachable}
		switch {
		case o == decided.Observation:
			one.Reading = &decided.Reading
		case o.Count > 0:
			one.Reading = &o.Last
		case o.Latest != sensors.Piece{} && o.Window.Moment:
			one.Reading = &o.Latest.Reading
		}
		if !o.Window.Moment && !o.Window.Future {
			expected := o.Count
			if o.Sensor.Interval > 0 && !o.Sensor.ChangesOnly {
				expected = max(expected, int(o.Window.Length().Sub(0)/o.Sensor.Interval))
			}
			e.Readings, e.Expected = e.Readings+o.Count, e.Expected+expected
		}
		e.Sensors = append(e.Sensors, one)
	}
}
