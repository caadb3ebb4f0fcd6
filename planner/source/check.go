package source

import (
	"errors"
	"fmt"

	"askcity/planner/frame"
)

// Check says what, if anything, makes a request impossible for every Source.
func (r Request) Check() error {
	if (r.Op == Runs || r.Ranges != nil) && len(r.Ranges) != len(r.Sensors) {
		return fmt.Errorf("the request has %d ranges for %d sensors", len(r.Ranges), len(r.Sensors))
	}
	switch r.Op {
	case Tallies:
		return r.checkAxis()
	case Sightings:
		if r.Objects == nil {
			return fmt.Errorf("a request for %s needs a filter", Sightings)
		}
	case Latest, Earliest, Summary, Runs, Gaps, Line, Pieces:
	default:
		return fmt.Errorf("there is no operation %.40q", r.Op)
	}
	return nil
}

func (r Request) checkAxis() error {
	if r.Axis == nil {
		return fmt.Errorf("a request for %s needs an axis", Tallies)
	}
	if cells := len(r.Axis.Buckets) * len(r.Sensors); cells > frame.MaxCells {
		return fmt.Errorf("the request is for %d cells, and the limit is %d", cells, frame.MaxCells)
	}
	for _, s := range r.Axis.Stretches {
		if s.Bucket < 0 || s.Bucket >= len(r.Axis.Buckets) {
			return errors.New("the request's axis has a stretch with no bucket")
		}
	}
	return nil
}
