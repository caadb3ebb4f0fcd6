package planner_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"askcity/planner"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/site"
)

// stored imports a town's readings into a site on disk, and returns its history.
func (t *town) stored(tb testing.TB) sensors.History {
	check := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	dir := filepath.Join(tb.TempDir(), "town")
	imp := must(site.BeginImport(tb.Context(), dir, site.ImportOptions{Zone: t.site.Zone}))
	defer imp.Rollback()
	check(imp.AddSensors(t.site.Sensors...))
	for id, readings := range t.readings {
		must(imp.Write(sensors.Series{
			Sensor: id, Times: mapped(readings, func(r sensors.Reading) sensors.Time { return r.Time }),
			Values: mapped(readings, func(r sensors.Reading) float64 { return r.Value }),
		}))
	}
	check(imp.Commit())
	s := must(site.Open(dir, site.Options{}))
	tb.Cleanup(func() { check(s.Close()) })
	return s.History()
}

func TestAStoredSiteAnswersAsOneInMemory(t *testing.T) {
	rng := rand.New(rand.NewPCG(*firstTown, 6))
	town := randomTown(rng, climate{})
	catalogue, a, numbers := town.catalogue(), newAuthor(town, rng), 0
	inMemory, onDisk := town.local(), planner.New(func() (*sensors.Catalogue, error) { return catalogue, nil }, source.Local(town.stored(t)))
	for k := range 300 {
		write := []func(*author, int) figures{(*author).number, (*author).verdict}[k%2]
		program := write(a.afresh(rng.Uint64()), k%3).text
		want, got := ask(t, inMemory, program, town.now, plan.Asker{}), ask(t, onDisk, program, town.now, plan.Asker{})
		if got.Verdict != want.Verdict || !same(numberOf(got), numberOf(want)) || !slices.EqualFunc(tabulated(got), tabulated(want), same) {
			t.Errorf("%s\nwant %s\n got %s", program, want.Text, got.Text)
		}
		if want.Number != nil {
			numbers++
		}
	}
	if numbers < 75 {
		t.Errorf("only %d answers had a number", numbers)
	}
}
