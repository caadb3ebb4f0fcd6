package say

import (
	"cmp"
	"fmt"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

// entry is what a list calls a row. Two values that differ in more than their place go by their full descriptions.
func (s *speaker) entry(n plan.Node, row int) string {
	if rank, ok := n.(*plan.Rank); ok {
		n = rank.Input
	}
	if stack, ok := n.(*plan.Stack); ok && s.sharedNoun(stack) == "" {
		return s.noun(plan.Ref{Node: stack, Row: row})
	}
	return name(n.Head(), row)
}

// sharedNoun names what a node's rows are each the value of, if they differ only in their place.
func (s *speaker) sharedNoun(n plan.Node) string {
	noun := s.noun(plan.Ref{Node: n, Row: anyPlace})
	if stack, ok := n.(*plan.Stack); ok && (name(n.Head(), 0) == name(n.Head(), 1) || noun != s.noun(plan.Ref{Node: stack.Second, Row: anyPlace})) {
		return ""
	}
	return noun
}

// listed names some rows, each with what was found there.
func (s *speaker) listed(n plan.Node, rows []int) string {
	return listOf(len(rows), maxNamed, func(k int) string { return tagged(s.entry(n, rows[k]), s.brief(plan.Ref{Node: n, Row: rows[k]})) })
}

// leaveOpen names the undecided places at the end of an answer.
func (s *speaker) leaveOpen(answer *Answer, n plan.Node, open []int) {
	if len(open) > 0 {
		answer.Text = phrase(answer.Text, "Undecided: "+s.doubtful(n, open)+".")
		answer.Evidence.Needs = s.doubt(plan.Ref{Node: n, Row: open[0]}).needs
	}
}

// allOpen answers where no place can be decided.
func (s *speaker) allOpen(n plan.Node, clause string) Answer {
	h, first := n.Head(), plan.Ref{Node: n}
	why := s.doubt(first)
	if len(h.Rows) > 1 && !s.Cell(first).Doubt.Has(frame.Future) {
		why.clause = fmt.Sprintf("none of the %s can say. %s, for one, %s", Counted(len(h.Rows), kindOf(h)), capital(cmp.Or(whereOf(first), "at "+name(h, 0))), why.clause)
	}
	answer := undecided(clause, why)
	answer.Regions = &Regions{}
	for i := range h.Rows {
		answer.Regions.Undecided = append(answer.Regions.Undecided, name(h, i))
	}
	return answer
}

// splitFirst parts undecided rows into those whose sensors disagree, the nearest to a yes first, and the rest.
func (s *speaker) splitFirst(n plan.Node, open []int) (split, rest []int) {
	if at, ok := n.(*plan.At); ok {
		n = at.Input
	}
	sweep, ok := n.(*plan.Sweep)
	if !ok || sweep.Rule != plan.Agree || s.Step(n).Frame == nil {
		return nil, open
	}
	shares := map[int]float64{}
	for _, i := range open {
		if members := s.Split(sweep.Input, sweep.Groups[i]); len(members.Winners) > 0 && len(members.Winners) < len(members.Order) {
			split, shares[i] = append(split, i), float64(len(members.Winners))/float64(len(members.Order))
		} else {
			rest = append(rest, i)
		}
	}
	slices.SortStableFunc(split, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return split, rest
}

func (s *speaker) which(n *plan.Which) Answer {
	if n.Form == plan.Periods {
		return s.whichPeriods(n)
	}
	h, r, kind := n.Head(), s.Ranking, kindOf(n.Head())
	yes, no, claim := r.Winners, r.Order[len(r.Winners):], s.claim(plan.Ref{Node: n.Input, Row: anyPlace})
	split, unknown := s.splitFirst(n.Input, r.Open)
	// Where no place is a yes, those that are so in part say most.
	inPart := func() string {
		parts := cmp.Or(only(len(split) == 1, "in part of one "+kind), "in parts of "+Counted(len(split), kind))
		return sentence(parts+", "+claim+": "+s.doubtful(n.Input, split)) + " " + addOneVerdict + "."
	}
	if len(r.Order) == 0 {
		answer := s.allOpen(n.Input, "I can't tell where "+claim)
		if len(r.Open) > 1 && len(split) > 0 {
			answer.Text = "Undecided. " + inPart()
			s.leaveOpen(&answer, n.Input, unknown)
		}
		return answer
	}
	answer, open := Answer{Regions: regionsOf(h, r)}, slices.Concat(split, unknown)
	switch answer.Places = answer.Regions.Yes; {
	case n.Counting:
		answer.Number = new(float64(len(yes)))
		found := claim + " at " + s.listed(n.Input, yes)
		if len(yes) == 0 {
			found = cmp.Or(only(len(open) > 0, "nowhere is it known that "), "there is none where ") + claim
		}
		answer.Text = sentence(phrase(only(len(yes) > 0 && len(open) > 0, "at least"), someOfAll(len(yes), len(h.Rows), kind)) + ": " + found)
	case len(h.Rows) == 1 && len(yes) == 0:
		answer.Text = "None. There is only one " + kind + " to ask about. " + s.finding(plan.Ref{Node: n.Input})
	case len(yes) == 0 && len(split) > 0:
		answer.Text, answer.Evidence.Needs, open = "None throughout. "+inPart(), addOneVerdict+".", unknown
	case len(yes) == 0:
		answer.Text = fmt.Sprintf("None%s. Of %s%s, there is none where %s.", only(len(open) > 0, " that I can tell"), Counted(len(no), kind), only(len(open) > 0, " decided"), claim)
	case len(yes) > maxNamed+1:
		answer.Text = sentence(someOf(len(yes), len(h.Rows), kind) + ": " + claim + " at " + s.listed(n.Input, yes))
	default:
		answer.Text = phrase(s.listed(n.Input, yes)+".", sentence(phrase(preposition(kind), someOf(len(yes), len(h.Rows), kind)+",", claim)))
	}
	s.leaveOpen(&answer, n.Input, open)
	return answer
}

// each gives a value at every place, highest first.
func (s *speaker) each(n *plan.Each) Answer {
	h, r, all := n.Head(), s.Ranking, plan.Ref{Node: n.Input, Row: anyPlace}
	switch {
	case h.Form == plan.Periods:
		return s.breakdown(n.Input)
	case h.Truth:
		s.Ranking = s.Split(n.Input, s.Rows)
		return s.which(&plan.Which{Unary: n.Unary})
	case len(h.Rows) == 1:
		answer := s.tell(plan.Ref{Node: n.Input})
		if answer.Verdict != frame.Undecided {
			answer.Places, answer.Table = names(h, r.Order), cmp.Or(answer.Table, s.byPlace(n.Input, r.Order))
		}
		return answer
	case len(r.Order) == 0:
		return s.allOpen(n.Input, "I can't tell "+s.noun(all))
	}
	cells := s.Step(n).Frame.Cells
	answer := Answer{Places: names(h, r.Order), Unit: unitOf(h.Measure), Table: s.byPlace(n.Input, s.Rows)}
	answer.Regions = &Regions{Yes: answer.Places, Undecided: names(h, r.Open)}
	listed := listOf(len(r.Order), maxListed, func(k int) string {
		return tagged(name(h, r.Order[k]), s.rough(plan.Ref{Node: n.Input, Row: r.Order[k]}))
	})
	answer.Text = sentence(between(h.Measure, cells[r.Order[len(r.Order)-1]].Value, cells[r.Order[0]].Value) + ": " + joined(", ", s.noun(all), only(endsInClause(n.Input), "at each place:")) + only(!endsInClause(n.Input), " at") + " " + listed)
	s.leaveOpen(&answer, n.Input, r.Open)
	return answer
}

// endsInClause reports whether a node's noun ends in a clause, after which a place would be misread.
func endsInClause(n plan.Node) bool {
	if _, isRead := n.(*plan.Read); isRead {
		return false
	}
	return n.Head().Truth || len(n.Inputs()) > 1 || endsInClause(n.Inputs()[0])
}

// way writes "highest", or "best (nearest 21 °C)".
func way(n *plan.Rank) string {
	nth := only(n.From > 1, ordinal(float64(n.From))+" ")
	if n.Way == "best" || n.Way == "worst" {
		return nth + n.Way + " " + bracketed(merit(n.Order, n.Measure, n.Way == "best", true))
	}
	return nth + n.Way
}

func (s *speaker) rank(n *plan.Rank) Answer {
	if n.Lacks != "" {
		return undecided("I can't tell which is "+n.Way, unknownUnit(n.Measure, n.Lacks))
	}
	if n.Form == plan.Periods {
		return s.rankPeriods(n)
	}
	h, r, what := n.Head(), s.Ranking, s.sharedNoun(n.Input)
	be := s.mood(n).be(pluralAt(n.Input))
	question := cmp.Or(only(what == "", "which is "+way(n)), phrase("where", what, be, way(n)))
	entry := func(i int) string { return tagged(s.entry(n, i), s.rough(plan.Ref{Node: n.Input, Row: i})) }
	switch {
	case len(r.Order) == 0:
		return s.allOpen(n.Input, "I can't tell "+question)
	case len(r.Winners) == 0:
		return undecided("I can't tell "+question, doubt{clause: "only " + Counted(len(r.Order), kindOf(h)) + " can be ranked", needs: "A place further up."})
	case n.Named && len(r.Order) == 1 && len(r.Open) > 0:
		why := s.doubt(plan.Ref{Node: n.Input, Row: r.Open[0]})
		why.clause = "I have " + entry(r.Order[0]) + ", but for " + s.entry(n, r.Open[0]) + " " + why.clause
		answer := undecided("I can't tell "+question, why)
		answer.Regions = &Regions{Undecided: slices.Compact(names(h, slices.Sorted(slices.Values(s.Rows))))}
		return answer
	}
	cells, rest, wanted := s.Step(n).Frame.Cells, s.Rows[len(r.Winners):len(r.Order)], n.To-n.From+1
	answer := Answer{Number: &cells[r.Winners[0]].Value, Unit: unitOf(h.Measure), Places: slices.Compact(names(h, r.Winners)), Table: s.byPlace(n.Input, slices.Concat(r.Order, r.Open))}
	text := listOf(len(r.Winners), max(maxNamed, min(wanted, maxListed)), func(k int) string { return entry(r.Winners[k]) })
	switch reduce, _ := n.Input.(*plan.Reduce); {
	case what == "":
		text = capital(text) + cmp.Or(only(len(r.Winners) > wanted, " are level"), " "+mood{}.be(len(r.Winners) > 1)+" the "+way(n))
	case len(r.Order) == 1:
		text += ". No other " + kindOf(h) + " can give " + what
	case reduce != nil && functionWords[reduce.Function] == way(n):
		text += ". " + phrase("Of", Counted(len(r.Order), kindOf(h))+",", cmp.Or(only(len(r.Winners) > 1, "these"), "it"), "had", what)
	default:
		text += ". " + phrase("Of", Counted(len(r.Order), kindOf(h))+",", what, be, way(n), "there")
	}
	if what != "" {
		answer.Regions = &Regions{Yes: answer.Places, No: names(h, rest), Undecided: names(h, r.Open)}
		text += tie(cells, r.Winners, wanted)
	} else {
		answer.Table = s.sideBySide(n.Input.Sources(0)[0], n.Input.Sources(1)[0])
	}
	if answer.Text = text + "."; len(rest) > 0 && n.To == 1 {
		answer.Text += " Next is " + entry(rest[0]) + "."
	}
	if len(r.Shaky) > 0 {
		answer.Text += " Gaps in the readings could change this: " + s.doubtful(n.Input, r.Shaky) + "."
	}
	s.leaveOpen(&answer, n.Input, r.Open)
	return answer
}

// tie says why there are more winners than were asked for, if there are.
func tie(cells []frame.Cell, winners []int, wanted int) string {
	switch {
	case len(winners) <= wanted:
		return ""
	case cells[winners[wanted-1]].Value == cells[winners[len(winners)-1]].Value:
		return ", with a tie"
	}
	return ", too close to separate"
}
