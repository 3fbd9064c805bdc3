package data

import (
	"math"
	"slices"
)

// RowWeights returns the weight that each row should have in a likelihood, so that
// alike rows of one case do not count as independent. It returns nil, meaning that
// every weight is 1, if rows of one case are no more alike than other rows.
//
// A row of a case of m rows has the weight 1 / (1 + (m-1)ρ), the reciprocal of the
// design effect (Kish, 1965), where ρ is the intraclass correlation of the rows'
// contributions to the gradient of the likelihood. Copies of a row thus count once
// together, while a detector's candidates in one image count in full.
//
// The weights are then scaled by class, so that the classes keep their shares of
// the rows, and a difference between classes keeps its variance.
//
//cadxlab:hide
func (d *Dataset) RowWeights() []float64 {
	if d.cases == nil {
		return nil
	}
	cases := GroupCases(d.cases, d.truth)
	if len(cases.Class) == d.Len() {
		return nil
	}
	sizes := make([]float64, len(cases.Class))
	for _, c := range cases.Of {
		sizes[c]++
	}
	correlation := intraclassCorrelation(d, cases.Of, sizes)
	if correlation == 0 {
		return nil
	}
	weights := make([]float64, d.Len())
	for i, c := range cases.Of {
		weights[i] = 1 / (1 + (sizes[c]-1)*correlation)
	}
	keepShares(weights, d)
	return weights
}

// keepShares scales each class's weights so that their mean is the same in all
// classes, and the sum over classes of 1 / total weight does not change.
func keepShares(weights []float64, d *Dataset) {
	counts := d.Counts()
	totals := make([]float64, len(counts))
	for i, class := range d.truth {
		totals[class] += weights[i]
	}
	var independent, clustered float64
	for class, count := range counts {
		if count > 0 {
			independent += 1 / float64(count)
			clustered += 1 / totals[class]
		}
	}
	for i, class := range d.truth {
		weights[i] *= independent / clustered * float64(counts[class]) / totals[class]
	}
}

// intraclassCorrelation returns the root mean square, over features, of the
// correlation within cases. That leans toward the most correlated features, which
// are those that a classifier would overfit. It is 0 if the mean correlation is
// within two standard errors of 0.
func intraclassCorrelation(d *Dataset, caseOf []int, sizes []float64) float64 {
	g := newGradients(d, caseOf, sizes)
	var count, sum, squares, variance float64
	for _, feature := range d.features {
		correlation, chance, ok := g.correlation(feature)
		if !ok {
			continue
		}
		count++
		sum += correlation
		variance += chance
		squares += correlation * math.Abs(correlation) // signed, so that chance correlations cancel
	}
	if sum <= 2*math.Sqrt(variance) {
		return 0
	}
	return min(max(sum/count, math.Sqrt(max(squares, 0)/count)), 1)
}

// gradients measures how alike a case's rows are in the gradient for a feature's coefficients.
// Row i's gradient for that of class k is (1 if it is of class k, else 0, less the share
// of class k) times the feature's distance from its mean in the row's class.
type gradients struct {
	truth  []int
	caseOf []int
	sizes  []float64 // of the cases
	counts []int     // of the classes
	shares []float64 // of the classes
	length []float64 // for each class, the squared length of a row's indicators less the shares

	values []float64 // one per row
	sums   []float64 // of the values, for each case and class
	own    []float64 // for each case, the sum of its rows' squared gradients
}

func newGradients(d *Dataset, caseOf []int, sizes []float64) *gradients {
	g := &gradients{truth: d.truth, caseOf: caseOf, sizes: sizes, counts: d.Counts()}
	squares := 0.0
	for _, count := range g.counts {
		share := float64(count) / float64(d.Len())
		g.shares = append(g.shares, share)
		squares += share * share
	}
	for _, share := range g.shares {
		g.length = append(g.length, 1-2*share+squares)
	}
	g.values = make([]float64, d.Len())
	g.sums = make([]float64, len(sizes)*len(g.counts))
	g.own = make([]float64, len(sizes))
	return g
}

// correlation returns a feature's intraclass correlation, and the variance that it
// has where rows are independent. It reports false if the feature does not vary.
func (g *gradients) correlation(feature []float64) (correlation, variance float64, ok bool) {
	if !g.centre(feature) {
		return 0, 0, false
	}
	classes := len(g.counts)
	clear(g.sums)
	clear(g.own)
	for i, x := range g.values {
		g.sums[g.caseOf[i]*classes+g.truth[i]] += x
		g.own[g.caseOf[i]] += x * x * g.length[g.truth[i]]
	}
	var shared, own float64
	for c, size := range g.sizes {
		if size == 1 {
			continue
		}
		sums := g.sums[c*classes:][:classes]
		var total, together float64
		for _, sum := range sums {
			total += sum
		}
		for k, sum := range sums {
			gradient := sum - g.shares[k]*total
			together += gradient * gradient
		}
		shared += (together - g.own[c]) / (size - 1)
		own += g.own[c]
		variance += 2 * g.own[c] * g.own[c] / (size * (size - 1))
	}
	return shared / own, variance / (own * own), own > 1e-20
}

// centre sets values to a feature's distances from its class means, after drawing
// in its tails so that a few far values cannot decide. A missing value counts as
// the median. It reports whether the feature varies.
func (g *gradients) centre(feature []float64) bool {
	median, width := medianAndWidth(feature)
	if width == 0 {
		return false
	}
	means := make([]float64, len(g.counts))
	for i, x := range feature {
		g.values[i] = 0
		if !math.IsNaN(x) {
			z := min(max((x/2-median/2)/width, -1e9), 1e9)
			g.values[i] = z / (1 + math.Abs(z))
		}
		means[g.truth[i]] += g.values[i] / float64(g.counts[g.truth[i]])
	}
	for i, class := range g.truth {
		g.values[i] -= means[class]
	}
	return true
}

// medianAndWidth returns the median of a sample of the values, and twice the median
// distance from it of those that differ. If none does, it uses all the values' SD.
func medianAndWidth(feature []float64) (median, width float64) {
	const sampled = 64
	sample := make([]float64, min(sampled, len(feature)))
	for i := range sample {
		sample[i] = feature[i*len(feature)/len(sample)]
	}
	sample = slices.DeleteFunc(sample, math.IsNaN)
	slices.Sort(sample)
	if len(sample) == 0 || sample[0] == sample[len(sample)-1] {
		return MeanAndSD(feature)
	}
	median = sample[len(sample)/2]
	sample = slices.DeleteFunc(sample, func(x float64) bool { return x == median })
	for i, x := range sample {
		sample[i] = math.Abs(x/2 - median/2)
	}
	slices.Sort(sample)
	return median, min(4*sample[len(sample)/2], math.MaxFloat64)
}
