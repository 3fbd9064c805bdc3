package bann

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// The values of Options.Method and Options.Outputs.
const (
	Sampling    = "sampling"
	Evidence    = "evidence"
	Softmax     = "softmax"
	Independent = "independent"
)

const (
	maxHidden = 1000
	maxEffort = 1000
)

// Options are the options of trainBANN.
//
//cadxlab:options BANN
type Options struct {
	Hidden  int     // the number of hidden units; by default 10 for the evidence method, and 5 to 16 for sampling
	Method  string  // "sampling" (the default), or MacKay's "evidence" method
	Outputs string  // "softmax" (the default), or "independent" logistic outputs, which need the evidence method
	Effort  float64 // multiplies the length of the sampler's run; 1 by default
	Seed    int     // chooses the starting weights and the draws
}

// Train trains a Bayesian neural network with one hidden layer, for two or more
// classes. The features need no scaling.
//
// By default it samples the posterior of the weights by Hamiltonian Monte Carlo, and
// averages the probabilities over the draws. It learns how smooth the boundary is and
// how much each feature matters, and it runs until its chains agree.
//
// Method "evidence" is that of Kupinski, Edwards, Giger and Metz. It gives one most
// probable network, whose three weight decays maximise the evidence.
//
// With either method, similar rows of one Case count for less than independent rows.
//
//	model := Binormal{D: 2, A: 0.7, B: 0.5}
//	net := trainBANN(simulate(model, 200, 1))
//	roc(net.Score(simulate(model, 1000, 2)))
//
//cadxlab:verb trainBANN
func Train(ctx context.Context, d *data.Dataset, options Options) (*Network, error) {
	if err := errors.Join(d.CheckTrainable(), options.resolve()); err != nil {
		return nil, err
	}
	weights := d.RowWeights()
	inputs, reshapes, err := mlp.LearnInputs(ctx, d, meanWeight(weights), reshaping(d, options.Method))
	if err != nil {
		return nil, err
	}
	n := &Network{
		Method:  options.Method,
		Outputs: options.Outputs,
		Rows:    d.Len(),
		inputs:  inputs,
		labels:  data.LearnLabels(d),
	}
	anyReshaped := slices.ContainsFunc(reshapes, func(r mlp.Reshape) bool { return r.Width != 0 })
	if options.Method == Sampling || anyReshaped {
		if n.terms, err = learnTerms(ctx, inputs, reshapes, d); err != nil {
			return nil, err
		}
	}
	if weights != nil {
		n.EffectiveRows = meanWeight(weights) * float64(d.Len())
	}
	fit := n.sample
	if options.Method == Evidence {
		fit = n.maximiseEvidence
	}
	if err := fit(ctx, d, weights, options); err != nil {
		return nil, err
	}
	n.Hidden = n.shape.Hidden()
	n.Weights = n.shape.Weights()
	n.Draws = len(n.draws)
	n.addNotes()
	if err := n.measureRelevance(ctx, d); err != nil {
		return nil, err
	}
	return n, nil
}

// reshaping says which features a method reads through asinh.
func reshaping(d *data.Dataset, method string) mlp.Reshaping {
	switch {
	case method == Evidence:
		return mlp.Squashed
	case isWide(d): // few rows hide long tails, and a new row is far out in one of many features
		return mlp.Every
	}
	return mlp.NotNormal
}

// meanWeight returns the mean of the rows' weights, which are all 1 if nil.
func meanWeight(weights []float64) float64 {
	if weights == nil {
		return 1
	}
	mean, _ := data.MeanAndSD(weights)
	return mean
}

// batches lays out the training rows, with their weights, for the network's shape.
func (n *Network) batches(ctx context.Context, d *data.Dataset, weights []float64) ([]mlp.Batch, error) {
	parts := d.Parts()
	batches, err := mlp.NewBatches(ctx, n.shape, n.filler(parts.Features), parts.Truth)
	if err != nil {
		return nil, err
	}
	mlp.Weigh(batches, weights)
	return batches, nil
}

// resolve checks the options and spells out the choices.
func (o *Options) resolve() (err error) {
	if o.Outputs, err = suggest.Choose("Outputs", o.Outputs, Softmax, Independent); err != nil {
		return err
	}
	if o.Outputs == Independent && o.Method == "" {
		o.Method = Evidence
	}
	if o.Method, err = suggest.Choose("Method", o.Method, Sampling, Evidence); err != nil {
		return err
	}
	switch {
	case o.Outputs == Independent && o.Method != Evidence:
		return errors.New(`independent outputs belong to Method "evidence"; leave Method or Outputs out`)
	case o.Hidden < 0 || o.Hidden > maxHidden:
		return fmt.Errorf("Hidden is %d, but must be between 1 and %d", o.Hidden, maxHidden)
	case !(o.Effort >= 0 && o.Effort <= maxEffort):
		return fmt.Errorf("Effort is %v, but must be above 0 and at most %d", o.Effort, maxEffort)
	case o.Effort != 0 && o.Method == Evidence:
		return errors.New(`Effort has no meaning for Method "evidence"; leave it out`)
	}
	return nil
}
