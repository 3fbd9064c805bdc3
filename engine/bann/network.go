package bann

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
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

// Classes returns the classes' names, the reference first.
func (n *Network) Classes() []string { return slices.Clone(n.labels.Classes) }

// Score returns each row's probability of class 1, at the training data's class
// shares. It matches features by name.
func (n *Network) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	posterior, err := n.Posterior(ctx, d)
	if err != nil {
		return data.Scores{}, err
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
			row[k] = sigmoid(row[k])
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

// Intervals are credible intervals, one a row.
//
//cadxlab:type Intervals
type Intervals struct {
	Low, High []float64
	Level     float64
}

// Credible holds the options of Interval.
//
//cadxlab:options Credible
type Credible struct {
	Level float64 // 0.95 by default
	Class string  // whose probability; class 1 by default
}

// Interval returns a central credible interval for each row's score, from the
// quantiles of the draws.
//
//	data := simulate(Binormal{A: 1}, 100, 1)
//	trainBANN(data).Interval(data, Credible{Level: 0.9}).Low[0]
func (n *Network) Interval(ctx context.Context, d *data.Dataset, options Credible) (Intervals, error) {
	if n == nil || n.draws == nil {
		return Intervals{}, data.ErrUntrained
	}
	if len(n.draws) == 1 {
		return Intervals{}, errors.New(`Method "evidence" gives one network and no intervals; train with the default method`)
	}
	level, class, err := options.resolve(n.labels.Classes)
	if err != nil {
		return Intervals{}, err
	}
	features, err := n.inputs.Match(d)
	if err != nil {
		return Intervals{}, err
	}
	result := Intervals{make([]float64, d.Len()), make([]float64, d.Len()), level}
	return result, mlp.Predict(ctx, n.shape, n.filler(features), d.Len(), func(v *mlp.View) error {
		shares, values := simd.NewTile(n.shape.Classes()), make([]float32, v.Rows*len(n.draws))
		for t, w := range n.draws {
			v.Logits(shares, w)
			simd.Best().Softmax(shares, v.Cases)
			for i, p := range shares.Line(class)[:v.Rows] {
				values[i*len(n.draws)+t] = p
			}
		}
		for i := range v.Rows {
			row := values[i*len(n.draws):][:len(n.draws)]
			slices.Sort(row)
			result.Low[v.First+i], result.High[v.First+i] = quantile(row, (1-level)/2), quantile(row, (1+level)/2)
		}
		return nil
	})
}

func (c Credible) resolve(classes []string) (level float64, class int, err error) {
	level, class = 0.95, 1
	if c.Level != 0 {
		level = c.Level
	}
	if !(level > 0 && level < 1) {
		return 0, 0, fmt.Errorf("Level is %v, but must be between 0 and 1, such as 0.95", level)
	}
	if c.Class != "" {
		class, err = data.Find("class", c.Class, classes)
	}
	return level, class, err
}

// quantile interpolates so that a further draw falls below it with probability p.
func quantile(sorted []float32, p float64) float64 {
	at := min(max(p*float64(len(sorted)+1)-1, 0), float64(len(sorted)-1))
	low, high := float64(sorted[int(at)]), float64(sorted[int(math.Ceil(at))])
	return low + (high-low)*(at-math.Floor(at))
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

func sigmoid(a float64) float64 { return 1 / (1 + math.Exp(-a)) }
