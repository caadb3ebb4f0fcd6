package say

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
)

var patternRemarks = map[plan.Code]string{
	plan.NeedsPastDays:    "What is usual shows over days that have passed. Ask about a time that recurs, such as Monday mornings, or about a span, such as last month.",
	plan.NeedsCondition:   "This program gives %s. A pattern needs a condition, such as filter_sensor[noise] above[60].",
	plan.NoOtherPlace:     "There is no other place to compare with %s in that respect.",
	plan.NoLevels:         "%S has no highs and lows to compare. Ask about a condition instead.",
	plan.NothingToCompare: "Nothing is measured %s by which to compare places. What is there %s.",
}

var enoughDays = fmt.Sprintf("Readings for at least half of that time of day on each of %d days.", granule.MinDays)

// A patternSpeaker words a pattern.
type patternSpeaker struct {
	*speaker
	*exec.Pattern
	node *plan.Pattern
}

func (s *speaker) pattern(n *plan.Pattern) Answer {
	p := patternSpeaker{s, s.Pattern, n}
	var answer Answer
	switch n.Function {
	case "usually":
		answer = p.whether()
	case "usually_when":
		answer = p.whenUsual()
	case "usually_where":
		answer = p.whereUsual()
	default:
		answer = p.alike()
	}
	answer.conclude(
		only(answer.Verdict != frame.Undecided || answer.Evidence.Needs == "", "Usually means at least half of the time observed, "+p.days()+"."),
		only(len(p.LeftOut) > 0, "Left out for lack of readings: "+ListSome(names(&n.Header, p.LeftOut), maxDoubts)+"."),
		footnotes(&n.Header), only(n.Chosen, "Name another quantity to compare by that instead."))
	answer.Graph = s.graph(n)
	answer.Graph.Value = cmp.Or(answer.Word, string(answer.Verdict), ListSome(answer.Places, maxDoubts))
	s.listSensors(&answer.Evidence, peak{})
	answer.Evidence.Why = []string{
		fmt.Sprintf("The time for which it held and failed was added up for %s and %s.", Counted(len(n.Rows), "place"), Counted(len(p.Overall.Scale), "time slot")),
		fmt.Sprintf("A place has a slot if %s. It is undecided there unless half of the slot was observed on %d days.", p.Overall.Rule(), granule.MinDays),
		"Usually is where all of what was asked about has the slot, rarely where none does, and mixed where some does.",
	}
	return answer
}

// A Granulation is a table of places and time slots, with what a picture of it needs.
type Granulation struct {
	Title     string
	Table     *granule.Table
	Positions []*sensors.Position // by place; nil if none has one
}

// Granulate is Planner.Granulate, with a title. A refusal is worded for the asker.
func Granulate(ctx context.Context, p *planner.Planner, program divs.Program, now time.Time, asker plan.Asker, scale granule.Scale) (*Granulation, error) {
	result, table, err := p.Granulate(ctx, program, now, asker, scale)
	if err != nil {
		return nil, Error(err)
	}
	s := patternSpeaker{&speaker{Result: result}, result.Pattern, result.Root.(*plan.Pattern)}
	return &Granulation{s.title() + ", " + s.days(), table, s.positions()}, nil
}

// claimed states the condition for a whole, with the times that its days don't show.
func (p patternSpeaker) claimed(whole int) string {
	m := mentionOf(plan.Ref{Node: p.node.Wholes, Row: whole})
	m.dated = true
	words := []string{p.clause(m, mood{})}
	for _, t := range p.Window.When.Times {
		words = append(words, only(t.Recurring() || t.Name != "", p.timeWords(t, "in", p.Now)))
	}
	for _, t := range p.Window.When.Except {
		words = append(words, p.timeWords(t, "outside", p.Now))
	}
	return phrase(words...)
}

func (p patternSpeaker) title() string { return capital(p.claimed(anyPlace)) }

// days says which days the pattern rests on.
func (p patternSpeaker) days() string {
	const layout = "2 Jan 2006"
	first, last := p.in(p.Window.Span.Start).Format(layout), p.in(p.Window.Span.End-1).Format(layout)
	if first == last {
		return "on " + first
	}
	return "from " + first + " to " + last
}

// tooLittle says why nothing could be decided for a whole.
func (p patternSpeaker) tooLittle(whole int) doubt {
	days := granule.MinDays
	for k := range p.Members[whole].All() {
		if why := p.Doubts[k]; why != 0 {
			return p.doubtOf(plan.Ref{Node: p.node.Input, Row: k}, frame.Unknown(why))
		}
		days = min(days, slices.MaxFunc(p.Overall.Counts[k], func(x, y granule.Count) int { return x.Days - y.Days }).Days)
	}
	if days >= granule.MinDays {
		return doubt{"some of that time was observed on too few days", "partly observed", enoughDays}
	}
	return doubt{
		fmt.Sprintf("there are enough readings on %s, and a pattern takes %d", Counted(days, "day"), granule.MinDays),
		Counted(days, "day") + " of readings", enoughDays,
	}
}

// positions returns those of the parts.
func (p patternSpeaker) positions() (positions []*sensors.Position) {
	for i := range p.node.Rows {
		positions = append(positions, p.node.Rows[i].Position)
	}
	return positions
}

// centre returns a whole's own position, or else the mean of its parts'.
func (p patternSpeaker) centre(whole int) *sensors.Position {
	if own := p.node.Wholes.Head().Rows[whole].Position; own != nil {
		return own
	}
	var latitude, longitude, n float64
	for k := range p.Members[whole].All() {
		if at := p.node.Rows[k].Position; at != nil {
			latitude, longitude, n = latitude+at.Latitude, longitude+at.Longitude, n+1
		}
	}
	if n == 0 {
		return nil
	}
	return &sensors.Position{Latitude: latitude / n, Longitude: longitude / n}
}

// asFarAsKnown qualifies a denial where some things are undecided.
func asFarAsKnown(open int) string { return only(open > 0, " that I can tell") }
