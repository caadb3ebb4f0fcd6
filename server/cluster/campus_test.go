package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/assistant"
	"askcity/assistant/say"
	"askcity/internal/fixture"
	"askcity/nlu"
	"askcity/planner"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
)

var campusNow = noon.Add(3 * time.Hour)

const campusPlaces = `Hartley Library: temperature,humidity,co2,noise,occupancy
Kestrel Hall: temperature,humidity,co2,noise,occupancy
Chemistry Lab: temperature,humidity,co2,power
Björk Café: temperature,co2,noise,occupancy,power
St. Anne's Gym: temperature,humidity,noise,occupancy
Server Room: temperature,humidity,power
Greenhouse: temperature,humidity,soil moisture
Mill Road: pm2.5,no2,noise,traffic speed
Harbour Gate: pm2.5,no2,noise,traffic speed,temperature,wind speed
North Car Park: free spaces
South Car Park: free spaces`

// campusCuts share the sensors out, so that the chemistry lab and the greenhouse each lie on two nodes.
var campusCuts = []int{0, 12, 28, 41}

// campus makes ten weeks of random walks, a reading every ten minutes. With faults, most sensors have an outage.
func campus(seed uint64, faults bool) (all []sensors.Sensor, series []sensors.Series) {
	scales := map[string]struct {
		unit      string
		low, high float64
	}{
		"temperature": {"°C", 10, 31}, "humidity": {"%", 25, 85}, "co2": {"ppm", 420, 1600}, "noise": {"dB", 30, 80},
		"occupancy": {"people", 0, 180}, "power": {"kW", 2, 40}, "soil moisture": {"%", 15, 55}, "pm2.5": {"µg/m³", 2, 60},
		"no2": {"µg/m³", 5, 90}, "traffic speed": {"km/h", 8, 55}, "wind speed": {"m/s", 0, 14}, "free spaces": {"", 0, 220},
	}
	random := rand.New(rand.NewPCG(seed, 1))
	for line := range strings.Lines(campusPlaces) {
		place, quantities, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for name := range strings.SplitSeq(quantities, ",") {
			scale, level := scales[name], random.Float64()
			s := sensors.Series{Sensor: sensors.SensorID(place, "", name, "")}
			silent := [][2]time.Duration{{-30, 24}, {-34, -20}, {-38, -36}, {}}[random.IntN(4)]
			for offset := -70 * 24 * time.Hour; offset < 24*time.Hour; offset += 10 * time.Minute {
				level = 1 - math.Abs(1-math.Abs(level+0.03*random.NormFloat64()))
				if !faults || offset <= silent[0]*time.Hour || offset >= silent[1]*time.Hour {
					s.Times, s.Values = append(s.Times, sensors.At(campusNow.Add(offset))), append(s.Values, math.Round(10*(scale.low+level*(scale.high-scale.low)))/10)
				}
			}
			all, series = append(all, sensors.Sensor{ID: s.Sensor, Place: place, Quantity: name, Unit: scale.unit}), append(series, s)
		}
	}
	return all, series
}

func newAssistant(catalogue func() (*sensors.Catalogue, error), data source.Source) *assistant.Assistant {
	return assistant.New(assistant.Config{Catalogue: catalogue, Source: data, Planner: planner.New(catalogue, data), Model: nlu.Embedded})
}

// campuses serves a campus as one site and as three nodes, which can be stopped.
func campuses(tb testing.TB, seed uint64, faults bool) (whole, split *assistant.Assistant, city *City, stops []func()) {
	all, series := campus(seed, faults)
	url, one := startNATS(tb), importSite(tb, all, series)
	for n := range 3 {
		from, to := campusCuts[n], campusCuts[n+1]
		_, stop := startNode(tb, url, onDisk(fmt.Sprint("n", n), importSite(tb, all[from:to], series[from:to])))
		stops = append(stops, stop)
	}
	city = openCity(tb, url, patient)
	return newAssistant(one.Catalogue, source.Local(one.History())), newAssistant(city.Catalogue, city), city, stops
}

func campusQuestions(tb testing.TB) (questions []string) {
	data, err := os.ReadFile(fixture.Shared(tb, "acceptance/campus-questions.jsonl"))
	check(tb, err)
	for line := range bytes.Lines(data) {
		var entry struct{ Q string }
		check(tb, json.Unmarshal(line, &entry))
		questions = append(questions, entry.Q)
	}
	return questions
}

func askCampus(tb testing.TB, a *assistant.Assistant, question string) say.Answer {
	reply, err := a.Ask(tb.Context(), assistant.Turn{Asker: insider, Now: campusNow, Alone: true}, question)
	check(tb, err)
	return reply.Answer
}

func TestThreeNodesAnswerAsOneSite(t *testing.T) {
	questions := campusQuestions(t)
	for seed, faults := range []bool{false, true} {
		whole, split, _, stops := campuses(t, uint64(seed), faults)
		answers, decided := make([]say.Answer, len(questions)), 0
		for i, question := range questions {
			answers[i] = askCampus(t, whole, question)
			want, err := json.Marshal(answers[i])
			check(t, err)
			got, err := json.Marshal(askCampus(t, split, question))
			if check(t, err); !bytes.Equal(got, want) {
				t.Errorf("question %d:\n got %s\nwant %s", i+1, got, want)
			}
			if answers[i].Status == say.Answered && answers[i].Verdict != frame.Undecided {
				decided++
			}
		}
		if t.Logf("%d questions, of which %d were decided", len(questions), decided); decided < len(questions)/4 {
			t.Errorf("only %d answers say anything", decided)
		}
		stops[1]()
		named := 0
		for i, question := range questions {
			got := askCampus(t, split, question)
			if !weakens(got, answers[i]) {
				t.Errorf("question %d with a node down:\n got %s\nfrom %s", i+1, got.Text, answers[i].Text)
			}
			if strings.Contains(got.Text, "node n1") {
				named++
			}
		}
		if t.Logf("%d answers name the node that is down", named); named == 0 {
			t.Error("no answer names the node that is down")
		}
	}
}

// weakens reports whether an answer says nothing but what a fuller one does, and owns up to what it lacks.
func weakens(part, full say.Answer) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(place string) bool { return !slices.Contains(all, place) })
	}
	switch {
	case part.Status != full.Status:
		return false
	case part.Verdict == frame.Undecided:
		return true
	case part.Regions != nil && len(part.Regions.Undecided) > 0 && part.Verdict == "":
		ranked := strings.Contains(part.Program, "rank_") // the best of the rest
		return within(part.Regions.No, full.Regions.No) && (ranked || within(part.Regions.Yes, full.Regions.Yes))
	}
	return part.Verdict == full.Verdict && (part.Verdict != "" || part.Text == full.Text)
}
