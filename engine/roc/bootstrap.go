package roc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/resample"
)

// Bootstrap returns the curve with the area's interval, and a pointwise Band,
// from resampling its cases, class by class. A fitted curve is fitted again each
// time. The area's interval is bias-corrected and accelerated (BCa).
//
//	c := roc(simulate(Binormal{A: 1.5, B: 0.7}, 200, 1).Scores("x1")).Bootstrap(2000, 1)
//	fmt.Println(c.Low, c.High)
func (c *Curve) Bootstrap(ctx context.Context, count, seed int) (*Curve, error) {
	const steps = 100
	c = c.intact()
	measures, band := []measure{wholeArea()}, new(Band)
	for i := range steps {
		fpf := float64(i) / steps
		band.FPF = append(band.FPF, fpf)
		measures = append(measures, measure{read: func(s shape) float64 { return s.height(fpf) }, most: 1, class: 1, right: [2]float64{1 - fpf, 0}})
	}
	values, err := c.resample(ctx, count, seed, measures)
	if err != nil {
		return nil, err
	}
	for i, m := range measures[1:] {
		e := c.estimate(m, values[i+1])
		band.Low, band.High = append(band.Low, e.Low), append(band.High, e.High)
	}
	band.FPF, band.Low, band.High = append(band.FPF, 1), append(band.Low, 1), append(band.High, 1)
	out := c.clone()
	out.Band = band
	if variance := varianceOf(values[0]); variance > noVariance && c.SE*c.SE > noVariance {
		out.SE = math.Sqrt(variance * c.sample.inflation())
		low, high := c.accelerated(values[0])
		out.Low, out.High = c.allowForUnseen(low, high, c.leastP())
		out.allowForReversal()
		out.Method = fmt.Sprintf("BCa bootstrap, %d resamples of cases%s", count, c.sample.trainingRemark())
	}
	return out, nil
}

// resample returns each measure's values over the resamples, in rising order.
func (c *Curve) resample(ctx context.Context, count, seed int, measures []measure) ([][]float64, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := c.checkPooled(); err != nil {
		return nil, err
	}
	if c.sample == nil {
		return nil, fmt.Errorf("resampling needs the scores, which this %s curve does not have", c.Kind)
	}
	values, err := newResampler(c).run(ctx, resample.Plan{Count: count, Seed: seed}, measures)
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = resample.Usable(values[i])
		slices.Sort(values[i])
	}
	return values, err
}

// accelerated is Efron's BCa interval (JASA 82:171, 1987), with the skew taken
// from each case's influence on the empirical area.
func (c *Curve) accelerated(sorted []float64) (low, high float64) {
	var squares, cubes float64
	empirical := cmp.Or(c.empirical, c)
	for _, v := range empirical.influenceOf(empirical.placement) {
		x := v[0] + v[1]
		squares, cubes = squares+x*x, cubes+x*x*x
	}
	acceleration := cubes / (6 * math.Pow(max(squares, noVariance), 1.5))
	below, notAbove := sort.SearchFloat64s(sorted, c.AUC-slack), sort.SearchFloat64s(sorted, c.AUC+slack)
	bias := dist.NormalQuantile(float64(below+notAbove+1) / float64(2*len(sorted)+2))
	limit := func(p float64) float64 {
		z := bias + dist.NormalQuantile(p)
		return c.widen(c.AUC, resample.Quantile(sorted, dist.Normal(bias+z/max(1-acceleration*z, 0))))
	}
	return limit((1 - c.Level) / 2), limit((1 + c.Level) / 2)
}

// widen moves a limit of a fraction away from its estimate, by as much as
// cross-validation and few clusters widen the analytic interval.
func (c *Curve) widen(estimate, limit float64) float64 {
	reach := c.sample.freedom().reach(c.Level)
	factor := math.Sqrt(c.sample.inflation()) * reach / dist.NormalQuantile((1+c.Level)/2)
	if factor != 1 && min(estimate, limit) > slack && max(estimate, limit) < 1-slack {
		return dist.Logistic(dist.Logit(estimate) + factor*(dist.Logit(limit)-dist.Logit(estimate)))
	}
	return min(max(limit+(factor-1)*(limit-estimate), 0), 1)
}

// Resampling sets the size and seed of a bootstrap.
//
//cadxlab:options Resampling
type Resampling struct {
	Count int // 2,000 by default
	Seed  int
}

// An Estimate is a figure read from a curve, with its bootstrap interval.
//
//cadxlab:type Estimate
type Estimate struct {
	Measure   string
	Value, SE float64
	Low, High float64
	Level     float64
	Apparent  bool // the classifier has seen these cases
	Notes     []string
}

// estimate makes an interval from the resamples' variance for a partial area, and
// otherwise from their percentiles. A sensitivity or specificity is never surer than
// Wilson's interval at a known threshold, so it gets at least that.
func (c *Curve) estimate(m measure, sorted []float64) *Estimate {
	e := &Estimate{Measure: m.name, Value: m.read(c.shape()), Level: c.Level, Apparent: c.sample.apparent}
	e.Notes = c.sample.addNotes(nil)
	e.SE = math.Sqrt(varianceOf(sorted) * c.sample.inflation())
	share := min(e.Value/m.most, 1)
	low := c.widen(share, resample.Quantile(sorted, (1-c.Level)/2)/m.most)
	high := c.widen(share, resample.Quantile(sorted, (1+c.Level)/2)/m.most)
	trials := math.NaN()
	switch fewest := c.sample.fewest(); {
	case c.isEmpiricalPart(m):
		low, high = c.partialLimits(m, e.Value, e.SE)
	case high-low < slack || fewest == 1:
		trials = float64(fewest)
	case m.class != noClass && c.Kind == KindEmpirical:
		trials = float64(c.sample.count[m.class])
	case m.class == noClass && share > slack && share < 1-slack:
		low, high, _ = c.sample.freedom().onLogitScale(share, e.SE/m.most, c.Level)
	}
	if trials > 0 {
		from, to := wilson(share, trials, c.Level)
		low, high = min(low, from), max(high, to)
	}
	if c.Kind == KindEmpirical && m.beyondTheData(c.sample.count) {
		low = 0
	}
	e.Low, e.High = low*m.most, high*m.most
	return e
}

// beyondTheData reports a measure that leaves at most two rows of a class wrong.
// Its true threshold may well lie past them all, where no resample can go.
func (m measure) beyondTheData(rows [2]int) bool {
	for class, share := range m.right {
		if share > 0 && (1-share)*float64(rows[class]) < 2+1e-9 {
			return true
		}
	}
	return false
}

func (c *Curve) interval(ctx context.Context, m measure, err error, options Resampling) (*Estimate, error) {
	if err != nil {
		return nil, err
	}
	if c = c.intact(); c != nil && c.sample.bySite() {
		e, _, err := c.estimateWithinSites(ctx, m, options)
		if err == nil {
			e.Notes = c.sample.addNotes(e.Notes)
		}
		return e, err
	}
	values, err := c.resample(ctx, cmp.Or(options.Count, defaultResamples), options.Seed, []measure{m})
	if err != nil {
		return nil, err
	}
	return c.estimate(m, values[0]), nil
}

// SensitivityInterval is Sensitivity with a bootstrap interval, which allows for
// the threshold's being estimated too.
func (c *Curve) SensitivityInterval(ctx context.Context, specificity float64, options Resampling) (*Estimate, error) {
	m, err := sensitivityAt(specificity)
	return c.interval(ctx, m, err, options)
}

// SpecificityInterval is Specificity with a bootstrap interval.
func (c *Curve) SpecificityInterval(ctx context.Context, sensitivity float64, options Resampling) (*Estimate, error) {
	m, err := specificityAt(sensitivity)
	return c.interval(ctx, m, err, options)
}

// PartialInterval is Partial with a bootstrap interval.
func (c *Curve) PartialInterval(ctx context.Context, from, to float64, options Resampling) (*Estimate, error) {
	m, err := partialArea(from, to)
	return c.interval(ctx, m, err, options)
}

// PartialTPFInterval is PartialTPF with a bootstrap interval.
func (c *Curve) PartialTPFInterval(ctx context.Context, from, to float64, options Resampling) (*Estimate, error) {
	m, err := partialAreaTPF(from, to)
	return c.interval(ctx, m, err, options)
}
