package roc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A resample holds no score beyond those of the sample. A partial area rests on
// the few most extreme cases, so resamples alone understate how low it may be.
// As in Jeffreys's interval for a proportion, each limit therefore allows for
// unseenShare of one more case of each class, ranked as badly, or as well, as can be.
const unseenShare = 0.5

// An unseenEffect is what those cases add to a measure's mean and variance.
type unseenEffect struct{ shift, variance float64 }

// unseenEffects returns the effect of the worst and of the best unseen cases on an empirical curve.
func (c *Curve) unseenEffects(m measure) (worst, best unseenEffect) {
	line := polyline{c.FPF, c.TPF}
	value := m.read(line)
	add := func(e *unseenEffect, changed polyline) {
		change := m.read(changed) - value
		e.shift += unseenShare * change
		e.variance += unseenShare * change * change
	}
	cases := c.cases()
	negative := 1 / float64(cases[0]+1)
	positive := 1 / float64(cases[1]+1)
	add(&worst, line.withCase(negative, 0, true))
	add(&worst, line.withCase(0, positive, false))
	add(&best, line.withCase(negative, 0, false))
	add(&best, line.withCase(0, positive, true))
	return worst, best
}

// withCase returns the curve with one more case, which makes up the given shares
// of the negatives and the positives, and has the highest or else the lowest score.
func (p polyline) withCase(negatives, positives float64, highest bool) polyline {
	var left, bottom float64
	if highest {
		left, bottom = negatives, positives
	}
	x := make([]float64, len(p.x)+2)
	y := make([]float64, len(p.x)+2)
	for k := range p.x {
		x[k+1] = left + (1-negatives)*p.x[k]
		y[k+1] = bottom + (1-positives)*p.y[k]
	}
	x[len(x)-1], y[len(y)-1] = 1, 1
	return polyline{x, y}
}

// partialLimits returns the interval of an empirical partial area, as shares of its
// greatest value. Each limit is a quantile of a beta distribution.
func (c *Curve) partialLimits(m measure, value, se float64) (low, high float64) {
	worst, best := c.unseenEffects(m)
	quantile := c.sample.freedom().quantile(c.Level)
	limit := func(e unseenEffect, quantile float64) float64 {
		return dist.BetaQuantile((value+e.shift)/m.most, (se*se+e.variance)/(m.most*m.most), dist.Normal(quantile))
	}
	share := min(value/m.most, 1)
	return min(limit(worst, -quantile), share), max(limit(best, quantile), share)
}

// isEmpiricalPart reports a partial area that is read from the scores themselves.
func (c *Curve) isEmpiricalPart(m measure) bool {
	return c.Kind == KindEmpirical && m.class == noClass && m.name != wholeArea().name && c.sample.fewest() > 1
}

// allowForUnseen raises the bootstrap variances of two empirical partial areas, or that of their
// paired difference. Only the unseen cases that would close the gap between the curves count.
//
// Unpaired curves may differ in size and so in bias. Each gets the variance that its
// own limit implies (Zou and Donner, Statistics in Medicine 27:1693, 2008).
func (c *comparer) allowForUnseen(curves [2]*Curve, variances *[2]float64) {
	m := c.measure
	values := [2]float64{m.read(curves[0].shape()), m.read(curves[1].shape())}
	higher := one(values[0]+c.options.Margin < values[1])
	if c.paired {
		worst, _ := curves[higher].unseenEffects(m)
		_, best := curves[1-higher].unseenEffects(m)
		if variances[0] > noVariance {
			variances[0] += worst.variance + best.variance
		}
		return
	}
	for side, curve := range curves {
		low, high := curve.partialLimits(m, values[side], math.Sqrt(variances[side]))
		margin := high*m.most - values[side]
		if side == higher {
			margin = values[side] - low*m.most
		}
		se := margin / dist.NormalQuantile((1+curve.Level)/2)
		variances[side] = max(variances[side], se*se)
	}
}
