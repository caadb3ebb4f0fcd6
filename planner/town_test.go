package planner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"askcity/planner"
	"askcity/planner/source"
	"askcity/sensors"
)

// present is the minute at which a town is asked, counted from the start of its history.
const present = 5*24*60 + 1

// A town is a random world of nested places, on the Monday after the clocks change. Whatever
// happens in it does so at an even minute, and the present is an odd one: the transcripts have
// the edges that last for an instant.
type town struct {
	*world
	clock      []time.Time         // of each minute
	rooms      map[string][]string // that each place has, or is
	logs       []*logbook
	chunked    bool // its sensors claim to be so quick that a few days are worked on in several chunks
	roomNames  []string
	placeNames []string
}

// A logbook is a sensor with what it said, by the minute. Temperatures are in °C.
type logbook struct {
	sensors.Sensor
	every     int
	margin    float64
	said      map[int]float64 // NaN for unavailable
	falseZero map[int]bool
	reset     int // the minute from which a meter counts from zero again
	inForce   minutes
}

var townUnits = map[string]string{
	"temperature": "°C", "humidity": "%", "noise": "dB", "occupancy": "people", "power": "kW", "gas meter": "m³", "rain": "mm", "wind direction": "°",
}

// A climate says how a town's sensors are set up.
type climate struct {
	autumn, chunked bool
	plain           bool // a room has one faultless sensor of each quantity
}

func randomTown(rng *rand.Rand, c climate) *town {
	now := "2026-03-30T15:17:00+02:00"
	if c.autumn {
		now = "2026-10-26T15:17:00+01:00"
	}
	t := &town{chunked: c.chunked, rooms: map[string][]string{}, placeNames: []string{"Town", "East", "West"}}
	t.world = build("zone Europe/Stockholm\nnow " + now + `
place Town
place East | kind=building | within=Town
place West | kind=building | within=Town
virtual hot | filter_sensor[temperature] above[20 °C]`)
	for i := range present + 1 {
		t.clock = append(t.clock, t.now.Add(time.Duration(i-present)*time.Minute).In(t.site.Zone))
	}
	for quantity, unit := range map[string]string{"gas meter": "m³", "power": "kWh"} {
		t.site.Prices = append(t.site.Prices,
			sensors.Price{Quantity: quantity, Amount: 2, Currency: "SEK", Unit: unit},
			sensors.Price{Quantity: quantity, Amount: 3, Currency: "SEK", Unit: unit, Time: "since " + t.date(-1)},
			sensors.Price{Quantity: quantity, Amount: 0.5, Currency: "SEK", Unit: unit, Time: "every day 00:00-07:00"})
	}
	for k := range 9 { // enough that a question about all of them takes the summaries' short cut
		room, within := fmt.Sprint("R", k), [][]string{{"East"}, {"West"}, {"East", "West"}, {"Town"}, {"Town"}}[k%5]
		t.place(room).Within, t.place(room).Kind, t.roomNames = within, "room", append(t.roomNames, room)
		t.place(room).Position = &sensors.Position{Latitude: 55.6 + float64(k)/500, Longitude: 13}
		for _, place := range slices.Compact(slices.Concat(within, []string{"Town", room})) {
			t.rooms[place] = append(t.rooms[place], room)
		}
		t.equip(rng, room, c)
	}
	for _, quantity := range []string{"occupancy", "gas meter"} {
		t.install(rng, "West", quantity, 0.002, 0, present+60)
	}
	t.placeNames = append(t.placeNames, t.roomNames...)
	return t
}

// local returns a planner over the town's readings as they are at present, with no wire between.
func (t *town) local() *planner.Planner {
	site := t.catalogue()
	return planner.New(func() (*sensors.Catalogue, error) { return site, nil }, source.Local(t.history(site)))
}

// date writes the day that is so many from today.
func (t *town) date(days int) string {
	return t.clock[present].AddDate(0, 0, days).Format(time.DateOnly)
}

// price returns what a kWh, or a cubic metre of gas, costs in a minute.
func (t *town) price(i int) float64 {
	switch at := t.clock[i]; {
	case at.Hour() < 7:
		return 0.5
	case at.YearDay() >= t.clock[present].YearDay()-1:
		return 3
	}
	return 2
}

// equip gives a room, of each quantity, one sensor, or two, or one that is replaced.
func (t *town) equip(rng *rand.Rand, room string, c climate) {
	outages := []float64{0, 0, 0.0005, 0.002}[rng.IntN(4)]
	for _, quantity := range []string{"temperature", "humidity", "noise", "occupancy", "power", "gas meter", "rain", "door", "wind direction"} {
		switch arrangement := rng.IntN(6); {
		case c.plain:
			t.install(rng, room, quantity, 0, 0, present+60)
		case arrangement == 0 && quantity != "humidity":
			replaced := present - 2*rng.IntN(1800) - 1
			t.install(rng, room, quantity, outages, 0, replaced)
			t.install(rng, room, quantity, outages, replaced+2*rng.IntN(30), present+60)
		case arrangement == 1 && quantity != "humidity":
			t.install(rng, room, quantity, outages, 0, present+60)
			fallthrough
		default:
			t.install(rng, room, quantity, outages, 0, present+60)
		}
	}
}

// install adds a sensor that reads a random walk between two minutes, with so many outages a minute.
func (t *town) install(rng *rand.Rand, place, quantity string, outages float64, from, to int) {
	l := &logbook{every: []int{6, 10, 10, 20, 30, 60}[rng.IntN(6)], said: map[int]float64{}, falseZero: map[int]bool{}}
	l.Sensor = sensors.Sensor{ID: fmt.Sprint("s", len(t.logs)), Place: place, Quantity: quantity, Unit: townUnits[quantity]}
	if quantity == "gas meter" || quantity == "rain" {
		l.every = min(l.every, 10)
	}
	if quantity == "temperature" {
		l.margin = []float64{0, 0, 0.1}[rng.IntN(3)]
		if l.Accuracy = l.margin; rng.IntN(3) == 0 {
			l.Unit, l.Accuracy = "°F", 1.8*l.margin
		}
	}
	l.Interval = time.Duration(l.every) * time.Minute
	if t.chunked {
		if l.StaleAfter, l.Interval = 3*l.Interval, 250*time.Millisecond; quantity == "gas meter" {
			l.Interval = time.Second
		}
	}
	if from += 2 * rng.IntN(l.every/2); rng.IntN(2) == 0 { // on the clock's own marks
		from += (l.every - t.clock[min(from, present)].Minute()%l.every) % l.every
	}
	next := l.walk(rng, outages > 0)
	for at := from; at < to; at += l.every {
		l.said[at] = next(at)
		if rng.Float64() < outages*float64(l.every) {
			if rng.IntN(2) == 0 {
				l.said[at] = math.NaN()
			}
			at += l.every * rng.IntN(240/l.every)
		}
	}
	t.site.Sensors, t.logs = append(t.site.Sensors, l.Sensor), append(t.logs, l)
	t.record(l)
}

// walk returns what gives a sensor's readings, in order. A faulty meter is reset, or shows a false
// zero now and then, or is a net meter.
func (l *logbook) walk(rng *rand.Rand, faulty bool) func(at int) float64 {
	level, dial, fault := rng.IntN(13)-6, 50000.0, -1
	if faulty {
		fault = rng.IntN(3)
	}
	resetFrom := present - rng.IntN(4000)
	return func(at int) float64 {
		level = max(-10, min(level+rng.IntN(5)-2, 10))
		switch l.Quantity {
		case "temperature":
			return float64(200+level) / 10
		case "rain":
			return float64(max(0, level-3))
		case "door":
			return float64(min(max(level, 0), 1))
		case "wind direction":
			return float64((360 + 4*level) % 360)
		case "gas meter":
			if dial += float64(rng.IntN(4)); fault == 0 && l.reset == 0 && at > resetFrom {
				l.reset, dial = at, float64(rng.IntN(3))
			} else if fault == 1 && at > 600 && at < present-600 && !l.falseZero[at-l.every] && rng.IntN(60) == 0 {
				l.falseZero[at] = true
				return 0
			} else if fault == 2 {
				dial -= float64(rng.IntN(3))
			}
			return dial
		}
		return float64(40 + 2*level)
	}
}

// record hands a logbook's readings to the world, and works out which is in force in each minute.
func (t *town) record(l *logbook) {
	t.readings[l.ID], l.inForce = nil, make(minutes, present+1)
	value, taken := math.NaN(), 0
	for i := range present + 60 {
		if said, ok := l.said[i]; ok {
			if value, taken = said, i; l.Unit == "°F" {
				said = math.Round(said*180+3200) / 100
			}
			t.readings[l.ID] = append(t.readings[l.ID], sensors.Reading{Time: sensors.At(t.now).Add(time.Duration(i-present) * time.Minute), Value: said})
		}
		if i <= present && !math.IsNaN(value) && i-taken < 3*l.every {
			l.inForce[i] = reads(value)
		}
	}
}

// punch marks stretches of each sensor's readings as unavailable, and changes nothing else.
func (t *town) punch(rng *rand.Rand) {
	for _, l := range t.logs {
		for range rng.IntN(12) {
			from := rng.IntN(present)
			for i := range rng.IntN(600) {
				if _, ok := l.said[from+i]; ok {
					l.said[from+i] = math.NaN()
				}
			}
		}
		t.record(l)
	}
}

// holders returns a place's sensors of a quantity, by the place that holds them. Of what adds up,
// a place's own stands for those within it.
func (t *town) holders(place, quantity string) (holders [][]*logbook) {
	held := func(holder string) []*logbook {
		return slices.DeleteFunc(slices.Clone(t.logs), func(l *logbook) bool { return l.Place != holder || l.Quantity != quantity })
	}
	var counted []string
	if own := held("West"); len(own) > 0 && (place == "West" || place == "Town") {
		holders, counted = append(holders, own), t.rooms["West"]
	}
	for _, room := range t.rooms[place] {
		if !slices.Contains(counted, room) {
			holders = append(holders, held(room))
		}
	}
	return holders
}
