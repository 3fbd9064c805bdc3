package ibsi

import (
	"math"
	"slices"
)

func meanOf(values []float64, of func(float64) float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += of(v)
	}
	return ratio(sum, float64(len(values)))
}

func itself(v float64) float64 { return v }

func meanDeviation(values []float64, from float64) float64 {
	return meanOf(values, func(v float64) float64 { return math.Abs(v - from) })
}

func intensity(levels []float64) []Feature {
	sorted := slices.Sorted(slices.Values(levels))
	quantile := func(share float64) float64 { // by linear interpolation, as numpy's percentile
		whole, part := math.Modf(share * float64(len(sorted)-1))
		low := sorted[int(whole)]
		return low + part*(sorted[min(int(whole)+1, len(sorted)-1)]-low)
	}
	mean := meanOf(levels, itself)
	variance := meanOf(levels, func(v float64) float64 { return (v - mean) * (v - mean) })
	third := meanOf(levels, func(v float64) float64 { return (v - mean) * (v - mean) * (v - mean) })
	fourth := meanOf(levels, func(v float64) float64 { return (v - mean) * (v - mean) * (v - mean) * (v - mean) })
	meanSquare := meanOf(levels, func(v float64) float64 { return v * v })
	low, high := quantile(0.1), quantile(0.9)
	middle := slices.DeleteFunc(slices.Clone(levels), func(v float64) bool { return v < low || v > high })
	return []Feature{
		{"intensity_mean", mean},
		{"intensity_variance", variance},
		{"intensity_skewness", ratio(third, math.Pow(variance, 1.5))},
		{"intensity_excess_kurtosis", ratio(fourth-3*variance*variance, variance*variance)},
		{"intensity_median", quantile(0.5)},
		{"intensity_minimum", quantile(0)},
		{"intensity_p10", low},
		{"intensity_p90", high},
		{"intensity_maximum", quantile(1)},
		{"intensity_interquartile_range", quantile(0.75) - quantile(0.25)},
		{"intensity_range", quantile(1) - quantile(0)},
		{"intensity_mean_deviation", meanDeviation(levels, mean)},
		{"intensity_robust_mean_deviation", meanDeviation(middle, meanOf(middle, itself))},
		{"intensity_median_deviation", meanDeviation(levels, quantile(0.5))},
		{"intensity_coefficient_of_variation", ratio(math.Sqrt(variance), mean)},
		{"intensity_quartile_dispersion", ratio(quantile(0.75)-quantile(0.25), quantile(0.75)+quantile(0.25))},
		{"intensity_energy", meanSquare * float64(len(levels))},
		{"intensity_root_mean_square", math.Sqrt(meanSquare)},
	}
}

// discretise numbers the bins from 0. The highest level goes in the last.
func discretise(levels []float64, bins int) []int {
	low, high := slices.Min(levels), slices.Max(levels)
	binned := make([]int, len(levels))
	for k, v := range levels {
		binned[k] = min(int(ratio(float64(bins)*(v-low), high-low)), bins-1)
	}
	return binned
}

// entropy is in bits.
func entropy(shares []float64) (sum float64) {
	for _, p := range shares {
		if p > 0 {
			sum -= p * math.Log2(p)
		}
	}
	return sum
}

func histogram(binned []int, bins int) []Feature {
	shares := make([]float64, bins)
	for _, bin := range binned {
		shares[bin] += 1 / float64(len(binned))
	}
	uniformity := float64(bins) * meanOf(shares, func(p float64) float64 { return p * p })
	return []Feature{{"intensity_entropy", entropy(shares)}, {"intensity_uniformity", uniformity}}
}
