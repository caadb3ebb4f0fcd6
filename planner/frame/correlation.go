package frame

import (
	"math"

	"askcity/sensors"
)

// Moments are the sums from which two lines' correlation follows. They are taken about the first
// pair of values, which keeps them exact.
type Moments struct {
	Pairs            int
	Covered, Excused sensors.Time
	x0, y0           float64
	x, y, xx, yy, xy float64
}

// Add takes a pair of values, with its weight.
func (m *Moments) Add(x, y float64, weight sensors.Time) {
	if m.Pairs == 0 {
		m.x0, m.y0 = x, y
	}
	x, y = x-m.x0, y-m.y0
	wx, wy := x*float64(weight), y*float64(weight)
	m.Pairs, m.Covered = m.Pairs+1, m.Covered+weight
	m.x, m.y, m.xx, m.yy, m.xy = m.x+wx, m.y+wy, m.xx+wx*x, m.yy+wy*y, m.xy+wx*y
}

// FoldPairs adds the time in which both of two lines have a value to the moments of each bucket.
func (a *Axis) FoldPairs(moments []Moments, first, second []sensors.Piece) {
	if len(first) == 0 {
		return
	}
	for stretches := a.Stretches[a.after(first[0].From):]; len(first) > 0 && len(second) > 0 && len(stretches) > 0; {
		x, y, s := &first[0], &second[0], &stretches[0]
		from, until := max(x.From, y.From, s.Start), min(x.Until, y.Until, s.End)
		if m := &moments[s.Bucket]; from < until && math.IsNaN(x.Value+y.Value) {
			m.Excused += until - from
		} else if from < until {
			m.Add(x.Value, y.Value, until-from)
		}
		if x.Until == until {
			first = first[1:]
		}
		if y.Until == until {
			second = second[1:]
		}
		if s.End == until {
			stretches = stretches[1:]
		}
	}
}

// leastPairs is the fewest pairs of values of which a correlation is given.
const leastPairs = 4

// Correlation returns Pearson's r, for pairs that were sought over a length of time.
func (m *Moments) Correlation(length sensors.Time) Cell {
	if m.Pairs < leastPairs {
		return Unknown(Silent)
	}
	w := float64(m.Covered)
	r := (m.xy - m.x*m.y/w) / math.Sqrt((m.xx-m.x*m.x/w)*(m.yy-m.y*m.y/w))
	if math.IsNaN(r) || math.IsInf(r, 0) {
		return Unknown(Undefined)
	}
	c := Around(Tidy(max(-1, min(r, 1))), 0)
	if c.Coverage = min(w/float64(length-m.Excused), 1); c.Coverage < BucketCoverage {
		c.Low, c.High, c.Doubt = math.Inf(-1), math.Inf(1), Gaps
	}
	return c
}
