package data

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// MeanAndSD measures values as LearnInputs measures a feature: NaN is skipped, the
// divisor is the count, and a constant has an SD of exactly 0.
func MeanAndSD(values []float64) (mean, sd float64) {
	if mean, sd = moments(values); sd > 1e-100 && sd < 1e100 {
		return mean, sd
	}
	// Some are missing, or their squares may have left the range of a float64.
	present, largest := slices.DeleteFunc(slices.Clone(values), math.IsNaN), 0.0
	for _, x := range present {
		largest = max(largest, math.Abs(x))
	}
	_, exponent := math.Frexp(largest)
	for i, x := range present {
		present[i] = math.Ldexp(x, -exponent)
	}
	mean, sd = moments(present)
	return math.Ldexp(mean, exponent), math.Ldexp(sd, exponent)
}

func moments(values []float64) (mean, sd float64) {
	if len(values) == 0 {
		return 0, 0
	}
	// Working from one of the values keeps a constant exactly constant.
	n := float64(len(values))
	sum, _ := scan.Deviations(values, values[0])
	mean = values[0] + sum/n
	_, squares := scan.Deviations(values, mean)
	return mean, math.Sqrt(squares / n)
}
