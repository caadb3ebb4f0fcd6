package say

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode"

	"askcity/planner/frame"
	"askcity/planner/plan"
)

// graph describes the plan that ran. A step that the program only implies is in brackets.
func (s *speaker) graph(n plan.Node) *Step {
	h := n.Head()
	if at, ok := n.(*plan.At); ok && h.Call == nil {
		return s.graph(at.Input)
	}
	if spell, ok := n.(*plan.Spell); ok && s.fellBack(spell) {
		return s.graph(spell.Otherwise)
	}
	step := &Step{Call: "(" + implied(n) + ")", Value: s.outcome(n)}
	if _, reads := n.(*plan.Read); reads && h.Call != nil {
		step.Call = h.Call.Program().String()
	} else if h.Call != nil {
		step.Call = h.Call.String()
	}
	if rules := s.Step(n).Rules; rules != nil {
		step.LARS = rules.Text
	} else if own, ok := n.(*plan.RuleSensor); ok {
		step.LARS = s.ruleText(own)
	}
	for _, input := range n.Inputs() {
		step.Inputs = append(step.Inputs, s.graph(input))
	}
	return step
}

func implied(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Blend:
		return string(n.How) + " over sensors"
	case *plan.Sweep:
		return string(n.Rule) + ", over sensors"
	case *plan.Reduce:
		return phrase(n.Function, only(n.Period != "", "per "+string(n.Period)))
	case *plan.Quantify:
		return cmp.Or(only(n.Always, "always"), "ever")
	}
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", n), "*plan."))
}

// outcome says in a few words what a node came to.
func (s *speaker) outcome(n plan.Node) string {
	step, h := s.Step(n), n.Head()
	if _, reads := n.(*plan.Read); step.Frame == nil && reads && step.Window != nil {
		return Counted(len(h.Rows), "sensor") + " read " + cmp.Or(s.words(step.Window), "now")
	} else if step.Frame == nil {
		return ""
	}
	if n == s.Root && len(s.Ranking.Winners) > 0 && h.Form == plan.Cells && !h.Truth {
		return ListSome(names(h, s.Ranking.Winners), maxNamed)
	}
	cells, known, low, high := step.Frame.Cells, 0, math.Inf(1), math.Inf(-1)
	var sum float64
	for i := range cells {
		if value := cells[i].Value; cells[i].Known() {
			known, sum, low, high = known+1, sum+value, min(low, value), max(high, value)
		}
	}
	switch {
	case h.Truth && len(cells) == 1:
		return string(cells[0].Verdict())
	case h.Truth:
		return fmt.Sprintf("%.0f %s, %.0f %s, %d %s", sum, frame.Yes, float64(known)-sum, frame.No, len(cells)-known, frame.Undecided)
	case known == 0:
		return "not known"
	case len(cells) == 1:
		return format(h.Measure, low)
	}
	return Counted(known, "value") + ", " + between(h.Measure, low, high)
}

// Tree draws the graph as text: each step with its value, then its LARS, then its inputs.
func (s *Step) Tree() string {
	var text strings.Builder
	var draw func(step *Step, lead, indent string)
	draw = func(step *Step, lead, indent string) {
		text.WriteString(lead + printable(joined(" → ", step.Call, step.Value)) + "\n")
		for line := range strings.Lines(step.LARS) {
			text.WriteString(indent + cmp.Or(only(len(step.Inputs) > 0, "│"), " ") + "   " + printable(strings.TrimSpace(line)) + "\n")
		}
		for i, input := range step.Inputs {
			if i < len(step.Inputs)-1 {
				draw(input, indent+"├─ ", indent+"│  ")
			} else {
				draw(input, indent+"└─ ", indent+"   ")
			}
		}
	}
	draw(s, "", "")
	return text.String()
}

// DOT writes the graph for Graphviz, with arrows from each input to the step that takes it.
func (s *Step) DOT() string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var text strings.Builder
	text.WriteString("digraph plan {\n\tnode [shape=box, fontname=\"monospace\"];\n")
	count := 0
	var write func(step *Step) int
	write = func(step *Step) int {
		id := count
		count++
		var label strings.Builder
		for line := range strings.Lines(joined("\n", printable(joined(" → ", step.Call, step.Value)), step.LARS)) {
			label.WriteString(escape.Replace(printable(strings.TrimSpace(line))) + `\l`)
		}
		fmt.Fprintf(&text, "\tn%d [label=\"%s\"];\n", id, label.String())
		for _, input := range step.Inputs {
			from := write(input)
			fmt.Fprintf(&text, "\tn%d -> n%d;\n", from, id)
		}
		return id
	}
	write(s)
	return text.String() + "}\n"
}

// printable keeps a site's names from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
