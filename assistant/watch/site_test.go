package watch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"askcity/internal/fixture"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/importer"
	"askcity/sensors/site"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func openBoard(tb testing.TB, path, configDir string) (*site.Site, *Board) {
	s, err := site.Open(path, site.Options{ConfigDir: configDir, Now: time.Now})
	check(tb, err)
	tb.Cleanup(func() { s.Close() })
	local := source.Local(s.History())
	return s, NewBoard(Config{Catalogue: s.Catalogue, Source: local, Planner: planner.New(s.Catalogue, local), DB: s.DB})
}

func collector(alerts *[]Alert) Courier {
	return Courier{
		Access: func(context.Context, Watch) (plan.Asker, bool, error) { return plan.Asker{}, true, nil },
		Send:   func(_ context.Context, alert Alert) error { *alerts = append(*alerts, alert); return nil },
	}
}

func TestDemoWatchesFireFromTheSimulation(t *testing.T) {
	configDir := t.TempDir()
	_, board := openBoard(t, "demo", configDir)
	program, err := divs.Parse("filter_location[Malmö University] filter_sensor[occupancy] above[20]")
	check(t, err)
	night := time.Date(2026, 3, 17, 2, 0, 0, 0, time.UTC)
	_, err = board.Add(t.Context(), Watch{Program: program}, plan.Asker{}, night)
	check(t, err)

	_, board = openBoard(t, "demo", configDir)
	var alerts []Alert
	later := func() time.Time { return night.AddDate(0, 0, 3) }
	check(t, board.Check(t.Context(), "", later()))
	check(t, board.Deliver(t.Context(), collector(&alerts), later))
	alerts = slices.DeleteFunc(alerts, func(a Alert) bool { return a.Kind != Fired })
	if len(alerts) < 2 || slices.ContainsFunc(alerts, func(a Alert) bool { return a.Answer.Verdict != frame.Yes }) {
		t.Errorf("three working days gave %+v", alerts)
	}
}

// BenchmarkAarhusFeed stores the city's readings tick by tick in a site with 1,000 watches. One
// operation is a tick of five minutes: storing it, two checks, and wording and sending its alerts.
func BenchmarkAarhusFeed(b *testing.B) {
	const tick, watches = 5 * time.Minute, 1000
	ctx := b.Context()
	zone, err := time.LoadLocation("Europe/Copenhagen")
	check(b, err)
	archivePath, livePath := filepath.Join(b.TempDir(), "archive"), filepath.Join(b.TempDir(), "live")
	_, err = importer.Import(ctx, archivePath, []string{fixture.Aarhus(b)}, importer.Options{Format: importer.CityPulse, Zone: zone})
	check(b, err)
	archive, _ := openBoard(b, archivePath, "")
	city, err := archive.Catalogue()
	check(b, err)
	creation, err := site.BeginImport(ctx, livePath, site.ImportOptions{Zone: zone})
	check(b, err)
	check(b, creation.AddPlaces(city.Places...))
	check(b, creation.AddSensors(city.Sensors...))
	check(b, creation.Commit())
	live, board := openBoard(b, livePath, "")

	var ids []string
	for _, sensor := range city.Sensors {
		ids = append(ids, sensor.ID)
	}
	now := time.Date(2014, 8, 18, 6, 0, 0, 0, zone) // a Monday, before the rush
	next := func(length time.Duration) (batch sensors.Batch) {
		span := sensors.Span{Start: sensors.At(now) + 1, End: sensors.At(now.Add(length)) + 1}
		check(b, archive.Scan(ctx, ids, span, func(series sensors.Series) error {
			for i, at := range series.Times {
				batch.Samples = append(batch.Samples, sensors.Sample{Sensor: series.Sensor, Reading: sensors.Reading{Time: at, Value: series.Values[i]}})
			}
			return nil
		}))
		now = now.Add(length)
		return batch
	}
	check(b, live.Append(ctx, next(time.Hour)))

	kinds := [][2]string{{"traffic speed", "below[30]"}, {"ozone", "above[120] sustained[10m]"}, {"traffic speed", "below[45] sustained[30m]"}}
	for i := range watches {
		kind := kinds[i%len(kinds)]
		all := city.SensorsOf(kind[0])
		program, err := divs.Parse(fmt.Sprintf("%s filter_sensor[%s] %s", divs.NewCall("filter_location", all[i%len(all)].Place), kind[0], kind[1]))
		check(b, err)
		_, err = board.Add(ctx, Watch{Owner: Owner{ID: fmt.Sprint(i / 10)}, Program: program}, plan.Asker{}, now)
		check(b, err)
	}

	var alerts []Alert
	for b.Loop() {
		b.StopTimer()
		batch := next(tick)
		b.StartTimer()
		check(b, live.Append(ctx, batch))
		check(b, board.Check(ctx, "", now))
		check(b, board.Deliver(ctx, collector(&alerts), func() time.Time { return now }))
		check(b, board.Check(ctx, "", now.Add(tick/2)))
	}
	if len(alerts) == 0 {
		b.Fatal("no watch fired")
	}
	b.ReportMetric(float64(b.N)*tick.Seconds()/b.Elapsed().Seconds(), "x-real-time")
	b.ReportMetric(float64(len(alerts))/float64(b.N), "alerts/op")
}
