//go:build libtorch

package planner_test

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"askcity/models/window"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/approx"
	"askcity/sensors"
)

// train fits a network to all but the last five days, and returns its file.
func (c *campus) train(t testing.TB, program string) string {
	t.Helper()
	dataset, path, err := c.Label(t.Context(), must(divs.Parse(program)), thursday.AddDate(0, 0, -5), plan.Asker{}, 2000)
	if err != nil {
		t.Fatal(err)
	}
	options := approx.Defaults(window.CNN)
	options.Steps = 600
	if err := must(approx.Train(t.Context(), dataset, window.CNN, options)).SaveFile(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// unseen yields 200 moments of the last five days.
func unseen(yield func(time.Time) bool) {
	for i := 0; i < 200 && yield(thursday.Add(time.Duration(-i)*33*time.Minute)); i++ {
	}
}

func TestEstimatedVerdicts(t *testing.T) {
	for _, program := range []string{
		heatWave,
		"filter_location[Lab] filter_sensor[temperature] fork filter_location[Gym] filter_sensor[temperature] union compare_higher",
	} {
		c := newCampus(t)
		c.train(t, program)
		given, wrong := map[frame.Verdict]int{}, 0
		for at := range unseen {
			exact, got := c.ask(t, program, at), c.ask(t, program+" estimate", at)
			if exact.Estimated || got.Estimated != strings.Contains(got.Text, "This is a trained CNN's estimate of whether") {
				t.Fatalf("exact: %q\nestimated: %q", exact.Text, got.Text)
			}
			if got.Estimated {
				given[got.Verdict]++
			}
			if got.Verdict != exact.Verdict {
				wrong++
			}
		}
		if given[frame.Yes] < 40 || given[frame.No] < 40 || wrong > 3 {
			t.Errorf("%s: of 200 answers, estimated %v and got %d wrong", program, given, wrong)
		}
	}
}

func TestEstimatedValue(t *testing.T) {
	const program = "filter_location[Lab] filter_sensor[temperature] filter_time[past 2h] max in_unit[°F]"
	c := newCampus(t)
	c.train(t, program)
	for at := range unseen {
		exact, got := c.ask(t, program, at), c.ask(t, program+" estimate", at)
		if !got.Estimated || got.Unit != "°F" || math.Abs(*got.Number-*exact.Number) > 1.5 || !strings.Contains(got.Text, "typical error") || !strings.Contains(got.Text, "its worst") {
			t.Fatalf("exact: %q\nestimated: %q", exact.Text, got.Text)
		}
		if seen := got.Evidence.Sensors; len(seen) != 1 || seen[0].Readings != 13 || seen[0].Coverage != 1 {
			t.Fatalf("the evidence for two hours of readings is %+v", seen)
		}
	}
	silent := c.ask(t, program+" estimate", thursday.Add(3*time.Hour))
	if silent.Estimated || silent.Verdict != frame.Undecided {
		t.Errorf("with its sensor silent: %q", silent.Text)
	}
}

func TestWhenANetworkStandsIn(t *testing.T) {
	c := newCampus(t)
	path := c.train(t, heatWave)
	var sure time.Time
	for at := range unseen {
		if c.ask(t, heatWave+" estimate", at).Estimated {
			sure = at
			break
		}
	}
	if sure.IsZero() {
		t.Fatal("the network is sure at none of the moments")
	}
	expect := func(name, program string, at time.Time, estimated bool, text string) {
		t.Helper()
		if got := c.ask(t, program, at); got.Estimated != estimated || !strings.Contains(got.Text, text) {
			t.Errorf("%s: estimated is %v, with %q; want %v, with %q", name, got.Estimated, got.Text, estimated, text)
		}
	}

	slow := newCampus(t)
	slow.ModelDir, slow.Deadline, slow.stall = c.ModelDir, time.Millisecond, true
	if got := slow.ask(t, heatWave, sure); !got.Estimated || got.Verdict != c.ask(t, heatWave, sure).Verdict || !strings.Contains(got.Text, "deadline of 1ms") {
		t.Errorf("past the deadline: %q", got.Text)
	}
	if got := slow.ask(t, heatWave, thursday.Add(3*time.Hour)); got.Verdict != frame.Undecided || !strings.Contains(got.Text, "network is unsure") {
		t.Errorf("past the deadline, with its sensor silent: %q", got.Text)
	}
	c.Deadline = time.Hour
	expect("within the deadline", heatWave, sure, false, "heat wave")

	c.Deadline = time.Nanosecond
	for name, site := range map[string]*sensors.Catalogue{
		"a nested rule changes": campusSite("27"),
		"a sensor is added":     campusSite("26", sensors.Sensor{ID: "new", Place: "Lab", Quantity: "temperature", Unit: "°C"}),
	} {
		c.site = site
		expect(name, heatWave+" estimate", sure, false, "rules or sensors have changed")
		expect(name+", with a deadline", heatWave, sure, false, "heat wave")
	}
	c.site = campusSite("26", sensors.Sensor{ID: "new", Place: "Lab", Quantity: "noise", Unit: "dB"})
	expect("a sensor of no bearing is added", heatWave+" estimate", sure, true, "It was wrong in")

	useless := must(approx.Load(path))
	clear(useless.Card.Band)
	if err := useless.SaveFile(path); err != nil {
		t.Fatal(err)
	}
	expect("it is never sure", heatWave+" estimate", sure, false, "did not learn it well enough")

	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	expect("the file is cut short", heatWave+" estimate", sure, false, "file is unreadable")
}

// BenchmarkEstimate answers rules that look back a day, exactly and by a network.
func BenchmarkEstimate(b *testing.B) {
	const program = "filter_location[Lab] filter_sensor[long day]"
	c := newCampus(b)
	c.site.Virtuals = []sensors.Virtual{{Name: "long day", Rules: "value(P, M) :- place(P) and MEAN(M, C, time_win(1440, 0, 1, @(T, temperature(P, C))))"}}
	c.train(b, program)
	for name, text := range map[string]string{"exact": program, "estimate": program + " estimate"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got := c.ask(b, text, thursday); got.Number == nil || got.Estimated != (name == "estimate") {
					b.Fatal(got.Text)
				}
			}
		})
	}
}
