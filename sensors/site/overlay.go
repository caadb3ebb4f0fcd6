package site

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"askcity/sensors"
	"askcity/sensors/quantity"
	"askcity/sensors/store"
)

// storedCatalogue returns a site as its database has it, ready for overlay to change.
func storedCatalogue(dir string, entries *store.Entries) *sensors.Catalogue {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return &sensors.Catalogue{Name: filepath.Base(dir), Places: slices.Clone(entries.Places), Sensors: slices.Clone(entries.Sensors)}
}

// overlay changes a new catalogue as site.toml says, and returns it with its sensors' rules of
// staleness. Entries are those that it was made from, or nil for the demo.
func (s *settings) overlay(c *sensors.Catalogue, entries *store.Entries) (*sensors.Catalogue, map[string]store.Rule, error) {
	c.Name = cmp.Or(s.Name, c.Name)
	ignored := map[string]bool{}
	for _, step := range []func(*sensors.Catalogue) error{
		s.overlayZone,
		s.overlayPlaces,
		func(c *sensors.Catalogue) error { return s.overlaySensors(c, ignored) },
		s.overlayQuantities,
		s.overlayVirtuals,
		s.overlayHemisphere,
		s.overlayPeriods,
		s.overlayPrices,
	} {
		if err := step(c); err != nil {
			return nil, nil, err
		}
	}
	rules := map[string]store.Rule{}
	for i := range c.Sensors {
		sensor := &c.Sensors[i]
		rule := store.Rule{StaleAfter: sensor.StaleAfter, ChangesOnly: sensor.ChangesOnly}
		if !rule.ChangesOnly {
			rule.StaleAfter = cmp.Or(rule.StaleAfter, sensors.StaleIntervals*sensor.Interval)
		}
		if rule != (store.Rule{}) && entries != nil {
			rules[sensor.ID] = rule
		}
		if entries != nil && i < len(entries.Paces) {
			sensor.Interval = cmp.Or(sensor.Interval, entries.Paces[i])
		}
		sensor.Interval = cmp.Or(sensor.Interval, sensors.DefaultInterval)
		sensor.StaleAfter = cmp.Or(sensor.StaleAfter, sensors.StaleIntervals*sensor.Interval)
	}
	if len(ignored) > 0 {
		c.Sensors = slices.DeleteFunc(c.Sensors, func(sensor sensors.Sensor) bool { return ignored[sensor.ID] })
	}
	return c, rules, nil
}

func (s *settings) overlayZone(c *sensors.Catalogue) (err error) {
	switch {
	case s.Zone == "" && c.Zone == nil:
		return fmt.Errorf("%s: the site has no zone; put one above the first table, such as: zone = \"Europe/Paris\"", s.path)
	case s.Zone != "":
		if c.Zone, err = loadZone(s.Zone); err != nil {
			return fmt.Errorf("%s: %w", s.path, err)
		}
	}
	return nil
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "" {
		return nil, fmt.Errorf("%q is not the name of a time zone, such as Europe/Paris or UTC", name)
	}
	return zone, nil
}

func set[T any](field *T, value *T) {
	if value != nil {
		*field = *value
	}
}

func setList(field *[]string, value []string) {
	if value != nil {
		*field = value
	}
}

// withAliases adds aliases, without blanks and repeats.
func withAliases(known, more []string) []string {
	known = slices.Clip(known)
	for _, alias := range more {
		if alias = strings.TrimSpace(alias); alias != "" && !slices.Contains(known, alias) {
			known = append(known, alias)
		}
	}
	return known
}

// overlaySensors applies each entry to the sensor with its ID, which it adds if need be, or
// else to all those of its place, quantity and part.
func (s *settings) overlaySensors(c *sensors.Catalogue, ignored map[string]bool) error {
	if len(s.Sensors) == 0 {
		return nil
	}
	places, numbers := indexPlaces(c), make(map[string]int, len(c.Sensors))
	own := map[string]bool{} // the names that the site already gives to quantities
	for i, sensor := range c.Sensors {
		numbers[sensor.ID], own[sensor.Quantity] = i, true
	}
	for _, entry := range s.Quantities {
		own[strings.ToLower(entry.Name)] = true
	}
	for n, entry := range s.Sensors {
		entry.Quantity = quantityName(entry.Quantity, own)
		var known bool
		if entry.Place, known = places.name(entry.Place); !known && entry.Place != "" {
			return s.fault("sensor", n, "the site has no place %q; add a [[place]] for it", entry.Place)
		}
		if c.Simulated && (entry.ID != "" && entry.Quantity != "" || entry.Unit != nil || entry.Interval != nil || entry.StaleAfter != nil || entry.ChangesOnly != nil) {
			return s.fault("sensor", n, "a simulated sensor's quantity, unit and timing cannot be changed")
		}
		var chosen []int
		if entry.ID == "" {
			if entry.Place == "" && entry.Quantity == "" {
				return s.fault("sensor", n, "this sensor needs an id, or a place or quantity to choose sensors by")
			}
			for i := range c.Sensors {
				if entry.chooses(&c.Sensors[i]) {
					chosen = append(chosen, i)
				}
			}
			if chosen == nil {
				return s.fault("sensor", n, "no sensor has this place, quantity and part; to declare a new one, give it an id")
			}
		} else if i, known := numbers[entry.ID]; known {
			chosen = []int{i}
		} else {
			numbers[entry.ID], chosen = len(c.Sensors), []int{len(c.Sensors)}
			c.Sensors = append(c.Sensors, sensors.Sensor{ID: entry.ID})
		}
		for _, i := range chosen {
			if err := entry.apply(&c.Sensors[i]); err != nil {
				return s.fault("sensor", n, "%w", err)
			}
			if entry.Ignore {
				ignored[c.Sensors[i].ID] = true
			}
		}
	}
	return nil
}

// quantityName returns the table's name for a quantity written as "Temp" or "CO₂", unless the
// site has a quantity of its own by that name.
func quantityName(written string, own map[string]bool) string {
	name := strings.ToLower(strings.TrimSpace(written))
	if name == "" || own[name] || quantity.Known(name) {
		return name
	}
	if column := quantity.Recognise(norm.NFKC.String(written)); column.Known && column.Unit == "" && column.Part == "" {
		return column.Quantity
	}
	return name
}

func (e *sensorEntry) chooses(sensor *sensors.Sensor) bool {
	return (e.Place == "" || e.Place == sensor.Place) && (e.Quantity == "" || e.Quantity == sensor.Quantity) && (e.Part == nil || *e.Part == sensor.Part)
}

func (e *sensorEntry) apply(sensor *sensors.Sensor) error {
	sensor.Place, sensor.Quantity = cmp.Or(e.Place, sensor.Place), cmp.Or(e.Quantity, sensor.Quantity)
	set(&sensor.Part, e.Part)
	set(&sensor.Accuracy, e.Accuracy)
	set(&sensor.ChangesOnly, e.ChangesOnly)
	setList(&sensor.Detects, e.Detects)
	if e.Unit != nil {
		sensor.Unit = quantity.Symbol(*e.Unit)
	}
	if e.Interval != nil {
		sensor.Interval = e.Interval.Duration
	}
	if e.StaleAfter != nil {
		sensor.StaleAfter = e.StaleAfter.Duration
	}
	return sensor.Check()
}

func (s *settings) overlayQuantities(c *sensors.Catalogue) error {
	for n, entry := range s.Quantities {
		q, err := entry.quantity()
		if err == nil && slices.ContainsFunc(c.Quantities, func(other quantity.Quantity) bool { return other.Name == q.Name }) {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return s.fault("quantity", n, "quantity %q: %w", entry.Name, err)
		}
		c.Quantities = append(c.Quantities, q)
	}
	return nil
}

func (e *quantityEntry) quantity() (quantity.Quantity, error) {
	q := quantity.Quantity{
		Name: strings.ToLower(strings.TrimSpace(e.Name)), Label: e.Label, Kind: e.Kind, Unit: quantity.Symbol(e.Unit),
		Words: withAliases(nil, e.Words), Topics: withAliases(nil, e.Topics), Worse: e.Worse, Comfort: e.Comfort, Closeness: e.Closeness,
		Adds: e.Adds, Passing: e.Passing, Climate: e.Climate,
	}
	directions := []quantity.Direction{"", quantity.Up, quantity.Down, quantity.Better, quantity.Worse}
	switch {
	case q.Name == "":
		return q, errors.New("it needs a name")
	case !slices.Contains([]quantity.Kind{"", quantity.Gauge, quantity.Counter, quantity.Increment, quantity.Angle, quantity.State}, q.Kind):
		return q, fmt.Errorf("kind %q is not gauge, counter, increment, angle or state", q.Kind)
	case !slices.Contains(directions[:3], q.Worse):
		return q, fmt.Errorf("worse is %q, and must be up or down", q.Worse)
	case !(q.Closeness >= 0):
		return q, errors.New("closeness cannot be negative")
	}
	for _, b := range e.Bands {
		low, high := cmp.Or(b.Above, b.From), cmp.Or(b.Below, b.UpTo)
		switch {
		case strings.TrimSpace(b.Name) == "":
			return q, errors.New("a band needs a name")
		case !slices.Contains(directions, b.Direction):
			return q, fmt.Errorf("band %q: direction %q is not up, down, better or worse", b.Name, b.Direction)
		case low == nil && high == nil, b.Above != nil && b.From != nil, b.Below != nil && b.UpTo != nil, low != nil && high != nil && !(*low <= *high):
			return q, fmt.Errorf("band %q needs a lower bound (above or from), an upper one (below or up_to), or one of each in order", b.Name)
		}
		band := quantity.Band{
			Name: strings.ToLower(b.Name), Words: withAliases(nil, b.Words), Qualifiers: withAliases(nil, b.Qualifiers), Direction: b.Direction,
			Above: b.Above, Below: b.Below, From: b.From, UpTo: b.UpTo, OfHistory: b.OfHistory || b.OfFreeFlow, Source: b.Source,
			OfFreeFlow: b.OfFreeFlow, Very: b.Very, Over: b.Over.Duration, Good: b.Good,
		}
		if band.Words == nil && band.Qualifiers == nil {
			band.Words = []string{band.Name}
			if known, ok := quantity.Lookup(q.Name).Band(band.Name); ok {
				band.Words, band.Qualifiers, band.Direction = known.Words, known.Qualifiers, cmp.Or(band.Direction, known.Direction)
				band.Good = band.Good || known.Good
			}
		}
		q.Bands = append(q.Bands, band)
	}
	return q, nil
}

func (s *settings) overlayVirtuals(c *sensors.Catalogue) error {
	listed, places := map[string]bool{}, sync.OnceValue(func() placeIndex { return indexPlaces(c) })
	for n, entry := range s.Virtuals {
		if entry.Places != nil {
			entry.Places = places().names(entry.Places)
		}
		sources := slices.DeleteFunc([]string{entry.Program, entry.Rules, entry.URL, entry.Subject}, func(source string) bool { return source == "" })
		switch {
		case strings.TrimSpace(entry.Name) == "":
			return s.fault("virtual", n, "this virtual sensor has no name")
		case listed[strings.ToLower(entry.Name)]:
			return s.fault("virtual", n, "virtual sensor %q is listed twice", entry.Name)
		case len(sources) != 1:
			return s.fault("virtual", n, "virtual sensor %q needs exactly one of program, rules, url and subject", entry.Name)
		}
		if problem := serviceProblem(c, sensors.Virtual(entry)); problem != "" {
			return s.fault("virtual", n, "virtual sensor %q %s", entry.Name, problem)
		}
		listed[strings.ToLower(entry.Name)] = true
		entry.Aliases = withAliases(nil, entry.Aliases)
		c.Virtuals = append(c.Virtuals, sensors.Virtual(entry))
	}
	return nil
}

// serviceProblem never repeats an address, which may hold a secret.
func serviceProblem(c *sensors.Catalogue, v sensors.Virtual) string {
	address, err := url.Parse(v.URL)
	switch {
	case v.IsService() && len(v.Places) == 0:
		return `needs the places that its service knows, such as: places = ["Car Park"]`
	case !v.IsService() && len(v.Places) > 0:
		return "has places, which go only with a url or a subject"
	case v.URL != "" && (err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https"):
		return "needs a url that starts with http:// or https://, and names a host"
	case strings.ContainsAny(v.Subject, " \t\r\n*>$") || v.Subject != "" && slices.Contains(strings.Split(v.Subject, "."), ""):
		return "needs a subject of words and dots, such as cameras.count"
	}
	for _, place := range v.Places {
		if !slices.ContainsFunc(c.Places, func(p sensors.Place) bool { return p.Name == place }) {
			return fmt.Sprintf("is at %q, which the site lacks: add it as a [[place]]", place)
		}
	}
	return ""
}
