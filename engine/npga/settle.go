package npga

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A fragility scores candidates that share a training point. The lowest should do
// best on new data.
type fragility func(ctx context.Context, equals []candidate) ([]float64, error)

// settle replaces each of the archive's members by the least fragile candidate with
// the same training point, from those that the search met. No point changes, but
// the members do better on new data.
func (s *search) settle(ctx context.Context, kept *archive) error {
	var measure fragility
	switch m := s.model.(type) {
	case *networks:
		measure = m.blurredErrors(s.Seed)
	case *thresholds:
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

// blurredErrors measures fragility as the errors on noisy copies of the training
// rows. It is nil for many rows, where equal points mean nearly equal classifiers.
func (n *networks) blurredErrors(seedValue int) fragility {
	const blurredRows, mostCopies = 3200, 16
	const blur = 0.35 // of a feature's standard deviation
	copies := min(blurredRows/len(n.rows.truth), mostCopies) &^ 1
	if copies == 0 || n.outputs > 1 {
		return nil
	}
	blurred, r := make([][]float32, len(n.scaled)), seed.New(seedValue, "npga blur")
	for class, rows := range n.scaled {
		for range copies / 2 {
			// Each copy has a mirror image, which cancels most of the noise in a count.
			up, down := slices.Clone(rows), slices.Clone(rows)
			for i := range rows {
				j := i % len(n.gain)
				noise := float32(r.NormFloat64() * blur * n.gain[j] * n.training.inputs.SD[j])
				up[i], down[i] = up[i]+noise, down[i]-noise
			}
			blurred[class] = append(append(blurred[class], up...), down...)
		}
	}
	return func(ctx context.Context, equals []candidate) ([]float64, error) {
		tried, scores := slices.Clone(equals), make([]float64, len(equals))
		err := n.evaluateOn(ctx, blurred, pointers(tried))
		for class, count := range n.counts {
			// An error weighs more where the class has few, as it does on a binormal curve.
			rate := float64(equals[0].Cost[class]) / float64(count)
			weight := 1 / (float64(count) * math.Sqrt(rate*(1-rate)+0.02))
			for i, c := range tried {
				scores[i] += weight * float64(c.Cost[class])
			}
		}
		return scores, err
	}
}

// ruleCounts measures fragility as the number of rules that make a difference.
func (m *thresholds) ruleCounts(_ context.Context, equals []candidate) ([]float64, error) {
	scores := make([]float64, len(equals))
	for i, c := range equals {
		cuts, _ := m.needed(c)
		scores[i] = float64(len(cuts))
	}
	return scores, nil
}
