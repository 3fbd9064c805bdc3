package bann

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// Score returns each row's probability of class 1, at the prevalence of the training
// data. It matches features by name.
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

// Posterior returns each row's probability of each class, averaged over the draws. With
// independent outputs, that of class 0 is 1 minus the others, and may be negative.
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

// LogLR returns each row's log likelihood ratio of each class against class 0. That is the
// log of the ratio of their Posterior probabilities, minus the log-odds of the classes in
// the training data. It stays finite where a probability rounds to 0 or 1, unless
// independent outputs leave no probability for class 0.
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
