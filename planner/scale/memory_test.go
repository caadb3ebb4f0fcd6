package scale_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/site"
)

// longQuestions follow every reading of a SPAN. Each is also drawn.
var longQuestions = []struct{ name, program string }{
	{"ever_both", "filter_sensor[temperature] SPAN above[24] fork filter_sensor[co2] above[1100] union and ever"},
	{"mean", "filter_sensor[temperature] SPAN mean"},
	{"median", "filter_sensor[co2] SPAN median"},
	{"daily_peaks", "filter_sensor[temperature] SPAN per[day] max"},
	{"8_hour_mean", "filter_sensor[co2] SPAN rolling[8h] max"},
	{"7_day_mean", "filter_sensor[co2] SPAN rolling[168h] above[800] duration"},
	{"daily_medians", "filter_sensor[energy] dial SPAN per[day] median max"}, // no two readings are alike
	{"sustained", "filter_sensor[temperature] SPAN above[24] sustained[10m] ever"},
	{"meter_total", "filter_sensor[energy] SPAN total"},
	{"mean_while", "filter_sensor[co2] SPAN fork filter_sensor[temperature] above[24] union while mean"},
}

var endOfSeconds = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// siteOfSeconds makes a site whose three noisy sensors are read every second for some days.
func siteOfSeconds(tb testing.TB, days int) string {
	dir, random := filepath.Join(tb.TempDir(), "lab"), rand.New(rand.NewPCG(1, 1))
	imp := must(site.BeginImport(tb.Context(), dir, site.ImportOptions{Zone: time.UTC}))
	const day = 24 * 60 * 60
	wave := func(second int, period float64) float64 {
		return math.Sin(2 * math.Pi * float64(second) / day / period)
	}
	for _, s := range []struct {
		quantity, unit string
		at             func(second int) float64
	}{
		{"temperature", "°C", func(s int) float64 {
			return math.Round(2200+200*wave(s, 1)+100*wave(s, 9)+5*random.NormFloat64()) / 100
		}},
		{"co2", "ppm", func(s int) float64 { return math.Round(800 + 300*wave(s, 1) + 90*wave(s, 7) + 10*random.NormFloat64()) }},
		{"energy", "kWh", func(s int) float64 { return math.Round(3*float64(s)+random.Float64()) / 1000 }},
	} {
		must(0, imp.AddSensors(sensors.Sensor{ID: s.quantity, Place: "Lab", Quantity: s.quantity, Unit: s.unit}))
		for from := 0; from < days*day; from += 10 * day {
			series := sensors.Series{Sensor: s.quantity}
			for second := from; second < min(from+10*day, days*day); second++ {
				series.Times = append(series.Times, sensors.At(endOfSeconds)+sensors.Time(second-days*day)*1000)
				series.Values = append(series.Values, s.at(second))
			}
			must(imp.Write(series))
		}
	}
	must(0, imp.Commit())
	return dir
}

// A peak is the most memory that a process held, in megabytes. Resident is zero where /proc does not say.
type peak struct{ Heap, Resident float64 }

const siteVariable, programVariable = "ASKCITY_SCALE_SITE", "ASKCITY_SCALE_PROGRAM"

// TestMain answers one program in place of the tests, when peakOf asks it to.
func TestMain(m *testing.M) {
	if os.Getenv(programVariable) == "" {
		os.Exit(m.Run())
	}
	s, ctx := must(site.Open(os.Getenv(siteVariable), site.Options{Now: time.Now})), context.Background()
	result := must(planner.New(s.Catalogue, source.Local(s.History())).Run(ctx, must(divs.Parse(os.Getenv(programVariable))), endOfSeconds, plan.Asker{}))
	traces := result.Traces()
	must(0, result.Draw(ctx, traces))
	if cell := result.Cell(plan.Ref{Node: result.Root}); cell.Lacking() || len(traces) == 0 || len(traces[0].Pieces) == 0 {
		panic(fmt.Sprintf("the answer is %+v, with %d traces", cell, len(traces)))
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	var kilobytes float64
	status, _ := os.ReadFile("/proc/self/status")
	_, resident, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(resident, &kilobytes)
	must(0, json.NewEncoder(os.Stdout).Encode(peak{float64(heap.HeapSys) / 1e6, kilobytes * 1024 / 1e6}))
}

// peakOf answers and draws a question about the last days of a site, in a process of its own.
func peakOf(tb testing.TB, dir, program string, days int) (p peak) {
	tb.Helper()
	program = strings.ReplaceAll(program, "SPAN", fmt.Sprintf("filter_time[past %dd]", days))
	command := exec.CommandContext(tb.Context(), must(os.Executable()))
	command.Env, command.Stderr = append(os.Environ(), siteVariable+"="+dir, programVariable+"="+program, "GOMAXPROCS=2"), os.Stderr
	output, err := command.Output()
	if err != nil {
		tb.Fatalf("%s: %v", program, err)
	}
	must(0, json.Unmarshal(output, &p))
	return p
}

// The further 60 days have 5 million readings a sensor, which take 83 MB, or twice that as pieces.
func TestMemoryDoesNotFollowTheReadings(t *testing.T) {
	dir := siteOfSeconds(t, 70)
	for _, q := range longQuestions {
		if few, many := peakOf(t, dir, q.program, 10), peakOf(t, dir, q.program, 70); many.Heap > few.Heap+50 {
			t.Errorf("%s takes a heap of %.0f MB over 10 days, and %.0f MB over 70", q.name, few.Heap, many.Heap)
		}
	}
}

// unread is a source that fails a test if it is asked for more than first and last readings.
type unread struct {
	source.Source
	t *testing.T
}

func (u unread) Fetch(ctx context.Context, request source.Request) ([]source.Result, error) {
	if request.Op != source.Earliest && request.Op != source.Latest {
		u.t.Errorf("the source was asked for %s", request.Op)
	}
	return u.Source.Fetch(ctx, request)
}

func TestTooManyCellsAreRefusedBeforeReading(t *testing.T) {
	p := open(t, siteOfSeconds(t, 1))
	p.Source = unread{p.Source, t}
	for _, rest := range []string{"mean", "max mean", "mean above[24] count_periods", "mean rank_highest", "mean rolling[8h] max"} {
		program := "filter_sensor[temperature] filter_time[past 30000d] per[half_hour] " + rest
		_, err := p.Run(t.Context(), must(divs.Parse(program)), endOfSeconds, plan.Asker{})
		if refusal, ok := errors.AsType[*plan.Refusal](err); !ok || refusal.Code != plan.TooManyCells || !slices.Contains(refusal.Args, any(frame.Hour)) {
			t.Errorf("%s: got %v, want a refusal that offers hours", program, err)
		}
	}
}

// BenchmarkYearOfSeconds gives the peak memory of a process that answers and draws each question. Run it with -benchtime 1x.
func BenchmarkYearOfSeconds(b *testing.B) {
	dir := siteOfSeconds(b, 365)
	for _, q := range longQuestions {
		b.Run(q.name, func(b *testing.B) {
			var most float64
			for b.Loop() {
				most = max(most, peakOf(b, dir, q.program, 365).Resident)
			}
			b.ReportMetric(most, "peak-MB")
		})
	}
}
