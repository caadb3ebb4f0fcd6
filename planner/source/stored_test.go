package source_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/site"
)

// storedSite has sensors of several blocks each, with from 2 to 2¹⁸ values. Two in three have gaps and
// outages. The rest have none, and change level so seldom that some blocks lie on one side of a range.
func storedSite(t *testing.T) (history sensors.History, ids []string) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, random := filepath.Join(t.TempDir(), "site"), rand.New(rand.NewPCG(2, 2))
	imp, err := site.BeginImport(t.Context(), dir, site.ImportOptions{Zone: time.UTC})
	check(err)
	for i := range 18 {
		series := sensors.Series{Sensor: fmt.Sprint("s", i)}
		for at := minute; at < 5000*minute; at += minute {
			value := float64(random.IntN(2<<i)) / float64(int(1)<<i)
			switch {
			case i%3 == 2:
				value = value/8 + float64(at/(sensors.Time(200*i)*minute)%3)
			case random.IntN(500) == 0:
				value = math.NaN()
			case random.IntN(50) == 0:
				at += 9 * minute
			}
			series.Times, series.Values = append(series.Times, at), append(series.Values, value)
		}
		check(imp.AddSensors(sensors.Sensor{ID: series.Sensor, Place: "Lab", Quantity: "level"}))
		_, err := imp.Write(series)
		check(err)
		ids = append(ids, series.Sensor)
	}
	check(imp.Commit())
	s, err := site.Open(dir, site.Options{Now: time.Now})
	check(err)
	t.Cleanup(func() { s.Close() })
	return s.History(), ids
}

var storedSpans = []sensors.Span{{End: 6000 * minute}, {Start: 777*minute + 1, End: 3000 * minute}, {Start: 90 * minute, End: 90*minute + 1}}

// storedRequest asks for a span by the hour, against ranges that some readings lie just on.
func storedRequest(ids []string, span sensors.Span) source.Request {
	request := source.Request{Query: sensors.Query{Sensors: ids, Span: span, Now: 4900 * minute}, Reduction: frame.Reduction{Op: frame.Percentile, Of: 50}}
	request.Axis = frame.NewAxis(span, []sensors.Span{span}, frame.Hour, time.UTC)
	for i := range ids {
		request.Ranges = append(request.Ranges, frame.Range{Low: new(0.5), OpenLow: i%2 == 0, High: new(1.5), OpenHigh: i%5 == 0, Margin: float64(i%4/3) / 4})
	}
	return request
}

// The store streams blocks, joins readings, fills an arena and recodes the blocks that it keeps. None of it may show.
func TestTheStoresShortCutsChangeNothing(t *testing.T) {
	history, ids := storedSite(t)
	quick, plain, arena := source.Local(history), source.Local(struct{ sensors.History }{history}), new(sensors.Arena)
	for _, span := range storedSpans {
		request := storedRequest(ids, span)
		for _, request.Op = range []source.Op{source.Pieces, source.Tallies, source.Runs, source.Gaps} {
			request.Arena = nil
			want := fetch(t, plain, request)
			for _, request.Arena = range []*sensors.Arena{nil, arena, arena} {
				arena.Reset()
				if got := fetch(t, quick, request); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s over %v: %s", request.Op, span, cmp.Diff(want, got, cmpopts.EquateEmpty()))
				}
			}
		}
	}
}

// TestStoredTalliesAgreeWithThePieces holds the one-pass reductions to plain sums over the pieces.
func TestStoredTalliesAgreeWithThePieces(t *testing.T) {
	history, ids := storedSite(t)
	type sums struct {
		Covered, Holds, Fails sensors.Time
		Integral, Sum         float64
		Min, Max, Median      float64
	}
	for _, span := range storedSpans {
		request := storedRequest(ids, span)
		request.Op = source.Pieces
		lines := fetch(t, source.Local(history), request)
		request.Op = source.Tallies
		for i, result := range fetch(t, source.Local(history), request) {
			for _, s := range request.Axis.Stretches {
				want := sums{Min: math.Inf(1), Max: math.Inf(-1)}
				var weights []frame.Weight
				for _, p := range lines[i].Pieces {
					lasts := min(p.Until, s.End) - max(p.From, s.Start)
					if lasts < 0 || lasts == 0 && p.From < p.Until { // a reading taken at now has no length
						continue
					}
					want.Covered, want.Integral = want.Covered+lasts, want.Integral+p.Value*float64(lasts)
					want.Min, want.Max, weights = min(want.Min, p.Value), max(want.Max, p.Value), append(weights, frame.Weight{Value: p.Value, Time: lasts})
					if p.Time >= s.Start {
						want.Sum += p.Value
					}
					switch request.Ranges[i].Truth(p.Value) {
					case frame.True:
						want.Holds += lasts
					case frame.False:
						want.Fails += lasts
					}
				}
				tally := result.Tallies[s.Bucket]
				if tally.Covered+want.Covered == 0 {
					continue
				}
				want.Median = frame.Quantile(weights, 50)
				got := sums{tally.Covered, tally.Spells.Holds.Time, tally.Spells.Fails.Time, tally.Integral, tally.Sum, tally.Min.Value, tally.Max.Value, tally.Weights[0].Value}
				if got != want {
					t.Fatalf("%s over %v: got %+v, want %+v", ids[i], s.Span, got, want)
				}
			}
		}
	}
}
