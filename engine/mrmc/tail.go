package mrmc

import (
	"fmt"
	"math"
	"sort"

	"github.com/cadxlab/cadxlab/engine/roc"
)

// readSensitivity returns an empirical curve's sensitivity at a specificity.
//
// The threshold is a quantile of the negatives' scores, for which the jackknife
// does not converge. So errors come from the delta method (Greenhouse and Mantel,
// Biometrics 6:399, 1950): a positive row moves the sensitivity itself, and a
// negative row moves the false-positive fraction, times the slope of the curve.
func (l *layout) readSensitivity(c *roc.Curve, rows []int, specificity float64) (*reading, error) {
	sensitivity, err := c.Sensitivity(specificity)
	if err != nil {
		return nil, err
	}
	slope, err := slopeAt(c, specificity)
	if err != nil {
		return nil, err
	}
	fpf := 1 - specificity
	r := &reading{
		name:  fmt.Sprintf("sensitivity at specificity %v", specificity),
		value: sensitivity,
		cases: l.casesOf(rows),
	}
	// Rows above the threshold are called positive, and a share of those at it.
	point := min(sort.SearchFloat64s(c.FPF, fpf+1e-12), len(c.FPF)-1)
	threshold, share := c.Threshold[point], 1.0
	n := float64(c.Negatives)
	step := c.FPF[point] - c.FPF[point-1]
	switch {
	case math.Round(step*n) == 1 && c.TPF[point] == c.TPF[point-1]:
		// The threshold is one negative's score. The k-th highest of n has an FPF of k/(n + 1) on average.
		r.bias = slope * (c.FPF[point]*n/(n+1) - fpf)
		share = math.Round(specificity)
	case step > 0:
		share = min(max((fpf-c.FPF[point-1])/step, 0), 1)
	}
	effect := [2]float64{-slope / unbiasedSize(c.Negatives), 1 / unbiasedSize(c.Positives)}
	expected := [2]float64{c.FPF[point-1] + share*step, sensitivity}
	r.errors = make([]float64, len(r.cases))
	place := 0
	for _, i := range rows {
		if l.caseOf[i] != r.cases[place] {
			place++
		}
		called := 0.0
		switch score := l.scores.Value[i]; {
		case score > threshold:
			called = 1
		case score == threshold:
			called = share
		}
		class := l.scores.Truth[i]
		r.errors[place] += effect[class] * (called - expected[class])
	}
	return r, nil
}

// unbiasedSize divides deviations so that their squares add up to the variance of their mean.
func unbiasedSize(n int) float64 { return math.Sqrt(float64(n) * float64(max(n-1, 1))) }

// slopeAt is the slope of a chord across the false-positive fractions that a
// threshold may really have: those within two standard errors, in whole rows.
func slopeAt(c *roc.Curve, specificity float64) (float64, error) {
	n := float64(c.Negatives)
	centre := math.Floor((1-specificity)*n + 1e-9)
	halfWidth := max(math.Round(2*math.Sqrt(n*specificity*(1-specificity))), 1)
	left := max(centre-halfWidth, 0) / n
	right := min(centre+halfWidth, n) / n
	low, err := c.Sensitivity(1 - left)
	if err != nil {
		return 0, err
	}
	high, err := c.Sensitivity(1 - right)
	return (high - low) / (right - left), err
}

// partialBias is how far an empirical partial area exceeds the truth on average.
// Each end adds half the curve's slope times the variance of the FPF there.
func partialBias(c *roc.Curve, from, to float64) (float64, error) {
	var ends [2]float64
	for k, fpf := range []float64{from, to} {
		slope, err := slopeAt(c, 1-fpf)
		if err != nil {
			return 0, err
		}
		ends[k] = slope * fpf * (1 - fpf) / float64(c.Negatives) / 2
	}
	return ends[1] - ends[0], nil
}

// freedomPerCaseInTail allows for a variance that rests on the few negative cases
// beyond a threshold. It was set by simulation.
const freedomPerCaseInTail = 4

// casesInTail returns about how many negative cases decide a part of an empirical
// curve: those beyond its end, and the one at it. For any other measure it is 0.
func (l *layout) casesInTail(o Readers) float64 {
	share := min(o.Specificity, 1-o.Specificity)
	switch {
	case o.Curve != roc.KindEmpirical || o.wholeEmpiricalArea():
		return 0
	case len(o.Partial) == 2 && o.Partial[1] == 1 && o.Partial[0] == 0:
		return 0
	case len(o.Partial) == 2:
		share = min(o.Partial[1], 1-o.Partial[0])
	}
	return share*float64(l.casesWith(0)) + 1
}
