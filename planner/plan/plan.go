// Package plan binds a DIVS program to a site, with the catalogue alone. It finds the sensors,
// settles units, bands and defaults, inlines virtual sensors, and refuses what the site can't answer.
// The result is an immutable tree of data, which has no words: package exec runs it.
package plan

import (
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// An Asker is whoever a program runs for.
type Asker struct {
	ID           string
	PersonalData bool // may see number plates
	Define       bool // may define virtual sensors
}

// A Node is one step of a plan. Each kind is a struct that embeds a Header.
type Node interface {
	Head() *Header
	// Sources returns the rows of its inputs that one of its rows is made of.
	Sources(row int) []Ref
	Inputs() []Node
}

// A Ref is one row of a node.
type Ref struct {
	Node Node
	Row  int
}

// A Header is what is known of a node before any data is read.
type Header struct {
	Call    *divs.Node // nil for a step that the program only implies
	Form    Form
	Period  frame.Period // of the form Periods
	Truth   bool         // its values are verdicts
	Rows    []Row
	Measure Measure
	// When is the time that the program gives. A series has a value at any time, and leaves it to
	// the step that reduces it.
	When  When
	Scope *Scope // of its first branch
	Notes []Remark
}

// Head implements Node.
func (h *Header) Head() *Header { return h }

// above returns the header for a node that takes this one as its input.
func (h *Header) above(call *divs.Node) Header {
	next := *h
	next.Call, next.Notes = call, slices.Clip(h.Notes)
	return next
}

// Sensors returns those that any row rests on, each once.
func (h *Header) Sensors() []*sensors.Sensor {
	var all []*sensors.Sensor
	for i := range h.Rows {
		all = append(all, h.Rows[i].Sensors...)
	}
	return distinct(all)
}

// distinct keeps the first of each item, in place.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]struct{}, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		before := len(seen)
		seen[item] = struct{}{}
		return len(seen) == before
	})
}

// A Form is the kind of time axis that a node's frame has.
type Form uint8

// The forms.
const (
	Steps   Form = iota // a series: a value at any moment
	Cells               // one value for each row, of a moment or a span
	Periods             // one for each bucket
)

// A Row is what gets one value or one verdict: a place, as a rule.
type Row struct {
	Name string // of its place; empty where it is all of a scope, or a definition with places of its own
	Where
	Position *sensors.Position
	Sensors  []*sensors.Sensor // that it rests on
	Margin   float64           // how far off their accuracy may put it, in the node's unit
}

// A Where says where a row is: at a place or a part of one, or over all of a scope. The zero Where
// is nowhere in particular.
type Where struct {
	Place, Part string
	All         *Scope
}

// A Measure says what sort of number a node gives.
type Measure struct {
	Quantity   quantity.Quantity
	Unit       string
	Level      bool           // a level that the quantity can be at, so that its bands apply
	Difference bool           // it converts without the unit's zero
	Elapsed    bool           // seconds, to be written as a duration
	Amounts    bool           // its values add up over time
	Rate       bool           // it is how fast the quantity accumulates
	Money      bool           // it is a cost: of amounts, or else for each second
	Counts     frame.Period   // it is a number of these
	Sensor     string         // the ID of its only sensor, if that lacks a unit
	Objects    *source.Filter // where it counts what cameras see

	totalUnit   string // a unit that only its total can take: kWh of power
	preferTotal bool   // it stands in for an amount, as power does for energy
	integrable  bool   // it is how far a level is beyond a base, which adds up to degree days
}

// IsCount reports whether a unit only names what is counted, so that it can't be mistaken.
func IsCount(unit string) bool {
	return unit == "people" || unit == "vehicles" || unit == "spaces" || unit == "times"
}

// Walk visits a row and all that it is made of, until visit returns false for one.
func Walk(ref Ref, visit func(Ref) bool) {
	if visit(ref) {
		for _, source := range ref.Node.Sources(ref.Row) {
			Walk(source, visit)
		}
	}
}

// AddsUp reports whether its natural reduction is a total, which any gap leaves short.
func (m Measure) AddsUp() bool { return m.Elapsed || m.Quantity.Kind.Accumulates() && !m.Rate }
