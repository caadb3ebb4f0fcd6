package frame

import (
	"math"
	"slices"
	"time"

	"askcity/sensors"
)

// MeterContext is how far on either side of a span a meter's readings are looked at, to tell a dip
// from a reset and an ordinary step from one that no meter could make.
const MeterContext = 24 * time.Hour

const (
	briefDip    = 3    // readings, after which a return must be a leap to show that it was a dip
	leap        = 100  // times the largest ordinary step
	impossible  = 1000 // times the pace of nine in ten of its steps
	plunge      = 4    // times the pace of any other step: a meter that falls so fast was replaced
	enoughSteps = 4    // to know that pace by
)

// MeterSteps turns a dial's readings into the amount of each step, which counts at the instant
// before the reading that ends it. With perHour it gives their rates instead. A step across a gap is
// a gap, unless spans says that it lies in what is being added up. It overwrites the readings.
func MeterSteps(dial []sensors.Piece, perHour bool, spans func(sensors.Span) bool) Line {
	dial = withoutDips(dial)
	if len(dial) == 0 {
		return Line{}
	}
	amounts, paces := make([]float64, len(dial)-1), make([]float64, 0, len(dial))
	for i := range amounts {
		if amounts[i] = advance(dial[i:]); amounts[i] != 0 {
			paces = append(paces, math.Abs(amounts[i])/float64(dial[i+1].Time-dial[i].Time))
		}
	}
	fastest, fastestBack := fastestPace(paces), fastestFall(paces)
	line := Line{Pieces: dial[:0]}
	last := dial[len(dial)-1]
	for i, amount := range amounts {
		step := sensors.Span{Start: dial[i].Time, End: dial[i+1].Time}
		length := float64(step.End - step.Start)
		piece := sensors.Piece{Reading: sensors.Reading{Time: step.End - 1, Value: amount}, From: step.Start, Until: step.End}
		switch {
		case math.Abs(amount) > fastest*length, -amount > fastestBack*length:
			line.Faults = append(line.Faults, step)
			continue
		case dial[i].Until < step.End && (perHour || !spans(step) || amount >= 0 && dial[i+1].Value < dial[i].Value): // a reset hides what came before it
			continue
		case perHour:
			piece.Reading = sensors.Reading{Time: step.Start, Value: Tidy(amount * 3.6e6 / length)}
		}
		line.Pieces = append(line.Pieces, piece)
	}
	// The last reading's step is not over: nothing more has been counted, at the same rate as before.
	last.From, last.Value = last.Time, 0
	if n := len(line.Pieces); perHour && n > 0 && line.Pieces[n-1].Until == last.From {
		last.Value = line.Pieces[n-1].Value
	} else if perHour {
		return line
	}
	if last.Until > last.From {
		line.Pieces = append(line.Pieces, last)
	}
	return line
}

// advance returns how far a meter ran between its first two readings. One that falls to nearer zero
// than to where it was has been reset, unless it goes on falling, as a net meter may.
func advance(dial []sensors.Piece) float64 {
	from, to := dial[0].Value, dial[1].Value
	runsBack := len(dial) > 2 && dial[2].Value < to && dial[2].Value-to <= (to-from)/4
	if to >= 0 && to < from-to && !runsBack {
		return to
	}
	return Tidy(to - from)
}

// fastestPace returns the most that a meter with such steps could count in a millisecond.
func fastestPace(paces []float64) float64 {
	if len(paces) < enoughSteps || slices.Max(paces) <= impossible*slices.Min(paces) {
		return math.Inf(1)
	}
	slices.Sort(paces)
	return impossible * paces[(len(paces)-2)*9/10]
}

// fastestFall returns the most that a meter with such steps could run back in a millisecond.
func fastestFall(paces []float64) float64 {
	if len(paces) < enoughSteps {
		return math.Inf(1)
	}
	var first, second float64
	for _, pace := range paces {
		first, second = max(first, pace), max(second, min(first, pace))
	}
	return plunge * second
}

// withoutDips drops the readings of each dip from which a meter returns to where it was, and lets
// the reading before hold in their place.
func withoutDips(dial []sensors.Piece) []sensors.Piece {
	kept := dial[:0]
	for i := 0; i < len(dial); i++ {
		if n := len(kept); n > 0 && dial[i].Value < kept[n-1].Value/2 {
			if length := dipLength(kept, dial[i:]); length > 0 {
				if i += length; length <= briefDip && kept[n-1].Until == dial[i-length].From {
					kept[n-1].Until = dial[i-1].Until
				}
			}
		}
		kept = append(kept, dial[i])
	}
	return kept
}

// dipLength returns how many readings go by before a meter jumps back, or zero if it doesn't.
func dipLength(before, after []sensors.Piece) int {
	const recent = 256
	level, largest, next := before[len(before)-1].Value, 0.0, 0.0
	for i := max(1, len(before)-recent); i < len(before); i++ {
		step := before[i].Value - before[i-1].Value
		largest, next = max(largest, step), max(next, min(largest, step))
	}
	if next > 0 && largest > leap*next { // no ordinary step, but the end of a dip whose start was not read
		largest = next
	}
	for i := 1; level > 0 && i < len(after) && after[i].Time.Sub(after[0].Time) <= max(MeterContext, briefDip*after[1].Time.Sub(after[0].Time)); i++ {
		jump := after[i].Value - after[i-1].Value
		if after[i].Value >= level {
			// A meter that is reset each day gets back by steps like any other.
			if jump > level/2 && jump > 2*largest && (i <= briefDip || jump > leap*largest) {
				return i
			}
			return 0
		}
		largest = max(largest, jump)
	}
	return 0
}
