package planner_test

import (
	"math"
	"slices"

	"askcity/planner/frame"
)

// A figure is what the naive reference makes of a span or of a period: a value, with the bounds that
// accuracy and gaps leave. A truth's value is 0, 1 or NaN.
type figure struct {
	value, low, high float64
	coverage         float64
	thin, cut        bool // it has under 75% coverage, or is cut by now or by the span
	short            bool // it is a period's total, and gaps leave it a lower bound
	incomplete       bool // it lacks a place, or is a "never" among readings that don't decide
	masked           bool // a mask leaves none of its time
}

var noFigure = figure{value: math.NaN(), low: math.Inf(-1), high: math.Inf(1)}

func exactly(value float64) figure { return figure{value: value, low: value, high: value, coverage: 1} }

func (f figure) known() bool { return !math.IsNaN(f.value) }

// told returns the number that an answer gives, or NaN.
func (f figure) told() float64 {
	if f.thin || f.incomplete {
		return math.NaN()
	}
	return f.value
}

func (f figure) whole() bool { return !math.IsNaN(f.told()) && !f.cut && !f.short }

func (f figure) verdict() frame.Verdict {
	switch f.value {
	case 1:
		return frame.Yes
	case 0:
		return frame.No
	}
	return frame.Undecided
}

func grows(function string) bool {
	return slices.Contains([]string{"total", "duration", "count_times"}, function)
}

// loosened drops the bounds that what was not seen could pass.
func (f figure) loosened(function string) figure {
	if atLeast := grows(function) && f.value >= 0 || function == "max" || function == "range" || function == "longest"; !atLeast {
		f.low = math.Inf(-1)
	}
	if function != "min" {
		f.high = math.Inf(1)
	}
	return f
}

// A survey is what a line has in a slot's minutes.
type survey struct {
	values           []float64
	gaps, longestGap int
}

func (m minutes) survey(s slot) (v survey) {
	gap := 0
	for k, i := range s.minutes {
		if k > 0 && s.minutes[k-1] != i-1 || !m[i].gap() {
			gap = 0
		}
		if m[i].seen {
			v.values = append(v.values, m[i].value)
		} else if m[i].gap() {
			gap, v.gaps = gap+1, v.gaps+1
		}
		v.longestGap = max(v.longestGap, gap)
	}
	return v
}

func (v survey) covers(percent int) bool {
	return 100*len(v.values) >= percent*(len(v.values)+v.gaps)
}

func count(truths []float64, truth float64) (n float64) {
	for _, t := range truths {
		if t == truth {
			n++
		}
	}
	return n
}

// statistic applies a function to values that weigh the same.
func statistic(function string, values []float64) float64 {
	percentile := func(p int) float64 { return slices.Sorted(slices.Values(values))[(p*len(values)+99)/100-1] }
	switch function {
	case "min":
		return lowest(values)
	case "max":
		return highest(values)
	case "range":
		return highest(values) - lowest(values)
	case "mean":
		return mean(values)
	case "mean by energy":
		return meanByEnergy(values)
	case "mean bearing":
		return meanBearing(values)
	case "median":
		return percentile(50)
	case "percentile[90]":
		return percentile(90)
	case "spread":
		centre := mean(values)
		return math.Sqrt(mean(mapped(values, func(v float64) float64 { return (v - centre) * (v - centre) })))
	case "total":
		return sum(values)
	case "duration":
		return 60 * count(values, 1)
	case "share":
		return 100 * count(values, 1) / float64(len(values))
	}
	panic("no statistic " + function)
}

// spells counts the separate times that a truth held, and the minutes of the longest without a
// break. A time ends where it fails or is left out, and not at a gap.
func (m minutes) spells(s slot) (times, longest, withGaps float64) {
	holding, run, began := false, 0.0, 0
	for k, i := range s.minutes {
		if k > 0 && s.minutes[k-1] != i-1 || m[i].masked || m[i].is(0) {
			holding, run = false, 0
		}
		if !m[i].is(1) {
			run = 0
			continue
		}
		if !holding {
			times, began = times+1, i
		}
		holding, run = true, run+1
		longest, withGaps = max(longest, run), max(withGaps, float64(i+1-began))
	}
	return times, longest, withGaps
}

var measures = []string{"duration", "share", "count_times", "longest"}

// A reduction is a function of a line, with the accuracy of its readings.
type reduction struct {
	function string
	margin   float64
	sudden   bool // it is the total of rain, a meter or a state, of which one long gap may hide much
}

func (r reduction) of(m minutes, s slot) figure {
	v, f, ofTruths := m.survey(s), noFigure, slices.Contains(measures, r.function)
	doubtful := 0.0
	if ofTruths {
		doubtful = count(v.values, unclear)
	}
	switch {
	case len(v.values)+v.gaps == 0 && grows(r.function) && !s.period:
		return exactly(0)
	case len(v.values) == int(doubtful):
		f.masked = len(v.values)+v.gaps == 0
		return f
	case r.function == "count_times":
		f.value, _, _ = m.spells(s)
	case r.function == "longest":
		_, longest, _ := m.spells(s)
		f.value = 60 * longest
	default:
		f.value = statistic(r.function, v.values)
	}
	switch r.function {
	case "range":
		r.margin *= 2
	case "spread":
		r.margin = 0
	}
	f.low, f.high, f.cut = f.value-r.margin, f.value+r.margin, s.cut
	if r.function == "longest" {
		_, _, withGaps := m.spells(s)
		f.high = 60 * withGaps
	}
	f.coverage, f.incomplete = float64(len(v.values))/float64(len(v.values)+v.gaps), doubtful > 0 && f.value == 0
	byWitness := r.sudden || slices.Contains([]string{"min", "max", "range", "duration", "count_times", "longest"}, r.function)
	bounded := v.covers(90) && (!byWitness || v.longestGap <= 60)
	if s.period {
		f.thin, bounded = !v.covers(75), v.covers(90) && (bounded || !r.sudden) || v.covers(75) && !grows(r.function)
		f.short = !bounded && grows(r.function)
	}
	if r.function == "share" {
		f.high += 100 * doubtful / float64(len(v.values))
	} else if doubtful > 0 {
		bounded = false
	}
	if !bounded || s.cut {
		return f.loosened(r.function)
	}
	return f
}

// quantified is ever, where one minute of 1 decides, and always, where one of 0 does.
func (m minutes) quantified(decisive float64, s slot) figure {
	v, f := m.survey(s), noFigure
	switch covered := v.covers(90) && v.longestGap <= 60 || s.period && v.covers(75); {
	case slices.Contains(v.values, decisive):
		f.value = decisive
	case len(v.values)+v.gaps == 0 && (s.period || decisive == 0):
		f.masked = true
	case covered && !s.cut && !slices.Contains(v.values, unclear):
		f.value = opposite(decisive)
	}
	return f
}

func valuesOf(figures []figure) []float64 {
	return mapped(figures, func(f figure) float64 { return f.value })
}

func unmasked(figures []figure) []figure {
	return slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.masked })
}

// joined is Kleene's or, where 1 decides, or his and, where 0 does.
func joined(decisive float64, truths []figure) figure {
	f, values := noFigure, valuesOf(unmasked(truths))
	switch {
	case len(values) == 0:
		f.masked = true
	case slices.Contains(values, decisive):
		f.value = decisive
	case !slices.ContainsFunc(values, math.IsNaN):
		f.value = opposite(decisive)
	}
	return f
}

// bounding applies a function that rises with each of its parts to some figures and to their bounds.
func bounding(function string, figures []figure) figure {
	return figure{
		value: statistic(function, valuesOf(figures)),
		low:   statistic(function, mapped(figures, func(f figure) float64 { return f.low })),
		high:  statistic(function, mapped(figures, func(f figure) float64 { return f.high })),
	}
}

// overPlaces takes the min, max, mean or total of the figures of a place's rooms.
func overPlaces(function string, rooms []figure) figure {
	heard := slices.DeleteFunc(slices.Clone(rooms), func(f figure) bool { return !f.known() })
	if len(heard) == 0 {
		return rooms[0]
	}
	f, thin := bounding(function, heard), 0
	for _, room := range heard {
		f.short = f.short || room.short
		if f.cut, f.coverage = room.cut, f.coverage+room.coverage/float64(len(rooms)); room.thin {
			thin++
		}
	}
	// An extreme is over all the sensors, so any one room's readings cover the place's period.
	if f.thin = thin == len(heard) || thin > 0 && function != "min" && function != "max"; len(heard) < len(unmasked(rooms)) && function != "mean" {
		f = f.loosened(function)
		f.incomplete = function == "total"
	}
	return f
}

// overPeriods reduces figures that each count once. One that is not whole is left out, unless
// what was seen of it already bears on the result.
func overPeriods(function string, periods []figure) figure {
	periods = unmasked(periods)
	var taken []figure
	whole := 0
	for _, p := range periods {
		if p.whole() {
			taken, whole = append(taken, p), whole+1
		} else if function == "min" && !math.IsInf(p.high, 0) || (function == "max" || function == "total") && !math.IsInf(p.low, 0) {
			taken = append(taken, p)
		}
	}
	if len(taken) == 0 {
		f := noFigure
		f.masked = len(periods) == 0
		return f
	}
	f := bounding(function, taken)
	if f.coverage = float64(whole) / float64(len(periods)); function == "spread" {
		f.low, f.high = f.value, f.value
	}
	if whole < len(periods) && (f.coverage < 0.75 || slices.Contains([]string{"min", "max", "total"}, function)) {
		return f.loosened(function)
	}
	return f
}

// tallied counts periods by their truths. Its bounds are what it would be if the undecided all failed, or all held.
func tallied(function string, periods []figure) figure {
	truths := valuesOf(unmasked(periods))
	decided := slices.DeleteFunc(slices.Clone(truths), math.IsNaN)
	if len(decided) == 0 {
		return noFigure
	}
	supposing := func(undecided float64) (result float64) {
		run := 0.0
		for _, truth := range truths {
			if math.IsNaN(truth) {
				truth = undecided
			}
			if run = (run + 1) * truth; function == "longest" {
				result = max(result, run)
			} else {
				result += truth
			}
		}
		return result
	}
	f := figure{value: supposing(0), low: supposing(0), high: supposing(1), coverage: 1}
	if all := float64(len(truths)); function == "share" {
		f.value, f.low, f.high = 100*mean(decided), 100*f.low/all, 100*f.high/all
	}
	return f
}

// A limit is a threshold's function and amounts.
type limit struct {
	function string
	from, to float64
}

// truth says whether all that lies between two bounds passes, or none of it.
func (l limit) truth(low, high float64) float64 {
	var all, none bool
	switch l.function {
	case "above":
		all, none = low > l.from+hair, high <= l.from+hair
	case "at_most":
		all, none = high <= l.from+hair, low > l.from+hair
	case "below":
		all, none = high < l.from-hair, low >= l.from-hair
	case "at_least":
		all, none = low >= l.from-hair, high < l.from-hair
	default:
		all, none = low >= l.from-hair && high <= l.to+hair, high < l.from-hair || low > l.to+hair
	}
	switch {
	case all:
		return 1
	case none:
		return 0
	}
	return unclear
}

func (l limit) test(f figure) figure {
	truth := noFigure
	if truth.masked = f.masked; f.known() && l.truth(f.low, f.high) != unclear {
		truth.value = l.truth(f.low, f.high)
	}
	return truth
}

// arithmetic applies a function of two numbers.
func arithmetic(function string, x, y float64) float64 {
	switch function {
	case "sum":
		return x + y
	case "difference":
		return x - y
	case "ratio":
		return x / y
	case "share":
		return 100 * x / y
	}
	return 100 * (x - y) / math.Abs(y)
}

// combined applies arithmetic to two figures. Only a sum and a difference keep bounds.
func combined(function string, a, b figure) figure {
	f := noFigure
	if value := arithmetic(function, a.value, b.value); !math.IsInf(value, 0) && (math.Abs(b.value) > hair || function == "sum" || function == "difference") {
		f.value = value
	}
	switch function {
	case "sum":
		f.low, f.high = a.low+b.low, a.high+b.high
	case "difference":
		f.low, f.high = a.low-b.high, a.high-b.low
	}
	f.short = a.short || b.short
	f.thin, f.cut, f.incomplete, f.masked = a.thin || b.thin, a.cut || b.cut, a.incomplete || b.incomplete, a.masked || b.masked
	return f
}

// pearson is NaN where either never changes.
func pearson(xs, ys []float64) float64 {
	mx, my, covariance := mean(xs), mean(ys), 0.0
	for i := range xs {
		covariance += (xs[i] - mx) * (ys[i] - my) / float64(len(xs))
	}
	if sx, sy := statistic("spread", xs), statistic("spread", ys); sx > hair && sy > hair {
		return covariance / sx / sy
	}
	return math.NaN()
}
