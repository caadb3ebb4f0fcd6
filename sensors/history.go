package sensors

import (
	"context"
	"math"
	"time"
)

// A Time is milliseconds since the Unix epoch.
type Time int64

// At converts from the standard library's time.
func At(t time.Time) Time { return Time(t.UnixMilli()) }

// In converts to the standard library's time.
func (t Time) In(zone *time.Location) time.Time { return time.UnixMilli(int64(t)).In(zone) }

// Add returns the time d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns the time from earlier to t, or the longest duration if it is longer.
func (t Time) Sub(earlier Time) time.Duration {
	const longest = Time(math.MaxInt64 / time.Millisecond)
	return time.Duration(max(-longest, min(t-earlier, longest))) * time.Millisecond
}

// A Span runs from Start up to End, which it leaves out. One with no length is an instant.
type Span struct{ Start, End Time }

// A Reading is one value. NaN says that the sensor is unavailable from then on.
type Reading struct {
	Time  Time
	Value float64
}

// A Piece is a reading with the part of a span in which it is in force.
type Piece struct {
	Reading
	From, Until Time
}

// A Summary describes one sensor over one span, the reading in force at its start included.
type Summary struct {
	Count                 int     // of pieces
	Min, Max, First, Last Reading // the earliest, where several tie
	Integral              float64 // of value by seconds
	Sum                   float64 // of the readings taken within the span
	Advance               float64 // how far a meter rose, across its resets, up to and including End
	Covered, LongestGap   time.Duration
}

// A Frame is all that one camera or tracker saw at one time. It may be empty.
type Frame struct {
	Time    Time
	Objects []Object
}

// Reading returns what a frame counts as in its camera's history: the number of its objects.
func (f Frame) Reading() Reading { return Reading{f.Time, float64(len(f.Objects))} }

// An Object is one detection.
type Object struct {
	ID       string   // the same from frame to frame, where it is tracked
	Kind     string   // "car", "woman", "hurricane"
	States   []string // "moving", "illegally parked", "eating", "old"
	Speed    *float64 // km/h
	Plate    string   // personal data
	Position *Position
}

// A Query selects sensors, by ID, over a span. Nothing after Now exists: a span that runs
// past Now is cut there, and a reading taken at Now is then a piece of no length.
type Query struct {
	Sensors []string
	Span    Span
	Now     Time
	Arena   *Arena `json:"-"` // where a History may put the pieces
	Cuts    []Cuts `json:"-"` // for each sensor, if a History may join its pieces
}

// A History answers for the past of a site's sensors, one result for each sensor asked,
// in order. A sensor that it does not know has no readings. A camera or tracker reads the
// number of objects in each frame, which gives its coverage. It is safe for concurrent use.
type History interface {
	// Latest returns each sensor's last reading at or before a time, however old, with Until
	// the time at which it goes stale. It is the zero Piece where there is none.
	Latest(ctx context.Context, sensors []string, at Time) ([]Piece, error)
	// Summarise reduces each sensor over the span.
	Summarise(ctx context.Context, query Query) ([]Summary, error)
	// Pieces returns the readings in force, in order and clipped to the span. What lies
	// between two pieces is a gap.
	Pieces(ctx context.Context, query Query) ([][]Piece, error)
	// Frames returns the frames taken in the span or at its very end, after the one in
	// force at its start.
	Frames(ctx context.Context, query Query) ([][]Frame, error)
	// Extent returns the times of the site's first and last readings.
	Extent(ctx context.Context) (Span, error)
}
