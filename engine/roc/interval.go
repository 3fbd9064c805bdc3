package roc

import (
	"fmt"
	"math"
	"slices"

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
	if f := s.freedom(); s != nil && s.wald {
		down, up := f.reach(c.Level)
		c.Low, c.High, c.P = max(c.AUC-down*c.SE, 0), min(c.AUC+up*c.SE, 1), f.p((c.AUC-0.5)/c.SE)
		c.Method += ", Wald"
	} else {
		c.Low, c.High, c.P = f.onLogitScale(c.AUC, c.SE, c.Level)
		c.P = c.sharpened(c.P)
		c.Low, c.High = c.allowForUnseen(c.Low, c.High)
		c.Method += ", logit"
	}
	c.Method += s.trainingRemark()
}

// mostStableFolds is the most folds with which, on noise, a pooled area is
// significantly below 0.5 no more often than its level says.
const mostStableFolds = 10

const reversalNote = "With so many folds, noise too gives areas far below 0.5, since leaving a case out turns the classifier against it. " +
	"So the interval reaches 0.5, and there is no p-value. Use 10 folds to test for an area below 0.5."

// allowForReversal withholds the verdict "worse than chance" from many small folds.
func (c *Curve) allowForReversal() {
	if c.sample == nil || c.sample.folds <= mostStableFolds || !(c.High < 0.5) {
		return
	}
	c.High, c.P = 0.5, math.NaN()
	if !slices.Contains(c.Notes, reversalNote) {
		c.Notes = append(c.Notes, reversalNote)
	}
}

// allowForUnseen keeps an empirical area's limit towards chance at least 3z²/8
// cases' worth away, which is 1.44 at 95%. Near 1, a sample that lacks the rare
// badly ranked case has both too high an area and too small a variance.
func (c *Curve) allowForUnseen(low, high float64) (float64, float64) {
	if c.Kind != KindEmpirical {
		return low, high
	}
	area, z, cases := c.AUC, dist.NormalQuantile((1+c.Level)/2), c.sample.cases()
	// Where cases have several rows, the effective number lies between the two counts.
	gap := 3 * z * z / 8 / math.Sqrt(min(float64(cases[0])*float64(c.Negatives), float64(cases[1])*float64(c.Positives)))
	if math.Abs(area-0.5) <= gap { // so few cases that the interval is wide anyway
		return low, high
	}
	if area > 0.5 {
		return min(low, area-gap), high
	}
	return low, max(high, area+gap)
}

// sharpened caps a significant p-value by that of a score test, since the logit
// test loses its power near an area of 1. At an area of 0.5, the variance cannot
// exceed a quarter over the smaller class's size.
func (c *Curve) sharpened(p float64) float64 {
	if c.sample == nil || p >= 1-c.Level {
		return p
	}
	cases := c.sample.cases()
	return min(p, c.sample.freedom().p((c.AUC-0.5)*math.Sqrt(4*float64(min(cases[0], cases[1]))/c.sample.inflation())))
}

// onLogitScale returns a fraction's interval, and its p-value against one half.
func (f freedom) onLogitScale(estimate, se, level float64) (low, high, p float64) {
	centre, spread := dist.Logit(estimate), se/(estimate*(1-estimate))
	down, up := f.reach(level)
	return dist.Logistic(centre - down*spread), dist.Logistic(centre + up*spread), f.p(centre / spread)
}

func (s *sample) trainingRemark() string {
	if s == nil || s.fold == nil {
		return ""
	}
	return fmt.Sprintf(", widened for %d-fold cross-validation", s.folds)
}

// setScoreInterval serves where the data show no variance, as at an area of 1.
// It keeps each area whose own variance by Hanley and McNeil's formula puts the
// estimate within reach (Newcombe, Statistics in Medicine 25:559, 2006).
func (c *Curve) setScoreInterval() {
	cases := [2]int{c.Negatives, c.Positives}
	if c.sample != nil {
		cases = c.sample.cases()
	}
	n, m := float64(cases[0]), float64(cases[1])
	distance := func(a float64) float64 {
		variance := a * (1 - a) * (1 + ((n+m)/2-1)*((1-a)/(2-a)+a/(1+a))) / (n * m)
		return (a - c.AUC) / math.Sqrt(variance*c.sample.inflation())
	}
	reach := dist.NormalQuantile((1 + c.Level) / 2)
	c.Low, c.High = dist.Solve(distance, -reach, 0, c.AUC), dist.Solve(distance, reach, c.AUC, 1)
	c.P = 2 * dist.Normal(-math.Abs(distance(0.5)))
	c.Method = "Newcombe's score interval" + c.sample.trainingRemark()
	c.note("The data give no estimate of the area's variance, so its interval rests on the numbers of cases alone.")
}
