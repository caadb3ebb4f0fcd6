package usual

import "math"

const (
	leastOfKind = 2              // days of one kind, to say what is usual on such a day
	kept        = (Days+2)/9 + 1 // extremes of a sample: those that may be trimmed, and the next
	settled     = 20             // days, under which a range is likely to be too narrow
	distinctBy  = 1.2            // standard deviations between the kinds of day, for each to have its own range
)

// A sample is what some days read at one hour.
type sample struct {
	n            int
	highs, lows  greatest // the lows are negated
	sum, squares float64  // of the days' midpoints
}

// greatest holds the few greatest of some numbers, in order.
type greatest struct {
	n      int
	values [kept]float64
}

func (g *greatest) add(value float64) {
	if g.n == kept && value <= g.values[kept-1] {
		return
	}
	g.n = min(g.n+1, kept)
	i := g.n - 1
	for ; i > 0 && g.values[i-1] < value; i-- {
		g.values[i] = g.values[i-1]
	}
	g.values[i] = value
}

func (s *sample) add(e extent) {
	middle := (e.low + e.high) / 2
	s.n, s.sum, s.squares = s.n+1, s.sum+middle, s.squares+middle*middle
	s.highs.add(e.high)
	s.lows.add(-e.low)
}

// band leaves out the highest and the lowest ninth of the days, so that earlier faults don't widen it.
func (s *sample) band() band {
	trim := (s.n + 2) / 9
	b := band{low: 0 - s.lows.values[trim], high: s.highs.values[trim]}
	b.scale = (b.high - b.low) * math.Sqrt(max(settled/float64(s.n), 1))
	return b
}

// bandsOf returns the bands of working days and of days off. They share one unless they plainly
// differ: the weather keeps no weekend, and eight days of it would give too narrow a range.
func bandsOf(working, off *sample) [2]band {
	if n, m := float64(working.n), float64(off.n); n >= leastOfKind && m >= leastOfKind {
		variance := (working.squares - working.sum*working.sum/n + off.squares - off.sum*off.sum/m) / (n + m - 2)
		if apart := working.sum/n - off.sum/m; apart*apart > variance*max(distinctBy*distinctBy, 8*(1/n+1/m)) {
			bands := [2]band{working.band(), off.band()}
			// A few days off may be alike by chance, so they borrow from the working days' width.
			bands[1].scale = max(bands[1].scale, bands[0].scale*min(LeastDays/m, 1))
			return bands
		}
	}
	all := *working
	all.n += off.n
	for i := range off.highs.n {
		all.highs.add(off.highs.values[i])
		all.lows.add(off.lows.values[i])
	}
	return [2]band{all.band(), all.band()}
}
