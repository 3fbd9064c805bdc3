package data

import (
	"context"
	"math"
	"slices"
)

// A Training is how far a statistic of cross-validated scores depends on the training
// sets. Its zero value is that of scores that nothing was trained for.
type Training struct {
	fold    []int
	shifts  []float64 // see TrainingOf
	folds   int       // that have rows
	unknown bool      // there are no refits
}

// TrainingOf measures the training's part in a statistic, which it calls twice per fold on
// scores that it reuses. The first use of a cross-validation refits each fold once.
//
// Two folds' errors covary because each trains the other's classifier. Let a fold's shift be
// the change in its own figure when its classifier loses the other fold. The covariance
// is the mean product of the two folds' shifts, which is at most the variance of a shift.
func TrainingOf(ctx context.Context, s Scores, statistic func(Scores) float64) (Training, error) {
	all, err := TrainingsOf(ctx, s, 1, func(s Scores) []float64 { return []float64{statistic(s)} })
	return all[0], err
}

// TrainingsOf is TrainingOf for a statistic that gives a number of figures.
func TrainingsOf(ctx context.Context, s Scores, count int, statistic func(Scores) []float64) ([]Training, error) {
	all := make([]Training, count)
	if s.Validation == nil {
		return all, nil
	}
	if folds := len(groupRows(s.Validation.Fold)); folds > 1 { // otherwise one classifier gave every score
		all = slices.Repeat([]Training{{folds: folds, unknown: true}}, count)
	}
	refit := s.Variants().Refits
	if refit == nil || count == 0 || all[0].folds == 0 {
		return all, nil
	}
	refits, err := refit(ctx)
	if refits == nil {
		return all, err
	}
	mixed := refits.Usual.clone()
	usual := slices.Clone(statistic(mixed))
	folds := groupRows(refits.Fold)
	for _, rows := range folds {
		for _, other := range []Scores{refits.WithoutNext, refits.WithoutPrevious} {
			mixed.takeValues(other, rows)
			for k, figure := range statistic(mixed) {
				all[k].shifts = append(all[k].shifts, float64(len(folds))*(usual[k]-figure))
			}
		}
		mixed.takeValues(refits.Usual, rows)
		if ctx.Err() != nil {
			return all, ctx.Err()
		}
	}
	for k := range all {
		all[k].fold = refits.Fold
		all[k].unknown = slices.ContainsFunc(all[k].shifts, isNonFinite)
	}
	return all, nil
}

func isNonFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func (s Scores) takeValues(from Scores, rows []int) {
	for _, i := range rows {
		s.Value[i] = from.Value[i]
		if s.LogOdds != nil && from.LogOdds != nil {
			s.LogOdds[i] = from.LogOdds[i]
		}
		if s.Posterior != nil {
			copy(s.Posterior[i], from.Posterior[i])
		}
	}
}

// mostTraining caps the training variance, as a multiple of the variance for a fixed classifier.
// The estimate has a long tail, and the truth is about 1 even on noise. In simulations a lower cap
// let comparisons of weak classifiers reject too often, and none left leave-one-out with no power.
const mostTraining = 3

// Variance returns what the training adds to a statistic's variance for a fixed classifier.
// With no refits it is the correction of Nadeau and Bengio (Machine Learning 52:239, 2003).
func (t Training) Variance(fixed float64) float64 {
	if t.folds == 0 {
		return 0
	}
	others := float64(t.folds-1) / float64(t.folds)
	if t.unknown {
		return fixed / others
	}
	var mean, squares float64
	for _, shift := range t.shifts {
		mean += shift / float64(len(t.shifts))
	}
	for _, shift := range t.shifts {
		squares += (shift - mean) * (shift - mean)
	}
	return min(others*squares/float64(len(t.shifts)-1), mostTraining*fixed)
}

// PairedTrainingVariance is Variance for the difference of two statistics of the same rows
// in the same order. It takes the fixed variance of each, and of the difference.
func PairedTrainingVariance(a, b Training, fixedA, fixedB, fixedDifference float64) float64 {
	apart := a.Variance(fixedA) + b.Variance(fixedB)
	switch {
	case a.folds == 0 || b.folds == 0:
		return min(apart, mostTraining*fixedDifference)
	case a.unknown || b.unknown:
		return a.Unmeasured().Variance(fixedDifference)
	case !slices.Equal(a.fold, b.fold):
		return min(apart, mostTraining*fixedDifference)
	}
	difference := Training{folds: a.folds, shifts: slices.Clone(a.shifts)}
	for k, shift := range b.shifts {
		difference.shifts[k] -= shift
	}
	return difference.Variance(fixedDifference)
}

// Unmeasured returns t as it would be with no refits.
func (t Training) Unmeasured() Training { return Training{folds: t.folds, unknown: t.folds > 0} }
