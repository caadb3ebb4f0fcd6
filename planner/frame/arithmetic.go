package frame

import (
	"math"

	"askcity/sensors/quantity"
)

// An Operator makes one number of two.
type Operator string

// The operators.
const (
	Plus          Operator = "sum"
	Minus         Operator = "difference"
	Apart         Operator = "turn" // the difference of two angles
	Ratio         Operator = "ratio"
	Percentage    Operator = "share"          // the first, in percent of the second
	PercentChange Operator = "percent_change" // from the second to the first
	Greater       Operator = "greater"
	DewPoint      Operator = "dew point" // of °C and percent humidity
)

// Apply gives no finite number where the result is undefined.
func (o Operator) Apply(x, y float64) float64 {
	switch o {
	case Plus:
		return Tidy(x + y)
	case Minus:
		return Tidy(x - y)
	case Apart:
		return Tidy(Turn(x - y))
	case Ratio:
		return Tidy(x / y)
	case Percentage:
		return Tidy(100 * x / y)
	case PercentChange:
		return Tidy(100 * (x - y) / math.Abs(y))
	case Greater:
		return max(x, y)
	}
	return Tidy(quantity.DewPoint(x, y))
}

func (o Operator) divides() bool { return o == Ratio || o == Percentage || o == PercentChange }

// Cells applies the operator to two cells and their bounds.
func (o Operator) Cells(a, b Cell) Cell {
	doubt := a.Doubt | b.Doubt
	switch {
	case !a.Known() && !b.Known():
		return Unknown(doubt)
	case !a.Known():
		return Unknown(a.Doubt)
	case !b.Known():
		return Unknown(b.Doubt)
	}
	c := Cell{Value: o.Apply(a.Value, b.Value), Coverage: min(a.Coverage, b.Coverage), Doubt: doubt}
	switch {
	case math.IsNaN(c.Value) || math.IsInf(c.Value, 0):
		return Unknown(doubt | Undefined)
	case o == Apart:
		c.Low, c.High = Shift(c.Value, a.Low-a.Value+b.Value-b.High), Shift(c.Value, a.High-a.Value+b.Value-b.Low)
	case o == Plus, o == Greater:
		c.Low, c.High = o.Apply(a.Low, b.Low), o.Apply(a.High, b.High)
	case o == Minus:
		c.Low, c.High = o.Apply(a.Low, b.High), o.Apply(a.High, b.Low)
	default:
		c.Low, c.High = c.Value, c.Value
		for _, corner := range [...]float64{o.Apply(a.Low, b.Low), o.Apply(a.Low, b.High), o.Apply(a.High, b.Low), o.Apply(a.High, b.High)} {
			c.Low, c.High = min(c.Low, corner), max(c.High, corner)
		}
		if math.IsNaN(c.Low) || o.divides() && b.Low <= 0 && 0 <= b.High {
			c.Low, c.High = math.Inf(-1), math.Inf(1)
		}
	}
	return c
}

// A Linear converts between units. The zero Linear converts nothing, as where a unit is not known.
type Linear struct{ Factor, Offset float64 }

// Same leaves a value as it is.
var Same = Linear{Factor: 1}

// Apply converts a value.
func (l Linear) Apply(value float64) float64 {
	if l == Same {
		return value
	}
	return Tidy(value*l.Factor + l.Offset)
}

// Undo converts a value back, to a finite one that a request can carry.
func (l Linear) Undo(value float64) float64 {
	if l == Same || l.Factor == 0 {
		return value
	}
	return max(-math.MaxFloat64, min(Tidy((value-l.Offset)/l.Factor), math.MaxFloat64))
}

// A Preference says which values are better. The zero Preference has none.
type Preference struct {
	Worse   float64  // 1 where more is worse, and -1 where less is
	Comfort *float64 // where set, better means nearer this
}

// Badness rises as a value gets worse.
func (p Preference) Badness(value float64) float64 {
	if p.Comfort != nil {
		return Tidy(math.Abs(value - *p.Comfort))
	}
	return p.Worse * value
}

// BadnessOf returns a cell's badness, with its bounds.
func (p Preference) BadnessOf(c Cell) Cell {
	bad := c.Map(p.Badness)
	if p.Comfort != nil && c.Known() && c.Low <= *p.Comfort && *p.Comfort <= c.High {
		bad.Low = 0
	}
	return bad
}
