package bann

import (
	"math/rand/v2"
)

// sliceSample takes one step of the slice sampler from x, by stepping out and shrinkage
// (Neal, "Slice sampling", 2003). The width is a guess at that of the slice.
func sliceSample(random *rand.Rand, x, width float64, logDensity func(float64) float64) float64 {
	const maxSteps = 64
	level := logDensity(x) - random.ExpFloat64()

	// Stepping out. The steps are shared between the ends at random, which keeps detailed balance.
	left := x - width*random.Float64()
	right := left + width
	leftSteps := random.IntN(maxSteps)
	for i := leftSteps; i > 0 && logDensity(left) > level; i-- {
		left -= width
	}
	for i := maxSteps - 1 - leftSteps; i > 0 && logDensity(right) > level; i-- {
		right += width
	}

	// Shrinkage: each rejected point becomes an end of the interval.
	for range maxSteps {
		candidate := left + (right-left)*random.Float64()
		switch {
		case logDensity(candidate) > level:
			return candidate
		case candidate < x:
			left = candidate
		default:
			right = candidate
		}
	}
	return x
}
