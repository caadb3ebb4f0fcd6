package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"askcity/planner/divs"
	"askcity/reasoner/lars"
	"askcity/reasoner/lars/syntax"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// Tick is how often the rules of a virtual sensor see the readings.
const Tick = time.Minute

// The causes of refusal that have to do with LARS rules. The first argument of each is their name.
const (
	BadRules       Code = "bad rules" // the error
	RulesHead      Code = "rules head"
	RulesUnbounded Code = "rules unbounded"
	RulesInput     Code = "rules input" // the predicate, its Arity, the Predicates that there are
	RulesNoSensor  Code = "rules read no sensor"
	RulesOfParts   Code = "rules of parts"
	RulesNowhere   Code = "rules nowhere" // a Where
	RulesSeveral   Code = "rules several" // a Where, the places
	RulesWork      Code = "rules work"    // the limit
	RulesReach     Code = "rules reach"   // the limit
	RulesFailed    Code = "rules failed"  // the error
)

// An Arity is how many arguments a predicate has, in a Remark.
type Arity int

// Predicates are the names of some, in a Remark.
type Predicates []string

// MaxReach is how many ticks rules may look back.
const MaxReach = 20_000_000

// Rules are a LARS program, with its input predicates bound to a site.
type Rules struct {
	Name    string // of their virtual sensor, or their file
	Program *lars.Program
	Reach   int64       // how many earlier ticks bear on one; zero where that has no bound
	Facts   []lars.Atom // about places, which hold at every tick
	Series  []Node      // one for each predicate that has readings
	Feeds   []Feed      // their rows, in that order
}

// A Feed is one place's readings, which rules see as Predicate(Place, Value).
type Feed struct {
	Ref
	Predicate, Place string
}

// Inputs implements Node.
func (r *Rules) Inputs() []Node { return r.Series }

func refsOf(feeds []Feed) []Ref {
	refs := make([]Ref, len(feeds))
	for k, feed := range feeds {
		refs[k] = feed.Ref
	}
	return refs
}

func sensorsOf(feeds []Feed) (all []*sensors.Sensor) {
	for _, feed := range feeds {
		all = append(all, feed.Node.Head().Rows[feed.Row].Sensors...)
	}
	return distinct(all)
}

// A Replay runs rules over a time of a site's history. Its one row rests on all that they read.
type Replay struct {
	Header
	Rules
}

// Sources implements Node.
func (r *Replay) Sources(int) []Ref { return refsOf(r.Feeds) }

// BindReplay binds a program's inputs, and a time in the notation of filter_time.
func BindReplay(name string, program *lars.Program, during string, site *sensors.Catalogue, asker Asker) (*Replay, error) {
	b := newBinder(site, nil, asker)
	rules, err := b.bindRules(name, program, nil)
	if err != nil {
		return nil, err
	}
	when, err := b.when([]*divs.Node{{Call: divs.NewCall("filter_time", during)}}, divs.Time{})
	return &Replay{Header{When: when, Rows: []Row{{Sensors: sensorsOf(rules.Feeds)}}}, rules}, err
}

// A RuleSensor is a virtual sensor that LARS rules define. They derive value(Place, Number), or
// where it is a truth holds(Place).
type RuleSensor struct {
	Header
	Rules
	Sensor     *sensors.Virtual
	CanFail    bool     // they derive fails(Place) too
	Relational bool     // what holds at one place can depend on another
	Negates    bool     // a missing reading can make something hold
	Own        [][]Feed // those that each row may depend on
}

// Sources implements Node.
func (r *RuleSensor) Sources(row int) []Ref { return refsOf(r.Own[row]) }

// Unmeasured reports whether a row's place lacks something that the rules read there.
func (r *RuleSensor) Unmeasured(row int) bool {
	return !r.Relational && len(r.Own[row]) < len(r.Series)
}

func (b *binder) rules(r reading, v *sensors.Virtual, in setting) (Node, error) {
	program, err := lars.Parse(v.Rules)
	if err != nil {
		return nil, Refuse(BadRules, v.Name, err)
	}
	derives := func(name string, arity int) bool {
		return slices.Contains(program.Heads(), lars.Predicate{Name: name, Arity: arity})
	}
	if derives("value", 2) == derives("holds", 1) {
		return nil, Refuse(RulesHead, v.Name)
	}
	if _, bounded := program.Reach(); !bounded {
		return nil, Refuse(RulesUnbounded, v.Name)
	}
	n := &RuleSensor{Header: r.header(nil), Sensor: v, CanFail: derives("fails", 1)}
	n.Measure = Measure{Quantity: b.site.Quantity(v.Name), Unit: quantity.Symbol(v.Unit), Level: true}
	if n.Truth = derives("holds", 1); n.Truth {
		n.Measure = Measure{Quantity: v.YesNo(), Level: true}
	}
	if n.Rules, err = b.bindRules(v.Name, program, in.virtuals); err != nil {
		return nil, err
	}
	n.analyse()
	return n, b.placeRules(n, in.home, in.grouping)
}

// placeFacts gives, for each predicate that the site itself states, the arguments of a place's atoms.
var placeFacts = map[lars.Predicate]func(site *sensors.Catalogue, p *sensors.Place, add func(...string)){
	{Name: "place", Arity: 1}:     func(_ *sensors.Catalogue, p *sensors.Place, add func(...string)) { add(p.Name) },
	{Name: "kind", Arity: 2}:      func(_ *sensors.Catalogue, p *sensors.Place, add func(...string)) { add(p.Name, p.Kind) },
	{Name: "suburb_of", Arity: 2}: func(_ *sensors.Catalogue, p *sensors.Place, add func(...string)) { add(p.Name, p.SuburbOf) },
	{Name: "within", Arity: 2}: func(site *sensors.Catalogue, p *sensors.Place, add func(...string)) {
		for _, inner := range site.Within(p.Name)[1:] {
			add(inner.Name, p.Name)
		}
	},
	{Name: "adjacent", Arity: 2}: func(site *sensors.Catalogue, p *sensors.Place, add func(...string)) {
		for _, other := range site.Adjacent(p.Name) {
			add(p.Name, other.Name)
		}
	},
}

// predicateOf spells a quantity or a virtual sensor as a predicate: pm2.5 is pm2_5.
func predicateOf(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
}

func (b *binder) bindRules(name string, program *lars.Program, virtuals []string) (Rules, error) {
	rules, readable := Rules{Name: name, Program: program}, slices.Clone(b.site.Measured())
	if reach, bounded := program.Reach(); bounded {
		rules.Reach = reach
	}
	if rules.Reach > MaxReach {
		return rules, Refuse(RulesReach, name, MaxReach)
	}
	for _, v := range b.site.Virtuals {
		readable = append(readable, v.Name)
	}
	predicates := make([]string, len(readable))
	for k := range readable {
		predicates[k] = predicateOf(readable[k])
	}
	for _, input := range program.Inputs() {
		if state := placeFacts[input]; state != nil {
			for i := range b.site.Places {
				state(b.site, &b.site.Places[i], func(args ...string) { rules.addFact(input.Name, args) })
			}
			continue
		}
		k := slices.Index(predicates, input.Name)
		if k < 0 || input.Arity != 2 {
			return rules, Refuse(RulesInput, name, input.Name, Arity(input.Arity), Predicates(predicates))
		}
		series, err := b.atEveryHolder(readable[k], virtuals)
		if err != nil {
			return rules, err
		}
		rules.Series = append(rules.Series, series)
		for i, row := range series.Head().Rows {
			rules.Feeds = append(rules.Feeds, Feed{Ref{series, i}, input.Name, cmp.Or(row.Name, readable[k])})
		}
	}
	if rules.Series == nil {
		return rules, Refuse(RulesNoSensor, name)
	}
	return rules, nil
}

// addFact adds one unless the site leaves an argument empty.
func (r *Rules) addFact(predicate string, args []string) {
	atom := lars.NewAtom(predicate)
	for _, arg := range args {
		atom.Args = append(atom.Args, lars.Symbol(arg))
	}
	if !slices.Contains(args, "") {
		r.Facts = append(r.Facts, atom)
	}
}

// atEveryHolder binds a virtual sensor, or a quantity's readings as they are read, in its usual
// unit. Of a meter that is the dial.
func (b *binder) atEveryHolder(name string, virtuals []string) (Node, error) {
	r := reading{
		call:    &divs.Node{Call: divs.NewCall("filter_sensor", name), Type: divs.Series},
		scope:   Scope{Areas: []Area{{}}},
		setting: setting{grouping: byHolder, virtuals: virtuals},
	}
	if v := b.findVirtual(name); v != nil {
		return b.virtual(r, v)
	}
	q := b.site.Quantity(name)
	r.averaged = true
	return b.quantity(r, q, func(read *Read) {
		if read.Measure.Amounts = false; read.Measure.Unit != "" && q.Takes(read.Measure.Unit) {
			read.setUnit(q.Unit)
		}
	})
}

// analyse finds how the rules use readings. They keep to one place if, in each rule, all that
// rests on readings has the head's first variable as its own first argument.
func (r *RuleSensor) analyse() {
	rules, _ := syntax.Parse(r.Sensor.Rules) // they have been parsed once already
	sensed := map[string]bool{}
	for _, feed := range r.Feeds {
		sensed[feed.Predicate] = true
	}
	for known := 0; known < len(sensed); {
		known = len(sensed)
		for _, rule := range rules {
			for _, literal := range rule.Body {
				if !literal.Reads() || !sensed[literal.Atom.Predicate] {
					continue
				}
				sensed[rule.Head.Predicate] = true
				head, body := rule.Head.Args, literal.Atom.Args
				r.Relational = r.Relational || len(head) == 0 || len(body) == 0 || !head[0].IsVar() || head[0] != body[0]
				r.Negates = r.Negates || literal.Negated || literal.Kind == syntax.Aggregate
			}
		}
	}
}

// placeRules gives a rule sensor a row for each place of a scope that it is asked about.
func (b *binder) placeRules(n *RuleSensor, s *Scope, g grouping) error {
	name, all, held := n.Sensor.Name, sensorsOf(n.Feeds), map[string][]Feed{}
	for _, feed := range n.Feeds {
		held[feed.Place] = append(held[feed.Place], feed)
	}
	var places []*sensors.Place
	for _, a := range s.Areas {
		switch {
		case a.Part != "":
			return Refuse(RulesOfParts, name)
		case a.Root != nil && (g < byPlace || !s.Named || len(s.Areas) > 1) && (n.Relational || held[a.Root.Name] != nil):
			places = append(places, a.Root)
		default:
			places = append(places, b.places(*s, a)...)
		}
	}
	for _, p := range distinct(places) {
		row, own := Row{Name: p.Name, Where: Where{Place: p.Name}, Position: p.Position, Sensors: all}, n.Feeds
		if !n.Relational {
			own, row.Sensors = held[p.Name], sensorsOf(held[p.Name])
		}
		if own != nil {
			n.Rows, n.Own = append(n.Rows, row), append(n.Own, own)
		}
	}
	switch {
	case len(n.Rows) == 0:
		return Refuse(RulesNowhere, name, Where{All: s})
	case len(n.Rows) == 1 || g >= byPlace:
		return nil
	case s.Named:
		return Refuse(RulesSeveral, name, Where{All: s}, names(n.Rows))
	}
	return b.askWhichPlace(Want{Label: name}, n.Rows)
}
