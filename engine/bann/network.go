package bann

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// A Network is a trained Bayesian neural network, and a Classifier. Its fields
// describe the fit; changing them changes no score.
//
//cadxlab:type BayesianNetwork
type Network struct {
	Method    string    `json:"method"`    // "sampling" or "evidence"
	Outputs   string    `json:"outputs"`   // "softmax" or "independent"
	Rows      int       `json:"rows"`      // the number of training rows
	Hidden    int       `json:"hidden"`    // the number of hidden units
	Weights   int       `json:"weights"`   // the number of weights in one draw
	Draws     int       `json:"draws"`     // the number of sets of weights that a score averages over
	Relevance []float64 `json:"relevance"` // for each of Names, the standard deviation that it gives the log-odds
	Converged bool      `json:"converged"` // whether the chains agree, or the evidence method reached its minimum

	// EffectiveRows is how many independent rows the training rows are worth. It is 0 unless
	// similar rows of one case made that fewer than Rows.
	EffectiveRows float64 `json:"effectiveRows,omitempty"`

	ESS        float64 `json:"ess,omitempty"`        // sampling: how many independent draws the Draws are worth
	RHat       float64 `json:"rHat,omitempty"`       // sampling: split R-hat of the scores, near 1 when chains agree
	MonteCarlo float64 `json:"monteCarlo,omitempty"` // sampling: the Monte Carlo standard error of a score
	Gradients  int     `json:"gradients,omitempty"`  // sampling: the number of gradients that were computed

	// With the evidence method, EffectiveParameters is the number of weights that the data determine.
	EffectiveParameters float64 `json:"effectiveParameters,omitempty"`
	// With the evidence method, LogEvidence is log P(classes | features, Decay).
	LogEvidence float64 `json:"logEvidence,omitempty"`
	// With the evidence method, Decay holds those of the hidden weights, the hidden biases and the output layer.
	Decay []float64 `json:"decay,omitempty"`

	inputs data.Inputs
	labels data.Labels
	terms  []term // one per feature; nil where the network reads plain standard units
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

// Range returns the approximate range of a feature's training values. It extends at most
// 3.5 standard deviations from their mean.
func (n *Network) Range(feature string) (low, high float64, err error) {
	j, err := data.FindName("feature", feature, n.Names())
	if err != nil {
		return 0, 0, err
	}
	below, above := -3.5, 3.5
	if n.terms != nil {
		below = max(below, n.terms[j].Low)
		above = min(above, n.terms[j].High)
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
