package cluster

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"askcity/assistant/say"
	"askcity/internal/pause"
	"askcity/planner/frame"
	"askcity/sensors/site"
)

const roleVariable = "ASKCITY_TEST_ROLE"

// TestMain lets the test binary be a NATS server or a node, so that a test can kill one outright.
func TestMain(m *testing.M) {
	role, args := os.Getenv(roleVariable), os.Args[1:]
	switch role {
	case "":
		os.Exit(m.Run())
	case "server":
		port, _ := strconv.Atoi(args[1])
		routePort, _ := strconv.Atoi(args[2])
		s, err := server.NewServer(&server.Options{ServerName: "s" + args[1], Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: args[0], NoLog: true,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: routePort}, Routes: server.RoutesFromStr(args[3])})
		if err != nil {
			log.Fatal(err)
		}
		s.Start()
	case "node":
		go func() { log.Fatal(beNode(args[0], args[1], args[2])) }()
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // until the test is gone
}

func beNode(name, dir, url string) error {
	s, err := site.Open(dir, site.Options{})
	if err != nil {
		return err
	}
	options := onDisk(name, s)
	options.Log = slog.Default().With("node", name)
	for ; ; time.Sleep(retryPause) { // as a service manager would
		conn, err := Connect(Login{URL: url}, name, options.Log)
		if err != nil {
			continue
		}
		if node, err := Join(context.Background(), conn, options); err == nil {
			return node.Run(context.Background())
		}
		conn.Close()
	}
}

func spawn(t *testing.T, role string, args ...string) (kill func()) {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), t.Output()
	_, err := cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(kill)
	return kill
}

// startServers runs a cluster of three, and returns how to kill each by its name.
func startServers(t *testing.T) (url string, kills map[string]func()) {
	var ports, urls, routes []string
	var held []net.Listener
	for range 6 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		held, ports = append(held, listener), append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	for i := range 3 {
		urls, routes = append(urls, "nats://127.0.0.1:"+ports[i]), append(routes, "nats://127.0.0.1:"+ports[3+i])
	}
	for _, listener := range held {
		listener.Close()
	}
	kills = map[string]func(){}
	for i := range 3 {
		kills["s"+ports[i]] = spawn(t, "server", t.TempDir(), ports[i], ports[3+i], strings.Join(routes, ","))
	}
	url = strings.Join(urls, ",")
	eventually(t, "a server is up", func() bool {
		conn, err := Connect(Login{URL: url}, "test", quiet)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
	return url, kills
}

// A drizzle publishes a millimetre of rain for each minute in turn at each place, so that a
// total counts the readings. It tries each again until the stream acknowledges it.
type drizzle struct {
	places []string
	mu     sync.Mutex
	acked  []time.Time // when each minute's readings all were
}

func minuteOf(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func (d *drizzle) fall(ctx context.Context, js jetstream.JetStream) {
	for n := 0; pause.For(ctx, 10*time.Millisecond); n++ {
		for _, place := range d.places {
			for body := fmt.Appendf(nil, `{"time": %q, "rain (mm)": 1}`, minuteOf(n).Format(time.RFC3339)); ; time.Sleep(retryPause) {
				if _, err := briefly(ctx, func(ctx context.Context) (*jetstream.PubAck, error) {
					return js.Publish(ctx, ReadingsSubject(place), body)
				}); err == nil {
					break
				} else if ctx.Err() != nil {
					return
				}
			}
		}
		d.mu.Lock()
		d.acked = append(d.acked, time.Now())
		d.mu.Unlock()
	}
}

// minutes returns how many had been acknowledged some time ago.
func (d *drizzle) minutes(ago time.Duration) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	n, _ := slices.BinarySearchFunc(d.acked, time.Now().Add(-ago), time.Time.Compare)
	return n
}

func TestKillingAServerAndANodeLosesNothing(t *testing.T) {
	url, killServer := startServers(t)
	rain := &drizzle{places: []string{"Lab", "Gym"}}
	dirs, killNode := map[string]string{}, map[string]func(){}
	for name, part := range map[string]string{"lab-1": "Lab", "lab-2": "Lab", "gym": "Gym"} {
		dirs[name] = writeSettings(t, t.TempDir(), fmt.Sprintf("[cluster]\npart = %q\nplaces = [%q]", strings.ToLower(part), part))
		killNode[name] = spawn(t, "node", name, dirs[name], url)
	}
	js, _ := publisher(t, url)
	ctx, stopRain := context.WithCancel(t.Context())
	var falling sync.WaitGroup
	falling.Go(func() { rain.fall(ctx, js) })
	defer falling.Wait()
	defer stopRain()
	eventually(t, "readings are taken", func() bool { return rain.minutes(0) > 0 })
	city := openCity(t, url, CityOptions{})
	eventually(t, "every node has its sensor", func() bool {
		members, _ := city.Members(t.Context())
		return len(members) == 3 && !slices.ContainsFunc(members, func(m Member) bool { return m.Sensors == 0 })
	})

	// Each round asks about all the readings that a node may be held to, and fails on a wrong answer.
	var right, undecided atomic.Int64
	answers := func(place string) (decided bool) {
		n := rain.minutes(MaxLag)
		if n < 2 {
			return false
		}
		decided = true
		total := fmt.Sprintf("filter_location[%s] filter_sensor[rain] filter_time[past %dm] total", place, n+60)
		for program, want := range map[string]frame.Verdict{fmt.Sprintf("%s at_least[%d]", total, n): frame.Yes, total: ""} {
			switch answer := runAt(t, city, minuteOf(n-1).Add(time.Second), program); {
			case answer.Verdict == frame.Undecided:
				decided = false
				undecided.Add(1)
			case answer.Status != say.Answered || answer.Verdict != want || want == "" && *answer.Number != float64(n):
				t.Fatalf("%s, with %d readings acknowledged: %s", program, n, answer.Text)
			default:
				right.Add(1)
			}
		}
		return decided
	}
	// carryOn waits for readings that are yet to be published to be in the places' answers.
	carryOn := func(what string, wanted ...string) {
		enough := rain.minutes(0) + 20
		eventually(t, what, func() bool {
			done := rain.minutes(MaxLag) >= enough
			for _, place := range rain.places {
				done = (answers(place) || !slices.Contains(wanted, place)) && done
			}
			return done
		})
	}
	carryOn("all is well", "Lab", "Gym")

	eventually(t, "the stream's leader is killed", func() bool {
		stream, err := js.Stream(t.Context(), Stream)
		if err != nil || killServer[stream.CachedInfo().Cluster.Leader] == nil {
			return false
		}
		killServer[stream.CachedInfo().Cluster.Leader]()
		return true
	})
	killNode["gym"]()
	killNode["lab-1"]()
	carryOn("the second copy answers", "Lab")
	if answers("Gym") {
		t.Error("a dead node's place was decided")
	}
	spawn(t, "node", "gym", dirs["gym"], url)
	spawn(t, "node", "lab-1", dirs["lab-1"], url)
	killNode["lab-2"]()
	carryOn("the dead have caught up", "Lab", "Gym")

	stopRain()
	falling.Wait()
	spawn(t, "node", "lab-2", dirs["lab-2"], url)
	acked := rain.minutes(0)
	for name, place := range map[string]string{"lab-1": "Lab", "lab-2": "Lab", "gym": "Gym"} {
		s := openSite(t, dirs[name])
		eventually(t, name+" has every reading", func() bool { return len(stored(t, s, place, "rain")) >= acked })
		if got := len(stored(t, s, place, "rain")); got > acked+1 { // the last may have been stored and not acknowledged
			t.Errorf("%s has %d readings of %d", name, got, acked)
		}
	}
	t.Logf("%d readings acknowledged; %d answers right and %d undecided", acked*len(rain.places), right.Load(), undecided.Load())
}
