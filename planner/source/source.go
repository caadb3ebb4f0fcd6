// Package source is how the planner reads data: in batches, reduced where the data lies, so
// that a request and its results are small enough to cross a network.
package source

import (
	"context"

	"askcity/planner/frame"
	"askcity/sensors"
)

// A Source answers requests about sensors, with one Result for each sensor asked, in order.
// A sensor's result depends on no other sensor, so a request may be split with Request.Select
// and its results put side by side. A sensor that can't be reached is a Result and not an
// error. A Source is safe for concurrent use.
type Source interface {
	Fetch(ctx context.Context, request Request) ([]Result, error)
}

// An Op is what a request makes of each sensor's readings.
type Op string

// The operations, with the fields of a Result that each fills.
const (
	Latest    Op = "latest"    // Latest: the last reading at or before Span.Start, however old
	Earliest  Op = "earliest"  // Latest: the first reading of all
	Summary   Op = "summary"   // Summary
	Tallies   Op = "tallies"   // Tallies: one for each bucket of the request's Axis
	Runs      Op = "runs"      // Pieces: those of the truth that the sensor is in its range
	Gaps      Op = "gaps"      // Gaps
	Line      Op = "line"      // Pieces, thinned for a chart
	Pieces    Op = "pieces"    // Pieces, all of them
	Sightings Op = "sightings" // Summary, Seen and Untracked
)

// A Request asks one thing of several sensors. Values are in each sensor's own unit.
type Request struct {
	sensors.Query
	Op Op

	Axis      *frame.Axis     `json:",omitempty"` // for Tallies; the query's span is its Reach
	Reduction frame.Reduction `json:",omitzero"`  // that the tallies are for
	Ranges    []frame.Range   `json:",omitempty"` // one for each sensor: for Runs, and for Tallies that have Spells
	Points    int             `json:",omitempty"` // for Line, about how many pieces to keep
	// With Objects the sensors are cameras, and each reads the number of objects that match.
	Objects *Filter `json:",omitempty"`
}

// Select returns the request for some of its sensors, by index.
func (r Request) Select(indexes []int) Request {
	part := r
	part.Sensors, part.Ranges, part.Arena = make([]string, len(indexes)), nil, nil // parts may be answered at once
	for i, index := range indexes {
		part.Sensors[i] = r.Sensors[index]
		if r.Ranges != nil {
			part.Ranges = append(part.Ranges, r.Ranges[index])
		}
	}
	return part
}

// A Result is one sensor's answer. Every number in it is finite, except that Latest.Value is
// NaN where the sensor last said that it is unavailable.
type Result struct {
	// Unreachable says, in words for the asker, why the sensor could not be asked, such as
	// "node harbour did not answer". Nothing else is then set.
	Unreachable string `json:",omitempty"`

	Latest  sensors.Piece   `json:",omitzero"`
	Summary sensors.Summary `json:",omitzero"`

	Tallies   []frame.Tally   `json:",omitempty"`
	Gaps      []sensors.Span  `json:",omitempty"` // the longest few, in order of time
	Pieces    []sensors.Piece `json:",omitempty"`
	Seen      []Sighting      `json:",omitempty"` // each tracked object once, and the untracked of the last frame that had any
	Untracked int             `json:",omitempty"` // how many frames had a match with no ID or plate
	// Unsure counts the detections that may or may not match a Filter. A frame that has some and
	// no sure match is a gap in the camera's pieces.
	Unsure int `json:",omitempty"`
}

// A Filter selects detected objects.
type Filter struct {
	Kind          string   // with its sub-kinds
	With, Without []string // states
	// Vague are wider kinds that a camera may report in place of Kind, as person for woman.
	Vague  []string
	Plates bool // whether results may hold number plates
}

// A Sighting is an object as it was last seen, with the range of its speeds.
type Sighting struct {
	sensors.Object
	Time             sensors.Time
	Slowest, Fastest float64 // where Speed is set
}
