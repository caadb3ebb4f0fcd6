package watch

import (
	"strings"
	"sync"
	"testing"
	"time"

	"askcity/sensors"
)

const warmth = "filter_location[Server Room] filter_sensor[temperature] "

func TestADigestComesOnceADayFromTwoProcessesAsTheClocksChange(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Stockholm")
	check(t, err)
	for start, want := range map[time.Time]string{
		time.Date(2026, 3, 28, 0, 0, 0, 0, zone):  "digest 02:30, digest 03:00, digest 02:30",
		time.Date(2026, 10, 24, 0, 0, 0, 0, zone): "digest 02:30, digest 02:30, digest 02:30",
	} {
		r := newRig(t)
		r.catalogue.Zone, r.now = zone, start
		r.watch(warmth + "schedule[every day 02:30]")
		boards := []*Board{r.board, r.process()}
		for range 3 * 48 {
			r.now = r.now.Add(30 * time.Minute)
			var rounds sync.WaitGroup
			for _, board := range boards {
				rounds.Go(func() {
					if err := board.Check(t.Context(), ann.Front, r.now); err != nil {
						t.Error(err)
					} else if err := board.Deliver(t.Context(), r.courier(), r.clock); err != nil {
						t.Error(err)
					}
				})
			}
			rounds.Wait()
		}
		r.expect(want)
		for _, alert := range r.inbox {
			if strings.Contains(alert.Text, "late,") || strings.Contains(alert.Text, "missed") {
				t.Errorf("a punctual digest says %q", alert.Text)
			}
		}
	}
}

func TestOneLateDigestFollowsDowntime(t *testing.T) {
	for _, checking := range []bool{false, true} { // nothing ran, or nothing could be sent
		r := newRig(t)
		r.watch(warmth + "schedule[every day 08:00]")
		for day := range 3 {
			r.now = r.now.Add(24 * time.Hour)
			r.history.Add(theServer, sensors.Reading{Time: sensors.At(r.now.Add(-4 * time.Hour)), Value: float64(21 + day)}, sensors.Reading{Time: sensors.At(r.now), Value: 40})
			if checking {
				r.must(r.board.Check(t.Context(), ann.Front, r.now))
			}
		}
		r.board = r.process()
		r.round()
		r.now = r.now.Add(-6 * time.Hour) // the machine's clock is put back
		r.round()
		r.now = r.now.Add(6 * time.Hour)
		r.round()
		const want = "Watch 1 (too hot?), due at 08:00 today. It is late, and answered as of then. Earlier ones were missed.\n23 °C"
		if len(r.inbox) != 1 || !strings.HasPrefix(r.inbox[0].Text, want) {
			t.Errorf("got %s: %+v", r.heard(), r.inbox)
		}
	}
}
