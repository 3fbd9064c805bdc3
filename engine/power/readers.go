package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/option"
)

// components are the parts of the variance of one reader's value, in a crossed
// study of the pilot's size.
type components struct {
	readers     float64 // which more cases do not shrink
	own, shared float64 // the variance of a reader's error, and the covariance of two readers' errors
}

// A spread is the planned variance of the mean over readers.
type spread struct {
	variance, freedom float64
	ofReaders         float64 // the share of it that is estimated from the spread between readers
}

// spreadOf takes as scale the pilot's cases over the planned ones. It follows Hillis,
// Obuchowski and Berbaum (Academic Radiology 18:129, 2011). In a split-plot study a
// reader has fewer cases, and shares them only within a group.
func (p *planner) spreadOf(c components, scale float64, fixed string) spread {
	r, groups := float64(p.Readers), float64(p.Groups)
	readers := max(c.readers, 0)
	shared := scale * max(c.shared, 0)
	alone := groups * max(scale*c.own-shared, 0)
	meanSquare := readers + alone + shared*r*(groups-1)/(r-1)
	term := readers + alone + r*shared
	switch fixed {
	case mrmc.FixedReaders:
		return spread{variance: (term - readers) / r, freedom: math.Inf(1)}
	case mrmc.FixedCases:
		return spread{variance: meanSquare / r, freedom: r - 1}
	}
	share := meanSquare / term
	return spread{variance: term / r, freedom: max(r-groups, 1) / (share * share), ofReaders: share}
}

// setReaders sets the planned readers, their groups and the mix of cases.
func (p *planner) setReaders(d Design) error {
	pilot := d.Pilot
	p.Readers = cmp.Or(d.Readers, len(pilot.Readers))
	p.Groups = cmp.Or(d.Groups, 1)
	p.Method = "Obuchowski-Rockette, from the pilot's variances"
	switch {
	case pilot.Cases == 0 || len(pilot.Treatments) == 0 || len(pilot.Readers) < 2:
		return errors.New("the Pilot must be the result of mrmc on a study with at least two readers")
	case p.Readers < 2:
		return errors.New("Readers must be at least 2")
	case p.Groups < 1 || p.Readers%p.Groups != 0:
		return fmt.Errorf("%d readers do not make %d equal Groups; set Readers to a multiple of Groups",
			p.Readers, p.Groups)
	case d.Ratio != 0 && !isOfCalls(pilot):
		return errors.New("the variance of an area depends on the Pilot's mix of cases, so leave Ratio out")
	case d.Ratio == 0:
		p.ratio = float64(pilot.Negatives) / float64(pilot.Positives)
	}
	return nil
}

func isOfCalls(s *mrmc.Study) bool {
	return s.Measure == mrmc.Sensitivity || s.Measure == mrmc.Specificity
}

// casesUsed counts the cases on which a study's measure rests.
func casesUsed(s *mrmc.Study, negatives, positives float64) float64 {
	switch s.Measure {
	case mrmc.Sensitivity:
		return positives
	case mrmc.Specificity:
		return negatives
	}
	return negatives + positives
}

// spreadAt returns the spread of the pilot's measure in a study of another size.
func (p *planner) spreadAt(pilot *mrmc.Study, c components, negatives, positives float64) spread {
	cases := casesUsed(pilot, negatives, positives)
	s := p.spreadOf(c, casesUsed(pilot, float64(pilot.Negatives), float64(pilot.Positives))/cases, pilot.Fixed)
	if isOfCalls(pilot) && pilot.Fixed != mrmc.FixedCases {
		s.freedom = 1 / (1/s.freedom + 1/(cases-1))
	}
	return s
}

// forReaders plans for the difference between two treatments.
func (p *planner) forReaders(d Design) error {
	if err := p.setReaders(d); err != nil {
		return err
	}
	pilot := d.Pilot
	if len(pilot.Treatments) < 2 || math.IsNaN(pilot.F) {
		return errors.New("the Pilot must compare at least two treatments, and show some variance")
	}
	c := components{readers: pilot.VarTR, own: pilot.Var - pilot.Cov1, shared: pilot.Cov2 - pilot.Cov3}
	if pilot.MSTR > 0 {
		c.readers = pilot.MSTR - c.own + max(c.shared, 0)
	}
	if math.IsNaN(c.readers + c.own + c.shared) {
		return errors.New("the Pilot does not show how readings are correlated; " +
			"it needs cases that several readers read under both treatments")
	}
	difference := option.Or(d.Difference, pilot.Difference)
	if d.Margin != 0 {
		difference = option.Or(d.Difference, 0)
	}
	gap, err := effect(difference, d.Margin)
	if err != nil {
		return err
	}
	p.power = func(negatives, positives float64) float64 {
		s := p.spreadAt(pilot, c, negatives, positives)
		return p.powerOfT(gap/math.Sqrt(2*s.variance), s.freedom)
	}
	return nil
}

// forReadersGoals plans for the lower limits of the readers' mean sensitivity and
// specificity under one treatment to exceed their goals.
func (p *planner) forReadersGoals(d Design) error {
	goals, err := goalsOf(d)
	if err = cmp.Or(err, p.setReaders(d)); err != nil {
		return err
	}
	pilots := [2]*mrmc.Study{d.Pilot.Specificity, d.Pilot.Sensitivity}
	var parts [2]components
	for class, g := range goals {
		if !g.isSet() {
			continue
		}
		if parts[class], err = componentsAt(pilots[class], g.expected); err != nil {
			return err
		}
	}
	p.power = allOf(goals, func(class int, cases float64) float64 {
		g := goals[class]
		s := p.spreadAt(pilots[class], parts[class], cases, cases)
		se := math.Sqrt(s.variance)
		// The interval is made on the logit scale. It reaches at least as far as
		// Banerjee's, and as the rule of three.
		onLogit := (dist.Logit(g.expected) - dist.Logit(g.least)) * g.expected * (1 - g.expected) / se
		t := dist.TQuantile(1-p.tail(), float64(p.Readers-1))
		z := dist.NormalQuantile(1 - p.tail())
		banerjee := math.Sqrt(s.ofReaders*t*t + (1-s.ofReaders)*z*z)
		unseen := 1 - math.Pow(2*p.tail(), 1/cases)
		return min(p.powerOfT(onLogit, s.freedom), dist.Normal(onLogit-banerjee),
			dist.Normal((g.expected-unseen-g.least)/se))
	})
	return nil
}

// componentsAt carries a pilot's variances over to another share of right calls.
// Errors have a binomial variance, and readers differ alike on the logit scale.
func componentsAt(pilot *mrmc.Study, share float64) (components, error) {
	if pilot == nil || len(pilot.Treatments) == 0 || pilot.Treatments[0].Algorithm {
		return components{}, errors.New("goals need a Pilot of readers' calls on cases of the goal's class, " +
			"with no Algorithm, as from mrmc(data, Readers{Threshold: 4})")
	}
	before := 0.0
	for _, t := range pilot.Treatments {
		before += t.Mean / float64(len(pilot.Treatments))
	}
	change := share * (1 - share) / (before * (1 - before))
	readers := pilot.VarR
	if !math.IsNaN(pilot.VarTR) {
		readers += pilot.VarTR
	}
	c := components{readers: readers * change * change, own: pilot.Var * change, shared: pilot.Cov2 * change}
	if math.IsNaN(c.readers+c.shared) || !(c.own > 0) {
		return c, errors.New("the Pilot needs some wrong calls, and cases that several readers read")
	}
	return c, nil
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
	halfWidth := 7 / math.Sqrt(freedom)
	return min(1, quad.Fixed(func(spread float64) float64 {
		return given(spread) * distuv.ChiSquared{K: freedom}.Prob(freedom*spread*spread) * 2 * freedom * spread
	}, max(1-halfWidth, 0), 1+halfWidth, 100, quad.Legendre{}, 0))
}
