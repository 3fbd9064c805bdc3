package ibsi

import (
	"image"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// cooccurrence averages the features of the symmetric matrices of neighbours in the four
// directions. A direction in which the region has no neighbours is left out.
func cooccurrence(region plane.Mask, binned []int, bins int) []Feature {
	binAt, next := make([]int, len(region.V)), 0
	for i, in := range region.V {
		if in {
			binAt[i], next = binned[next], next+1
		}
	}
	var measured [][]Feature
	for _, step := range [...]image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}} {
		counts, pairs := make([]float64, bins*bins), 0.0
		for i, in := range region.V {
			if in && region.At(i%region.W+step.X, i/region.W+step.Y) {
				a, b := binAt[i], binAt[i+step.Y*region.W+step.X]
				counts[a*bins+b]++
				counts[b*bins+a]++
				pairs += 2
			}
		}
		if pairs > 0 {
			for k := range counts {
				counts[k] /= pairs
			}
			measured = append(measured, describeMatrix(counts, bins))
		}
	}
	features := describeMatrix(make([]float64, bins*bins), bins)
	for j := range features {
		features[j].Value = 0
		for _, one := range measured {
			features[j].Value += one[j].Value / float64(len(measured))
		}
	}
	return features
}

// expected weighs a function of each position, counted from first, by its share.
func expected(shares []float64, first float64, of func(k float64) float64) (sum float64) {
	for k, p := range shares {
		if p > 0 {
			sum += p * of(first+float64(k))
		}
	}
	return sum
}

// describeMatrix numbers the grey levels from 1.
func describeMatrix(p []float64, bins int) []Feature {
	margin, differences := make([]float64, bins), make([]float64, bins)
	sums := make([]float64, 2*bins-1)
	var autocorrelation, secondMoment float64
	for k, share := range p {
		i, j := k/bins, k%bins
		margin[i] += share
		differences[max(i-j, j-i)] += share
		sums[i+j] += share
		autocorrelation += share * float64((i+1)*(j+1))
		secondMoment += share * share
	}
	moment := func(shares []float64, first, power float64) float64 {
		mean := expected(shares, first, itself)
		return expected(shares, first, func(k float64) float64 { return math.Pow(k-mean, power) })
	}
	byDifference := func(of func(k float64) float64) float64 { return expected(differences, 0, of) }
	mean, n := expected(margin, 1, itself), float64(bins)
	information := max(2*entropy(margin)-entropy(p), 0) // both of IBSI's HXY1 and HXY2 are twice HX
	return []Feature{
		{"glcm_joint_maximum", slices.Max(p)},
		{"glcm_joint_average", mean},
		{"glcm_joint_variance", moment(margin, 1, 2)},
		{"glcm_joint_entropy", entropy(p)},
		{"glcm_difference_average", byDifference(itself)},
		{"glcm_difference_variance", moment(differences, 0, 2)},
		{"glcm_difference_entropy", entropy(differences)},
		{"glcm_sum_entropy", entropy(sums)},
		{"glcm_angular_second_moment", secondMoment},
		{"glcm_contrast", byDifference(func(k float64) float64 { return k * k })},
		{"glcm_inverse_difference", byDifference(func(k float64) float64 { return 1 / (1 + k) })},
		{"glcm_inverse_difference_normalised", byDifference(func(k float64) float64 { return 1 / (1 + k/n) })},
		{"glcm_inverse_difference_moment", byDifference(func(k float64) float64 { return 1 / (1 + k*k) })},
		{"glcm_inverse_difference_moment_normalised",
			byDifference(func(k float64) float64 { return 1 / (1 + k*k/(n*n)) })},
		{"glcm_inverse_variance", byDifference(func(k float64) float64 { return ratio(1, k*k) })},
		{"glcm_correlation", ratio(autocorrelation-mean*mean, moment(margin, 1, 2))},
		{"glcm_autocorrelation", autocorrelation},
		{"glcm_cluster_tendency", moment(sums, 2, 2)},
		{"glcm_cluster_shade", moment(sums, 2, 3)},
		{"glcm_cluster_prominence", moment(sums, 2, 4)},
		{"glcm_information_correlation_1", ratio(-information, entropy(margin))},
		{"glcm_information_correlation_2", math.Sqrt(1 - math.Exp(-2*information))},
	}
}
