package quantity

import (
	"slices"
	"time"
)

const day = 24 * time.Hour

// airClasses gives the six classes of the US index, from their upper bounds.
// "Unhealthy" and "very unhealthy" take in the classes above them, as a question means them to.
func airClasses(tops [6]float64, pollutedWords string) []bandRow {
	good, moderate, sensitive, unhealthy, veryUnhealthy := tops[0], tops[1], tops[2], tops[3], tops[4]
	return []bandRow{
		band("polluted", Up).above(moderate).very(sensitive).by(epaAQI).words(pollutedWords).beside("high, unsafe, " + unacceptable),
		band("good", Down).upTo(good).very(good / 2).by(epaAQI).words(clean).beside("low, fresh"),
		band("moderate", "").above(good).upTo(moderate).by(epaAQI).beside("medium"),
		band("unhealthy for sensitive groups", Up).above(moderate).upTo(sensitive).by(epaAQI),
		band("unhealthy", Up).above(sensitive).by(epaAQI).words("unhealthy"),
		band("very unhealthy", Up).above(unhealthy).by(epaAQI).words("very unhealthy"),
		band("hazardous", Up).above(veryUnhealthy).by(epaAQI).words("hazardous").beside("dangerous"),
		band("ok", Down).upTo(moderate).by(epaAQI).beside(acceptable + ", " + agreeable),
	}
}

// indexClasses gives a pollutant's classes in µg/m³.
func indexClasses(name string, molarMass float64, pollutedWords string) []bandRow {
	scale := IndexScales[slices.IndexFunc(IndexScales, func(s IndexScale) bool { return s.Quantity == name })]
	for i, top := range scale.tops {
		scale.tops[i], _ = Quantity{MolarMass: molarMass}.Convert(top, scale.Unit, "µg/m³")
	}
	return airClasses(scale.tops, pollutedWords)
}

// gas is a gaseous pollutant that the US index covers.
func gas(name, label string, molarMass, closeness float64) row {
	return gauge(name, "µg/m³", closeness).label(label).climate().worse(Up).molarMass(molarMass).
		topics(airTopics + ", fumes").bands(indexClasses(name, molarMass, polluted)...)
}

// pollutedByHistory gives the bands of a pollutant that has no published scale.
func pollutedByHistory() []bandRow {
	return []bandRow{
		band("polluted", Up).above(75).ofHistory().words(polluted).beside("high"),
		band("clean", Down).below(25).ofHistory().words(clean).beside("low"),
	}
}

func (r row) whoGuideline(level float64, mean time.Duration) row {
	return r.limit("the WHO guideline", "who guideline, who guidelines, who limit, who limits, who standard, who standards, who guideline level", level, mean, whoAir)
}

func (r row) euLimit(level float64, mean time.Duration) row {
	return r.limit("the EU limit", "eu limit, eu limits, eu limit value, eu standard, eu standards, eu target, european limit, european limits", level, mean, euAir)
}

// limit adds a named limit as two bands: one where the mean is above it, and one where it is within.
func (r row) limit(name, synonyms string, level float64, mean time.Duration, source string) row {
	within := band("within "+name, Down).upTo(level).over(mean).by(source)
	for _, synonym := range list(synonyms) {
		within = within.beside("within " + synonym)
	}
	return r.bands(band("over "+name, Up).above(level).over(mean).by(source).beside(synonyms), within)
}
