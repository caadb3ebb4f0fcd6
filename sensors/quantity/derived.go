package quantity

import (
	"math"
	"time"
)

// DewPoint returns the dew point in °C of air at a relative humidity in percent, by the Magnus
// formula with Sonntag's constants. It rises with both arguments.
func DewPoint(celsius, humidity float64) float64 {
	const b, c = 17.62, 243.12
	if humidity <= 0 {
		return -c // the formula's limit
	}
	gamma := math.Log(min(humidity, 100)/100) + b*celsius/(c+celsius)
	return c * gamma / (b - gamma)
}

// An IndexScale turns one pollutant's concentration into its part of the US EPA Air Quality Index.
// The index is the highest of the parts.
type IndexScale struct {
	Quantity, Unit string
	Over           time.Duration // the length of the mean that the scale is set for

	decimals int        // a concentration is truncated to these
	tops     [6]float64 // the highest concentration of each class
}

// indexTops is the highest index of each class, from good to hazardous.
var indexTops = [6]float64{50, 100, 150, 200, 300, 500}

// IndexScales holds the breakpoints of 2024. The EPA changes to another mean for ozone above
// 200 ppb and for SO₂ above 304 ppb; these scales keep their own, with the other's breakpoints.
var IndexScales = []IndexScale{
	{"pm2.5", "µg/m³", day, 1, [6]float64{9.0, 35.4, 55.4, 125.4, 225.4, 325.4}},
	{"pm10", "µg/m³", day, 0, [6]float64{54, 154, 254, 354, 424, 604}},
	{"ozone", "ppb", 8 * time.Hour, 0, [6]float64{54, 70, 85, 105, 200, 604}},
	{"no2", "ppb", time.Hour, 0, [6]float64{53, 100, 360, 649, 1249, 2049}},
	{"so2", "ppb", time.Hour, 0, [6]float64{35, 75, 185, 304, 604, 1004}},
	{"co", "ppm", 8 * time.Hour, 1, [6]float64{4.4, 9.4, 12.4, 15.4, 30.4, 50.4}},
}

// Index returns the whole-numbered index of a mean over s.Over, in s.Unit. It never falls as the
// concentration rises, and the last class's slope carries on past 500.
func (s IndexScale) Index(concentration float64) float64 {
	// Whole steps of the last decimal make truncation exact.
	perUnit := math.Pow10(s.decimals)
	steps := math.Floor(max(concentration, 0)*perUnit + 1e-6)
	var bottom, indexBottom float64
	for class := 0; ; class++ {
		top := math.Round(s.tops[class] * perUnit)
		if steps <= top || class == len(s.tops)-1 {
			return math.Round(indexBottom + (indexTops[class]-indexBottom)*(steps-bottom)/(top-bottom))
		}
		bottom, indexBottom = top+1, indexTops[class]+1
	}
}
