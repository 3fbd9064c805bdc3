package genetic

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
)

// exactPoints is the most distinct points whose niche counts are exact. Beyond
// it, close neighbours are merged, so that one count's cost stops growing with
// the population.
const exactPoints = 4096

// Niches holds Pareto domination tournaments with equivalence-class sharing
// (Horn and Nafpliotis, 1993) on a Ranking. Each objective is scaled to run from 0 to 1.
type Niches struct {
	ranking *Ranking
	scale   [4]float64      // turns objectives into niche radii
	counts  []atomic.Uint64 // a point's niche count as bits, or 0 until a tie needs it
	once    *sync.Once
	crowds  []crowd // in order of the first objective
}

// A crowd is some members at one place, measured in niche radii.
type crowd struct {
	at      [4]float64
	members float64
}

// NewNiches shares fitness within a radius.
func NewNiches(ranking *Ranking, radius float64) *Niches {
	n := &Niches{ranking: ranking}
	for k, limit := range ranking.limits {
		n.scale[k] = 1 / (float64(max(limit, 1)) * radius)
	}
	return n
}

// Reset must follow each change to the ranking.
func (n *Niches) Reset() {
	n.counts, n.once = resize(n.counts, len(n.ranking.Points)), new(sync.Once)
	clear(n.counts)
}

// Tournament draws size members and returns the one with the fewest dominators.
// A tie goes to the smallest niche count. Tournaments may run in parallel.
func (n *Niches) Tournament(r *Rand, size int) int {
	of, dominators := n.ranking.Of, n.ranking.Dominators
	winner := r.IntN(len(of))
	for range size - 1 {
		rival := r.IntN(len(of))
		a, b := of[rival], of[winner]
		if dominators[a] == dominators[b] && a != b && n.Count(a) < n.Count(b) {
			winner = rival
		}
		if dominators[a] < dominators[b] {
			winner = rival
		}
	}
	return winner
}

// Count returns a point's niche count: the sum over members within the radius of
// 1 - distance/radius.
func (n *Niches) Count(point int32) float64 {
	if known := n.counts[point].Load(); known != 0 {
		return math.Float64frombits(known)
	}
	n.once.Do(n.gather)
	at, count := n.place(n.ranking.Points[point]), 0.0
	first := sort.Search(len(n.crowds), func(i int) bool { return n.crowds[i].at[0] > at[0]-1 })
	for i := first; i < len(n.crowds) && n.crowds[i].at[0] < at[0]+1; i++ {
		c := &n.crowds[i]
		x, y, z, w := c.at[0]-at[0], c.at[1]-at[1], c.at[2]-at[2], c.at[3]-at[3]
		if square := x*x + y*y + z*z + w*w; square < 1 {
			count += c.members * (1 - math.Sqrt(square))
		}
	}
	n.counts[point].Store(math.Float64bits(count))
	return count
}

func (n *Niches) place(p Point) [4]float64 {
	return [4]float64{float64(p[0]) * n.scale[0], float64(p[1]) * n.scale[1], float64(p[2]) * n.scale[2], float64(p[3]) * n.scale[3]}
}

func (n *Niches) gather() {
	n.crowds = resize(n.crowds, len(n.ranking.Points))
	for i, p := range n.ranking.Points {
		n.crowds[i] = crowd{n.place(p), float64(n.ranking.Count[i])}
	}
	for cells := 8.0; len(n.crowds) > exactPoints && cells >= 2; cells /= 2 {
		n.crowds = merge(n.crowds, cells)
	}
}

// merge moves the crowds in each cell of a grid, with the given cells to a radius,
// to their centre of mass.
func merge(crowds []crowd, cells float64) []crowd {
	index, merged := make(map[Point]int, exactPoints), crowds[:0]
	for _, c := range crowds {
		var cell Point
		for k, x := range c.at {
			cell[k] = int32(x * cells)
		}
		i, ok := index[cell]
		if !ok {
			index[cell], merged = len(merged), append(merged, c)
			continue
		}
		m := &merged[i]
		m.members += c.members
		for k, x := range c.at {
			m.at[k] += (x - m.at[k]) * c.members / m.members
		}
	}
	slices.SortFunc(merged, func(a, b crowd) int { return cmp.Compare(a.at[0], b.at[0]) })
	return merged
}
