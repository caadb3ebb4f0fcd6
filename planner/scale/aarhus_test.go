// Package scale_test holds the planner to its speed and its memory on stores of a real size.
package scale_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"askcity/assistant/say"
	"askcity/internal/fixture"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors/importer"
	"askcity/sensors/site"
	"askcity/sensors/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const september = "t >= '2014-09-01' AND t < '2014-10-01'"

// analyses are an analyst's questions about every road. Each row of the SQL is a road, its period
// if there are several, and the value.
var analyses = []struct{ name, program, sql string }{
	{"daily_means", "filter_sensor[ozone] filter_time[2014-09] per[day] mean each",
		"SELECT road, t::DATE, avg(ozone) FROM pollution WHERE " + september + " GROUP BY ALL"},
	{"days_over", "filter_sensor[no2] filter_time[2014-09] per[day] mean above[120] count_periods each",
		"SELECT road, count_if(mean > 120) FROM (SELECT road, t::DATE, avg(no2) AS mean FROM pollution WHERE " + september + " GROUP BY ALL) GROUP BY road"},
	{"mean_daily_peak", "filter_sensor[so2] filter_time[2014-09] per[day] max mean each",
		"SELECT road, avg(peak) FROM (SELECT road, t::DATE, max(so2) AS peak FROM pollution WHERE " + september + " GROUP BY ALL) GROUP BY road"},
	{"8_hour_means", "filter_sensor[ozone] filter_time[2014-09] rolling[8h] max each",
		`SELECT road, max(mean) FROM (SELECT road, t, avg(ozone) OVER (PARTITION BY road ORDER BY t ROWS 95 PRECEDING) AS mean
		FROM pollution WHERE t >= '2014-08-31 16:00' AND t < '2014-10-01') WHERE t >= '2014-09-01' GROUP BY road`},
	{"weekday_share", "filter_sensor[particulate matter] filter_time[2014-09] filter_time[every weekday] above[150] share each",
		"SELECT road, 100 * avg((pm > 150)::INTEGER) FROM pollution WHERE " + september + " AND isodow(t) <= 5 GROUP BY road"},
	{"mean_while", "filter_sensor[no2] filter_time[2014-09] fork filter_sensor[ozone] above[150] union while mean each",
		"SELECT road, avg(no2) FROM pollution WHERE " + september + " AND ozone > 150 GROUP BY road"},
	{"hour_profile", "filter_sensor[traffic speed] filter_time[2014-09] per[hour_of_day] mean each",
		"SELECT road, hour(t), avg(speed) FROM traffic WHERE " + september + " GROUP BY ALL"},
	{"weekday_profile", "filter_sensor[co] filter_time[2014-09] per[weekday] mean each",
		"SELECT road, isodow(t), avg(co) FROM pollution WHERE " + september + " GROUP BY ALL"},
	{"correlation", "filter_sensor[ozone] filter_time[2014-09] fork filter_sensor[no2] union correlation each",
		"SELECT road, corr(ozone, no2) FROM pollution WHERE " + september + " GROUP BY road"},
	{"traffic_correlation", "filter_sensor[traffic speed] filter_time[2014-09] fork filter_sensor[no2] union correlation each",
		"SELECT road, corr(speed, no2) FROM traffic JOIN pollution USING (road, t) WHERE " + september + " GROUP BY road"},
}

var afterAarhus = time.Date(2014, 10, 2, 12, 0, 0, 0, time.UTC)

func open(tb testing.TB, dir string) *planner.Planner {
	s := must(site.Open(dir, site.Options{Now: time.Now}))
	tb.Cleanup(func() { s.Close() })
	return planner.New(s.Catalogue, source.Local(s.History()))
}

// aarhusSite imports the data set, unless ASKCITY_AARHUS_SITE names a site that has it already.
func aarhusSite(tb testing.TB) string {
	dir := os.Getenv("ASKCITY_AARHUS_SITE")
	if dir == "" {
		dir = filepath.Join(tb.TempDir(), "aarhus")
		must(importer.Import(tb.Context(), dir, []string{fixture.Aarhus(tb)}, importer.Options{}))
	}
	return dir
}

// holdingFor opens a site in which all readings hold for one time. By default a road that reports seldom
// at night has them hold for longer then.
func holdingFor(tb testing.TB, dir string, hold time.Duration) *planner.Planner {
	p, database, rules := open(tb, dir), must(store.Open(filepath.Join(dir, site.DatabaseFile))), map[string]store.Rule{}
	tb.Cleanup(func() { database.Close() })
	for _, sensor := range must(p.Catalogue()).Sensors {
		rules[sensor.ID] = store.Rule{StaleAfter: hold}
	}
	p.Source = source.Local(store.History{Store: database, Rules: func() (map[string]store.Rule, error) { return rules, nil }})
	return p
}

// periodInSQL names a bucket as the analyses' SQL does.
func periodInSQL(period frame.Period, start time.Time) string {
	switch period {
	case frame.Day:
		return start.Format(time.DateOnly)
	case frame.HourOfDay:
		return fmt.Sprint(start.Hour())
	case frame.Weekday:
		return fmt.Sprint((int(start.Weekday())+6)%7 + 1)
	}
	return ""
}

type roadPeriod struct{ road, period string }

// figures returns the values that a result has.
func figures(result *exec.Result) map[roadPeriod]float64 {
	found, f := map[roadPeriod]float64{}, result.Step(result.Root).Frame
	for i, row := range result.Root.Head().Rows {
		road, _, _ := strings.Cut(row.Sensors[0].ID, "/")
		for b, c := range f.Row(i) {
			if c.Known() {
				found[roadPeriod{road, periodInSQL(f.Axis.Period, f.Axis.Buckets[b].Start.In(result.Now.Location()))}] = c.Value
			}
		}
	}
	return found
}

func (r duckReply) figures() map[roadPeriod]float64 {
	found := map[roadPeriod]float64{}
	for _, row := range r.Rows {
		key := roadPeriod{road: fmt.Sprint(row[0])}
		if len(row) == 3 {
			key.period = fmt.Sprint(row[1])
		}
		if value, ok := row[len(row)-1].(float64); ok {
			found[key] = value
		}
	}
	return found
}

func TestAnalysesAgreeWithDuckDB(t *testing.T) {
	duck, p := aarhusInDuckDB(t), holdingFor(t, aarhusSite(t), 15*time.Minute)
	duck.run(t, holdReadings)
	for _, a := range analyses {
		t.Run(a.name, func(t *testing.T) {
			got, want := figures(must(p.Run(t.Context(), must(divs.Parse(a.program)), afterAarhus, plan.Asker{}))), duck.run(t, a.sql).figures()
			if len(want) < 400 {
				t.Fatalf("DuckDB gives only %d figures", len(want))
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-10, 1e-9)); diff != "" {
				t.Errorf("of %d figures, DuckDB's (-) and ours (+) differ:\n%.2000s", len(want), diff)
			}
		})
	}
}

func processorSeconds() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkAnalysesBesideDuckDB times each analysis, warm, from its program to its worded answer. The two
// sides take turns, and each one's median counts. Run it with -benchtime 1x.
func BenchmarkAnalysesBesideDuckDB(b *testing.B) {
	const turns = 21
	duck, p := aarhusInDuckDB(b), open(b, aarhusSite(b))
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	var ratios []float64
	for _, a := range analyses {
		b.Run(a.name, func(b *testing.B) {
			var ours, ourCPU, theirs, theirCPU []float64
			for b.Loop() {
				for range turns {
					start, cpu := time.Now(), processorSeconds()
					must(say.Ask(b.Context(), p, must(divs.Parse(a.program)), afterAarhus, plan.Asker{}))
					ours, ourCPU = append(ours, time.Since(start).Seconds()), append(ourCPU, processorSeconds()-cpu)
					reply := duck.run(b, a.sql)
					theirs, theirCPU = append(theirs, reply.Seconds), append(theirCPU, reply.CPU)
				}
			}
			ratios = append(ratios, median(ours)/median(theirs))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*median(ours), "ms")
			b.ReportMetric(1000*median(theirs), "duckdb-ms")
			b.ReportMetric(median(ours)/median(theirs), "of-duckdb")
			b.ReportMetric(slices.Min(ours)/slices.Min(theirs), "of-duckdb-at-best") // which a busy machine moves least
			b.ReportMetric(median(ourCPU)/median(theirCPU), "of-duckdb-cpu")
		})
	}
	b.Run("all", func(b *testing.B) {
		var logs, worst float64
		for _, ratio := range ratios {
			logs, worst = logs+math.Log(ratio), max(worst, ratio)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(logs/float64(len(ratios))), "geomean-of-duckdb")
		b.ReportMetric(worst, "worst-of-duckdb")
	})
}
