package roc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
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
	if c.paired = p != nil; c.paired {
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
		d.Names[side], d.Notes = curve.Name, curve.sample.addNotes(d.Notes)
		d.Apparent = d.Apparent || curve.sample.apparent
	}
	d.Measure = Labelled(d.Measure, d.Apparent)
	return d, nil
}

type comparer struct {
	curves  [2]*Curve // empirical
	kinds   [2]string
	options Comparison
	measure measure
	method  string
	paired  bool
	// training is the factor by which the training raises the variance of a paired difference.
	training float64
}

func newComparer(a, b *Curve, options Comparison) (*comparer, error) {
	if err := CheckAll([]*Curve{a, b}); err != nil {
		return nil, err
	}
	if a.sample == nil || b.sample == nil {
		return nil, errors.New("both curves must come from scores; an exact or averaged curve, or one fitted to bare points, has no cases to compare")
	}
	c := &comparer{options: options, training: 1}
	for side, curve := range []*Curve{a, b} {
		c.curves[side], c.kinds[side] = cmp.Or(curve.empirical, curve.intact()), curve.Kind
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
		return nil, fmt.Errorf(`Method %q tests only the whole area; use "bootstrap" for the %s`, options.Method, c.measure.name)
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

func (o Comparison) measure() (measure, error) {
	switch {
	case o.At != 0:
		return measure{}, errors.New("At is for FROC curves; to compare ROC curves at one point, set Specificity")
	case one(o.Partial != nil)+one(o.PartialTPF != nil)+one(o.Specificity != 0)+one(o.Sensitivity != 0) > 1:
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
	if errors.Is(err, errNoJointPeak) {
		if d, err = c.testEach(ctx); err == nil {
			d.Notes = append(d.Notes, "The joint binormal fit has no peak on these data, so each curve was fitted alone and their covariance taken by case.")
		}
	}
	return d, err
}

// testEach estimates each curve on its own, and then the variance of their difference.
func (c *comparer) testEach(ctx context.Context) (*Difference, error) {
	curves, influences := c.curves, [2]func() influence{}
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
	values, method := [2]float64{curves[0].AUC, curves[1].AUC}, "DeLong"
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
		variances, values = resampled, [2]float64{c.measure.read(curves[0].shape()), c.measure.read(curves[1].shape())}
		method = fmt.Sprintf("bootstrap, %d resamples", count)
	case influences[0] == nil || influences[1] == nil:
		return nil, errDegenerate
	case c.paired:
		variances = [2]float64{c.varianceOfGap(influences[0](), influences[1]()) * c.inflation()}
	default:
		for side, curve := range curves {
			if variances[side] = curve.SE * curve.SE; curve.Kind == KindEmpirical { // SE may be a bootstrap's
				variances[side] = curve.areaVariance() * curve.sample.inflation()
			}
		}
	}
	raised := c.raise(&variances)
	d, err := Test(values[0], values[1], math.Sqrt(max(variances[0]+variances[1], 0)), c.freedom(variances), c.options)
	if err != nil {
		return nil, err
	}
	if d.Method = method; raised {
		d.Notes = append(d.Notes, "A curve has too few cases, or too few that are badly ranked, to show its variance, so the standard error was raised.")
	}
	return d, nil
}

// raise lifts each variance until a 95% interval reaches as far as Unseen, and
// reports whether it had to. Paired curves may truly differ by little, so it lifts
// theirs only if one of them has no variance of its own.
func (c *comparer) raise(variances *[2]float64) (raised bool) {
	for side, curve := range c.curves {
		variance := &variances[side*one(!c.paired)]
		switch {
		case curve.sample.fewest() < 2:
			*variance = math.NaN()
		case !c.paired || *variance > noVariance && curve.SE*curve.SE <= noVariance:
			least := math.Pow(c.measure.most*Unseen(curve, defaultLevel)/dist.NormalQuantile((1+defaultLevel)/2), 2)
			*variance, raised = max(*variance, least), raised || least > *variance
		}
	}
	return raised
}

var errDegenerate = errors.New("a fit is degenerate and has no variance; compare the empirical curves")

// varianceOfGap returns the variance of a paired difference, for fixed classifiers. It overwrites first.
func (c *comparer) varianceOfGap(first, second influence) float64 {
	for i, v := range second {
		first[i] = [2]float64{first[i][0] - v[0], first[i][1] - v[1]}
	}
	a, b := c.curves[0].sample.cases(), c.curves[1].sample.cases()
	return first.variance([2]int{max(a[0], b[0]), max(a[1], b[1])})
}

// allowForTraining measures, on the whole area, how far the training raises the
// variance of a paired difference. A side that was not trained adds nothing.
func (c *comparer) allowForTraining(ctx context.Context) error {
	if !c.paired || c.curves[0].sample.cv == nil && c.curves[1].sample.cv == nil {
		return nil
	}
	var trainings [2]data.Training
	var influences [2]influence
	var fixed [2]float64
	for side, curve := range c.curves {
		var err error
		if trainings[side], err = curve.sample.training(ctx, nil); err != nil {
			return err
		}
		_, influences[side] = curve.meanArea()
		fixed[side] = influences[side].variance(curve.sample.cases())
	}
	c.training = max(c.curves[0].sample.inflation(), c.curves[1].sample.inflation())
	if gap := c.varianceOfGap(influences[0], influences[1]); gap > noVariance {
		c.training = 1 + data.PairedTrainingVariance(trainings[0], trainings[1], fixed[0], fixed[1], gap)/gap
	}
	return nil
}

func (c *comparer) inflation() float64 { return c.training }

// freedom is Welch's for unpaired curves.
func (c *comparer) freedom(variances [2]float64) float64 {
	first, second := c.curves[0].sample, c.curves[1].sample
	if c.paired {
		few := ifFew(min(first.classFreedom(), second.classFreedom()))
		return min(first.caseFreedom(), second.caseFreedom(), few, casewise.TrainingFreedom(c.training))
	}
	var byCase, byClass [2]float64
	for side, curve := range c.curves {
		byCase[side] = min(float64(curve.sample.freedom()), float64(curve.Cases-1))
		byClass[side] = min(byCase[side], curve.sample.classFreedom())
	}
	return min(welch(variances, byCase), ifFew(welch(variances, byClass)))
}

// welch returns the degrees of freedom of a sum of two independent variances.
func welch(variances, freedoms [2]float64) float64 {
	sum := variances[0] + variances[1]
	return sum * sum / (variances[0]*variances[0]/freedoms[0] + variances[1]*variances[1]/freedoms[1])
}
