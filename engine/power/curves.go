package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

func (p *planner) forCurves(d Design) error {
	formula, err := suggest.Choose("Variance", d.Variance, "obuchowski", "delong")
	other := cmp.Or(d.Second, d.Null, 0.5)
	switch {
	case err != nil:
		return err
	case !(min(d.AUC, other) > 0 && max(d.AUC, other) < 1):
		return fmt.Errorf("the areas are %v and %v; set AUC, and Null or Second, between 0 and 1", d.AUC, other)
	case d.Second != 0 && d.Null != 0:
		return errors.New("set Null for one curve or Second for two, not both")
	case !(math.Abs(d.Correlation) < 1) || d.Second == 0 && d.Correlation != 0:
		return errors.New("Correlation must lie between -1 and 1, and needs a Second curve")
	}
	gap, err := effect(d.AUC-other, d.Margin)
	if err != nil {
		return err
	}
	reach := dist.NormalQuantile(1 - p.tail())
	// variances returns those of the estimate as expected, and under the null hypothesis.
	variances := func(of func(area, n, m float64) float64, n, m float64) (expected, null float64) {
		first := of(d.AUC, n, m)
		if d.Second == 0 {
			return first, of(other-d.Margin, n, m)
		}
		second := of(other, n, m)
		expected = first + second - 2*d.Correlation*math.Sqrt(first*second)
		return expected, max(2*max(first, second)*(1-d.Correlation), expected)
	}
	asTested := func(n, m float64) float64 { // roc and compare estimate the variance from the data
		expected, _ := variances(rankVariance, n, m)
		if d.Second == 0 {
			logOdds := math.Abs(dist.Logit(d.AUC) - dist.Logit(other-d.Margin))
			return dist.Normal(logOdds*d.AUC*(1-d.AUC)/math.Sqrt(expected) - reach)
		}
		return dist.Normal(gap/math.Sqrt(expected) - reach)
	}
	if formula == "delong" {
		p.power, p.Method = asTested, "normal approximation, variance of the empirical area"
		return nil
	}
	p.Method = "normal approximation, Obuchowski's variance"
	p.power = func(n, m float64) float64 {
		expected, null := variances(obuchowskiVariance, n, m)
		power := dist.Normal((gap - reach*math.Sqrt(null)) / math.Sqrt(expected))
		if min(n, m) < fewCases {
			return min(power, asTested(n, m))
		}
		return power
	}
	return nil
}

// fewCases is the size of a class below which Obuchowski's formula promises too
// much: 87% for three cases a class, which can never be significant.
const fewCases = 10

// obuchowskiVariance is that of a binormal area with b = 1 (Investigative Radiology 29:238, 1994).
func obuchowskiVariance(area, negatives, positives float64) float64 {
	a := math.Sqrt2 * dist.NormalQuantile(area)
	return 0.0099 * math.Exp(-a*a/2) * ((5*a*a+8)/positives + (a*a+8)/negatives)
}

// rankVariance is the exact variance of the empirical area of two normals of equal spread.
func rankVariance(area, negatives, positives float64) float64 {
	z := dist.NormalQuantile(area)
	shared := dist.NewBivariate(0.5).CDF(z, z) - area*area
	return (area*(1-area) + (negatives+positives-2)*shared) / (negatives * positives)
}
