package roc

import (
	"cmp"
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/resample"
)

// Resampling sets the size and seed of a bootstrap.
//
//cadxlab:options Resampling
type Resampling struct {
	Count int // the number of resamples; 2,000 by default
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
	Apparent  bool // the classifier was trained on these cases
	Notes     []string
}

// estimate makes an interval from the resamples' variance for a partial area, and
// otherwise from their percentiles. A sensitivity or specificity is never more precise than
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
		low = min(low, from)
		high = max(high, to)
	}
	if c.Kind == KindEmpirical && m.beyondTheData(c.sample.count) {
		low = 0
	}
	e.Low = low * m.most
	e.High = high * m.most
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
	c = c.intact()
	if c != nil && c.sample.bySite() {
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

// SensitivityInterval is Sensitivity with a bootstrap confidence interval. The interval
// includes the uncertainty of the threshold, which is estimated from the same scores.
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
