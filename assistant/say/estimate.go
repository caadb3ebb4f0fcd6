package say

import (
	"fmt"
	"math"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/plan"
)

var estimateRemarks = map[plan.Code]string{
	plan.EstimateType:     "A network can stand in for a verdict or a value, and this program gives %s.",
	plan.EstimatePlaces:   "A network can stand in for the value of one place, and this program names several.",
	plan.EstimateCalendar: `A network reads a window that slides with the clock, such as "past 6h". This program is tied to the calendar or to all of history.`,
}

var networkFaults = map[exec.ModelFault]string{
	exec.Untrained:  "no network has been trained for this question",
	exec.Unreadable: "its network's file is unreadable, and needs training again",
	exec.Outdated:   "its rules or sensors have changed since its network was trained",
	exec.NeverSure:  "its network did not learn it well enough",
	exec.Unsure:     "its network is unsure",
}

func (s *speaker) estimate(n *plan.Estimate) Answer {
	e := s.Estimate
	if e.Fault != "" && e.Late == 0 {
		answer := s.answer(n.Input)
		if answer.conclude(sentence("This is exact, and no estimate: " + networkFaults[e.Fault])); answer.Graph == nil {
			answer.Graph = s.graph(n.Input)
		}
		return answer
	}
	question := s.question(plan.Ref{Node: n.Input})
	late := only(e.Late > 0, "the exact answer would miss the site's deadline of "+e.Late.String())
	answer := undecided("I can't tell "+question, doubt{clause: late + ", and " + networkFaults[e.Fault], needs: "A longer deadline."})
	if e.Fault == "" {
		answer = estimated(n, e, question)
		answer.conclude(footnotes(&n.Header), sentence(late))
	}
	answer.Estimated, answer.Evidence.Why = true, strings.Split(strings.TrimSpace(e.Card.Describe()), "\n")
	answer.Graph = &Step{Call: n.Question.Program().String() + " estimate"}
	s.listSensors(&answer.Evidence, peak{})
	return answer
}

// estimated gives a network's sure answer, with its record on history that it had not seen.
func estimated(n *plan.Estimate, e *exec.Estimate, question string) (answer Answer) {
	var lead, record string
	if m, scores := n.Measure, &e.Card.Scores; n.Truth {
		answer.Verdict = e.Cell.Verdict()
		lead = string(answer.Verdict) + ", probably"
		record = phrase("It was wrong in", someOfAll(scores.SureWrong, scores.Sure, "test"), only(scores.SureWrong > 0, fmt.Sprintf("(%.2f%%)", 100*scores.ErrorRate())))
	} else {
		answer.Number, answer.Unit, lead = &e.Cell.Value, unitOf(m), "About "+format(m, e.Cell.Value)
		m.Level = false
		record = phrase("Its typical error was", format(m, math.Sqrt(scores.SquaredError)), "in", Counted(scores.Moments, "test")) +
			only(scores.WorstError > 0, ", and its worst when it was sure was "+format(m, scores.WorstError))
	}
	answer.Text = phrase(sentence(lead), sentence("This is a trained "+strings.ToUpper(string(e.Card.Network))+"'s estimate of "+question), sentence(record))
	return answer
}
