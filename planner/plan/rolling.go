package plan

import (
	"time"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors/quantity"
)

func rolling(call *divs.Node, input Node, length time.Duration) (Node, error) {
	switch h := input.Head(); {
	case h.Measure.Quantity.Kind == quantity.Angle:
		return nil, Refuse(AngleHasNo, h.Measure, "rolling mean")
	case h.Period.Cyclic():
		return nil, Refuse(NeedsSteps, "rolling")
	case length < time.Second, h.Form == Periods && length < h.Period.Length()*9/10:
		return nil, Refuse(NeedsSpan)
	}
	if h := input.Head(); h.Form == Periods && length/frame.MaxSlots > h.Period.Length() {
		return nil, Refuse(LongWindow, frame.MaxSlots)
	}
	r := &Rolling{over(call, input), length}
	for n := range Nodes(input) {
		if h := n.Head(); h.Form == Periods && !h.When.Broken() {
			h.When.Lead += length
		}
	}
	if r.Form != Periods {
		r.Form = Steps
	}
	if m := &r.Measure; m.Amounts {
		m.Amounts, m.Level, m.Difference = false, false, true
	}
	r.Measure.preferTotal = false
	return r, nil
}

// Sudden reports whether one long gap in the measure's amounts leaves their total open.
func (m Measure) Sudden() bool {
	return isDepth(m.usualUnit()) || m.Amounts && m.Quantity.Kind == quantity.Counter
}

// InDecibels reports whether the measure's mean over time goes by energy.
func (m Measure) InDecibels() bool { return m.Level && m.usualUnit() == "dB" }
