package roc

import (
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

const defaultLevel = 0.95

// noVariance is the variance below which only rounding is left.
const noVariance = 1e-28

// ConfidenceLevel checks a Level option, whose zero value means 0.95.
func ConfidenceLevel(level float64) (float64, error) {
	if level == 0 {
		return defaultLevel, nil
	}
	if !(level >= 0.5 && level < 1) {
		return 0, fmt.Errorf("Level is %v, but must be at least 0.5 and below 1, such as 0.95", level)
	}
	return level, nil
}

// setInterval sets the standard error, interval and p-value from the area's
// variance for a fixed classifier.
func (c *Curve) setInterval(variance float64) {
	defer c.allowForReversal()
	s := c.sample
	c.SE = math.Sqrt(max(variance, 0) * s.inflation())
	if !(variance > noVariance) || c.AUC <= 0 || c.AUC >= 1 {
		c.setScoreInterval()
		return
	}
	c.setLimits(s.freedom())
	if s == nil || !s.wald {
		least := c.leastP()
		c.P = max(c.cappedByScoreTest(c.P), least)
		c.Low, c.High = c.allowForUnseen(c.Low, c.High, least)
	}
	c.Method += s.trainingRemark()
}

// setLimits sets the interval and p-value from the standard error, on the scale that was asked for.
func (c *Curve) setLimits(f freedom) {
	if c.sample == nil || !c.sample.wald {
		c.Low, c.High, c.P = f.onLogitScale(c.AUC, c.SE, c.Level)
		c.Method += ", logit"
		return
	}
	margin := f.quantile(c.Level) * c.SE
	c.Low = max(c.AUC-margin, 0)
	c.High = min(c.AUC+margin, 1)
	c.P = f.p((c.AUC - 0.5) / c.SE)
	c.Method += ", Wald"
}

// allowForUnseen keeps an empirical area's limit towards chance at least LeastMargin away, for
// the sake of badly ranked cases that the sample happens to lack. Where the rank-sum test is not
// significant, the interval includes 0.5.
func (c *Curve) allowForUnseen(low, high, leastP float64) (float64, float64) {
	if leastP >= 1-c.Level {
		low = min(low, 0.5)
		high = max(high, 0.5)
	}
	gap := c.LeastMargin(c.Level)
	if c.Kind != KindEmpirical || math.Abs(c.AUC-0.5) <= gap && c.P < 1-c.Level {
		return low, high
	}
	if c.AUC >= 0.5 {
		low = min(low, max(c.AUC-gap, 0))
	}
	if c.AUC <= 0.5 {
		high = max(high, min(c.AUC+gap, 1))
	}
	return low, high
}

// cappedByScoreTest caps a significant p-value by that of a score test, since the logit
// test loses its power near an area of 1. At an area of 0.5, the variance cannot
// exceed a quarter over the smaller class's size.
func (c *Curve) cappedByScoreTest(p float64) float64 {
	if c.sample == nil || p >= 1-c.Level {
		return p
	}
	z := (c.AUC - 0.5) * math.Sqrt(4*float64(c.sample.fewest())/c.sample.inflation())
	return min(p, c.sample.freedom().p(z))
}

// onLogitScale returns a fraction's interval, and its p-value against one half.
func (f freedom) onLogitScale(estimate, se, level float64) (low, high, p float64) {
	logit := dist.Logit(estimate)
	logitSE := se / (estimate * (1 - estimate)) // by the delta method
	margin := f.quantile(level) * logitSE
	return dist.Logistic(logit - margin), dist.Logistic(logit + margin), f.p(logit / logitSE)
}

// setScoreInterval serves where the data show no variance, as at an area of 1.
// A degenerate fit is no more precise than the points that it was made from.
func (c *Curve) setScoreInterval() {
	c.Low, c.High, c.P = c.scoreInterval(c.AUC)
	if points := c.empirical; points != nil {
		low, high, p := c.scoreInterval(points.AUC)
		c.Low = min(c.Low, low)
		c.High = max(c.High, high)
		c.P = max(c.P, p)
	}
	c.P = max(c.P, c.leastP())
	if c.P >= 1-c.Level {
		c.Low = min(c.Low, 0.5)
		c.High = max(c.High, 0.5)
	}
	c.Method = "Newcombe's score interval" + c.sample.trainingRemark()
	c.note("The data give no estimate of the area's variance, so its interval rests on the numbers of cases alone.")
}

// scoreInterval inverts the test that takes each area's variance from Hanley and McNeil's formula,
// with both class sizes in its numerator set to their mean (Newcombe, Statistics in Medicine 25:559, 2006).
// For a few separated cases, it is at least as wide as the exact interval.
func (c *Curve) scoreInterval(area float64) (low, high, p float64) {
	cases := c.cases()
	n, m := float64(cases[0]), float64(cases[1])
	distance := func(a float64) float64 {
		variance := a * (1 - a) * (1 + ((n+m)/2-1)*((1-a)/(2-a)+a/(1+a))) / (n * m)
		return (a - area) / math.Sqrt(variance*c.sample.inflation())
	}
	z := dist.NormalQuantile((1 + c.Level) / 2)
	low = dist.Solve(distance, -z, 0, area)
	high = dist.Solve(distance, z, area, 1)
	if max(n, m) < veryFewCases && (area == 0 || area == 1) {
		limit := separationLimit(cases, (1-c.Level)/2)
		low = min(low, limit)
		high = max(high, 1-limit)
	}
	return low, high, 2 * dist.Normal(-math.Abs(distance(0.5)))
}
