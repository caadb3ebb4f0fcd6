package tui

import (
	"fmt"
	"slices"
	"strings"

	"askcity/assistant"
	"askcity/assistant/chart"
	"askcity/assistant/plain"
	"askcity/assistant/say"
)

// A pane is one of the things that the screen can show.
type pane int

const (
	chatPane pane = iota
	evidencePane
	graphPane
	attentionPane
	sensorsPane
	watchesPane
	helpPane
	paneCount
)

var panes = [paneCount]struct {
	name  string
	write func(*model, *page)
}{
	chatPane:      {name: "Chat"},
	evidencePane:  {"Evidence", explaining(writeEvidence)},
	graphPane:     {"Graph", explaining(writeGraph)},
	attentionPane: {"Attention", explaining(writeAttention)},
	sensorsPane:   {"Sensors", (*model).writeSensors},
	watchesPane:   {"Watches", (*model).writeWatches},
	helpPane:      {"Help", (*model).writeHelp},
}

// explains reports whether the pane is about one answer.
func (p pane) explains() bool { return p >= evidencePane && p <= attentionPane }

// live reports whether the pane shows how the site stands.
func (p pane) live() bool { return p == sensorsPane || p == watchesPane }

// explaining makes a pane that is about one answer, and starts with its question.
func explaining(write func(*page, *assistant.Reply)) func(*model, *page) {
	return func(m *model, p *page) {
		switch e := m.subject(); {
		case e == nil:
			p.write("", p.quiet, "Ask a question, and this pane shows what lies behind its answer.")
		case e.waiting || e == m.running || e.reply == nil:
			writeQuestion(p, e)
		default:
			writeQuestion(p, e)
			write(p, e.reply)
		}
	}
}

func writeEvidence(p *page, r *assistant.Reply) {
	writeAnswer(p, r)
	section := func(title string, items []string) {
		if len(items) > 0 {
			p.heading(title)
		}
		for _, item := range items {
			p.write(p.quiet.Render("• "), p.plain, item)
		}
	}
	evidence := r.Evidence
	section("Proof", r.Proof())
	if !strings.Contains(r.Text, evidence.Needs) {
		section("What would decide it", []string{evidence.Needs})
	}
	readings := r.Readings()
	if evidence.More > 0 {
		readings = append(readings, "And "+say.Counted(evidence.More, "more sensor")+". /readings saves the readings of all.")
	}
	section("Readings", readings)
	section("Rules that fired", evidence.Rules)
	if len(evidence.Why)+len(readings) == 0 {
		p.gap()
		p.write("", p.quiet, "This reply rests on no readings.")
	}
}

func writeGraph(p *page, r *assistant.Reply) {
	if r.Program != "" {
		p.heading("Program")
		p.write("", p.plain, r.Program)
	}
	if r.Graph == nil {
		p.gap()
		p.write("", p.quiet, "This reply reads no sensors, so it has no graph.")
		return
	}
	p.heading("Each step, with its value")
	for line := range strings.Lines(outline(r.Graph).Tree()) {
		text := strings.TrimLeft(line, "│├└─ ")
		branches := line[:len(line)-len(text)]
		below := strings.NewReplacer("├─", "│ ", "└─", "  ").Replace(branches) + "  "
		for _, part := range wrap(strings.TrimSpace(text), p.width-plain.Width(below)) {
			if call, value, ok := strings.Cut(part, "→"); ok {
				part = call + p.accent.Render("→"+value)
			}
			p.lines, branches = append(p.lines, p.quiet.Render(branches)+part), below
		}
	}
	writeRules(p, r.Graph)
}

// outline returns the graph without its LARS, which would hide its shape.
func outline(step *say.Step) *say.Step {
	bare := &say.Step{Call: step.Call, Value: step.Value}
	for _, input := range step.Inputs {
		bare.Inputs = append(bare.Inputs, outline(input))
	}
	return bare
}

// writeRules gives the LARS of each step, in the order in which they run.
func writeRules(p *page, step *say.Step) {
	for _, input := range step.Inputs {
		writeRules(p, input)
	}
	if step.LARS != "" {
		p.heading("The LARS of " + plain.Line(step.Call))
	}
	for rule := range strings.Lines(step.LARS) {
		for i, line := range wrap(strings.TrimSpace(rule), p.width-4) {
			p.lines = append(p.lines, strings.Repeat("    ", min(i, 1))+line)
		}
	}
}

func writeAttention(p *page, r *assistant.Reply) {
	p.gap()
	if r.Attention == nil {
		p.write("", p.quiet, "The parser had no part in this reply, so there is no attention to show.")
		return
	}
	p.write("", p.quiet, fmt.Sprintf("Where the parser looked as it wrote each step. It was %d%% sure.", int(100*r.Confidence)))
	p.picture("", chart.AttentionText(r.Attention, p.width))
}

func (m *model) writeWatches(p *page) {
	if m.site.err != nil {
		m.writeWelcome(p)
		return
	}
	if len(m.site.watches) == 0 {
		p.write("", p.plain, "You have no watches. A question that starts “tell me when” sets one, and its alerts appear in the chat.")
		return
	}
	for _, w := range m.site.watches {
		sign, style := "○", p.yes
		if w.State.Firing {
			sign, style = "●", p.no.Bold(true)
		} else if w.State.Broken != "" || len(w.State.Silent) > 0 {
			sign, style = "?", p.undecided
		}
		p.write(p.accent.Render(fmt.Sprintf("%2d ", w.Number)), p.plain, w.Question)
		p.write("   ", style, sign+" "+w.Status())
		for _, e := range slices.Backward(m.entries) {
			if e.alert != nil && e.alert.Watch.Number == w.Number && e.alert.Watch.Created == w.Created {
				p.write("   ", p.quiet, fmt.Sprintf("Last alert: %s, %s", e.alert.Kind, e.alert.At.Format(momentLayout)))
				break
			}
		}
		p.gap()
	}
	p.write("", p.quiet, fmt.Sprintf("“Cancel watch %d” ends one. Watches follow the present, wherever “now” is moved.", m.site.watches[0].Number))
}

var keyHelp = [][2]string{
	{"Tab", "Complete a name; on an empty line, suggest a question"},
	{"← →  Shift+Tab", "Change pane; F1 to F6 or a click go straight to one"},
	{"↑ ↓", "Earlier questions; in a pane, scroll"},
	{"PgUp PgDn", "Scroll, as the wheel does; Shift and drag selects text"},
	{"Ctrl+T", "Move “now” through history with the arrows"},
	{"Ctrl+P Ctrl+N", "Explain an earlier or a later answer"},
	{"Ctrl+S", "Save what is shown"},
	{"Esc", "Stop a question, clear the line, or go back to the chat"},
	{"Ctrl+C Ctrl+D", "Leave"},
}

func (m *model) writeHelp(p *page) {
	const column = 16
	for _, help := range keyHelp {
		p.write(p.accent.Render(fit(help[0], column)), p.plain, help[1])
	}
	for _, c := range commands {
		p.write(p.accent.Render(fit(c.usage(), column)), p.plain, c.does)
	}
	p.gap()
	p.write("", p.plain, "Say “help” for what this site can answer. Follow an answer with “why?”, “what about yesterday?” or another place.")
}
