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

// Bootstrap returns the curve with a bootstrap interval for its AUC, and a pointwise
// confidence Band. It resamples cases within each class, count times. A fitted curve is
// fitted again each time. The interval is bias-corrected and accelerated (BCa).
//
//	c := roc(simulate(Binormal{A: 1.5, B: 0.7}, 200, 1).Scores("x1")).Bootstrap(2000, 1)
//	fmt.Println(c.Low, c.High)
func (c *Curve) Bootstrap(ctx context.Context, count, seed int) (*Curve, error) {
	const steps = 100
	c = c.intact()
	measures := []measure{wholeArea()}
	band := new(Band)
	for i := range steps {
		fpf := float64(i) / steps
		band.FPF = append(band.FPF, fpf)
		measures = append(measures, measure{
			read:  func(s shape) float64 { return s.tpfAt(fpf) },
			most:  1,
			class: 1,
			right: [2]float64{1 - fpf, 0},
		})
	}
	values, err := c.resample(ctx, count, seed, measures)
	if err != nil {
		return nil, err
	}
	for i, m := range measures[1:] {
		e := c.estimate(m, values[i+1])
		band.Low = append(band.Low, e.Low)
		band.High = append(band.High, e.High)
	}
	band.FPF = append(band.FPF, 1)
	band.Low = append(band.Low, 1)
	band.High = append(band.High, 1)
	out := c.clone()
	out.Band = band
	if variance := varianceOf(values[0]); variance > noVariance && c.SE*c.SE > noVariance {
		out.SE = math.Sqrt(variance * c.sample.inflation())
		low, high := c.bcaInterval(values[0])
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

// bcaInterval is Efron's bias-corrected and accelerated interval (JASA 82:171, 1987), from the
// sorted areas of the resamples.
func (c *Curve) bcaInterval(sorted []float64) (low, high float64) {
	// The acceleration is a sixth of the skewness of the cases' influences on the empirical area.
	var squares, cubes float64
	empirical := cmp.Or(c.empirical, c)
	for _, v := range empirical.influenceOf(empirical.placement) {
		x := v[0] + v[1]
		squares += x * x
		cubes += x * x * x
	}
	acceleration := cubes / (6 * math.Pow(max(squares, noVariance), 1.5))

	// The bias correction is the normal deviate of the estimate's mid-rank among the resamples.
	below := sort.SearchFloat64s(sorted, c.AUC-slack)
	notAbove := sort.SearchFloat64s(sorted, c.AUC+slack)
	bias := dist.NormalQuantile(float64(below+notAbove+1) / float64(2*len(sorted)+2))

	limit := func(p float64) float64 {
		z := bias + dist.NormalQuantile(p)
		adjusted := dist.Normal(bias + z/max(1-acceleration*z, 0))
		return c.widen(c.AUC, resample.Quantile(sorted, adjusted))
	}
	return limit((1 - c.Level) / 2), limit((1 + c.Level) / 2)
}

// widen moves a limit of a fraction away from its estimate, by as much as
// cross-validation and few clusters widen the analytic interval.
func (c *Curve) widen(estimate, limit float64) float64 {
	quantile := c.sample.freedom().quantile(c.Level)
	factor := math.Sqrt(c.sample.inflation()) * quantile / dist.NormalQuantile((1+c.Level)/2)
	if factor != 1 && min(estimate, limit) > slack && max(estimate, limit) < 1-slack {
		return dist.Logistic(dist.Logit(estimate) + factor*(dist.Logit(limit)-dist.Logit(estimate)))
	}
	return min(max(limit+(factor-1)*(limit-estimate), 0), 1)
}
