// Package sensors holds the types that describe a site and its history. Its
// sub-packages store, simulate, import and receive them.
package sensors

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"askcity/sensors/quantity"
)

// A Catalogue says what a site has. It is not changed once built: a site that changes
// returns a new one, so its pointer can key a cache.
type Catalogue struct {
	Name       string
	Zone       *time.Location
	Simulated  bool
	Places     []Place
	Sensors    []Sensor
	Virtuals   []Virtual
	Quantities []quantity.Quantity // the site's own, and its changes to the table's
	Periods    []Period
	Prices     []Price
	Hemisphere string // "northern" or "southern", where the site says

	indexed sync.Once
	index   *index
}

// A Place is somewhere that can be asked about. Its Name is unique in the site.
type Place struct {
	Name     string
	Aliases  []string
	Kind     string   // "room", "street"; may be empty
	Within   []string // the places that it lies in
	Adjacent []string
	SuburbOf string
	Position *Position
}

// A Position is a point on the earth, in degrees.
type Position struct{ Latitude, Longitude float64 }

// A Sensor is one series of one quantity at one place, or one camera or tracker.
type Sensor struct {
	ID       string // unique in the site, and stable
	Place    string
	Part     string   // "inside", "outside", "beside", "next_to", "opposite", or empty
	Quantity string   // empty where it detects objects
	Unit     string   // a unit's symbol, or empty where unknown
	Detects  []string // the kinds of object that it can see, with their sub-kinds

	Accuracy    float64
	Interval    time.Duration // the usual time between its latest readings
	StaleAfter  time.Duration // how long they hold; older ones may differ, as Piece.Until tells
	ChangesOnly bool
}

// Parts are the parts of a place that a sensor can be at.
var Parts = []string{"inside", "outside", "beside", "next_to", "opposite"}

// Check says what, if anything, keeps a sensor out of a catalogue.
func (s *Sensor) Check() error {
	switch {
	case s.ID == "":
		return fmt.Errorf("a sensor at %q has no ID", s.Place)
	case strings.TrimSpace(s.Place) == "":
		return fmt.Errorf("sensor %q has no place", s.ID)
	case (s.Quantity == "") == (len(s.Detects) == 0):
		return fmt.Errorf("sensor %q must either measure a quantity or detect objects", s.ID)
	case s.Part != "" && !slices.Contains(Parts, s.Part):
		return fmt.Errorf("sensor %q: part %q is not one of %s", s.ID, s.Part, strings.Join(Parts, ", "))
	case !(s.Accuracy >= 0) || s.Interval < 0 || s.StaleAfter < 0:
		return fmt.Errorf("sensor %q: its accuracy, interval and stale_after cannot be negative", s.ID)
	}
	return nil
}

// A Virtual is a named DIVS program, LARS rules or outside service, usable as a quantity.
type Virtual struct {
	Name    string
	Aliases []string
	Program string // DIVS; without a place it applies to whichever place is asked about
	Rules   string // LARS
	URL     string // an outside service over HTTP
	Subject string // an outside service over NATS
	Numeric bool   // it gives a number and not a verdict; set for a Program by its type
	Unit    string
	Places  []string // where an outside service has readings
	Fault   string   // why it can't be used, as where two nodes define it differently
}

// IsService reports whether an outside service works it out.
func (v Virtual) IsService() bool { return v.URL+v.Subject != "" }

// YesNo returns the state that its verdicts make.
func (v Virtual) YesNo() quantity.Quantity {
	words := make([]string, len(v.Aliases))
	for i, alias := range v.Aliases {
		words[i] = strings.ToLower(alias)
	}
	return quantity.Quantity{Name: v.Name, Label: v.Name, Kind: quantity.State, Bands: []quantity.Band{
		{Name: v.Name, Words: words, Qualifiers: []string{"on", "true", "yes"}, Above: new(0.5)},
		{Name: "not " + v.Name, Qualifiers: []string{"off", "false", "no"}, Below: new(0.5)},
	}}
}
