package exec

import (
	"math"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// The meanings of the rules of logic.
const (
	OppositeHolds Meaning = "opposite holds"
	OppositeFails Meaning = "opposite fails"
	BothHold      Meaning = "both hold"
	BothFail      Meaning = "both fail"
	FirstHolds    Meaning = "first holds"
	FirstFails    Meaning = "first fails"
	SecondHolds   Meaning = "second holds"
	SecondFails   Meaning = "second fails"
	OneHolds      Meaning = "one holds"
	OneFails      Meaning = "one fails"
	AllHold       Meaning = "all hold"
	AllFail       Meaning = "all fail"
)

var (
	notRules = []Rule{
		{"holds(P) :- first_fails(P)", OppositeHolds},
		{"fails(P) :- first_holds(P)", OppositeFails},
	}
	andRules = []Rule{
		{"holds(P) :- first_holds(P) and second_holds(P)", BothHold},
		{"fails(P) :- first_fails(P)", FirstFails},
		{"fails(P) :- second_fails(P)", SecondFails},
	}
	orRules = []Rule{
		{"holds(P) :- first_holds(P)", FirstHolds},
		{"holds(P) :- second_holds(P)", SecondHolds},
		{"fails(P) :- first_fails(P) and second_fails(P)", BothFail},
	}

	oneHolds  = Rule{"holds(P) :- some_hold(P)", OneHolds}
	oneFails  = Rule{"fails(P) :- some_fail(P)", OneFails}
	heardHold = Rule{"holds(P) :- some_hold(P) and not(some_fail(P)) and not(some_unclear(P))", AllHold}
	heardFail = Rule{"fails(P) :- some_fail(P) and not(some_hold(P)) and not(some_unclear(P))", AllFail}
	andSilent = " and not(some_silent(P))"

	sweepRules = map[plan.SweepRule][]Rule{
		plan.Any:      {oneHolds, {heardFail.Text + andSilent, AllFail}},
		plan.All:      {oneFails, {heardHold.Text + andSilent, AllHold}},
		plan.AnyHeard: {oneHolds, heardFail},
		plan.AllHeard: {oneFails, heardHold},
		plan.Agree:    {heardHold, heardFail},
	}
)

// A table is what some rules derive in each state that their inputs can be in. They have no window,
// so the engine is given each state once, and not again at every run or cell that is in it.
type table struct {
	truths []float64
	rules  *Rules
	play   stream
}

func (x *run) table(n plan.Node, rules []Rule, states int, facts func(s *session, state int)) (table, error) {
	type key struct{ plan.Node }
	return once(x, key{n}, func() (t table, err error) {
		if t.rules, err = x.compile(n, rules...); err == nil {
			t.play = oneTick(facts)
			t.truths, err = x.decide(t.rules, states, t.play)
		}
		return t, err
	})
}

// stateOf numbers the three truths from 0 to 2.
func stateOf(truth float64) int {
	if math.IsNaN(truth) {
		return 1
	}
	return int(2 * truth)
}

func truthOf(state int) float64 { return float64(state) / 2 }

func (x *run) notTable(n *plan.Not) (table, error) {
	return x.table(n, notRules, 3, func(s *session, state int) { s.state("first_holds", "first_fails", state, truthOf(state)) })
}

func (x *run) not(n *plan.Not, at sensors.Time) (*frame.Frame, error) {
	input, err := x.frame(n.Input, at)
	if err != nil {
		return nil, err
	}
	t, err := x.notTable(n)
	if err != nil {
		return nil, err
	}
	f := frame.New(input.Axis, len(n.Rows))
	for i, c := range input.Cells {
		f.Cells[i] = c.Deciding(frame.VerdictOf(t.truths[stateOf(c.Value)]))
	}
	x.provable(n, t.rules, t.play, func(row int) int { return stateOf(input.Cells[row].Value) })
	return f, nil
}

func (x *run) notLines(n *plan.Not, q query) ([]frame.Line, error) {
	t, err := x.notTable(n)
	if err != nil {
		return nil, err
	}
	return x.mapLines(n.Input, q, func(_ int, line frame.Line) frame.Line {
		return line.Map(func(truth float64) float64 { return t.truths[stateOf(truth)] })
	})
}

func (x *run) junctionTable(n *plan.Junction) (table, error) {
	rules := andRules
	if n.Or {
		rules = orRules
	}
	return x.table(n, rules, 9, func(s *session, state int) {
		s.state("first_holds", "first_fails", state, truthOf(state/3))
		s.state("second_holds", "second_fails", state, truthOf(state%3))
	})
}

// junctionState numbers a row's two truths. Where only what is present has a say, one side stands for both.
func junctionState(n *plan.Junction, row int, a, b float64) int {
	if n.Present && n.Left[row] == plan.Missing {
		a = b
	} else if n.Present && n.Right[row] == plan.Missing {
		b = a
	}
	return 3*stateOf(a) + stateOf(b)
}

func (x *run) junction(n *plan.Junction, at sensors.Time) (*frame.Frame, error) {
	t, err := x.junctionTable(n)
	if err != nil {
		return nil, err
	}
	states := make([]int, len(n.Rows))
	x.provable(n, t.rules, t.play, func(row int) int { return states[row] })
	return x.zipCells(&n.Pair, at, func(row int, a, b frame.Cell) frame.Cell {
		if n.Or && n.Form == plan.Periods && a.Doubt.Has(frame.Empty) {
			a = b
		} else if n.Or && n.Form == plan.Periods && b.Doubt.Has(frame.Empty) {
			b = a
		}
		states[row] = junctionState(n, row, a.Value, b.Value)
		c := frame.Cell{Doubt: a.Doubt | b.Doubt, Coverage: min(a.Coverage, b.Coverage)}
		if c.Doubt.Has(frame.Empty) && n.Form == plan.Periods { // a period that a mask leaves out
			return frame.Unknown(frame.Empty)
		}
		return c.Deciding(frame.VerdictOf(t.truths[states[row]]))
	})
}

func (x *run) junctionLines(n *plan.Junction, q query) ([]frame.Line, error) {
	t, err := x.junctionTable(n)
	if err != nil {
		return nil, err
	}
	return x.zipLines(&n.Pair, q, func(row int, a, b frame.Line) frame.Line {
		if n.Present && n.Left[row] == plan.Missing {
			a = b
		} else if n.Present && n.Right[row] == plan.Missing {
			b = a
		}
		return frame.Join(a, b, func(a, b float64) float64 { return t.truths[3*stateOf(a)+stateOf(b)] })
	})
}

var pollAtoms = [...]string{"some_fail", "some_unclear", "some_hold", "some_silent"} // by the bits of a frame.Poll

func (x *run) sweepTable(n *plan.Sweep) (table, error) {
	return x.table(n, sweepRules[n.Rule], int(frame.Polls), func(s *session, poll int) {
		for bit, atom := range pollAtoms {
			if poll&(1<<bit) != 0 {
				s.add(atom, poll)
			}
		}
	})
}

func pollOf(members []frame.Cell) (poll frame.Poll) {
	for _, c := range members {
		switch {
		case c.Doubt.Has(frame.Empty):
		case !c.Known() && c.Doubt.Has(frame.Silent|frame.NoUnit) && !c.Doubt.Has(frame.Unreachable):
			poll |= frame.SomeSilent
		default:
			poll |= frame.SomeFail << stateOf(c.Value)
		}
	}
	return poll
}

func (x *run) sweep(n *plan.Sweep, at sensors.Time) (*frame.Frame, error) {
	t, err := x.sweepTable(n)
	if err != nil {
		return nil, err
	}
	var polls []frame.Poll
	x.provable(n, t.rules, t.play, func(row int) int { return int(polls[row]) })
	return x.grouped(&n.Grouped, at, func(members []frame.Cell) frame.Cell {
		poll := pollOf(members)
		polls = append(polls, poll)
		var c frame.Cell
		for k, member := range members {
			c.Coverage += member.Coverage / float64(len(members))
			if poll == 0 || !member.Doubt.Has(frame.Empty) {
				c.Doubt |= member.Doubt
			}
			if w := member.Witness; w.Set && member.Value == t.truths[poll] && (!c.Witness.Set || (w.Start > c.Witness.Start) == n.Latest && w.Start != c.Witness.Start) {
				c.Witness, c.Witness.Row = w, int32(k)
			}
		}
		if len(members) == 0 {
			c.Doubt = frame.Unmeasured
		} else if poll&frame.SomeHold != 0 && poll&frame.SomeFail != 0 {
			c.Doubt |= frame.Split
		}
		return c.Deciding(frame.VerdictOf(t.truths[poll]))
	})
}

func (x *run) sweepLines(n *plan.Sweep, q query) ([]frame.Line, error) {
	t, err := x.sweepTable(n)
	if err != nil {
		return nil, err
	}
	return x.groupedLines(&n.Grouped, q, func(members []frame.Line) frame.Line {
		for k, member := range members {
			if member.Doubt.Has(frame.Unreachable) && len(member.Pieces) == 0 && len(members) > 1 {
				members[k].Pieces = frame.Steady(q.span, frame.Unclear).Pieces
			}
		}
		return frame.MergeTruths(members, t.truths)
	})
}
