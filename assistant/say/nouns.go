package say

import (
	"cmp"
	"slices"
	"strings"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors/quantity"
)

// A mention is a row of a node, as a sentence speaks of it.
type mention struct {
	plan.Ref
	where   string // of the outermost row, which stands for those that it blends
	dated   bool   // the sentence already says when
	amounts bool   // its amounts are being added up, so it is not named as single readings
}

func mentionOf(ref plan.Ref) mention { return mention{Ref: ref, where: whereOf(ref)} }

// into returns the mention of the node's one input, or of the first of those that it groups.
func (m mention) into(input plan.Node) mention {
	if m.Row != anyPlace {
		if sources := m.Node.Sources(m.Row); len(sources) > 0 {
			m.Row = sources[0].Row
		} else {
			m.Row = anyPlace
		}
	}
	m.Node = input
	return m
}

// sides returns the mentions of a pair's inputs. For anyPlace, a reference still has its own place.
func (m mention) sides(p *plan.Pair) (first, second mention) {
	side := func(input plan.Node, index []int) mention {
		ref := plan.Ref{Node: input, Row: anyPlace}
		if m.Row != anyPlace {
			ref.Row = index[m.Row] // plan.Missing is anyPlace too
		} else if input == p.Reference {
			ref.Row = 0
		}
		return mention{ref, whereOf(ref), m.dated, m.amounts}
	}
	return side(p.First, p.Left), side(p.Second, p.Right)
}

// dating returns the words for a node's time, unless the sentence has them already, and the mention for what it takes.
func (s *speaker) dating(m mention) (string, mention) {
	w := s.Step(m.Node).Window
	if w == nil || m.dated {
		return "", m
	}
	m.dated = true
	return s.words(w), m
}

// noun names a row's value in full: "the highest CO₂ at Gym on Wed 18 Mar".
func (s *speaker) noun(ref plan.Ref) string { return "the " + s.bare(mentionOf(ref)) }

// question says what a row asks: its noun, or whether its claim is so.
func (s *speaker) question(ref plan.Ref) string {
	if ref.Node.Head().Truth {
		return "whether " + s.claim(ref)
	}
	return s.noun(ref)
}

// bare is a noun without its article.
func (s *speaker) bare(m mention) string {
	if n := usualBeneath(m.Node); n != nil { // what it is set against has the time
		return usualNoun(n)
	}
	when, m := s.dating(m)
	return phrase(s.undated(m), when)
}

func (s *speaker) undated(m mention) string {
	h := m.Node.Head()
	switch n := m.Node.(type) {
	case *plan.Read:
		return phrase(reads(n, m.amounts), m.where)
	case *plan.Virtual, *plan.RuleSensor:
		return phrase(label(h.Measure), m.where)
	case *plan.Blend:
		return only(n.Asked && n.Form == plan.Steps, "average ") + s.bare(m.into(n.Input))
	case *plan.Map:
		return s.mapped(n, m)
	case *plan.Rolling:
		m.amounts = n.Input.Head().Measure.Amounts
		return phrase(lengthAdjective(n.Length), cmp.Or(only(m.amounts, "total"), "mean"), s.bare(m.into(n.Input)))
	case *plan.Cost:
		m.amounts = true
		return "cost of the " + s.bare(m.into(n.Input))
	case *plan.Mask:
		first, second := m.sides(&n.Pair)
		first.where = m.where
		return phrase(s.bare(first), "while", s.clause(second, s.mood(n)))
	case *plan.Zip:
		return s.zipped(n, m)
	case *plan.Correlation:
		first, second := m.sides(&n.Pair)
		return "correlation between the " + s.bare(first) + " and the " + s.bare(second)
	case *plan.AtWitness:
		first, second := m.sides(&n.Pair)
		first.dated = true
		return s.bare(first) + " at the time of the " + s.bare(second)
	case *plan.Reduce:
		return s.reduced(n, m)
	case *plan.Spell:
		if s.fellBack(n) {
			return s.bare(mentionOf(plan.Ref{Node: n.Otherwise, Row: m.Row}))
		}
		return "unbroken time for which " + s.clause(m.into(n.Input), s.mood(n))
	case *plan.Slope:
		return "change in the " + s.bare(m.into(n.Input))
	case *plan.Stack:
		m.Node, m.Row = n.Inputs()[max(m.Row, 0)], min(m.Row, 0)
		return s.bare(m)
	}
	return s.bare(m.into(m.Node.Inputs()[0]))
}

// fellBack reports whether a spell gave way to what is given where its condition does not hold.
func (s *speaker) fellBack(n *plan.Spell) bool {
	return n.Otherwise != nil && s.Step(n.Otherwise).Frame != nil
}

// reads names what a Read gives. One reading of a meter or an increment is not how much there was.
func reads(n *plan.Read, amounts bool) string {
	m := n.Measure
	text := label(m)
	if m.Quantity.Kind == quantity.Counter {
		text = strings.TrimSuffix(text, " meter")
	}
	switch {
	case m.Quantity.Kind == quantity.Counter && n.Meter == plan.AsRead:
		return text + " meter reading"
	case !m.Amounts || amounts:
		return text
	}
	every := n.Rows[0].Sensors[0].Interval
	if every > 0 && !slices.ContainsFunc(n.Rows, func(row plan.Row) bool { return row.Sensors[0].Interval != every }) {
		return text + " per " + Lasting(every)
	}
	return text + " per reading"
}

func (s *speaker) mapped(n *plan.Map, m mention) string {
	switch {
	case n.Index != nil, n.PerHour:
		return phrase(label(n.Measure), m.where)
	case n.Floor && n.Linear.Factor < 0:
		return phrase("shortfall of the", s.bare(m.into(n.Input)), "below", argument{n.Base}.words())
	case n.Floor:
		return phrase("excess of the", s.bare(m.into(n.Input)), "over", argument{n.Base}.words())
	}
	return s.bare(m.into(n.Input))
}

// operatorWords has what goes before and between an operator's two nouns.
var operatorWords = map[frame.Operator][2]string{
	frame.Plus:          {"", "plus the"},
	frame.Minus:         {"", "less the"},
	frame.Apart:         {"", "less the"},
	frame.Ratio:         {"ratio of the", "to the"},
	frame.Percentage:    {"", "as a share of the"},
	frame.PercentChange: {"percentage by which the", "was above the"},
}

func (s *speaker) zipped(n *plan.Zip, m mention) string {
	if n.Derives {
		return phrase(label(n.Measure), m.where)
	}
	first, second := m.sides(&n.Pair)
	words := operatorWords[n.Operator]
	if n.Form != plan.Cells && words[0] == "" {
		words[0] = "value of the"
	}
	return phrase(words[0], s.bare(first), words[1], s.bare(second))
}

// functionWords has what goes before the noun that a reduction takes.
var functionWords = map[string]string{
	"min": "lowest", "max": "highest", "best": "best", "worst": "worst", "mean": "mean", "median": "median", "total": "total",
	"change": "change in", "range": "range of", "spread": "standard deviation of",
}

func (s *speaker) reduced(n *plan.Reduce, m mention) string {
	input, period := m.into(n.Input), periodWords[n.Period]
	by := only(n.Period != "" && period.adjective == "", "by "+period.noun)
	if n.Reduction.Op.OfTruths() {
		return phrase(period.adjective, measuring(n), s.clause(input, mood{past: true}), by)
	}
	source, function := n.Input.Head().Measure, functionWords[n.Function]
	switch input.amounts = n.Function == "total"; {
	case n.Function == "percentile":
		function = ordinal(n.Reduction.Of) + " percentile of"
	case isState(source) && n.Input.Head().Form == plan.Steps && (n.Function == "mean" || n.Function == "total"):
		state := phrase("time with the", s.bare(mention{Ref: input.Ref, dated: true}), format(source, 1))
		if _, plain := n.Input.(*plan.Mask); plain {
			state = "time that the " + s.bare(mention{Ref: input.Ref, where: m.where, dated: true}) + " was " + format(source, 1)
			m.where = ""
		}
		return phrase(period.adjective, only(n.Function == "mean", "share of"), state, m.where, by)
	case n.Function == "total" && source.Money:
		function = ""
	case n.Reduction.Op == frame.Integral && strings.HasSuffix(n.Measure.Unit, "Wh") && source.Level:
		if _, plain := n.Input.(*plan.Read); plain && source.Quantity.Name == "power" {
			return phrase(period.adjective, "energy used", m.where, by)
		}
		function = "energy from"
	case n.Function == "mean":
		if blend, ok := n.Input.(*plan.Blend); ok && blend.Asked {
			input = input.into(blend.Input)
		}
	}
	return phrase(period.adjective, function, s.bare(input), by)
}

// measuring has what goes before the clause of a condition that is measured.
func measuring(n *plan.Reduce) string {
	inner := n.Input.Head().Period
	periods := phrase(plural(periodNoun(inner.Unit())), periodWords[inner].preposition, "which")
	switch op := n.Reduction.Op; {
	case op == frame.Duration:
		return "time for which"
	case op == frame.Times:
		return "number of times that"
	case op == frame.Count:
		return "number of " + periods
	case op == frame.Share && inner != "":
		return "share of the " + periods
	case op == frame.Share:
		return "share of time that"
	case inner != "":
		return "longest run of " + periods
	}
	return "longest unbroken time for which"
}

// pluralAt reports whether a row's noun takes a plural verb, as the readings of "free spaces" do.
func pluralAt(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Read:
		return isPlural(reads(n, false)) && n.Objects == nil
	case *plan.At, *plan.Blend:
		return pluralAt(n.Inputs()[0])
	}
	return false
}
