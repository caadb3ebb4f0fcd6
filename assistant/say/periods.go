package say

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

// maxLines is how many periods or places a breakdown's text lists. Its table has them all.
const maxLines = 31

// breakdown gives a value for each period, of one place or of several.
func (s *speaker) breakdown(n plan.Node) Answer {
	h, f := n.Head(), s.Step(n).Frame
	ref := plan.Ref{Node: n}
	noun := s.noun(ref)
	if stack, ok := n.(*plan.Stack); ok {
		noun += ", and " + s.noun(plan.Ref{Node: stack, Row: 1})
	} else if len(h.Rows) > 1 {
		noun = s.noun(plan.Ref{Node: n, Row: anyPlace}) + ", at each of " + Counted(len(h.Rows), kindOf(h))
	}
	extent, told := s.extent(n, f.Cells)
	if told == 0 {
		return undecided("I can't tell "+noun, s.doubtOf(ref, merged(f.Cells)))
	}
	answer := Answer{Unit: unitOf(h.Measure), Table: s.byPeriod(n), Text: sentence(extent + ": " + noun)}
	if first, ok := n.(*plan.Stack); ok && first.First.Head().Measure.Unit != first.Second.Head().Measure.Unit {
		answer.Unit, answer.Text = "", sentence(noun)
	}
	var lines []string
	if _, stacked := n.(*plan.Stack); len(h.Rows) == 1 || stacked {
		answer.Text = phrase(answer.Text, sentence(s.leftOut(ref)))
		for b, bucket := range f.Axis.Buckets[:min(len(f.Axis.Buckets), maxLines)] {
			var values []string
			for i := range h.Rows {
				values = append(values, cellWords(measureOf(n, i), f.Row(i)[b]))
			}
			lines = append(lines, capital(s.bucketName(h.Period, bucket.Span))+": "+strings.Join(values, ", and "))
		}
		return withLines(answer, lines, len(f.Axis.Buckets))
	}
	for i := range min(len(h.Rows), maxLines) {
		extent, told := s.extent(n, f.Row(i))
		lines = append(lines, phrase(name(h, i)+":", cmp.Or(only(told == 0, "undecided"), extent), bracketed(s.leftOut(plan.Ref{Node: n, Row: i}))))
	}
	return withLines(answer, lines, len(h.Rows))
}

func measureOf(n plan.Node, row int) plan.Measure {
	if stack, ok := n.(*plan.Stack); ok {
		n = stack.Inputs()[row]
	}
	return n.Head().Measure
}

func withLines(answer Answer, lines []string, all int) Answer {
	if all > len(lines) {
		lines = append(lines, "The table has "+number(float64(all-len(lines)))+" more.")
	}
	answer.Text += "\n  " + strings.Join(lines, "\n  ")
	return answer
}

// merged returns an unknown cell with the doubts of all of some that are about any time.
func merged(cells []frame.Cell) frame.Cell {
	var doubts frame.Doubt
	for _, c := range cells {
		doubts |= c.Doubt
	}
	if doubts != frame.Empty {
		doubts &^= frame.Empty
	}
	return frame.Unknown(doubts)
}

// extent says from what to what some cells run, and counts those that have a value. A period that
// is cut counts only where no other does.
func (s *speaker) extent(n plan.Node, cells []frame.Cell) (string, int) {
	for _, cut := range []frame.Doubt{frame.Cut, 0} {
		told, low, high := 0, math.Inf(1), math.Inf(-1)
		for i := range cells {
			if c := &cells[i]; !c.Lacking() && !c.Doubt.Has(cut) {
				told, low, high = told+1, min(low, c.Value), max(high, c.Value)
			}
		}
		if m := n.Head().Measure; told == 1 {
			return format(m, low), told
		} else if told > 0 {
			return between(m, low, high), told
		}
	}
	return "", 0
}

func cellWords(m plan.Measure, c frame.Cell) string {
	switch {
	case c.Doubt.Has(frame.Empty):
		return "no such time"
	case !c.Known():
		return "undecided"
	case c.Lacking():
		return "undecided (" + percent(c.Coverage) + " covered)"
	}
	return phrase(only(understated(m, c), "at least"), format(m, c.Value), only(c.Doubt.Has(frame.Cut), "(in part)"))
}

func (s *speaker) bucketKeys(axis *frame.Axis, buckets []int) []string {
	keys := make([]string, len(buckets))
	for k, b := range buckets {
		keys[k] = s.bucketKey(axis.Period, axis.Buckets[b].Span)
	}
	return keys
}

// holding returns the periods in which a row holds.
func (s *speaker) holding(ref plan.Ref) (buckets []int) {
	for b, c := range s.Step(ref.Node).Frame.Row(ref.Row) {
		if c.Verdict() == frame.Yes {
			buckets = append(buckets, b)
		}
	}
	return buckets
}

// testedValues returns the values by period that a verdict by period is a test of, if it is.
func (s *speaker) testedValues(n plan.Node) plan.Node {
	if test, _ := testBeneath(n); test != nil && test.Input.Head().Form == plan.Periods {
		return test.Input
	}
	return nil
}

func (s *speaker) whichPeriods(n *plan.Which) Answer {
	f, r, ref := s.Step(n).Frame, s.Ranking, plan.Ref{Node: n.Input}
	period, values := periodWords[n.Period], s.testedValues(n.Input)
	claim := s.clause(mention{Ref: ref, where: whereOf(ref), dated: true}, mood{past: true})
	if len(r.Order) == 0 {
		return undecided(phrase("I can't tell", period.preposition, "which", plural(periodNoun(n.Period.Unit())), s.when(n), claim), s.doubtOf(ref, merged(f.Cells)))
	}
	answer := Answer{Periods: s.bucketKeys(f.Axis, r.Winners)}
	if values != nil {
		answer.Table = s.byPeriod(values)
	}
	found := listOf(len(r.Winners), maxListed, func(k int) string {
		text := s.bucketName(n.Period, f.Axis.Buckets[r.Winners[k]].Span)
		if values != nil {
			return tagged(text, format(values.Head().Measure, s.Step(values).Frame.Cells[r.Winners[k]].Value))
		}
		return text
	})
	found = cmp.Or(found, "None"+only(len(r.Open) > 0, " that I can tell"))
	share := fmt.Sprintf("%s of %s", cmp.Or(only(len(r.Winners) == 0, "none"), number(float64(len(r.Winners)))), periodsCounted(len(r.Order), n.Period))
	answer.Text = phrase(sentence(found), sentence(phrase(claim, period.preposition, share, s.when(n))), sentence(s.leftOut(ref)))
	return answer
}

func (s *speaker) rankPeriods(n *plan.Rank) Answer {
	f, r, ref := s.Step(n).Frame, s.Ranking, plan.Ref{Node: n.Input}
	noun := s.noun(ref)
	if len(r.Winners) == 0 {
		why := s.doubtOf(ref, merged(f.Cells))
		if len(r.Order) > 0 {
			why = doubt{clause: "only " + periodsCounted(len(r.Order), n.Period) + " can be ranked", needs: "A longer span."}
		}
		return undecided(phrase("I can't tell when", noun, "was", way(n)), why)
	}
	entry := func(b int) string {
		c := f.Cells[b]
		return tagged(s.bucketName(n.Period, f.Axis.Buckets[b].Span), joined(", ", format(n.Measure, c.Value), only(!c.Whole(), "in only part of it")))
	}
	wanted := n.To - n.From + 1
	answer := Answer{Number: &f.Cells[r.Winners[0]].Value, Unit: unitOf(n.Measure), Periods: s.bucketKeys(f.Axis, r.Winners), Table: s.ranked(n.Input, r)}
	winners := listOf(len(r.Winners), max(maxNamed, min(wanted, maxListed)), func(k int) string { return entry(r.Winners[k]) })
	answer.Text = phrase(sentence(winners), sentence(phrase("of", periodsCounted(len(r.Order), n.Period)+",", noun, "was", way(n), "then")+tie(f.Cells, r.Winners, wanted)))
	if n.To == 1 && len(r.Order) > len(r.Winners) {
		answer.Text += " Next is " + entry(r.Order[len(r.Winners)]) + "."
	}
	answer.Text = phrase(answer.Text, sentence(s.leftOut(ref)))
	return answer
}

// periodBehind returns the period of the values that a cell was reduced from, if they have one.
func periodBehind(n plan.Node) frame.Period {
	switch n := n.(type) {
	case *plan.Map:
		return periodBehind(n.Input)
	case *plan.Reduce:
		return n.Input.Head().Period
	}
	return ""
}

// periodsBehind returns the periods that a value picks out or counts, or nil where it does neither.
func (s *speaker) periodsBehind(ref plan.Ref) []string {
	period, c := periodBehind(ref.Node), s.Cell(ref)
	if n, ok := ref.Node.(*plan.Reduce); ok && n.Reduction.Op == frame.Count {
		return s.bucketKeys(s.Step(n.Input).Frame.Axis, s.holding(plan.Ref{Node: n.Input, Row: ref.Row}))
	}
	if period == "" || !c.Witness.Set {
		return nil
	}
	return []string{s.bucketKey(period, c.Witness.Span)}
}
