// Package validate estimates how a trainer performs on cases that it has not
// seen: by cross-validation, and against chance by permutation.
package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// CV says how cases are dealt into folds.
//
//cadxlab:options CV
type CV struct {
	Folds    int    // 10 by default; the number of cases gives leave-one-out
	By       string // a column, such as a site, each of whose values is one fold
	Seed     int
	TrainAll bool // train on every row outside a fold, though pooled areas may then be biased
}

// CrossValidate scores each row with a classifier that was trained without its
// case. Folds are stratified by case and run in parallel.
//
// A classifier must not be able to tell the held-out class from what its
// training set lacks. So probabilities are rescaled to the whole set's prevalence,
// and every training set gets the same number of rows of each class, if that
// costs it at most one case's rows or 2% a class. The scores carry their folds,
// and roc widens its interval to match.
//
//	s := crossValidate(example("wdbc"), func(d *Dataset) Classifier { return trainLDA(d) }, CV{Folds: 5})
//	roc(s)
//
//cadxlab:verb crossValidate
func CrossValidate(ctx context.Context, d *data.Dataset, trainer data.Trainer, options CV) (data.Scores, error) {
	if err := checkPipeline(d, trainer); err != nil {
		return data.Scores{}, err
	}
	p, err := newPlan(d, options)
	if err != nil {
		return data.Scores{}, err
	}
	task := parallel.Begin(ctx, "crossValidate", len(p.names))
	defer task.End()
	parts, err := parallel.Map(ctx, len(p.names), func(ctx context.Context, fold int) (data.Scores, error) {
		defer task.Advance(1)
		s, err := p.scoreFold(ctx, trainer, fold)
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("fold %s: %w", p.names[fold], err)
		}
		return s, err
	})
	if err != nil {
		return data.Scores{}, err
	}
	pooled, err := p.pool(parts)
	pooled.Validation = &data.Validation{Fold: p.fold, Names: p.names, Data: d, Trainer: trainer}
	return pooled, err
}

func checkPipeline(d *data.Dataset, trainer data.Trainer) error {
	if trainer == nil {
		return errors.New("the trainer is nil; pass a function such as func(d *Dataset) Classifier { return trainLDA(d) }")
	}
	return data.CheckTrainable(d)
}

// scoreFold returns the scores of a fold's rows, on the scale that all folds share.
func (p *plan) scoreFold(ctx context.Context, trainer data.Trainer, fold int) (data.Scores, error) {
	outside, inside := data.Partition(p.fold, fold)
	train := data.Subset(p.data, p.trim(outside, fold))
	classifier, err := trainer(ctx, train)
	if err != nil {
		return data.Scores{}, err
	}
	if classifier == nil {
		return data.Scores{}, errors.New("the trainer returned no classifier")
	}
	s, err := score(ctx, classifier, data.Subset(p.data, inside))
	switch {
	case err != nil:
		return s, err
	case s.Prior != nil:
		if s, err = s.Rescale(p.shares...); err == nil && p.quota == nil {
			settle(s)
		}
		return s, err
	case p.quota == nil && !p.options.TrainAll && len(p.shares) == 2:
		fitted, err := score(ctx, classifier, train)
		if err == nil {
			centre(s.Value, fitted)
		}
		return s, err
	}
	return s, nil
}

// score returns a classifier's scores as a checked copy.
func score(ctx context.Context, classifier data.Classifier, d *data.Dataset) (data.Scores, error) {
	given, err := classifier.Score(ctx, d)
	if err != nil {
		return given, err
	}
	if len(given.Value) != d.Len() {
		return given, fmt.Errorf("the classifier gave %d scores for %d rows", len(given.Value), d.Len())
	}
	s := data.ScoresOf(d, slices.Clone(given.Value))
	s.Posterior, s.Prior = given.Posterior, given.Prior
	return s, data.CheckScores(s)
}

// pool puts the folds' scores back in the order of the rows.
func (p *plan) pool(parts []data.Scores) (data.Scores, error) {
	for _, part := range parts {
		if (part.Prior == nil) != (parts[0].Prior == nil) || (part.Posterior == nil) != (parts[0].Posterior == nil) {
			return data.Scores{}, errors.New("some folds gave probabilities and others did not, so their scores cannot be pooled")
		}
	}
	s := data.ScoresOf(p.data, make([]float64, p.data.Len()))
	if parts[0].Prior != nil {
		s.Prior = p.shares
	}
	if parts[0].Posterior != nil {
		s.Posterior = make([][]float64, s.Len())
	}
	next := make([]int, len(parts))
	for i, fold := range p.fold {
		s.Value[i] = parts[fold].Value[next[fold]]
		if s.Posterior != nil {
			s.Posterior[i] = parts[fold].Posterior[next[fold]]
		}
		next[fold]++
	}
	return s, nil
}
