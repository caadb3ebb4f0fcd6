package importer

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"askcity/sensors"
	"askcity/sensors/importer/table"
	"askcity/sensors/site"
)

// maxSensors limits one import, so that a column of row numbers taken for places is refused early.
const maxSensors = 100_000

// bufferedReadings is how many readings wait in memory before they go to the site.
var bufferedReadings = 2 << 20

// A collector gathers readings by sensor. It holds them back, since their values help to say
// what the sensor is, and since the store takes long runs fastest.
type collector struct {
	*job
	before   *sensors.Catalogue
	names    map[string]string // places, by their names and aliases in lower case
	placed   map[string]bool   // the places that this import has added
	byID     map[string]*pending
	pendings []*pending
	listed   []sensors.Place // from lists of places, and not yet added
	buffered int
	stored   *site.Site // as it was before the import; opened only if a mark needs it
}

// A pending is a sensor with the readings or frames that the site has yet to get.
type pending struct {
	track
	blanks    blanks
	objects   [][]sensors.Object // of a camera, in place of the values
	sensor    sensors.Sensor
	label     string
	position  *sensors.Position
	until     sensors.Time
	lastTable *table.Table // of those that its track's starts mark

	fixed     bool // its quantity and unit are not to be inferred
	listed    bool // a list of sensors has it
	declared  bool // the site has it as it now stands
	twoValued bool // its values were words for on and off
}

func newCollector(j *job) *collector {
	c := &collector{job: j, before: j.into.Catalogue(), names: map[string]string{}, placed: map[string]bool{}, byID: map[string]*pending{}}
	for _, place := range c.before.Places {
		for _, alias := range place.Aliases {
			if other, shared := c.names[sensors.FoldName(alias)]; shared && other != place.Name {
				c.names[sensors.FoldName(alias)] = ""
			} else {
				c.names[sensors.FoldName(alias)] = place.Name
			}
		}
	}
	for _, place := range c.before.Places {
		c.names[sensors.FoldName(place.Name)] = place.Name
	}
	return c
}

// placeName returns the site's name for a place, which for a new one is its first spelling.
func (c *collector) placeName(name string) string {
	if c.before.Place(name) != nil {
		return name
	}
	if c.names[sensors.FoldName(name)] == "" {
		c.names[sensors.FoldName(name)] = strings.Join(strings.Fields(name), " ")
	}
	return c.names[sensors.FoldName(name)]
}

// pendingFor returns the sensor that a draft describes: the site's, if it has it.
func (c *collector) pendingFor(draft sensors.Sensor, label string) (*pending, error) {
	written, fixed := draft.Place, draft.ID != ""
	draft.Place = c.placeName(written)
	if draft.ID == "" {
		if draft.ID = sensors.SensorID(written, draft.Part, draft.Quantity, label); c.before.Sensor(draft.ID) == nil {
			draft.ID = sensors.SensorID(draft.Place, draft.Part, draft.Quantity, label)
		}
	}
	p := c.byID[draft.ID]
	if p == nil {
		if len(c.pendings) == maxSensors {
			return nil, fmt.Errorf("the files name more than %d sensors: is the right column taken for the place?", maxSensors)
		}
		p = &pending{sensor: draft, label: label, fixed: fixed}
		if known := c.before.Sensor(draft.ID); known != nil {
			p.sensor, p.fixed, p.declared = *known, true, true
			p.sensor.Interval, p.sensor.StaleAfter = 0, 0 // or declaring it again would pin what was inferred
		}
		c.byID[draft.ID], c.pendings = p, append(c.pendings, p)
	}
	if (p.sensor.Quantity == "") != (draft.Quantity == "") {
		return nil, fmt.Errorf("the sensor %q can't have both readings and detections", draft.ID)
	}
	return p, nil
}

// flush declares the sensors that have readings waiting, and writes those.
// Until the last flush, frames stay back, since any row may add to one, and so do the readings of
// changes-only sensors, whose export has yet to end.
func (c *collector) flush(ctx context.Context, last bool) error {
	var waiting []*pending
	var drafts []sensors.Sensor
	places := c.listed
	for _, p := range c.pendings {
		hasNews := len(p.times) > 0 || p.listed && !p.declared || last && p.declared && len(p.blanks.runs) > 0
		if !hasNews || !last && (p.sensor.Quantity == "" || p.sensor.ChangesOnly) {
			continue
		}
		p.settle()
		if err := c.identify(p); err != nil {
			return err
		}
		if waiting = append(waiting, p); p.declared {
			continue
		}
		p.declared, p.fixed, drafts = true, true, append(drafts, p.sensor)
		if name := p.sensor.Place; !c.placed[name] && c.before.Place(name) == nil {
			c.placed[name], places = true, append(places, sensors.Place{Name: name, Position: p.position})
		}
	}
	if err := c.into.AddPlaces(places...); err != nil {
		return err
	}
	if err := c.into.AddSensors(drafts...); err != nil {
		return err
	}
	marks := make([][]sensors.Time, len(waiting))
	for i, p := range waiting {
		var err error
		if marks[i], err = c.newMarks(ctx, p); err != nil {
			return err
		}
	}
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range waiting {
		writers.Go(func() error {
			series := sensors.Series{Times: p.times, Values: p.values, Until: p.until}
			if p.sensor.Quantity == "" {
				series = sensors.Series{Frames: p.frames()}
			}
			p.track, p.objects = track{}, nil
			return c.write(p.sensor, series, marks[i]...)
		})
	}
	c.listed, c.buffered = nil, 0
	return writers.Wait()
}
