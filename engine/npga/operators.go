package npga

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// addRealValuedOperators makes most children a small step from their parents, which flips of
// bits seldom do. It also starts up to a quarter of the members from a conventional fit.
func (s *search) addRealValuedOperators(ctx context.Context, g *genetic.Search[genetic.Point]) error {
	const (
		publishedShare = 0.2 // of pairs, which get the paper's crossover and mutation
		blendShare     = 0.2 // the remaining pairs creep
		mostStarts     = 64
	)
	standard, random := g.Vary, g.Create
	g.Vary = func(r *genetic.Rand, a, b []uint16) {
		switch x := r.Float64(); {
		case x < publishedShare:
			standard(r, a, b)
		case x < publishedShare+blendShare:
			blend(r, a, b)
		default:
			creep(r, a)
			creep(r, b)
		}
	}
	starts, err := s.model.starts(ctx, min(s.Population/4, mostStarts))
	g.Create = func(r *genetic.Rand, index int, genes []uint16) {
		random(r, index, genes)
		if index < len(starts) {
			copy(genes, starts[index])
		}
	}
	return err
}

// blend is arithmetic crossover: it moves two chromosomes along the line between them,
// toward or away from each other.
func blend(r *genetic.Rand, a, b []uint16) {
	share := r.Triangular()
	for i := range a {
		step := share * (float64(b[i]) - float64(a[i]))
		a[i] = shift(a[i], step)
		b[i] = shift(b[i], -step)
	}
}

// creep is creep mutation: it adds a small step to some genes. The scale of the steps is drawn
// too, from the whole range down to 1/128 of it, so that no one scale needs tuning.
func creep(r *genetic.Rand, genes []uint16) {
	size := float64(int(1) << geneBits >> r.IntN(8))
	for range 1 + r.IntN(len(genes)) {
		i := r.IntN(len(genes))
		genes[i] = shift(genes[i], size*r.Triangular())
	}
}

// shift adds a step to a gene, and clamps it to its range.
func shift(gene uint16, step float64) uint16 {
	return uint16(min(max(int(gene)+int(step), 0), math.MaxUint16))
}
