//go:build libtorch

package nn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/blas/blas32"

	"askcity/models/tensor"
)

const (
	weightDecay     = 0.02
	maxGradientNorm = 1.0
	checkpointEvery = 250
)

// A Task is a network with something to learn.
type Task struct {
	Header      Header
	Weights     *Weights
	Examples    int
	Fingerprint Fingerprint // of the examples, so that a checkpoint resumes only its own run

	// Loss returns the summed loss of the numbered examples, and how many terms it has.
	// Several goroutines may call it at once.
	Loss func(g *tensor.Training, examples []int) (sum tensor.Tensor, terms int)

	// Misses, if set, returns how far out the network is on each of the numbered examples. Each
	// step then draws several batches' worth, and learns from the hardest of them.
	Misses func(examples []int) []float64
}

// A run is the state of training: what a checkpoint holds.
type run struct {
	Task
	options        TrainOptions
	step           int
	means, squares []tensor.Tensor // Adam's moments
}

// Train improves the task's weights in place with AdamW. When ctx is cancelled it returns
// ctx's error, and the weights are those of the last whole step.
func Train(ctx context.Context, task Task, options TrainOptions) error {
	options.Batch = min(cmp.Or(options.Batch, 64), task.Examples)
	options.Rate = cmp.Or(options.Rate, 0.004)
	options.Threads = min(cmp.Or(options.Threads, 1), options.Batch)
	switch {
	case task.Examples == 0:
		return errors.New("there are no examples to train on")
	case options.Steps < 1 || options.Batch < 1 || options.Threads < 1 || !(options.Rate > 0):
		return errors.New("steps, batch size, threads and learning rate must be positive")
	case !(options.Dropout >= 0 && options.Dropout < 1):
		return fmt.Errorf("dropout must be at least 0 and below 1, not %v", options.Dropout)
	}
	r := &run{Task: task, options: options, means: zerosLike(task.Weights), squares: zerosLike(task.Weights)}
	if err := r.resume(); err != nil {
		return err
	}
	shards := make([]shard, options.Threads)
	for i := range shards {
		shards[i].gradients = zerosLike(task.Weights)
	}
	order := shuffler{examples: task.Examples, size: options.Batch, seed: options.Seed}
	if task.Misses != nil {
		order.size = min(batchesDrawn*options.Batch, task.Examples)
	}
	for done := r.done(); done < 1; done = r.done() {
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), r.checkpoint())
		}
		batch := order.batch(r.step)
		if task.Misses != nil {
			batch = hardest(batch, task.Misses(batch), options.Batch)
		}
		loss, err := r.update(shards, batch, done)
		if err != nil {
			return err
		}
		if options.Progress != nil {
			options.Progress(r.step, loss)
		}
		if r.step%checkpointEvery == 0 {
			if err := r.checkpoint(); err != nil {
				return err
			}
		}
	}
	return r.removeCheckpoint()
}

func zerosLike(weights *Weights) []tensor.Tensor {
	zeros := make([]tensor.Tensor, len(weights.Tensors))
	for i, weight := range weights.Tensors {
		zeros[i] = tensor.Zeros(weight.Rows, weight.Cols)
	}
	return zeros
}

// done returns the share of the run that is over.
func (r *run) done() float64 {
	done := float64(r.step) / float64(r.options.Steps)
	if r.options.Elapsed != nil {
		done = max(done, r.options.Elapsed())
	}
	return done
}

// A shard is one thread's part of a batch.
type shard struct {
	gradients []tensor.Tensor
	loss      float64
	terms     int
}

// update takes one step, and returns the batch's mean loss.
func (r *run) update(shards []shard, batch []int, done float64) (float64, error) {
	differentiate := func(i int) {
		random := rand.NewPCG(r.options.Seed+uint64(i)<<32, uint64(r.step))
		g := tensor.NewTraining(r.Weights.Tensors, r.options.Dropout, random)
		defer g.Close()
		loss, terms := r.Loss(g, batch[i*len(batch)/len(shards):(i+1)*len(batch)/len(shards)])
		g.Gradients(loss, shards[i].gradients)
		shards[i].loss, shards[i].terms = float64(g.Values(loss)[0]), terms
	}
	var others sync.WaitGroup
	for i := 1; i < len(shards); i++ {
		others.Go(func() { differentiate(i) })
	}
	differentiate(0)
	others.Wait()

	total, squares := shards[0], 0.0
	for _, other := range shards[1:] {
		total.loss, total.terms = total.loss+other.loss, total.terms+other.terms
		for i, gradient := range other.gradients {
			blas32.Axpy(1, vector(gradient), vector(total.gradients[i]))
		}
	}
	for _, gradient := range total.gradients {
		squares += float64(blas32.Dot(vector(gradient), vector(gradient)))
	}
	terms := float64(total.terms)
	norm := math.Sqrt(squares) / terms
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return 0, fmt.Errorf("training diverged at step %d: lower the learning rate", r.step+1)
	}

	r.step++
	warmUp := float64(min(r.options.Steps/20+1, 200))
	adam := tensor.AdamStep{
		Number: r.step,
		Rate:   r.options.Rate * min(float64(r.step)/warmUp, 1) * (1 - done),
		Decay:  weightDecay,
		Scale:  min(maxGradientNorm/norm, 1) / terms,
	}
	for i, weight := range r.Weights.Tensors {
		adam.Apply(weight, total.gradients[i], r.means[i], r.squares[i])
	}
	return total.loss / terms, nil
}

func vector(x tensor.Tensor) blas32.Vector {
	return blas32.Vector{N: len(x.Data), Inc: 1, Data: x.Data}
}

// A shuffler deals batches from a fresh permutation of the examples for each epoch. A batch
// depends on its step alone, so a resumed run sees the same ones.
type shuffler struct {
	examples, size int
	seed           uint64
	epoch          int
	order          []int
}

func (s *shuffler) batch(step int) []int {
	perEpoch := s.examples / s.size
	if epoch := step / perEpoch; s.order == nil || epoch != s.epoch {
		s.epoch, s.order = epoch, rand.New(rand.NewPCG(^s.seed, uint64(epoch))).Perm(s.examples)
	}
	return s.order[step%perEpoch*s.size:][:s.size]
}
