package divs

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// An Amount is a number with its unit's symbol, written "1200 ppm". With no unit it is
// in the sensor's own; "°" is the sensor's own kind of degree.
type Amount struct {
	Value float64
	Unit  string
}

func (a Amount) String() string {
	return strings.TrimSpace(strconv.FormatFloat(a.Value, 'f', -1, 64) + " " + a.Unit)
}

// ParseAmount reads an amount argument.
func ParseAmount(text string) (Amount, error) {
	number, unit, _ := strings.Cut(text, " ")
	value, err := ParseNumber(number)
	if err != nil {
		return Amount{}, fmt.Errorf("%q is not an amount, such as 21.5 or 1200 ppm", text)
	}
	return Amount{value, strings.TrimSpace(unit)}, nil
}

// ParseNumber reads a number argument, which is finite.
func ParseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return value, nil
}

// ParseDuration reads a duration argument, which is positive.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if count, ok := strings.CutSuffix(text, "d"); ok { // of 24 hours each
		days, bad := strconv.ParseUint(count, 10, 16)
		duration, err = time.Duration(days)*24*time.Hour, bad
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a duration, such as 10m, 1h30m or 7d", text)
	}
	return duration, nil
}

// FormatDuration writes a duration argument, without the zeros at its end.
func FormatDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
