package plan

import (
	"slices"

	"askcity/planner/divs"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
)

// The causes of refusal that have to do with patterns.
const (
	NeedsPastDays    Code = "needs past days"
	NeedsCondition   Code = "needs a condition"  // the program's type
	NoOtherPlace     Code = "no other place"     // the place
	NoLevels         Code = "no levels"          // a Measure
	NothingToCompare Code = "nothing to compare" // a Where, the sensors that are there
)

// A Pattern counts a condition by recurring time slot. The question is about wholes, such as streets.
// Its rows are their parts, the places in them that hold sensors, so that a whole whose parts differ
// is mixed, and no time is lost to their disagreeing.
type Pattern struct {
	Unary
	Function string
	Wholes   Node          // the condition as it was asked; only Input is evaluated
	Members  [][]int       // each whole's parts
	By       string        // the slots as they were written, if they were
	Scale    granule.Scale // nil to leave them to the data
	Recent   bool          // its time has no bounds of its own, so it takes only the latest history

	Like   int        // for alike, the whole whose group is wanted, or Missing
	Rivals []*Pattern // where no quantity is named: one for each that might do, of which one is run
	Sample Node       // of a rival, its condition at the few places by which it is chosen
	Chosen bool       // no quantity was named, and the site has others
}

// BindPattern returns the plan that counts a condition at every place that holds its sensors.
func BindPattern(root *divs.Node, site *sensors.Catalogue, asker Asker, scale granule.Scale) (*Pattern, error) {
	if root.Type != divs.Condition {
		return nil, Refuse(NeedsCondition, root.Type.String())
	}
	b := newBinder(site, root, asker)
	p, err := b.followed(byPlace, func(in setting) (Node, error) { return b.patternCondition(root, in) })
	if err == nil {
		p.Scale = scale
	}
	return p, err
}

func (b *binder) pattern(n *divs.Node) (Node, error) {
	var p *Pattern
	var err error
	call := n
	if n.Name == "by" {
		call = n.Inputs[0]
	}
	condition := func(in setting) (Node, error) { return b.patternCondition(call.Inputs[0], in) }
	switch call.Name {
	case "alike":
		p, err = b.alike(call)
	case "usually_where":
		p, err = b.followed(byPlace, condition)
	default:
		p, err = b.followed(pooled, condition)
	}
	if err != nil {
		return nil, err
	}
	for _, each := range append([]*Pattern{p}, p.Rivals...) {
		if each.Call, each.Function = n, call.Name; n.Name == "by" {
			each.By = n.Args[0]
			each.Scale, err = granule.ParseScale(each.By)
		}
	}
	return p, err
}

// patternCondition binds a condition, of which any periods run through all of history unless it says otherwise.
func (b *binder) patternCondition(n *divs.Node, in setting) (Node, error) {
	if program := n.Program(); program.Has("per") && !program.Has("filter_time") {
		in = in.timed(&divs.Node{Call: divs.NewCall("filter_time", AllTime.String())})
	}
	return b.condition(n, in)
}

// followed binds a condition for its wholes and, where it means the same at each, for their parts.
func (b *binder) followed(g grouping, bind func(setting) (Node, error)) (*Pattern, error) {
	wholes, err := bind(setting{grouping: g})
	if err != nil {
		return nil, err
	}
	parts, rows := wholes, wholes.Head().Rows
	holdsAll := func(row Row) bool {
		return !slices.ContainsFunc(row.Sensors, func(s *sensors.Sensor) bool { return s.Place != row.Name })
	}
	if separable(wholes) && slices.ContainsFunc(rows, func(row Row) bool { return !holdsAll(row) }) {
		if parts, err = bind(setting{grouping: byHolder}); err != nil {
			return nil, err
		}
	}
	p := &Pattern{Unary: over(nil, parts), Wholes: wholes, Members: members(wholes, parts), Like: Missing}
	p.Form, p.Period, p.Truth, p.Notes = Cells, "", false, wholes.Head().Notes
	p.When, p.Recent = p.When.recurring(), !b.asksForAllTime()
	for _, t := range p.When.Times {
		p.Recent = p.Recent && (t.IsNow() || t.Extent().String() == AllTime.String())
	}
	return p, nil
}

func (b *binder) asksForAllTime() bool {
	return slices.ContainsFunc(b.root.Program(), func(c divs.Call) bool { return c.Name == "filter_time" && c.Args[0] == AllTime.String() })
}

// recurring reads "on Monday" as every Monday, and no time as all of it.
func (w When) recurring() When {
	w = w.or(AllTime)
	w.Times, w.Except = slices.Clone(w.Times), slices.Clone(w.Except)
	for _, times := range [][]Time{w.Times, w.Except} {
		for i, t := range times {
			if t.Name == "" {
				times[i].Time = t.AsRecurring()
			}
		}
	}
	return w
}

// separable reports whether a condition means the same at each place that it covers.
func separable(n Node) bool {
	switch n := n.(type) {
	case *Read:
		return n.Objects == nil
	case *Sweep:
		return n.Rule == Agree && separable(n.Input)
	case *Virtual:
		return n.Places == nil && separable(n.Input)
	case *Junction:
		same := func(a, b Area) bool { return a.Root == b.Root && a.Part == b.Part }
		return slices.EqualFunc(n.First.Head().Scope.Areas, n.Second.Head().Scope.Areas, same) && separable(n.First) && separable(n.Second)
	case *Test, *Not, *Sustained, *Map, *Rolling:
		return separable(n.Inputs()[0])
	}
	return false
}

// members returns, for each whole, the parts that share a sensor with it.
func members(wholes, parts Node) [][]int {
	all := make([][]int, len(wholes.Head().Rows))
	if wholes == parts {
		for i := range all {
			all[i] = []int{i}
		}
		return all
	}
	partOf := map[*sensors.Sensor]int{}
	for k, part := range parts.Head().Rows {
		for _, sensor := range part.Sensors {
			partOf[sensor] = k
		}
	}
	for i, whole := range wholes.Head().Rows {
		for _, sensor := range whole.Sensors {
			if k, ok := partOf[sensor]; ok {
				all[i] = append(all[i], k)
			}
		}
		all[i] = distinct(all[i])
	}
	return all
}
