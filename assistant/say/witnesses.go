package say

import (
	"cmp"
	"slices"
	"time"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// members returns the rows of a quantifier that a row stands for: itself, or those that it sweeps over.
func members(n *plan.Quantify, ref plan.Ref) []plan.Ref {
	if ref.Node == plan.Node(n) {
		return []plan.Ref{ref}
	}
	return ref.Node.Sources(ref.Row)
}

// A peak is the reading that comes nearest to being a quantifier's witness, or is most plainly one.
type peak struct {
	*exec.Observation
	sensors.Reading
	highest bool
}

func (s *speaker) peak(n *plan.Quantify, ref plan.Ref) (p peak, ok bool) {
	input := n.Input
	if holders, isSweep := input.(*plan.Sweep); isSweep && !holders.Asked {
		input = holders.Input
	}
	test, negated := testBeneath(input)
	if test == nil || test.Range.Low != nil && test.Range.High != nil || isState(test.Input.Head().Measure) {
		return p, false
	}
	read, plain := test.Input.(*plan.Read)
	if !plain || read.Meter != plan.AsRead {
		return p, false
	}
	p.highest = (test.Range.Low != nil) == (n.Always == negated)
	var best float64
	for _, o := range s.Behind(ref) {
		reading, sign := o.Min, -1.0
		if p.highest {
			reading, sign = o.Max, 1
		}
		if key := sign * read.Conversions[o.Row].Apply(reading.Value); reports(o) && (!ok || key > best) {
			p.Observation, p.Reading, best, ok = o, reading, key, true
		}
	}
	return p, ok && (!test.Exists || p.Value > 0)
}

// reach says in a word or two how far the readings went, or for how long the witness lasted.
func (s *speaker) reach(n *plan.Quantify, ref plan.Ref) string {
	if p, ok := s.peak(n, ref); ok {
		return cmp.Or(only(p.highest, "up to "), "down to ") + shown(p.Observation, p.Value)
	}
	if stay, _ := s.longestStay(n, ref); stay.Time > 0 {
		return Lasting(stay.Time.Sub(0))
	}
	return ""
}

// longestStay returns that of the witnesses, and how many there are.
func (s *speaker) longestStay(n *plan.Quantify, ref plan.Ref) (longest frame.Stay, witnesses int) {
	tallies := s.Step(n).Tallies
	for _, member := range members(n, ref) {
		if tallies == nil || tallies[member.Row].Spells == nil {
			continue
		}
		stay := tallies[member.Row].Spells.Holds
		if n.Always {
			stay = tallies[member.Row].Spells.Fails
		}
		if stay.Visits > 0 {
			if witnesses++; witnesses == 1 || stay.Time > longest.Time {
				longest = stay
			}
		}
	}
	return longest, witnesses
}

// condition returns the mention of what a quantifier follows.
func condition(n *plan.Quantify, ref plan.Ref) mention {
	return mention{Ref: plan.Ref{Node: n.Input, Row: members(n, ref)[0].Row}, where: whereOf(ref), dated: true}
}

// witnessed tells a quantifier's witness, or that there is none. The row may be that of a sweep over the quantifier's.
func (s *speaker) witnessed(n *plan.Quantify, ref plan.Ref) string {
	input, w := condition(n, ref), s.Step(n).Window
	stay, witnesses := s.longestStay(n, ref)
	p, peaked := s.peak(n, ref)
	period := n.Input.Head().Period
	if witnesses == 0 {
		text := s.clause(mention{Ref: members(n, ref)[0], where: input.where}, mood{past: true})
		if !n.Always {
			text = phrase("there was no", cmp.Or(periodNoun(period), "time"), s.words(w), "when", s.clause(input, mood{past: true}))
		}
		if peaked && p.Sensor.Quantity != "" {
			text += cmp.Or(only(p.highest, ". Its highest was "), ". Its lowest was ") + shown(p.Observation, p.Value)
		}
		return phrase(sentence(text), sentence(s.caveat(ref)))
	}
	_, lasts := n.Input.(*plan.Sustained)
	extent, detail := only(stay.Time > 0 && !lasts, "for "+Lasting(stay.Time.Sub(0))), "first "+s.momentIn(w, toSecond(s.Cell(ref).Witness.Start))
	if all := len(members(n, ref)); all > 1 {
		extent = "at " + someOfAll(witnesses, all, cmp.Or(only(n.Measure.Objects != nil, "camera"), "sensor"))
	}
	if period != "" {
		extent, detail = "", "first "+s.during(period, period.Around(stay.First.From, s.Now.Location()))
	}
	if peaked {
		elsewhere := len(ref.Node.Head().Rows[ref.Row].Sensors) > 1 && p.Sensor.Place != ref.Node.Head().Rows[ref.Row].Name
		detail = phrase(cmp.Or(only(p.highest, "peaking at"), "falling to"), shown(p.Observation, p.Value), s.momentIn(w, p.Time), only(elsewhere, "at "+p.Sensor.Place))
	}
	return sentence(phrase(s.clause(input, mood{true, n.Always}), extent, s.words(w)) + ", " + detail)
}

// toSecond rounds the last millisecond of a second up, as that of a spell that lasted just long enough.
func toSecond(t sensors.Time) sensors.Time {
	if (t+1)%sensors.Time(time.Second.Milliseconds()) == 0 {
		return t + 1
	}
	return t
}

// whenItHeld gives the time at which a condition first held, or of the last reading in which it did.
func (s *speaker) whenItHeld(ref plan.Ref) Answer {
	c, decider := s.Cell(ref), ref
	if c.Verdict() != frame.Yes {
		answer := s.verdict(ref)
		if answer.Verdict == frame.No {
			answer.Text = "Never. " + s.finding(ref)
		}
		return answer
	}
	for _, isSweep := decider.Node.(*plan.Sweep); isSweep; _, isSweep = decider.Node.(*plan.Sweep) {
		decider = decider.Node.Sources(decider.Row)[s.Cell(decider).Witness.Row]
	}
	n := decider.Node.(*plan.Quantify)
	w, at, stay := s.Step(n).Window, toSecond(c.Witness.Start), s.Step(n).Tallies[decider.Row].Spells.Holds
	piece, which := stay.First, "first"
	if n.Latest {
		piece, which = stay.Last, "last"
	}
	answer, lead, period := Answer{Word: timestamp(at, s.Now.Location())}, s.moment(at), n.Input.Head().Period
	if period != "" {
		bucket := period.Around(at, s.Now.Location())
		answer.Word, lead = s.bucketKey(period, bucket), s.bucketName(period, bucket)
		answer.Periods = []string{answer.Word}
	}
	input := mention{Ref: plan.Ref{Node: n.Input, Row: decider.Row}, where: whereOf(ref), dated: true}
	text := phrase("that is the", which, cmp.Or(periodNoun(period), "time"), s.words(w), "that", s.clause(input, mood{past: true}))
	var with string
	if test, ok := n.Input.(*plan.Test); ok && !test.Exists && !isState(test.Input.Head().Measure) {
		if read, plain := test.Input.(*plan.Read); plain && read.Meter == plan.AsRead {
			with = "with " + format(read.Measure, piece.Value)
		}
	}
	place := n.Rows[decider.Row].Name
	text = joined(", ", text, phrase(with, only(decider != ref && place != ref.Node.Head().Rows[ref.Row].Name, "at "+place)))
	switch changes := slices.ContainsFunc(n.Rows[decider.Row].Sensors, func(x *sensors.Sensor) bool { return x.ChangesOnly }); {
	case period != "":
	case n.Latest && piece.Until >= sensors.At(s.Now):
		text += ", and that still holds"
	case n.Latest && (piece.Until-at > frame.LongestGap || changes):
		text += ", which held until " + s.clockNear(piece.Until, at)
	case !n.Latest && piece.From == w.Span.Start:
		text += ", and it may have begun earlier"
	}
	answer.Text = phrase(sentence(lead), sentence(text), sentence(s.hiding(ref, n.Latest, piece)))
	return answer
}

// hiding tells of the longest gap that could hide a time before a first one, or after a last.
func (s *speaker) hiding(ref plan.Ref, later bool, witness sensors.Piece) string {
	var gaps []sensors.Span
	seen := s.Behind(ref)
	for _, o := range seen {
		for _, gap := range o.Gaps {
			if gap.End-gap.Start > frame.LongestGap && (later && gap.Start >= witness.Until || !later && gap.End <= witness.From) {
				gaps = append(gaps, gap)
			}
		}
	}
	if gaps == nil && len(seen) == 1 && len(seen[0].Window.Parts) == 1 {
		return ""
	} else if gaps == nil {
		return s.shortfall(seen)
	}
	return "a gap in the readings " + s.gap(longestOf(gaps)) + " could hide " + cmp.Or(only(later, "a later"), "an earlier") + " time"
}
