package baseline

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/resample"
)

// summarise takes over the numbers, and ignores the missing ones.
func summarise(numbers []float64) Summary {
	numbers = slices.DeleteFunc(numbers, math.IsNaN)
	nan := math.NaN()
	switch len(numbers) {
	case 0:
		return Summary{nan, nan, nan, nan, nan}
	case 1:
		x := numbers[0]
		return Summary{Mean: x, SD: nan, Median: x, Q1: x, Q3: x}
	}
	slices.Sort(numbers)
	sum := 0.0
	for _, x := range numbers {
		sum += x
	}
	return Summary{
		Mean:   sum / float64(len(numbers)),
		SD:     math.Sqrt(resample.Variance(numbers)),
		Median: resample.Quantile(numbers, 0.5),
		Q1:     resample.Quantile(numbers, 0.25),
		Q3:     resample.Quantile(numbers, 0.75),
	}
}

// largestDifference is NaN unless two groups have values.
func (v Variable) largestDifference() float64 {
	largest := math.NaN()
	for a := 1; a < len(v.Known); a++ {
		for b := 1; b < a; b++ {
			if difference := v.difference(a, b); difference > largest || math.IsNaN(largest) {
				largest = difference
			}
		}
	}
	return largest
}

// difference is the gap between two groups' means over their pooled standard deviation
// (Austin, Statistics in Medicine 28:3083, 2009). For levels it is the Mahalanobis distance
// between their shares (Yang and Dalton, SAS Global Forum, paper 335, 2012).
func (v Variable) difference(a, b int) float64 {
	if v.Summaries != nil {
		first, second := v.Summaries[a], v.Summaries[b]
		if first.Mean == second.Mean {
			return 0
		}
		return math.Abs(first.Mean-second.Mean) / math.Sqrt((first.SD*first.SD+second.SD*second.SD)/2)
	}
	if v.Known[a] == 0 || v.Known[b] == 0 {
		return math.NaN()
	}
	// The pooled covariance is that of the mean shares, less a quarter of the gaps' outer
	// product. So the distance follows from Pearson's by the Sherman-Morrison formula.
	pearson := 0.0
	for _, level := range v.Levels {
		first := float64(level.Count[a]) / float64(v.Known[a])
		second := float64(level.Count[b]) / float64(v.Known[b])
		if first != second {
			pearson += (first - second) * (first - second) / ((first + second) / 2)
		}
	}
	const rounding = 1e-12
	if left := 1 - pearson/4; left > rounding {
		return math.Sqrt(pearson / left)
	}
	return math.Inf(1) // the groups share no level
}
