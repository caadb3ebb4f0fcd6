package planner_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

const rooms = `
sensor Lab | temperature | °C | -3h 20x6 _x6 30 25x6
sensor Lab | noise | dB | -3h 40x19
sensor Hall | temperature | °C | -6h 21
virtual cosy | filter_sensor[temperature] between[20, 26] fork filter_sensor[noise] is[quiet] union and
virtual snug | filter_sensor[cosy] is[cosy]
`

func TestJSON(t *testing.T) {
	w := build(rooms)
	for program, want := range map[string]string{
		"filter_location[Lab] filter_sensor[temperature] filter_time[past 3h] max": `{"status":"answered","verdict":null,"value":30,"unit":"°C","places":[],"regions":null,
			"evidence":{"at":"2026-03-19T15:00:00Z","rules":[],"why":["The highest temperature at Lab in the last 3 hours was 30 °C (at 14:00)."],
			"sensors":[{"id":"s0","place":"Lab","quantity":"temperature","unit":"°C","readings":13,"coverage":0.7777777777777778,
			"reading":{"time":"2026-03-19T14:00:00Z","value":30,"age_seconds":3600},"gaps":[["2026-03-19T13:20:00Z","2026-03-19T14:00:00Z"]]}]}}`,
		"filter_sensor[temperature] above[22] which":                   `{"verdict":null,"value":null,"places":["Lab"],"regions":{"yes":["Lab"],"no":[],"undecided":["Hall"]}}`,
		"filter_location[Hall] filter_sensor[temperature]":             `{"status":"answered","verdict":"undecided","value":null}`,
		"filter_location[Lab] filter_sensor[temperature] below[22]":    `{"verdict":"no","value":null}`,
		"filter_location[Lab] filter_sensor[noise] above[90] duration": `{"verdict":null,"value":0,"unit":"s"}`,
		"filter_location[Lab] filter_sensor[temperature] max time_of":  `{"value":"2026-03-19T14:00:00Z"}`,
		"filter_location[Hall] filter_sensor[noise]":                   `{"status":"declined","verdict":null,"value":null}`,
		"filter_location[Lab] filter_part[outside] filter_sensor[noise]": `{"status":"clarify",
			"options":[{"label":"Use that reading","program":"filter_location[Lab] filter_sensor[noise]"}]}`,
	} {
		var got, fields map[string]any
		if err := errors.Join(json.Unmarshal(must(json.Marshal(ask(t, w.planner(), program, w.now, w.asker))), &got), json.Unmarshal([]byte(want), &fields)); err != nil {
			t.Fatal(err)
		}
		fields["program"] = program
		for name, value := range fields {
			if _, ok := got[name]; !ok || !cmp.Equal(value, got[name]) {
				t.Errorf("%s: %s: %s", program, name, cmp.Diff(value, got[name]))
			}
		}
	}
}

// A spy is a source that records what it is asked.
type spy struct {
	source.Source
	mu  sync.Mutex
	ops []source.Op
}

func (s *spy) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	s.mu.Lock()
	s.ops = append(s.ops, request.Op)
	s.mu.Unlock()
	return s.Source.Fetch(ctx, request)
}

func spyOn(w *world) (*planner.Planner, *spy) {
	site := w.catalogue()
	s := &spy{Source: source.Local(w.history(site))}
	return planner.New(func() (*sensors.Catalogue, error) { return site, nil }, s), s
}

func TestAChartIsReadOnlyWhenDrawn(t *testing.T) {
	w := build(rooms)
	p, asked := spyOn(w)
	answer := ask(t, p, "filter_location[Lab] filter_sensor[temperature] in_unit[°F] filter_time[past 3h] above[80]", w.now, w.asker)
	if answer.Chart != nil || slices.Contains(asked.ops, source.Line) || slices.Contains(asked.ops, source.Pieces) {
		t.Fatalf("before drawing, the source was asked for %v", asked.ops)
	}
	if err := answer.Draw(t.Context()); err != nil {
		t.Fatal(err)
	}
	c := answer.Chart
	got := fmt.Sprintln(c.Title, c.Unit, c.Thresholds, c.Moment.Value, len(c.Lines), len(c.Lines[0].Pieces), c.Lines[0].Pieces[0].Value)
	if want := "Temperature at Lab in the last 3 hours °F [80] 86 1 13 68\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestManyPlacesTakeOneRequestAndFewWords(t *testing.T) {
	w := newWorld()
	for i := range 449 {
		w.apply(fmt.Sprintf("sensor Road %d | noise | dB | -2h %dx13", i, 30+i%60))
	}
	for _, program := range []string{"above[40] which", "above[40] count_places", "rank_highest", "each", "above[40] anywhere", "filter_time[past 2h] above[40] always which"} {
		p, asked := spyOn(w)
		answer := ask(t, p, "filter_sensor[noise] "+program, w.now, w.asker)
		if len(asked.ops) != 1 || len(answer.Text) > 500 || len(answer.Evidence.Sensors)+answer.Evidence.More != 449 {
			t.Errorf("%s: requests %v, %d more sensors: %s", program, asked.ops, answer.Evidence.More, answer.Text)
		}
	}
}

type brokenSource struct{}

func (brokenSource) Fetch(context.Context, source.Request) ([]source.Result, error) {
	return nil, errors.New("disk on fire")
}

func TestAFailedReadIsAnError(t *testing.T) {
	site := build(rooms).catalogue()
	p := planner.New(func() (*sensors.Catalogue, error) { return site, nil }, brokenSource{})
	if answer, err := say.Ask(t.Context(), p, must(divs.Parse("filter_location[Lab] filter_sensor[snug]")), thursday, plan.Asker{}); err == nil {
		t.Errorf("got %q", answer.Text)
	}
}

func TestDefinition(t *testing.T) {
	p := build(rooms).planner()
	for _, c := range []struct{ name, program, want string }{
		{" loud  lab ", "filter_location[Lab] filter_sensor[noise] is[loud]", `loud lab false ""`},
		{"swing", "filter_sensor[temperature] filter_time[past 24h] range", `swing true "°C"`},
		{"cosy", "filter_sensor[temperature] above[20]", `cosy false ""`},
		{"cosy", "filter_sensor[snug] is[snug]", "in terms of itself: cosy → snug → cosy"},
		{"Noise", "filter_sensor[temperature]", "already something that the site measures"},
		{"lab", "filter_sensor[temperature]", "already the name of a place"},
		{"42", "filter_sensor[temperature]", "with a letter in it"},
		{"damp", "filter_sensor[humidity] above[60]", "no humidity sensor"},
		{"top", "filter_sensor[temperature] rank_highest", "must give a value or a verdict"},
	} {
		v, err := p.Definition(c.name, must(divs.Parse(c.program)), plan.Asker{Define: true})
		got := fmt.Sprintf("%s %t %q", v.Name, v.Numeric, v.Unit)
		if err != nil {
			got = say.Error(err).Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if _, err := p.Definition("warm", must(divs.Parse("filter_sensor[temperature] above[20]")), plan.Asker{}); err == nil {
		t.Error("a stranger defined a virtual sensor")
	}
}

func TestVirtualSensorsMeetTheirLimits(t *testing.T) {
	chain := func(depth int, program string) *world {
		w := build(rooms + "virtual v0 | filter_sensor[noise] is[quiet]\n")
		for i := range depth - 1 {
			w.apply(fmt.Sprintf("virtual v%d | "+program, i+1, i))
		}
		return w
	}
	const once, twice = "filter_sensor[v%d] is[on]", "filter_sensor[v%d] is[on] fork filter_sensor[v%[2]d] is[on] union and"
	slow := build(rooms + "virtual jumpy | filter_sensor[noise] rising\nvirtual jumpier | filter_sensor[jumpy] filter_time[past 10d] is[on] ever\n" +
		"rules ancient | | holds(P) :- time_win(99999999, 0, 1, diamond(noise(P, 1)))\nrules quiet | | holds(P) :- noise(P, 40)\n")
	wide := build("virtual jumpy | filter_sensor[noise] rising")
	for i := range 100 {
		wide.apply(fmt.Sprintf("place Desk %d | within=Lab", i))
		wide.apply(fmt.Sprintf("sensor Desk %d | noise | dB | 0s 40", i))
	}
	wide.place("Lab")
	for _, c := range []struct {
		w             *world
		program, want string
	}{
		{chain(plan.MaxNesting, once), "filter_sensor[v15]", "Yes."},
		{chain(plan.MaxNesting+1, once), "filter_sensor[v16]", "may nest 16 deep"},
		{chain(8, twice), "filter_sensor[v7]", "Yes."},
		{chain(16, twice), "filter_sensor[v15]", "256 times"},
		{slow, "filter_sensor[jumpy] filter_time[past 30d] is[on] duration", "at most 17 days"},
		{slow, "filter_sensor[jumpier] filter_time[past 10d] is[on] duration", "too much work"},
		{wide, "filter_sensor[jumpy] filter_time[past 10d] is[on] ever which", "too much work"},
		{slow, "filter_sensor[ancient]", "look back over"},
		{slow, "filter_sensor[quiet] filter_time[past 15000d] is[on] duration", "atoms"},
	} {
		if got := ask(t, c.w.planner(), "filter_location[Lab] "+c.program, thursday, plan.Asker{}).Text; !strings.Contains(got, c.want) || len(got) > 1500 {
			t.Errorf("%s: got %.2000q, want %q", c.program, got, c.want)
		}
	}
}

func TestStandingFollowsTimeAndTheCatalogue(t *testing.T) {
	w := build(rooms)
	site := w.catalogue()
	p := planner.New(func() (*sensors.Catalogue, error) { return site, nil }, source.Local(w.history(site)))
	standing := must(p.Stand(must(divs.Parse("filter_location[Lab] filter_sensor[snug]")), w.asker))
	var got []frame.Verdict
	for _, ago := range []time.Duration{0, time.Hour, 75 * time.Minute, 3 * time.Hour} {
		got = append(got, must(standing.Verdict(t.Context(), w.now.Add(-ago))))
	}
	w.site.Virtuals[0].Program = "filter_sensor[noise] is[loud]"
	before := standing.Sensors()
	site = w.catalogue()
	got = append(got, must(standing.Verdict(t.Context(), w.now)))
	if text, want := fmt.Sprint(got, before, standing.Sensors()), "[yes no undecided yes no] [s0 s1] [s1]"; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
	var refusal *plan.Refusal
	if _, err := p.Stand(must(divs.Parse("filter_sensor[temperature] above[20]")), w.asker); !errors.As(err, &refusal) || refusal.Options == nil {
		t.Errorf("with no place: %v", err)
	}
}

func TestGraphsKeepNamesAsText(t *testing.T) {
	w := newWorld()
	name := "a\"]; evil\\N \x1b[2J"
	w.load(w.addSensor(sensors.Sensor{Place: name, Quantity: "noise"}, nil), "0s 50")
	graph := ask(t, w.planner(), "filter_sensor[noise] rank_highest", w.now, w.asker).Graph
	const want = `digraph plan {
	node [shape=box, fontname="monospace"];
	n0 [label="rank_highest → a\"]; evil\\N  [2J\l"];
	n1 [label="filter_sensor[noise] → 50\l"];
	n1 -> n0;
}
`
	if diff := cmp.Diff(want, graph.DOT()); diff != "" || strings.Contains(graph.Tree(), "\x1b") {
		t.Error(diff, graph.Tree())
	}
}
