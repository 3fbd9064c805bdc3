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
	ranking  *Ranking
	scale    [4]float64      // turns objectives into niche radii
	counts   []atomic.Uint64 // a point's niche count as bits, or 0 until a tie needs it
	once     *sync.Once
	clusters []cluster // in order of the first objective
}

// A cluster is some members at one place, measured in niche radii.
type cluster struct {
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
	n.counts = resize(n.counts, len(n.ranking.Points))
	n.once = new(sync.Once)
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
		tied := dominators[a] == dominators[b] && a != b
		if dominators[a] < dominators[b] || tied && n.Count(a) < n.Count(b) {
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
	at := n.place(n.ranking.Points[point])
	count := 0.0
	first := sort.Search(len(n.clusters), func(i int) bool { return n.clusters[i].at[0] > at[0]-1 })
	for i := first; i < len(n.clusters) && n.clusters[i].at[0] < at[0]+1; i++ {
		c := &n.clusters[i]
		x := c.at[0] - at[0]
		y := c.at[1] - at[1]
		z := c.at[2] - at[2]
		w := c.at[3] - at[3]
		if squaredDistance := x*x + y*y + z*z + w*w; squaredDistance < 1 {
			count += c.members * (1 - math.Sqrt(squaredDistance)) // the triangular sharing function
		}
	}
	n.counts[point].Store(math.Float64bits(count))
	return count
}

// place returns a point's objectives in units of the niche radius.
func (n *Niches) place(p Point) (at [4]float64) {
	for k, objective := range p {
		at[k] = float64(objective) * n.scale[k]
	}
	return at
}

// gather makes a cluster of each distinct point, and merges them on ever coarser grids while they are too many.
func (n *Niches) gather() {
	n.clusters = resize(n.clusters, len(n.ranking.Points))
	for i, p := range n.ranking.Points {
		n.clusters[i] = cluster{n.place(p), float64(n.ranking.Count[i])}
	}
	for cells := 8.0; len(n.clusters) > exactPoints && cells >= 2; cells /= 2 {
		n.clusters = merge(n.clusters, cells)
	}
}

// merge moves the clusters in each cell of a grid, which has the given cells per radius,
// to their centre of mass.
func merge(clusters []cluster, cells float64) []cluster {
	index := make(map[Point]int, exactPoints)
	merged := clusters[:0]
	for _, c := range clusters {
		var cell Point
		for k, x := range c.at {
			cell[k] = int32(x * cells)
		}
		i, ok := index[cell]
		if !ok {
			index[cell] = len(merged)
			merged = append(merged, c)
			continue
		}
		m := &merged[i]
		m.members += c.members
		for k, x := range c.at {
			m.at[k] += (x - m.at[k]) * c.members / m.members
		}
	}
	slices.SortFunc(merged, func(a, b cluster) int { return cmp.Compare(a.at[0], b.at[0]) })
	return merged
}
