package exec

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
)

// An Engine evaluates LARS rules over a stream, as a *lars.Engine does.
type Engine interface {
	Add(predicate string, args ...lars.Value) error
	Eval(tick int64) error
	Holds(predicate string, args ...lars.Value) bool
	Atoms(predicate string) []lars.Atom
	Why(predicate string, args ...lars.Value) *lars.Proof
	Reset()
}

// A Rule is a LARS rule. One that settles something has a Meaning.
type Rule struct {
	Text    string
	Meaning Meaning
}

// A Meaning names what a rule shows when it fires.
type Meaning string

// Rules are a LARS program that derives holds(P) and fails(P) for each subject P. Where it derives
// neither, the verdict is undecided. Where they have windows, a tick is a millisecond.
type Rules struct {
	Text    string
	rules   []Rule
	program *lars.Program
	engines sync.Pool
}

// compile returns the program of some rules, parsing it the first time, and notes that a node runs it.
func (x *run) compile(n plan.Node, rules ...Rule) (*Rules, error) {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = r.Text
	}
	text := strings.Join(texts, ",\n")
	set, ok := x.rules.get(text)
	if !ok {
		program, err := lars.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("compiling a condition: %w", err)
		}
		set = &Rules{Text: text, rules: rules, program: program}
		x.rules.put(text, set)
	}
	x.note(n, func(s *Step) { s.Rules = set })
	return set, nil
}

func (e *Executor) engine(program *lars.Program) Engine {
	if e.NewEngine != nil {
		return e.NewEngine(program)
	}
	return program.NewEngine()
}

// A session is an engine at work on one stream. It keeps its first error, and does nothing after that.
type session struct {
	engine Engine
	args   []lars.Value
	err    error
}

// reason lets work use an engine of some rules.
func (x *run) reason(rules *Rules, work func(*session)) error {
	s, ok := rules.engines.Get().(*session)
	if !ok {
		s = &session{engine: x.engine(rules.program)}
	}
	if work(s); s.err != nil {
		return fmt.Errorf("evaluating a condition: %w", s.err)
	}
	s.engine.Reset()
	rules.engines.Put(s)
	return nil
}

// unbounded stands for infinity, which LARS lacks.
const unbounded = 1e300

// add gives the next tick an atom about a subject.
func (s *session) add(predicate string, subject int, args ...float64) {
	s.args = append(s.args[:0], lars.Number(float64(subject)))
	for _, arg := range args {
		s.args = append(s.args, lars.Number(max(-unbounded, min(arg, unbounded))))
	}
	if s.err == nil {
		s.err = s.engine.Add(predicate, s.args...)
	}
}

// state adds a truth as one of two atoms, and an unclear one not at all.
func (s *session) state(holds, fails string, subject int, truth float64) {
	switch truth {
	case frame.True:
		s.add(holds, subject)
	case frame.False:
		s.add(fails, subject)
	}
}

func (s *session) eval(tick int64) {
	if s.err == nil {
		s.err = s.engine.Eval(tick)
	}
}

// truth returns what the rules derived for a subject at the last tick.
func (s *session) truth(subject int) float64 {
	s.args = append(s.args[:0], lars.Number(float64(subject)))
	switch holds, fails := s.engine.Holds("holds", s.args...), s.engine.Holds("fails", s.args...); {
	case holds == fails:
		return frame.Unclear
	case holds:
		return frame.True
	}
	return frame.False
}

// A stream plays what is known of the subjects from one index up to another, up to its last tick.
type stream func(s *session, from, to int)

// oneTick returns the stream in which all that is known of each subject comes at once.
func oneTick(facts func(s *session, subject int)) stream {
	return func(s *session, from, to int) {
		for subject := from; subject < to; subject++ {
			facts(s, subject)
		}
		s.eval(0)
	}
}

// subjectsAtOnce is how many subjects share one stream.
const subjectsAtOnce = 256

// decide returns the truths of so many subjects.
func (x *run) decide(rules *Rules, subjects int, play stream) ([]float64, error) {
	truths := make([]float64, subjects)
	for from := 0; from < subjects; from += subjectsAtOnce {
		to := min(from+subjectsAtOnce, subjects)
		err := x.reason(rules, func(s *session) {
			play(s, from, to)
			for subject := from; subject < to && s.err == nil; subject++ {
				truths[subject] = s.truth(subject)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return truths, nil
}

// provable lets the evidence play a row's subject again, to find the rules that fired for it.
func (x *run) provable(n plan.Node, rules *Rules, play stream, subjectOf func(row int) int) {
	if n.Head().Form == plan.Periods {
		return
	}
	x.note(n, func(step *Step) {
		step.prove = func(row int) (fired []Rule, err error) {
			subject := subjectOf(row)
			err = x.reason(rules, func(s *session) {
				if play(s, subject, subject+1); s.err == nil && s.truth(subject) != frame.Unclear {
					goal := map[float64]string{frame.True: "holds", frame.False: "fails"}[s.truth(subject)]
					fired = rules.fired(nil, s.engine.Why(goal, lars.Number(float64(subject))))
				}
			})
			return fired, err
		}
	})
}

// fired appends the rules of a proof, premises first.
func (r *Rules) fired(rules []Rule, proof *lars.Proof) []Rule {
	for _, premise := range proof.Because {
		rules = r.fired(rules, premise)
	}
	if proof.Holds && proof.Rule != "" && proof.Line >= 1 && proof.Line <= len(r.rules) && !slices.Contains(rules, r.rules[proof.Line-1]) {
		rules = append(rules, r.rules[proof.Line-1])
	}
	return rules
}

// judge decides each cell of a frame by some rules.
func (x *run) judge(n plan.Node, f *frame.Frame, play stream, rules ...Rule) (*frame.Frame, error) {
	set, err := x.compile(n, rules...)
	if err != nil {
		return nil, err
	}
	truths, err := x.decide(set, len(f.Cells), play)
	judged := frame.New(f.Axis, len(n.Head().Rows))
	for i, truth := range truths {
		c := f.Cells[i]
		if c.Known() && !c.Open() {
			c.Doubt |= frame.TooClose
		}
		judged.Cells[i] = c.Deciding(frame.VerdictOf(truth))
	}
	x.provable(n, set, play, func(row int) int { return row })
	return judged, err
}
