package planner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"askcity/planner"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// A town is a random world of nested places, on the day that the clocks go forward. Its rooms have
// one or two sensors of each kind, in mixed units and of mixed accuracy.
type town struct {
	*world
	rooms map[string][]string // that each place has, or is
}

func randomTown(rng *rand.Rand) town {
	t := town{build("zone Europe/Stockholm\nnow 2026-03-29T13:00:00Z\nplace Town\nplace East | kind=building | within=Town\nplace West | kind=building | within=Town\n" +
		"virtual hot | filter_sensor[temperature] above[20 °C]\n"), map[string][]string{}}
	for k := range 7 {
		room, within := fmt.Sprint("R", k), [][]string{{"East"}, {"West"}, {"East", "West"}}[rng.IntN(3)]
		if k < 2 {
			within = []string{"East", "West"}[k : k+1]
		}
		t.place(room).Within = within
		for _, place := range append(within, "Town", room) {
			t.rooms[place] = append(t.rooms[place], room)
		}
		outages := []float64{0, 0, 0.01, 0.06}[rng.IntN(4)]
		for _, quantity := range []string{"temperature", "energy", "rain", "door", "occupancy", "wind direction"} {
			for range 1 + rng.IntN(2) {
				t.addWalk(rng, sensors.Sensor{Place: room, Quantity: quantity}, outages)
			}
		}
	}
	return t
}

// addWalk gives a sensor readings every ten minutes, none of them at now.
func (t town) addWalk(rng *rand.Rand, sensor sensors.Sensor, outages float64) {
	sensor.Unit = map[string]string{"temperature": "°C", "energy": "kWh", "rain": "mm", "occupancy": "people", "wind direction": "°"}[sensor.Quantity]
	if sensor.Quantity == "temperature" {
		if sensor.Accuracy = []float64{0, 0, 0.1}[rng.IntN(3)]; rng.IntN(3) == 0 {
			sensor.Unit, sensor.Accuracy = "°F", sensor.Accuracy*1.8
		}
	}
	sensor = t.addSensor(sensor, nil)
	tenths, meter := 190+rng.IntN(20), 1000.0
	for at := -15*60 + 1 + rng.IntN(9); at < 60; at += 10 {
		if rng.Float64() < outages {
			at += 10 * rng.IntN(14)
		}
		if tenths, meter = tenths+rng.IntN(3)-1, meter+float64(rng.IntN(4)); rng.IntN(40) == 0 {
			meter = 0
		}
		value := map[string]float64{
			"°C": float64(tenths) / 10, "°F": float64(tenths*18+3200) / 100, "kWh": meter, "mm": float64(rng.IntN(3)),
			"people": float64(rng.IntN(30)), "°": float64((330 + rng.IntN(70)) % 360), "": float64(rng.IntN(2)),
		}[sensor.Unit]
		t.readings[sensor.ID] = append(t.readings[sensor.ID], sensors.Reading{Time: sensors.At(t.now).Add(time.Duration(at) * time.Minute), Value: value})
	}
}

// A log is one sensor's minutes in a span. Temperatures and their accuracy are in whole tenths of a °C.
type log struct {
	sensors.Sensor
	minutes
	margin float64
}

func (t town) logs(place, quantity string, from, to time.Time) (logs []log) {
	for _, sensor := range t.site.Sensors {
		if sensor.Quantity != quantity || !slices.Contains(t.rooms[place], sensor.Place) {
			continue
		}
		l := log{sensor, t.minutes(sensor, from, to), math.Ceil(sensor.Accuracy)}
		if to.Before(t.now) && to.After(from) {
			l.minutes[len(l.minutes)-1] = math.NaN() // a span leaves out its end
		}
		for k, value := range l.minutes {
			if scale, ok := map[string][2]float64{"°C": {0, 10}, "°F": {32, 10 / 1.8}}[sensor.Unit]; ok {
				l.minutes[k] = math.Round((value - scale[0]) * scale[1])
			}
		}
		logs = append(logs, l)
	}
	return logs
}

// unclear is the truth of a minute whose readings don't decide.
const unclear = 0.5

// hot is the truth of "above 20 °C".
func (l log) hot() minutes {
	truths := l.test(func(v float64) bool { return v-l.margin > 200 })
	for k, v := range l.minutes {
		if v-l.margin <= 200 && v+l.margin > 200 {
			truths[k] = unclear
		}
	}
	return truths
}

// across makes one number of each minute's known values.
func across(lines []minutes, of func(known []float64) float64) minutes {
	out := make(minutes, len(lines[0]))
	for k := range out {
		var known []float64
		for _, line := range lines {
			if !math.IsNaN(line[k]) {
				known = append(known, line[k])
			}
		}
		if out[k] = math.NaN(); len(known) > 0 {
			out[k] = of(known)
		}
	}
	return out
}

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

func agreed(truths []float64) float64 {
	if slices.Min(truths) == slices.Max(truths) {
		return truths[0]
	}
	return unclear
}

func count(truths []float64, truth float64) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(truths), func(v float64) bool { return v != truth })))
}

func each[T any](logs []log, of func(log) T) (out []T) {
	for _, l := range logs {
		out = append(out, of(l))
	}
	return out
}

// heard gives a figure for each sensor that has a reading.
func heard(logs []log, of func(log) float64) []float64 {
	return each(slices.DeleteFunc(slices.Clone(logs), func(l log) bool {
		return !slices.ContainsFunc(l.minutes, func(v float64) bool { return !math.IsNaN(v) })
	}), of)
}

// overRooms adds up the mean of each room's sensors, and says how many rooms have one.
func overRooms(logs []log, of func(log) float64) (total float64, rooms int) {
	for _, room := range slices.Compact(each(logs, func(l log) string { return l.Place })) {
		if own := heard(slices.DeleteFunc(slices.Clone(logs), func(l log) bool { return l.Place != room }), of); len(own) > 0 {
			total, rooms = total+mean(own), rooms+1
		}
	}
	return total, rooms
}

// everAt is "ever" for lines with the rooms that they watch: any is a witness, and each room needs cover.
func everAt(lines []minutes, rooms []string) frame.Verdict {
	covered, open := map[string]bool{}, false
	for k, line := range lines {
		if slices.Contains(line, 1) {
			return frame.Yes
		}
		covered[rooms[k]], open = covered[rooms[k]] || line.ever() == frame.No, open || slices.Contains(line.known(), unclear)
	}
	if open || slices.ContainsFunc(rooms, func(room string) bool { return !covered[room] }) {
		return frame.Undecided
	}
	return frame.No
}

// A referee holds a planner's answers against the naive ones, and counts the verdicts.
type referee struct {
	*testing.T
	town
	planner  *planner.Planner
	verdicts map[frame.Verdict]int
}

func (r referee) value(program string, want float64) {
	r.Helper()
	got := ask(r, r.planner, program, r.now, plan.Asker{})
	if math.IsNaN(want) != (got.Verdict == frame.Undecided) || !math.IsNaN(want) && (got.Number == nil || math.Abs(*got.Number-want) > 1e-6) {
		r.Errorf("%s: want %g, got %s", program, want, got.Text)
	}
}

func (r referee) verdict(program string, want frame.Verdict) {
	r.Helper()
	if got := ask(r, r.planner, program, r.now, plan.Asker{}); got.Verdict != want {
		r.Errorf("%s: want %s, got %s", program, want, got.Text)
	}
	r.verdicts[want]++
}

func (r referee) atNow(place string) {
	at, first := "filter_location["+place+"] ", func(l log) float64 { return l.minutes[0] }
	logs := r.logs(place, "temperature", r.now, r.now)
	r.value(at+"filter_sensor[temperature] in_unit[°C]", mean(heard(logs, first))/10)
	truth := across(each(logs, log.hot), agreed)[0]
	want := frame.Undecided
	if truth == 0 || truth == 1 {
		want = []frame.Verdict{frame.No, frame.Yes}[int(truth)]
	}
	r.verdict(at+"filter_sensor[temperature] above[68 °F]", want)
	r.verdict(at+"filter_sensor[hot]", want)
	people, rooms := overRooms(r.logs(place, "occupancy", r.now, r.now), first)
	if rooms < len(r.rooms[place]) {
		people = math.NaN()
	}
	r.value(at+"filter_sensor[occupancy] total", people)
}

func (r referee) temperatures(place, when string, from, to time.Time) {
	logs := r.logs(place, "temperature", from, to)
	at := fmt.Sprintf("filter_location[%s] filter_sensor[temperature] filter_time[%s] ", place, when)
	all, hot := each(logs, func(l log) minutes { return l.minutes }), each(logs, log.hot)
	pooled := slices.Sorted(slices.Values(slices.Concat(each(logs, log.known)...)))
	if len(pooled) == 0 {
		r.value(at+"max", math.NaN())
		return
	}
	r.value(at+"max in_unit[°C]", slices.Max(pooled)/10)
	r.value(at+"in_unit[°C] median", pooled[(len(pooled)-1)/2]/10)
	r.value(at+"in_unit[°F] range", (slices.Max(pooled)-pooled[0])*0.18)
	r.value(at+"mean in_unit[°C]", mean(heard(logs, func(l log) float64 { return mean(l.known()) }))/10)
	r.value(at+"in_unit[°C] on_average min", slices.Min(across(all, mean).known())/10)
	rooms := each(logs, func(l log) string { return l.Place })
	r.verdict(at+"above[20 °C] ever", everAt(hot, rooms))
	r.verdict(at+"above[20 °C] anywhere ever", everAt(hot, each(logs, func(l log) string { return l.ID })))
	cool := each(logs, func(l log) minutes { return across([]minutes{l.hot()}, func(v []float64) float64 { return 1 - v[0] }) })
	r.verdict(at+"above[20 °C] always not", everAt(cool, rooms))
	together := across(hot, agreed)
	virtual := fmt.Sprintf("filter_location[%s] filter_sensor[hot] filter_time[%s] is[hot] ", place, when)
	r.verdict(virtual+"ever", everAt([]minutes{together}, []string{place}))
	for program, truths := range map[string]minutes{at + "above[20 °C] duration": together, virtual + "duration": together, at + "above[20 °C] anywhere duration": across(hot, slices.Max)} {
		if held := count(truths.known(), 1); held == 0 && slices.Contains(truths.known(), unclear) {
			r.value(program, math.NaN())
		} else if held > 0 || !slices.ContainsFunc(hot, func(m minutes) bool { return len(m.known()) == 0 }) {
			r.value(program, 60*held)
		}
	}
}

func (r referee) otherKinds(place, when string, from, to time.Time) {
	at := func(quantity string) string {
		return fmt.Sprintf("filter_location[%s] filter_sensor[%s] filter_time[%s] ", place, quantity, when)
	}
	// taken lists a sensor's readings after one time, and up to another.
	taken := func(l log, after, upTo time.Time) (values []float64) {
		for _, reading := range r.readings[l.ID] {
			if reading.Time > sensors.At(after) && reading.Time <= sensors.At(upTo) {
				values = append(values, reading.Value)
			}
		}
		return values
	}
	used, rooms := overRooms(r.logs(place, "energy", from, to), func(l log) (used float64) {
		values := slices.DeleteFunc(append([]float64{l.minutes[0]}, taken(l, from, to)...), math.IsNaN)
		for k := 1; k < len(values); k++ {
			if used += values[k]; values[k] >= values[k-1] {
				used -= values[k-1]
			}
		}
		return used
	})
	if rooms > 0 {
		r.value(at("energy")+"total", used)
	}
	r.value(at("rain")+"total", mean(heard(r.logs(place, "rain", from, to), func(l log) float64 { return sum(taken(l, from.Add(-time.Second), to.Add(-time.Second))) })))
	r.value(at("door")+"total", 60*mean(heard(r.logs(place, "door", from, to), func(l log) float64 { return sum(l.known()) })))
	direction := func(degrees []float64) float64 {
		var east, north float64
		for _, d := range degrees {
			east, north = east+math.Sin(d*math.Pi/180), north+math.Cos(d*math.Pi/180)
		}
		return math.Mod(math.Atan2(east, north)*180/math.Pi+360, 360)
	}
	if bearings := heard(r.logs(place, "wind direction", from, to), func(l log) float64 { return direction(l.known()) }); len(bearings) > 0 {
		r.value(at("wind direction")+"mean", direction(bearings))
	}
}

func (r referee) ranking(when string, from, to time.Time) {
	var winners []string
	most := math.Inf(-1)
	for _, room := range r.rooms["Town"] {
		if peaks := heard(r.logs(room, "occupancy", from, to), func(l log) float64 { return slices.Max(l.known()) }); len(peaks) > 0 && slices.Max(peaks) > most {
			winners, most = []string{room}, slices.Max(peaks)
		} else if len(peaks) > 0 && slices.Max(peaks) == most {
			winners = append(winners, room)
		}
	}
	program := "filter_sensor[occupancy] filter_time[" + when + "] max rank_highest"
	if got := ask(r, r.planner, program, r.now, plan.Asker{}); !slices.Equal(got.Places, winners) {
		r.Errorf("%s: want %v, got %s", program, winners, got.Text)
	}
}

func TestATownAgainstNaiveReference(t *testing.T) {
	verdicts := map[frame.Verdict]int{}
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			town := randomTown(rand.New(rand.NewPCG(seed, 3)))
			r := referee{t, town, town.planner(), verdicts}
			ago := func(text string) time.Time { return town.now.Add(-must(time.ParseDuration(text))) }
			for when, span := range map[string][2]time.Time{
				"today":             {ago("14h"), town.now}, // it is 15:00, but an hour was skipped
				"today 01:03-05:07": {ago("12h57m"), ago("9h53m")},
				"today 13:05-20:00": {ago("1h55m"), town.now},
			} {
				for place := range town.rooms {
					r.temperatures(place, when, span[0], span[1])
					r.otherKinds(place, when, span[0], span[1])
				}
				r.ranking(when, span[0], span[1])
			}
			for place := range town.rooms {
				r.atNow(place)
			}
		})
	}
	for _, verdict := range []frame.Verdict{frame.Yes, frame.No, frame.Undecided} {
		if verdicts[verdict] < 100 {
			t.Errorf("only %d cases were %s", verdicts[verdict], verdict)
		}
	}
}
