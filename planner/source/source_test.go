package source_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
)

const minute = sensors.Time(60_000)

// randomSite has more sensors than one batch takes, with gaps, each starting at its own time.
func randomSite() (source.Source, sensors.Query) {
	rng, history := rand.New(rand.NewPCG(1, 1)), sensors.NewMemory(&sensors.Catalogue{})
	query := sensors.Query{Span: sensors.Span{Start: 100 * minute, End: 900 * minute}, Now: 950 * minute}
	for i := range 200 {
		id := fmt.Sprint("s", i)
		query.Sensors = append(query.Sensors, id)
		for at := sensors.Time(1+5*i) * minute; at < 1000*minute; at += 5 * minute * sensors.Time(1+rng.IntN(20)/19*8) {
			history.Add(id, sensors.Reading{Time: at, Value: float64(rng.IntN(10))})
		}
	}
	return source.Local(history), query
}

func fetch(t *testing.T, s source.Source, request source.Request) []source.Result {
	t.Helper()
	results, err := s.Fetch(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestARequestCanBeSplit(t *testing.T) {
	s, query := randomSite()
	request := source.Request{Query: query, Points: 20, Reduction: frame.Reduction{Op: frame.Percentile, Of: 25}}
	request.Axis = frame.NewAxis(query.Span, []sensors.Span{query.Span}, frame.Hour, time.UTC)
	for i := range query.Sensors {
		request.Ranges = append(request.Ranges, frame.Range{Low: new(float64(i % 10)), Margin: float64(i % 2)})
	}
	for _, request.Op = range []source.Op{source.Latest, source.Earliest, source.Summary, source.Tallies, source.Runs, source.Gaps, source.Line, source.Pieces} {
		whole := fetch(t, s, request)
		some := []int{199, 3, 188, 130}
		for k, result := range fetch(t, s, request.Select(some)) {
			if diff := cmp.Diff(whole[some[k]], result); diff != "" {
				t.Errorf("%s of sensor %d: %s", request.Op, some[k], diff)
			}
		}
	}
}

func TestEarliestIsNotAfterNow(t *testing.T) {
	s, query := randomSite()
	for i, result := range fetch(t, s, source.Request{Op: source.Earliest, Query: query}) {
		want := sensors.Time(1+5*i) * minute
		if want > query.Now {
			want = 0
		}
		if result.Latest.Time != want {
			t.Errorf("sensor %d starts at %d, want %d", i, result.Latest.Time, want)
		}
	}
}

func TestALineKeepsItsPeaks(t *testing.T) {
	s, query := randomSite()
	summaries := fetch(t, s, source.Request{Op: source.Summary, Query: query})
	for i, result := range fetch(t, s, source.Request{Op: source.Line, Query: query, Points: 20}) {
		var values []float64
		reached := query.Span.Start
		for _, piece := range result.Pieces {
			if piece.From < reached || piece.Until < piece.From {
				t.Fatalf("sensor %d: pieces overlap: %v", i, result.Pieces)
			}
			values, reached = append(values, piece.Value), piece.Until
		}
		if summary := summaries[i].Summary; summary.Count > 0 && (len(values) > 20 || slices.Min(values) != summary.Min.Value || slices.Max(values) != summary.Max.Value) {
			t.Errorf("sensor %d: %v for readings from %g to %g", i, values, summary.Min.Value, summary.Max.Value)
		}
	}
}

func TestGapsAreTheLongest(t *testing.T) {
	s, query := randomSite()
	summaries := fetch(t, s, source.Request{Op: source.Summary, Query: query})
	for i, result := range fetch(t, s, source.Request{Op: source.Gaps, Query: query}) {
		var longest time.Duration
		for _, gap := range result.Gaps {
			longest = max(longest, gap.End.Sub(gap.Start))
		}
		if want := summaries[i].Summary.LongestGap; longest != want || len(result.Gaps) > frame.MaxGaps {
			t.Errorf("sensor %d: %v, whose longest should be %s", i, result.Gaps, want)
		}
	}
}

func TestPlatesStayAtTheSource(t *testing.T) {
	history := sensors.NewMemory(&sensors.Catalogue{})
	history.AddFrames("gate", sensors.Frame{Time: minute, Objects: []sensors.Object{{ID: "ABC 123", Kind: "taxi", Plate: "ABC 123"}}})
	for _, plates := range []bool{false, true} {
		query := sensors.Query{Sensors: []string{"gate"}, Span: sensors.Span{End: 2 * minute}, Now: 2 * minute}
		seen := fetch(t, source.Local(history), source.Request{Op: source.Sightings, Query: query, Objects: &source.Filter{Kind: "car", Plates: plates}})[0].Seen
		if len(seen) != 1 || strings.Contains(fmt.Sprint(seen), "ABC") != plates {
			t.Errorf("with plates %t: %v", plates, seen)
		}
	}
}

func TestBadRequestsAreErrors(t *testing.T) {
	s, query := randomSite()
	for _, op := range []source.Op{"shred", source.Tallies, source.Runs, source.Sightings} {
		if _, err := s.Fetch(t.Context(), source.Request{Op: op, Query: query}); err == nil {
			t.Errorf("%s with no arguments gave no error", op)
		}
	}
}
