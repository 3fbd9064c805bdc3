package roc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A tripleMember is a row with its log-odds of class 0 to 1, of 1 to 2 and of 2 to 0.
type tripleMember struct {
	odds           [3]float64
	row            int
	correct, tried float64 // triples
}

// likeliestTriples sets each row's share of triples whose likeliest assignment is
// the true one. Large classes are dealt into blocks, and triples form within those.
func (v *Surface) likeliestTriples(ctx context.Context, s data.Scores, members [3][]int, success []float64) error {
	// A round takes time quadratic in its block, so the size bounds the pairs in all the rounds.
	const (
		mostPairs     = 1 << 23
		smallestBlock = 32
		largestBlock  = 1024
	)
	largest := max(len(members[0]), len(members[1]), len(members[2]))
	size := min(max(mostPairs/largest, smallestBlock), largestBlock)
	random := seed.New(0, "volume")
	var classes [3][]tripleMember
	divided := 0
	for class, rows := range members {
		for _, row := range rows {
			log := func(class int) float64 {
				return math.Log(max(s.Posterior[row][class], math.SmallestNonzeroFloat64))
			}
			odds := [3]float64{log(0) - log(1), log(1) - log(2), log(2) - log(0)}
			classes[class] = append(classes[class], tripleMember{odds: odds, row: row})
		}
		if all := classes[class]; len(all) > size {
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			divided++
		}
	}
	rounds, triples := (largest+size-1)/size, 0
	task := parallel.Begin(ctx, "volume", rounds)
	defer task.End()
	var counter tripleCounter
	for round := range rounds {
		var blocks [3][]tripleMember
		for class, all := range classes {
			parts := (len(all) + size - 1) / size
			blocks[class] = all[round%parts*len(all)/parts : (round%parts+1)*len(all)/parts]
		}
		counter.count(blocks[0], blocks[1], blocks[2])
		triples += len(blocks[0]) * len(blocks[1]) * len(blocks[2])
		task.Advance(1)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	for _, all := range classes {
		for _, c := range all {
			success[c.row] = min(max(c.correct/c.tried, 0), 1)
		}
	}
	v.Method = "all triples, each by its likeliest assignment"
	if divided > 1 {
		v.Method = fmt.Sprintf("%d sampled triples, each by its likeliest assignment", triples)
	}
	return nil
}

// A tripleCounter holds the rows of class 2 by their ranks in two log-odds. Given
// a row of each other class, those that make a correct triple fill one corner.
type tripleCounter struct {
	across, down []float64 // each log-odds, rising
	within       []int32   // how many rows are in the corner that ends at each pair of ranks
	credit       []float64 // the correct triples of each row in that corner
}

func (t *tripleCounter) count(xs, ys, zs []tripleMember) {
	width := len(zs) + 1
	cells := t.rank(zs)
	slices.SortFunc(ys, func(a, b tripleMember) int { return cmp.Compare(a.odds[0], b.odds[0]) })
	fromY := make([]bound, len(ys))
	for j, y := range ys {
		fromY[j] = boundAt(t.across, y.odds[1])
		ys[j].tried += float64(len(xs) * len(zs))
	}
	for i := range xs {
		x := &xs[i]
		fromX := boundAt(t.down, -xs[i].odds[2])
		x.tried += float64(len(ys) * len(zs))
		// Of the five wrong assignments, one swaps x and y, and two bound each log-odds of z.
		for j := 0; j < len(ys) && ys[j].odds[0] <= x.odds[0]+slack; j++ {
			y := &ys[j]
			u := fromY[j].tighter(t.across, -x.odds[2]-y.odds[0])
			v := fromX.tighter(t.down, x.odds[0]+y.odds[1])
			tied := float64(1 + one(y.odds[0] >= x.odds[0]-slack)) // assignments that share the credit
			addCorner := func(across, down int, share float64) {
				cell := across*width + down
				correct := share * float64(t.within[cell])
				x.correct += correct
				y.correct += correct
				t.credit[cell] += share
			}
			if u.below == u.upTo && v.below == v.upTo {
				addCorner(u.below, v.below, 1/tied)
				continue
			}
			// A row on a bound shares its credit with the assignments that tie there.
			onU := 1 / (tied + u.ties)
			onV := 1 / (tied + v.ties)
			onBoth := 1 / (tied + u.ties + v.ties)
			addCorner(u.upTo, v.upTo, onBoth)
			addCorner(u.upTo, v.below, onU-onBoth)
			addCorner(u.below, v.upTo, onV-onBoth)
			addCorner(u.below, v.below, 1/tied-onU-onV+onBoth)
		}
	}
	slices.Reverse(t.credit)
	accumulate(t.credit, width)
	for k, cell := range cells {
		zs[k].correct, zs[k].tried = zs[k].correct+t.credit[len(t.credit)-1-cell], zs[k].tried+float64(len(xs)*len(ys))
	}
}

// rank orders the rows, and returns the smallest corner that holds each.
func (t *tripleCounter) rank(zs []tripleMember) (cells []int) {
	width := len(zs) + 1
	t.across, t.down = t.across[:0], t.down[:0]
	for _, z := range zs {
		t.across = append(t.across, z.odds[1])
		t.down = append(t.down, -z.odds[2])
	}
	slices.Sort(t.across)
	slices.Sort(t.down)
	clear(grown(&t.within, width*width))
	clear(grown(&t.credit, width*width))
	for _, z := range zs {
		cell := (countBelow(t.across, z.odds[1])+1)*width + countBelow(t.down, -z.odds[2]) + 1
		t.within[cell]++
		cells = append(cells, cell)
	}
	accumulate(t.within, width)
	return cells
}

// accumulate replaces each cell of a square table by the sum of those up to it both ways.
func accumulate[T int32 | float64](table []T, width int) {
	above := make([]T, width)
	for line := range slices.Chunk(table, width) {
		var sum T
		for i, x := range line {
			sum += x
			line[i] = sum + above[i]
		}
		above = line
	}
}

// A bound counts the sorted values that lie below a limit, and those up to it.
type bound struct {
	limit, ties float64 // and how many assignments set it
	below, upTo int
}

func boundAt(sorted []float64, limit float64) bound {
	b := bound{limit: limit, ties: 1, below: countBelow(sorted, limit-slack)}
	b.upTo = b.below
	if b.below < len(sorted) && sorted[b.below] < limit+slack {
		b.upTo = countBelow(sorted, limit+slack)
	}
	return b
}

// tighter returns the lower of a bound and another limit.
func (b bound) tighter(sorted []float64, limit float64) bound {
	if limit < b.limit-slack {
		return boundAt(sorted, limit)
	}
	b.ties += float64(one(limit <= b.limit+slack))
	return b
}

// countBelow is a binary search without a branch to mispredict.
func countBelow(sorted []float64, limit float64) (count int) {
	for n := len(sorted); n > 1; n -= n / 2 {
		count += n / 2 * one(sorted[count+n/2-1] < limit)
	}
	return count + one(sorted[count] < limit)
}
