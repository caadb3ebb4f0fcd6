package forecast

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"askcity/reasoner/forecast/ontology"
	"askcity/sensors/quantity"
)

// MaxDefined is how many classes a site can define.
const MaxDefined = 24

// trendHours is over how long a quantity is rising or falling.
const trendHours = 6

// The quantities that come from the clock.
const (
	hourOfDay = "hour"    // from 0 up to 24
	dayOfWeek = "weekday" // 1 for Monday to 7
)

// A Class is a named state of the place, which holds in some snapshots.
type Class struct {
	Name  string
	Words string // a clause: "it is calm"
	Expr  ontology.Expr
	own   bool // the site defined it
}

// builtIn are the classes that every forecaster has, where the site measures what they need.
var builtIn = []struct{ name, words, definition string }{
	{"calm", "it is calm", "wind speed < 1.6"},
	{"breezy", "it is breezy", "wind speed >= 3.4"},
	{"humid", "it is humid", "humidity > 70"},
	{"raining", "it is raining", "rain > 0"},
	{"north wind", "the wind is from the north", "not calm and (wind direction >= 315 or wind direction < 45)"},
	{"east wind", "the wind is from the east", "not calm and wind direction >= 45 and wind direction < 135"},
	{"south wind", "the wind is from the south", "not calm and wind direction >= 135 and wind direction < 225"},
	{"west wind", "the wind is from the west", "not calm and wind direction >= 225 and wind direction < 315"},
	{"night", "it is night", "hour < 6"},
	{"morning", "it is morning", "hour >= 6 and hour < 12"},
	{"afternoon", "it is afternoon", "hour >= 12 and hour < 18"},
	{"evening", "it is evening", "hour >= 18"},
	{"weekend", "it is the weekend", "weekday >= 6"},
}

var comparisonWords = map[ontology.Op]string{ontology.Above: "above", ontology.AtLeast: "at least", ontology.Below: "below", ontology.AtMost: "at most"}

// measured returns the site's spelling of a quantity's name.
func (t *Task) measured(name string) string {
	for _, known := range t.Site.Measured() {
		if strings.EqualFold(known, name) {
			return known
		}
	}
	return name
}

// definedClasses reads the site's definitions, and then the built-in ones that they leave alone.
func (t *Task) definedClasses() ([]Class, error) {
	if len(t.Classes) > MaxDefined {
		return nil, fmt.Errorf("[forecast.classes] has more than %d classes", MaxDefined)
	}
	definitions := map[string]string{}
	var listed, classes []Class
	for _, written := range slices.Sorted(maps.Keys(t.Classes)) {
		name := strings.Join(strings.Fields(strings.ToLower(written)), " ")
		if _, twice := definitions[name]; twice {
			return nil, fmt.Errorf("[forecast.classes] defines %q twice", name)
		}
		definitions[name] = t.Classes[written]
		listed = append(listed, Class{Name: name, Words: fmt.Sprintf("%q holds", name), own: true})
	}
	for _, b := range builtIn {
		if _, replaced := definitions[b.name]; !replaced {
			definitions[b.name] = b.definition
			listed = append(listed, Class{Name: b.name, Words: b.words})
		}
	}
	maps.DeleteFunc(definitions, func(_, text string) bool { return text == "" })
	for _, class := range listed {
		if definitions[class.Name] == "" {
			continue
		}
		var err error
		class.Expr, err = ontology.Expand(class.Name, definitions)
		class.Expr.Tests(func(test *ontology.Expr, _ bool) {
			test.Quantity = t.measured(test.Quantity)
			if err == nil && !fromClock(test.Quantity) && len(t.Site.SensorsOf(test.Quantity)) == 0 {
				err = fmt.Errorf("the site measures no %q", test.Quantity)
			}
		})
		if err == nil {
			classes = append(classes, class)
		} else if class.own {
			return nil, fmt.Errorf("[forecast.classes] %q: %w", class.Name, err)
		}
	}
	return classes, nil
}

func fromClock(name string) bool { return name == hourOfDay || name == dayOfWeek }

// comparisons returns the tests that together say that a quantity is in a band.
func comparisons(name string, band quantity.Band) []ontology.Expr {
	var tests []ontology.Expr
	ops := []ontology.Op{ontology.Above, ontology.AtLeast, ontology.Below, ontology.AtMost}
	for i, bound := range []*float64{band.Above, band.From, band.Below, band.UpTo} {
		if bound != nil {
			tests = append(tests, ontology.Expr{Op: ops[i], Quantity: name, Bound: *bound})
		}
	}
	return tests
}

func within(name string, band quantity.Band) ontology.Expr {
	return ontology.Expr{Op: ontology.And, Args: comparisons(name, band)}
}

// ontology returns the target's bands, the defined classes, and as many as fit of those that the
// history gives: neighbours that are high or low, and each stream being so, or rising or falling.
func (f *Forecaster) ontology(task Task, defined []Class, history *frame) ([]Class, error) {
	target, top := &f.Streams[0], len(f.Bands)-1
	var classes []Class
	for i, band := range f.Bands {
		classes = append(classes, Class{Name: band.Name, Words: target.Label + " is " + f.BandWords(i, i), Expr: within(target.Quantity, f.span(i, i))})
	}
	for _, class := range defined {
		var err error
		class.Expr.Tests(func(test *ontology.Expr, _ bool) {
			if err == nil {
				err = f.settle(test, task.Site.Quantity(test.Quantity), history)
			}
		})
		if err == nil {
			classes = append(classes, class)
		} else if class.own {
			return nil, fmt.Errorf("[forecast.classes] %q: %w", class.Name, err)
		}
	}
	add := func(name, words string, e ontology.Expr) {
		if _, replaced := task.Classes[name]; !replaced && len(classes) < ontology.MaxClasses {
			classes = append(classes, Class{Name: name, Words: words, Expr: e})
		}
	}
	if middle := (top + 1) / 2; f.neighbours() > 0 {
		middle = max(middle, min(2, top))
		high, low := []ontology.Expr{within(target.Quantity, f.span(middle, top))}, []ontology.Expr{within(target.Quantity, f.span(0, (top-1)/3))}
		adjective := "high"
		if _, pollutes := task.Site.Quantity(target.Quantity).Band("polluted"); pollutes {
			adjective = "polluted"
		}
		add(adjective+" neighbour", "a neighbour is "+f.BandWords(middle, top), ontology.Expr{Op: ontology.Some, Args: high})
		add("all neighbours "+adjective, "every neighbour is "+f.BandWords(middle, top), ontology.Expr{Op: ontology.All, Args: high})
		add("all neighbours low", "every neighbour is "+f.BandWords(0, (top-1)/3), ontology.Expr{Op: ontology.All, Args: low})
	}
	for i, s := range f.Streams {
		if s.Neighbour > 0 || s.Kind == quantity.Angle {
			continue
		}
		known := present(history.levels[i])
		if low := rounded(quantile(known, 0.25), known); i > 0 && low > known[0] {
			add("low "+s.Quantity, s.Label+" is below "+s.amount(low), ontology.Expr{Op: ontology.Below, Quantity: s.Quantity, Bound: low})
		}
		if high := rounded(quantile(known, 0.75), known); i > 0 && high < known[len(known)-1] {
			add("high "+s.Quantity, s.Label+" is above "+s.amount(high), ontology.Expr{Op: ontology.Above, Quantity: s.Quantity, Bound: high})
		}
		if i == 0 || s.Kind == quantity.Gauge && slices.Contains(weather, s.Quantity) {
			for _, trend := range []ontology.Op{ontology.Rising, ontology.Falling} {
				add(string(trend)+" "+s.Quantity, s.Label+" is "+string(trend), ontology.Expr{Op: trend, Quantity: s.Quantity, Bound: usualChange(history.levels[i])})
			}
		}
	}
	return classes, nil
}

// settle gives a test its bounds, from the quantity's bands or from its history.
func (f *Forecaster) settle(test *ontology.Expr, q quantity.Quantity, history *frame) error {
	i := streamOf(f.Streams, test.Quantity)
	_, compares := comparisonWords[test.Op]
	switch {
	case i < 0 && fromClock(test.Quantity) && compares:
		return nil
	case i < 0:
		return fmt.Errorf("%s has too few readings near %s, or can't be tested so", q.Label, f.Place)
	case test.Op == ontology.Rising || test.Op == ontology.Falling:
		test.Bound = usualChange(history.levels[i])
		return nil
	}
	band, known := q.Band(test.Name)
	if !compares && (!known || len(comparisons("", band)) == 0) {
		return fmt.Errorf("%s has no band %q", q.Label, test.Name)
	}
	if unit := f.Streams[i].Unit; unit != q.Unit && q.Unit != "" && (compares || !band.OfHistory) {
		return fmt.Errorf("%s is not known to be in %s; set its sensors' unit in site.toml", q.Label, q.Unit)
	}
	if !compares {
		*test = within(test.Quantity, band)
		for k := 0; k < len(test.Args) && band.OfHistory; k++ {
			levels, share := present(history.levels[i]), test.Args[k].Bound/100
			if band.OfFreeFlow {
				test.Args[k].Bound = share * quantile(levels, quantity.FreeFlowPercentile/100.0)
			} else {
				test.Args[k].Bound = quantile(levels, min(1, max(0, share)))
			}
		}
	}
	return nil
}

// usualChange is the median size of a series' change over trendHours.
func usualChange(levels []float64) float64 {
	sizes := make([]float64, len(levels))
	for t := range sizes {
		sizes[t] = math.Abs(levels[t] - at(levels, t-trendHours))
	}
	if sizes = present(sizes); len(sizes) == 0 {
		return 0
	}
	return quantile(sizes, 0.5)
}

func (f *Forecaster) neighbours() int { return f.Streams[len(f.Streams)-1].Neighbour }

// entail returns the classes that hold in each snapshot from one on.
func (f *Forecaster) entail(w *frame, from int) ([]ontology.Set, error) {
	var expressions []ontology.Expr
	for _, class := range f.Classes {
		expressions = append(expressions, class.Expr)
	}
	reasoner, err := ontology.NewReasoner(expressions, f.neighbours())
	if err != nil {
		return nil, err
	}
	sets := make([]ontology.Set, w.length()-from)
	var facts []ontology.Fact
	for t := from; t < w.length() && err == nil; t++ {
		facts = facts[:0]
		for i, s := range f.Streams {
			level := w.levels[i][t]
			facts = append(facts, ontology.Fact{Place: s.Neighbour, Quantity: s.Quantity, Level: level, Change: level - at(w.levels[i], t-trendHours)})
		}
		clock := w.clock(t)
		for place := range f.neighbours() + 1 {
			facts = append(facts, ontology.Fact{Place: place, Quantity: hourOfDay, Level: hoursOf(clock)}, ontology.Fact{Place: place, Quantity: dayOfWeek, Level: weekdayOf(clock)})
		}
		sets[t-from], err = reasoner.Entail(facts)
	}
	return sets, err
}
