package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Average returns the binormal curve whose A and B are the means of those of the curves.
// Empirical curves are fitted first. If all are proper binormal fits, so is the result.
// If a curve has no finite A and B, as when it is perfect, the result is that of averageTPF,
// with a note. The confidence interval assumes that the curves are independent.
//
//	model := Binormal{A: 1.5, B: 0.7}
//	average(roc(simulate(model, 200, 1).Scores("x1")), roc(simulate(model, 200, 2).Scores("x1")))
//
//cadxlab:verb average
func Average(ctx context.Context, curves ...*Curve) (*Curve, error) {
	if err := CheckAll(curves); err != nil {
		return nil, err
	}
	proper := !slices.ContainsFunc(curves, func(c *Curve) bool { return c.Kind != KindProper })
	fits, err := parallel.Map(ctx, len(curves), func(ctx context.Context, i int) (*Curve, error) {
		if proper || curves[i].sample == nil || curves[i].Kind == KindWithinSites {
			return curves[i], nil
		}
		return curves[i].Binormal(ctx)
	})
	if err != nil {
		return nil, err
	}
	m := model{proper: proper}
	for _, f := range fits {
		m.a += f.A / float64(len(fits))
		m.b += f.B / float64(len(fits))
	}
	if !m.smooth() {
		c, err := AverageTPF(curves...)
		if err == nil {
			c.note("A curve is degenerate or exact and has no a and b, so TPFs were averaged at each FPF instead.")
		}
		return c, err
	}
	c := blank(KindAverage)
	c.setModel(m)
	c.SEA = errorOfMean(fits, func(f *Curve) float64 { return f.A })
	c.SEB = errorOfMean(fits, func(f *Curve) float64 { return f.B })
	c.setSpread(fits, "a and b")
	return c, nil
}

// AverageTPF returns the curve whose TPF at each FPF is the mean of the curves'.
// Its area is the mean of their areas.
//
//	model := Binormal{A: 1.5, B: 0.7}
//	averageTPF(roc(simulate(model, 200, 1).Scores("x1")), roc(simulate(model, 200, 2).Scores("x1")))
//
//cadxlab:verb averageTPF
func AverageTPF(curves ...*Curve) (*Curve, error) {
	if err := CheckAll(curves); err != nil {
		return nil, err
	}
	c := blank(KindAverage)
	c.setMeanTPF(curves, slices.Repeat([]float64{1 / float64(len(curves))}, len(curves)))
	c.AUC = 0
	for _, curve := range curves {
		c.AUC += curve.AUC
	}
	c.AUC /= float64(len(curves))
	c.setSpread(curves, "TPF")
	return c, nil
}

// setMeanTPF sets the points to the curves' weighted mean TPF at evenly spaced FPFs.
func (c *Curve) setMeanTPF(curves []*Curve, weights []float64) {
	const steps = 1000
	c.FPF = make([]float64, steps+2)
	c.TPF = make([]float64, steps+2)
	for k, curve := range curves {
		curve = curve.intact()
		polyline{curve.FPF, curve.TPF}.addRises(c.TPF[1:], weights[k])
	}
	sum := 0.0
	for i, rise := range c.TPF[1:] {
		sum += rise
		c.FPF[i+1] = float64(i) / steps
		c.TPF[i+1] = min(sum, 1)
	}
	c.TPF[steps+1] = 1
}

// CheckAll reports an empty list of curves, or the first curve in it that is empty.
func CheckAll(curves []*Curve) error {
	if len(curves) == 0 {
		return errors.New("there are no curves")
	}
	for i, c := range curves {
		if err := c.check(); err != nil {
			return fmt.Errorf("curve %d: %w", i+1, err)
		}
	}
	return nil
}

// setSpread gives an average its interval, from the spread of the curves' areas.
func (c *Curve) setSpread(curves []*Curve, averaged string) {
	c.Method = fmt.Sprintf("mean %s of %d curves", averaged, len(curves))
	c.Level = curves[0].Level
	for _, curve := range curves {
		c.Apparent = c.Apparent || curve.Apparent
		c.Notes = curve.sample.addNotes(c.Notes)
	}
	c.SE = errorOfMean(curves, func(f *Curve) float64 { return f.AUC })
	if c.SE*c.SE > noVariance {
		df := freedom(len(curves) - 1)
		c.Low, c.High, c.P = df.onLogitScale(c.AUC, c.SE, c.Level)
		c.note("The interval comes from the spread of the curves. It is too narrow if they share cases.")
	}
}

func errorOfMean(curves []*Curve, figure func(*Curve) float64) float64 {
	values := make([]float64, len(curves))
	for i, c := range curves {
		values[i] = figure(c)
	}
	return math.Sqrt(varianceOf(values) / float64(len(values)))
}

// BinormalCurve returns the exact curve TPF = Φ(a + b Φ⁻¹(FPF)).
//
//	binormalCurve(1.5, 0.7).Sensitivity(0.9)
//
//cadxlab:verb binormalCurve
func BinormalCurve(a, b float64) (*Curve, error) {
	m := model{a: a, b: b}
	if !m.smooth() {
		return nil, fmt.Errorf("a is %v and b is %v; both must be finite, and b above 0", a, b)
	}
	c := blank(KindExact)
	c.setModel(m)
	c.SE = 0
	c.Low, c.High = c.AUC, c.AUC
	return c, nil
}
