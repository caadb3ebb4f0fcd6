package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"askcity/internal/pause"
	"askcity/sensors"
)

// ErrNoNodes says that NATS works, and holds no city.
var ErrNoNodes = errors.New("no node has joined this city yet: start one with askcity serve --site FOLDER --nats URL --node NAME")

// CityOptions say how a city is asked.
type CityOptions struct {
	Deadline time.Duration // how long a question waits for a node; zero for DefaultDeadline
	// Home is the node in this process, if any. It is asked directly, and so keeps no personal data back.
	Home *Node
	// Definitions returns what only this asker has defined. It may be nil.
	Definitions func() (*Definitions, error)
}

// Definitions are the parts of a site that need no sensors of its own.
type Definitions struct {
	Virtuals   []sensors.Virtual
	Periods    []sensors.Period
	Prices     []sensors.Price
	Hemisphere string
}

// A City is every node's sensors as one catalogue and one source.Source. It is safe for concurrent use.
type City struct {
	conn    *nats.Conn
	bucket  jetstream.KeyValue
	options CityOptions

	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	peers   sync.Map // of *peer, by the node's name

	mu       sync.Mutex
	listings map[string]*listing
	broken   map[string]error // the nodes whose listings can't be read
	own      *Definitions
	atlas    *atlas // nil once it is out of date
}

// Open reads the nodes' catalogues, and follows them until the city is closed.
func Open(ctx context.Context, conn *nats.Conn, options CityOptions) (*City, error) {
	options.Deadline = cmp.Or(options.Deadline, DefaultDeadline)
	c := &City{conn: conn, options: options, listings: map[string]*listing{}, broken: map[string]error{}}
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	c.bucket, err = persist(ctx, func(ctx context.Context) (jetstream.KeyValue, error) { return js.KeyValue(ctx, Bucket) })
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return nil, ErrNoNodes
	} else if err != nil {
		return nil, explain(err)
	}
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, c.end)()
	reconnected := conn.StatusChanged(nats.CONNECTED)
	watcher, err := follow(c.life, c.bucket, c.take)
	if err != nil {
		c.end()
		conn.RemoveStatusListener(reconnected)
		return nil, explain(err)
	}
	c.running.Go(func() {
		defer conn.RemoveStatusListener(reconnected)
		c.keepFollowing(watcher, reconnected)
	})
	return c, nil
}

// Close stops following the catalogues. It leaves the connection open.
func (c *City) Close() {
	c.end()
	c.running.Wait()
}

// keepFollowing starts afresh after a reconnection, since the server may have lost its watcher or its disk.
func (c *City) keepFollowing(watcher jetstream.KeyWatcher, reconnected <-chan nats.Status) {
	for {
		select {
		case entry, open := <-watcher.Updates():
			if open {
				c.take(entry)
				continue
			}
		case <-reconnected:
			_ = watcher.Stop() // its server may be gone
		case <-c.life.Done():
			return
		}
		for watcher = nil; watcher == nil; watcher, _ = follow(c.life, c.bucket, c.take) {
			if !pause.For(c.life, retryPause) {
				return
			}
		}
	}
}

func (c *City) take(entry jetstream.KeyValueEntry) {
	if entry == nil {
		return
	}
	var l *listing
	var err error
	if entry.Operation() == jetstream.KeyValuePut {
		l, err = readListing(entry.Key(), entry.Value())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.listings, entry.Key())
	delete(c.broken, entry.Key())
	if c.atlas = nil; l != nil {
		c.listings[entry.Key()] = l
	} else if err != nil {
		c.broken[entry.Key()] = err
	}
}

// Catalogue returns what the city has, nodes that are down included. It gives the same pointer until that changes.
func (c *City) Catalogue() (*sensors.Catalogue, error) {
	var own *Definitions
	if c.options.Definitions != nil {
		var err error
		if own, err = c.options.Definitions(); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !reflect.DeepEqual(own, c.own) {
		c.own, c.atlas = own, nil
	}
	switch {
	case len(c.broken) > 0: // without its places, "anywhere" could be a wrong no
		return nil, c.broken[slices.Min(slices.Collect(maps.Keys(c.broken)))]
	case len(c.listings) == 0:
		return nil, ErrNoNodes
	}
	return c.merged().catalogue, nil
}

func (c *City) current() *atlas {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.merged()
}

// merged needs the lock.
func (c *City) merged() *atlas {
	if c.atlas == nil {
		c.atlas = merge(inOrder(c.listings), c.own)
	}
	return c.atlas
}

func inOrder(listings map[string]*listing) []*listing {
	return slices.SortedFunc(maps.Values(listings), func(a, b *listing) int { return cmp.Compare(a.Node, b.Node) })
}

// A Member is a node as the city finds it.
type Member struct {
	Name, Part      string
	Places, Sensors int
	Trouble         string // why it gives no answers; empty if it does
}

// Members asks every node how it stands. It returns them by name, with whatever they contradict each other on.
func (c *City) Members(ctx context.Context) (members []Member, faults []string) {
	c.mu.Lock()
	listings, faults := inOrder(c.listings), slices.Clone(c.merged().faults)
	for _, name := range slices.Sorted(maps.Keys(c.broken)) {
		faults = append(faults, c.broken[name].Error())
	}
	c.mu.Unlock()
	members = make([]Member, len(listings))
	var asking sync.WaitGroup
	for i, l := range listings {
		members[i] = Member{Name: l.Node, Part: l.Part, Places: len(l.Places), Sensors: len(l.Sensors)}
		asking.Go(func() { members[i].Trouble = probe(ctx, c.conn, l.Node, c.options.Deadline) })
	}
	asking.Wait()
	return members, faults
}

// Forget takes a node that has stopped for good out of the city, with its places and its consumer.
func (c *City) Forget(ctx context.Context, node string) error {
	c.mu.Lock()
	known := c.listings[node] != nil || c.broken[node] != nil
	c.mu.Unlock()
	if !known {
		return fmt.Errorf("the city has no node %.50q", node)
	}
	if running(ctx, c.conn, node) {
		return fmt.Errorf("node %s is running: stop it first", node)
	}
	js, err := jetstream.New(c.conn)
	if err != nil {
		return err
	}
	_, err = persist(ctx, func(ctx context.Context) (any, error) {
		if err := dropConsumer(ctx, js, node); err != nil {
			return nil, err
		}
		return nil, c.bucket.Purge(ctx, node)
	})
	return explain(err)
}
