package watch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

const (
	hot       = "filter_location[Server Room] filter_sensor[temperature] above[28]"
	staysHot  = hot + " sustained[10m]"
	anyIsHot  = "filter_sensor[temperature] above[28] anywhere"
	seesACar  = "filter_location[Gate] filter_objects[car] exists"
	theServer = "server"
)

var (
	noon = time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)
	ann  = Owner{"chat", "ann"}
)

// A rig is a site whose sensors report every five minutes, with a clock and an inbox.
type rig struct {
	*testing.T
	catalogue *sensors.Catalogue
	history   *sensors.Memory
	path      string
	board     *Board
	now       time.Time

	mutex sync.Mutex
	inbox []Alert
}

func testCatalogue() *sensors.Catalogue {
	sensor := func(id, place string) sensors.Sensor {
		return sensors.Sensor{ID: id, Place: place, Quantity: "temperature", Unit: "°C", Interval: 5 * time.Minute, StaleAfter: 15 * time.Minute}
	}
	return &sensors.Catalogue{Zone: time.UTC,
		Places: []sensors.Place{{Name: "Server Room"}, {Name: "Attic"}, {Name: "Gate"}},
		Sensors: []sensors.Sensor{sensor(theServer, "Server Room"), sensor("attic", "Attic"),
			{ID: "camera", Place: "Gate", Detects: []string{"vehicle"}, Interval: 5 * time.Minute, StaleAfter: 15 * time.Minute}}}
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, catalogue: testCatalogue(), path: filepath.Join(t.TempDir(), "site.db"), now: noon}
	r.history = sensors.NewMemory(r.catalogue)
	for i := range 4 {
		r.history.Add(theServer, sensors.Reading{Time: sensors.At(noon.Add(time.Duration(-5*i) * time.Minute)), Value: 20})
	}
	r.board = r.process()
	return r
}

// process returns a board as another process on the same site would have it.
func (r *rig) process() *Board {
	db, err := sql.Open("sqlite", r.path+"?_pragma=journal_mode(WAL)&_pragma=busy_timeout(60000)&_pragma=synchronous(OFF)&_txlock=immediate")
	r.must(err)
	r.Cleanup(func() { db.Close() })
	catalogue := func() (*sensors.Catalogue, error) { return r.catalogue, nil }
	local := source.Local(r.history)
	return NewBoard(Config{catalogue, local, planner.New(catalogue, local), func(bool) (*sql.DB, error) { return db, nil }, 3})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) add(owner Owner, text string) (Watch, error) {
	program, err := divs.Parse(text)
	r.must(err)
	return r.board.Add(r.Context(), Watch{Owner: owner, Question: "too hot?", Program: program}, plan.Asker{ID: owner.ID}, r.now)
}

func (r *rig) watch(text string) Watch {
	w, err := r.add(ann, text)
	r.must(err)
	return w
}

func (r *rig) courier() Courier {
	return Courier{Front: ann.Front,
		Access: func(_ context.Context, w Watch) (plan.Asker, bool, error) {
			return plan.Asker{ID: w.Owner.ID}, true, nil
		},
		Send: func(_ context.Context, alert Alert) error {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.inbox = append(r.inbox, alert)
			return nil
		}}
}

func (r *rig) clock() time.Time { return r.now }

func (r *rig) round() {
	r.must(r.board.Check(r.Context(), ann.Front, r.now))
	r.must(r.board.Deliver(r.Context(), r.courier(), r.clock))
}

// play takes five minutes for each value, and calls each after it. A "-" is no reading.
func (r *rig) play(values string, each func()) {
	for field := range strings.FieldsSeq(values) {
		r.now = r.now.Add(5 * time.Minute)
		if value, err := divs.ParseNumber(field); err == nil {
			r.history.Add(theServer, sensors.Reading{Time: sensors.At(r.now), Value: value})
		}
		each()
	}
}

func (r *rig) heard() string {
	var lines []string
	for _, alert := range r.inbox {
		lines = append(lines, string(alert.Kind)+" "+alert.At.Format("15:04"))
	}
	return strings.Join(lines, ", ")
}

func (r *rig) expect(want string) {
	r.Helper()
	if got := r.heard(); got != want {
		r.Errorf("heard %q, want %q", got, want)
	}
}

func TestAlerts(t *testing.T) {
	for _, c := range []struct{ name, program, values, want string }{
		{"fires once and clears", hot, "25 29 30 31 22 21", "fired 12:10, cleared 12:25"},
		{"the threshold is strict", hot, "28 28 28", ""},
		{"hovering", hot, "28.1 27.9 28.2 27.8 27.9 28.1 27.9 28.3 27.9", "fired 12:05"},
		{"settles just under", hot, "29 27.9 27.9 27.9 27.9 27.9 27.9 27.9 27.9", "fired 12:05, cleared 12:40"},
		{"wide swings back off", hot, "35 20 35 20 35 20 35 20 35 20 20 20 20", "fired 12:05, cleared 12:10, fired 12:15, cleared 13:05"},
		{"too short", staysHot, "29 20 20 29 20", ""},
		{"sustained", staysHot, "29 29 29 29 20", "fired 12:15, cleared 12:25"},
		{"sustained between readings", hot + " sustained[7m]", "29 29 20", "fired 12:12, cleared 12:15"},
		{"silence", hot, "20 - - - - 20", "silent 12:20, resumed 12:30"},
		{"silence clears nothing", hot, "30 - - - - - - - - - - - 30", "fired 12:05, silent 12:20, resumed 13:05"},
		{"a flaky sensor", hot, "- - - 20 - - - 20 - - - 20", "silent 12:15, resumed 12:20"},
		{"beside a dead sensor", anyIsHot, "30 20 20 20 20 20 20 20 30", "fired 12:05, cleared 12:40, fired 12:45"},
	} {
		t.Run(c.name, func(t *testing.T) {
			live, away := newRig(t), newRig(t)
			live.watch(c.program)
			live.play(c.values, live.round)
			live.expect(c.want)

			away.watch(c.program)
			away.play(c.values, func() {})
			away.board = away.process()
			away.round()
			away.expect(c.want)
		})
	}
}

// However the checks and restarts fall, the owner hears the same.
func TestRestartsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 6 {
		var values []string
		for range 250 {
			values = append(values, slices.Repeat([]string{[]string{"20", "27.9", "28.1", "35", "20", "-"}[random.IntN(6)]}, 1+random.IntN(2))...)
		}
		steady, fitful := newRig(t), newRig(t)
		steady.watch([]string{hot, staysHot}[round%2])
		fitful.watch([]string{hot, staysHot}[round%2])
		steady.play(strings.Join(values, " "), steady.round)
		fitful.play(strings.Join(values, " "), func() {
			if random.IntN(1+round*80) == 0 {
				fitful.board = fitful.process()
				fitful.round()
			}
		})
		fitful.round()
		if fitful.expect(steady.heard()); len(steady.inbox) < 3 {
			t.Errorf("only %d alerts were compared", len(steady.inbox))
		}
	}
}

func TestLateReadingsAreJudged(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	r.play("- -", r.round)
	r.history.Add(theServer, sensors.Reading{Time: sensors.At(noon.Add(2 * time.Minute)), Value: 40}, sensors.Reading{Time: sensors.At(noon.Add(3 * time.Minute)), Value: 20})
	r.round()
	r.expect("fired 12:02, cleared 12:03")
}

func TestWhatHoldsAlreadyOnlyClears(t *testing.T) {
	r := newRig(t)
	r.play("30", func() {})
	if w := r.watch(hot); !w.State.Firing {
		t.Error("the watch should start firing")
	}
	r.play("31 20", r.round)
	r.expect("cleared 12:15")
}

func TestAWatchSetInAReplayTellsNothingOfTheTimeBeforeItWasMade(t *testing.T) {
	r := newRig(t)
	program, err := divs.Parse(hot)
	r.must(err)
	_, err = r.board.Add(t.Context(), Watch{Owner: ann, Program: program, Created: sensors.At(noon.Add(30 * time.Minute))}, plan.Asker{}, noon)
	r.must(err)
	r.play("30 20", r.round)
	r.play("30 20 20 20 20 30", func() {})
	r.round()
	r.expect("fired 12:05, cleared 12:10, fired 12:40")
}

func TestObjectsFire(t *testing.T) {
	r := newRig(t)
	r.history.AddFrames("camera", sensors.Frame{Time: sensors.At(noon)}, sensors.Frame{Time: sensors.At(noon.Add(time.Minute)), Objects: []sensors.Object{{Kind: "car", Plate: "ABC123"}}},
		sensors.Frame{Time: sensors.At(noon.Add(2 * time.Minute))})
	r.watch(seesACar)
	r.play("-", r.round)
	if r.expect("fired 12:01"); strings.Contains(fmt.Sprintf("%+v", r.inbox), "ABC123") {
		t.Error("the alert holds a plate")
	}
}

func TestFailedAlertsWaitInOrder(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	down := r.courier()
	down.Send = func(context.Context, Alert) error { return errors.New("offline") }
	r.play("30 20", func() {
		r.must(r.board.Check(t.Context(), ann.Front, r.now))
		if err := r.board.Deliver(t.Context(), down, r.clock); err == nil {
			t.Error("the failure was not reported")
		}
	})
	r.board = r.process()
	r.round()
	r.expect("") // it is too soon to try again
	r.play("20", r.round)
	if r.expect("fired 12:05, cleared 12:10"); !strings.Contains(r.inbox[0].Text, "Watch 1 (too hot?) fired at 12:05 today.\nYes") {
		t.Errorf("the alert reads %q", r.inbox[0].Text)
	}
}

func TestACrashWhileSendingLosesNothing(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	r.play("30", func() { r.must(r.board.Check(t.Context(), ann.Front, r.now)) })
	dying := r.courier()
	dying.Send = func(context.Context, Alert) error { panic("killed") }
	func() {
		defer func() { _ = recover() }()
		_ = r.board.Deliver(t.Context(), dying, r.clock)
	}()
	r.board = r.process()
	r.play("30", r.round)
	r.expect("fired 12:05")
}

func TestAShutdownAtAnyPointLeavesNoAlertLeased(t *testing.T) {
	for round := range 60 {
		r := newRig(t)
		r.watch(hot)
		r.play("30", func() { r.must(r.board.Check(t.Context(), ann.Front, r.now)) })
		ctx, stop := context.WithCancel(t.Context())
		_ = r.board.Deliver(ctx, r.courier(), func() time.Time { // which is asked just before each query
			time.AfterFunc(time.Duration(round)*5*time.Microsecond, stop)
			return r.now
		})
		stop()
		r.must(r.board.Deliver(t.Context(), r.courier(), func() time.Time { return r.now.Add(lease / 2) }))
		r.expect("fired 12:05")
	}
}

func TestAccessIsCheckedAtEachAlert(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	r.play("30", func() { r.must(r.board.Check(t.Context(), ann.Front, r.now)) })
	barred := r.courier()
	barred.Access = func(context.Context, Watch) (plan.Asker, bool, error) { return plan.Asker{}, false, nil }
	r.must(r.board.Deliver(t.Context(), barred, r.clock))
	r.play("20", r.round)
	r.expect("cleared 12:10")
}

func TestProcessesShareTheWork(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	_, err := r.add(Owner{"another front", "ann"}, hot)
	r.must(err)
	boards := []*Board{r.board, r.process(), r.process()}
	r.play("30 20 20 - - - 20", func() {
		var group sync.WaitGroup
		for _, board := range boards {
			group.Go(func() {
				if err := errors.Join(board.Check(t.Context(), ann.Front, r.now), board.Deliver(t.Context(), r.courier(), r.clock)); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	})
	r.expect("fired 12:05, cleared 12:10, silent 12:30, resumed 12:35")
}

func TestOwnershipAndQuota(t *testing.T) {
	r := newRig(t)
	first := r.watch(hot)
	var duplicate *DuplicateError
	if _, err := r.add(ann, hot); !errors.As(err, &duplicate) || duplicate.Number != 1 {
		t.Errorf("a duplicate gave %v", err)
	}
	r.watch(hot + " sustained[1h]")
	r.watch(hot + " sustained[2h]")
	var quota *QuotaError
	if _, err := r.add(ann, staysHot); !errors.As(err, &quota) {
		t.Errorf("a fourth gave %v", err)
	}
	if w, err := r.add(Owner{ann.Front, "bo"}, seesACar); err != nil || w.Number != 1 {
		t.Errorf("another's first is %d, %v", w.Number, err)
	}
	r.play("30", func() { r.must(r.board.Check(t.Context(), ann.Front, r.now)) })
	r.must(r.board.Cancel(t.Context(), first))
	r.round()
	r.expect("")
	if left, err := r.process().List(t.Context(), ann); err != nil || len(left) != 2 || left[0].Number != 2 {
		t.Errorf("left: %+v, %v", left, err)
	}
}

func TestAChangedSiteIsReportedOnce(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	r.catalogue = &sensors.Catalogue{Zone: time.UTC}
	r.play("20 20", r.round)
	r.catalogue = testCatalogue()
	r.play("30", r.round)
	r.expect("broken 12:05, fired 12:15")
}

func TestANewerFormatIsRefused(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	_, err := r.board.db.Exec(`UPDATE watch_format SET version = 2`)
	r.must(err)
	if _, err := r.process().List(t.Context(), ann); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestServe(t *testing.T) {
	r := newRig(t)
	r.watch(hot)
	r.play("30", func() {})
	ctx, stop := context.WithCancel(t.Context())
	courier := r.courier()
	courier.Report = func(err error) { t.Error(err); stop() }
	courier.Send = func(ctx context.Context, alert Alert) error { defer stop(); return r.courier().Send(ctx, alert) }
	r.board.Serve(ctx, courier, r.clock)
	r.play("30", r.round)
	r.expect("fired 12:05")
}
