package planner_test

import (
	"errors"
	"testing"

	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
)

const twoRooms = `place House
place Lab | within=House
place Gym | within=House
sensor Lab | temperature | °C | -2h 20x3 25x10
sensor Gym | temperature | °C | -2h 18x13
sensor Lab | humidity | % | -2h 40x13`

const (
	lab      = "filter_location[Lab] filter_sensor[temperature] "
	lately   = "filter_time[past 2h] "
	humidLab = "fork filter_location[Lab] filter_sensor[humidity] "
)

// reasoned has a program for each kind of temporal or logical verdict, with the verdict that LARS's own engine gives.
var reasoned = map[string]frame.Verdict{
	lab + "above[22]":            frame.Yes,
	lab + "between[0, 22]":       frame.No,
	lab + lately + "max is[hot]": frame.No,
	lab + "fork filter_location[Gym] filter_sensor[temperature] union compare_higher": frame.Yes,
	lab + "above[22] " + humidLab + "above[50] union and":                             frame.No,
	lab + "above[22] " + humidLab + "above[50] union or":                              frame.Yes,
	lab + "above[22] not": frame.No,
	"filter_location[House] filter_sensor[temperature] above[22] anywhere":   frame.Yes,
	"filter_location[House] filter_sensor[temperature] above[22] everywhere": frame.No,
	lab + "above[22] sustained[1h]":                                          frame.Yes,
	lab + "above[22] sustained[100m]":                                        frame.No,
	lab + lately + "above[22] ever":                                          frame.Yes,
	lab + lately + "above[30] ever":                                          frame.No,
	lab + lately + "above[22] always":                                        frame.No,
	lab + lately + "above[10] always":                                        frame.Yes,

	// Thresholds are run where the readings lie, so these have only the one operator to reason about.
	lab + lately + "above[22] sustained[1h] duration":                                    "",
	lab + lately + "above[22] not duration":                                              "",
	lab + lately + "above[22] " + humidLab + "below[50] union and duration":              "",
	lab + lately + "above[22] " + humidLab + "above[50] union or share":                  "",
	lab + lately + "above[22] per[hour] ever count_periods":                              "",
	"filter_sensor[temperature] " + lately + "above[22] anywhere duration":               "",
	"filter_sensor[temperature] " + lately + "above[10] everywhere duration":             "",
	"filter_sensor[temperature] " + lately + "above[22] sustained[1h] ever count_places": "",
}

var errBroken = errors.New("the engine is broken")

type brokenEngine struct{ exec.Engine }

func (brokenEngine) Eval(int64) error { return errBroken }

// An idleEngine is told nothing, and so derives nothing.
type idleEngine struct{ exec.Engine }

func (idleEngine) Add(string, ...lars.Value) error { return nil }

// askWith gives a program's answer and, if it is a verdict, what a watch on it finds.
func askWith(t *testing.T, text string, wrap func(exec.Engine) exec.Engine) (answer say.Answer, watched frame.Verdict, answerErr, watchErr error) {
	p, program := build(twoRooms).planner(), must(divs.Parse(text))
	p.NewEngine = func(rules *lars.Program) exec.Engine { return wrap(rules.NewEngine()) }
	answer, answerErr = say.Ask(t.Context(), p, program, thursday, plan.Asker{})
	if reasoned[text] != "" {
		watched, watchErr = must(p.Stand(program, plan.Asker{})).Verdict(t.Context(), thursday)
	}
	return answer, watched, answerErr, watchErr
}

func TestASoundEngineDecidesEveryVerdict(t *testing.T) {
	for program, want := range reasoned {
		answer, watched, err, watchErr := askWith(t, program, func(own exec.Engine) exec.Engine { return own })
		if err != nil || watchErr != nil || answer.Verdict != want || watched != want || want == "" && !(numberOf(answer) > 0) {
			t.Errorf("%s: want %q, got %s (%v), and from a watch %q (%v)", program, want, answer.Text, err, watched, watchErr)
		}
	}
}

func TestEveryVerdictFailsWithTheEngine(t *testing.T) {
	for program, verdict := range reasoned {
		answer, _, err, watchErr := askWith(t, program, func(own exec.Engine) exec.Engine { return brokenEngine{own} })
		if !errors.Is(err, errBroken) || verdict != "" && !errors.Is(watchErr, errBroken) {
			t.Errorf("%s: got %q (%v), and from a watch %v", program, answer.Text, err, watchErr)
		}
	}
}

func TestNothingIsDecidedUnlessTheEngineDerivesIt(t *testing.T) {
	for program, verdict := range reasoned {
		answer, watched, err, watchErr := askWith(t, program, func(own exec.Engine) exec.Engine { return idleEngine{own} })
		if err != nil || watchErr != nil || answer.Verdict != frame.Undecided || verdict != "" && watched != frame.Undecided {
			t.Errorf("%s: got %q (%v), and from a watch %q (%v)", program, answer.Text, err, watched, watchErr)
		}
	}
}
