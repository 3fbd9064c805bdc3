package selection

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A chromosome has one bit per feature.
type chromosome = genetic.Member[merit]

// evolve is the genetic search. It keeps the best subset that it meets.
func (s *search) evolve(ctx context.Context) error {
	code := genetic.Code{Genes: s.width(), Bits: 1}
	vary := code.Standard(s.Crossover, s.Mutation)
	tournament := 2
	if s.Method != methodPaper {
		vary = s.improvedVariation(code)
		tournament = 3
	}
	var population []chromosome
	beats := func(i, j int) bool { return population[i].Cost.compare(population[j].Cost) > 0 }
	g := genetic.Search[merit]{
		// One block, so that the evaluator sees a whole generation and can share out what is new.
		Genes: code.Genes, Size: s.Population, Generations: s.Generations, Block: s.Population + s.Population%2,
		Seed: seed.Mix(s.Seed, "selectFeatures"),
		Create: func(r *genetic.Rand, _ int, genes []uint16) {
			const largestStart = 20 // features in a first subset
			count := s.least + r.IntN(max(min(s.most, largestStart)-s.least, 0)+1)
			resize(r, genes, count, count)
		},
		Select: func(r *genetic.Rand, _ int) *chromosome {
			return &population[genetic.Tournament(r, len(population), tournament, beats)]
		},
		Vary: func(r *genetic.Rand, a, b []uint16) {
			vary(r, a, b)
			resize(r, a, s.least, s.most)
			resize(r, b, s.least, s.most)
		},
		Evaluate: s.evaluate,
		Review: func(generation int, members []chromosome) error {
			population = members
			var compared tally
			for _, m := range members {
				compared.add(m.Cost)
			}
			s.record(Step{Count: len(s.subset), Best: s.merit.value}, &compared)
			s.progress(generation, s.Generations)
			return nil
		},
	}
	return g.Run(ctx)
}

// improvedVariation crosses uniformly, since neighbouring columns have nothing in
// common. Flips mostly add features, so with a free count it also drops some.
func (s *search) improvedVariation(code genetic.Code) func(r *genetic.Rand, a, b []uint16) {
	mutate := code.Mutation(s.Mutation)
	return func(r *genetic.Rand, a, b []uint16) {
		if r.Chance(s.Crossover) {
			for i := range a {
				if a[i] != b[i] && r.Chance(0.5) {
					a[i], b[i] = b[i], a[i]
				}
			}
		}
		for _, child := range [][]uint16{a, b} {
			// Mutation of a sparse subset mostly adds features, so some children lose one.
			if s.free() && r.Chance(0.3) {
				resize(r, child, 0, max(len(subsetOf(child))-1, 0))
			}
			mutate(r, child)
		}
	}
}

func (s *search) evaluate(ctx context.Context, members []*chromosome) error {
	subsets := make([][]int, len(members))
	for i, m := range members {
		subsets[i] = subsetOf(m.Genes)
	}
	merits, err := s.meritsOf(ctx, subsets...)
	for i, m := range merits {
		members[i].Cost = m
		s.offer(subsets[i], m)
	}
	return err
}

func subsetOf(genes []uint16) []int {
	subset := make([]int, 0, 16)
	for feature, bit := range genes {
		if bit != 0 {
			subset = append(subset, feature)
		}
	}
	return subset
}

// resize sets or clears bits at random until between least and most are set.
func resize(r *genetic.Rand, genes []uint16, least, most int) {
	count := 0
	for _, bit := range genes {
		count += int(bit)
	}
	for count < least {
		if i := r.IntN(len(genes)); genes[i] == 0 {
			genes[i], count = 1, count+1
		}
	}
	for count > most {
		if i := r.IntN(len(genes)); genes[i] == 1 {
			genes[i], count = 0, count-1
		}
	}
}
