package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
)

// A crossValidation is what a sample keeps of its scores' Validation. Curves are stored
// with it, so its fields are exported and must keep their names.
type crossValidation struct {
	Names   []string    // of the folds
	By      string      // the column of sites, if the area is the one within them
	Repeats [][]float64 // each repeat's scores; nil for a single one

	RefitFold                           []int // nil if there are no refits; see data.Refits
	Usual, WithoutNext, WithoutPrevious []float64

	Inflation float64 // the area's variance, over its variance for a fixed classifier
	Freedom   float64 // the degrees of freedom of that variance

	pooled *data.Training // of the pooled area, unless the curve was stored
}

// keepValidation copies the folds, repeats and refits of cross-validated scores.
func (s *sample) keepValidation(ctx context.Context, scores data.Scores) error {
	v := scores.Validation
	if v == nil {
		return nil
	}
	if slices.Min(v.Fold) < 0 || slices.Max(v.Fold) >= max(len(v.Names), len(v.Fold)) {
		return errors.New("the scores' folds must be numbered from 0")
	}
	s.fold, s.folds = slices.Clone(v.Fold), max(len(v.Names), slices.Max(v.Fold)+1, 2)
	s.cv = &crossValidation{Names: make([]string, s.folds), By: v.By}
	copy(s.cv.Names, v.Names)
	variants := scores.Variants()
	for _, repeat := range variants.Repeats {
		s.cv.Repeats = append(s.cv.Repeats, repeat.Value)
	}
	if slices.Min(v.Fold) == slices.Max(v.Fold) { // one classifier gave every score
		s.cv.By = ""
		return nil
	}
	if variants.Refits == nil {
		return nil
	}
	refits, err := variants.Refits(ctx)
	if refits != nil {
		s.cv.RefitFold = refits.Fold
		s.cv.Usual = refits.Usual.Value
		s.cv.WithoutNext = refits.WithoutNext.Value
		s.cv.WithoutPrevious = refits.WithoutPrevious.Value
	}
	return err
}

// validated undoes keepValidation.
func (s *sample) validated(scores data.Scores) data.Scores {
	cv := s.cv
	with := func(values []float64) data.Scores { return data.Scores{Value: values, Truth: scores.Truth} }
	var variants data.Variants
	for _, values := range cv.Repeats {
		variants.Repeats = append(variants.Repeats, with(values))
	}
	if cv.RefitFold != nil {
		variants.Refits = func(context.Context) (*data.Refits, error) {
			return &data.Refits{
				Fold:            cv.RefitFold,
				Usual:           with(cv.Usual),
				WithoutNext:     with(cv.WithoutNext),
				WithoutPrevious: with(cv.WithoutPrevious),
			}, nil
		}
	}
	return scores.Validated(data.Validation{Fold: s.fold, Names: cv.Names, By: cv.By}, variants)
}

// training measures how far the area depends on the training: within the given sites, or pooled if they are nil.
func (s *sample) training(ctx context.Context, sites []site) (data.Training, error) {
	if s.cv == nil {
		return data.Training{}, nil
	}
	if sites == nil && s.cv.pooled != nil {
		return *s.cv.pooled, nil
	}
	var ranker Ranker
	return data.TrainingOf(ctx, s.scores(), func(mixed data.Scores) float64 {
		if sites != nil {
			return areaWithin(sites, mixed.Value, &ranker)
		}
		return ranker.AUC(mixed.Value, mixed.Truth)
	})
}

// allowForTraining sets the sample's inflation, given the area's variance for a fixed classifier.
func (s *sample) allowForTraining(ctx context.Context, fixed float64) error {
	if s.cv == nil {
		return nil
	}
	t, err := s.training(ctx, nil)
	s.cv.pooled = &t
	if fixed > noVariance {
		s.cv.Inflation = 1 + t.Variance(fixed)/fixed
	} else { // the score interval is widened by the fixed rule
		s.cv.Inflation = 1 + t.Unmeasured().Variance(1)
	}
	s.cv.Freedom = casewise.TrainingFreedom(s.cv.Inflation)
	return err
}

// inflation is the factor by which cross-validation's shared training sets, and any
// spread between sites, raise a variance. It is measured on the area.
func (s *sample) inflation() float64 {
	if s == nil || s.cv == nil {
		return 1
	}
	return s.cv.Inflation
}

func (s *sample) trainingRemark() string {
	switch {
	case s == nil || s.cv == nil || s.cv.Inflation == 1 && s.cv.RefitFold == nil:
		return ""
	case s.cv.RefitFold == nil:
		return fmt.Sprintf(", widened for %d-fold cross-validation by a fixed rule", s.folds)
	case s.cv.Repeats != nil:
		return fmt.Sprintf(", with the training variance of %d repeats of %d-fold cross-validation",
			len(s.cv.Repeats), s.folds)
	}
	return fmt.Sprintf(", with the training variance of %d-fold cross-validation", s.folds)
}

func (s *sample) repeated() bool { return s.cv != nil && s.cv.Repeats != nil }

// meanArea returns the area, and each case's influence on it, as their means over any repeats.
func (c *Curve) meanArea() (area float64, mean influence) {
	s := c.sample
	if !s.repeated() {
		return c.AUC, c.influenceOf(c.placement)
	}
	mean, count := make(influence, c.Cases), float64(len(s.cv.Repeats))
	for _, values := range s.cv.Repeats {
		repeat := (&sample{value: values, class: s.class, count: s.count, clusters: s.clusters}).traced()
		area += repeat.AUC
		for i, v := range repeat.influenceOf(repeat.placement) {
			mean[i][0] += v[0] / count
			mean[i][1] += v[1] / count
		}
	}
	return area / count, mean
}

const reversalNote = "Noise too gives cross-validated areas far below 0.5, since holding cases out turns a weak " +
	"classifier against them. So the interval reaches 0.5, and there is no p-value."

// allowForReversal withholds the verdict "worse than chance" where the training can explain it.
func (c *Curve) allowForReversal() {
	const stable = 1.1
	if c.sample.inflation() < stable || !(c.High < 0.5) {
		return
	}
	c.High, c.P = 0.5, math.NaN()
	if !slices.Contains(c.Notes, reversalNote) {
		c.Notes = append(c.Notes, reversalNote)
	}
}

func (s *sample) foldAreas() []float64 {
	values := make([][2][]float64, s.folds)
	for i, fold := range s.fold {
		values[fold][s.class[i]] = append(values[fold][s.class[i]], s.value[i])
	}
	areas := make([]float64, s.folds)
	var ranker Ranker
	for fold, v := range values {
		areas[fold] = ranker.Between(v[0], v[1])
	}
	return areas
}
