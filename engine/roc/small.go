package roc

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A variance that is estimated from few cases is often far too small. Below
// these sizes of a class, tests do not trust it alone.
const (
	fewCases     = 20
	veryFewCases = 10
)

func (s *sample) fewest() int { return min(s.cases()[0], s.cases()[1]) }

// ifFew returns degrees of freedom that are too few for a normal test, and otherwise infinity.
// With 40, a normal test at 5% rejects 5.7% of true nulls.
func ifFew(freedom float64) float64 {
	const enough = 40
	if freedom >= enough {
		return math.Inf(1)
	}
	return freedom
}

// classFreedom is Satterthwaite's degrees of freedom for classes of like spread.
func (s *sample) classFreedom() float64 {
	n, m := float64(s.cases()[0]), float64(s.cases()[1])
	return max((1/n+1/m)*(1/n+1/m)/(1/(n*n*(n-1))+1/(m*m*(m-1))), 1)
}

// LeastMargin returns the least distance from an area to its limit towards chance: z²/2 cases'
// worth, which is 1.92 at 95%. Less covered 91% of areas near 1 where the classes' spreads differ.
//
//cadxlab:hide
func (c *Curve) LeastMargin(level float64) float64 { return c.LeastError(level) * 4 / 3 }

// LeastError returns the least margin of error that a comparison assumes for an area: 3z²/8
// cases' worth, which is 1.44 at 95%. Near 1, a sample that lacks the rare badly ranked
// case has both too high an area and too small a variance.
//
//cadxlab:hide
func (c *Curve) LeastError(level float64) float64 {
	z := dist.NormalQuantile((1 + level) / 2)
	// Where cases have several rows, the effective number is the geometric mean of the two counts.
	cases := c.cases()
	effective := math.Sqrt(min(float64(cases[0])*float64(c.Negatives), float64(cases[1])*float64(c.Positives)))
	return 3 * z * z / 8 / effective
}

func (c *Curve) cases() [2]int {
	if c.sample != nil {
		return c.sample.cases()
	}
	return [2]int{c.Negatives, c.Positives}
}

// leastP returns the p-value of the rank-sum test, if a class has too few cases
// or too few rows outside its commonest score for the variance to be trusted.
// Where cases have several rows, it is at least the best that so many cases allow.
func (c *Curve) leastP() (p float64) {
	c = cmp.Or(c.empirical, c)
	cases := c.cases()
	if c.Cases < c.Rows { // at best, the cases are separated
		logOrderings := combin.LogGeneralizedBinomial(float64(cases[0]+cases[1]), float64(cases[0]))
		p = min(2*math.Exp(-logOrderings), 1)
	}
	if cases[0]+cases[1] > c.Cases { // some hold both classes, and at best all agree
		return max(p, math.Ldexp(2, -c.Cases))
	}
	if c.Kind == KindWithinSites { // its points are means, not counts
		return p
	}
	if fewOutsideLargestTie(c.FPF, c.Negatives) || fewOutsideLargestTie(c.TPF, c.Positives) {
		p = max(p, c.rankSumP())
	}
	return p
}

// fewOutsideLargestTie reports whether few of a class's rows lie outside its curve's largest step.
func fewOutsideLargestTie(fractions []float64, rows int) bool {
	largest, steps := 0.0, 0
	for k := 1; k < len(fractions) && steps <= fewCases; k++ {
		largest = max(largest, fractions[k]-fractions[k-1])
		steps += one(fractions[k] > fractions[k-1])
	}
	return steps <= fewCases && math.Round((1-largest)*float64(rows)) < fewCases-1
}

// separationLimit returns the area of two normals of one spread at which every
// positive case outranks every negative one with the given chance.
func separationLimit(cases [2]int, chance float64) float64 {
	const limit, nodes = 6, 64 // of the quadrature; the limit is in standard deviations
	n := float64(min(cases[0], cases[1]))
	m := float64(max(cases[0], cases[1]))
	at := make([]float64, nodes)
	weights := make([]float64, nodes)
	quad.Legendre{}.FixedLocations(at, weights, -limit, limit)
	for i, x := range at { // the density of one class's highest score
		weights[i] *= n * dist.Density(x) * math.Pow(dist.Normal(x), n-1)
	}
	shift := dist.Solve(func(shift float64) (sum float64) {
		for i, x := range at {
			sum += weights[i] * math.Pow(dist.Normal(shift-x), m)
		}
		return sum
	}, chance, -limit, limit)
	return dist.Normal(shift / math.Sqrt2)
}
