package say

import (
	"cmp"
	"fmt"
	"math"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

// trend says which way a series went, and how fast.
func (s *speaker) trend(n *plan.Slope) Answer {
	ref := plan.Ref{Node: n}
	c, m, step := s.Cell(ref), n.Measure, s.Step(n)
	steady := math.Abs(c.Value) <= m.Closeness()
	robust := step.Trend != nil && step.Trend.Period != ""
	if robust {
		steady = max(c.High, -c.Low) <= m.Closeness()
	}
	if c.Lacking() || c.Open() || !steady && c.Low <= 0 && 0 <= c.High {
		why := s.doubt(ref)
		if c.Known() && !c.Open() && !robust {
			why = s.vague(ref)
		}
		return undecided(phrase("I can't tell how", s.moving(n, ref), "moved", s.when(n)), why)
	}
	answer := Answer{Number: &c.Value, Unit: unitOf(m), Text: "Steady. " + s.moved(n, ref)}
	if !steady {
		hours, per := step.Window.Span.End.Sub(step.Window.Span.Start).Hours(), "an hour"
		switch {
		case hours >= 24*365:
			hours, per = hours/24/365.25, "a year"
		case robust:
			hours, per = hours/24, "a day"
		case step.Trend.Daily:
			hours, per = hours/24-1, "a day"
		}
		answer.Text = phrase(cmp.Or(only(c.Value > 0, "Rising,"), "Falling,"), "by about", format(m, math.Abs(c.Value)/hours), per+".", s.moved(n, ref))
	}
	return answer
}

func (s *speaker) moving(n *plan.Slope, ref plan.Ref) string {
	return "the " + s.bare(mention{Ref: plan.Ref{Node: n.Input, Row: ref.Row}, where: whereOf(ref), dated: true})
}

// moved says how far a series moved, and how that was found.
func (s *speaker) moved(n *plan.Slope, ref plan.Ref) string {
	c, m, trend, when := s.Cell(ref), n.Measure, s.Step(n).Trend, s.when(n)
	way := phrase(cmp.Or(only(c.Value > 0, "rose by"), "fell by"), format(m, math.Abs(c.Value)), when)
	if trend.Period != "" {
		return sentence(phrase(s.moving(n, ref), cmp.Or(only(c.Value == 0, "did not move "+when), way)+",", s.method(n, ref)))
	}
	level := n.Input.Head().Measure
	ends := phrase(cmp.Or(only(trend.Daily, "from a daily mean of"), "from"), format(level, trend.First[ref.Row].Value), "to", format(level, trend.Last[ref.Row].Value))
	switch near := m.Closeness(); {
	case c.Value == 0:
		way = phrase("ended where it began", when+",", "at", format(level, trend.Last[ref.Row].Value))
	case math.Abs(c.Value) <= near:
		way = phrase("stayed within", format(m, near), "of where it began", when+",", "going", ends)
	default:
		way += ", " + ends
	}
	var caveat string
	if blend, ok := n.Input.(*plan.Blend); ok && blend.How != frame.Sum && len(blend.Groups[ref.Row]) > 1 {
		used, all := trend.Used[ref.Row], len(blend.Groups[ref.Row])
		caveat = "that goes by the mean of its " + Counted(all, "sensor")
		if used < all {
			caveat = fmt.Sprintf("that goes by %d of its %s, leaving out any that lack readings at either end", used, Counted(all, "sensor"))
		}
	}
	return phrase(sentence(phrase(s.moving(n, ref), way)), sentence(caveat))
}

// method says what a robust slope is of, and how sure it is.
func (s *speaker) method(n *plan.Slope, ref plan.Ref) string {
	c, trend := s.Cell(ref), s.Step(n).Trend
	return phrase("by the Theil–Sen slope of its", periodWords[trend.Period].adjective, cmp.Or(only(n.Input.Head().Form == plan.Periods, "values"), "means"),
		bracketed("95% sure of "+between(n.Measure, c.Low, c.High), only(c.Coverage < 1, percent(c.Coverage)+" of them can be told")))
}

func (s *speaker) trendDoubt(n *plan.Slope, ref plan.Ref, c frame.Cell) (doubt, bool) {
	switch trend := s.Step(n).Trend; {
	case trend == nil || c.Doubt.Has(frame.Unreachable|frame.NoUnit):
	case trend.Period != "" && c.Known():
		return doubt{"it shows no clear trend " + s.method(n, ref), "no clear trend", "A longer span."}, true
	case trend.Period != "" && s.thin(s.Behind(ref), "").clause == "":
		return doubt{"it has too few whole " + plural(periodNoun(trend.Period)), "too short", "A longer span."}, true
	case trend.Period == "" && !c.Known() && s.thin(s.Behind(ref), "").clause == "":
		return doubt{"no sensor has readings at both ends of that time", "no sensor throughout", "Readings from one sensor at both ends."}, true
	}
	return doubt{}, false
}
