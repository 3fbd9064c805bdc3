package roc

import (
	"cmp"
	"math"
	"slices"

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
func LeastMargin(c *Curve, level float64) float64 { return Unseen(c, level) * 4 / 3 }

// Unseen returns the least error of an area that a comparison assumes: 3z²/8 cases'
// worth, which is 1.44 at 95%. Near 1, a sample that lacks the rare badly ranked
// case has both too high an area and too small a variance.
func Unseen(c *Curve, level float64) float64 {
	z, cases := dist.NormalQuantile((1+level)/2), c.cases()
	// Where cases have several rows, the effective number lies between the two counts.
	return 3 * z * z / 8 / math.Sqrt(min(float64(cases[0])*float64(c.Negatives), float64(cases[1])*float64(c.Positives)))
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
		p = min(2*math.Exp(-combin.LogGeneralizedBinomial(float64(cases[0]+cases[1]), float64(cases[0]))), 1)
	}
	if cases[0]+cases[1] > c.Cases { // some hold both classes, and at best all agree
		return max(p, math.Ldexp(2, -c.Cases))
	}
	if c.Kind == KindWithinSites { // its points are means, not counts
		return p
	}
	if thin(c.FPF, c.Negatives) || thin(c.TPF, c.Positives) {
		p = max(p, c.rankSumP())
	}
	return p
}

// thin reports whether few of a class's rows lie outside its curve's largest step.
func thin(fractions []float64, rows int) bool {
	largest, steps := 0.0, 0
	for k := 1; k < len(fractions) && steps <= fewCases; k++ {
		largest, steps = max(largest, fractions[k]-fractions[k-1]), steps+one(fractions[k] > fractions[k-1])
	}
	return steps <= fewCases && math.Round((1-largest)*float64(rows)) < fewCases-1
}

// rankSumP is the share of all shuffles of the labels whose area is as far from
// 0.5. Where counting them is slow, it is the normal approximation with
// corrections for ties and continuity.
func (c *Curve) rankSumP() float64 {
	const affordable = 1 << 17
	n, m, rows := float64(c.Negatives), float64(c.Positives), float64(c.Rows)
	ties, cubes := make([]int, len(c.FPF)-1), 0.0
	for k := range ties {
		size := math.Round((c.FPF[k+1]-c.FPF[k])*n + (c.TPF[k+1]-c.TPF[k])*m)
		ties[k], cubes = int(size), cubes+size*size*size-size
	}
	distance := math.Round(2 * n * m * math.Abs(c.AUC-0.5)) // in half pairs
	if distance == 0 {
		return 1
	}
	if float64(len(ties))*min(n, m)*2*n*m > affordable {
		step := 0.0 // by which the area moves when a row leaves a common score for the next
		for k, size := range ties {
			step = max(step, float64(size+slices.Min(ties[max(k-1, 0):min(k+2, len(ties))])))
		}
		return 2 * dist.Normal(-max(distance-step/2, 0)/2/math.Sqrt(n*m/12*(rows+1-cubes/(rows*(rows-1)))))
	}
	var far, all float64
	for halves, ways := range shuffles(ties, min(c.Negatives, c.Positives), max(c.Negatives, c.Positives)) {
		if all += ways; math.Abs(float64(halves)-n*m) >= distance {
			far += ways
		}
	}
	return far / all
}

// shuffles counts the ways to place two classes among groups of tied scores, by
// how many half pairs are then in order.
func shuffles(ties []int, small, large int) []float64 {
	ways := make([][]float64, small+1) // by the small class's rows so far
	for placed := range ways {
		ways[placed] = make([]float64, 2*placed*large+1)
	}
	ways[0][0] = 1
	seen := 0
	for _, size := range ties {
		for placed, from := range slices.Backward(ways[:min(seen, small)+1]) {
			others, choices := seen-placed, 1.0
			for here := 1; here <= min(size, small-placed); here++ {
				choices *= float64(size-here+1) / float64(here)
				if others+size-here > large {
					continue
				}
				to := ways[placed+here][here*(2*others+size-here):]
				for halves, count := range from[:2*placed*others+1] {
					to[halves] += count * choices
				}
			}
		}
		seen += size
	}
	return ways[small]
}

// separationLimit returns the area of two normals of one spread at which every
// positive case outranks every negative one with the given chance.
func separationLimit(cases [2]int, chance float64) float64 {
	const reach, nodes = 6, 64
	n, m := float64(min(cases[0], cases[1])), float64(max(cases[0], cases[1]))
	at, weights := make([]float64, nodes), make([]float64, nodes)
	quad.Legendre{}.FixedLocations(at, weights, -reach, reach)
	for i, x := range at { // the density of one class's highest score
		weights[i] *= n * dist.Density(x) * math.Pow(dist.Normal(x), n-1)
	}
	shift := dist.Solve(func(shift float64) (sum float64) {
		for i, x := range at {
			sum += weights[i] * math.Pow(dist.Normal(shift-x), m)
		}
		return sum
	}, chance, -reach, reach)
	return dist.Normal(shift / math.Sqrt2)
}
