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
	variance, reach := obuchowskiVariance, dist.NormalQuantile(1-p.tail())
	p.Method = "normal approximation, Obuchowski's variance"
	if formula == "delong" {
		variance, p.Method = rankVariance, "normal approximation, variance of the empirical area"
	}
	p.power = func(n, m float64) float64 {
		expected, null := variance(d.AUC, n, m), variance(other-d.Margin, n, m)
		if d.Second != 0 {
			second := variance(other, n, m)
			expected, null = expected+second-2*d.Correlation*math.Sqrt(expected*second), 2*second*(1-d.Correlation)
		}
		if formula == "delong" { // roc and compare estimate the variance from the data
			null = expected
			if d.Second == 0 {
				logOdds := math.Abs(dist.Logit(d.AUC) - dist.Logit(other-d.Margin))
				return dist.Normal(logOdds*d.AUC*(1-d.AUC)/math.Sqrt(expected) - reach)
			}
		}
		return dist.Normal((gap - reach*math.Sqrt(null)) / math.Sqrt(expected))
	}
	return nil
}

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
