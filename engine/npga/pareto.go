package npga

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// An island is a population that holds its own tournaments.
type island struct {
	ranking *genetic.Ranking
	niches  *genetic.Niches
	members []candidate
	front   []candidate // the members that none dominates
	kept    *archive    // nil for the published algorithm
}

func (s *search) newIsland() *island {
	i := &island{ranking: genetic.NewRanking(s.limits)}
	i.niches = genetic.NewNiches(i.ranking, s.SigmaShare)
	if s.Method == methodArchive {
		i.kept = newArchive(s.limits)
	}
	return i
}

func (i *island) review(members []candidate) {
	i.members = members
	i.ranking.Rank(members)
	i.niches.Reset()
	i.front = i.ranking.Front(i.front[:0], members)
	if i.kept != nil {
		i.kept.add(i.front)
	}
}

func (i *island) tournament(r *genetic.Rand, size int) *candidate {
	return &i.members[i.niches.Tournament(r, size)]
}

// runPareto runs either method that ranks by dominance.
func (s *search) runPareto(ctx context.Context, observe func(Snapshot)) (*Front, error) {
	g := s.published(0)
	var bestOf func(generation int, members []candidate) []candidate
	var kept *archive
	if s.Method == methodPaper {
		whole := s.newIsland()
		g.Select = func(r *genetic.Rand, _ int) *candidate { return whole.tournament(r, s.TDom) }
		bestOf = func(_ int, members []candidate) []candidate {
			whole.review(members)
			return whole.front
		}
	} else {
		kept, bestOf = s.selectWithArchive(g)
		if err := s.addRealValuedOperators(ctx, g); err != nil {
			return nil, err
		}
	}
	var best []candidate
	var past [][]genetic.Point
	g.Review = func(generation int, members []candidate) error {
		best = bestOf(generation, members)
		costs := costsOf(best)
		if generation > 1 && slices.Equal(costs, past[len(past)-1]) {
			costs = past[len(past)-1] // an unchanged front shares its memory
		}
		past = append(past, costs)
		s.task.Advance(1)
		observe(Snapshot{
			Generation:  generation,
			Generations: s.Generations,
			Outermost:   s.task != nil,
			Front: func() *Performance {
				return s.objectives.performance(fmt.Sprintf("Generation %d", generation), costs)
			},
		})
		return nil
	}
	if err := g.Run(ctx); err != nil {
		return nil, err
	}
	if kept != nil {
		if err := s.keepMostRobust(ctx, kept); err != nil {
			return nil, err
		}
	}
	f, err := s.front(ctx, "NP-GA", best, true)
	if err != nil {
		return nil, err
	}
	past[len(past)-1] = f.costs
	f.past = past
	f.History, err = parallel.Map(ctx, len(past), func(_ context.Context, i int) (Generation, error) {
		return Generation{i + 1, staircase(past[i], s.counts), len(past[i])}, nil
	})
	return f, err
}

// selectWithArchive sets the default method's selection, in which some parents come from an
// archive. It returns the archive, and a function that updates it after each generation.
//
// For two objectives it uses the island model, since one population soon settles on one shape
// of boundary, which is not always the best. For the first half of the generations, each island
// draws only on its own archive. More objectives keep a single population varied anyway.
func (s *search) selectWithArchive(g *genetic.Search[genetic.Point]) (*archive, func(int, []candidate) []candidate) {
	const (
		islandSize  = 256
		fromArchive = 0.4 // the share of parents
	)
	pick := func(r *genetic.Rand, home *island, kept *archive) *candidate {
		if r.Chance(fromArchive) {
			return &kept.members[r.IntN(len(kept.members))]
		}
		return home.tournament(r, s.TDom)
	}
	if len(s.limits) > 2 || s.Population <= islandSize {
		whole := s.newIsland()
		g.Select = func(r *genetic.Rand, _ int) *candidate { return pick(r, whole, whole.kept) }
		return whole.kept, func(_ int, members []candidate) []candidate {
			whole.review(members)
			return whole.kept.members
		}
	}
	islands := make([]*island, (s.Population+islandSize-1)/islandSize)
	for i := range islands {
		islands[i] = s.newIsland()
	}
	shared, apart := newArchive(s.limits), true
	g.Block = islandSize
	g.Judge = func(block int, members []candidate) { islands[block].review(members) }
	g.Select = func(r *genetic.Rand, block int) *candidate {
		if apart {
			return pick(r, islands[block], islands[block].kept)
		}
		return pick(r, islands[block], shared)
	}
	var offers []candidate
	return shared, func(generation int, _ []candidate) []candidate {
		offers = offers[:0]
		apart = generation < s.Generations/2
		for _, i := range islands {
			offers = append(offers, i.front...)
		}
		return shared.add(offers)
	}
}
