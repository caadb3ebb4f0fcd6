package divs

// A Type is what flows along a branch.
type Type uint8

// The types. Each may stand where its wider type, in the table below, is wanted.
const (
	Scene     Type = iota + 1 // every place, as a program starts
	Places                    // some places
	Series                    // readings over time, or a value for each period
	Value                     // a number for each place
	Condition                 // a verdict that varies over time
	Truth                     // a verdict for each place
	Buckets                   // a series cut into periods
	ConditionBuckets
	Objects
	Object
	SeriesPair
	Masked        // a series and a condition
	SeriesAtValue // a series and a value
	ValuePair
	ConditionPair
	TruthPair
	ObjectPair
	ObjectGroup  // three or more sets of objects
	Surroundings // places, and objects to measure from them
	Ranking
	Pattern
	Edit   // changes to a conversation's last program
	Result // an answer, which only a schedule takes
)

var types = [...]struct {
	name     string
	wider    Type
	complete bool // a program may end in it
}{
	Scene:            {"the whole site", Places, false},
	Places:           {"places", 0, false},
	Series:           {"a series", Value, true},
	Value:            {"a value", 0, true},
	Condition:        {"a condition", Truth, true},
	Truth:            {"a verdict", 0, true},
	Buckets:          {"a series by period", Series, true},
	ConditionBuckets: {"a condition by period", Condition, true},
	Masked:           {"a series and a condition", 0, false},
	SeriesAtValue:    {"a series and a value", ValuePair, false},
	Objects:          {"objects", 0, false},
	Object:           {"an object", 0, false},
	SeriesPair:       {"two series", ValuePair, false},
	ValuePair:        {"two values", 0, false},
	ConditionPair:    {"two conditions", TruthPair, false},
	TruthPair:        {"two verdicts", 0, false},
	ObjectPair:       {"two sets of objects", 0, false},
	ObjectGroup:      {"several sets of objects", 0, false},
	Surroundings:     {"places and objects", 0, false},
	Ranking:          {"a ranking", 0, true},
	Pattern:          {"a pattern", 0, true},
	Edit:             {"an edit", 0, true},
	Result:           {"a result", 0, true},
}

func (t Type) String() string { return types[t].name }

// Is reports whether t can stand where other is wanted.
func (t Type) Is(other Type) bool { return t == other || t != 0 && types[t].wider.Is(other) }

// unions lists what union makes of two branches; the first row that fits is used.
var unions = []struct{ left, right, out Type }{
	{Places, Places, Places},
	{Series, Series, SeriesPair},
	{Series, Condition, Masked},
	{Series, Value, SeriesAtValue},
	{Value, Value, ValuePair},
	{Condition, Condition, ConditionPair},
	{Truth, Truth, TruthPair},
	{Objects, Objects, ObjectPair},
	{ObjectPair, Objects, ObjectGroup},
	{ObjectGroup, Objects, ObjectGroup},
	{Places, Objects, Surroundings},
}

// MaxBranches is the most branches that a program may have open at once.
const MaxBranches = 16

// A Stack holds the types of a program's open branches. It is a value: Apply returns
// a new one. The zero Stack is a program's start.
type Stack struct {
	suspended [MaxBranches - 1]Type
	depth     uint8
	current   Type
}

// Top returns the type of the current branch.
func (s Stack) Top() Type { return max(s.current, Scene) }

// Complete reports whether a program may end here.
func (s Stack) Complete() bool { return s.depth == 0 && types[s.Top()].complete }

// Apply returns the stack after f, and whether f fits.
func (s Stack) Apply(f *Function) (Stack, bool) {
	top := s.Top()
	switch f.Name {
	case Fork:
		if int(s.depth) == len(s.suspended) || !opensUnion(top) {
			return s, false
		}
		s.suspended[s.depth], s.current = top, Scene
		s.depth++
		return s, true
	case Union:
		if s.depth == 0 || top == Scene {
			return s, false
		}
		for _, u := range unions {
			if s.suspended[s.depth-1].Is(u.left) && top.Is(u.right) {
				s.depth--
				s.suspended[s.depth], s.current = 0, u.out
				return s, true
			}
		}
		return s, false
	}
	for _, signature := range f.Signatures {
		if top.Is(signature.In) {
			s.current = signature.Out
			return s, true
		}
	}
	return s, false
}

func opensUnion(t Type) bool {
	for _, u := range unions {
		if t != Scene && t.Is(u.left) {
			return true
		}
	}
	return false
}
