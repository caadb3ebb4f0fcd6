package say

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
)

var objectRemarks = map[plan.Code]string{
	plan.PlatesDenied:      "Number plates are personal data, and this site has not given you access to them.",
	plan.DistanceFromWhat:  "The distance from what? Ask for the nearest to a place or to another object.",
	plan.DistanceFromWhere: "The distance from which place? Name one.",
}

var obstacles = map[exec.Obstacle]doubt{
	exec.NoSpeeds:    {"the camera gives no speeds", "", "Detections with a speed."},
	exec.NoPositions: {"not every position is known", "", "Coordinates for the places in site.toml, or detections with a position."},
}

func filterOf(set exec.ObjectSet) *source.Filter { return set.Node.Head().Measure.Objects }

// setWords names a set: "speeding cars at Mill Road on Wed 18 Mar".
func (s *speaker) setWords(set exec.ObjectSet, many bool) string {
	return phrase(objectWords(filterOf(set), many), whereOf(set.Ref), s.when(set.Node))
}

// noneSeen answers where a set is empty.
func (s *speaker) noneSeen(set exec.ObjectSet) Answer {
	be := s.mood(set.Node).be(true)
	if !set.Complete {
		return undecided(phrase("I can't tell whether there", be, "any", s.setWords(set, true)), s.doubt(set.Ref))
	}
	return Answer{Text: "None. " + sentence(phrase("there", be, "no", s.setWords(set, true)))}
}

// supportObjects adds to an answer what its sets leave out, and their evidence.
func (s *speaker) supportObjects(answer Answer, root plan.Node, sets []exec.ObjectSet) Answer {
	if s.support(&answer, root); !answer.Personal {
		answer.Evidence.Why = []string{answer.Text}
	}
	var notes []string
	for _, set := range sets {
		if answer.Verdict != frame.Undecided {
			notes = appendNew(notes, sentence(s.shortfall(s.Behind(set.Ref))), only(set.Doubt.Has(frame.Untracked) && answer.Places == nil,
				"There were others: of objects that a camera doesn't follow from frame to frame, these are only the last that it saw."))
		}
	}
	answer.conclude(phrase(notes...), footnotes(root.Head()))
	return answer
}

func (s *speaker) query(n *plan.Query) Answer {
	q, what := s.Query, s.chosenWords(n)
	var answer Answer
	switch culprit := q.Sets[q.Culprit]; q.Obstacle {
	case exec.NoneSeen:
		answer = s.noneSeen(culprit)
	case exec.SetInDoubt:
		answer = undecided("I can't tell "+what, s.doubt(culprit.Ref))
	case exec.NoSpeeds, exec.NoPositions:
		answer = undecided("I can't tell "+what, obstacles[q.Obstacle])
	case exec.NoOther:
		answer.Text = "None. There is no other " + s.setWords(culprit, false) + "."
	default:
		answer = s.attributes(n, what)
		answer.conclude(only(q.SomeLackSpeed, "Some have no speed, and are left out."))
	}
	return s.supportObjects(answer, n, q.Sets)
}

// chosenWords names what a query picks out: "the fastest car at Mill Road".
func (s *speaker) chosenWords(n *plan.Query) string {
	set := s.Query.Sets[0]
	place, when := only(!n.Scope.Whole(), whereOf(set.Ref)), s.when(set.Node)
	switch {
	case n.Choice == "":
		return phrase("the", objectWords(filterOf(set), len(set.Objects) > 1), place, when)
	case !n.ByDistance():
		return phrase("the", n.Choice, s.setWords(set, false))
	}
	var origin string
	switch others := s.Query.Sets[len(s.Query.Sets)-1]; {
	case n.Origin != nil:
		origin = cmp.Or(only(n.Origin.By == nil, roots(n.Origin)), "the places "+everywhere(n.Origin))
	case len(others.Objects) == 1:
		origin = "the " + objectWords(filterOf(others), false) + " at " + others.Objects[0].Camera.Place
	default:
		origin = "any of the " + objectCount(filterOf(others), float64(len(others.Objects)))
	}
	return phrase("the", objectWords(filterOf(set), false), place, n.Choice, cmp.Or(only(n.Choice == "nearest", "to"), "from"), origin, when)
}

// attribute gives one attribute of an object in words, or nothing where it is not known.
func attribute(o exec.Object, name string) string {
	switch {
	case name == "plate":
		return o.Plate
	case name == "kind":
		return o.Kind
	case name == "location":
		return o.Camera.Place
	case name == "state":
		return list(o.States)
	case name == "distance" && o.Distance < 1:
		return Amount(math.Round(o.Distance*1000), "m")
	case name == "distance":
		return Amount(o.Distance, "km")
	case o.Speed == nil:
		return ""
	}
	return Amount(*o.Speed, "km/h")
}

// attributes gives the attribute that is asked for of each chosen object.
func (s *speaker) attributes(n *plan.Query, what string) Answer {
	var words []string
	counts, first, asked := map[string]int{}, s.Query.Chosen[0], n.Attribute
	for _, o := range s.Query.Chosen {
		word := attribute(o, asked)
		if counts[word]++; counts[word] == 1 && word != "" {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return undecided("I can't tell the "+asked+" of "+what, doubt{"the camera gives none", "", "A detection with a " + asked + "."})
	}
	answer := Answer{Word: strings.Join(words, ", "), Personal: asked == "plate"}
	switch {
	case asked == "location":
		answer.Places = words
	case asked == "distance":
		answer.Number, answer.Unit, answer.Word = &first.Distance, "km", ""
	case asked == "speed" && len(words) == 1 && counts[""] == 0:
		answer.Number, answer.Unit, answer.Word = first.Speed, "km/h", ""
	}
	listed := listOf(len(words), maxListed, func(k int) string {
		return phrase(words[k], only(counts[words[k]] > 1 && len(words) > 1, bracketed(number(float64(counts[words[k]])))))
	})
	noun := only(answer.Personal, "number ") + asked
	if len(words) > 1 {
		noun = plural(noun)
	}
	answer.Text = phrase(listed+":", "the", noun, "of", what, bracketed(s.choiceDetails(n), only(counts[""] > 0, "not known for "+number(float64(counts[""]))))) + "."
	if !answer.Personal { // a plate keeps its case
		answer.Text = capital(answer.Text)
	}
	return answer
}

// choiceDetails says what else is known of an object that was chosen by speed or by distance.
func (s *speaker) choiceDetails(n *plan.Query) string {
	if n.Choice == "" {
		return ""
	}
	first, single := s.Query.Chosen[0], len(s.Query.Chosen) == 1
	measured := cmp.Or(only(n.ByDistance(), "distance"), "speed")
	return joined("; ",
		only(!single, number(float64(len(s.Query.Chosen)))+" tie"),
		only(single && n.Attribute != "kind" && first.Kind != filterOf(s.Query.Sets[0]).Kind, first.Kind),
		only(n.Attribute != measured, attribute(first, measured)+only(n.ByDistance(), " away")),
		only(single && n.Attribute != "location" && first.Camera.Place != n.Rows[0].Name, "seen at "+first.Camera.Place))
}

func (s *speaker) commonest(n *plan.Commonest) Answer {
	c, way := s.Commonest, cmp.Or(only(n.Most, "most common"), "least common")
	keys, words, shared := s.classWords()
	entries := func(from, to int) string {
		return listOf(to-from, maxNamed, func(k int) string { return words[from+k] + " (" + number(float64(c.Classes[from+k].Count)) + ")" })
	}
	var answer Answer
	switch culprit, be := c.Sets[c.Culprit], s.mood(n).be(true); {
	case c.Obstacle == exec.SetInDoubt:
		answer = undecided("I can't tell which is "+way, s.doubt(culprit.Ref).about(s.setWords(culprit, true)))
	case c.Obstacle == exec.NoneSeen && len(c.Sets) == 1:
		answer = s.noneSeen(culprit)
	case c.Obstacle == exec.NoneSeen:
		answer.Text = "None. " + sentence(phrase("there", be, listOf(len(words), maxNamed, func(k int) string { return "no " + words[k] }), shared))
	default:
		text := phrase(entries(0, c.Tied), be, cmp.Or(only(c.Tied > 1, "jointly"), "the"), way, shared)
		answer.Word, answer.Text = strings.Join(keys[:c.Tied], ", "), sentence(joined(", against ", text, entries(c.Tied, len(words))))
		answer.Table = &Table{Columns: []Column{{Name: "objects"}, {Name: "count"}}}
		for k, class := range c.Classes {
			answer.Table.Rows = append(answer.Table.Rows, Row{words[k : k+1 : k+1], []float64{float64(class.Count)}})
		}
	}
	return s.supportObjects(answer, n, c.Sets)
}

// classWords names each class by what tells it from the others, as a value and in a sentence, and says what they share.
func (s *speaker) classWords() (keys, words []string, shared string) {
	sets := s.Commonest.Sets
	if len(sets) == 1 {
		for _, class := range s.Commonest.Classes {
			keys, words = append(keys, class.Kind), append(words, objectKind(class.Kind).Plural)
		}
		return keys, words, "of the " + s.setWords(sets[0], true)
	}
	// telling returns a trait of a set, where the sets differ in it.
	telling := func(trait func(exec.ObjectSet) string) func(exec.ObjectSet) string {
		differ := slices.ContainsFunc(sets, func(set exec.ObjectSet) bool { return trait(set) != trait(sets[0]) })
		return func(set exec.ObjectSet) string { return only(differ, trait(set)) }
	}
	kind := telling(func(set exec.ObjectSet) string { return filterOf(set).Kind })
	place := telling(func(set exec.ObjectSet) string { return whereOf(set.Ref) })
	when := telling(func(set exec.ObjectSet) string { return cmp.Or(s.when(set.Node), "now") })
	states := telling(func(set exec.ObjectSet) string {
		return phrase(list(filterOf(set).With), only(len(filterOf(set).Without) > 0, "not"), list(filterOf(set).Without))
	})
	for _, class := range s.Commonest.Classes {
		set := sets[class.Set]
		keys = append(keys, cmp.Or(phrase(states(set), kind(set)), only(place(set) != "", name(set.Node.Head(), 0)), when(set), filterOf(set).Kind))
		words = append(words, phrase(objectWords(filterOf(set), true), place(set), when(set)))
	}
	return keys, words, phrase(only(place(sets[0]) == "", whereOf(sets[0].Ref)), only(when(sets[0]) == "", s.when(sets[0].Node)))
}
