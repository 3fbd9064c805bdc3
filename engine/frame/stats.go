package frame

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A statistic reduces values to a number. It is NaN if any value is missing or
// if there are too few. Only a quantile reorders the values. Their seeds are nil unless rows can share one.
type statistic func(values, seeds []float64) float64

// Mean returns a column's mean. Like every summary, it is NaN if a value is
// missing; Complete drops such rows.
func (f *Frame) Mean(column string) (float64, error) { return f.reduce(column, mean) }

// SD returns a column's sample standard deviation, with n-1 in the denominator.
func (f *Frame) SD(column string) (float64, error) { return f.reduce(column, deviation) }

// SE returns the standard error of a column's mean. Rows that share a seed, through
// a sweep's Common, count as one cluster.
func (f *Frame) SE(column string) (float64, error) { return f.reduce(column, standardError) }

// Quantile returns the value below which a fraction p of a column lies,
// interpolating between neighbours as R and numpy do.
func (f *Frame) Quantile(column string, p float64) (float64, error) {
	if err := checkFraction(p); err != nil {
		return 0, err
	}
	return f.reduce(column, func(values, _ []float64) float64 { return quantile(p)(slices.Clone(values), nil) })
}

func (f *Frame) reduce(column string, s statistic) (float64, error) {
	c, err := f.numeric(column)
	if err != nil {
		return 0, err
	}
	return s(c.Numbers, f.seeds), nil
}

func checkFraction(p float64) error {
	if !(p >= 0 && p <= 1) {
		return fmt.Errorf("the quantile is %v, but must be between 0 and 1", p)
	}
	return nil
}

func mean(values, _ []float64) float64 {
	var sum exactSum
	for _, x := range values {
		sum.add(x)
	}
	return sum.over(float64(len(values)))
}

// An exactSum keeps the rounding errors of its additions, which doubles its precision. So a large
// offset costs a mean no digits, and the mean of a constant is exactly that constant.
type exactSum struct{ rounded, lost float64 }

// add finds its rounding error by Knuth's TwoSum.
func (s *exactSum) add(x float64) {
	sum := s.rounded + x
	added := sum - s.rounded
	s.lost += (s.rounded - (sum - added)) + (x - added)
	s.rounded = sum
}

// over returns the sum divided by n.
func (s exactSum) over(n float64) float64 {
	quotient := s.rounded / n
	if math.IsInf(quotient, 0) {
		return quotient
	}
	remainder := math.FMA(-quotient, n, s.rounded) + s.lost
	return quotient + remainder/n
}

func deviation(values, _ []float64) float64 {
	if len(values) < 2 {
		return math.NaN()
	}
	centre := mean(values, nil)
	var squares exactSum
	for _, x := range values {
		squares.add(float64((x - centre) * (x - centre))) // the conversion keeps Arm from fusing, as x86 does not
	}
	return math.Sqrt(squares.over(float64(len(values) - 1)))
}

// standardError is the cluster-robust one: √(G/(G-1) Σ (a cluster's sum of residuals)²) / n
// for G clusters. With one row in each, that is the deviation over √n.
func standardError(values, seeds []float64) float64 {
	n := float64(len(values))
	var clusters [][]int
	if seeds != nil {
		clusters = groupRows([]Column{{Numbers: seeds}}, len(seeds))
	}
	if seeds == nil || len(clusters) == len(values) {
		return deviation(values, nil) / math.Sqrt(n)
	}
	centre := mean(values, nil)
	sums := convert(clusters, func(rows []int) (sum float64) {
		for _, row := range rows {
			sum += values[row] - centre
		}
		return sum
	})
	return deviation(sums, nil) * math.Sqrt(float64(len(sums))) / n
}

// quantile is definition 7 of Hyndman and Fan (1996).
func quantile(p float64) statistic {
	return func(values, _ []float64) float64 {
		if len(values) == 0 || slices.ContainsFunc(values, math.IsNaN) {
			return math.NaN()
		}
		whole, part := math.Modf(p * float64(len(values)-1))
		k := int(whole)
		place(values, k)
		if part == 0 {
			return values[k]
		}
		above := values[k+1]
		for _, x := range values[k+2:] {
			if x < above {
				above = x
			}
		}
		if above == values[k] {
			return above
		}
		return float64((1-part)*values[k]) + float64(part*above)
	}
}

// place puts the value of rank k at k, with none greater before it and none less after it. It is
// quickselect, which ends in a sort once few values are left or the pivots have been unlucky.
func place(values []float64, k int) {
	for rounds := 2 * bits.Len(uint(len(values))); len(values) > 16 && rounds > 0; rounds-- {
		n := len(values)
		pivot := medianOfThree(values[n/4], values[n/2], values[n*3/4])
		less := partition(values, pivot)
		if k < less {
			values = values[:less]
			continue
		}
		if less == 0 { // the pivot is the least value, so set its equals aside
			if less = partition(values, math.Nextafter(pivot, math.Inf(1))); k < less || less == 0 {
				return
			}
		}
		values, k = values[less:], k-less
	}
	slices.Sort(values)
}

func medianOfThree(a, b, c float64) float64 { return max(min(a, b), min(max(a, b), c)) }

// partition moves the values below limit to the front, without a branch, and counts them.
func partition(values []float64, limit float64) (less int) {
	for i, x := range values {
		values[i], values[less] = values[less], x
		step := 0
		if x < limit {
			step = 1
		}
		less += step
	}
	return less
}
