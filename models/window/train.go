//go:build libtorch

package window

import (
	"context"
	"errors"

	"askcity/models/nn"
	"askcity/models/tensor"
)

// OnLibtorch returns a model that shares m's weights and card, and predicts through libtorch.
func (m *Model) OnLibtorch() *Model {
	reference := *m
	reference.open = tensor.Libtorch
	return &reference
}

// An Example is a window and the outputs that it should give.
type Example struct{ Window, Outputs []float32 }

// Train continues from the model's present weights. The loss that it reports is for a window.
func Train(ctx context.Context, model *Model, examples []Example, options nn.TrainOptions) error {
	task, err := model.task(examples)
	if err != nil {
		return err
	}
	return nn.Train(ctx, task, options)
}

// TrainOnHardest is Train, but each step learns from the examples that the model gets most wrong
// among several batches. That cuts the worst errors. The loss that it reports is theirs.
func TrainOnHardest(ctx context.Context, model *Model, examples []Example, options nn.TrainOptions) error {
	task, err := model.task(examples)
	if err != nil {
		return err
	}
	task.Misses = func(batch []int) []float64 { return model.misses(gather(examples, batch)) }
	return nn.Train(ctx, task, options)
}

func (m *Model) task(examples []Example) (nn.Task, error) {
	var fingerprint nn.Fingerprint
	for _, example := range examples {
		if len(example.Window) != m.Config.Inputs() || len(example.Outputs) != m.Config.Outputs() {
			return nn.Task{}, errors.New("an example is not of the network's size")
		}
		fingerprint.AddFloats(example.Outputs)
	}
	return nn.Task{
		Header:      m.header(),
		Weights:     m.weights,
		Examples:    len(examples),
		Fingerprint: fingerprint,
		Loss: func(g *tensor.Training, batch []int) (tensor.Tensor, int) {
			windows, targets := gather(examples, batch)
			if m.Config.Regression {
				return g.SquaredError(m.forward(g, windows), targets), len(batch)
			}
			return g.BinaryCrossEntropy(m.forward(g, windows), targets), len(batch)
		},
	}, nil
}

// gather returns the numbered examples' windows, and a row of outputs for each.
func gather(examples []Example, batch []int) (windows [][]float32, targets tensor.Tensor) {
	windows, targets = make([][]float32, len(batch)), tensor.Zeros(len(batch), len(examples[0].Outputs))
	for row, i := range batch {
		windows[row] = examples[i].Window
		copy(targets.Row(row), examples[i].Outputs)
	}
	return windows, targets
}

// misses returns, for each window, the squared distance of the model's outputs from their targets.
func (m *Model) misses(windows [][]float32, targets tensor.Tensor) []float64 {
	g := tensor.Libtorch()
	defer g.Close()
	misses := make([]float64, len(windows))
	for i, output := range m.outputs(g, windows) {
		miss := float64(output - targets.Data[i])
		misses[i/targets.Cols] += miss * miss
	}
	return misses
}
