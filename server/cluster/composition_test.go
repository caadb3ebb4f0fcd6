package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
)

// grammar has the ways to write each part of a program. The first of each ends the nesting.
var grammar = map[string][]string{
	"QUESTION": {"VALUE", "VALUE", "VALUE above[LIMIT]", "CONDITION QUANTIFIER", "CONDITION spell", "PERIODS", "PERIODS rank_highest top[3]",
		"PERIODS above[LIMIT] which", "VALUE fork VALUE union percent_change", "SERIES fork SERIES union correlation", "SERIES fork SERIES max union at",
		"EVERY rolling[8h] per[day] max mean rank_lowest nth[2]", "EVERY above[LIMIT] sustained[1h] share each", "EVERY per[weekday] REDUCTION each"},
	"VALUE":     {"SERIES REDUCTION", "PERIODS REDUCTION", "CONDITION MEASURE", "PERIODS above[LIMIT] count_periods", "AMOUNTS total", "AMOUNTS cost total"},
	"PERIODS":   {"SERIES per[PERIOD] REDUCTION", "CONDITION per[PERIOD] MEASURE", "AMOUNTS cost per[PERIOD] total"},
	"SERIES":    {"GAUGE", "SERIES rolling[3h]", "SERIES fork CONDITION union while", "SERIES fork GAUGE union ratio", "SERIES excess[LIMIT]", "METER rate"},
	"AMOUNTS":   {"METER", "AMOUNTS fork CONDITION union while"},
	"CONDITION": {"GAUGE above[LIMIT]", "SERIES below[LIMIT]", "CONDITION not", "CONDITION sustained[45m]", "CONDITION fork CONDITION union and", "CONDITION fork CONDITION union or"},

	"GAUGE":      {"filter_location[PLACE] filter_sensor[QUANTITY] WHEN"},
	"METER":      {"filter_location[PLACE] filter_sensor[energy] WHEN"},
	"EVERY":      {"filter_sensor[QUANTITY] WHEN"},
	"PLACE":      {"Hall", "Room 0", "Room 1", "Room 2"},
	"QUANTITY":   {"humidity", "noise", "occupancy"},
	"LIMIT":      {"1", "35", "45", "55", "130"},
	"PERIOD":     {"hour", "day", "night", "hour_of_day", "weekday"},
	"QUANTIFIER": {"ever", "always"},
	"REDUCTION":  {"min", "max", "mean", "median", "percentile[95]", "spread"},
	"MEASURE":    {"duration", "share", "count_times", "longest"},
}

var (
	symbols = regexp.MustCompile(`[A-Z]{5,}`)
	whens   = []string{"filter_time[yesterday]", "filter_time[past 3d]", `filter_time[this week] filter_time["lessons"]`, "filter_time[past 4d] exclude_time[every night]"}
)

// expand writes out the symbols of a text at random, nesting them up to a depth.
func expand(random *rand.Rand, text string, depth int) string {
	return symbols.ReplaceAllStringFunc(text, func(symbol string) string {
		ways := grammar[symbol]
		if depth <= 0 && symbols.MatchString(ways[0]) {
			ways = ways[:1]
		}
		return expand(random, ways[random.IntN(len(ways))], depth-1)
	})
}

// hall has three rooms, with outages. Cut in three, each node has one quantity or two of every room.
func hall(random *rand.Rand) (*sensors.Catalogue, sensors.History) {
	c := &sensors.Catalogue{
		Zone: time.UTC, Places: []sensors.Place{{Name: "Hall", Kind: "building"}}, Periods: []sensors.Period{{Name: "lessons", Time: "every weekday 08:30-14:30"}},
		Prices: []sensors.Price{{Quantity: "energy", Amount: 2, Currency: "SEK"}, {Quantity: "energy", Amount: 3, Currency: "SEK", Time: `"lessons"`}},
	}
	for room := range 3 {
		c.Places = append(c.Places, sensors.Place{Name: fmt.Sprint("Room ", room), Kind: "room", Within: []string{"Hall"}})
	}
	for _, measure := range [][2]string{{"energy", "kWh"}, {"humidity", "%"}, {"noise", "dB"}, {"occupancy", "people"}} {
		for _, room := range c.Places[1:] {
			c.Sensors = append(c.Sensors, sensors.Sensor{ID: sensors.SensorID(room.Name, "", measure[0], ""), Place: room.Name, Quantity: measure[0], Unit: measure[1], Interval: 15 * time.Minute})
		}
	}
	history := sensors.NewMemory(c)
	for _, sensor := range c.Sensors {
		value := 45
		for at := campusNow.Add(-6 * 24 * time.Hour).Add(time.Duration(random.IntN(15)) * time.Minute); at.Before(campusNow); at = at.Add(sensor.Interval) {
			if sensor.Quantity == "energy" {
				value += random.IntN(20)
			} else {
				value = max(30, min(value+random.IntN(7)-3, 60))
			}
			if history.Add(sensor.ID, sensors.Reading{Time: sensors.At(at), Value: float64(value)}); random.IntN(200) == 0 {
				at = at.Add(time.Duration(random.IntN(8)) * time.Hour)
			}
		}
	}
	return c, history
}

func TestThreeNodesComposeAsOne(t *testing.T) {
	random, url := rand.New(rand.NewPCG(1, 14)), startNATS(t)
	whole, history := hall(random)
	for n, share := range slices.Collect(slices.Chunk(whole.Sensors, 4)) {
		part := &sensors.Catalogue{Zone: whole.Zone, Places: whole.Places, Periods: whole.Periods, Prices: whole.Prices, Sensors: share}
		startNode(t, url, inMemory(fmt.Sprint("n", n), Settings{}, part, history))
	}
	city := openCity(t, url, patient)
	one, three := planner.New(func() (*sensors.Catalogue, error) { return whole, nil }, source.Local(history)), planner.New(city.Catalogue, city)
	outcomes := map[frame.Verdict]int{}
	for range 500 {
		program, err := divs.Parse(strings.ReplaceAll(expand(random, "QUESTION", 5), "WHEN", whens[random.IntN(len(whens))]))
		check(t, err)
		ask := func(p *planner.Planner) (say.Answer, []byte) {
			answer, err := say.Ask(t.Context(), p, program, campusNow, insider)
			check(t, err)
			data, err := json.Marshal(answer)
			check(t, err)
			return answer, data
		}
		answer, want := ask(one)
		if _, got := ask(three); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", program, got, want)
		}
		if answer.Status == say.Answered {
			outcomes[answer.Verdict]++
		}
	}
	for verdict, least := range map[frame.Verdict]int{"": 200, frame.Yes: 15, frame.No: 15, frame.Undecided: 15} {
		if outcomes[verdict] < least {
			t.Errorf("only %d answers had the verdict %q", outcomes[verdict], verdict)
		}
	}
}
