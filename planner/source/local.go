package source

import (
	"context"
	"runtime"
	"time"

	"askcity/internal/parallel"
	"askcity/planner/frame"
	"askcity/sensors"
)

// How many sensors one goroutine takes: many where a summary answers, fewer where every reading
// is looked at, and few where frames or all of them are held in memory.
const (
	summaryBatch = 128
	streamBatch  = 8
	scanBatch    = 4
)

// Local returns the Source that reduces a History in this process.
func Local(history sensors.History) Source { return local{history} }

type local struct{ history sensors.History }

// A streamer is a History that can show a sensor's pieces a few at a time, in the same memory.
type streamer interface {
	StreamPieces(ctx context.Context, query sensors.Query, visit func(sensor int, pieces []sensors.Piece, last bool)) error
}

func (l local) Fetch(ctx context.Context, request Request) ([]Result, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	results := make([]Result, len(request.Sensors))
	fill, batch := l.filler(request)
	// Whoever gives an arena has bounded the readings, and shares out the work itself.
	if len(results) <= batch || request.Arena != nil {
		return results, fill(ctx, request, results)
	}
	if batch > scanBatch { // each call has a fixed cost, so make only enough to share the work evenly
		batch = max(batch, len(results)/(4*runtime.GOMAXPROCS(0))+1)
	}
	parts := (len(results) + batch - 1) / batch
	return results, parallel.Each(parts, func(i int) error {
		from, to, part := i*len(results)/parts, (i+1)*len(results)/parts, request
		if part.Sensors = request.Sensors[from:to]; request.Ranges != nil {
			part.Ranges = request.Ranges[from:to]
		}
		return fill(ctx, part, results[from:to])
	})
}

// filler returns what answers a request, and for how many sensors at a time.
func (l local) filler(request Request) (func(context.Context, Request, []Result) error, int) {
	_, streams := l.history.(streamer)
	switch op := request.Op; {
	case op == Latest:
		return l.latest, summaryBatch
	case op == Earliest:
		return l.earliest, len(request.Sensors)
	case op == Sightings:
		return l.sightings, scanBatch
	case op == Summary:
		return l.summarise, summaryBatch
	case request.Objects != nil:
	case op == Tallies && len(request.Axis.Stretches) == 1 && request.Ranges == nil && request.Reduction.Want() == frame.Want{}:
		return l.tallyOfSummary, summaryBatch
	case op == Pieces:
		return l.pieces, streamBatch
	case streams:
		return l.stream, streamBatch
	}
	return l.scan, scanBatch
}

func (l local) latest(ctx context.Context, request Request, results []Result) error {
	at := min(request.Span.Start, request.Now)
	pieces, err := l.history.Latest(ctx, request.Sensors, at)
	if err != nil {
		return err
	}
	for i, piece := range pieces {
		results[i].Latest = piece
	}
	if request.Objects == nil {
		return nil
	}
	frames, err := l.history.Frames(ctx, sensors.Query{Sensors: request.Sensors, Span: sensors.Span{Start: at, End: at}, Now: request.Now})
	for i := range frames {
		results[i].Unsure = request.Objects.recount(&results[i].Latest, frames[i])
	}
	return err
}

// earliest looks in ever longer spans from the site's first reading, as most sensors start with
// it. For many sensors it takes all of history at once, which cuts no stored block in two.
func (l local) earliest(ctx context.Context, request Request, results []Result) error {
	extent, err := l.history.Extent(ctx)
	if err != nil {
		return err
	}
	missing := make([]int, len(results))
	for i := range missing {
		missing[i] = i
	}
	length := sensors.Time(time.Hour.Milliseconds())
	if len(results) > summaryBatch {
		length = extent.End - extent.Start + 1
	}
	for from := extent.Start; from <= min(extent.End, request.Now) && len(missing) > 0; from, length = from+length, length*32 {
		query := request.Select(missing).Query
		query.Span, query.Now = sensors.Span{Start: from, End: from + length}, sensors.Forever
		summaries, err := l.history.Summarise(ctx, query)
		if err != nil {
			return err
		}
		var still []int
		for j, summary := range summaries {
			if first := summary.First; summary.Count == 0 {
				still = append(still, missing[j])
			} else if first.Time <= request.Now {
				results[missing[j]].Latest = sensors.Piece{Reading: first, From: first.Time, Until: first.Time + 1}
			}
		}
		missing = still
	}
	return nil
}

func (l local) summarise(ctx context.Context, request Request, results []Result) error {
	summaries, err := l.history.Summarise(ctx, request.Query)
	for i, summary := range summaries {
		results[i].Summary = summary
	}
	return err
}

func (l local) tallyOfSummary(ctx context.Context, request Request, results []Result) error {
	summaries, err := l.history.Summarise(ctx, request.Query)
	tallies := make([]frame.Tally, len(summaries))
	for i, summary := range summaries {
		tallies[i] = frame.TallyOf(summary)
		results[i].Tallies = tallies[i : i+1 : i+1]
	}
	return err
}

func (l local) pieces(ctx context.Context, request Request, results []Result) error {
	all, err := l.history.Pieces(ctx, request.Query)
	for i, pieces := range all {
		results[i].Pieces = pieces
	}
	return err
}

func (l local) stream(ctx context.Context, request Request, results []Result) error {
	if request.Op == Runs {
		request.Cuts = make([]sensors.Cuts, len(request.Ranges))
		for i, r := range request.Ranges {
			request.Cuts[i] = r.Cuts()
		}
	}
	var current *reducer
	return l.history.(streamer).StreamPieces(ctx, request.Query, func(i int, pieces []sensors.Piece, last bool) {
		if current == nil {
			current = newReducer(&request, i)
		}
		if current.add(pieces, last); last {
			results[i], current = current.result, nil
		}
	})
}

func (l local) scan(ctx context.Context, request Request, results []Result) error {
	all, err := l.history.Pieces(ctx, request.Query)
	if err != nil {
		return err
	}
	var frames [][]sensors.Frame
	if request.Objects != nil {
		if frames, err = l.history.Frames(ctx, request.Query); err != nil {
			return err
		}
	}
	for i, pieces := range all {
		var unsure int
		if request.Objects != nil {
			pieces, unsure = request.Objects.recountAll(pieces, frames[i])
		}
		whole := newReducer(&request, i)
		whole.add(pieces, true)
		results[i] = whole.result
		results[i].Unsure = unsure
	}
	return nil
}

func (l local) sightings(ctx context.Context, request Request, results []Result) error {
	if err := l.summarise(ctx, request, results); err != nil {
		return err
	}
	all, err := l.history.Frames(ctx, request.Query)
	for i, frames := range all {
		if summary := results[i].Summary; summary.Count > 0 {
			results[i].Seen, results[i].Untracked, results[i].Unsure = request.Objects.distinct(frames, summary.First.Time, summary.Last.Time)
		}
	}
	return err
}
