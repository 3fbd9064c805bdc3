package roc

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/radix"
)

// A Ranker computes bare areas in inner loops. Its zero value is ready, it
// allocates nothing once it has grown, and it serves one goroutine at a time.
type Ranker struct {
	split, binned []float64
	ends          []int32
	keys          []uint64
}

// AUC returns the area under the empirical curve of values whose class is 0 or
// above 0. It is NaN if a value is NaN or a class is absent.
func (r *Ranker) AUC(values []float64, truth []int) float64 {
	split := grown(&r.split, len(values))
	low, high := 0, len(values)-1
	for i, x := range values {
		split[low], split[high] = x, x
		positive := min(truth[i], 1)
		low = low + 1 - positive
		high -= positive
	}
	return r.Between(split[:low], split[low:])
}

// Between is AUC for values that are already apart by class. It changes neither slice.
func (r *Ranker) Between(negatives, positives []float64) float64 {
	if len(negatives) == 0 || len(positives) == 0 {
		return math.NaN()
	}
	halfPairs, ok := r.countInBins(negatives, positives)
	if !ok {
		if slices.ContainsFunc(negatives, math.IsNaN) || slices.ContainsFunc(positives, math.IsNaN) {
			return math.NaN()
		}
		halfPairs = r.countSorted(negatives, positives)
	}
	return float64(halfPairs) / (2 * float64(len(negatives)) * float64(len(positives)))
}

// countInBins counts two for each pair in order and one for each tie, comparing
// only within bins of equal width. It gives up on values that crowd the bins.
func (r *Ranker) countInBins(negatives, positives []float64) (halfPairs int64, ok bool) {
	const (
		cachedUpTo      = 1 << 16 // negatives; with more, the bins do not fit in the cache
		comparisonsEach = 12      // per value, beyond which sorting is quicker
	)
	least := negatives[0]
	most := negatives[0]
	sum := 0.0
	for _, x := range negatives {
		if x < least {
			least = x
		}
		if x > most {
			most = x
		}
		sum += x
	}
	bins := 2 * len(negatives)
	scale := float64(bins-1) / (most - least)
	if len(negatives) > cachedUpTo || !isFinite(sum) || scale == 0 || !isFinite(scale) {
		return 0, false
	}
	ends := grown(&r.ends, bins+2)
	binned := grown(&r.binned, len(negatives))
	clear(ends)
	for _, x := range negatives {
		ends[int((x-least)*scale)+2]++
	}
	var total int32
	for bin, count := range ends {
		total += count
		ends[bin] = total
	}
	for _, x := range negatives {
		bin := int((x-least)*scale) + 1
		binned[ends[bin]] = x
		ends[bin]++
	}
	budget := comparisonsEach * (len(negatives) + len(positives))
	for _, x := range positives {
		switch {
		case x > most:
			halfPairs += 2 * int64(len(negatives))
		case x >= least:
			bin := int((x - least) * scale)
			near := binned[ends[bin]:ends[bin+1]]
			budget -= len(near)
			if budget < 0 {
				return 0, false
			}
			halfPairs += 2 * int64(ends[bin])
			for _, y := range near {
				halfPairs += int64(one(x > y) + one(x >= y))
			}
		case math.IsNaN(x):
			return 0, false
		}
	}
	return halfPairs, true
}

func (r *Ranker) countSorted(negatives, positives []float64) (halfPairs int64) {
	n, m := len(negatives), len(positives)
	keys := grown(&r.keys, n+m+max(n, m))
	low := keys[:n]
	high := keys[n : n+m]
	scratch := keys[n+m:]
	for i, x := range negatives {
		low[i] = keyOf(x)
	}
	for i, x := range positives {
		high[i] = keyOf(x)
	}
	radix.Sort(low, scratch)
	radix.Sort(high, scratch)
	above, notBelow := 0, 0
	for _, key := range low {
		for above < m && high[above] < key {
			above++
		}
		for notBelow = max(notBelow, above); notBelow < m && high[notBelow] == key; {
			notBelow++
		}
		halfPairs += int64(above + notBelow)
	}
	return halfPairs
}

// grown sets a buffer's length, keeping its memory where it can.
func grown[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// one turns a condition into 1 or 0 without a branch.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
