package npga

import (
	"context"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// runWeighted maximises lambda*sensitivity + (1-lambda)*specificity for each
// lambda (the paper's Eq. A2), and keeps the best member that each search met.
func (s *search) runWeighted(ctx context.Context) (*Front, error) {
	if err := s.needTwoClasses(`Method: "weighted"`); err != nil {
		return nil, err
	}
	best, err := parallel.Map(ctx, len(s.Lambda), func(ctx context.Context, run int) (best candidate, err error) {
		perFalse := (1 - s.Lambda[run]) / float64(s.counts[0])
		perMiss := s.Lambda[run] / float64(s.counts[1])
		loss := func(c *candidate) float64 { return perFalse*float64(c.Cost[0]) + perMiss*float64(c.Cost[1]) }
		var population []candidate
		beats := func(i, j int) bool { return loss(&population[i]) < loss(&population[j]) }
		g := s.published(run)
		g.Select = func(r *genetic.Rand, _ int) *candidate {
			return &population[genetic.Tournament(r, len(population), s.TDom, beats)]
		}
		g.Review = func(_ int, members []candidate) error {
			population = members
			for i := range members {
				if best.Genes == nil || loss(&members[i]) < loss(&best) {
					best = candidate{Genes: slices.Clone(members[i].Genes), Cost: members[i].Cost}
				}
			}
			s.task.Advance(1)
			return nil
		}
		err = g.Run(ctx)
		return best, err
	})
	if err != nil {
		return nil, err
	}
	return s.front(ctx, "Weighted sums", best, false)
}
