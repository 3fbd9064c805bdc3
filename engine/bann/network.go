package bann

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// A Network is a trained Bayesian neural network, and a Classifier. Its fields
// describe the fit; changing them changes no score.
//
//cadxlab:type BayesianNetwork
type Network struct {
	Method    string    `json:"method"`    // "sampling" or "evidence"
	Outputs   string    `json:"outputs"`   // "softmax" or "independent"
	Rows      int       `json:"rows"`      // that it was trained on
	Hidden    int       `json:"hidden"`    // units
	Weights   int       `json:"weights"`   // in one draw
	Draws     int       `json:"draws"`     // sets of weights that a score averages over
	Relevance []float64 `json:"relevance"` // for each of Names, the standard deviation that it gives the log-odds
	Converged bool      `json:"converged"` // whether the chains agree, or the last cycle reached its minimum

	// EffectiveRows is how many independent rows the training rows are worth, if
	// alike rows of one case made that fewer than Rows, and otherwise 0.
	EffectiveRows float64 `json:"effectiveRows,omitempty"`

	ESS        float64 `json:"ess,omitempty"`        // sampling: effective sample size of the scores, among Draws
	RHat       float64 `json:"rHat,omitempty"`       // sampling: split R-hat of the scores, near 1 when the chains agree
	MonteCarlo float64 `json:"monteCarlo,omitempty"` // sampling: the typical error in a score from the run's finite length
	Gradients  int     `json:"gradients,omitempty"`  // sampling: how many were computed

	EffectiveParameters float64   `json:"effectiveParameters,omitempty"` // evidence: how many weights the data determine
	LogEvidence         float64   `json:"logEvidence,omitempty"`         // evidence: log P(classes | features, Decay)
	Decay               []float64 `json:"decay,omitempty"`               // evidence: of hidden weights, hidden biases and the output layer

	inputs data.Inputs
	labels data.Labels
	terms  []term // one a feature; nil where the network reads plain standard units
	shape  mlp.Shape
	draws  [][]float32
}

// Names returns the features' names.
func (n *Network) Names() []string {
	if n == nil {
		return nil
	}
	return slices.Clone(n.inputs.Names)
}

// Range returns where a feature's training values lay, roughly, and at most
// three and a half standard deviations from their mean.
func (n *Network) Range(feature string) (low, high float64, err error) {
	j, err := data.FindName("feature", feature, n.Names())
	if err != nil {
		return 0, 0, err
	}
	below, above := -3.5, 3.5
	if n.terms != nil {
		below, above = max(below, n.terms[j].Low), min(above, n.terms[j].High)
	}
	return n.inputs.Mean[j] + below*n.inputs.SD[j], n.inputs.Mean[j] + above*n.inputs.SD[j], nil
}

// Classes returns the classes' names, the reference first.
func (n *Network) Classes() []string {
	if n == nil {
		return nil
	}
	return slices.Clone(n.labels.Classes)
}

// Score returns each row's probability of class 1, at the training data's class
// shares. It matches features by name.
func (n *Network) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	if !n.independent() {
		return n.logMeans().Score(ctx, d)
	}
	posterior, err := n.Posterior(ctx, d)
	if err != nil {
		return data.Scores{}, err
	}
	for _, row := range posterior {
		row[0] = max(row[0], 0) // independent outputs may leave less
	}
	return n.labels.Scores(d, posterior)
}

// Posterior returns each row's probability of each class, averaged over the draws.
// With independent outputs, that of class 0 is what the others leave, and may be
// negative.
func (n *Network) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	if !n.independent() {
		return n.logMeans().Posterior(ctx, d)
	}
	features, err := n.inputs.Match(d)
	if err != nil {
		return nil, err
	}
	logits, err := mlp.Average(ctx, n.shape, n.draws, false, n.filler(features), d.Len())
	if err != nil {
		return nil, err
	}
	rows := n.labels.Rows(logits)
	for _, row := range rows {
		row[0] = 1
		for k := 1; k < len(row); k++ {
			row[k] = dist.Logistic(row[k])
			row[0] -= row[k]
		}
	}
	return rows, nil
}

// LogLR returns each row's log likelihood ratio of each class against class 0: the
// log of the ratio of their Posterior probabilities, less the log-odds of the
// training shares. It stays finite where a probability rounds to 0 or 1, except
// where independent outputs leave class 0 no probability.
func (n *Network) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	if !n.independent() {
		return n.logMeans().LogLR(ctx, d)
	}
	rows, err := n.Posterior(ctx, d)
	for _, row := range rows {
		for k, p := range row {
			row[k] = math.Log(max(p, 0))
		}
	}
	return n.labels.LogLR(rows), err
}

func (n *Network) independent() bool { return n != nil && !n.shape.Softmax && n.shape.Outputs > 1 }

// logMeans returns the model whose logits are the logs of the draws' mean probabilities.
func (n *Network) logMeans() data.LogitModel {
	if n == nil || n.draws == nil {
		return data.LogitModel{}
	}
	logits := func(ctx context.Context, features [][]float64) ([]float64, error) {
		return mlp.LogMean(ctx, n.shape, n.draws, n.filler(features), len(features[0]))
	}
	return data.LogitModel{Inputs: n.inputs, Labels: n.labels, Logits: logits}
}

// Notes returns what a reader of the network's scores should know of its fit, such
// as a failure to converge. The scores carry the same notes.
func (n *Network) Notes() []string {
	if n == nil {
		return nil
	}
	return slices.Clone(n.labels.Notes)
}

// addNotes records the notes of a finished fit. They hold no figures, so that those
// of several folds can be counted together.
func (n *Network) addNotes() {
	switch {
	case n.Converged:
	case n.Method == Evidence:
		n.labels.Notes = append(n.labels.Notes,
			"The network did not converge: its last cycle stopped at 1,000 steps, short of its minimum.")
	default:
		n.labels.Notes = append(n.labels.Notes, "The network did not converge: its chains still disagree. "+
			"A larger Effort, such as BANN{Effort: 4}, runs them longer.")
	}
}
