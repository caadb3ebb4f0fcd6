package cluster

import (
	"errors"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"askcity/assistant/say"
	"askcity/internal/natsserver"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

const (
	labNow = "filter_location[Lab] filter_sensor[temperature]"
	gymNow = "filter_location[Gym] filter_sensor[temperature]"
)

func TestADownNodeIsUndecidedAndNamed(t *testing.T) {
	url := startNATS(t)
	startNode(t, url, roomsNode("a", "", "Lab", 20))
	_, stop := startNode(t, url, roomsNode("b", "", "Gym", 30))
	stop()
	city := openCity(t, url, patient) // which has never seen the node up
	expect(t, city, gymNow+" above[25]", frame.Undecided, "Gym", "node b is down")
	expect(t, city, "filter_sensor[temperature] above[25] anywhere", frame.Undecided, "Gym")
	expect(t, city, "filter_sensor[temperature] filter_time[today] above[25] ever anywhere", frame.Undecided, "Gym")
	expect(t, city, "filter_sensor[temperature] above[15] anywhere", frame.Yes)
	if regions := expect(t, city, "filter_sensor[temperature] above[15] which", "", "Gym").Regions; !slices.Equal(regions.Undecided, []string{"Gym"}) {
		t.Errorf("the regions are %+v", regions)
	}
	startNode(t, url, roomsNode("b", "", "Gym", 30))
	expect(t, city, gymNow+" above[25]", frame.Yes)
}

func TestAMeanOverNodesIsNotAMeanOfMeans(t *testing.T) {
	url := startNATS(t)
	var stop func()
	for name, temperatures := range map[string][]any{"a": {"Lab", 10, "Hall", 10, "Café", 10}, "b": {"Gym", 30}} {
		catalogue, history := rooms(temperatures...)
		for i := range catalogue.Places {
			catalogue.Places[i].Within = []string{"Campus"}
		}
		catalogue.Places = append(catalogue.Places, sensors.Place{Name: "Campus"})
		_, stop = startNode(t, url, inMemory(name, Settings{}, catalogue, history))
	}
	city := openCity(t, url, patient)
	for _, down := range []bool{false, true} {
		for _, reduction := range []string{"", " filter_time[today] mean", " filter_time[today] max", " on_average"} {
			answer := runAt(t, city, noon, "filter_location[Campus] filter_sensor[temperature]"+reduction)
			if want := map[bool]float64{false: 15, true: 30}[strings.HasSuffix(reduction, "max")]; down != (answer.Verdict == frame.Undecided) || !down && *answer.Number != want {
				t.Errorf("%q, with a node down %t: %s", reduction, down, answer.Text)
			}
		}
		stop()
	}
}

// mute takes a stopped node's requests and never answers, as a frozen process does.
func mute(t *testing.T, url, node string) (conn *nats.Conn, asked *atomic.Int64) {
	conn, asked = connect(t, url), &atomic.Int64{}
	_, err := conn.Subscribe(fetchPrefix+node, func(message *nats.Msg) {
		var c call
		if decode(message.Data, &c) == nil && len(c.Sensors) > 0 {
			asked.Add(1)
		}
	})
	check(t, errors.Join(err, conn.Flush()))
	return conn, asked
}

func TestALateNodeIsWaitedForOnce(t *testing.T) {
	url := startNATS(t)
	_, stop := startNode(t, url, roomsNode("b", "", "Gym", 30))
	stop()
	frozen, asked := mute(t, url, "b")
	city := openCity(t, url, CityOptions{Deadline: 300 * time.Millisecond})
	for range 3 {
		expect(t, city, gymNow+" filter_time[all] above[25] ever", frame.Undecided, "node b did not answer in time")
	}
	if eventually(t, "the request arrives", func() bool { return asked.Load() > 0 }); asked.Load() != 1 {
		t.Errorf("the node was waited for %d times", asked.Load())
	}
	check(t, frozen.Drain())
	eventually(t, "the frozen process is gone", frozen.IsClosed)
	startNode(t, url, roomsNode("b", "", "Gym", 30))
	eventually(t, "the node is asked again", func() bool { return runAt(t, city, noon, gymNow+" above[25]").Verdict == frame.Yes })
}

func TestANodeThatMissesPartOfAQuestionMissesAllOfIt(t *testing.T) {
	url, options := startNATS(t), roomsNode("a", "", "Lab", 20)
	var failures atomic.Int64
	sound := options.Source
	options.Source = sourceFunc(func(request source.Request) ([]source.Result, error) {
		if failures.Add(-1) >= 0 {
			return nil, errors.New("/private/site.db is locked")
		}
		return sound.Fetch(t.Context(), request)
	})
	startNode(t, url, options)
	city := openCity(t, url, patient)
	failures.Store(1) // the request for the time of the first reading
	if answer := expect(t, city, labNow+" filter_time[all] max", frame.Undecided, "node a could not read"); strings.Contains(answer.Text, "private") {
		t.Errorf("the node's own error left it: %s", answer.Text)
	}
	expect(t, city, labNow+" filter_time[all] max", "", "20")
}

func TestEitherCopyAnswers(t *testing.T) {
	url, first := startNATS(t), roomsNode("a", "north", "Lab", 20)
	hanging := &gate{Source: first.Source}
	first.Source = hanging
	_, stopFirst := startNode(t, url, first)
	_, stopSecond := startNode(t, url, roomsNode("b", "north", "Lab", 20))
	city := openCity(t, url, CityOptions{Deadline: 8 * time.Second})
	if answer := expect(t, city, labNow, "", "20"); len(answer.Evidence.Sensors) != 1 {
		t.Errorf("one sensor counts as %d", len(answer.Evidence.Sensors))
	}
	hanging.Lock()
	expect(t, city, labNow, "", "20")
	hanging.Unlock()
	stopSecond()
	expect(t, city, labNow, "", "20")
	stopFirst()
	expect(t, city, labNow, frame.Undecided, "node a is down, and node b is down")
}

func TestPartsMayUseTheSameIDs(t *testing.T) {
	url := startNATS(t)
	for name, room := range map[string][]any{"a": {"Lab", 20}, "b": {"Gym", 30}} {
		catalogue, history := rooms(room...)
		catalogue.Sensors[0].ID = "t1"
		history.Add("t1", sensors.Reading{Time: sensors.At(noon), Value: float64(room[1].(int))})
		startNode(t, url, inMemory(name, Settings{}, catalogue, history))
	}
	city := openCity(t, url, patient)
	expect(t, city, labNow, "", "20")
	if id := expect(t, city, gymNow, "", "30").Evidence.Sensors[0].Sensor.ID; id != "b:t1" {
		t.Errorf("the sensor is called %q", id)
	}
}

func TestContradictionsAreRefusedOrUndecided(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	check(t, err)
	for words, c := range map[string]struct {
		change  func(*sensors.Catalogue)
		program string
	}{
		"node b has the time zone Europe/Paris": {func(c *sensors.Catalogue) { c.Zone = paris }, gymNow},
		"both have sensor lab at Lab": {func(c *sensors.Catalogue) {
			c.Places[0].Name, c.Sensors[0].Place, c.Sensors[0].ID = "Lab", "Lab", "lab"
		}, labNow},
		"have different places called Lab": {func(c *sensors.Catalogue) {
			c.Places = append(c.Places, sensors.Place{Name: "Lab", Position: &sensors.Position{Latitude: 55.7, Longitude: 13}})
		}, labNow},
		"define temperature differently": {func(c *sensors.Catalogue) {
			c.Quantities = []quantity.Quantity{{Name: "temperature", Kind: quantity.Counter}}
		}, labNow},
		"define snug differently": {func(c *sensors.Catalogue) {
			c.Virtuals = []sensors.Virtual{{Name: "snug", Program: "filter_sensor[temperature] above[25]"}}
		}, "filter_location[Lab] filter_sensor[snug]"},
		"defines snug, which node b measures": {func(c *sensors.Catalogue) { c.Sensors[0].Quantity = "snug" }, "filter_location[Gym] filter_sensor[snug]"},
	} {
		t.Run(words, func(t *testing.T) {
			url := startNATS(t)
			first, history := rooms("Lab", 20)
			first.Places[0].Position = &sensors.Position{Latitude: 55.6, Longitude: 13}
			first.Virtuals = []sensors.Virtual{{Name: "snug", Program: "filter_sensor[temperature] above[15]"}}
			startNode(t, url, inMemory("a", Settings{}, first, history))
			second, history := rooms("Gym", 30)
			c.change(second)
			contrary := inMemory("b", Settings{}, second, history)
			if _, err := Join(t.Context(), connect(t, url), contrary); err == nil || !strings.Contains(err.Error(), words) {
				t.Fatalf("a newcomer gave %v", err)
			}
			_, stop := startNode(t, url, roomsNode("b", "", "Gym", 30))
			expect(t, openCity(t, url, patient), "filter_location[Gym] filter_sensor[snug]", frame.Yes)
			stop()
			startNode(t, url, contrary)
			city := openCity(t, url, patient)
			if answer := runAt(t, city, noon, c.program); answer.Verdict != frame.Undecided && answer.Status != say.Declined || !strings.Contains(answer.Text, words) {
				t.Errorf("a member's contradiction gave: %s", answer.Text)
			}
			if _, faults := city.Members(t.Context()); len(faults) != 1 {
				t.Errorf("the faults are %q", faults)
			}
		})
	}
}

func TestReadingsAreNotTakenInAnOldUnit(t *testing.T) {
	url := startNATS(t)
	before, history := rooms("Lab", 68)
	after, _ := rooms("Lab", 68)
	after.Sensors[0].Unit = "°F"
	var catalogue atomic.Pointer[sensors.Catalogue]
	catalogue.Store(before)
	options := inMemory("a", Settings{}, nil, history)
	options.Catalogue = func() (*sensors.Catalogue, error) { return catalogue.Load(), nil }
	node, err := Join(t.Context(), connect(t, url), options) // it does not run, so it publishes only when told
	check(t, err)
	defer node.Close()
	city := openCity(t, url, patient)
	catalogue.Store(after)
	expect(t, city, labNow+" above[30 °C]", frame.Undecided, "has just changed")
	_, err = node.publish(t.Context())
	check(t, err)
	eventually(t, "the city has the new unit", func() bool { return runAt(t, city, noon, labNow+" above[30 °C]").Verdict == frame.No })
}

func TestPlatesLeaveANodeOnlyIfItsSiteSaysSo(t *testing.T) {
	const plate = "filter_location[Gate] filter_objects[car] query[plate]"
	url, dir := startNATS(t), writeSettings(t, t.TempDir(), "")
	s := openSite(t, dir)
	check(t, s.Append(t.Context(), sensors.Batch{
		Sensors:   []sensors.Sensor{{ID: "camera", Place: "Gate", Detects: []string{"vehicle"}}},
		Sightings: []sensors.Sighting{{Sensor: "camera", Frame: sensors.Frame{Time: sensors.At(noon), Objects: []sensors.Object{{ID: "ABC 123", Kind: "car", Plate: "ABC 123"}}}}},
	}))
	node, _ := startNode(t, url, onDisk("a", s))
	tap := connect(t, url)
	traffic, err := tap.SubscribeSync("_INBOX.>")
	check(t, errors.Join(err, tap.Flush()))
	city := openCity(t, url, patient)
	leaked := func() (found bool) {
		check(t, tap.Flush())
		for {
			message, err := traffic.NextMsg(0)
			if err != nil {
				return found
			}
			found = found || strings.Contains(string(message.Data), "ABC")
		}
	}
	expect(t, city, plate, frame.Undecided, "node a does not share number plates")
	expect(t, city, "filter_location[Gate] filter_objects[car] query[kind]", "", "car")
	expect(t, openCity(t, url, CityOptions{Home: node, Deadline: time.Minute}), plate, "", "ABC 123")
	if leaked() {
		t.Error("the plate crossed the network")
	}
	writeSettings(t, dir, "[cluster]\npersonal_data = true")
	expect(t, city, plate, "", "ABC 123")
	eventually(t, "the tap sees the plate", leaked)
	writeSettings(t, dir, "[cluster]\npersonal_data = false")
	expect(t, city, plate, frame.Undecided, "does not share")
}

func TestNodesAreListedAndForgotten(t *testing.T) {
	url := startNATS(t)
	if _, err := Open(t.Context(), connect(t, url), patient); !errors.Is(err, ErrNoNodes) {
		t.Errorf("an empty server gave %v", err)
	}
	startNode(t, url, roomsNode("a", "", "Lab", 20))
	_, stop := startNode(t, url, roomsNode("b", "", "Gym", 30))
	if _, err := Join(t.Context(), connect(t, url), roomsNode("a", "", "Hall", 20)); err == nil || !strings.Contains(err.Error(), "is running") {
		t.Errorf("a second node of one name gave %v", err)
	}
	city := openCity(t, url, patient)
	if city.Forget(t.Context(), "b") == nil || city.Forget(t.Context(), "c") == nil {
		t.Error("a running node or an unknown one was forgotten")
	}
	stop()
	if members, _ := city.Members(t.Context()); !slices.Equal(members, []Member{{"a", "a", 1, 1, ""}, {"b", "b", 1, 1, isDown}}) {
		t.Errorf("the members are %v", members)
	}
	_, err := city.bucket.Put(t.Context(), "b", []byte{Format + 1, 0})
	check(t, err)
	eventually(t, "a later format is refused", func() bool { _, err := city.Catalogue(); return errors.Is(err, errFormat) })
	check(t, city.Forget(t.Context(), "b"))
	eventually(t, "its places are gone", func() bool { c, err := city.Catalogue(); return err == nil && c.Place("Gym") == nil })
}

func TestACityOutlivesItsServersDisk(t *testing.T) {
	first := natsserver.Start(t, &server.Options{})
	url, port := first.ClientURL(), first.Addr().(*net.TCPAddr).Port
	startNode(t, url, roomsNode("a", "", "Lab", 20))
	city := openCity(t, url, patient)
	first.Shutdown()
	eventually(t, "the connection is lost", city.conn.IsReconnecting)
	expect(t, city, labNow, frame.Undecided, "NATS")
	natsserver.Start(t, &server.Options{Port: port})
	startNode(t, url, roomsNode("b", "", "Gym", 30))
	for _, c := range []*City{city, openCity(t, url, patient)} {
		eventually(t, "both nodes answer", func() bool { return runAt(t, c, noon, labNow).Number != nil && runAt(t, c, noon, gymNow).Number != nil })
	}
}

func TestLoginsAreChecked(t *testing.T) {
	for words, login := range map[string]Login{
		"starts with nats://": {URL: "localhost:4222"},
		"names a host":        {URL: "nats://localhost:4222,"},
		"no user or password": {URL: "nats://ann:secret@localhost"},
		"unencrypted":         {URL: "nats://nats.invalid", Token: "secret"},
		"go together":         {URL: "tls://localhost", CertFile: "client.pem"},
	} {
		if err := login.check(); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v gave %v", login, err)
		}
	}
}
