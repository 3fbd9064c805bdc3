package roc

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
)

func (c *comparer) bySite() bool { return c.curves[0].sample.bySite() || c.curves[1].sample.bySite() }

// testWithinSites compares curves of which one or both come from a cross-validation by site.
func (c *comparer) testWithinSites(ctx context.Context) (*Difference, error) {
	if c.kinds[0] != KindEmpirical {
		return nil, errors.New("a mean within sites has no binormal fit; " +
			"leave Method out, or compare one site's scores")
	}
	test := c.unpairedSites
	if c.paired {
		test = c.pairedSites
	}
	d, err := test(ctx)
	if err != nil {
		return nil, err
	}
	d.Method += ", allowing for the sites' spread"
	return d, nil
}

// pairedSites takes the difference at each site, even for a side that knows of no sites.
func (c *comparer) pairedSites(ctx context.Context) (*Difference, error) {
	sites, err := c.commonSites()
	if err != nil {
		return nil, err
	}
	var curves [2][]*Curve
	var trainings [2]data.Training
	for side, curve := range c.curves {
		if curves[side], err = curve.sample.at(ctx, sites[side]); err != nil {
			return nil, err
		}
		if trainings[side], err = curve.sample.training(ctx, sites[side]); err != nil {
			return nil, err
		}
	}
	var gaps, areaGaps, firsts siteMean
	var areas [2]siteMean
	var method string
	for k, here := range sites[0] {
		atSite := *c
		atSite.curves = [2]*Curve{curves[0][k], curves[1][k]}
		atSite.options.Seed += k
		d, err := atSite.testEach(ctx)
		if err != nil {
			return nil, err
		}
		method = d.Method
		gaps.add(here, d.Difference, d.SE)
		firsts.add(here, d.First, 0)
		var influences [2]influence
		for side, curve := range atSite.curves {
			areas[side].add(here, curve.AUC, curve.SE)
			_, influences[side] = curve.meanArea()
		}
		areaGaps.add(here, 0, math.Sqrt(atSite.varianceOfGap(influences[0], influences[1])))
	}
	training := data.PairedTrainingVariance(
		trainings[0], trainings[1], areas[0].within, areas[1].within, areaGaps.within)
	level, _ := ConfidenceLevel(c.options.Level) // it has been checked
	// The training is measured on the whole area, and is taken to inflate any other figure in proportion.
	variance, freedom := gaps.spread(gaps.within*training/max(areaGaps.within, noVariance), level)
	d, err := Test(firsts.mean, firsts.mean-gaps.mean, math.Sqrt(variance), freedom, c.options)
	if err == nil {
		d.Method = method
	}
	return d, err
}

// commonSites returns the same sites as rows of each sample, whose cases are numbered alike.
func (c *comparer) commonSites() (sites [2][]site, err error) {
	leader := one(!c.curves[0].sample.bySite())
	own, other := c.curves[leader].sample, c.curves[1-leader].sample
	if other.bySite() && other.cv.By != own.cv.By {
		return sites, fmt.Errorf("one curve is within %s and the other within %s; cross-validate both by one column",
			own.cv.By, other.cv.By)
	}
	if sites[leader], _, err = own.sites(); err != nil {
		return sites, err
	}
	siteOf := map[int]int{} // by case
	for k, here := range sites[leader] {
		for _, rows := range here.rows {
			for _, i := range rows {
				siteOf[own.caseOf(i)] = k
			}
		}
	}
	sites[1-leader] = make([]site, len(sites[leader]))
	for i, class := range other.class {
		if k, ok := siteOf[other.caseOf(i)]; ok {
			here := &sites[1-leader][k]
			here.rows[class] = append(here.rows[class], i)
			here.weight = sites[leader][k].weight
		}
	}
	return sites, nil
}

// unpairedSites is Welch's test of two estimates that each have their own variance.
func (c *comparer) unpairedSites(ctx context.Context) (*Difference, error) {
	var values, variances, freedoms [2]float64
	resampling := Resampling{Count: c.options.Count, Seed: c.options.Seed}
	for side, curve := range c.curves {
		e := &Estimate{Value: curve.AUC, SE: curve.SE}
		freedom := float64(curve.sample.freedom())
		var err error
		switch {
		case c.method != byBootstrap:
		case curve.sample.bySite():
			e, freedom, err = curve.estimateWithinSites(ctx, c.measure, resampling)
		default:
			e, err = curve.interval(ctx, c.measure, nil, resampling)
		}
		if err != nil {
			return nil, err
		}
		values[side], variances[side] = e.Value, e.SE*e.SE
		freedoms[side] = min(freedom, float64(curve.Cases-1))
	}
	d, err := Test(values[0], values[1], math.Sqrt(variances[0]+variances[1]), welch(variances, freedoms), c.options)
	if err == nil {
		d.Method = "Welch"
	}
	return d, err
}
