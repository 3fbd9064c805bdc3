package data

import (
	"context"
	"math"
	"slices"
	"sync"
)

// A Validation records a cross-validation, so that intervals and p-values can
// allow for the training sets that its folds share.
type Validation struct {
	Fold    []int    // the fold in which each score was held out, from 0
	Names   []string // of the folds
	By      string   // the column whose values, such as sites, are the folds; "" for folds dealt at random
	Data    *Dataset // what was cross-validated
	Trainer Trainer  `fingerprint:"described"`
	// Recipe is the options that a verb made Trainer from, by which a journal knows it.
	Recipe any

	priors  [][]float64                            // with By: the class shares that each fold's probabilities assume
	values  []float64                              // the scores as they were made, which tells if they were changed
	repeats []Scores                               // nil for a single cross-validation
	refits  func(context.Context) (*Refits, error) `fingerprint:"-"`
}

// Refits show how a fold's scores depend on the other folds. Each holds every row, with no Validation.
type Refits struct {
	Fold            []int
	Usual           Scores // by the classifier that was trained without the row's fold
	WithoutNext     Scores // by one that lacked the next fold too
	WithoutPrevious Scores // by one that lacked the previous fold too
}

// Variants are the other scores that a cross-validation gave, or can give, to the same rows.
type Variants struct {
	Priors  [][]float64 // with By: the class shares that each fold's probabilities assume
	Repeats []Scores    // each repeat's scores, with no Validation; nil for a single one
	// Refits may return nil, if they cannot be made. It is not called again once it has succeeded.
	Refits func(context.Context) (*Refits, error)
}

// Validated returns s with a record of its cross-validation.
func Validated(s Scores, v Validation, variants Variants) Scores {
	v.priors = variants.Priors
	v.values = slices.Clone(s.Value)
	v.repeats = variants.Repeats
	if variants.Refits != nil {
		v.refits = onceSuccessful(variants.Refits)
	}
	s.Validation = &v
	return s
}

// VariantsOf returns the variants of cross-validated scores, which are read-only.
// Scores whose values were changed by hand have neither repeats nor refits.
func VariantsOf(s Scores) (variants Variants) {
	if v := s.Validation; v != nil {
		variants.Priors = v.priors
		if slices.Equal(v.values, s.Value) {
			variants.Repeats, variants.Refits = v.repeats, v.refits
		}
	}
	return variants
}

// onceSuccessful keeps the first result, but not an error such as an interrupt.
func onceSuccessful(compute func(context.Context) (*Refits, error)) func(context.Context) (*Refits, error) {
	var mu sync.Mutex
	var kept *Refits
	return func(ctx context.Context) (*Refits, error) {
		mu.Lock()
		defer mu.Unlock()
		if compute != nil {
			refits, err := compute(ctx)
			if err != nil {
				return nil, err
			}
			kept, compute = refits, nil
		}
		return kept, nil
	}
}

// A Derivation makes new scores from others, which it leaves unchanged. It also returns
// the old position of each new row, or nil if the rows are the same.
type Derivation func(Scores) (derived Scores, rows []int, err error)

// Derive applies a derivation to scores and to their variants, so that their intervals stay valid.
func Derive(s Scores, derive Derivation) (Scores, error) {
	variants, record := VariantsOf(s), s.Validation
	s.Validation = nil
	derived, rows, err := derive(s)
	if err != nil || record == nil {
		return derived, err
	}
	foldsOf := func(fold []int) []int {
		if rows == nil {
			return slices.Clone(fold)
		}
		return gather(fold, rows)
	}
	variants.Repeats = slices.Clone(variants.Repeats)
	for r, repeat := range variants.Repeats {
		if variants.Repeats[r], _, err = derive(repeat); err != nil {
			return Scores{}, err
		}
	}
	if original := variants.Refits; original != nil {
		variants.Refits = func(ctx context.Context) (*Refits, error) {
			refits, err := original(ctx)
			if refits == nil {
				return nil, err
			}
			mapped := *refits
			mapped.Fold = foldsOf(refits.Fold)
			for _, part := range []*Scores{&mapped.Usual, &mapped.WithoutNext, &mapped.WithoutPrevious} {
				if *part, _, err = derive(*part); err != nil {
					return nil, err
				}
			}
			return &mapped, nil
		}
	}
	v := *record
	v.Fold, v.Names = foldsOf(record.Fold), slices.Clone(record.Names)
	return Validated(derived, v, variants), nil
}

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
	if s.Validation == nil {
		return Training{}, nil
	}
	t := Training{folds: len(groupRows(s.Validation.Fold)), unknown: true}
	refit := VariantsOf(s).Refits
	if t.folds < 2 { // one classifier gave every score
		return Training{}, nil
	}
	if refit == nil {
		return t, nil
	}
	refits, err := refit(ctx)
	if refits == nil {
		return t, err
	}
	mixed := refits.Usual.clone()
	usual := statistic(mixed)
	folds := groupRows(refits.Fold)
	for _, rows := range folds {
		for _, other := range []Scores{refits.WithoutNext, refits.WithoutPrevious} {
			mixed.takeValues(other, rows)
			t.shifts = append(t.shifts, float64(len(folds))*(usual-statistic(mixed)))
		}
		mixed.takeValues(refits.Usual, rows)
		if ctx.Err() != nil {
			return t, ctx.Err()
		}
	}
	t.fold = refits.Fold
	t.unknown = slices.ContainsFunc(t.shifts, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	return t, nil
}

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
// In theory it is at most about 1, which it reaches on noise, where the tails are long too.
const mostTraining = 1.5

// TrainingVariance returns what the training adds to a statistic's variance for a fixed classifier.
// With no refits it is the correction of Nadeau and Bengio (Machine Learning 52:239, 2003).
func TrainingVariance(t Training, fixed float64) float64 {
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

// PairedTrainingVariance is TrainingVariance for the difference of two statistics of the
// same rows in the same order. It takes the fixed variance of each, and of the difference.
func PairedTrainingVariance(a, b Training, fixedA, fixedB, fixedDifference float64) float64 {
	apart := TrainingVariance(a, fixedA) + TrainingVariance(b, fixedB)
	switch {
	case a.folds == 0 || b.folds == 0:
		return min(apart, mostTraining*fixedDifference)
	case a.unknown || b.unknown:
		return TrainingVariance(Training{folds: min(a.folds, b.folds), unknown: true}, fixedDifference)
	case !slices.Equal(a.fold, b.fold):
		return min(apart, mostTraining*fixedDifference)
	}
	difference := Training{folds: a.folds, shifts: slices.Clone(a.shifts)}
	for k, shift := range b.shifts {
		difference.shifts[k] -= shift
	}
	return TrainingVariance(difference, fixedDifference)
}

// Estimated reports whether refits measured the training's part.
func Estimated(t Training) bool { return t.folds > 0 && !t.unknown }
