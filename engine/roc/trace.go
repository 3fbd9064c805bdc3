package roc

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cadxlab/cadxlab/engine/internal/radix"
)

// trace sets the points and the area, which it counts in whole numbers. The
// sort works in the memory of the points, which saves a quarter of the peak.
func (c *Curve) trace() {
	n, m := c.sample.count[0], c.sample.count[1]
	fpf := make([]float64, n+m+2)
	tpf := make([]float64, n+m+1)
	threshold := make([]float64, n+m+1)
	counts := words(tpf)
	low, high := c.sample.sortedKeys(words(fpf), counts)
	// Merge the two sorted classes, one distinct score at a time.
	var halfPairs int64 // twice the Mann-Whitney U
	points := 1
	for i, j := 0, 0; i+j < n+m; points++ {
		key := min(low[i], high[j])
		negativesAbove, positivesAbove := i, j
		i += one(low[i] == key) // without a branch, since most scores have no tie
		j += one(high[j] == key)
		for low[i] == key {
			i++
		}
		for high[j] == key {
			j++
		}
		halfPairs += int64(i-negativesAbove) * int64(j+positivesAbove)
		counts[points] = uint64(i)<<32 | uint64(j)
		threshold[points] = scoreOf(key)
	}
	counts[0], threshold[0] = 0, math.Inf(1)
	for k, count := range counts[:points] {
		fpf[k] = float64(int32(count>>32)) / float64(n)
		tpf[k] = float64(int32(count)) / float64(m)
	}
	c.FPF = trimmed(fpf, points)
	c.TPF = trimmed(tpf, points)
	c.Threshold = trimmed(threshold, points)
	c.AUC = float64(halfPairs) / (2 * float64(n) * float64(m))
	c.digest = c.digestOfPoints()
}

// words returns the same memory as integers.
func words(values []float64) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// trimmed returns the first n values, and lets go of the memory if they fill little of it.
func trimmed(values []float64, n int) []float64 {
	if n < len(values)/2 {
		return slices.Clone(values[:n])
	}
	return values[:n:n]
}

// sortedKeys fills keys with each class's in order, each ending in one that no score has.
func (s *sample) sortedKeys(keys, scratch []uint64) (low, high []uint64) {
	n, m := s.count[0], s.count[1]
	next := [2]int{0, n + 1}
	for i, x := range s.value {
		class := s.class[i] & 1
		keys[next[class]] = keyOf(x)
		next[class]++
	}
	low = keys[:n+1]
	high = keys[n+1:]
	low[n], high[m] = math.MaxUint64, math.MaxUint64
	radix.Sort(low[:n], scratch)
	radix.Sort(high[:m], scratch)
	return low, high
}

// pointOfRows returns, for each row, the point at which it is first called
// positive. Open addressing finds it several times faster than a map or a search.
func (c *Curve) pointOfRows() []int32 {
	size := bits.Len(uint(len(c.Threshold))) + 1
	table := make([]int32, 1<<size)
	slot := func(x float64) int {
		key := keyOf(x)
		i := int((key ^ key>>32) * 0x9e3779b97f4a7c15 >> (64 - size)) // Fibonacci hashing
		for table[i] != 0 && c.Threshold[table[i]] != x {
			i = (i + 1) & (len(table) - 1)
		}
		return i
	}
	for k := 1; k < len(c.Threshold); k++ {
		table[slot(c.Threshold[k])] = int32(k)
	}
	points := make([]int32, len(c.sample.value))
	for i, x := range c.sample.value {
		points[i] = table[slot(x)]
	}
	return points
}
