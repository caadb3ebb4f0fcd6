package plan

import (
	"time"

	"askcity/planner/divs"
	"askcity/sensors/quantity"
)

func rolling(call *divs.Node, input Node, length time.Duration) (Node, error) {
	switch h := input.Head(); {
	case h.Measure.Quantity.Kind == quantity.Angle:
		return nil, Refuse(AngleHasNo, h.Measure, "rolling mean")
	case h.Period.Cyclic():
		return nil, Refuse(NeedsSteps, "rolling")
	case length < time.Second:
		return nil, Refuse(NeedsSpan)
	}
	r := &Rolling{over(call, input), length}
	r.Form, r.Period = Steps, ""
	if m := &r.Measure; m.Amounts {
		m.Amounts, m.Level, m.Difference = false, false, true
	}
	r.Measure.preferTotal = false
	return r, nil
}

// InDecibels reports whether the measure's mean over time goes by energy.
func (m Measure) InDecibels() bool { return m.Level && m.usualUnit() == "dB" }
