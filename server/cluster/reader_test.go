package cluster

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"askcity/assistant/watch"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
	"askcity/sensors/site"
)

func publisher(tb testing.TB, url string) (jetstream.JetStream, func(place, format string, args ...any)) {
	js, err := jetstream.New(connect(tb, url))
	check(tb, err)
	return js, func(place, format string, args ...any) {
		tb.Helper()
		_, err := js.Publish(tb.Context(), ReadingsSubject(place), fmt.Appendf(nil, format, args...))
		check(tb, err)
	}
}

// stored returns the readings of a site's sensor.
func stored(tb testing.TB, s *site.Site, place, quantity string) (values []float64) {
	ids := []string{sensors.SensorID(place, "", quantity, "")}
	check(tb, s.Scan(tb.Context(), ids, sensors.Span{End: sensors.Forever - 1}, func(series sensors.Series) error {
		values = append(values, series.Values...)
		return nil
	}))
	return values
}

func TestANodeCatchesUpWithNothingLostOrRepeated(t *testing.T) {
	const settings = "[cluster]\nplaces = ['Björk Café']"
	url, s := startNATS(t), openSite(t, writeSettings(t, t.TempDir(), settings))
	node, stop := startNode(t, url, onDisk("a", s))
	js, publish := publisher(t, url)
	if c, err := openCity(t, url, patient).Catalogue(); err != nil || c.Place("Björk Café") == nil {
		t.Errorf("a place that has no readings yet is unknown: %v", err)
	}
	holds := func(s *site.Site, want ...float64) {
		t.Helper()
		eventually(t, fmt.Sprint("the site holds ", want), func() bool { return slices.Equal(stored(t, s, "Björk Café", "rain"), want) })
	}
	publish("Björk Café", `{"time": "2026-03-19T10:00:00Z", "rain": 9}`)
	holds(s, 9)
	eventually(t, "the node is up to date", node.reader.upToDate)
	stop()

	publish("Björk Café", `{"time": "2026-03-19T10:00:00Z", "rain": 1}`) // a correction
	publish("Björk Café", `not JSON`)
	publish("Björk Café", `{"place": "Gym", "time": "2026-03-19T10:05:00Z", "rain": 7}`)
	publish("Gym", `{"time": "2026-03-19T10:05:00Z", "rain": 8}`)
	publish("björk  café", `{"time": "2026-03-19T10:10:00Z", "rain": 2}`)
	publish("Björk Café", `{"rain": 3}`) // dated by the stream
	consumer, err := js.Consumer(t.Context(), Stream, "a")
	check(t, err)
	_, err = consumer.Next() // as if the node had died with this in hand
	check(t, err)
	_, stop = startNode(t, url, onDisk("a", s))
	holds(s, 1, 2, 3)
	stop()

	db, err := s.DB(true) // as if it had died between storing and saving its cursor
	check(t, err)
	_, err = db.Exec(`UPDATE stream_cursor SET stored = 0, delivered = 0`)
	check(t, err)
	node, stop = startNode(t, url, onDisk("a", s))
	eventually(t, "the node is up to date", node.reader.upToDate)
	holds(s, 1, 2, 3)
	if strays := stored(t, s, "Gym", "rain"); strays != nil {
		t.Errorf("the node stored another place's %v", strays)
	}
	stop()

	fresh := openSite(t, writeSettings(t, t.TempDir(), settings)) // as if it had lost its disk
	startNode(t, url, onDisk("a", fresh))
	holds(fresh, 1, 2, 3)
}

func TestADistrictsRecordsNameTheirPlaces(t *testing.T) {
	url, s := startNATS(t), openSite(t, writeSettings(t, t.TempDir(), "[cluster]\ndistricts = ['Old Town']"))
	startNode(t, url, onDisk("a", s))
	_, err := connect(t, url).Request("askcity.readings.district.old-town", []byte(`[{"rain": 9}, {"place": "Lab", "rain": 1}, {"place": "Gym", "rain": 2}]`), time.Minute)
	check(t, err)
	eventually(t, "both places have readings", func() bool {
		return slices.Equal(append(stored(t, s, "Lab", "rain"), stored(t, s, "Gym", "rain")...), []float64{1, 2})
	})
}

func TestFaultySettingsAreNamed(t *testing.T) {
	conn := connect(t, startNATS(t))
	for words, settings := range map[string]string{
		"into districts":   "places = [" + strings.Repeat("'Lab',", MaxSubjects+1) + "]",
		"the same subject": "places = ['Lab 1', 'lab-1']",
		"has no letters":   "districts = ['*']",
		"its part":         "part = 'Old Town'",
		"copies must":      "copies = 9",
		"personal_datum":   "personal_datum = true",
	} {
		s := openSite(t, writeSettings(t, t.TempDir(), "[cluster]\n"+settings))
		if _, err := Join(t.Context(), conn, onDisk("a", s)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%.40s gave %v", settings, err)
		}
	}
}

func TestANodeThatIsBehindDoesNotAnswer(t *testing.T) {
	url, s := startNATS(t), openSite(t, writeSettings(t, t.TempDir(), "[cluster]\nplaces = ['Lab']"))
	_, stop := startNode(t, url, onDisk("a", s))
	_, publish := publisher(t, url)
	publish("Lab", `{"time": "2026-03-19T11:58:00Z", "temperature (°C)": 20}`)
	city := openCity(t, url, patient)
	verdict := func(want frame.Verdict) func() bool {
		return func() bool { return runAt(t, city, noon, labNow+" above[25]").Verdict == want }
	}
	eventually(t, "the first reading counts", verdict(frame.No))
	stop()
	publish("Lab", `{"time": "2026-03-19T11:59:00Z", "temperature (°C)": 30}`)
	node, err := Join(t.Context(), connect(t, url), onDisk("a", s))
	check(t, err)
	defer node.Close()
	expect(t, city, labNow+" above[25]", frame.Undecided, "node a is catching up")
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- node.Run(ctx) }()
	eventually(t, "the second reading counts", verdict(frame.Yes))
	cancel()
	check(t, <-done)
	eventually(t, "a node that has stopped reading says so", verdict(frame.Undecided))
}

func TestAWatchSeesWhatADownNodeRecorded(t *testing.T) {
	url := startNATS(t)
	lab, labHistory := rooms("Lab", 20)
	gym, gymHistory := rooms("Gym", 20)
	for minute := range 60 {
		at := sensors.At(noon.Add(time.Duration(minute) * time.Minute))
		labHistory.Add("lab", sensors.Reading{Time: at, Value: 20})
		gymHistory.Add("gym", sensors.Reading{Time: at, Value: map[bool]float64{false: 20, true: 35}[minute == 12]})
	}
	gym.Virtuals = []sensors.Virtual{{Name: "sweltering", Program: "filter_sensor[temperature] above[30]"}}
	startNode(t, url, inMemory("a", Settings{}, lab, labHistory))
	_, stop := startNode(t, url, inMemory("b", Settings{}, gym, gymHistory))
	city, home := openCity(t, url, patient), openSite(t, writeSettings(t, t.TempDir(), ""))
	board := watch.NewBoard(watch.Config{Catalogue: city.Catalogue, Source: city, Planner: planner.New(city.Catalogue, city), DB: home.DB})
	program, err := divs.Parse("filter_sensor[sweltering] is[sweltering] anywhere")
	check(t, err)
	_, err = board.Add(t.Context(), watch.Watch{Program: program}, insider, noon)
	check(t, err)
	expectAlerts := func(after time.Duration, want ...watch.Kind) {
		t.Helper()
		var got []watch.Kind
		now := noon.Add(after)
		check(t, board.Check(t.Context(), "", now))
		check(t, board.Deliver(t.Context(), watch.Courier{
			Access: func(context.Context, watch.Watch) (plan.Asker, bool, error) { return insider, true, nil },
			Send:   func(_ context.Context, alert watch.Alert) error { got = append(got, alert.Kind); return nil },
		}, func() time.Time { return now }))
		if !slices.Equal(got, want) {
			t.Errorf("after %v the alerts are %v, want %v", after, got, want)
		}
	}
	expectAlerts(10 * time.Minute)
	stop()
	expectAlerts(10*time.Minute + 5*time.Second)
	expectAlerts(11*time.Minute, watch.Silent)
	expectAlerts(20 * time.Minute)
	startNode(t, url, inMemory("b", Settings{}, gym, gymHistory))
	expectAlerts(21*time.Minute, watch.Resumed, watch.Fired)
}

func TestANodeCallsItsOwnServicesAndKeepsTheirAddresses(t *testing.T) {
	var calls atomic.Int64
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		fmt.Fprint(w, `{"readings": [{"time": "2026-03-19T11:59:00Z", "value": 14}]}`)
	}))
	defer counter.Close()
	url, s := startNATS(t), openSite(t, writeSettings(t, t.TempDir(), fmt.Sprintf(
		"[[place]]\nname = 'Gate'\n[[virtual]]\nname = 'queue'\nurl = '%s/secret'\nnumeric = true\nplaces = ['Gate']", counter.URL)))
	_, stop := startNode(t, url, onDisk("a", s))
	city := openCity(t, url, patient)
	eventually(t, "the service is heard", func() bool {
		return runAt(t, city, noon, "filter_location[Gate] filter_sensor[queue] above[10]").Verdict == frame.Yes
	})
	entry, err := city.bucket.Get(t.Context(), "a")
	if check(t, err); !strings.Contains(string(entry.Value()), "queue") || strings.Contains(string(entry.Value()), "secret") {
		t.Errorf("the catalogue is %q", entry.Value())
	}
	stop()
	before := calls.Load()
	if expect(t, city, "filter_location[Gate] filter_sensor[queue] above[10]", frame.Undecided, "node a is down"); calls.Load() != before {
		t.Error("the asker called the service itself")
	}
}

func TestNothingPendingIsNotAlwaysNothingDue(t *testing.T) {
	for state, c := range map[string]struct {
		jetstream.ConsumerInfo
		idle bool
	}{
		"all is acknowledged":                  {jetstream.ConsumerInfo{NumWaiting: 1}, true},
		"its leader has yet to count":          {jetstream.ConsumerInfo{}, false},
		"deliveries wait for the other copies": {jetstream.ConsumerInfo{NumWaiting: 1, NumAckPending: 40}, false},
		"messages are to come":                 {jetstream.ConsumerInfo{NumWaiting: 1, NumPending: 40}, false},
	} {
		if got := markOf(noon, &jetstream.StreamInfo{}, &c.ConsumerInfo); got.idle != c.idle {
			t.Errorf("%s: idle is %t", state, got.idle)
		}
	}
}
