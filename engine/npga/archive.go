package npga

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// An archive keeps a candidate for each non-dominated point met so far.
type archive struct {
	ranking      *genetic.Ranking
	members, all []candidate
	replaced     []candidate // the latest members that gave way to an equal
}

// keptEquals bounds the replaced members that an archive remembers.
const keptEquals = 8192

func newArchive(limits []int32) *archive { return &archive{ranking: genetic.NewRanking(limits)} }

// add offers candidates, and returns the archive in lexicographic order. A newcomer
// replaces an equal, which lets the search drift across the plateaus of a count.
func (a *archive) add(candidates []candidate) []candidate {
	a.all = append(append(a.all[:0], a.members...), candidates...)
	r := a.ranking
	r.Rank(a.all)
	for i, old := range a.members {
		if point := r.Of[i]; r.Dominators[point] == 0 && !slices.Equal(old.Genes, a.all[r.Last[point]].Genes) {
			a.replaced = append(a.replaced, old)
		}
	}
	if extra := len(a.replaced) - keptEquals; extra > 0 {
		a.replaced = a.replaced[extra:]
	}
	for point, dominators := range r.Dominators {
		if at := int(r.Last[point]); dominators == 0 && at >= len(a.members) {
			a.all[at].Genes = slices.Clone(a.all[at].Genes)
		}
	}
	a.members = r.Front(a.members[:0], a.all)
	return a.members
}

// improveOperators makes most children a small step from their parents, and starts
// some members from a conventional fit.
func (s *search) improveOperators(ctx context.Context, g *genetic.Search[genetic.Point]) error {
	standard, random := g.Vary, g.Create
	g.Vary = func(r *genetic.Rand, a, b []uint16) {
		switch x := r.Float64(); {
		case x < 0.2:
			standard(r, a, b)
		case x < 0.4:
			blend(r, a, b)
		default:
			creep(r, a)
			creep(r, b)
		}
	}
	starts, err := s.model.starts(ctx, min(s.Population/4, 64))
	g.Create = func(r *genetic.Rand, index int, genes []uint16) {
		if random(r, index, genes); index < len(starts) {
			copy(genes, starts[index])
		}
	}
	return err
}

// blend moves two chromosomes toward or away from each other.
func blend(r *genetic.Rand, a, b []uint16) {
	share := r.Bell()
	for i := range a {
		step := share * (float64(b[i]) - float64(a[i]))
		a[i], b[i] = shift(a[i], step), shift(b[i], -step)
	}
}

// creep nudges some genes. The step's scale is drawn too, so that no one scale needs tuning.
func creep(r *genetic.Rand, genes []uint16) {
	size := float64(int(1) << geneBits >> r.IntN(8))
	for range 1 + r.IntN(len(genes)) {
		i := r.IntN(len(genes))
		genes[i] = shift(genes[i], size*r.Bell())
	}
}

func shift(gene uint16, step float64) uint16 {
	return uint16(min(max(int(gene)+int(step), 0), math.MaxUint16))
}
