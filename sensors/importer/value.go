package importer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"askcity/sensors/importer/cell"
	"askcity/sensors/quantity"
)

// unavailable is how a table, and an export, says that a sensor stopped reporting.
const unavailable = "unavailable"

var compassPoints = strings.Fields("n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw")

// read adds a cell's value, if it has one, to a source's sensor.
func (l *loader) read(s *source, at moment, text string) error {
	if text == "" {
		l.blank(s, at, emptyCell)
		return nil
	} else if cell.Missing(text) {
		l.blank(s, at, writtenMark)
		return nil
	}
	unit := s.unit
	value, err := l.number(text)
	if errors.Is(err, cell.ErrNotNumber) {
		value, unit, err = l.worded(s, text)
	}
	p := s.pending
	switch {
	case err != nil:
		return err
	case s.quantity.MarksNoValue(value):
		l.blank(s, at, writtenMark)
		return faultf("%s %s is a logger's mark for no value", s.quantity.Name, text)
	case math.IsNaN(value) && !p.sensor.ChangesOnly:
		l.blank(s, at, outage)
		return nil
	case s.quantity.Kind == quantity.State && value != 0 && value != 1 && !math.IsNaN(value):
		return faultf("%s is on or off, so it can't be %.40s: if it is something else, rename it with --column", s.quantity.Name, text)
	case unit == "" || unit == p.sensor.Unit:
	case p.sensor.Unit == "":
		p.sensor.Unit, p.declared = unit, false
	default:
		if value, err = s.quantity.Convert(value, unit, p.sensor.Unit); err != nil {
			return fmt.Errorf("%s at %s is kept in %s, and %w", s.quantity.Name, p.sensor.Place, p.sensor.Unit, err)
		}
		if s.converted != unit {
			s.converted = unit
			l.into.report.note("Converted %s from %s to %s, the unit of its other readings.", s.quantity.Name, unit, p.sensor.Unit)
		}
	}
	p.add(at, value)
	l.into.buffered++
	return nil
}

// worded reads a value that is not a bare number: a state, a compass point, or a number with its unit.
func (l *loader) worded(s *source, text string) (value float64, unit string, err error) {
	word := strings.ToLower(text)
	if word == unavailable || word == "unknown" {
		return math.NaN(), "", nil
	}
	if point := slices.Index(compassPoints, word); point >= 0 && s.quantity.Kind == quantity.Angle {
		return 22.5 * float64(point), quantity.Degree, nil
	}
	if value, ok := s.quantity.StateValue(word); ok {
		s.pending.twoValued = true
		return value, "", nil
	}
	if number, unit := cutUnit(text); unit != "" && number != "" {
		if value, err = l.number(number); !errors.Is(err, cell.ErrNotNumber) {
			return value, unit, err
		}
	}
	return 0, "", faultf("%s %.40q is not a number", s.quantity.Name, text)
}

// cutUnit splits a text such as "21.5 °C" into its number and its unit's symbol, if it ends in one.
func cutUnit(text string) (number, unit string) {
	rest := strings.TrimLeft(text, "0123456789+-−., ")
	if u, ok := quantity.LookupUnit(rest); ok {
		return strings.TrimSpace(strings.TrimSuffix(text, rest)), u.Symbol
	}
	return text, ""
}
