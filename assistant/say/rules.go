package say

import (
	"cmp"
	"strings"

	"askcity/planner/plan"
	"askcity/reasoner/lars"
)

// maxProofLines is how much of the proof of a site's own rules an answer carries.
const maxProofLines = 24

var ruleRemarks = map[plan.Code]string{
	plan.BadRules:       "The rules of %q are at fault: %v",
	plan.RulesHead:      "The rules of %q must derive either holds(Place) or value(Place, Number).",
	plan.RulesUnbounded: "The rules of %q can look back without limit. Use time windows, and no recursion through them.",
	plan.RulesInput:     "The rules of %q read %s with %s. They can read place, kind, within, adjacent, suburb_of and, as name(Place, Value), %s.",
	plan.RulesNoSensor:  "The rules of %q read no sensor.",
	plan.RulesOfParts:   "%q is about whole places, and not their parts.",
	plan.RulesNowhere:   "Nothing that %q rests on is measured %s.",
	plan.RulesSeveral:   "%q is worked out for each place that has sensors, and there are several %s: %s.",
	plan.RulesWork:      "%q is worked out minute by minute, and that would take over %s atoms. Ask about a shorter time or fewer places.",
	plan.RulesReach:     "The rules of %q look back over %s ticks. Use shorter windows.",
	plan.RulesFailed:    "The rules of %q failed: %v",
}

// ruleDoubt says why the rules of a virtual sensor left a row undecided.
func (s *speaker) ruleDoubt(ref plan.Ref) (doubt, bool) {
	n, derivation := ref.Node.(*plan.RuleSensor), s.Step(ref.Node).Derivation
	if derivation == nil {
		return doubt{}, false
	}
	if feed, ok := derivation.Lapsed[ref.Row]; ok {
		why := s.thin(s.Behind(feed), whereOf(feed))
		if why.clause == "" {
			why = doubt{"some readings are missing", "readings missing", "Readings with no gaps."}
		}
		return why.about(phrase(label(feed.Node.Head().Measure), whereOf(feed))), true
	}
	if n.Unmeasured(ref.Row) {
		return doubt{"not all that its rules read is measured there", "partly unmeasured", "A sensor for each thing that the rules read."}, true
	}
	return doubt{"its rules derive " + cmp.Or(only(n.Truth, "neither holds nor fails, or both"), "no one value"), "no rule applies", "A rule that covers this case."}, true
}

// ruleProof gives the start of the engine's own proof of a row.
func (s *speaker) ruleProof(ref plan.Ref) (p proof) {
	derivation := s.Step(ref.Node).Derivation
	if derivation == nil || derivation.Proofs[ref.Row] == nil {
		return p
	}
	tree := derivation.Proofs[ref.Row]
	p.rules = tree.Rules()
	tree.Walk(func(node *lars.Proof) {
		if len(p.why) < maxProofLines {
			p.state(strings.TrimSuffix(node.Words, ":") + ".")
		}
	})
	return p
}

// ruleText returns the rules of a virtual sensor, if they ran.
func (s *speaker) ruleText(n *plan.RuleSensor) string {
	return only(s.Step(n).Derivation != nil, strings.Join(n.Program.Rules(), ",\n"))
}
