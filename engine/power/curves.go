package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// usualSlopes bound the binormal slopes of most diagnostic tests, whose positive
// cases vary up to twice as much as their negative ones.
var usualSlopes = []float64{0.5, 1}

// A varianceFunc gives the variance of an estimated area.
type varianceFunc func(area, negatives, positives float64) float64

func (p *planner) forCurves(d Design) error {
	formula, err := suggest.Choose("Variance", d.Variance, "safe", "obuchowski", "delong")
	other := cmp.Or(d.Second, d.Null, 0.5)
	switch {
	case err != nil:
		return err
	case !(min(d.AUC, other) > 0 && max(d.AUC, other) < 1):
		return fmt.Errorf("the areas are %v and %v; set AUC, and Null or Second, between 0 and 1", d.AUC, other)
	case d.Second != 0 && d.Null != 0:
		return errors.New("set Null for one curve or Second for two, not both")
	case d.Second == 0 && !(other > d.Margin):
		return fmt.Errorf("Null less Margin is %v, but must be above 0", other-d.Margin)
	case !(math.Abs(d.Correlation) < 1) || d.Second == 0 && d.Correlation != 0:
		return errors.New("Correlation must lie between -1 and 1, and needs a Second curve")
	case d.B != 0 && !(d.B >= 0.1 && d.B <= 10):
		return fmt.Errorf("B is %v, but must lie between 0.1 and 10; it is usually from 0.5 to 1", d.B)
	case d.B != 0 && formula == "obuchowski":
		return errors.New("Obuchowski's variance is for equal spreads; leave out Variance or B")
	}
	gap, err := effect(d.AUC-other, d.Margin)
	if err != nil {
		return err
	}
	c := curves{Design: d, other: other, gap: gap, tail: p.tail(), z: dist.NormalQuantile(1 - p.tail())}
	switch {
	case formula == "obuchowski":
		p.Method = "normal approximation, Obuchowski's variance"
		p.power = c.byObuchowski()
	case formula == "delong" || d.B != 0:
		p.Method = fmt.Sprintf("variance of the empirical area, for a binormal slope of %v", cmp.Or(d.B, 1))
		p.power = c.asTested(cmp.Or(d.B, 1))
	default:
		p.Method = "the least power by Obuchowski's variance and for binormal slopes from 0.5 to 1"
		p.power = leastOf(c.byObuchowski(), c.asTested(usualSlopes[0]), c.asTested(usualSlopes[1]))
	}
	return nil
}

func leastOf(powers ...powerFunc) powerFunc {
	return func(negatives, positives float64) float64 {
		least := 1.0
		for _, power := range powers {
			least = min(least, power(negatives, positives))
		}
		return least
	}
}

// curves is a design of one curve or two.
type curves struct {
	Design
	other   float64 // the second area, or the null one
	gap     float64 // between the truth and the null hypothesis
	tail, z float64 // the level of a rejection region, and its normal quantile
}

// variances returns those of the estimate as expected, and under the null hypothesis.
func (c curves) variances(of varianceFunc, negatives, positives float64) (expected, null float64) {
	first := of(c.AUC, negatives, positives)
	if c.Second == 0 {
		return first, of(c.other-c.Margin, negatives, positives)
	}
	second := of(c.other, negatives, positives)
	expected = first + second - 2*c.Correlation*math.Sqrt(first*second)
	return expected, max(2*max(first, second)*(1-c.Correlation), expected)
}

// fewCases is the size of a class below which Obuchowski's formula promises too
// much: 87% for three cases per class, which can never be significant.
const fewCases = 10

func (c curves) byObuchowski() powerFunc {
	asTested := c.asTested(1)
	return func(negatives, positives float64) float64 {
		expected, null := c.variances(obuchowskiVariance, negatives, positives)
		power := dist.Normal((c.gap - c.z*math.Sqrt(null)) / math.Sqrt(expected))
		if min(negatives, positives) < fewCases {
			return min(power, asTested(negatives, positives))
		}
		return power
	}
}

// asTested is the power of the tests that roc and compare run, which estimate the variance from the data.
func (c curves) asTested(slope float64) powerFunc {
	variance := rankVariance(slope)
	if c.Second != 0 {
		return func(negatives, positives float64) float64 {
			expected, _ := c.variances(variance, negatives, positives)
			return dist.Normal((c.gap - c.criticalGap(variance, negatives, positives)) / math.Sqrt(expected))
		}
	}
	area, null := c.AUC, c.other-c.Margin
	if area < null { // the variance is the same on both sides of 0.5
		area = 1 - area
		null = 1 - null
	}
	return func(negatives, positives float64) float64 {
		sizes := &roc.Curve{Negatives: int(negatives), Positives: int(positives)}
		critical := c.criticalArea(variance, null, negatives, positives)
		critical = max(critical, null+sizes.LeastMargin(1-2*c.tail))
		if critical >= 1 {
			return 0
		}
		// The estimate is skewed near 1, like a beta variable with its mean and variance.
		expected := variance(area, negatives, positives)
		size := area*(1-area)/expected - 1
		power := distuv.Beta{Alpha: area * size, Beta: (1 - area) * size}.Survival(critical)
		// The estimated variance is noisy where it rests on few cases, or on few that
		// are ranked badly. The cost of that was fitted to simulations of roc's test.
		rankedBadly := max((1-area)*(1-area)/expected, 1)
		return dist.Normal(dist.NormalQuantile(power) - 0.75/rankedBadly - 1.1/min(negatives, positives))
	}
}

// criticalGap is the least difference that compare finds. It uses Student's t where
// Satterthwaite's degrees of freedom are few, and keeps an unpaired area's variance above a floor.
func (c curves) criticalGap(variance varianceFunc, n, m float64) float64 {
	const enough = 40
	tested, _ := c.variances(variance, n, m)
	freedom := (1/n + 1/m) * (1/n + 1/m) / (1/(n*n*(n-1)) + 1/(m*m*(m-1)))
	if c.Correlation == 0 {
		sizes := &roc.Curve{Negatives: int(n), Positives: int(m)}
		floor := sizes.LeastError(0.95) / dist.NormalQuantile(0.975)
		// An estimated variance is noisy, so on average the floor lifts it smoothly.
		first := math.Hypot(variance(c.AUC, n, m), floor*floor)
		second := math.Hypot(variance(c.other, n, m), floor*floor)
		tested = first + second
		freedom *= tested * tested / (first*first + second*second)
	}
	if freedom >= enough {
		return c.z * math.Sqrt(tested)
	}
	return dist.TQuantile(1-c.tail, freedom) * math.Sqrt(tested)
}

// criticalArea returns the least estimate whose lower limit on the logit scale is the null area, or 1.
func (c curves) criticalArea(variance varianceFunc, null, negatives, positives float64) float64 {
	estimate := null
	for range 100 {
		onLogit := math.Sqrt(variance(estimate, negatives, positives)) / (estimate * (1 - estimate))
		next := dist.Logistic(dist.Logit(null) + c.z*onLogit)
		switch {
		case !(next < 1-1e-9):
			return 1
		case math.Abs(next-estimate) < 1e-6*math.Abs(next-null):
			return next
		}
		estimate = next
	}
	return estimate
}

// obuchowskiVariance is that of a binormal area with b = 1 (Investigative Radiology 29:238, 1994).
func obuchowskiVariance(area, negatives, positives float64) float64 {
	a := math.Sqrt2 * dist.NormalQuantile(area)
	return 0.0099 * math.Exp(-a*a/2) * ((5*a*a+8)/positives + (a*a+8)/negatives)
}

// rankVariance gives the exact variance of the empirical area of binormal scores.
func rankVariance(slope float64) varianceFunc {
	// Two pairs that share a case are correlated by that case's share of their variance.
	ofNegative := slope * slope / (1 + slope*slope)
	sharingNegative := dist.NewBivariate(ofNegative)
	sharingPositive := dist.NewBivariate(1 - ofNegative)
	return func(area, negatives, positives float64) float64 {
		miss := min(area, 1-area) // which keeps the differences below accurate near 1
		z := dist.NormalQuantile(miss)
		sum := miss * (1 - miss)
		sum += (positives - 1) * (sharingNegative.CDF(z, z) - miss*miss)
		sum += (negatives - 1) * (sharingPositive.CDF(z, z) - miss*miss)
		return sum / (negatives * positives)
	}
}
