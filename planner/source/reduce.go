package source

import (
	"askcity/planner/frame"
	"askcity/sensors"
)

// A reducer answers a request for one sensor, from its pieces as they come.
type reducer struct {
	*Request
	want    frame.Want
	reached sensors.Time
	sketch  frame.Sketch
	gaps    frame.GapFinder
	result  Result
}

func newReducer(request *Request, sensor int) *reducer {
	span := sensors.Span{Start: request.Span.Start, End: min(request.Span.End, request.Now)}
	r := &reducer{
		Request: request, want: request.Reduction.Want(), reached: span.Start,
		sketch: frame.Sketch{Span: span, Points: request.Points}, gaps: frame.GapFinder{Reached: span.Start},
	}
	if request.Ranges != nil {
		r.want.Test = &request.Ranges[sensor]
	}
	switch request.Op {
	case Tallies:
		r.result.Tallies = make([]frame.Tally, len(request.Axis.Buckets))
	case Runs:
		r.result.Pieces = request.Arena.Open(0)
	}
	return r
}

// add takes the next pieces, of which there are some unless they are the last.
func (r *reducer) add(pieces []sensors.Piece, last bool) {
	switch r.Op {
	case Tallies:
		span := sensors.Span{Start: r.reached, End: r.Span.End}
		if !last {
			span.End = pieces[len(pieces)-1].Until
		}
		r.Axis.Fold(r.result.Tallies, r.want, span, pieces)
		if r.reached = span.End; last && r.Reduction.Op == frame.Percentile {
			for i := range r.result.Tallies {
				r.result.Tallies[i].KeepPercentile(r.Reduction.Of)
			}
		}
	case Runs:
		if r.result.Pieces = r.want.Test.Runs(r.result.Pieces, pieces); last {
			r.result.Pieces = r.Arena.Close(r.result.Pieces)
		}
	case Pieces:
		r.result.Pieces = append(r.result.Pieces, pieces...)
	case Line:
		if r.sketch.Add(pieces); last {
			r.result.Pieces = r.sketch.Line()
		}
	case Gaps:
		if r.gaps.Add(pieces); last {
			r.result.Gaps = r.gaps.Gaps(r.sketch.Span.End)
		}
	}
}
