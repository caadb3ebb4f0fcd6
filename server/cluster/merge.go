package cluster

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"askcity/sensors"
	"askcity/sensors/quantity"
)

// samePlaceKilometres is how far apart two nodes may put a place and still mean the same one.
const samePlaceKilometres = 1

// An atlas is the nodes' catalogues as one, with the way to each sensor. It is not changed once built.
//
// Where nodes contradict each other the atlas picks no side. What the contradiction touches stays
// in the catalogue and is undecided, with the reason; the rest of the city is as before.
type atlas struct {
	catalogue *sensors.Catalogue
	routes    map[string]*route // by the sensor's ID in the city
	faults    []string
}

// A route is the way to one sensor.
type route struct {
	sensor *sensors.Sensor // as its node has it, under its ID there
	part   string
	nodes  []string // that hold it, by name
	fault  string   // why it must not be asked
}

// fault records a contradiction, in words that can follow "undecided:".
func (a *atlas) fault(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if len(a.faults) < maxFaults && !slices.Contains(a.faults, text) {
		a.faults = append(a.faults, text)
	}
	return text
}

const maxFaults = 100

// merge takes listings in order of their nodes' names, and the asker's own definitions, if any.
func merge(listings []*listing, own *Definitions) *atlas {
	own = cmp.Or(own, &Definitions{})
	a := &atlas{catalogue: &sensors.Catalogue{Name: "The city", Zone: time.UTC}}
	if len(listings) > 0 && !slices.ContainsFunc(listings, func(l *listing) bool { return l.Site != listings[0].Site }) {
		a.catalogue.Name = listings[0].Site
	}
	a.catalogue.Simulated = slices.ContainsFunc(listings, func(l *listing) bool { return l.Simulated })
	zones, places, quantities := a.mergeZones(listings), a.mergePlaces(listings), a.mergeQuantities(listings)
	a.mergeVirtuals(listings, own.Virtuals)
	a.mergeCalendars(listings, own)
	a.mergeSensors(listings)
	for _, r := range a.routes {
		r.fault = cmp.Or(r.fault, zones[r.nodes[0]], places[r.sensor.Place], quantities[r.sensor.Quantity])
	}
	return a
}

// mergeZones gives the city the zone of most nodes, and returns the faults of the others.
func (a *atlas) mergeZones(listings []*listing) map[string]string {
	votes, faults := map[string]int{}, map[string]string{}
	var zone string
	for _, l := range listings {
		if votes[l.Zone]++; votes[l.Zone] > votes[zone] || zone == "" {
			zone, a.catalogue.Zone = l.Zone, l.zone
		}
	}
	for _, l := range listings {
		if l.Zone != zone {
			faults[l.Node] = a.fault("node %s has the time zone %s, and the city has %s", l.Node, l.Zone, zone)
		}
	}
	return faults
}

// mergePlaces takes places of one name for one place, and returns the faults of those that can't be.
func (a *atlas) mergePlaces(listings []*listing) map[string]string {
	c, numbers, faults := a.catalogue, map[string]int{}, map[string]string{}
	var namers []string
	for _, l := range listings {
		for _, place := range l.Places {
			n, known := numbers[place.Name]
			if !known {
				numbers[place.Name], c.Places, namers = len(c.Places), append(c.Places, place), append(namers, l.Node)
				continue
			}
			p := &c.Places[n]
			differ := func(x, y string) bool { return x != "" && y != "" && !strings.EqualFold(x, y) }
			if differ(p.Kind, place.Kind) || differ(p.SuburbOf, place.SuburbOf) || apart(p.Position, place.Position) {
				faults[p.Name] = a.fault("nodes %s and %s have different places called %s", namers[n], l.Node, p.Name)
			}
			p.Kind, p.SuburbOf, p.Position = cmp.Or(p.Kind, place.Kind), cmp.Or(p.SuburbOf, place.SuburbOf), cmp.Or(p.Position, place.Position)
			p.Aliases, p.Within, p.Adjacent = united(p.Aliases, place.Aliases), united(p.Within, place.Within), united(p.Adjacent, place.Adjacent)
		}
	}
	return faults
}

func apart(a, b *sensors.Position) bool {
	const kilometresPerDegree = 111.2
	return a != nil && b != nil && kilometresPerDegree*
		math.Hypot(a.Latitude-b.Latitude, math.Remainder(a.Longitude-b.Longitude, 360)*math.Cos(a.Latitude*math.Pi/180)) > samePlaceKilometres
}

func united(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(slices.Clip(names), name)
		}
	}
	return names
}

// mergeQuantities makes each node's quantities the city's, and returns the faults of those that
// are defined twice over, or whose definition would change what another node's readings are.
func (a *atlas) mergeQuantities(listings []*listing) map[string]string {
	c, definers, faults := a.catalogue, map[string]string{}, map[string]string{}
	disagree := func(name, node string) {
		faults[name] = a.fault("nodes %s and %s define %s differently", definers[name], node, name)
	}
	for _, l := range listings {
		for _, q := range l.Quantities {
			if definers[q.Name] == "" {
				definers[q.Name], c.Quantities = l.Node, append(c.Quantities, q)
			} else if !alike(q, quantity.Lookup(q.Name, c.Quantities...)) {
				disagree(q.Name, l.Node)
			}
		}
	}
	for _, q := range c.Quantities {
		for _, l := range listings {
			if quantity.Lookup(q.Name, l.Quantities...).Kind != q.Kind && slices.ContainsFunc(l.Sensors, func(s sensors.Sensor) bool { return s.Quantity == q.Name }) {
				disagree(q.Name, l.Node)
			}
		}
	}
	return faults
}

// alike compares two definitions as they would arrive over the network.
func alike(a, b quantity.Quantity) bool {
	x, _ := encode(a)
	y, _ := encode(b)
	return slices.Equal(x, y)
}

// mergeVirtuals makes each node's definitions the city's. The asker's own come last.
func (a *atlas) mergeVirtuals(listings []*listing, own []sensors.Virtual) {
	c, numbers := a.catalogue, map[string]int{}
	var definers []string
	add := func(definer string, v sensors.Virtual) {
		n, known := numbers[strings.ToLower(v.Name)]
		if !known {
			numbers[strings.ToLower(v.Name)], c.Virtuals, definers = len(c.Virtuals), append(c.Virtuals, v), append(definers, definer)
			return
		}
		first := &c.Virtuals[n]
		if first.Program != v.Program || first.Rules != v.Rules || first.Unit != v.Unit {
			first.Fault = a.fault("%s and %s define %s differently", definers[n], definer, first.Name)
		}
		first.Aliases = united(first.Aliases, v.Aliases)
	}
	for _, l := range listings {
		for _, v := range l.Virtuals {
			add("node "+l.Node, v)
		}
	}
	for _, v := range own {
		add("your own site", v)
	}
	for i := range c.Virtuals { // a definition would hide the sensors of its name
		v := &c.Virtuals[i]
		for _, l := range listings {
			defines := slices.ContainsFunc(l.Virtuals, func(own sensors.Virtual) bool { return own.Name == v.Name })
			if !defines && slices.ContainsFunc(l.Sensors, func(s sensors.Sensor) bool { return s.Quantity == v.Name }) {
				v.Fault = a.fault("%s defines %s, which node %s measures", definers[i], v.Name, l.Node)
			}
		}
	}
}

// mergeSensors takes sensors of one ID in one part for one sensor. Where parts share an ID,
// each has its part's name put before it.
func (a *atlas) mergeSensors(listings []*listing) {
	total := 0
	for _, l := range listings {
		total += len(l.Sensors)
	}
	routes, byID := make([]*route, 0, total), make(map[string][]*route, total)
	for _, l := range listings {
		alone := []string{l.Node}
		for i := range l.Sensors {
			sensor := &l.Sensors[i]
			namesakes := byID[sensor.ID]
			if k := slices.IndexFunc(namesakes, func(r *route) bool { return r.part == l.Part }); k >= 0 {
				r := namesakes[k]
				if !sameSensor(*r.sensor, *sensor) {
					r.fault = a.fault("nodes %s and %s hold the same part, and describe sensor %s differently", r.nodes[0], l.Node, sensor.ID)
				}
				r.nodes = append(slices.Clip(r.nodes), l.Node)
				continue
			}
			r := &route{sensor: sensor, part: l.Part, nodes: alone}
			for _, other := range namesakes {
				if other.sensor.Place == sensor.Place {
					r.fault = a.fault("nodes %s and %s both have sensor %s at %s: give them one part if it is one sensor, or else rename a place", other.nodes[0], l.Node, sensor.ID, sensor.Place)
					other.fault = r.fault
				}
			}
			routes, byID[sensor.ID] = append(routes, r), append(namesakes, r)
		}
	}
	a.catalogue.Sensors, a.routes = make([]sensors.Sensor, len(routes)), make(map[string]*route, len(routes))
	for i, r := range routes {
		sensor := *r.sensor
		for taken := len(byID[sensor.ID]) > 1; taken; taken = byID[sensor.ID] != nil || a.routes[sensor.ID] != nil {
			sensor.ID = r.part + ":" + sensor.ID
		}
		a.catalogue.Sensors[i], a.routes[sensor.ID] = sensor, r
	}
}

// sameSensor ignores what each node learns from the readings, in its own time.
func sameSensor(a, b sensors.Sensor) bool {
	a.Interval, a.StaleAfter, a.Detects = b.Interval, b.StaleAfter, b.Detects
	return reflect.DeepEqual(a, b)
}
