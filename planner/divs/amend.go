package divs

import (
	"errors"
	"slices"
)

// ErrNoFit says that an edit has no one place in the program that it would change.
var ErrNoFit = errors.New("the edit doesn't fit the last program")

// A role is a step of a branch that an edit can replace, or add after the steps it follows.
type role struct {
	names   []string
	follows []string // nil where the step is never added
}

var (
	sources    = []string{"filter_sensor", "filter_objects"}
	reductions = []string{"min", "max", "best", "worst", "mean", "median", "percentile", "total", "change", "range"}
	thresholds = []string{"above", "below", "at_least", "at_most", "equals", "between", "is"}
	patterns   = []string{"usually", "usually_when", "usually_where", "alike"}
	trends     = []string{"rising", "falling", "trend"}
	overTime   = []string{"ever", "always", "duration", "count_times", "first_time", "last_time"}
	ranks      = []string{"rank_highest", "rank_lowest", "rank_best", "rank_worst"}
	overPlaces = slices.Concat(ranks, []string{"which", "count_places", "each", "anywhere", "everywhere", "top"})
	ofPairs    = []string{"compare_higher", "compare_lower", "compare_equal", "compare_better", "compare_worse", "difference", "report"}

	roles = []role{
		{[]string{"filter_location"}, nil},
		{[]string{"filter_part"}, []string{"filter_location"}},
		{[]string{"filter_sensor"}, nil},
		{[]string{"filter_objects"}, nil},
		{[]string{"filter_time"}, sources},
		{reductions, slices.Concat(sources, []string{"filter_time", "on_average"})},
		{[]string{"in_unit"}, slices.Concat(sources, reductions, thresholds, []string{"filter_time", "difference"})},
		{thresholds, slices.Concat(sources, reductions, []string{"filter_time", "in_unit"})},
		{[]string{"by"}, patterns},
	}

	// rankBy gives the ranking that an extreme means after another: "and the lowest?"
	rankBy = map[string]string{"max": "rank_highest", "min": "rank_lowest", "best": "rank_best", "worst": "rank_worst"}
)

// Amend applies an edit, a program that starts with previous, to p. Each step of the edit
// replaces the steps of its role, provided that they all agree: "and the gym?" doesn't fit
// a comparison of two places. An edit that ends in a comparison sets p beside its amended self.
func (p Program) Amend(edit Program) (Program, error) {
	steps := edit[1:]
	amended, fits := slices.Clone(p), len(steps) > 0
	if steps.Has("filter_location", "filter_time") && steps[len(steps)-1:].Has(ofPairs...) {
		amended, fits = amended.beside(steps[:len(steps)-1], steps[len(steps)-1])
	} else if fits {
		amended, fits = amended.withAll(steps)
	}
	if _, err := amended.Tree(); err != nil || !fits {
		return nil, ErrNoFit
	}
	return amended, nil
}

func (p Program) withAll(calls Program) (_ Program, fits bool) {
	for _, call := range calls {
		if p, fits = p.with(call); !fits {
			return nil, false
		}
	}
	return p, true
}

// beside compares what p measures with the same in another place or at another time.
func (p Program) beside(changes Program, comparison Call) (Program, bool) {
	first, fits := p.measure().withAll(changes.only("filter_sensor"))
	if !fits || p.Has(overPlaces...) || p.Has(Fork) {
		return nil, false
	}
	second, fits := slices.Clone(first).withAll(changes.without("filter_sensor"))
	return slices.Concat(first, Program{NewCall(Fork)}, second, Program{NewCall(Union), comparison}), fits && first.String() != second.String()
}

// measure returns p without what it asks of its values.
func (p Program) measure() Program {
	return p.without(slices.Concat(thresholds, trends, overTime, []string{"not", "sustained", "time_of", "watch"})...)
}

func (p Program) with(call Call) (Program, bool) {
	is := Program{call}.Has
	switch old := p.only(call.Name); {
	case is("filter_sensor") && len(old) > 0 && old.String() == slices.Repeat(Program{call}, len(old)).String():
		return p, true
	case is("filter_sensor") && p.Has("summary"):
		return append(p.without("filter_time", "summary"), slices.Concat(Program{call}, p.only("filter_time"))...), true
	case is("filter_sensor") && p.Has(thresholds...):
		// A threshold on one quantity says nothing of another, so its value is what is left to ask.
		return slices.Concat(p.only("filter_location", "filter_part"), Program{call}, p.only("filter_time")), !p.Has(Fork) && p.Has("filter_location")
	case is("filter_sensor"):
		p = p.without("in_unit")
	case is("filter_time") && p.Has("summary"):
		return append(p.without("filter_time", "summary"), call, NewCall("summary")), true
	case is("filter_location") && !p.Has("filter_location", Fork):
		return append(Program{call}, p.without("filter_kind", "exclude_location").without(overPlaces...)...), true
	case is("filter_kind"):
		return append(Program{call}, p.without("filter_kind", "filter_location", "filter_part")...), !p.Has(Fork)
	case is("in_unit") && p.Has(thresholds...):
		return nil, false // it would change what a bare threshold means
	case is("equals"):
		return p.withAmount(call.Args[0])
	case is(reductions...) && p.Has(ranks...) && rankBy[call.Name] != "":
		return p.rankedBy(call)
	case is(reductions...) && p.Has(thresholds...) && !p.Has(reductions...):
		p = p.measure() // "was it stuffy?", and then "what was the peak?"
	case is(slices.Concat(trends, overTime, overPlaces, ofPairs, []string{"time_of", "watch"})...):
		return p.endedBy(call)
	}
	i := slices.IndexFunc(roles, func(r role) bool { return is(r.names...) })
	if i < 0 {
		return nil, false
	}
	if p.Has(roles[i].names...) {
		return p.replace(roles[i], call)
	}
	if is("filter_time") {
		call, _ = timeAfter("now", call) // anything can follow now
	}
	return p.insert(roles[i], call)
}

// withAmount gives p's one threshold another amount: "make that 30".
func (p Program) withAmount(amount string) (Program, bool) {
	old := p.only(thresholds...)
	if len(old) != 1 || old.Has("is", "between") {
		return nil, false
	}
	return p.replace(role{names: thresholds}, NewCall(old[0].Name, amount))
}

// rankedBy turns a ranking towards an extreme, with the extreme that it ranks by, if any.
func (p Program) rankedBy(extreme Call) (Program, bool) {
	for i, step := range p {
		if rankBy[step.Name] != "" {
			p[i] = extreme
		}
	}
	return p.replace(role{names: ranks}, NewCall(rankBy[extreme.Name]))
}

// endedBy asks something else of what p measures or tests: "for how long?", "by how much?"
func (p Program) endedBy(call Call) (Program, bool) {
	p = p.without("time_of", "watch")
	is, tests := Program{call}.Has, p.Has(thresholds...) || p.Has("exists")
	switch {
	case is("time_of") && tests && !p.Has(reductions...):
		return p.endedBy(NewCall("first_time"))
	case is("each") && tests:
		return p.endedBy(NewCall("which"))
	case is(trends...):
		p = p.measure().without(reductions...).without("in_unit")
	case is(overTime...):
		if p.Has(overPlaces...) {
			return nil, false
		}
		p = p.without(overTime...)
	case is("watch"):
		p = p.without(overTime...).without("filter_time")
	case is("top"):
		p = p.without("top")
	case is(overPlaces...):
		if !p.Has(overPlaces...) && !p.Has(Fork) {
			p = p.without("filter_location", "filter_part") // "and the others?"
		}
		p = p.without(overPlaces...).without(ofPairs...)
	case is(ofPairs...):
		p = p.without(ofPairs...).without(ranks...)
	}
	return append(p, call), true
}

func (p Program) replace(r role, call Call) (Program, bool) {
	old := p.only(r.names...)
	if slices.ContainsFunc(old, func(c Call) bool { return c.String() != old[0].String() }) {
		return nil, false
	}
	if call.Name == "filter_time" {
		if len(old) != len(p.only(sources...)) {
			return nil, false // one side of a comparison is now
		}
		var fits bool
		if call, fits = timeAfter(old[0].Args[0], call); !fits {
			return nil, false
		}
	}
	for i := range p {
		if slices.Contains(r.names, p[i].Name) {
			p[i] = call
		}
	}
	return p, true
}

// timeAfter reads a follow-up's time against the one last asked about: "and at 5pm?" is on its
// day, "and at weekends?" within its span, and "and the week before?" earlier than it.
func timeAfter(last string, edit Call) (Call, bool) {
	before, errBefore := ParseTime(last)
	after, errAfter := ParseTime(edit.Args[0])
	if errBefore != nil || errAfter != nil {
		return edit, true
	}
	joined, ok := Combine(before, after)
	switch {
	case after.Relative():
		joined, ok = after.following(before)
		return NewCall(edit.Name, joined.String()), ok
	case !ok && after.Recurring():
		joined, ok = Combine(before.Extent(), after)
	case !ok && before.Recurring():
		joined, ok = Combine(Time{form: formAll, cycle: before.cycle}, after)
	}
	if ok {
		return NewCall(edit.Name, joined.String()), true
	}
	return edit, true
}

// insert adds the call after each run of the steps that it follows.
func (p Program) insert(r role, call Call) (Program, bool) {
	var out Program
	for i, step := range p {
		out = append(out, step)
		if slices.Contains(r.follows, step.Name) && (i+1 == len(p) || !slices.Contains(r.follows, p[i+1].Name)) {
			out = append(out, call)
		}
	}
	return out, len(out) > len(p)
}

func (p Program) without(names ...string) Program {
	return slices.DeleteFunc(slices.Clone(p), func(c Call) bool { return slices.Contains(names, c.Name) })
}

func (p Program) only(names ...string) Program {
	return slices.DeleteFunc(slices.Clone(p), func(c Call) bool { return !slices.Contains(names, c.Name) })
}
