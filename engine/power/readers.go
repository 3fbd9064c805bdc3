package power

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/mrmc"
)

// forReaders follows Hillis, Obuchowski and Berbaum (Academic Radiology 18:129,
// 2011): the pilot's error covariances shrink with the cases, and its
// treatment-by-reader variance does not.
func (p *planner) forReaders(d Design) error {
	pilot := d.Pilot
	p.Readers, p.Method = cmp.Or(d.Readers, len(pilot.Readers)), "Obuchowski-Rockette, from the pilot's variances"
	switch {
	case d.AUC != 0 || d.Second != 0 || d.Null != 0 || d.Ratio != 0 || d.Correlation != 0 || d.Variance != "":
		return errors.New("with a Pilot, set Difference; the areas, variances and case mix come from the pilot")
	case len(pilot.Treatments) < 2 || len(pilot.Readers) < 2 || math.IsNaN(pilot.F):
		return errors.New("the Pilot must compare at least two treatments, with at least two readers, and show some variance")
	case p.Readers < 2:
		return errors.New("Readers must be at least 2")
	}
	if d.Margin == 0 {
		d.Difference = cmp.Or(d.Difference, pilot.Difference)
	}
	gap, err := effect(d.Difference, d.Margin)
	if err != nil {
		return err
	}
	p.ratio = float64(pilot.Negatives) / float64(pilot.Positives)
	r, own, shared := float64(p.Readers), pilot.Var-pilot.Cov1, max(pilot.Cov2-pilot.Cov3, 0)
	interaction := max(pilot.MSTR-own+shared, 0)
	p.power = func(negatives, positives float64) float64 {
		scale := float64(pilot.Cases) / (negatives + positives)
		meanSquare := interaction + scale*max(own-shared, 0)
		term := meanSquare + scale*r*shared
		freedom := (r - 1) * (term / meanSquare) * (term / meanSquare)
		switch pilot.Fixed {
		case mrmc.FixedReaders:
			term, freedom = term-interaction, math.Inf(1)
		case mrmc.FixedCases:
			term, freedom = meanSquare, r-1
		}
		return p.powerOfT(gap/math.Sqrt(2*term/r), freedom)
	}
	return nil
}

// powerOfT averages the normal test's power over the estimated standard error.
func (p *planner) powerOfT(shift, freedom float64) float64 {
	critical := dist.TQuantile(1-p.tail(), freedom)
	given := func(spread float64) float64 {
		if p.OneSided {
			return dist.Normal(shift - critical*spread)
		}
		return dist.Normal(shift-critical*spread) + dist.Normal(-shift-critical*spread)
	}
	if freedom > 1e6 {
		return given(1)
	}
	reach := 7 / math.Sqrt(freedom)
	return min(1, quad.Fixed(func(spread float64) float64 {
		return given(spread) * distuv.ChiSquared{K: freedom}.Prob(freedom*spread*spread) * 2 * freedom * spread
	}, max(1-reach, 0), 1+reach, 100, quad.Legendre{}, 0))
}
