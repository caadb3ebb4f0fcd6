// Package outside makes virtual sensors of outside services, such as a camera's car counter.
//
// A service becomes a sensor at each of its places, whose readings are fetched when a question
// needs them. So whatever works with a sensor works with it, on this machine or from another
// node. Only site.toml gives an address, and no address appears in a catalogue or an answer.
package outside

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

const (
	// DefaultDeadline is how long a request waits for services. It leaves a node time to say that one is late.
	DefaultDeadline = 1500 * time.Millisecond
	atOnce          = 16 // calls for one request
	idPrefix        = "service:"
)

// Options are the site that has the services, and the means to call them.
type Options struct {
	Catalogue func() (*sensors.Catalogue, error)
	Source    source.Source
	Now       func() time.Time
	Deadline  time.Duration // zero for DefaultDeadline
	// Request makes a NATS request. It is nil where there is no connection.
	Request func(ctx context.Context, subject string, body []byte) ([]byte, error)
}

// A Site is a site with its services as sensors. It is a source.Source, and safe for concurrent use.
type Site struct {
	options Options

	mu   sync.Mutex
	view *view
}

// A view is what is derived from one catalogue.
type view struct {
	plain, extended *sensors.Catalogue
	services        map[string]*sensors.Virtual // by sensor ID
}

// New returns a site that calls its services.
func New(options Options) *Site { return &Site{options: options} }

// Catalogue returns the site's catalogue, with sensors in place of its services.
func (s *Site) Catalogue() (*sensors.Catalogue, error) {
	plain, err := s.options.Catalogue()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil || s.view.plain != plain {
		s.view = extend(plain)
	}
	return s.view.extended, nil
}

func extend(c *sensors.Catalogue) *view {
	if !slices.ContainsFunc(c.Virtuals, sensors.Virtual.IsService) {
		return &view{plain: c, extended: c}
	}
	e := &sensors.Catalogue{Name: c.Name, Zone: c.Zone, Simulated: c.Simulated, Places: c.Places, Sensors: slices.Clone(c.Sensors), Quantities: slices.Clone(c.Quantities),
		Periods: c.Periods, Prices: c.Prices, Hemisphere: c.Hemisphere}
	services := map[string]*sensors.Virtual{}
	for _, v := range c.Virtuals {
		if !v.IsService() {
			e.Virtuals = append(e.Virtuals, v)
			continue
		}
		name := strings.ToLower(v.Name)
		if !quantity.Known(name) && !slices.ContainsFunc(e.Quantities, func(q quantity.Quantity) bool { return q.Name == name }) {
			e.Quantities = append(e.Quantities, quantityOf(v))
		}
		for _, place := range v.Places {
			sensor := sensors.Sensor{ID: idPrefix + sensors.SensorID(place, "", name, ""), Place: place, Quantity: name, Unit: quantity.Symbol(v.Unit),
				Interval: sensors.DefaultInterval, StaleAfter: sensors.StaleIntervals * sensors.DefaultInterval}
			if services[sensor.ID] == nil {
				e.Sensors, services[sensor.ID] = append(e.Sensors, sensor), &v
			}
		}
	}
	return &view{c, e, services}
}

// quantityOf describes what a service gives, where neither the table nor the site does.
func quantityOf(v sensors.Virtual) quantity.Quantity {
	v.Name = strings.ToLower(v.Name)
	if !v.Numeric {
		return v.YesNo()
	}
	q := quantity.Lookup(v.Name)
	q.Unit = quantity.Symbol(v.Unit)
	for _, alias := range v.Aliases {
		q.Words = append(q.Words, strings.ToLower(alias))
	}
	return q
}

// Fetch implements source.Source. A service that fails is unreachable.
func (s *Site) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	if !slices.ContainsFunc(request.Sensors, func(id string) bool { return strings.HasPrefix(id, idPrefix) }) {
		return s.options.Source.Fetch(ctx, request)
	}
	if _, err := s.Catalogue(); err != nil {
		return nil, err
	}
	if err := request.Check(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	v := s.view
	s.mu.Unlock()
	ctx, outages := source.WithOutages(ctx)
	calling, cancel := context.WithTimeout(ctx, cmp.Or(s.options.Deadline, DefaultDeadline))
	defer cancel()
	results := make([]source.Result, len(request.Sensors))
	var stored []int
	var calls errgroup.Group
	calls.SetLimit(atOnce)
	for i, id := range request.Sensors {
		if v.services[id] == nil {
			stored = append(stored, i)
		} else if results[i].Unreachable = outages.Cause(id); results[i].Unreachable == "" {
			calls.Go(func() (err error) {
				results[i], err = s.consult(calling, v.services[id], *v.extended.Sensor(id), request.Select([]int{i}))
				return err
			})
		}
	}
	got, err := s.options.Source.Fetch(ctx, request.Select(stored))
	if failure := calls.Wait(); err == nil {
		err = failure
	}
	if err != nil {
		return nil, err
	}
	for k, i := range stored {
		results[i] = got[k]
	}
	outages.Note(request.Sensors, results)
	return results, ctx.Err()
}

// consult answers a request about one sensor from what its service says.
func (s *Site) consult(ctx context.Context, service *sensors.Virtual, sensor sensors.Sensor, request source.Request) (source.Result, error) {
	said, problem := s.call(ctx, service, sensor.Place, request)
	if problem != "" {
		return source.Result{Unreachable: "the service for " + service.Name + " " + problem}, nil
	}
	if said.interval > 0 {
		sensor.StaleAfter = sensors.StaleIntervals * said.interval
	}
	history := sensors.NewMemory(&sensors.Catalogue{Sensors: []sensors.Sensor{sensor}})
	history.Add(sensor.ID, said.readings...)
	results, err := source.Local(history).Fetch(context.WithoutCancel(ctx), request)
	if err != nil {
		return source.Result{}, err
	}
	return results[0], nil
}
