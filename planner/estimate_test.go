package planner_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

const heatWave = "filter_location[Lab] filter_sensor[heat wave]"

// A campus has forty days of temperatures, which swing at random about 26 °C.
type campus struct {
	site    *sensors.Catalogue
	history *sensors.Memory
	*planner.Planner
	// stall, if set, holds up the exact plans of rules until they are cancelled.
	stall bool
}

func campusSite(threshold string, more ...sensors.Sensor) *sensors.Catalogue {
	return &sensors.Catalogue{
		Zone:   time.UTC,
		Places: []sensors.Place{{Name: "Lab"}, {Name: "Gym"}},
		Sensors: append([]sensors.Sensor{
			{ID: "lab", Place: "Lab", Quantity: "temperature", Unit: "°C", Interval: 10 * time.Minute},
			{ID: "gym", Place: "Gym", Quantity: "temperature", Unit: "°C", Interval: 10 * time.Minute},
		}, more...),
		Virtuals: []sensors.Virtual{
			{Name: "hot", Rules: "holds(P) :- temperature(P, C) and COMP(>, C, " + threshold + ")"},
			{Name: "heat wave", Rules: "holds(P) :- time_win(60, 0, 1, box(hot(P, 1)))"},
		},
	}
}

func newCampus(t testing.TB) *campus {
	c := &campus{site: campusSite("26")}
	c.history = sensors.NewMemory(c.site)
	random := rand.New(rand.NewPCG(1, 1))
	for _, id := range []string{"lab", "gym"} {
		phase := 0.0
		for at := thursday.AddDate(0, 0, -40); !at.After(thursday); at = at.Add(10 * time.Minute) {
			phase += random.Float64() / 4
			c.history.Add(id, sensors.Reading{Time: sensors.At(at), Value: 26 + 6*math.Sin(phase)})
		}
	}
	c.Planner = planner.New(func() (*sensors.Catalogue, error) { return c.site, nil }, c)
	c.ModelDir = t.TempDir()
	return c
}

func (c *campus) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	if request.Op != source.Summary && c.stall {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return source.Local(c.history).Fetch(ctx, request)
}

func (c *campus) ask(t testing.TB, program string, at time.Time) say.Answer {
	t.Helper()
	answer, err := say.Ask(t.Context(), c.Planner, must(divs.Parse(program)), at, plan.Asker{})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestEstimateWithNoNetworkIsExact(t *testing.T) {
	c := newCampus(t)
	exact, got := c.ask(t, heatWave, thursday), c.ask(t, heatWave+" estimate", thursday)
	if want := exact.Text + " This is exact, and no estimate: no network has been trained for this question."; got.Text != want || got.Verdict != exact.Verdict || got.Estimated {
		t.Errorf("got %s %q, want %s %q", got.Verdict, got.Text, exact.Verdict, want)
	}
}

func TestLabelRefusesWhatNoNetworkCanLearn(t *testing.T) {
	c := newCampus(t)
	for program, want := range map[string]string{
		"filter_location[Lab] filter_sensor[temperature] filter_time[yesterday] max":           "slides with the clock",
		"filter_location[Lab] filter_sensor[temperature] max":                                  "slides with the clock",
		"filter_location[Lab] filter_sensor[temperature] above[30] ever":                       "slides with the clock",
		"filter_sensor[temperature] above[30] which":                                           "a verdict or a value",
		"filter_sensor[heat wave]":                                                             "Which place",
		"filter_location[Lab] filter_sensor[noise]":                                            "has no noise sensor",
		"filter_location[Lab] fork filter_location[Gym] union filter_sensor[temperature] mean": "one place",
	} {
		_, _, err := c.Label(t.Context(), must(divs.Parse(program)), thursday, plan.Asker{}, 300)
		if !errors.As(err, new(*plan.Refusal)) || !strings.Contains(say.Error(err).Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", program, err, want)
		}
	}
	_, _, err := c.Label(t.Context(), must(divs.Parse(heatWave)), thursday.AddDate(0, 0, -39), plan.Asker{}, 300)
	if err == nil || !strings.Contains(err.Error(), "too short") {
		t.Errorf("with a day of history: %v", err)
	}
}

// Stored networks have this file name and this fingerprint. A change to either puts them out of use.
func TestStoredNetworksStayInUse(t *testing.T) {
	c := newCampus(t)
	bind := func(program string) *plan.Estimate {
		return must(plan.BindEstimate(must(must(divs.Parse(program)).Tree()), c.site, plan.Asker{}))
	}
	const settings = "\nsettings: 101c689a9511e299"
	n, want := bind(heatWave), heatWave+"\nheat wave: "+c.site.Virtuals[1].Rules+"\nhot: "+c.site.Virtuals[0].Rules+settings
	if name, got := filepath.Base(c.NetworkPath(n)), n.Fingerprint(c.site); name != "estimate-675ad52fe4ae7b1a.safetensors" || got != want {
		t.Errorf("got %s with %q, want %q", name, got, want)
	}
	for band, plain := range map[string]bool{"hot": true, "very hot": false, "pleasant": false} {
		got := bind("filter_location[Lab] filter_sensor[temperature] filter_time[past 2h] is[" + band + "]").Fingerprint(c.site)
		if strings.HasSuffix(got, settings) != plain {
			t.Errorf("%s: only a band that rests on a further trait should change the digest: %q", band, got)
		}
	}
}
