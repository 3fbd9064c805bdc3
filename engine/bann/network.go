package bann

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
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
func (n *Network) Names() []string { return slices.Clone(n.inputs.Names) }

// Range returns where a feature's training values lay, roughly, and at most
// three and a half standard deviations from their mean.
func (n *Network) Range(feature string) (low, high float64, err error) {
	j, err := data.Find("feature", feature, n.inputs.Names)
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
func (n *Network) Classes() []string { return slices.Clone(n.labels.Classes) }

// Score returns each row's probability of class 1, at the training data's class
// shares. It matches features by name.
func (n *Network) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	posterior, err := n.Posterior(ctx, d)
	if err != nil {
		return data.Scores{}, err
	}
	for _, row := range posterior {
		row[0] = max(row[0], 0) // independent outputs may leave less
	}
	return n.labels.Scores(d, posterior)
}

// Posterior returns each row's probability of each class. With independent
// outputs, that of class 0 is what the others leave, and may be negative.
func (n *Network) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	if !n.independent() {
		return n.model().Posterior(ctx, d)
	}
	rows, err := n.model().Rows(ctx, d)
	for _, row := range rows {
		row[0] = 1
		for k := 1; k < len(row); k++ {
			row[k] = dist.Logistic(row[k])
			row[0] -= row[k]
		}
	}
	return rows, err
}

// LogLR returns each row's log likelihood ratio of each class against class 0:
// the difference of their logits, less the log-odds of the training shares. With
// independent outputs it is a ratio of outputs, and infinite where they leave
// class 0 no probability.
func (n *Network) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	if !n.independent() {
		return n.model().LogLR(ctx, d)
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

func (n *Network) model() data.LogitModel {
	if n == nil || n.draws == nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: n.inputs, Labels: n.labels, Logits: n.logits}
}

// logits returns the one network's logits, or the logarithms of the draws' summed
// probabilities.
func (n *Network) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	const tiny = 1e-25 // a sum below this owes something to the floor of Softmax
	rows, classes := len(features[0]), n.shape.Classes()
	if len(n.draws) == 1 {
		return mlp.Logits(ctx, n.shape, n.draws[0], n.filler(features), rows)
	}
	logits, path := make([]float64, rows*classes), simd.Best()
	return logits, mlp.Predict(ctx, n.shape, n.filler(features), rows, func(v *mlp.View) error {
		shares, sums, one := simd.NewTile(classes), simd.NewTile(classes), []float32{1}
		for _, w := range n.draws {
			v.Logits(shares, w)
			path.Softmax(shares, v.Cases)
			for k := range classes {
				path.Combine(sums.Line(k), simd.Add, one, 1, shares.Line(k), v.Cases)
			}
		}
		var extreme []int
		for i := range v.Rows {
			row := logits[(v.First+i)*classes:][:classes]
			for k := range row {
				row[k] = math.Log(float64(sums[k*simd.Stride+i]))
			}
			if slices.Min(row) < math.Log(tiny) {
				extreme = append(extreme, i)
			}
		}
		if extreme != nil {
			n.sumLogarithms(logits[v.First*classes:], v, extreme)
		}
		return nil
	})
}

// sumLogarithms is the slow way to some of a view's logits, which cannot underflow.
func (n *Network) sumLogarithms(logits []float64, v *mlp.View, rows []int) {
	classes := n.shape.Classes()
	tile, shares := simd.NewTile(classes), make([]float64, classes)
	for t, w := range n.draws {
		v.Logits(tile, w)
		for _, i := range rows {
			for k := range shares {
				shares[k] = float64(tile[k*simd.Stride+i])
			}
			top, sum := data.Softmax(shares)
			for k := range shares {
				logit, total := float64(tile[k*simd.Stride+i])-top-math.Log(sum), &logits[i*classes+k]
				if t > 0 {
					logit = max(logit, *total) + math.Log1p(math.Exp(-math.Abs(logit-*total)))
				}
				*total = logit
			}
		}
	}
}
