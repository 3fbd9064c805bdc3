package genetic

import "slices"

// A Point holds up to four objectives, all to be minimised. Unused ones are 0.
// The fourth should take few values, since ranking makes a pass for each.
type Point [4]int32

// A Ranking sorts a population into its distinct points, and counts the members
// that dominate each: those no worse in any objective and better in one. It takes
// time n log n for two objectives, and n log² n for three.
type Ranking struct {
	Points     []Point // distinct, in lexicographic order
	Count      []int32 // the members at each point
	Dominators []int32 // the members that dominate each point
	Last       []int32 // the last member at each point
	Of         []int32 // each member's point

	limits             []int32
	order, spare, bins []int32
	tree               fenwick
}

// NewRanking prepares to rank points whose objectives run from 0 to their limits.
func NewRanking(limits []int32) *Ranking {
	size := slices.Max(limits) + 2
	return &Ranking{limits: limits, bins: make([]int32, size), tree: make(fenwick, size)}
}

// Rank replaces the ranking with that of the members.
func (r *Ranking) Rank(members []Member[Point]) {
	r.group(members)
	r.Dominators = resize(r.Dominators, len(r.Points))
	switch len(r.limits) {
	case 2:
		// Only an earlier point can dominate, and it does if its second objective is no worse.
		tree := r.tree[:r.limits[1]+2]
		for i, p := range r.Points {
			r.Dominators[i] = tree.upTo(p[1])
			tree.add(p[1], r.Count[i])
		}
		clear(tree)
	default:
		clear(r.Dominators)
		r.rankByLevel()
	}
}

// group finds the distinct points, by a radix sort: a counting sort on each objective, from the last.
func (r *Ranking) group(members []Member[Point]) {
	n := len(members)
	order := resize(r.order, n)
	spare := resize(r.spare, n)
	for i := range order {
		order[i] = int32(i)
	}
	for k, limit := range slices.Backward(r.limits) {
		bins := r.bins[:limit+2]
		clear(bins)
		for i := range members {
			bins[members[i].Cost[k]+1]++
		}
		for v := range bins[1:] {
			bins[v+1] += bins[v]
		}
		for _, i := range order {
			v := members[i].Cost[k]
			spare[bins[v]] = i
			bins[v]++
		}
		order, spare = spare, order
	}
	r.order, r.spare = order, spare
	r.listPoints(members)
}

// listPoints makes a point of each run of equal costs in r.order.
func (r *Ranking) listPoints(members []Member[Point]) {
	points := r.Points[:0]
	count := r.Count[:0]
	last := r.Last[:0]
	r.Of = resize(r.Of, len(members))
	for _, i := range r.order {
		if p := members[i].Cost; len(points) == 0 || p != points[len(points)-1] {
			points = append(points, p)
			count = append(count, 0)
			last = append(last, 0)
		}
		point := len(points) - 1
		count[point]++
		last[point] = i
		r.Of[i] = int32(point)
	}
	r.Points = points
	r.Count = count
	r.Last = last
}

// rankByLevel ranks the points at each value of the fourth objective against
// those at or below it.
func (r *Ranking) rankByLevel() {
	levels := make([]int32, len(r.Points))
	for i, p := range r.Points {
		levels[i] = p[3]
	}
	slices.Sort(levels)
	for _, level := range slices.Compact(levels) {
		eligible := r.order[:0]
		for i, p := range r.Points {
			if p[3] <= level {
				eligible = append(eligible, int32(i))
			}
		}
		r.divide(eligible, r.spare[:len(eligible)], level)
	}
}

// divide is Bentley's divide and conquer (CACM 23:214, 1980). It merge-sorts
// points by the second objective, and meanwhile counts for each point of the later
// half those of the earlier half that are no worse in the second and third.
func (r *Ranking) divide(points, spare []int32, level int32) {
	if len(points) < 2 {
		return
	}
	half := len(points) / 2
	early, late := points[:half], points[half:]
	r.divide(early, spare[:half], level)
	r.divide(late, spare[half:], level)
	tree := r.tree[:r.limits[2]+2]
	merged := spare[:0]
	taken := 0
	for _, j := range late {
		p := &r.Points[j]
		for ; taken < half && r.Points[early[taken]][1] <= p[1]; taken++ {
			i := early[taken]
			tree.add(r.Points[i][2], r.Count[i])
			merged = append(merged, i)
		}
		if p[3] == level {
			r.Dominators[j] += tree.upTo(p[2])
		}
		merged = append(merged, j)
	}
	for _, i := range early[:taken] {
		tree.add(r.Points[i][2], -r.Count[i])
	}
	copy(points, append(merged, early[taken:]...))
}

// Front appends the last member at each point that nothing dominates, in the
// points' order. members must be the ones that were ranked.
func (r *Ranking) Front(front, members []Member[Point]) []Member[Point] {
	for i, dominators := range r.Dominators {
		if dominators == 0 {
			front = append(front, members[r.Last[i]])
		}
	}
	return front
}

// A fenwick tree (a binary indexed tree) keeps cumulative counts, in logarithmic time per operation.
type fenwick []int32

func (f fenwick) add(value, count int32) {
	for i := int(value) + 1; i < len(f); i += i & -i {
		f[i] += count
	}
}

func (f fenwick) upTo(value int32) (total int32) {
	for i := value + 1; i > 0; i &= i - 1 {
		total += f[i]
	}
	return total
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
