package subgroup

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Test asks whether a measure differs between the values of a column. With
// fewer than two groups of enough cases, its figures are NaN.
type Test struct {
	Column, Measure string
	Groups          int     // that take part
	Q               float64 // Wald's statistic, on Groups - 1 degrees of freedom
	P               float64
	Adjusted        float64 // P after Holm's adjustment for all the tests of the analysis
}

// heterogeneity is Cochran's Q, generalised to groups that share cases. Its p-value has
// Welch's correction for estimated variances (Biometrika 38:330, 1951).
func heterogeneity(groups []estimate) Test {
	nan := math.NaN()
	t := Test{Groups: len(groups), Q: nan, P: nan, Adjusted: nan}
	if len(groups) < 2 {
		return t
	}
	var factor mat.Cholesky
	if !factor.Factorize(correlations(groups)) {
		return t
	}
	// In units of the standard errors, a common value adds a multiple of precisions to the estimates.
	estimates, precisions := mat.NewVecDense(len(groups), nil), mat.NewVecDense(len(groups), nil)
	for k, g := range groups {
		estimates.SetVec(k, (g.centre-groups[0].centre)/g.se)
		precisions.SetVec(k, 1/g.se)
	}
	var inverse mat.SymDense
	if factor.InverseTo(&inverse) != nil {
		return t
	}
	explained := mat.Inner(precisions, &inverse, estimates)
	total := mat.Inner(estimates, &inverse, estimates)
	t.Q = max(total-explained*explained/mat.Inner(precisions, &inverse, precisions), 0)
	t.P = welchP(t.Q, groups, mat.Dot(precisions, precisions))
	return t
}

// welchP refers Q to an F distribution, as Welch's analysis of variance does. A group's weight
// is 1/se². With known variances lambda is 0, and this is the chi-squared test.
func welchP(q float64, groups []estimate, totalWeight float64) float64 {
	count := float64(len(groups))
	lambda := 0.0
	for _, g := range groups {
		others := 1 - 1/(g.se*g.se*totalWeight)
		lambda += others * others / g.freedom / (count*count - 1)
	}
	f := q / (count - 1) / (1 + 2*(count-2)*lambda)
	return dist.FTail(f, count-1, 1/(3*lambda))
}

// correlations are those that shared cases give the groups' estimates.
func correlations(groups []estimate) *mat.SymDense {
	const most = 0.95 // groups that agree on every case would otherwise leave no variance
	r, path := mat.NewSymDense(len(groups), nil), simd.Best()
	for a, first := range groups {
		r.SetSym(a, a, 1)
		for b, second := range groups[:a] {
			if shared := path.Dot(first.influence, second.influence); shared != 0 {
				spreads := path.Dot(first.influence, first.influence) * path.Dot(second.influence, second.influence)
				r.SetSym(a, b, most*shared/math.Sqrt(spreads))
			}
		}
	}
	return r
}

// adjust is Holm's method (Scandinavian Journal of Statistics 6:65, 1979). It bounds the
// chance of any false finding among the tests, however they depend on each other.
func adjust(tests []Test) {
	var made []*Test
	for k := range tests {
		if !math.IsNaN(tests[k].P) {
			made = append(made, &tests[k])
		}
	}
	slices.SortStableFunc(made, func(a, b *Test) int { return cmp.Compare(a.P, b.P) })
	highest := 0.0
	for rank, t := range made {
		highest = max(highest, min(float64(len(made)-rank)*t.P, 1))
		t.Adjusted = highest
	}
}
