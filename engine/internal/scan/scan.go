// Package scan holds the passes over a column of numbers that several packages share.
package scan

import (
	"math"
	"slices"
)

// Deviations returns the sum of value-from over the values, and the sum of its
// squares. Every processor gives the same bits, which gonum's sums do not.
func Deviations(values []float64, from float64) (sum, squares float64) {
	for _, x := range values {
		deviation := x - from
		sum += deviation
		squares += float64(deviation * deviation) // the conversion forbids a fused multiply-add
	}
	return sum, squares
}

// Extremes returns the least and the greatest value, skipping NaN. With no other
// value, they are +Inf and -Inf.
func Extremes(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
	}
	return low, high
}

// FirstNonFinite returns the position of the first NaN or infinity, or -1.
func FirstNonFinite(values []float64) int {
	return slices.IndexFunc(values, func(x float64) bool { return x-x != 0 })
}
