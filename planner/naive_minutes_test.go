package planner_test

import (
	"math"
	"slices"
)

// The naive reference keeps a value for every minute of a town's history. This file has what it
// does from minute to minute.
type minutes []minute

// A minute has a value, or is left out by a mask, or else is a gap.
type minute struct {
	value        float64
	seen, masked bool
}

// unclear is the truth, between 0 and 1, of a minute whose readings don't decide.
const unclear = 0.5

// hair is the difference below which two numbers are the same but for rounding.
const hair = 1e-7

func reads(value float64) minute { return minute{value: value, seen: true} }

func (m minute) is(truth float64) bool { return m.seen && m.value == truth }

func (m minute) gap() bool { return !m.seen && !m.masked }

func everyMinute(of func(i int) minute) minutes {
	out := make(minutes, present+1)
	for i := range out {
		out[i] = of(i)
	}
	return out
}

func (m minutes) apply(f func(float64) float64) minutes {
	return everyMinute(func(i int) minute {
		if !m[i].seen {
			return m[i]
		}
		return reads(f(m[i].value))
	})
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

func meanByEnergy(decibels []float64) float64 {
	return 10 * math.Log10(mean(mapped(decibels, func(v float64) float64 { return math.Exp(v * math.Ln10 / 10) })))
}

func meanBearing(degrees []float64) float64 {
	var east, north float64
	for _, d := range degrees {
		east, north = east+math.Sin(d*math.Pi/180), north+math.Cos(d*math.Pi/180)
	}
	return math.Mod(math.Atan2(east, north)*180/math.Pi+360+hair/10, 360)
}

func agreed(truths []float64) float64 {
	if slices.Min(truths) == slices.Max(truths) {
		return truths[0]
	}
	return unclear
}

func highest(values []float64) float64 { return slices.Max(values) }

func lowest(values []float64) float64 { return slices.Min(values) }

func opposite(truth float64) float64 { return 1 - truth }

// ofThoseInForce makes one number of each minute's values, where there are any.
func ofThoseInForce(lines []minutes, of func([]float64) float64) minutes {
	if len(lines) == 1 {
		return lines[0]
	}
	var values []float64
	return everyMinute(func(i int) minute {
		values = values[:0]
		for _, line := range lines {
			if line[i].masked {
				return line[i]
			} else if line[i].seen {
				values = append(values, line[i].value)
			}
		}
		if len(values) == 0 {
			return minute{}
		}
		return reads(of(values))
	})
}

// ofAll is ofThoseInForce, but has a gap wherever any line has, or the result is no number.
func ofAll(lines []minutes, of func([]float64) float64) minutes {
	values := make([]float64, len(lines))
	return everyMinute(func(i int) minute {
		complete := true
		for k, line := range lines {
			if line[i].masked {
				return line[i]
			}
			values[k], complete = line[i].value, complete && line[i].seen
		}
		if value := of(values); complete && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return reads(value)
		}
		return minute{}
	})
}

// abstaining replaces each masked minute by what doesn't decide, unless all are masked then.
func abstaining(decisive float64, lines []minutes) []minutes {
	return mapped(lines, func(line minutes) minutes {
		return everyMinute(func(i int) minute {
			if line[i].masked && slices.ContainsFunc(lines, func(other minutes) bool { return !other[i].masked }) {
				return reads(opposite(decisive))
			}
			return line[i]
		})
	})
}

// kleene is or, where 1 decides, and and, where 0 does.
func kleene(decisive float64, lines ...minutes) minutes {
	of := highest
	if decisive == 0 {
		of = lowest
	} else {
		lines = abstaining(decisive, lines)
	}
	heard, all := ofThoseInForce(lines, of), ofAll(lines, of)
	return everyMinute(func(i int) minute {
		if heard[i].is(decisive) {
			return heard[i]
		}
		return all[i]
	})
}

// swept is kleene over places, where a sensor's accuracy leaves a minute unclear even if another place is silent.
func swept(decisive float64, places []minutes) minutes {
	out := kleene(decisive, abstaining(decisive, places)...)
	for i := range out {
		if out[i].gap() && slices.ContainsFunc(places, func(m minutes) bool { return m[i].is(unclear) }) {
			out[i] = reads(unclear)
		}
	}
	return out
}

// while keeps a line where a truth holds. Where that can't be told, it has a gap.
func (m minutes) while(truth minutes) minutes {
	return everyMinute(func(i int) minute {
		if truth[i].is(1) {
			return m[i]
		}
		return minute{masked: truth[i].masked || truth[i].is(0)}
	})
}

// sustained holds where a truth has for so many minutes, and fails where it has failed within them.
func (m minutes) sustained(length int) minutes {
	return everyMinute(func(i int) minute {
		held := i >= length
		for _, earlier := range m[max(0, i-length) : i+1] {
			if earlier.is(0) || earlier.masked {
				return reads(0)
			}
			held = held && earlier.is(1)
		}
		switch {
		case held:
			return reads(1)
		case m[i].seen:
			return reads(unclear)
		}
		return minute{}
	})
}

// trailing returns what gives the mean, or the total, of the window that ends before a minute.
// It keeps running sums only because a window of days would otherwise take too long.
func (m minutes) trailing(length int, total bool) func(end int) minute {
	sums, counts := make([]float64, len(m)+1), make([]int, len(m)+1)
	for i, at := range m {
		if sums[i+1], counts[i+1] = sums[i], counts[i]; at.seen && i < present {
			sums[i+1], counts[i+1] = sums[i]+at.value, counts[i]+1
		}
	}
	return func(end int) minute {
		from, to := max(0, end-length), min(end, present)
		switch count := counts[to] - counts[from]; {
		case 4*count < 3*length, total && (10*count < 9*length || length-count > 60): // totals are a meter's
			return minute{}
		case total:
			return reads(sums[to] - sums[from])
		default:
			return reads((sums[to] - sums[from]) / float64(count))
		}
	}
}

// increments puts each reading's amount in the minute that it was taken.
func (l *logbook) increments() minutes {
	return everyMinute(func(i int) minute {
		if _, taken := l.said[i]; !taken && l.inForce[i].seen {
			return reads(0)
		}
		return l.inForce[i]
	})
}

// steps puts each of a meter's steps in the minute before the reading that ends it, and gives its
// rate throughout. One across a gap has no rate, and counts only if its minutes are together
// and it was not reset.
func (l *logbook) steps(together func(from, to int) bool) (amounts, rates minutes) {
	amounts, rates = make(minutes, present+1), make(minutes, present+1)
	last := -1
	for i := range present {
		dial, taken := l.said[i]
		if !taken || math.IsNaN(dial) || l.falseZero[i] {
			continue
		}
		if last >= 0 {
			amount, broken := dial-l.said[last], slices.ContainsFunc(l.inForce[last:i], minute.gap)
			reset := last < l.reset && l.reset <= i
			if reset {
				amount = dial
			}
			if !broken || together(last, i) && !reset {
				for k := last; k < i; k++ {
					amounts[k], rates[k] = reads(0), minute{value: amount * 60 / float64(i-last), seen: !broken}
				}
				amounts[i-1].value = amount
			}
		}
		last = i
	}
	for i := last; i > 0 && i <= present && l.inForce[i].seen; i++ { // the step that is not over
		amounts[i], rates[i] = reads(0), rates[last-1]
	}
	return amounts, rates
}

func apart(int, int) bool { return false }
