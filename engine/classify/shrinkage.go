package classify

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/tuning"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// shrunk fits a regularised discriminant (Friedman, 1989). Inner folds choose, by log
// loss, both the shrinkage and a factor for the log likelihood ratios, which on a
// wide table would otherwise be far too confident.
func (l *Linear) shrunk(ctx context.Context, t *training) (*Linear, error) {
	p := t.rows.Parts()
	space, err := newRowSpace(ctx, l.inputs, p.Features)
	if err != nil {
		return nil, err
	}
	added, scale := 1.0, 1.0 // if a class has too few cases to tune on
	if fold, folds := t.innerFolds(tuning.DefaultFolds, 0); folds > 0 {
		if added, scale, err = tuneDiscriminant(ctx, space, p.Truth, l.labels.Prior, fold, folds); err != nil {
			return nil, err
		}
	}
	m, err := classMoments(ctx, space.inputs, space.features, p.Truth, len(p.Classes))
	if err != nil {
		return nil, err
	}
	weights, _, err := m.discriminant(ctx, added)
	if err != nil {
		return nil, err
	}
	for k, w := range weights {
		weights[k] = space.unrotate(w)
	}
	l.setDiscriminant(weights, scale)
	l.Shrinkage = added / (1 + added)
	l.addNote("The cases are too few to fix the features' covariance, so it is shrunk toward the identity")
	return l, nil
}

// tuneDiscriminant returns the variance to add to each feature's, and the factor.
func tuneDiscriminant(ctx context.Context, s *rowSpace, truth []int, prior []float64, fold []int, folds int) (
	added, scale float64, err error,
) {
	// The features have variance 1, so these go from almost the identity to almost no shrinkage.
	candidates := []float64{300, 30, 10, 3, 1, 0.3, 0.1, 0.01}
	classes := len(prior)
	// For each candidate, every row's held-out log likelihood ratios.
	ratios := slices.Collect(slices.Chunk(make([]float64, len(candidates)*len(truth)*classes), len(truth)*classes))
	err = parallel.For(ctx, folds, func(ctx context.Context, f int) error {
		outside, inside := data.Partition(fold, f)
		m, err := classMoments(ctx, s.inputs, rowsOf(s.features, outside), column.Gather(truth, outside), classes)
		if err != nil {
			return err
		}
		held := rowsOf(s.features, inside)
		for c, added := range candidates {
			weights, _, err := m.discriminant(ctx, added)
			if err != nil {
				return err
			}
			logits, err := linearLogits(ctx, s.inputs, weights, held)
			if err != nil {
				return err
			}
			for at, i := range inside {
				copy(ratios[c][i*classes:], logits[at*classes:][:classes])
			}
		}
		return nil
	})
	least := math.Inf(1)
	for c := 0; c < len(candidates) && err == nil; c++ {
		if factor, loss := bestScale(ratios[c], truth, prior, 1+candidates[c]); loss < least {
			added = candidates[c]
			scale = factor
			least = loss
		}
	}
	return added, scale, err
}

// bestScale returns the factor, up to most, at which log likelihood ratios have the
// least log loss, and that loss. It stays above 0, so that the scores keep their order.
func bestScale(ratios []float64, truth []int, prior []float64, most float64) (scale, loss float64) {
	classes := len(prior)
	logPrior := make([]float64, classes)
	logits := make([]float64, classes)
	for k, share := range prior {
		logPrior[k] = math.Log(share)
	}
	slope := func(logScale float64) (sum float64) {
		scale, loss = math.Exp(logScale), 0
		for i, class := range truth {
			row := ratios[i*classes:][:classes]
			total := floats.LogSumExp(floats.AddScaledTo(logits, logPrior, scale, row))
			loss += total - logits[class]
			for k, logit := range logits {
				sum += (math.Exp(logit-total) - indicator(k == class)) * row[k]
			}
		}
		return sum
	}
	// At the least factor, the ratios have a root mean square of about 0.05.
	size := floats.Norm(ratios, 2) / math.Sqrt(float64(len(truth)))
	slope(dist.Solve(slope, 0, math.Log(min(0.05/size, most/2)), math.Log(most)))
	return scale, loss
}

func rowsOf(features [][]float64, rows []int) [][]float64 {
	part := make([][]float64, len(features))
	for j, feature := range features {
		part[j] = column.Gather(feature, rows)
	}
	return part
}
