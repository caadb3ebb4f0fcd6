//go:build libtorch

package approx

import (
	"context"

	"askcity/models/nn"
	"askcity/models/window"
)

// CanTrain reports why this build cannot train, if it cannot.
func CanTrain() error { return nil }

// Train fits a network to the first part of a dataset, sets its unsure band from the next, and
// scores it on the last.
func Train(ctx context.Context, d *Dataset, network window.Encoder, options nn.TrainOptions) (*Approximator, error) {
	a, err := d.untrained(network, options.Seed)
	if err != nil {
		return nil, err
	}
	training, _, _ := d.split()
	var examples []window.Example
	for _, from := range append([]*Dataset{d}, d.damaged...) {
		for moment := range training.to {
			examples = append(examples, window.Example{Window: from.window(moment), Outputs: from.label(moment)})
		}
	}
	// The hardest verdicts are toss-ups, and a network trained on those is never confident.
	fit := window.Train
	if d.config.Regression {
		fit = window.TrainOnHardest
	}
	if err := fit(ctx, a.model, examples, options); err != nil {
		return nil, err
	}
	a.Card.Trained, a.Card.Steps = training.to, options.Steps
	a.assess(d)
	return a, nil
}

// assess sets the unsure band from the dataset's validation part, and the scores from its test part.
func (a *Approximator) assess(d *Dataset) {
	training, validation, test := d.split()
	outcomes := func(p part) (all []outcome) {
		for moment := p.from; moment < p.to; moment++ {
			want := d.card.Readout.decide(d.label(moment))
			for i, got := range a.decide(d.window(moment)) {
				all = append(all, outcome{got, want[i]})
			}
		}
		return all
	}
	var known []Decision
	for moment := training.from; moment < training.to; moment++ {
		known = append(known, d.card.Readout.decide(d.label(moment))...)
	}
	a.Card.Band = calibrate(a.Card.Kind(), outcomes(validation))
	a.Card.Scores = score(a.Card.Kind(), known, outcomes(test), len(d.card.Readout.Subjects))
}
