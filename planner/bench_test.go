package planner_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/internal/fixture"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/importer"
	"askcity/sensors/site"
)

// aarhusQuestions are the kinds of question timed, each with its share of a hundred. ROAD, STREET
// and DAY are drawn at random.
var aarhusQuestions = []struct {
	name    string
	share   int
	program string
}{
	{"value", 20, "ROAD filter_sensor[traffic speed]"},
	{"street", 10, "STREET filter_sensor[traffic speed]"},
	{"threshold", 10, "ROAD filter_sensor[ozone] above[120]"},
	{"band", 5, "ROAD filter_sensor[traffic speed] is[bad]"},
	{"max", 10, "ROAD filter_sensor[ozone] DAY max"},
	{"mean_all", 4, "ROAD filter_sensor[no2] filter_time[all] mean"},
	{"median_month", 3, "ROAD filter_sensor[traffic speed] filter_time[past 30d] median"},
	{"ever", 7, "ROAD filter_sensor[ozone] DAY above[200]"},
	{"duration_week", 4, "ROAD filter_sensor[traffic speed] filter_time[past 7d] below[30] duration"},
	{"last_time", 3, "ROAD filter_sensor[ozone] above[210] last_time"},
	{"compare", 6, "STREET filter_sensor[traffic speed] DAY fork STREET filter_sensor[traffic speed] DAY union compare_lower"},
	{"and_ever", 3, "ROAD filter_sensor[ozone] above[150] fork ROAD filter_sensor[traffic speed] DAY below[40] union and ever"},
	{"which", 5, "filter_sensor[traffic speed] below[20] which"},
	{"rank", 4, "filter_kind[street] filter_sensor[traffic speed] rank_lowest"},
	{"rank_day", 2, "filter_sensor[no2] DAY max rank_highest top[3]"},
	{"rank_all", 1, "filter_sensor[ozone] filter_time[all] mean rank_highest"},
	{"which_ever_week", 1, "filter_sensor[ozone] filter_time[past 7d] above[214] ever which"},
	{"which_band", 1, "filter_sensor[traffic speed] is[bad] which"},
	{"health", 1, "health"},
	{"city_curve", 0, "filter_sensor[traffic speed] filter_time[past 7d] on_average max"},
	{"city_last_time", 0, "filter_location[Aarhus] filter_sensor[traffic speed] above[149] last_time"},
}

// openAarhus imports the data set, unless ASKCITY_AARHUS_SITE names a site that has it already.
func openAarhus(b *testing.B) (*planner.Planner, *sensors.Catalogue) {
	path := os.Getenv("ASKCITY_AARHUS_SITE")
	if path == "" {
		path = filepath.Join(b.TempDir(), "aarhus")
		if _, err := importer.Import(b.Context(), path, []string{fixture.Aarhus(b)}, importer.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	s := must(site.Open(path, site.Options{Now: time.Now}))
	b.Cleanup(func() { s.Close() })
	return planner.New(s.Catalogue, source.Local(s.History())), must(s.Catalogue())
}

// drawer returns what fills in a question's places and day.
func drawer(catalogue *sensors.Catalogue) func(template string) divs.Program {
	rng, roads := rand.New(rand.NewPCG(1, 1)), catalogue.SensorsOf("traffic speed")
	streets := slices.DeleteFunc(slices.Clone(catalogue.Places), func(p sensors.Place) bool { return p.Kind != "street" })
	return func(template string) divs.Program {
		template = strings.NewReplacer(
			"ROAD", divs.NewCall("filter_location", roads[rng.IntN(len(roads))].Place).String(),
			"DAY", fmt.Sprintf("filter_time[2014-09-%02d]", 1+rng.IntN(28))).Replace(template)
		for strings.Contains(template, "STREET") {
			template = strings.Replace(template, "STREET", divs.NewCall("filter_location", streets[rng.IntN(len(streets))].Name).String(), 1)
		}
		return must(divs.Parse(template))
	}
}

// BenchmarkAarhus times warm answers on 3,609 sensors and two months: each kind, a mix with its
// median and 99th percentile, and one round of 1,000 standing conditions.
func BenchmarkAarhus(b *testing.B) {
	p, catalogue := openAarhus(b)
	now, draw := time.Date(2014, 9, 30, 12, 2, 0, 0, catalogue.Zone), drawer(catalogue)
	run := func(b *testing.B, program divs.Program) {
		if answer, err := say.Ask(b.Context(), p, program, now, plan.Asker{}); err != nil || answer.Status != say.Answered {
			b.Fatal(program, answer.Text, err)
		}
	}
	measure := func(name string, templates []string) {
		b.Run(name, func(b *testing.B) {
			var programs []divs.Program
			for k := range max(20, 3*len(templates)) {
				programs = append(programs, draw(templates[k*37%len(templates)]))
				run(b, programs[k])
			}
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				run(b, programs[len(times)%len(programs)])
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
		})
	}
	var mix []string
	for _, q := range aarhusQuestions {
		measure(q.name, []string{q.program})
		mix = append(mix, slices.Repeat([]string{q.program}, q.share)...)
	}
	measure("mix", mix)
	b.Run("1000_watches", func(b *testing.B) {
		var watches []*planner.Standing
		for k := range 1000 {
			watches = append(watches, must(p.Stand(draw(fmt.Sprintf("ROAD filter_sensor[ozone] above[%d] %s", 100+k%50, []string{"", "sustained[10m]"}[k%2])), plan.Asker{})))
		}
		for b.Loop() {
			for _, watch := range watches {
				must(watch.Verdict(b.Context(), now))
			}
		}
	})
}
