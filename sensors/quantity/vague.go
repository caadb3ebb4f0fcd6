package quantity

import (
	"slices"
	"strings"
)

// The quantities that vague nouns take in. A pollutant that only its own history can judge is left
// out, since a quarter of any history is its worst.
const (
	pollutants = "pm2.5, pm10, no2, ozone, so2, co, aqi, voc"
	ofAir      = pollutants + ", co2"
	ofComfort  = "temperature, humidity, co2"
)

var vagueNouns = map[string][]string{
	"air quality":   list(ofAir),
	"air":           list(ofAir),
	"pollution":     list(pollutants),
	"air pollution": list(pollutants),
	"comfort":       list(ofComfort),
}

// Vague returns the quantities that a vague noun takes in, or nil for any other word.
func Vague(word string) []string { return slices.Clone(vagueNouns[strings.ToLower(word)]) }
