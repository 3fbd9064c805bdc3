package trees

import (
	"context"
	"math/rand/v2"
	"slices"
)

// A tally is a sum of values in its upper half, and of weights in its lower half. Whole
// numbers make one addition serve both, and make every sum exact in any order.
type tally int64

func newTally(value, weight int32) tally { return tally(value)<<32 + tally(weight) }

func (t tally) value() float64  { return float64(t >> 32) }
func (t tally) weight() float64 { return float64(int32(t)) }

// A builder grows trees, one after another, in memory that it keeps.
type builder struct {
	*bins
	maxDepth int
	minLeaf  int     // rows, at the mean weight of their parent's
	l2       float64 // added to each side's weight
	perNode  int     // features drawn for each split; 0 tries them all
	features []int32 // that may be tried
	random   *rand.Rand

	// The tree's rows, and for each output their tallies. Each node has a stretch of them.
	sample  []int32
	tallies [][]tally

	grown
	spareRows    []int32
	spareTallies []tally
	small        []histogram   // for each output; all zeros between uses
	spare        [][]histogram // sets that hold one for each of features
}

// A grown tree also has what training needs to know of it.
type grown struct {
	Tree
	splits []split
}

// A split sends the rows of the bins up to its own to the left.
type split struct {
	feature int32
	node    int32
	bin     uint8
	gain    float64
}

func newBuilder(b *bins, outputs int) *builder {
	return &builder{
		bins: b, tallies: make([][]tally, outputs), small: make([]histogram, outputs),
		spareRows: make([]int32, b.rows), spareTallies: make([]tally, b.rows),
	}
}

// An openNode is a node that has yet to be split, with its part of the sample.
type openNode struct {
	node       int32
	first, end int
	depth      int
	histograms []histogram // for each of features, if they are known
}

func (s openNode) rows() int { return s.end - s.first }

// grow returns a tree for the sample. A leaf holds each output's sum of values over
// its sum of weights.
func (b *builder) grow(ctx context.Context) (grown, error) {
	b.Nodes = append(b.Nodes[:0], Node{})
	b.Values = b.Values[:0]
	b.splits, b.Width = b.splits[:0], len(b.tallies)
	totals := make([]tally, b.Width)
	for pending := []openNode{{end: len(b.sample)}}; len(pending) > 0; {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.rows() > maxBins && ctx.Err() != nil {
			return grown{}, ctx.Err()
		}
		for k, tallies := range b.tallies {
			totals[k] = sum(tallies[s.first:s.end])
		}
		best, ok := b.bestSplit(&s, totals)
		if !ok {
			b.makeLeaf(s, totals)
			continue
		}
		left, right := b.divide(s, best)
		pending = append(pending, right, left)
	}
	t := Tree{Nodes: slices.Clone(b.Nodes), Values: slices.Clone(b.Values), Width: b.Width}
	return grown{t, slices.Clone(b.splits)}, ctx.Err()
}

func sum(tallies []tally) (total tally) {
	for _, t := range tallies {
		total += t
	}
	return total
}

func (b *builder) canSplit(s openNode) bool { return s.depth < b.maxDepth && s.rows() >= 2*b.minLeaf }

func (b *builder) makeLeaf(s openNode, totals []tally) {
	b.Nodes[s.node] = Node{Feature: Leaf, Next: int32(len(b.Values))}
	for _, total := range totals {
		b.Values = append(b.Values, total.value()/max(total.weight()+b.l2, 1))
	}
	b.release(s.histograms)
}

// divide splits a node, and returns its children.
func (b *builder) divide(s openNode, best split) (left, right openNode) {
	middle, lowestRight := b.partition(s, b.column(best.feature), best.bin)
	// No row of the node lies in the bins between, so the cut goes midway.
	best.bin += (lowestRight - 1 - best.bin) / 2
	best.node = s.node
	b.splits = append(b.splits, best)
	next := int32(len(b.Nodes))
	b.Nodes = append(b.Nodes, Node{}, Node{})
	b.Nodes[s.node] = Node{Threshold: b.cuts[best.feature][best.bin], Feature: best.feature, Next: next}

	left = openNode{node: next, first: s.first, end: middle, depth: s.depth + 1}
	right = openNode{node: next + 1, first: middle, end: s.end, depth: s.depth + 1}
	smaller, larger := &left, &right
	if left.rows() > right.rows() {
		smaller, larger = larger, smaller
	}
	if s.histograms == nil || !b.canSplit(*larger) || !b.sharesHistograms(*larger) {
		b.release(s.histograms)
		return left, right
	}
	// The larger child's histograms are what the smaller one's leave of their parent's.
	smaller.histograms = b.countAll(*smaller)
	larger.histograms = s.histograms
	for j := range larger.histograms {
		whole, part := &larger.histograms[j], &smaller.histograms[j]
		for bin, t := range part[:b.most] {
			whole[uint8(bin)] -= t
		}
	}
	return left, right
}

// partition moves the rows of the bins up to a given one to the front, in order. It returns
// where the others start, and their lowest bin.
func (b *builder) partition(s openNode, column []uint8, bin uint8) (middle int, lowestRight uint8) {
	rows := b.sample[s.first:s.end]
	spareRows := b.spareRows[:len(rows)]
	spareTallies := b.spareTallies[:len(rows)]
	for k := len(b.tallies) - 1; k > 0; k-- {
		tallies, left := b.tallies[k][s.first:s.end], 0
		for i, row := range rows {
			tallies[left], spareTallies[i-left] = tallies[i], tallies[i]
			left += one(column[row] <= bin)
		}
		copy(tallies[left:], spareTallies)
	}
	tallies, left := b.tallies[0][s.first:s.end], 0
	nearest := uint32(maxBins)
	for i, row := range rows {
		t := tallies[i]
		beyond := uint32(column[row]) - uint32(bin) - 1 // enormous on the left
		rows[left], spareRows[i-left] = row, row
		tallies[left], spareTallies[i-left] = t, t
		left += int(beyond >> 31)
		nearest = min(nearest, beyond)
	}
	copy(rows[left:], spareRows)
	copy(tallies[left:], spareTallies)
	return s.first + left, bin + 1 + uint8(nearest)
}

// draw moves a random one of the features from a position on to that position.
func (b *builder) draw(position int) int32 {
	other := position + b.random.IntN(len(b.features)-position)
	b.features[position], b.features[other] = b.features[other], b.features[position]
	return b.features[position]
}
