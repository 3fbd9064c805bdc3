package npga

import (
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
// replaces an equal, so the search can move through regions where the error counts are constant.
func (a *archive) add(candidates []candidate) []candidate {
	a.all = append(append(a.all[:0], a.members...), candidates...)
	r := a.ranking
	r.Rank(a.all)
	for i, old := range a.members {
		point := r.Of[i]
		if r.Dominators[point] == 0 && !slices.Equal(old.Genes, a.all[r.Last[point]].Genes) {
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
