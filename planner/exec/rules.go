package exec

import (
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
	"askcity/sensors"
)

// MaxAtoms is how many one question may give to the rules of virtual sensors.
const MaxAtoms = 20_000_000

// A Derivation is how the rules of a virtual sensor fared, by row.
type Derivation struct {
	Lapsed map[int]plan.Ref    // the first of a row's feeds that lacked a reading at some tick
	Proofs map[int]*lars.Proof // at a moment, for the first few rows
}

// ruleLines runs the rules once through the sensor's window, however many queries that is cut into.
func (x *run) ruleLines(n *plan.RuleSensor, q query) ([]frame.Line, error) {
	w := x.Step(n).Window
	if w == nil || q.span.End == q.span.Start+1 {
		return x.derive(n, q, q.span.Start)
	}
	whole := query{rows: frame.UpTo(len(n.Rows)), span: sensors.Span{Start: w.Span.Start, End: w.Span.End + 1}}
	if q.span.Start < whole.span.Start || q.span.End > whole.span.End {
		step := millis(plan.Tick)
		return x.derive(n, q, q.span.Start-((q.span.Start-w.Span.Start)%step+step)%step) // on the window's ticks
	}
	type key struct {
		*plan.RuleSensor
		sensors.Span
	}
	lines, err := once(x, key{n, whole.span}, func() ([]frame.Line, error) { return x.derive(n, whole, whole.span.Start) })
	return clipped(lines, q), err
}

// derive gives some rows a value for each tick from the first on.
func (x *run) derive(n *plan.RuleSensor, q query, first sensors.Time) ([]frame.Line, error) {
	p := x.player(&n.Rules, feedsFor(n, q.rows), first, millis(plan.Tick))
	ticks, size := p.ticksBefore(min(q.span.End, x.now+1)), p.ticksAtOnce()
	if ticks*int64(len(q.rows)) > MaxAtoms || x.spent.atoms.Add(ticks*int64(len(p.feeds)+len(n.Facts))) > MaxAtoms {
		return nil, plan.Refuse(plan.RulesWork, n.Name, MaxAtoms)
	}
	d := &deriver{player: p, node: n, rows: q.rows, span: q.span, lines: make([]frame.Line, len(q.rows)), held: map[string][]*feed{}}
	for _, f := range p.feeds {
		d.held[f.Place] = append(d.held[f.Place], f)
	}
	for from := int64(0); from < ticks; from += size {
		if err := x.play(p, from, min(from+size, ticks), d.take); err != nil {
			return nil, err
		}
	}
	x.note(n, d.explain)
	return d.lines, nil
}

// feedsFor returns those that some rows may depend on.
func feedsFor(n *plan.RuleSensor, rows []int) []plan.Feed {
	asked := make(map[string]bool, len(rows))
	for _, i := range rows {
		asked[n.Rows[i].Name] = true
	}
	return slices.DeleteFunc(slices.Clone(n.Feeds), func(f plan.Feed) bool { return !n.Relational && !asked[f.Place] })
}

// A deriver collects what the rules of a virtual sensor derive for some of its rows.
type deriver struct {
	*player
	node  *plan.RuleSensor
	rows  []int
	span  sensors.Span
	lines []frame.Line
	held  map[string][]*feed // by place
}

// lapsedSince returns the first of a row's feeds that has lacked a reading since a tick, or nil.
func (d *deriver) lapsedSince(row int, tick int64) *feed {
	own := d.feeds
	if !d.node.Relational {
		own = d.held[d.node.Rows[row].Name]
	}
	if k := slices.IndexFunc(own, func(f *feed) bool { return f.lapsed >= tick }); k >= 0 {
		return own[k]
	}
	return nil
}

// take adds each row's value at a tick to its line, or else the reason that it has none.
func (d *deriver) take(tick int64) error {
	if tick < d.Reach {
		return nil
	}
	at, numbers := d.timeOf(tick), d.numbers()
	span := sensors.Span{Start: max(at, d.span.Start), End: min(at+d.step, d.span.End)}
	var lapsed *feed
	for k, row := range d.rows {
		if k == 0 || !d.node.Relational {
			lapsed = d.lapsedSince(row, tick-d.Reach)
		}
		line, place := &d.lines[k], lars.Symbol(d.node.Rows[row].Name)
		switch value, ok := d.value(place, numbers[place], lapsed == nil && !d.node.Unmeasured(row)); {
		case ok:
			line.Pieces = frame.Extend(line.Pieces, sensors.Piece{Reading: sensors.Reading{Time: at, Value: value}, From: span.Start, Until: span.End})
			if last := &line.Pieces[len(line.Pieces)-1]; !d.node.Truth { // a number dates from its first tick
				last.Time = last.From
			}
		case lapsed != nil:
			line.Doubt |= frame.NoRule | lapsed.doubt
		default:
			line.Doubt |= frame.NoRule
		}
	}
	return nil
}

// numbers returns the values that the rules derive for each place.
func (d *deriver) numbers() map[lars.Value][]float64 {
	if d.node.Truth {
		return nil
	}
	numbers := map[lars.Value][]float64{}
	for _, atom := range d.engine.Atoms("value") {
		if place, value := atom.Args[0], atom.Args[1]; value.IsNumber() {
			numbers[place] = append(numbers[place], value.Float())
		}
	}
	return numbers
}

// value returns a place's, if it has one. Rules with no fails(Place) are trusted on what they don't
// derive, and on what they negate or count, only if the readings that they see are complete.
func (d *deriver) value(place lars.Value, numbers []float64, complete bool) (value float64, ok bool) {
	trusted := complete || !d.node.Negates
	if !d.node.Truth {
		if len(numbers) != 1 {
			return 0, false
		}
		return numbers[0], trusted
	}
	holds := d.engine.Holds("holds", place)
	if holds {
		value = frame.True
	}
	if d.node.CanFail {
		return value, holds != d.engine.Holds("fails", place)
	}
	return value, complete || holds && trusted
}

// explain notes each row's lapse, and lets the evidence prove the rows of a moment.
func (d *deriver) explain(step *Step) {
	if step.Derivation == nil {
		step.Derivation = &Derivation{Lapsed: map[int]plan.Ref{}, Proofs: map[int]*lars.Proof{}}
	}
	for _, row := range d.rows {
		if f := d.lapsedSince(row, 0); f != nil {
			step.Derivation.Lapsed[row] = f.Ref
		}
	}
	if d.span.End == d.span.Start+1 {
		step.prove = func(row int) ([]Rule, error) {
			if goal, ok := d.goal(lars.Symbol(d.node.Rows[row].Name)); ok && slices.Contains(d.rows, row) {
				step.Derivation.Proofs[row] = d.engine.Why(goal.Predicate, goal.Args...)
			}
			return nil, nil
		}
	}
}

// goal returns the atom whose proof explains a place's value at the last tick.
func (d *deriver) goal(place lars.Value) (lars.Atom, bool) {
	switch {
	case d.node.Truth && d.engine.Holds("fails", place):
		return lars.NewAtom("fails", place), true
	case d.node.Truth:
		return lars.NewAtom("holds", place), true
	}
	for _, atom := range d.engine.Atoms("value") {
		if atom.Args[0] == place {
			return atom, true
		}
	}
	return lars.Atom{}, false
}
