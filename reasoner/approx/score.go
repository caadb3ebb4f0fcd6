package approx

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Scores compare a network's decisions with the exact ones, over moments that it never saw.
type Scores struct {
	Moments, Decisions int

	Accuracy float64 // the share of decisions that are right
	Baseline float64 // the same for giving each subject its commonest answer in training
	Balanced float64 // the mean, over the exact answers that occur, of the share got right

	SquaredError         float64 // of a Count or a Number
	BaselineSquaredError float64 // the same for always giving the training mean
	WorstError           float64 // the greatest error of a sure Number; 0 in a file that lacks it

	Sure      int // decisions outside the unsure band
	SureWrong int // those of them that are wrong
}

// ErrorRate returns the share of sure decisions that were wrong.
func (s Scores) ErrorRate() float64 { return float64(s.SureWrong) / float64(max(s.Sure, 1)) }

// An outcome is a network's decision beside the exact one.
type outcome struct {
	got, want Decision
}

func (o outcome) right() bool { return o.got.Answer == o.want.Answer }

// A band holds, for each answer, the least confidence at which it is given. An answer that it
// lacks is never given.
type band map[string]float64

// The band is the narrowest in which the sure decisions of each answer were wrong at most
// maxErrorRate of the time. Each answer has its own, or a rare "yes" could hide behind the noes.
const (
	maxErrorRate  = 0.01
	minConfidence = 0.9
	minSupport    = 20 // sure decisions needed to trust an answer at all
)

// anyNumber is the band's one entry for a Number, which has no confidence. It is there if the
// network left at most maxUnexplained of the variance unexplained.
const (
	anyNumber      = "<number>"
	maxUnexplained = 0.1
)

func calibrate(kind Kind, outcomes []outcome) band {
	if kind == Number {
		exact := make([]Decision, len(outcomes))
		for i, o := range outcomes {
			exact[i] = o.want
		}
		if s := score(kind, exact, outcomes, 1); s.SquaredError > maxUnexplained*s.BaselineSquaredError {
			return band{}
		}
		return band{anyNumber: 0}
	}
	outcomes = slices.Clone(outcomes)
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.got.Confidence, a.got.Confidence) })
	byAnswer := map[string][]outcome{}
	for _, o := range outcomes {
		if o.got.Confidence >= minConfidence {
			byAnswer[o.got.Answer] = append(byAnswer[o.got.Answer], o)
		}
	}
	b := band{}
	for answer, given := range byAnswer {
		wrong := 0
		for i, o := range given {
			if !o.right() {
				wrong++
			}
			tied := i+1 < len(given) && given[i+1].got.Confidence == o.got.Confidence
			if !tied && i+1 >= minSupport && o.right() && float64(wrong) <= maxErrorRate*float64(i+1) {
				b[answer] = o.got.Confidence
			}
		}
	}
	if len(b) < 2 { // A network that can be trusted with one answer only has shown no skill.
		return band{}
	}
	return b
}

func (b band) sure(d Decision) bool {
	_, numbers := b[anyNumber]
	least, given := b[d.Answer]
	return numbers || given && d.Confidence >= least
}

// score takes the exact decisions of the training moments, and the outcomes of the test
// moments, each with one entry for every subject in turn.
func score(kind Kind, training []Decision, test []outcome, subjects int) Scores {
	commonest, mean := commonestAnswers(training, subjects), 0.0
	for _, d := range training {
		mean += d.Value / float64(len(training))
	}
	s := Scores{Moments: len(test) / subjects, Decisions: len(test)}
	occurred, found := map[string]float64{}, map[string]float64{}
	for i, o := range test {
		occurred[o.want.Answer]++
		if o.right() {
			found[o.want.Answer]++
			s.Accuracy++
		}
		if commonest[i%subjects] == o.want.Answer {
			s.Baseline++
		}
		miss, spread := o.got.Value-o.want.Value, mean-o.want.Value
		s.SquaredError += miss * miss
		s.BaselineSquaredError += spread * spread
		if o.got.Sure {
			if s.Sure++; !o.right() {
				s.SureWrong++
			}
			if kind == Number {
				s.WorstError = max(s.WorstError, math.Abs(miss))
			}
		}
	}
	for _, sum := range []*float64{&s.Accuracy, &s.Baseline, &s.SquaredError, &s.BaselineSquaredError} {
		*sum /= float64(len(test))
	}
	for _, answer := range slices.Sorted(maps.Keys(occurred)) {
		s.Balanced += found[answer] / occurred[answer] / float64(len(occurred))
	}
	if kind == Number { // which is never exactly right
		s.Accuracy, s.Baseline, s.Balanced, s.SureWrong = 0, 0, 0, 0
	} else if kind != Count { // whose values only stand for answers
		s.SquaredError, s.BaselineSquaredError = 0, 0
	}
	return s
}

func commonestAnswers(decisions []Decision, subjects int) []string {
	commonest := make([]string, subjects)
	for subject := range commonest {
		counts := map[string]int{}
		for i := subject; i < len(decisions); i += subjects {
			answer := decisions[i].Answer
			if counts[answer]++; counts[answer] > counts[commonest[subject]] {
				commonest[subject] = answer
			}
		}
	}
	return commonest
}

// Describe says in a few lines what an approximator is and how well it did.
func (c *Card) Describe() string {
	s := c.Scores
	text := fmt.Sprintf("%s over %d steps, trained on %d moments and tested on the last %d.\n",
		strings.ToUpper(string(c.Network)), c.Window, c.Trained, s.Moments)
	if c.Kind() != Number {
		text += fmt.Sprintf("Accuracy %.4f (commonest answer %.4f), balanced accuracy %.4f.\n", s.Accuracy, s.Baseline, s.Balanced)
	}
	if c.Kind() == Number || c.Kind() == Count {
		text += fmt.Sprintf("Mean squared error %.4g (always the mean: %.4g).\n", s.SquaredError, s.BaselineSquaredError)
	}
	if len(c.Band) == 0 {
		return text + "It is not good enough to be sure of anything, so its answers will not be used.\n"
	}
	text += fmt.Sprintf("Sure of %d of %d decisions", s.Sure, s.Decisions)
	if c.Kind() != Number {
		text += fmt.Sprintf(", and wrong in %d of those", s.SureWrong)
	} else if s.WorstError > 0 {
		text += fmt.Sprintf(", and out by at most %.4g in those", s.WorstError)
	}
	return text + ".\n"
}
