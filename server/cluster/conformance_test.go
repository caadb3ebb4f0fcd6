package cluster

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/zstd"
	"github.com/nats-io/nats-server/v2/server"

	"askcity/internal/natsserver"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/historytest"
)

// through is a History whose readings come by way of a Source. Frames and the extent never
// leave a site, so they are the site's own.
type through struct {
	sensors.History
	source source.Source
}

func each[T any](ctx context.Context, h through, request source.Request, pick func(source.Result) T) (all []T, err error) {
	results, err := h.source.Fetch(ctx, request)
	for _, result := range results {
		all = append(all, pick(result))
	}
	return all, err
}

func (h through) Latest(ctx context.Context, ids []string, at sensors.Time) ([]sensors.Piece, error) {
	query := sensors.Query{Sensors: ids, Span: sensors.Span{Start: at, End: at}, Now: at}
	return each(ctx, h, source.Request{Op: source.Latest, Query: query}, func(r source.Result) sensors.Piece { return r.Latest })
}

func (h through) Summarise(ctx context.Context, query sensors.Query) ([]sensors.Summary, error) {
	return each(ctx, h, source.Request{Op: source.Summary, Query: query}, func(r source.Result) sensors.Summary { return r.Summary })
}

func (h through) Pieces(ctx context.Context, query sensors.Query) ([][]sensors.Piece, error) {
	return each(ctx, h, source.Request{Op: source.Pieces, Query: query}, func(r source.Result) []sensors.Piece { return r.Pieces })
}

// spread deals a catalogue's sensors out to three nodes. The server takes only small messages,
// so that long replies come in shares.
func spread(t *testing.T, whole *sensors.Catalogue, history sensors.History) *City {
	url := natsserver.Start(t, &server.Options{MaxPayload: 16 << 10}).ClientURL()
	for n := range 3 {
		part := &sensors.Catalogue{Zone: whole.Zone, Places: whole.Places}
		for i := n; i < len(whole.Sensors); i += 3 {
			part.Sensors = append(part.Sensors, whole.Sensors[i])
		}
		startNode(t, url, inMemory(fmt.Sprint("n", n), Settings{PersonalData: true}, part, history))
	}
	return openCity(t, url, patient)
}

func TestLocalAndRemoteSitesConform(t *testing.T) {
	t.Run("local", func(t *testing.T) {
		historytest.Run(t, func(t *testing.T, c *sensors.Catalogue, series []sensors.Series) sensors.History {
			history := historytest.InMemory(t, c, series)
			return through{history, source.Local(history)}
		})
	})
	t.Run("remote", func(t *testing.T) {
		historytest.Run(t, func(t *testing.T, c *sensors.Catalogue, series []sensors.Series) sensors.History {
			c.Sensors = append(c.Sensors, sensors.Sensor{ID: "none", Place: "Lab", Quantity: "noise"}) // a city has no results for strangers
			history := historytest.InMemory(t, c, series)
			city := spread(t, c, history)
			compareOperations(t, c, source.Local(history), city, series[0].Times[0])
			return through{history, city}
		})
	})
}

// compareOperations wants the very same results, to the bit, from every operation.
func compareOperations(t *testing.T, c *sensors.Catalogue, local, remote source.Source, start sensors.Time) {
	request := source.Request{Points: 40}
	var ranges []frame.Range
	for i, sensor := range c.Sensors {
		request.Sensors = append(request.Sensors, sensor.ID)
		ranges = append(ranges, frame.Range{Low: new(float64(i % 2 * 15)), OpenLow: true, Margin: float64(i%3) / 2})
	}
	compare := func() {
		want, wantErr := local.Fetch(t.Context(), request)
		got, err := remote.Fetch(t.Context(), request)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%s gave %v, want %v", request.Op, err, wantErr)
		}
		if !reflect.DeepEqual(want, got) {
			if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s of %+v for %+v: %s", request.Op, request.Objects, request.Reduction, diff)
			}
		}
	}
	for _, request.Objects = range []*source.Filter{nil, {Kind: "vehicle", Plates: true}, {Kind: "car", Without: []string{"parked"}}} {
		for _, from := range []time.Duration{0, 115 * time.Minute} { // when a sensor is unavailable
			request.Span, request.Now, request.Ranges = sensors.Span{Start: start.Add(from), End: start.Add(9 * time.Hour)}, sensors.Forever, ranges
			for _, request.Op = range []source.Op{source.Latest, source.Earliest, source.Summary, source.Runs, source.Gaps, source.Line, source.Pieces, source.Sightings} {
				compare()
			}
			request.Op = source.Tallies
			span, whole := request.Span, []sensors.Span{request.Span}
			broken := frame.Subtract(whole, []sensors.Span{{Start: start.Add(3 * time.Hour), End: start.Add(270 * time.Minute)}})
			for _, request.Axis = range []*frame.Axis{frame.NewAxis(span, whole, "", time.UTC), frame.NewAxis(span, broken, frame.Hour, time.UTC), frame.NewAxis(span, nil, frame.Day, time.UTC)} {
				for _, op := range []frame.Op{frame.Mean, frame.Percentile, frame.Bearing, frame.Spread, frame.Loudness, frame.Nearest, frame.Duration} {
					if request.Reduction, request.Ranges = (frame.Reduction{Op: op, Of: 50}), nil; op.OfTruths() {
						request.Ranges = ranges
					}
					compare()
				}
			}
		}
	}
}

func TestARequestForVeryManySensorsIsSplit(t *testing.T) {
	var temperatures []any
	for i := range 2*MaxAsked + 1 {
		temperatures = append(temperatures, fmt.Sprint("Room ", i), i)
	}
	url := startNATS(t)
	startNode(t, url, roomsNode("a", "", temperatures...))
	expect(t, openCity(t, url, patient), "filter_sensor[temperature] rank_highest", "", fmt.Sprint("Room ", 2*MaxAsked))
}

func TestANodeRefusesWhatItCannotRead(t *testing.T) {
	url := startNATS(t)
	startNode(t, url, roomsNode("a", "", "Lab", 20))
	conn := connect(t, url)
	encoded := func(request source.Request) []byte {
		data, err := encode(call{Request: request})
		check(t, err)
		return data
	}
	tooMany := sensors.Query{Sensors: slices.Repeat([]string{"lab"}, MaxAsked+1)}
	for _, request := range [][]byte{nil, []byte("how warm is it?"), {Format, 1, 2, 3}, encoded(source.Request{Op: "shred"}),
		encoded(source.Request{Op: source.Latest, Query: sensors.Query{Sensors: []string{strings.Repeat("x", MaxCallBytes)}}}), encoded(source.Request{Op: source.Latest, Query: tooMany})} {
		data, err := roundTrip(t.Context(), conn, fetchPrefix+"a", request)
		check(t, err)
		var answer reply
		if check(t, decode(data, &answer)); answer.Refusal != "could not read the request" {
			t.Errorf("%.20q gave %+v", request, answer)
		}
	}
}

func TestMessagesPastTheLimitAreRefused(t *testing.T) {
	header, err := (&zstd.Header{HasFCS: true, FrameContentSize: MaxMessageBytes + 1, WindowSize: 1 << 20}).AppendTo([]byte{Format, 1})
	check(t, err)
	frame := compressor().EncodeAll(make([]byte, 1<<20), nil)
	for _, message := range [][]byte{header, append([]byte{Format, 1}, slices.Repeat(frame, MaxMessageBytes>>20+1)...)} {
		if err := decode(message, &reply{}); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("a message that expands past the limit gave %v", err)
		}
	}
}

func FuzzListing(f *testing.F) {
	catalogue, _ := rooms("Lab", 20, "Gym", 21)
	catalogue.Virtuals = []sensors.Virtual{{Name: "snug", Program: "filter_sensor[temperature] above[20]"}}
	seed, err := encode(newListing("a", Settings{Part: "a"}, catalogue))
	check(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if l, err := readListing("a", data); err == nil {
			a := merge([]*listing{l, newListing("b", Settings{Part: "b"}, catalogue)}, nil)
			if len(a.routes) != len(a.catalogue.Sensors) {
				t.Errorf("%d sensors have %d routes", len(a.catalogue.Sensors), len(a.routes))
			}
		}
	})
}
