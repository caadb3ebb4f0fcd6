package say

import (
	"cmp"
	"math"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

var overviewRemarks = map[plan.Code]string{
	plan.NoSensors:        "There are no sensors %s.",
	plan.DetectsNothing:   "The cameras %s detect nothing yet.",
	plan.NothingUsual:     "I don't learn what is usual for cameras or for directions.",
	plan.NoUsualRange:     "I learn no usual range for %s. Ask whether anything was unusual there.",
	plan.UsualIsDaily:     "I can set at most a day against what is usual. Ask about one day, or for the share of the time that it was so.",
	plan.NotMeasured:      "I learn what is usual only for what sensors measure, as they measure it. Ask about a place, or one of its quantities.",
	plan.TooLongToExamine: "That is too much to look through for anything unusual. Ask about a shorter time, or fewer places.",
}

// maxCatalogued is how many places a catalogue names.
const maxCatalogued = 40

func (s *speaker) catalogue(n *plan.Catalogue) Answer {
	var answer Answer
	met := make(map[string]bool, len(n.Rows))
	for i := range n.Rows {
		if place := name(&n.Header, i); !met[place] {
			answer.Places, met[place] = append(answer.Places, place), true
		}
	}
	count, places, all := Counted(len(answer.Places), cmp.Or(n.Kind, "place")), ListSome(answer.Places, maxCatalogued), n.Sensors()
	switch {
	case n.Label != "":
		answer.Text = count + ": " + n.Label + " is measured at " + places + "."
	case len(answer.Places) == 1 && n.Kind == "":
		answer.Text = sentence(places + " " + abilities(all, s.Site))
	default:
		answer.Text = phrase(sentence(phrase(count, only(n.Kind == "", everywhere(n.Scope)))+", with "+Counted(len(all), "sensor")+": "+places),
			cmp.Or(only(n.Scope.Whole(), "The site"), "That part of the site"), abilities(all, s.Site)+".")
	}
	answer.conclude(only(len(n.Virtuals) > 0, "You can also ask about "+ListSome(n.Virtuals, maxListed)+"."), footnotes(&n.Header))
	return answer
}

// health takes the places whose sensors all report as the yes region, and names the rest.
func (s *speaker) health(n *plan.Health) Answer {
	h, w, tense := s.Health, s.Step(n).Window, s.mood(n)
	when, well := s.words(w), len(h.Reporting)
	if well+len(h.Silent)+len(h.Unreachable) == 0 {
		return undecided("I can't tell which sensors report "+when, s.doubt(plan.Ref{Node: n}))
	}
	answer := Answer{Number: new(float64(len(h.Silent))), Regions: healthRegions(n, h)}
	noun, setting := phrase(n.Label, "sensor"), only(!n.Scope.Whole(), everywhere(n.Scope))
	switch answer.Places = answer.Regions.No; {
	case len(h.Silent) > 0:
		state := cmp.Or(only(w.Moment, tense.be(len(h.Silent) > 1)+" silent"), "had gaps")
		answer.Text = phrase(someOfAll(len(h.Silent), len(n.Rows), noun), setting, state, when) + ": " + s.faults(n, h.Silent) + "."
	case well > 0:
		who := cmp.Or(only(well == 1, "the one "+noun), only(len(h.Unreachable) == 0, "all ")+Counted(well, noun))
		answer.Text = sentence(phrase(who, setting, tense.be(well > 1), "reporting", when))
	default:
		answer.Verdict, answer.Number = frame.Undecided, nil
	}
	answer.conclude(s.ailments(n), only(len(h.Unreachable) > 0, "Undecided: "+s.faults(n, h.Unreachable)+"."), footnotes(&n.Header))
	s.listSensors(&answer.Evidence, peak{})
	return answer
}

func healthRegions(n *plan.Health, h *exec.Health) *Regions {
	regions, met := &Regions{}, make(map[string]bool, len(n.Rows)/4)
	place := func(rows []int) (places []string) {
		for _, row := range rows {
			if name := n.Rows[row].Name; (len(places) == 0 || name != places[len(places)-1]) && !met[name] {
				places, met[name] = append(places, name), true
			}
		}
		return places
	}
	regions.No = place(h.Silent)
	regions.Undecided = place(h.Unreachable)
	regions.Yes = place(h.Reporting)
	return regions
}

// faults names the first few of some sensors, each with what is wrong. Those of one device fall
// silent together, and are named together.
func (s *speaker) faults(n *plan.Health, rows []int) string {
	var spots []string
	labels, named := map[string][]string{}, 0
	for _, row := range rows[:min(len(rows), exec.MaxFaults)] {
		seen := s.Behind(plan.Ref{Node: n, Row: row})
		at := tagged(spot(seen[0].Sensor), s.fault(seen))
		if labels[at] == nil {
			if len(spots) == maxNamed {
				break
			}
			spots = append(spots, at)
		}
		labels[at], named = append(labels[at], cmp.Or(s.Site.Quantity(seen[0].Sensor.Quantity).Label, "the camera")), named+1
	}
	for k, at := range spots {
		spots[k] = ListSome(labels[at], maxDoubts) + " " + at
	}
	return joined("; ", strings.Join(spots, "; "), only(named < len(rows), "and "+number(float64(len(rows)-named))+" more"))
}

// fault says in a word or two what is wrong with one sensor.
func (s *speaker) fault(seen []*exec.Observation) string {
	o := seen[0]
	if last := o.Latest; o.Count == 0 && last != (sensors.Piece{}) && !math.IsNaN(last.Value) && o.Window.Span.End == sensors.At(s.Now) {
		return s.since(last.Time)
	}
	return s.thinOne(seen, "").brief
}
