package planner_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// Each time is asked about twice: with the readings as they are, and with all that follow it made wild.
func TestNothingLaterChangesWhatWasUnusual(t *testing.T) {
	const site = `sensor Lab | temperature | °C | every=1h | -1h 0
sensor Lab | water meter | m³ | every=1h | -1h 0`
	world := func(wildAfter time.Time) *world {
		w, dial := build(site), 0.0
		clear(w.readings)
		for hour := -20 * 24; hour <= 0; hour++ {
			at := thursday.Add(time.Duration(hour) * time.Hour)
			level := float64(20 + hour*hour%3)
			if hour == -60 || hour == -59 {
				level = 40
			}
			if at.After(wildAfter) {
				level = float64(hour * hour % 7 * 100)
			}
			dial += level
			w.readings["s0"] = append(w.readings["s0"], sensors.Reading{Time: sensors.At(at), Value: level})
			w.readings["s1"] = append(w.readings["s1"], sensors.Reading{Time: sensors.At(at), Value: dial})
		}
		return w
	}
	for _, c := range []struct {
		time string
		end  time.Duration // after thursday
		want frame.Verdict
	}{
		{"monday", -63 * time.Hour, frame.No},
		{"tuesday", -39 * time.Hour, frame.Yes},
		{"tuesday 00:00-03:30", -59*time.Hour - 30*time.Minute, frame.Yes},
	} {
		for _, question := range []string{"unusual", "filter_sensor[temperature] above_usual", "filter_sensor[water meter] unusually_high"} {
			program := "filter_time[" + c.time + "] " + question
			plain := ask(t, world(thursday).planner(), program, thursday, plan.Asker{})
			wild := ask(t, world(thursday.Add(c.end)).planner(), program, thursday, plan.Asker{})
			if diff := cmp.Diff(outline(plain)+plain.Text, outline(wild)+wild.Text); diff != "" || plain.Verdict != c.want {
				t.Errorf("%s: got %s, and with later readings changed: %s", program, plain.Text, diff)
			}
		}
	}
}

func TestAStandingQuestionFollowsWhatIsUnusual(t *testing.T) {
	w := build("sensor Lab | water meter | m³ | every=1h | -255h 100x240 103 106 109x14")
	standing := must(w.planner().Stand(must(divs.Parse("filter_sensor[water meter] unusually_high")), plan.Asker{}))
	for hours, want := range map[time.Duration]frame.Verdict{-200: frame.Undecided, -17: frame.No, -14: frame.Yes, -2: frame.No} {
		if got := must(standing.Verdict(t.Context(), thursday.Add(hours*time.Hour))); got != want {
			t.Errorf("at %d h, got %s, want %s", hours, got, want)
		}
	}
}
