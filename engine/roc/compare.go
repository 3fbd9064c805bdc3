package roc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

const (
	byDeLong    = "delong"
	byBootstrap = "bootstrap"
	byBinormal  = "binormal"
)

// Compare tests the difference between two curves, the first less the second.
// They are paired when they hold the same source rows, or the same cases of one
// file with a row each. Two fitted curves are compared by their fitted areas.
func Compare(ctx context.Context, a, b *Curve, options Comparison) (*Difference, error) {
	c, err := newComparer(a, b, options)
	if err != nil {
		return nil, err
	}
	p, err := pair(a.sample, b.sample, options.Pairing)
	if err != nil {
		return nil, err
	}
	c.paired = p != nil
	if c.paired {
		if c.curves, err = p.align(ctx, c.curves[0], c.curves[1]); err != nil {
			return nil, err
		}
	}
	d, err := c.test(ctx)
	if err != nil {
		return nil, err
	}
	d.Measure, d.Paired = c.measure.name, c.paired
	if c.kinds != [2]string{KindEmpirical, KindEmpirical} {
		d.Measure = c.kinds[0] + " " + d.Measure
	}
	if c.bySite() {
		d.Measure += " within sites"
	}
	if c.clustered() {
		d.Method += ", by case"
	}
	d.Method += cmp.Or(c.curves[0].sample.trainingRemark(), c.curves[1].sample.trainingRemark())
	if c.paired && p.note != "" {
		d.Notes = append(d.Notes, p.note)
	}
	for side, curve := range []*Curve{a, b} {
		d.Names[side] = curve.Name
		d.Notes = curve.sample.addNotes(d.Notes)
		d.Apparent = d.Apparent || curve.sample.apparent
	}
	d.Measure = Labelled(d.Measure, d.Apparent)
	return d, nil
}

// A comparer is two curves with the checked options of their comparison.
type comparer struct {
	curves  [2]*Curve // empirical
	kinds   [2]string
	options Comparison
	measure measure
	method  string
	paired  bool
	// training is the factor by which cross-validation inflates the variance of a paired difference.
	training float64
}

func newComparer(a, b *Curve, options Comparison) (*comparer, error) {
	if err := CheckAll([]*Curve{a, b}); err != nil {
		return nil, err
	}
	if a.sample == nil || b.sample == nil {
		return nil, errors.New("both curves must come from scores; an exact or averaged curve, " +
			"or one fitted to bare points, has no cases to compare")
	}
	c := &comparer{options: options, training: 1}
	for side, curve := range []*Curve{a, b} {
		c.curves[side] = cmp.Or(curve.empirical, curve.intact())
		c.kinds[side] = curve.Kind
		if curve.Kind == KindWithinSites {
			c.kinds[side] = KindEmpirical
		}
	}
	var errMeasure, errMethod error
	c.measure, errMeasure = options.measure()
	c.method, errMethod = suggest.Choose("Method", options.Method, byDeLong, byBootstrap, byBinormal)
	_, errTest := Test(0, 0, 0, 1, options)
	if err := errors.Join(errMeasure, errMethod, errTest); err != nil {
		return nil, err
	}
	switch whole := c.measure.name == wholeArea().name; {
	case !whole && options.Method != "" && c.method != byBootstrap:
		return nil, fmt.Errorf(`Method %q tests only the whole area; use "bootstrap" for the %s`,
			options.Method, c.measure.name)
	case !whole:
		c.method = byBootstrap
	case c.method == byBinormal:
		c.kinds = [2]string{KindBinormal, KindBinormal}
	}
	if c.kinds[0] != c.kinds[1] {
		return nil, fmt.Errorf("one curve is %s and the other %s; compare two of one kind", a.Kind, b.Kind)
	}
	return c, nil
}

// measure returns the figure that the options name.
func (o Comparison) measure() (measure, error) {
	chosen := one(o.Partial != nil) + one(o.PartialTPF != nil) + one(o.Specificity != 0) + one(o.Sensitivity != 0)
	switch {
	case o.At != 0:
		return measure{}, errors.New("At is for FROC curves; to compare ROC curves at one point, set Specificity")
	case chosen > 1:
		return measure{}, errors.New("set only one of Partial, PartialTPF, Specificity and Sensitivity")
	case o.Partial != nil && len(o.Partial) != 2 || o.PartialTPF != nil && len(o.PartialTPF) != 2:
		return measure{}, errors.New("a partial area needs the two ends of its range, such as []float64{0, 0.1}")
	case o.Partial != nil:
		return partialArea(o.Partial[0], o.Partial[1])
	case o.PartialTPF != nil:
		return partialAreaTPF(o.PartialTPF[0], o.PartialTPF[1])
	case o.Specificity != 0:
		return sensitivityAt(o.Specificity)
	case o.Sensitivity != 0:
		return specificityAt(o.Sensitivity)
	}
	return wholeArea(), nil
}

func (c *comparer) clustered() bool {
	return c.curves[0].sample.clusters != nil || c.curves[1].sample.clusters != nil
}

func (c *comparer) test(ctx context.Context) (*Difference, error) {
	if c.bySite() {
		return c.testWithinSites(ctx)
	}
	if err := c.allowForTraining(ctx); err != nil {
		return nil, err
	}
	if c.method != byBinormal || !c.paired || c.clustered() {
		return c.testEach(ctx)
	}
	d, err := c.correlatedBinormal(ctx)
	if errors.Is(err, errNoJointMaximum) {
		if d, err = c.testEach(ctx); err == nil {
			d.Notes = append(d.Notes, "The joint binormal fit has no peak on these data, "+
				"so each curve was fitted alone and their covariance taken by case.")
		}
	}
	return d, err
}

// testEach estimates each curve on its own, and then the variance of their difference.
func (c *comparer) testEach(ctx context.Context) (*Difference, error) {
	curves := c.curves
	influences := [2]func() influence{}
	for side, curve := range c.curves {
		influences[side] = func() influence {
			_, mean := curve.meanArea()
			return mean
		}
		if c.kinds[side] != KindEmpirical {
			var err error
			if curves[side], influences[side], err = curve.fit(ctx, c.kinds[side]); err != nil {
				return nil, err
			}
		}
	}
	values := [2]float64{curves[0].AUC, curves[1].AUC}
	method := "DeLong"
	if c.kinds[0] != KindEmpirical {
		method = "maximum likelihood"
	}
	var variances [2]float64 // each curve's, or one for a paired difference
	switch {
	case c.method == byBootstrap:
		count := cmp.Or(c.options.Count, defaultResamples)
		resampled, err := c.resample(ctx, curves, count)
		if err != nil {
			return nil, err
		}
		variances = resampled
		values = [2]float64{c.measure.read(curves[0].shape()), c.measure.read(curves[1].shape())}
		method = fmt.Sprintf("bootstrap, %d resamples", count)
	case influences[0] == nil || influences[1] == nil:
		return nil, errDegenerate
	case c.paired:
		variances = [2]float64{c.varianceOfGap(influences[0](), influences[1]()) * c.inflation()}
	default:
		for side, curve := range curves {
			variances[side] = curve.SE * curve.SE
			if curve.Kind == KindEmpirical { // SE may be a bootstrap's
				variances[side] = curve.areaVariance() * curve.sample.inflation()
			}
		}
	}
	raised := c.applyVarianceFloor(&variances)
	se := math.Sqrt(max(variances[0]+variances[1], 0))
	d, err := Test(values[0], values[1], se, c.freedom(variances), c.options)
	if err != nil {
		return nil, err
	}
	d.Method = method
	if raised {
		d.Notes = append(d.Notes, "A curve has too few cases, or too few that are badly ranked, "+
			"to show its variance, so the standard error was raised.")
	}
	return d, nil
}

var errDegenerate = errors.New("a fit is degenerate and has no variance; compare the empirical curves")
