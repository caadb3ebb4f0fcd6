package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"askcity/sensors"
	"askcity/sensors/quantity"
)

// A listing is a node's catalogue as the bucket keeps it. It stays there while the node is down.
type listing struct {
	Node, Part string
	Site, Zone string
	Simulated  bool
	Places     []sensors.Place
	Sensors    []sensors.Sensor
	Virtuals   []sensors.Virtual
	Quantities []quantity.Quantity
	Periods    []sensors.Period
	Prices     []sensors.Price
	Hemisphere string

	zone *time.Location
}

// newListing leaves out the site's outside services, whose addresses are for their own node alone.
// It adds the places whose first readings the node is still waiting for.
func newListing(node string, settings Settings, c *sensors.Catalogue) *listing {
	l := &listing{Node: node, Part: settings.Part, Site: c.Name, Zone: c.Zone.String(), Simulated: c.Simulated, zone: c.Zone,
		Places: slices.Clip(c.Places), Sensors: c.Sensors, Quantities: c.Quantities, Virtuals: slices.DeleteFunc(slices.Clone(c.Virtuals), sensors.Virtual.IsService),
		Periods: c.Periods, Prices: c.Prices, Hemisphere: c.Hemisphere}
	known := map[string]bool{}
	for _, place := range c.Places {
		for _, name := range append([]string{place.Name}, place.Aliases...) {
			known[sensors.FoldName(name)] = true
		}
	}
	for _, name := range settings.Places {
		if !known[sensors.FoldName(name)] {
			l.Places = append(l.Places, sensors.Place{Name: name})
		}
	}
	return l
}

func readListing(node string, data []byte) (*listing, error) {
	l := &listing{}
	err := decode(data, l)
	if err == nil {
		err = l.check(node)
	}
	if err != nil {
		return nil, fmt.Errorf("the catalogue of node %.50q can't be read: %w; restart that node, or forget it with askcity nodes --forget", node, err)
	}
	return l, nil
}

func (l *listing) check(node string) (err error) {
	if l.Node != node {
		return fmt.Errorf("it is that of %.50q", l.Node)
	}
	for _, name := range []string{l.Node, l.Part} {
		if err := CheckName(name); err != nil {
			return err
		}
	}
	places, ids := make(map[string]bool, len(l.Places)), make(map[string]bool, len(l.Sensors))
	for _, place := range l.Places {
		places[place.Name] = true
	}
	for i := range l.Sensors {
		sensor := &l.Sensors[i]
		if err := sensor.Check(); err != nil {
			return err
		}
		if !places[sensor.Place] || ids[sensor.ID] {
			return fmt.Errorf("sensor %.60q is listed twice, or its place is not", sensor.ID)
		}
		ids[sensor.ID] = true
	}
	l.Virtuals = slices.DeleteFunc(l.Virtuals, sensors.Virtual.IsService)
	l.zone, err = time.LoadLocation(l.Zone)
	return err
}

// follow passes on each entry of the bucket, and returns once it has passed those that are
// there now. The later ones come from the watcher, which ends with the context.
func follow(ctx context.Context, bucket jetstream.KeyValue, take func(jetstream.KeyValueEntry)) (jetstream.KeyWatcher, error) {
	return persist(ctx, func(attempt context.Context) (jetstream.KeyWatcher, error) {
		watching, abandon := context.WithCancel(ctx)
		settled := context.AfterFunc(attempt, abandon)
		watcher, err := bucket.WatchAll(watching)
		if !settled() {
			return nil, attempt.Err()
		}
		for err == nil {
			select {
			case entry, open := <-watcher.Updates():
				switch {
				case !open:
					err = context.DeadlineExceeded
				case entry == nil:
					return watcher, nil
				default:
					take(entry)
				}
			case <-time.After(setUpPatience / 4):
				err = context.DeadlineExceeded
			}
		}
		abandon()
		return nil, err
	})
}
