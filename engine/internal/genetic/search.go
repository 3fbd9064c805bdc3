package genetic

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// A Member is a chromosome and what it costs.
type Member[C any] struct {
	Genes []uint16
	Cost  C
}

// A Search evolves a population. The first generation is created and each later
// one is bred from the one before. Blocks of members are bred and evaluated in
// parallel, each from its own random stream, so every function but Review may run
// alongside others.
type Search[C any] struct {
	Genes, Size, Generations int
	Block                    int // members per block; even
	Seed                     uint64

	// Create fills in the genes of a member of the first generation.
	Create func(r *Rand, index int, genes []uint16)
	// Select picks a parent for a block, usually from the last generation.
	Select func(r *Rand, block int) *Member[C]
	// Vary turns copies of two parents into their children.
	Vary func(r *Rand, a, b []uint16)
	// Evaluate sets each member's cost. A child equal to its parent inherits it instead.
	Evaluate func(ctx context.Context, members []*Member[C]) error
	// Judge, if set, sees each block once it is evaluated.
	Judge func(block int, members []Member[C])
	// Review sees each whole generation, counted from 1. The population stays as
	// it is until the next Review returns.
	Review func(generation int, population []Member[C]) error
}

// Limits on a search, which catch a typing mistake.
const (
	maxSize        = 1_000_000
	maxGenerations = 1_000_000
)

// CheckSettings names the first impossible setting. Zero stands for a default.
func CheckSettings(population, generations int, crossover, mutation float64) error {
	switch {
	case population < 0 || population == 1 || population > maxSize:
		return fmt.Errorf("Population is %d, but must be between 2 and %d", population, maxSize)
	case generations < 0 || generations > maxGenerations:
		return fmt.Errorf("Generations is %d, but must be between 1 and %d", generations, maxGenerations)
	case !(crossover >= 0 && crossover <= 1):
		return fmt.Errorf("Crossover is %v, but must be a probability, between 0 and 1", crossover)
	case !(mutation >= 0 && mutation <= 1):
		return fmt.Errorf("Mutation is %v, but must be a probability, between 0 and 1", mutation)
	}
	return nil
}

// Run evolves the population for all its generations.
func (s *Search[C]) Run(ctx context.Context) error {
	const bytesPerMember = 256 // beside its genes, with room for a ranking
	if err := memory.Reserve(float64(s.Size) * (4*float64(s.Genes) + bytesPerMember)); err != nil {
		return fmt.Errorf("a Population of %d with %d genes each is too large: %w", s.Size, s.Genes, err)
	}
	populations := [2][]Member[C]{s.allocate(), s.allocate()}
	blocks := (s.Size + s.Block - 1) / s.Block
	pending := make([]*Member[C], s.Size)
	breed := func(ctx context.Context, round, block int) error {
		first := block * s.Block
		end := min((block+1)*s.Block, s.Size)
		r := NewRand(NewRand(s.Seed + uint64(round*blocks+block)).Uint64())
		members := populations[round%2][first:end]
		changed := pending[first:first] // the block's own part of a shared buffer
		if round > 0 {
			changed = s.breed(r, block, members, changed)
		} else {
			for i := range members {
				s.Create(r, first+i, members[i].Genes)
				changed = append(changed, &members[i])
			}
		}
		err := s.Evaluate(ctx, changed)
		if err == nil && s.Judge != nil {
			s.Judge(block, members)
		}
		return err
	}
	return inRounds(ctx, s.Generations, blocks, breed, func(round int) error {
		return s.Review(round+1, populations[round%2])
	})
}

func (s *Search[C]) allocate() []Member[C] {
	genes := make([]uint16, s.Size*s.Genes)
	members := make([]Member[C], s.Size)
	for i := range members {
		members[i].Genes = genes[i*s.Genes : (i+1)*s.Genes]
	}
	return members
}

// breed fills children, and appends to changed those that need evaluating.
func (s *Search[C]) breed(r *Rand, block int, children []Member[C], changed []*Member[C]) []*Member[C] {
	inheritOrQueue := func(child, parent *Member[C]) {
		if slices.Equal(child.Genes, parent.Genes) {
			child.Cost = parent.Cost
		} else {
			changed = append(changed, child)
		}
	}
	for i := 0; i < len(children); i += 2 {
		mother := s.Select(r, block)
		father := s.Select(r, block)
		copy(children[i].Genes, mother.Genes)
		if i+1 < len(children) {
			copy(children[i+1].Genes, father.Genes)
			s.Vary(r, children[i].Genes, children[i+1].Genes)
			inheritOrQueue(&children[i+1], father)
		} else {
			s.Vary(r, children[i].Genes, slices.Clone(father.Genes))
		}
		inheritOrQueue(&children[i], mother)
	}
	return changed
}

// Tournament draws size members of a population of n, with replacement, and
// returns the first that no other beats.
func Tournament(r *Rand, n, size int, beats func(i, j int) bool) int {
	winner := r.IntN(n)
	for range size - 1 {
		if rival := r.IntN(n); beats(rival, winner) {
			winner = rival
		}
	}
	return winner
}
