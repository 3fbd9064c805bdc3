package data

import (
	"context"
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
//
//cadxlab:hide
func (s Scores) Validated(v Validation, variants Variants) Scores {
	v.priors = variants.Priors
	v.values = slices.Clone(s.Value)
	v.repeats = variants.Repeats
	if variants.Refits != nil {
		v.refits = onceSuccessful(variants.Refits)
	}
	s.Validation = &v
	return s
}

// Variants returns the variants of cross-validated scores, which are read-only.
// Scores whose values were changed by hand have neither repeats nor refits.
//
//cadxlab:hide
func (s Scores) Variants() (variants Variants) {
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
//
//cadxlab:hide
func (s Scores) Derive(derive Derivation) (Scores, error) {
	variants, record := s.Variants(), s.Validation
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
	return derived.Validated(v, variants), nil
}
