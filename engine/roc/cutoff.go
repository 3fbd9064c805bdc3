package roc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// Cutoff says how to choose a threshold: by a specificity, by a sensitivity or
// by costs. With none of them, it maximises Youden's index, TPF - FPF.
//
//cadxlab:options Cutoff
type Cutoff struct {
	Specificity float64 // the most sensitive threshold with at least this specificity
	Sensitivity float64 // the most specific threshold with at least this sensitivity

	MissCost       float64 // the utility lost by missing a positive; 1 by default
	FalseAlarmCost float64 // the utility lost by calling a negative positive; 1 by default
	Prevalence     float64 // at which to minimise the expected cost; by default the curve's own
}

// Cutoff chooses a threshold, to be locked and applied to other data with At.
// It is one of the scores, and a score at or above it is positive. Of equally
// good thresholds it takes the highest.
//
//	model := Binormal{A: 1.5, B: 0.7}
//	cut := roc(simulate(model, 400, 1).Scores("x1")).Cutoff(Cutoff{Specificity: 0.9})
//	roc(simulate(model, 400, 2).Scores("x1")).At(cut)
func (c *Curve) Cutoff(rule Cutoff) (float64, error) {
	if err := c.checkEmpirical(); err != nil {
		return 0, err
	}
	worth, err := rule.worth(float64(c.Positives) / float64(c.Rows))
	if err != nil {
		return 0, err
	}
	best, most := 0, math.Inf(-1)
	for k := range c.FPF {
		if w := worth(c.FPF[k], c.TPF[k]); w > most+slack && (k > 0 || rule != Cutoff{}) {
			best, most = k, w
		}
	}
	for rule.Sensitivity > 0 && best+1 < len(c.FPF) && c.FPF[best+1] == c.FPF[best] {
		best++ // more sensitivity at no cost
	}
	if best == 0 && rule.Specificity > 0 {
		return 0, fmt.Errorf("no threshold finds a positive at specificity %v; the highest score alone gives specificity %.4g",
			rule.Specificity, 1-c.FPF[1])
	}
	if best == 0 && math.IsInf(c.Threshold[1], 1) {
		return 0, errors.New("these costs favour calling nothing positive, but no threshold lies above an infinite score")
	}
	return c.Threshold[best], nil
}

// worth returns what the rule maximises over the points.
func (r Cutoff) worth(ownPrevalence float64) (func(fpf, tpf float64) float64, error) {
	byCost := r.MissCost != 0 || r.FalseAlarmCost != 0 || r.Prevalence != 0
	if one(r.Specificity != 0)+one(r.Sensitivity != 0)+one(byCost) > 1 {
		return nil, errors.New("choose by Specificity, by Sensitivity or by costs, not by several")
	}
	if !(r.MissCost >= 0 && r.FalseAlarmCost >= 0 && r.MissCost+r.FalseAlarmCost < math.Inf(1) && r.Prevalence >= 0 && r.Prevalence < 1) {
		return nil, errors.New("costs must be positive and finite, and Prevalence between 0 and 1")
	}
	when := func(allowed bool, worth float64) float64 {
		if allowed {
			return worth
		}
		return math.Inf(-1)
	}
	switch {
	case r.Specificity != 0:
		return func(fpf, tpf float64) float64 { return when(1-fpf >= r.Specificity-slack, tpf) }, checkFraction("specificity", r.Specificity)
	case r.Sensitivity != 0:
		return func(fpf, tpf float64) float64 { return when(tpf >= r.Sensitivity-slack, -fpf) }, checkFraction("sensitivity", r.Sensitivity)
	}
	slope := 1.0
	if byCost {
		prevalence := cmp.Or(r.Prevalence, ownPrevalence)
		slope = cmp.Or(r.FalseAlarmCost, 1) * (1 - prevalence) / (cmp.Or(r.MissCost, 1) * prevalence)
	}
	return func(fpf, tpf float64) float64 { return tpf - slope*fpf }, nil
}

// An OperatingPoint is the performance at one threshold. Its intervals are
// Wilson's, with the number of rows reduced for clustering and cross-validation.
// A fraction of no rows is NaN.
//
//cadxlab:type OperatingPoint
type OperatingPoint struct {
	Threshold      float64 // a score at or above it is positive
	TP, FP, TN, FN int     // rows

	Sensitivity, SensitivityLow, SensitivityHigh float64
	Specificity, SpecificityLow, SpecificityHigh float64
	PPV, PPVLow, PPVHigh                         float64 // at the data's own prevalence
	NPV, NPVLow, NPVHigh                         float64
	Accuracy, AccuracyLow, AccuracyHigh          float64

	Level float64
	Cases int
}

// At applies a threshold. Its intervals hold for a threshold that was chosen on other data.
func (c *Curve) At(threshold float64) (*OperatingPoint, error) {
	if err := c.checkEmpirical(); err != nil {
		return nil, err
	}
	if math.IsNaN(threshold) {
		return nil, errors.New("the threshold is NaN")
	}
	const tn, fp, fn, tp = 0, 1, 2, 3
	s := c.sample
	var total [4]int
	var byCase [][4]int
	if s.clusters != nil {
		byCase = make([][4]int, c.Cases)
	}
	for i, x := range s.value {
		outcome := 2*int(s.class[i]) + one(x >= threshold)
		if total[outcome]++; byCase != nil {
			byCase[s.caseOf(i)][outcome]++
		}
	}
	p := &OperatingPoint{Threshold: threshold, TP: total[tp], FP: total[fp], TN: total[tn], FN: total[fn], Level: c.Level, Cases: c.Cases}
	fraction := func(count func(n [4]int) (right, wrong int)) (share, low, high float64) {
		share, trials := effectiveTrials(total, byCase, count)
		low, high = wilson(share, trials/s.inflation(), c.Level)
		return share, low, high
	}
	p.Sensitivity, p.SensitivityLow, p.SensitivityHigh = fraction(func(n [4]int) (int, int) { return n[tp], n[fn] })
	p.Specificity, p.SpecificityLow, p.SpecificityHigh = fraction(func(n [4]int) (int, int) { return n[tn], n[fp] })
	p.PPV, p.PPVLow, p.PPVHigh = fraction(func(n [4]int) (int, int) { return n[tp], n[fp] })
	p.NPV, p.NPVLow, p.NPVHigh = fraction(func(n [4]int) (int, int) { return n[tn], n[fn] })
	p.Accuracy, p.AccuracyLow, p.AccuracyHigh = fraction(func(n [4]int) (int, int) { return n[tp] + n[tn], n[fp] + n[fn] })
	return p, nil
}

// effectiveTrials returns a fraction, and how many independent rows would give
// its variance over cases (Rao and Scott, Biometrics 48:577, 1992).
func effectiveTrials(total [4]int, byCase [][4]int, count func([4]int) (right, wrong int)) (share, trials float64) {
	right, wrong := count(total)
	trials = float64(right + wrong)
	share = float64(right) / trials
	if byCase == nil {
		return share, trials
	}
	squares, cases := 0.0, 0
	for _, counts := range byCase {
		right, wrong := count(counts)
		residual := (float64(right) - share*float64(right+wrong)) / trials
		squares, cases = squares+residual*residual, cases+one(right+wrong > 0)
	}
	if variance := squares * bessel(cases); variance > noVariance {
		return share, min(share*(1-share)/variance, trials)
	}
	return share, float64(cases)
}

// wilson returns the score interval of a fraction.
func wilson(share, trials, level float64) (low, high float64) {
	return dist.Wilson(share, trials, dist.NormalQuantile((1+level)/2))
}

// A PrecisionRecall is the positive predictive value at each sensitivity, from
// the highest threshold down.
//
//cadxlab:type PrecisionRecall
type PrecisionRecall struct {
	Name                         string
	Recall, Precision, Threshold []float64
	AveragePrecision             float64 // each precision weighted by its gain in recall, without interpolation
	Prevalence                   float64 // the precision of chance
	Rows, Cases                  int
}

// PrecisionRecall returns the precision-recall curve of the same scores.
func (c *Curve) PrecisionRecall() (*PrecisionRecall, error) {
	if err := c.checkEmpirical(); err != nil {
		return nil, err
	}
	p := &PrecisionRecall{
		Name: c.Name, Recall: slices.Clone(c.TPF[1:]), Threshold: slices.Clone(c.Threshold[1:]), Precision: make([]float64, len(c.TPF)-1),
		Prevalence: float64(c.Positives) / float64(c.Rows), Rows: c.Rows, Cases: c.Cases,
	}
	for k, recall := range p.Recall {
		hits := recall * float64(c.Positives)
		p.Precision[k] = hits / (hits + c.FPF[k+1]*float64(c.Negatives))
		p.AveragePrecision += (recall - c.TPF[k]) * p.Precision[k]
	}
	return p, nil
}
