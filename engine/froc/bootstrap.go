package froc

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/resample"
)

// A Band holds pointwise confidence limits on the fraction found, at each NLF.
type Band struct{ NLF, Low, High []float64 }

// An Estimate is a figure with its standard error and confidence interval, from
// resampling patients.
type Estimate struct{ Value, SE, Low, High float64 }

// A statistic writes some figures of a sample whose patients are counted unevenly.
type statistic func(values []float64, times counts)

// Bootstrap returns the curve with a confidence band, from resampling patients.
// The count and the seed also serve At and Summary.
func (c *Curve) Bootstrap(ctx context.Context, count, seed int) (*Curve, error) {
	if err := cmp.Or(c.Check(), resample.CheckCount(count)); err != nil {
		return nil, err
	}
	band, end := &Band{}, c.end()
	banded := c.clone()
	banded.resamples, banded.seed = count, seed
	banded.Band = band
	const steps = 100
	for k := range steps + 1 { // closer where the curve is steep
		band.NLF = append(band.NLF, end*(float64(k*k*k)/(steps*steps*steps)))
	}
	estimates, err := banded.estimate(ctx, band.NLF, false)
	if err != nil {
		return nil, err
	}
	for _, e := range estimates {
		band.Low, band.High = append(band.Low, e.Low), append(band.High, e.High)
	}
	return banded, nil
}

// At returns the sensitivity at a number of false marks per image, with its interval.
func (c *Curve) At(ctx context.Context, falseMarks float64) (Estimate, error) {
	if err := checkRates(c, falseMarks); err != nil {
		return Estimate{}, err
	}
	estimates, err := c.estimate(ctx, []float64{falseMarks}, false)
	if err != nil {
		return Estimate{}, err
	}
	return estimates[0], nil
}

// Summary returns a table of the sensitivity at each number of false marks per
// image, and of the AFROC areas, with intervals. By default the numbers are the
// powers of two from 1/8 that the curve spans, and the next.
func (c *Curve) Summary(ctx context.Context, falseMarks ...float64) (*frame.Frame, error) {
	if err := checkRates(c, falseMarks...); err != nil {
		return nil, err
	}
	rates := slices.Sorted(slices.Values(falseMarks))
	end := c.end()
	for rate := 0.125; len(falseMarks) == 0 && rate <= 32 && (rate == 0.125 || rate < 2*end); rate *= 2 {
		rates = append(rates, rate)
	}
	estimates, err := c.estimate(ctx, rates, c.NormalImages > 0)
	if err != nil {
		return nil, err
	}
	var measures []string
	for _, rate := range rates {
		measures = append(measures, c.measureAt(rate))
	}
	measures = append(measures, "AFROC area", weightedArea)[:len(estimates)]
	for k, measure := range measures {
		measures[k] = c.Labelled(measure)
	}
	var value, se, low, high []float64
	for _, e := range estimates {
		value, se = append(value, e.Value), append(se, e.SE)
		low, high = append(low, e.Low), append(high, e.High)
	}
	return frame.New(
		frame.Text("measure", measures), frame.Numbers("value", value), frame.Numbers("se", se),
		frame.Numbers("low", low), frame.Numbers("high", high),
	)
}

// Points returns the curve's points as a table.
func (c *Curve) Points() (*frame.Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	nlf, llf, thresholds := c.sample.points()
	return frame.New(
		frame.Numbers("threshold", thresholds),
		frame.Numbers("false_marks_per_image", nlf),
		frame.Numbers("sensitivity", llf),
	)
}

const weightedArea = "weighted AFROC area"

func (c *Curve) measureAt(rate float64) string {
	marks := "marks"
	if rate == 1 {
		marks = "mark"
	}
	return fmt.Sprintf("sensitivity by %s at %g false %s per image", c.By, rate, marks)
}

// estimate returns the sensitivity at each of the rising rates, and then the two areas if asked.
func (c *Curve) estimate(ctx context.Context, rates []float64, withAreas bool) ([]Estimate, error) {
	values := make([]float64, len(rates), len(rates)+2)
	if withAreas {
		values = values[:len(rates)+2]
	}
	read := func(values []float64, times counts) {
		c.sample.sensitivities(values, rates, times)
		if withAreas {
			values[len(rates)], values[len(rates)+1] = c.sample.areas(times)
		}
	}
	read(values, c.sample.once())
	variances, err := c.sample.variances(ctx, c.resamples, c.seed, 0, len(values), read)
	if err != nil {
		return nil, err
	}
	estimates := make([]Estimate, len(values))
	for k, value := range values {
		estimates[k] = c.interval(value, variances[k])
	}
	return estimates, nil
}

// interval is Wilson's, for as many independent trials as would give the variance.
// Unlike percentiles of resamples, it keeps its width when every lesion is found.
func (c *Curve) interval(p, variance float64) Estimate {
	n := float64(c.PositiveCases)
	if variance > slack && p > 0 && p < 1 {
		n = p * (1 - p) / variance
	}
	low, high := dist.Wilson(p, n, dist.NormalQuantile((1+c.Level)/2))
	return Estimate{Value: p, SE: math.Sqrt(variance), Low: low, High: high}
}

// variances resamples patients, those with lesions apart from those without, and
// returns the variance of each of a statistic's figures.
func (s *sample) variances(
	ctx context.Context, count, userSeed, stream, figures int, read statistic,
) ([]float64, error) {
	plan := resample.Plan{Count: cmp.Or(count, resample.DefaultCount), Seed: userSeed, Stream: stream}
	values, err := resample.Listed(s.strata[:]...).Run(ctx, plan, figures, func() resample.Statistic {
		return func(_ context.Context, times []int32, figures []float64) { read(figures, times) }
	})
	if err != nil {
		return nil, err
	}
	// Resampling n patients gives (n-1)/n of the variance. One patient gives none.
	n := float64(len(s.strata[1]))
	variances := make([]float64, figures)
	for k := range variances {
		variances[k] = resample.Variance(values[k]) * n / (n - 1) // an area is NaN if no normal image was drawn
		if n < 2 {
			variances[k] = math.NaN()
		}
	}
	return variances, nil
}
