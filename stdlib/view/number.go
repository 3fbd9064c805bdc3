package view

import (
	"math"
	"strconv"
)

// Number writes a value for reading: a whole number in full, and any other to
// four significant digits, or more where four would round it to 1.
func Number(v float64) string {
	size := math.Abs(v)
	switch {
	case v == 0:
		return "0"
	case v == math.Trunc(v) && size < 1e15, size >= 1000 && size < 1e15:
		return strconv.FormatFloat(v, 'f', 0, 64)
	case v-v != 0, size < 1e-4, size >= 1e15:
		return strconv.FormatFloat(v, 'g', 4, 64)
	case size < 1 && size >= 0.99995:
		return strconv.FormatFloat(v, 'f', min(int(-math.Log10(1-size))+2, 16), 64)
	}
	return strconv.FormatFloat(v, 'f', 3-int(math.Floor(math.Log10(size))), 64)
}

// Interval writes "low to high".
func Interval(low, high float64) string { return Number(low) + " to " + Number(high) }

// P writes a p-value to four decimals, and never as zero.
func P(p float64) string {
	if p < 0.0001 {
		return "< 0.0001"
	}
	return strconv.FormatFloat(p, 'f', 4, 64)
}
