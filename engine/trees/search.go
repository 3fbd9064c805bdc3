package trees

import (
	"math"
	"math/bits"
)

// A histogram holds the sum of the tallies in each of a feature's bins.
type histogram [maxBins]tally

// A binSet has a bit for each bin.
type binSet [maxBins / 64]uint64

func firstBins(count int) (set binSet) {
	for word := range set {
		set[word] = 1<<min(max(count-64*word, 0), 64) - 1
	}
	return set
}

// A search looks for one node's best split.
type search struct {
	totals      []tally
	l2          float64
	leastWeight float64 // on each side
	best        split   // whose gain is here the merit of its two sides
}

// bestSplit returns a node's best split, if it has one that gains anything.
func (b *builder) bestSplit(s *openNode, totals []tally) (split, bool) {
	if !b.canSplit(*s) || len(b.features) == 0 || b.perNode > 0 && pure(totals) {
		return split{}, false
	}
	weight := totals[0].weight()
	q := search{totals: totals, l2: b.l2, leastWeight: max(float64(b.minLeaf)*weight/float64(s.rows()), 1)}
	unsplit := merit(totals, b.l2)
	q.best = split{feature: Leaf, gain: unsplit * (1 + 1e-12)}
	if s.histograms == nil && b.sharesHistograms(*s) {
		s.histograms = b.countAll(*s)
	}
	switch {
	case s.histograms != nil:
		for j, feature := range b.features {
			b.small[0] = s.histograms[j]
			q.scan(feature, &b.small[0], firstBins(len(b.cuts[feature])+1))
		}
	case b.perNode == 0:
		for _, feature := range b.features {
			b.try(&q, *s, feature)
		}
	default:
		// A feature that is constant in this node does not use up a try.
		for position, tried := 0, 0; position < len(b.features) && tried < b.perNode; position++ {
			tried += one(b.try(&q, *s, b.draw(position)))
		}
	}
	q.best.gain -= unsplit
	return q.best, q.best.feature != Leaf
}

// pure reports whether a forest's node holds one class alone.
func pure(totals []tally) bool {
	present := 0.0
	for _, total := range totals {
		if total.value() == total.weight() {
			return true
		}
		present += total.value()
	}
	return present == 0
}

// merit is what a split maximises the sum of. Several outputs are the classes but the
// first, which has the weight that they leave.
func merit(tallies []tally, l2 float64) float64 {
	squares, rest := 0.0, tallies[0].weight()
	for _, t := range tallies {
		squares += t.value() * t.value()
		rest -= t.value()
	}
	if len(tallies) > 1 {
		squares += rest * rest
	}
	return squares / (tallies[0].weight() + l2)
}

// try searches one feature, and reports whether it varies in the node.
func (b *builder) try(q *search, s openNode, feature int32) bool {
	rows := b.sample[s.first:s.end]
	column := b.column(feature)
	var occupied binSet
	for k, tallies := range b.tallies {
		occupied = b.small[k].count(column, rows, tallies[s.first:s.end], b.most)
	}
	if len(b.tallies) == 1 {
		q.scan(feature, &b.small[0], occupied)
	} else {
		q.scanClasses(feature, b.small, occupied)
	}
	count := 0
	for _, word := range occupied {
		count += bits.OnesCount64(word)
	}
	return count > 1
}

// count adds rows to a histogram of zeros, and returns the bins that they occupy. A small
// node then costs no more than its rows, however many bins there are.
func (h *histogram) count(column []uint8, rows []int32, tallies []tally, most int) (occupied binSet) {
	tallies = tallies[:len(rows)]
	switch {
	case len(rows) > most:
		for i, row := range rows {
			h[column[row]] += tallies[i]
		}
		for word := range (most + 63) / 64 {
			var set uint64
			for bin, t := range h[64*word:][:min(most, 64)] {
				set |= uint64(one(t != 0)) << (bin & 63)
			}
			occupied[word] = set
		}
	case most <= 64: // the set fits a register
		var set uint64
		for i, row := range rows {
			bin := column[row]
			h[bin] += tallies[i]
			set |= 1 << (bin & 63)
		}
		occupied[0] = set
	default:
		for i, row := range rows {
			bin := column[row]
			h[bin] += tallies[i]
			occupied[bin/64] |= 1 << (bin & 63)
		}
	}
	return occupied
}

// scan tries a split after each of some bins, and sets those bins to zero.
func (q *search) scan(feature int32, h *histogram, bins binSet) {
	total, l2 := q.totals[0], q.l2
	best, left := q.best.gain, tally(0)
	for word, set := range bins {
		for ; set != 0; set &= set - 1 {
			bin := uint8(64*word + bits.TrailingZeros64(set))
			left += h[bin]
			h[bin] = 0
			right := total - left
			leftWeight := left.weight() + l2
			rightWeight := right.weight() + l2
			// This is the sum of the two merits, over a common denominator to save dividing.
			numerator := left.value()*left.value()*rightWeight + right.value()*right.value()*leftWeight
			if denominator := leftWeight * rightWeight; numerator > best*denominator {
				if left.weight() >= q.leastWeight && right.weight() >= q.leastWeight {
					best = numerator / denominator
					q.best = split{feature: feature, bin: bin, gain: best}
				}
			}
		}
	}
}

// scanClasses is scan for several outputs.
func (q *search) scanClasses(feature int32, histograms []histogram, bins binSet) {
	var storage [16]tally
	sides := append(storage[:0], make([]tally, 2*len(histograms))...)
	left, right := sides[:len(histograms)], sides[len(histograms):]
	for word, set := range bins {
		for ; set != 0; set &= set - 1 {
			bin := uint8(64*word + bits.TrailingZeros64(set))
			for k := range histograms {
				left[k] += histograms[k][bin]
				right[k] = q.totals[k] - left[k]
				histograms[k][bin] = 0
			}
			if math.Min(left[0].weight(), right[0].weight()) < q.leastWeight {
				continue
			}
			if gain := merit(left, q.l2) + merit(right, q.l2); gain > q.best.gain {
				q.best = split{feature: feature, bin: bin, gain: gain}
			}
		}
	}
}

// sharesHistograms reports whether a node is worth keeping the histograms of, for its children.
func (b *builder) sharesHistograms(s openNode) bool { return b.perNode == 0 && s.rows() > 4*b.most }

// countAll returns a node's histogram for each of the features.
func (b *builder) countAll(s openNode) (histograms []histogram) {
	if last := len(b.spare) - 1; last >= 0 {
		histograms, b.spare = b.spare[last], b.spare[:last]
		clear(histograms)
	} else {
		histograms = make([]histogram, len(b.features))
	}
	rows, tallies := b.sample[s.first:s.end], b.tallies[0][s.first:s.end]
	j := 0
	for ; j+4 <= len(b.features); j += 4 {
		columns := [4][]uint8{}
		for k := range columns {
			columns[k] = b.column(b.features[j+k])
		}
		countFour((*[4]histogram)(histograms[j:]), &columns, rows, tallies)
	}
	for ; j < len(b.features); j++ {
		histograms[j].count(b.column(b.features[j]), rows, tallies, b.most)
	}
	return histograms
}

// countFour reads each row and its tally once for four features.
func countFour(h *[4]histogram, columns *[4][]uint8, rows []int32, tallies []tally) {
	first := columns[0]
	second := columns[1][:len(first)]
	third := columns[2][:len(first)]
	fourth := columns[3][:len(first)]
	tallies = tallies[:len(rows)]
	for i, row := range rows {
		t := tallies[i]
		h[0][first[row]] += t
		h[1][second[row]] += t
		h[2][third[row]] += t
		h[3][fourth[row]] += t
	}
}

func (b *builder) release(histograms []histogram) {
	if histograms != nil {
		b.spare = append(b.spare, histograms)
	}
}
