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
	lasting := func(value float64) []sensors.Piece {
		return []sensors.Piece{{Reading: sensors.Reading{Value: value}, Until: weight}}
	}
	m.addPairs(sensors.Span{End: weight}, lasting(x), lasting(y))
}

// FoldPairs adds the time in which both of two lines have a value to the moments of each bucket.
func (a *Axis) FoldPairs(moments []Moments, first, second []sensors.Piece) {
	if len(first) == 0 {
		return
	}
	for _, s := range a.Stretches[a.after(first[0].From):] {
		if first, second = reaching(first, s.Start), reaching(second, s.Start); len(first) == 0 || len(second) == 0 {
			return
		}
		moments[s.Bucket].addPairs(s.Span, first[:before(first, s.End)], second[:before(second, s.End)])
	}
}

// addPairs takes the pieces that reach into a span. Its sums are locals, which stay in registers.
func (m *Moments) addPairs(span sensors.Span, first, second []sensors.Piece) {
	sx, sy, sxx, syy, sxy := m.x, m.y, m.xx, m.yy, m.xy
	for i, j := 0, 0; i < len(first) && j < len(second); {
		p, q := &first[i], &second[j]
		length := min(p.Until, q.Until, span.End) - max(p.From, q.From, span.Start)
		switch {
		case p.Until == q.Until:
			i, j = i+1, j+1
		case p.Until < q.Until:
			i++
		default:
			j++
		}
		if length <= 0 {
			continue
		}
		if math.IsNaN(p.Value + q.Value) {
			m.Excused += length
			continue
		}
		if m.Pairs == 0 {
			m.x0, m.y0 = p.Value, q.Value
		}
		x, y := p.Value-m.x0, q.Value-m.y0
		wx, wy := x*float64(length), y*float64(length)
		m.Pairs, m.Covered = m.Pairs+1, m.Covered+length
		sx, sy, sxx, syy, sxy = sx+wx, sy+wy, sxx+wx*x, syy+wy*y, sxy+wx*y
	}
	m.x, m.y, m.xx, m.yy, m.xy = sx, sy, sxx, syy, sxy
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
