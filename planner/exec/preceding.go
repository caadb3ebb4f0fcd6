package exec

import (
	"cmp"
	"math"
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors/quantity"
)

// unlikeLengths is the share by which two spans may differ and their totals still compare. It lets
// in a day on which the clocks change, and keeps out February.
const unlikeLengths = 0.05

// preceding works out a summary's items over the period before its own, if it has one.
func (x *run) preceding(n *plan.Summary, s *Summary) error {
	when := n.When
	if len(s.Known) == 0 || when.IsMoment() || when.Broken() || slices.ContainsFunc(when.Times, func(t plan.Time) bool { return t.Unbounded() || t.Name != "" }) {
		return nil
	}
	own, err := x.window(&n.Header)
	if err != nil {
		return err
	}
	whole, zone, earlier := x.resolve(when, x.clock), x.clock.Location(), *own
	earlier.Span = spanOf(divs.Span{Start: whole.Start.In(zone), End: whole.End.In(zone)}.Preceding(x.clock))
	if earlier.Span.End <= earlier.Span.Start {
		return nil
	}
	earlier.Parts = append(earlier.Parts[:0:0], earlier.Span)
	unlike := float64(max(earlier.Length(), own.Length()))/float64(min(earlier.Length(), own.Length())) - 1
	then := x.aside()
	then.fixed = &earlier
	s.Preceding, s.Before = earlier.Span, slices.Repeat([]frame.Cell{frame.Unknown(frame.Unlike)}, len(n.Items))
	for _, row := range s.Known {
		item := n.Items[row]
		m := item.Head().Measure
		adds := m.AddsUp()
		if m.Objects != nil || m.Quantity.Kind == quantity.Angle || !covered(x.Result.Cell(plan.Ref{Node: item}), adds) || adds && unlike > unlikeLengths {
			continue
		}
		if _, err := then.frame(item, x.now); err != nil {
			return err
		}
		c := then.Result.Cell(plan.Ref{Node: item})
		latest := x.Result.Cell(plan.Ref{Node: item})
		byLength := unlike * max(math.Abs(latest.Value), math.Abs(c.Value)) // the change that the spans' lengths alone could make
		if !covered(c, adds) || adds && (gapsCouldReverse(latest, c) || math.Abs(latest.Value-c.Value) < byLength) {
			continue
		}
		if same, err := x.aside().sameSensors(item, own, &earlier); err != nil {
			return err
		} else if same {
			s.Before[row] = c
		}
	}
	return nil
}

// gapsCouldReverse reports whether the lesser of two totals could reach the greater in the time that it lacks.
func gapsCouldReverse(a, b frame.Cell) bool {
	const busiest = 5 // how many times the higher mean rate the missing time may have run at
	if a.Value > b.Value {
		a, b = b, a
	}
	missing := 1 - a.Coverage
	if a.Value == b.Value || a.Value < 0 { // neither is the lesser, or a total can fall
		missing += 1 - b.Coverage
	}
	rate := max(math.Abs(a.Value)/a.Coverage, math.Abs(b.Value)/b.Coverage)
	return missing > 0 && a.Value+busiest*rate*missing >= b.Value
}

// covered reports whether a cell speaks for enough of its span.
func covered(c frame.Cell, adds bool) bool {
	allowed := frame.Cut
	if !adds {
		allowed |= frame.Gaps
	}
	return c.Known() && c.Doubt&^allowed == 0 && c.Coverage >= frame.EnoughCoverage
}

// sameSensors reports whether each sensor beneath a node saw about as much of one window as of
// another, since a mean moves when a sensor joins or leaves it.
func (x *run) sameSensors(item plan.Node, a, b *Window) (bool, error) {
	if len(item.Head().Sensors()) == 1 {
		return true, nil
	}
	for n := range plan.Nodes(item) {
		if _, ok := n.(*plan.Read); !ok {
			continue
		}
		first, errFirst := x.coverages(n, a)
		second, errSecond := x.coverages(n, b)
		if err := cmp.Or(errFirst, errSecond); err != nil {
			return false, err
		}
		if !slices.EqualFunc(first, second, func(a, b float64) bool { return math.Abs(a-b) <= 1-frame.EnoughCoverage }) {
			return false, nil
		}
	}
	return true, nil
}

// coverages returns the share of a window that each row of a series has readings for.
func (x *run) coverages(n plan.Node, w *Window) ([]float64, error) {
	shares := make([]float64, len(n.Head().Rows))
	axis, err := x.axis(w, "", len(shares))
	if err != nil {
		return nil, err
	}
	return shares, x.tally(n, axis, frame.Reduction{Op: frame.Mean}, func(t tallied) {
		shares[t.row] = float64(frame.Joined(t.tallies).Covered) / float64(w.Length())
	})
}
