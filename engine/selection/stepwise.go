package selection

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// stepwise adds the best feature while that is significant, and after each
// addition removes any that no longer is. The first feature always enters.
func (s *search) stepwise(ctx context.Context) error {
	// With Enter no larger than Remove the search cannot cycle; this guards against rounding.
	for range 10 * s.most {
		if len(s.subset) == s.most {
			break
		}
		candidates := s.unused()
		larger := make([][]int, len(candidates))
		for i, feature := range candidates {
			larger[i] = append(slices.Clone(s.subset), feature)
		}
		merits, err := s.meritsOf(ctx, larger...)
		if err != nil {
			return err
		}
		at := best(merits)
		if len(s.subset) > 0 && !s.isSignificant(s.merit, merits[at], len(s.subset)+1, s.Enter) {
			break
		}
		s.add(candidates[at], merits[at], merits)
		if err := s.prune(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) prune(ctx context.Context) error {
	for len(s.subset) > 1 {
		smaller := make([][]int, len(s.subset))
		for i := range smaller {
			smaller[i] = slices.Delete(slices.Clone(s.subset), i, i+1)
		}
		merits, err := s.meritsOf(ctx, smaller...)
		if err != nil {
			return err
		}
		at := best(merits)
		if s.isSignificant(merits[at], s.merit, len(s.subset), s.Remove) {
			break
		}
		step := Step{Removed: s.name(s.subset[at]), Count: len(smaller[at]), Best: merits[at].value}
		s.record(step, new(tally).add(merits...))
		s.subset, s.merit = smaller[at], merits[at]
	}
	return nil
}

// isSignificant reports whether a feature belongs in a subset of the given size. For
// Wilks' lambda that is the partial F test, on 1 and n - size - 1 degrees of freedom.
func (s *search) isSignificant(without, with merit, size int, level float64) bool {
	if s.Criterion != criterionWilks || with.redundant > without.redundant {
		return with.compare(without) > 0
	}
	freedom := float64(len(s.order) - size - 1)
	f := freedom * (without.wilks/with.wilks - 1) // F to enter, or to remove
	return freedom > 0 && f > 0 && distuv.F{D1: 1, D2: freedom}.Survival(f) < level
}
