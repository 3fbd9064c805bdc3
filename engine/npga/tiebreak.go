package npga

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A tieBreaker scores candidates that share a training point. The lowest should do
// best on new data.
type tieBreaker func(ctx context.Context, equals []candidate) ([]float64, error)

// keepMostRobust replaces each of the archive's members by the most robust candidate with
// the same training point, from those that the search met. No point changes, but
// the members do better on new data.
func (s *search) keepMostRobust(ctx context.Context, kept *archive) error {
	var measure tieBreaker
	switch m := s.model.(type) {
	case *networkModel:
		measure = m.noisyErrors(s.Seed)
	case *rulesModel:
		measure = m.ruleCounts
	}
	if measure == nil || len(s.limits) > 2 {
		return nil
	}
	equals := map[genetic.Point][]candidate{}
	for _, c := range slices.Concat(kept.members, kept.replaced) {
		equals[c.Cost] = append(equals[c.Cost], c)
	}
	return parallel.For(ctx, len(kept.members), func(ctx context.Context, i int) error {
		rivals := equals[kept.members[i].Cost]
		if len(rivals) == 1 {
			return nil
		}
		scores, err := measure(ctx, rivals)
		kept.members[i] = rivals[slices.Index(scores, slices.Min(scores))]
		return err
	})
}

func pointers(candidates []candidate) []*candidate {
	all := make([]*candidate, len(candidates))
	for i := range all {
		all[i] = &candidates[i]
	}
	return all
}

// noisyErrors breaks ties by the errors on noisy copies of the training
// rows. It is nil for many rows, where equal points mean nearly equal classifiers.
func (n *networkModel) noisyErrors(seedValue int) tieBreaker {
	const (
		noisyRows  = 3200 // in all, which bounds the time
		mostCopies = 16
		noiseSD    = 0.35 // as a fraction of a feature's standard deviation
	)
	copies := min(noisyRows/len(n.rows.truth), mostCopies) &^ 1 // an even number
	if copies == 0 || n.outputs > 1 {
		return nil
	}
	noisy := make([][]float32, len(n.scaled))
	r := seed.New(seedValue, "npga blur")
	for class, rows := range n.scaled {
		for range copies / 2 {
			// The copies are antithetic pairs, which cancels most of the noise in a count.
			up := slices.Clone(rows)
			down := slices.Clone(rows)
			for i := range rows {
				j := i % len(n.scale)
				noise := float32(r.NormFloat64() * noiseSD * n.scale[j] * n.training.inputs.SD[j])
				up[i] += noise
				down[i] -= noise
			}
			noisy[class] = append(append(noisy[class], up...), down...)
		}
	}
	return func(ctx context.Context, equals []candidate) ([]float64, error) {
		tried := slices.Clone(equals)
		scores := make([]float64, len(equals))
		err := n.evaluateOn(ctx, noisy, pointers(tried))
		for class, count := range n.counts {
			// An error rate is divided by its binomial SD, with a floor to keep a rate of 0 finite.
			rate := float64(equals[0].Cost[class]) / float64(count)
			weight := 1 / (float64(count) * math.Sqrt(rate*(1-rate)+0.02))
			for i, c := range tried {
				scores[i] += weight * float64(c.Cost[class])
			}
		}
		return scores, err
	}
}

// ruleCounts breaks ties by the number of rules that make a difference.
func (m *rulesModel) ruleCounts(_ context.Context, equals []candidate) ([]float64, error) {
	scores := make([]float64, len(equals))
	for i, c := range equals {
		cuts, _ := m.needed(c)
		scores[i] = float64(len(cuts))
	}
	return scores, nil
}
