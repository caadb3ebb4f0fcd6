// Package window holds the CNN and the LSTM that read a window of a stream and stand in for
// a query over it.
//
// A window has a vector of features for each member (a sensor, say) at each step. Members
// belong to groups (sectors). One encoder reads every member's steps, and the results are
// summed by group, so what is learnt of one group serves them all. There are outputs for each
// group, for each ordered pair of groups, and for the whole.
package window

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"askcity/models/nn"
	"askcity/models/tensor"
)

const networkName = "window"

// An Encoder is the way in which a network reads time.
type Encoder string

// The encoders.
const (
	CNN  Encoder = "cnn"
	LSTM Encoder = "lstm"
)

// Validate reports a name that is no encoder's.
func (e Encoder) Validate() error {
	if e != CNN && e != LSTM {
		return fmt.Errorf("the network is %s or %s, not %q", CNN, LSTM, e)
	}
	return nil
}

// Kernel is the length and the stride of the CNN's kernels. Steps is a multiple of it.
const Kernel = 3

// The widths of the layers.
const (
	channels = 16 // for a step
	strided  = 32 // for a kernel's steps
	encoded  = 96 // for a member: a box over windows needs a unit for each feature and tick
	hidden   = 32 // for a group, a pair and the whole
)

// Config holds a network's sizes.
type Config struct {
	Encoder         Encoder
	Steps, Features int
	Groups          int
	GroupOf         []int // for each member

	PerGroup, PerPair, Whole int  // the numbers of outputs
	Regression               bool // outputs are numbers, and not probabilities
}

// Inputs returns the length of a window: steps by members by features, the oldest step first.
func (c Config) Inputs() int { return c.Steps * len(c.GroupOf) * c.Features }

// Outputs returns the number of outputs: each group's, then each pair's, then the whole's.
func (c Config) Outputs() int { return c.Groups*c.PerGroup + c.Groups*c.Groups*c.PerPair + c.Whole }

// Validate reports a size that no network can have.
func (c Config) Validate() error {
	const maxSize = 1 << 16
	switch {
	case min(c.Steps, c.Features, c.Groups, len(c.GroupOf)) < 1 || min(c.PerGroup, c.PerPair, c.Whole) < 0,
		max(c.Steps, c.Features, c.Groups, len(c.GroupOf), c.PerGroup, c.PerPair, c.Whole) > maxSize, c.Outputs() < 1:
		return fmt.Errorf("a network needs from 1 to %d steps, features, members and groups, and an output", maxSize)
	case c.Steps%Kernel != 0:
		return fmt.Errorf("%d steps are not a multiple of %d", c.Steps, Kernel)
	case slices.Min(c.GroupOf) < 0 || slices.Max(c.GroupOf) >= c.Groups:
		return fmt.Errorf("a member is in none of the %d groups", c.Groups)
	}
	return c.Encoder.Validate()
}

// A Model is a network with its weights. Any number of goroutines may predict with it at
// once, while it is not being trained.
type Model struct {
	Config Config            // read only
	Card   map[string]string // stored with the weights, for the model's owner

	weights *nn.Weights
	open    func() tensor.Graph

	step, convolution, member nn.Linear
	lstm                      tensor.Recurrent
	group, own, told          nn.Linear
	first, second, pair       nn.Linear
	whole, overall            nn.Linear
	sumScale                  float32
}

// New returns an untrained model.
func New(config Config, seed uint64) (*Model, error) {
	return assemble(config, map[string]string{}, nn.Random(seed))
}

// Load reads a model that SaveFile wrote.
func Load(data []byte) (*Model, error) {
	var config Config
	file, err := nn.Open(data, networkName, &config)
	if err != nil {
		return nil, err
	}
	return assemble(config, file.Card, file.Weights())
}

// SaveFile writes the model as safetensors. The file is replaced whole or not at all.
func (m *Model) SaveFile(path string) error { return nn.WriteFile(path, m.header(), m.weights) }

func (m *Model) header() nn.Header {
	return nn.Header{Network: networkName, Config: m.Config, Card: m.Card}
}

func assemble(c Config, card map[string]string, w *nn.Weights) (*Model, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	m := &Model{Config: c, Card: card, weights: w, open: tensor.Plain}
	m.sumScale = float32(1 / math.Sqrt(max(float64(len(c.GroupOf))/float64(c.Groups), 1)))
	m.step = w.Linear("step", c.Features, channels)
	width := channels
	if c.Encoder == CNN {
		m.convolution, width = w.Linear("convolution", Kernel*channels, strided), strided
	} else {
		m.lstm = w.LSTM("lstm", channels, channels)
	}
	m.member = w.Linear("member", (c.Steps/Kernel+1)*width, encoded)
	m.group = w.Linear("group", encoded, hidden)
	shared := max(hidden/c.Groups, 2) // what a group tells the whole, besides its own outputs
	m.told = w.Linear("group.told", hidden, shared)
	if c.PerGroup > 0 {
		m.own = w.Linear("group.output", hidden, c.PerGroup)
	}
	if c.PerPair > 0 {
		m.first, m.second = w.Linear("pair.first", hidden, hidden), w.Linear("pair.second", hidden, hidden)
		m.pair = w.Linear("pair.output", hidden, c.PerPair)
	}
	m.whole = w.Linear("whole", c.Groups*(shared+c.PerGroup), hidden)
	m.overall = w.Linear("whole.output", hidden, c.Outputs())
	if err := w.Err(); err != nil {
		return nil, err
	}
	return m, nil
}

// Predict returns the outputs for one window, whose length is Config.Inputs.
func (m *Model) Predict(window []float32) []float32 {
	g := m.open()
	defer g.Close()
	return m.outputs(g, [][]float32{window})
}

// outputs returns each window's numbers or probabilities in turn.
func (m *Model) outputs(g tensor.Graph, windows [][]float32) []float32 {
	outputs := slices.Clone(g.Values(m.forward(g, windows)))
	if !m.Config.Regression {
		for i, score := range outputs {
			outputs[i] = float32(1 / (1 + math.Exp(-float64(score))))
		}
	}
	return outputs
}

// forward returns a row of scores for each window.
func (m *Model) forward(g tensor.Graph, windows [][]float32) tensor.Tensor {
	c := m.Config
	steps, bags := c.distinctMembers(windows)
	groups := g.ReLU(m.group.Apply(g, g.Scale(g.Embed(m.encode(g, steps), bags), m.sumScale)))

	// The whole's outputs come from the last layer alone, which corrects the others.
	scores, told := tensor.Zeros(len(windows), c.Whole), m.told.Apply(g, groups)
	prepend := func(x tensor.Tensor) {
		if x = g.Reshape(x, x.Rows*x.Cols/len(windows)); scores.Cols > 0 {
			x = g.Beside(x, scores)
		}
		scores = x
	}
	if c.PerPair > 0 {
		firsts, seconds := c.pairs(len(windows))
		pairs := g.Add(g.Gather(m.first.Apply(g, groups), firsts), g.Gather(m.second.Apply(g, groups), seconds))
		prepend(m.pair.Apply(g, g.ReLU(pairs)))
	}
	if c.PerGroup > 0 {
		own := m.own.Apply(g, groups)
		prepend(own)
		told = g.Beside(told, g.Tanh(own))
	}
	whole := g.ReLU(m.whole.Apply(g, g.Reshape(told, c.Groups*told.Cols)))
	return g.Add(scores, m.overall.Apply(g, g.Dropout(whole)))
}

// encode turns each member's steps into one row.
func (m *Model) encode(g tensor.Graph, steps tensor.Tensor) tensor.Tensor {
	x := g.ReLU(m.step.Apply(g, steps))
	if m.Config.Encoder == CNN {
		x = g.ReLU(m.convolution.Apply(g, g.Reshape(x, Kernel*channels)))
	} else {
		kept := make([]int32, x.Rows/Kernel)
		for i := range kept {
			kept[i] = int32(i*Kernel + Kernel - 1)
		}
		x = g.Gather(g.LSTM(x, m.Config.Steps, m.lstm), kept)
	}
	positions := m.Config.Steps / Kernel
	return g.ReLU(m.member.Apply(g, g.Beside(g.Reshape(x, positions*x.Cols), g.MaxPool(x, positions))))
}

// distinctMembers lays out members' steps one member after another, and lists each group's
// members. Members that read alike, as most do under yes-or-no features, are laid out once.
func (c Config) distinctMembers(windows [][]float32) (steps tensor.Tensor, bags [][]int32) {
	members, size := len(c.GroupOf), c.Steps*c.Features
	data := make([]float32, 0, len(windows)*c.Inputs())
	seen := map[string]int32{}
	bags = make([][]int32, len(windows)*c.Groups)
	for w, window := range windows {
		for member, group := range c.GroupOf {
			start := len(data)
			for step := range c.Steps {
				data = append(data, window[(step*members+member)*c.Features:][:c.Features]...)
			}
			// The key shares data's memory, which is never rewritten once the key is kept.
			key := unsafe.String((*byte)(unsafe.Pointer(&data[start])), 4*size)
			id, repeated := seen[key]
			if repeated {
				data = data[:start]
			} else {
				id = int32(len(seen))
				seen[key] = id
			}
			bags[w*c.Groups+group] = append(bags[w*c.Groups+group], id)
		}
	}
	return tensor.Tensor{Rows: len(seen) * c.Steps, Cols: c.Features, Data: data}, bags
}

// pairs lists the rows of each window's ordered pairs of groups.
func (c Config) pairs(windows int) (firsts, seconds []int32) {
	for first := range windows * c.Groups {
		for second := range c.Groups {
			firsts, seconds = append(firsts, int32(first)), append(seconds, int32(first-first%c.Groups+second))
		}
	}
	return firsts, seconds
}
