package selection

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// OptimalProbability returns the probability that the count features with the largest
// measured AUCs are all among a model's good ones, given the total number of cases. It is
// Eq. 3 of Kupinski and Giger (Med Phys 26:2176, 1999). That takes a measured AUC to be
// normally distributed, which fails for AUCs above about 0.95.
//
//	optimalSubsetProbability(Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 4, 200)
//
//cadxlab:verb optimalSubsetProbability
func OptimalProbability(ctx context.Context, model simulate.Features, count, cases int) (float64, error) {
	areas, err := model.Areas()
	if err != nil {
		return 0, err
	}
	if count < 1 || count > model.Good {
		return 0, fmt.Errorf("the count of features is %d, but must be between 1 and Good, %d", count, model.Good)
	}
	shares := []float64{0.5, 0.5}
	if model.Prior != nil {
		if shares, err = data.Shares(model.Prior, 2); err != nil {
			return 0, fmt.Errorf("Prior: %w", err)
		}
	}
	normal := shares[0] * float64(cases)
	abnormal := shares[1] * float64(cases)
	if !(min(normal, abnormal) >= 1) {
		return 0, fmt.Errorf("there are %d cases, but each class needs at least one", cases)
	}
	good := measuredArea(areas[0], normal, abnormal)
	rest := measuredArea(areas[len(areas)-1], normal, abnormal)
	return allAbove(ctx, combin.LogGeneralizedBinomial(float64(model.Good), float64(count)),
		[]group{{good, count}}, []group{{good, model.Good - count}, {rest, model.Total - model.Good}})
}

// Probability returns the probability that every chosen feature has a larger measured AUC than
// every other one. The features are independent, and the lists give their true AUCs. It is
// Eq. A2 of the paper behind optimalSubsetProbability.
//
//	subsetProbability([]float64{0.75, 0.7}, []float64{0.65, 0.6, 0.6}, 120, 80)
//
//cadxlab:verb subsetProbability
func Probability(ctx context.Context, chosen, others []float64, normal, abnormal int) (float64, error) {
	if len(chosen) == 0 {
		return 0, fmt.Errorf("there are no chosen features; give the true area of at least one")
	}
	if normal < 1 || abnormal < 1 {
		return 0, fmt.Errorf("there are %d normal and %d abnormal cases, but each class needs at least one",
			normal, abnormal)
	}
	var sides [2][]group
	for side, areas := range [][]float64{chosen, others} {
		sorted := slices.Sorted(slices.Values(areas))
		for i, area := range sorted {
			if !(area > 0 && area < 1) {
				return 0, fmt.Errorf("an area is %v, but each must be above 0 and below 1", area)
			}
			if i == 0 || area != sorted[i-1] {
				sides[side] = append(sides[side], group{measuredArea(area, float64(normal), float64(abnormal)), 0})
			}
			sides[side][len(sides[side])-1].size++
		}
	}
	return allAbove(ctx, 0, sides[0], sides[1])
}

// AreaSD returns the standard deviation of a measured AUC, from the true AUC
// and the numbers of cases (Hanley and McNeil, Radiology 143:29, 1982).
//
//	areaSD(0.7, 100, 100)
//
//cadxlab:verb areaSD
func AreaSD(area float64, normal, abnormal int) (float64, error) {
	if !(area >= 0 && area <= 1) || normal < 1 || abnormal < 1 {
		return 0, fmt.Errorf("the area is %v with %d and %d cases, but must be between 0 and 1, "+
			"with a case in each class", area, normal, abnormal)
	}
	return measuredArea(area, float64(normal), float64(abnormal)).Sigma, nil
}

// measuredArea is the paper's Eq. 2, with the factor a(1-a) taken out of each term.
func measuredArea(a, normal, abnormal float64) distuv.Normal {
	variance := a * (1 - a) * (1 + (abnormal-1)*(1-a)/(2-a) + (normal-1)*a/(1+a)) / (normal * abnormal)
	return distuv.Normal{Mu: a, Sigma: math.Sqrt(variance)}
}

// A group is some independent features whose measured areas have one distribution.
type group struct {
	area distuv.Normal
	size int
}

// allAbove returns exp(logWays) times the probability that every member of upper
// exceeds every member of lower: the integral, over the least of upper, of its density
// times the chance that lower stays below it. It runs over the whole line, not from
// 0 to 1, so that the probabilities of all subsets add up to 1.
func allAbove(ctx context.Context, logWays float64, upper, lower []group) (float64, error) {
	const halfWidth = 9 // standard deviations
	from := math.Inf(1)
	to := math.Inf(1)
	for _, g := range upper {
		from = min(from, g.area.Mu-halfWidth*g.area.Sigma)
		to = min(to, g.area.Mu+halfWidth*g.area.Sigma)
	}
	lower = slices.DeleteFunc(lower, func(g group) bool { return g.size == 0 })
	for _, g := range lower {
		from = max(from, g.area.Mu-halfWidth*g.area.Sigma)
	}
	integrand := func(x float64) float64 {
		logChance := logWays
		chance := 1.0
		hazard := 0.0
		include := func(p float64, size int) {
			if size > 1 {
				logChance += float64(size) * math.Log(p)
			} else {
				chance *= p
			}
		}
		for _, g := range upper {
			z := (x - g.area.Mu) / g.area.Sigma
			above := dist.Normal(-z)
			include(above, g.size)
			hazard += float64(g.size) * dist.Density(z) / (g.area.Sigma * above)
		}
		for _, g := range slices.Backward(lower) { // the highest first, since they settle it
			if z := (x - g.area.Mu) / g.area.Sigma; z < halfWidth && chance > 0 {
				include(dist.Normal(z), g.size)
			}
		}
		return hazard * math.Exp(logChance+math.Log(chance))
	}
	total, err := integrateBump(ctx, integrand, from, to)
	return min(total, 1), err
}

// integrateBump integrates a smooth function that fades at both ends. For such a
// one, halving the step of the trapezoid rule doubles its correct digits.
func integrateBump(ctx context.Context, f func(float64) float64, from, to float64) (float64, error) {
	const (
		fewest    = 32 // steps, so that two coarse rules cannot agree by both missing the peak
		most      = 1 << 20
		agreement = 1e-7
	)
	if !(from < to) {
		return 0, nil
	}
	total := (to - from) * (f(from) + f(to)) / 2
	for steps := 1; steps < most; steps *= 2 {
		width := (to - from) / float64(steps)
		midpointRule := 0.0
		for i := range steps {
			if i%64 == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			midpointRule += width * f(from+(float64(i)+0.5)*width)
		}
		converged := steps >= fewest && math.Abs(midpointRule-total) <= agreement*total+1e-18
		total = (total + midpointRule) / 2
		if converged {
			break
		}
	}
	return total, nil
}
