package cluster

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"askcity/assistant/say"
	"askcity/internal/mosquitto"
	"askcity/internal/natsserver"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/feed"
	"askcity/sensors/site"
	"askcity/server/outside"
)

var (
	quiet      = slog.New(slog.DiscardHandler)
	noon       = time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)
	insider    = plan.Asker{ID: "test", PersonalData: true}
	eventually = mosquitto.Eventually
	// patient is for tests that are not about lateness, which a busy machine must not cause.
	patient = CityOptions{Deadline: time.Minute}
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func startNATS(tb testing.TB) string { return natsserver.Start(tb, &server.Options{}).ClientURL() }

func connect(tb testing.TB, url string) *nats.Conn {
	tb.Helper()
	conn, err := Connect(Login{URL: url}, "test", quiet)
	check(tb, err)
	tb.Cleanup(conn.Close)
	return conn
}

// startNode runs a node until the test ends or it is stopped.
func startNode(tb testing.TB, url string, options NodeOptions) (node *Node, stop func()) {
	tb.Helper()
	conn := connect(tb, url)
	node, err := Join(tb.Context(), conn, options)
	check(tb, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = node.Run(ctx) })
	stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		node.Close()
		conn.Close()
	})
	tb.Cleanup(stop)
	return node, stop
}

func openCity(tb testing.TB, url string, options CityOptions) *City {
	tb.Helper()
	city, err := Open(tb.Context(), connect(tb, url), options)
	check(tb, err)
	tb.Cleanup(city.Close)
	return city
}

func inMemory(name string, settings Settings, catalogue *sensors.Catalogue, history sensors.History) NodeOptions {
	return NodeOptions{Name: name, Source: source.Local(history), Log: quiet,
		Catalogue: func() (*sensors.Catalogue, error) { return catalogue, nil },
		Settings:  func() (Settings, error) { return settings, nil }}
}

// rooms makes a site with a thermometer in each place, which read a value a minute before noon.
func rooms(temperatures ...any) (*sensors.Catalogue, *sensors.Memory) {
	c := &sensors.Catalogue{Zone: time.UTC}
	for i := 0; i < len(temperatures); i += 2 {
		place := temperatures[i].(string)
		c.Places = append(c.Places, sensors.Place{Name: place})
		c.Sensors = append(c.Sensors, sensors.Sensor{ID: strings.ToLower(place), Place: place, Quantity: "temperature", Unit: "°C"})
	}
	history := sensors.NewMemory(&sensors.Catalogue{})
	for i, sensor := range c.Sensors {
		history.Add(sensor.ID, sensors.Reading{Time: sensors.At(noon.Add(-time.Minute)), Value: float64(temperatures[2*i+1].(int))})
	}
	return c, history
}

func roomsNode(name, part string, temperatures ...any) NodeOptions {
	catalogue, history := rooms(temperatures...)
	return inMemory(name, Settings{Part: part}, catalogue, history)
}

// onDisk serves a site's folder as the command does.
func onDisk(name string, s *site.Site) NodeOptions {
	own := outside.New(outside.Options{Catalogue: s.Catalogue, Source: source.Local(s.History()), Now: time.Now, Deadline: time.Minute})
	return NodeOptions{Name: name, Catalogue: own.Catalogue, Source: own, Log: quiet,
		Intake: Intake{Intake: feed.NewIntake(s, time.Now, quiet), DB: s.DB, Now: time.Now},
		Settings: func() (settings Settings, err error) {
			err = s.Section("cluster", &settings)
			return settings, err
		}}
}

func writeSettings(tb testing.TB, dir, settings string) string {
	tb.Helper()
	draft := filepath.Join(dir, "draft")
	check(tb, os.WriteFile(draft, []byte("zone = 'UTC'\n"+settings), 0o600))
	check(tb, os.Rename(draft, filepath.Join(dir, site.SettingsFile)))
	return dir
}

func openSite(tb testing.TB, dir string) *site.Site {
	tb.Helper()
	s, err := site.Open(dir, site.Options{})
	check(tb, err)
	tb.Cleanup(func() { s.Close() })
	return s
}

// importSite stores sensors, whose places come in the same order, with their series.
func importSite(tb testing.TB, all []sensors.Sensor, series []sensors.Series) *site.Site {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "campus")
	imp, err := site.BeginImport(tb.Context(), dir, site.ImportOptions{Zone: time.UTC})
	check(tb, err)
	defer imp.Rollback()
	for _, sensor := range all {
		check(tb, imp.AddPlaces(sensors.Place{Name: sensor.Place}))
	}
	check(tb, imp.AddSensors(all...))
	for _, s := range series {
		_, err := imp.Write(s)
		check(tb, err)
	}
	check(tb, imp.Commit())
	return openSite(tb, dir)
}

func runAt(tb testing.TB, city *City, now time.Time, text string) say.Answer {
	tb.Helper()
	program, err := divs.Parse(text)
	check(tb, err)
	answer, err := say.Ask(tb.Context(), planner.New(city.Catalogue, city), program, now, insider)
	check(tb, err)
	return answer
}

// expect runs a program at noon, and wants a verdict, which is empty for a value, and some words.
func expect(tb testing.TB, city *City, text string, verdict frame.Verdict, words ...string) say.Answer {
	tb.Helper()
	answer := runAt(tb, city, noon, text)
	for _, word := range append(words, "") {
		if answer.Verdict != verdict || !strings.Contains(answer.Text, word) {
			tb.Errorf("%s gave %q, %s; want %q and %q", text, answer.Verdict, answer.Text, verdict, words)
			break
		}
	}
	return answer
}

// A gate is a source that can be made to hang.
type gate struct {
	source.Source
	sync.RWMutex
}

func (g *gate) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	g.RLock()
	defer g.RUnlock()
	return g.Source.Fetch(ctx, request)
}

type sourceFunc func(source.Request) ([]source.Result, error)

func (f sourceFunc) Fetch(_ context.Context, request source.Request) ([]source.Result, error) {
	return f(request)
}
