package planner_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

var (
	update   = flag.Bool("update", false, "rewrite the transcripts' answers")
	programs = flag.Int("programs", 1500, "how many random programs to run on each site of the transcripts")
)

// thursday is when the transcripts' questions are asked, unless they say otherwise.
var thursday = time.Date(2026, 3, 19, 15, 0, 0, 0, time.UTC)

// A world is a site that a transcript builds, a line at a time. Fields are separated by " | ".
//
//	zone Europe/Stockholm
//	now 2026-03-19T15:00:00Z
//	place NAME | kind=room | within=A,B | adjacent=A,B | at=55.6,13.0
//	sensor PLACE | QUANTITY | UNIT | OPTION… | START VALUE…
//	camera PLACE | KIND,KIND | OPTION…
//	frame OFFSET | OBJECT | OBJECT…    for the last camera; an object is KIND, id=, state=, speed=, plate=, at=
//	period NAME | TIME
//	price QUANTITY | AMOUNT | CURRENCY | TIME
//	virtual NAME | PROGRAM
//	rules NAME | UNIT | RULES
//	asker trusted|stranger
//
// Readings come every 10 minutes from START, an offset from now. "5x3" repeats a value, "_" is
// a missing reading and "nan" says unavailable. The options are part=, accuracy=, every=,
// changes and unreachable. A line "> PROGRAM" is followed by its answer, and "? PROGRAM" by its
// proof and graph too.
type world struct {
	site        sensors.Catalogue
	now         time.Time
	asker       plan.Asker
	readings    map[string][]sensors.Reading
	frames      map[string][]sensors.Frame
	unreachable []string
}

func newWorld() *world {
	return &world{site: sensors.Catalogue{Zone: time.UTC}, now: thursday, readings: map[string][]sensors.Reading{}, frames: map[string][]sensors.Frame{}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) offset(text string) sensors.Time {
	return sensors.At(w.now.Add(must(time.ParseDuration(text))))
}

func position(text string) *sensors.Position {
	latitude, longitude, _ := strings.Cut(text, ",")
	return &sensors.Position{Latitude: must(strconv.ParseFloat(latitude, 64)), Longitude: must(strconv.ParseFloat(longitude, 64))}
}

func (w *world) place(name string) *sensors.Place {
	i := slices.IndexFunc(w.site.Places, func(p sensors.Place) bool { return p.Name == name })
	if i < 0 {
		i, w.site.Places = len(w.site.Places), append(w.site.Places, sensors.Place{Name: name})
	}
	return &w.site.Places[i]
}

func (w *world) addSensor(sensor sensors.Sensor, options []string) sensors.Sensor {
	w.place(sensor.Place)
	sensor.ID, sensor.Interval = fmt.Sprint("s", len(w.site.Sensors)), 10*time.Minute
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "part":
			sensor.Part = value
		case "accuracy":
			sensor.Accuracy = must(strconv.ParseFloat(value, 64))
		case "every":
			sensor.Interval = must(time.ParseDuration(value))
		case "changes":
			sensor.ChangesOnly = true
		case "unreachable":
			w.unreachable = append(w.unreachable, sensor.ID)
		default:
			panic("unknown option " + option)
		}
	}
	w.site.Sensors = append(w.site.Sensors, sensor)
	return sensor
}

func (w *world) load(sensor sensors.Sensor, series string) {
	words := strings.Fields(series)
	at := w.offset(words[0])
	for _, word := range words[1:] {
		value, repeats, _ := strings.Cut(word, "x")
		count, _ := strconv.Atoi(repeats)
		for range max(count, 1) {
			if value != "_" {
				w.readings[sensor.ID] = append(w.readings[sensor.ID], sensors.Reading{Time: at, Value: must(strconv.ParseFloat(value, 64))})
			}
			at = at.Add(sensor.Interval)
		}
	}
}

func object(text string) sensors.Object {
	fields := strings.Split(text, ", ")
	o := sensors.Object{Kind: fields[0]}
	for _, field := range fields[1:] {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "id":
			o.ID = value
		case "state":
			o.States = append(o.States, value)
		case "speed":
			o.Speed = new(must(strconv.ParseFloat(value, 64)))
		case "plate":
			o.Plate = value
		case "at":
			o.Position = position(value)
		}
	}
	return o
}

func (w *world) apply(line string) {
	command, rest, _ := strings.Cut(line, " ")
	fields := strings.Split(rest, "|")
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	switch command {
	case "zone":
		w.site.Zone = must(time.LoadLocation(rest))
	case "now":
		w.now = must(time.Parse(time.RFC3339, rest))
	case "asker":
		w.asker = plan.Asker{PersonalData: rest == "trusted", Define: rest == "trusted"}
	case "place":
		place := w.place(fields[0])
		for _, field := range fields[1:] {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "kind":
				place.Kind = value
			case "within":
				place.Within = strings.Split(value, ",")
			case "adjacent":
				place.Adjacent = strings.Split(value, ",")
			case "at":
				place.Position = position(value)
			}
		}
	case "sensor":
		last := len(fields) - 1
		w.load(w.addSensor(sensors.Sensor{Place: fields[0], Quantity: fields[1], Unit: fields[2]}, fields[3:last]), fields[last])
	case "camera":
		w.addSensor(sensors.Sensor{Place: fields[0], Detects: strings.Split(fields[1], ",")}, fields[2:])
	case "frame":
		frame, id := sensors.Frame{Time: w.offset(fields[0])}, w.site.Sensors[len(w.site.Sensors)-1].ID
		for _, field := range fields[1:] {
			frame.Objects = append(frame.Objects, object(field))
		}
		w.frames[id] = append(w.frames[id], frame)
	case "period":
		w.site.Periods = append(w.site.Periods, sensors.Period{Name: fields[0], Time: fields[1]})
	case "price":
		w.site.Prices = append(w.site.Prices, sensors.Price{Quantity: fields[0], Amount: must(strconv.ParseFloat(fields[1], 64)), Currency: fields[2], Time: fields[3]})
	case "virtual":
		w.site.Virtuals = append(w.site.Virtuals, sensors.Virtual{Name: fields[0], Program: fields[1]})
	case "rules":
		w.site.Virtuals = append(w.site.Virtuals, sensors.Virtual{Name: fields[0], Unit: fields[1], Rules: fields[2]})
	default:
		panic("unknown command " + line)
	}
}

// A remote is a source across a wire: results travel as JSON, and some sensors can't be reached.
type remote struct {
	source.Source
	unreachable []string
}

func (r remote) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	var sent source.Request
	if err := json.Unmarshal(must(json.Marshal(request)), &sent); err != nil {
		return nil, err
	}
	results, err := r.Source.Fetch(ctx, sent)
	for i := range results {
		if slices.Contains(r.unreachable, request.Sensors[i]) {
			results[i] = source.Result{Unreachable: "node harbour did not answer"}
		} else if !math.IsNaN(results[i].Latest.Value) {
			wire := must(json.Marshal(results[i]))
			results[i] = source.Result{}
			err = json.Unmarshal(wire, &results[i])
		}
	}
	return results, err
}

func (w *world) catalogue() *sensors.Catalogue {
	return &sensors.Catalogue{Zone: w.site.Zone, Places: slices.Clone(w.site.Places), Sensors: slices.Clone(w.site.Sensors), Virtuals: slices.Clone(w.site.Virtuals), Periods: slices.Clone(w.site.Periods), Prices: slices.Clone(w.site.Prices)}
}

func (w *world) history(site *sensors.Catalogue) sensors.History {
	history := sensors.NewMemory(site)
	for id, readings := range w.readings {
		history.Add(id, readings...)
	}
	for id, frames := range w.frames {
		history.AddFrames(id, frames...)
	}
	return history
}

func (w *world) planner() *planner.Planner {
	site := w.catalogue()
	return planner.New(func() (*sensors.Catalogue, error) { return site, nil }, remote{source.Local(w.history(site)), w.unreachable})
}

// build makes the world that some lines describe, leaving out any questions among them.
func build(text string) *world {
	w := newWorld()
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\n"); line != "" && !strings.ContainsAny(line[:1], "#>? ") {
			w.apply(line)
		}
	}
	return w
}

func ask(t testing.TB, p *planner.Planner, program string, now time.Time, asker plan.Asker) say.Answer {
	t.Helper()
	parsed, err := divs.Parse(program)
	if err != nil {
		t.Fatal(err)
	}
	answer, err := say.Ask(t.Context(), p, parsed, now, asker)
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return answer
}

// outline writes the fields of an answer that are not its words.
func outline(a say.Answer) string {
	var fields []string
	add := func(name string, items ...string) {
		if text := strings.Join(items, ", "); text != "" {
			fields = append(fields, strings.TrimSpace(name+" "+text))
		}
	}
	if a.Status != say.Answered {
		add("", string(a.Status))
	}
	add("", string(a.Verdict))
	if a.Number != nil {
		add("", strconv.FormatFloat(*a.Number, 'g', 9, 64)+" "+a.Unit)
	}
	add("", a.Word)
	add("places", a.Places...)
	add("periods", a.Periods...)
	if a.Regions != nil {
		add("no", a.Regions.No...)
		add("undecided", a.Regions.Undecided...)
		add("mixed", a.Regions.Mixed...)
	}
	if a.Personal {
		add("", "personal")
	}
	return strings.TrimSpace("= " + strings.Join(fields, " | "))
}

func TestTranscripts(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.txt")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, w := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n"), newWorld()
			var got strings.Builder
			for line := range strings.Lines(want) {
				if strings.HasPrefix(line, "  ") {
					continue
				}
				got.WriteString(line)
				switch line = strings.TrimSpace(line); {
				case line == "" || line[0] == '#':
				case line[0] == '>' || line[0] == '?':
					for _, text := range w.reply(t, line) {
						got.WriteString("  " + text + "\n")
					}
				default:
					w.apply(line)
				}
			}
			if *update {
				if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got.String(), "\n")); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func (w *world) reply(t *testing.T, line string) []string {
	answer := ask(t, w.planner(), line[2:], w.now, w.asker)
	if err := answer.Draw(t.Context()); err != nil {
		t.Errorf("%s: drawing: %v", line, err)
	}
	reply := []string{outline(answer), answer.Text}
	for _, option := range answer.Options {
		reply = append(reply, "* "+option.Label+": "+option.Program)
	}
	if line[0] == '?' {
		for _, why := range answer.Evidence.Why {
			reply = append(reply, "- "+why)
		}
		reply = append(reply, strings.Split(strings.TrimSpace(answer.Graph.Tree()), "\n")...)
	}
	return reply
}
