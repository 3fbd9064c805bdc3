package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// scoreFold returns the scores of a fold's rows, by a classifier that was trained on the other folds.
func (p *plan) scoreFold(ctx context.Context, trainer data.Trainer, fold int) (data.Scores, error) {
	outside, inside := data.Partition(p.fold, fold)
	return p.trainAndScore(ctx, trainer, p.trim(outside, fold), inside)
}

// trainAndScore returns scores on the scale that all folds share. A site keeps its
// classifier's own scale, since the shared one depends on the site's labels.
func (p *plan) trainAndScore(ctx context.Context, trainer data.Trainer, training, test []int) (data.Scores, error) {
	train := p.data.TrainingPart(training)
	classifier, err := trainer(ctx, train)
	if err != nil {
		return data.Scores{}, err
	}
	if classifier == nil {
		return data.Scores{}, errors.New("the trainer returned no classifier")
	}
	part := (*data.Dataset).HeldOutPart
	if p.options.Apparent {
		part = (*data.Dataset).Subset
	}
	s, err := score(ctx, classifier, part(p.data, test))
	switch {
	case err != nil || p.sites:
		return s, err
	case s.Prior != nil:
		p.rescale(&s)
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
	if given.Len() != d.Len() {
		return given, fmt.Errorf("the classifier gave %d scores for %d rows", given.Len(), d.Len())
	}
	s := data.Scores{
		Value: slices.Clone(given.Value),
		Truth: d.Parts().Truth,
		Prior: slices.Clone(given.Prior),
		Seen:  given.Seen,
		Notes: given.Notes,
	}
	for _, row := range given.Posterior {
		s.Posterior = append(s.Posterior, slices.Clone(row))
	}
	if err := s.Check(); err != nil || s.Prior == nil {
		return s, err
	}
	if _, err := data.Shares(s.Prior, len(d.Parts().Classes)); err != nil {
		return s, fmt.Errorf("the scores' Prior: %w", err)
	}
	if _, err := s.CheckProbabilities(); err != nil {
		return s, err
	}
	if s.Posterior == nil {
		s.LogOdds = given.Logits()
	}
	return s, nil
}

// pool puts the folds' scores back in the order of the rows.
func (p *plan) pool(parts []data.Scores) (data.Scores, error) {
	first := parts[0]
	for _, part := range parts {
		if (part.Prior == nil) != (first.Prior == nil) || (part.Posterior == nil) != (first.Posterior == nil) {
			return data.Scores{}, errors.New("some folds gave probabilities and others did not, " +
				"so they cannot be pooled")
		}
	}
	s := data.ScoresOf(p.data, inRowOrder(p.fold, parts, func(s data.Scores) []float64 { return s.Value }))
	if first.Prior != nil {
		s.Prior = slices.Clone(p.shares)
	}
	if first.Posterior != nil {
		s.Posterior = inRowOrder(p.fold, parts, func(s data.Scores) [][]float64 { return s.Posterior })
	}
	if first.LogOdds != nil {
		s.LogOdds = inRowOrder(p.fold, parts, func(s data.Scores) []float64 { return s.LogOdds })
		if !p.sites { // a site's values must not depend on those of another, which its labels trained
			s.SetLogOdds(s.LogOdds)
		}
	}
	return s, nil
}

func inRowOrder[T any](folds []int, parts []data.Scores, field func(data.Scores) []T) []T {
	rest := make([][]T, len(parts))
	for fold, part := range parts {
		rest[fold] = field(part)
	}
	pooled := make([]T, len(folds))
	for i, fold := range folds {
		pooled[i], rest[fold] = rest[fold][0], rest[fold][1:]
	}
	return pooled
}
