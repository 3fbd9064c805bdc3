package roc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Cutoff says how to choose a threshold: by a specificity, by a sensitivity or
// by costs. With none of them, it maximises Youden's index, TPF - FPF.
//
//cadxlab:options Cutoff
type Cutoff struct {
	Specificity float64 // the most sensitive threshold with at least this specificity
	Sensitivity float64 // the most specific threshold with at least this sensitivity

	MissCost       float64 // the cost of a false negative; 1 by default
	FalseAlarmCost float64 // the cost of a false positive; 1 by default
	Prevalence     float64 // the prevalence for the expected cost; by default that of the scores
}

// Cutoff chooses a threshold, which At can then apply to other data. The threshold is
// one of the scores, and a score at or above it is positive. Of equally good thresholds
// it takes the highest. If you apply it to the cases that chose it, At says so.
//
//	model := Binormal{A: 1.5, B: 0.7}
//	cut := roc(simulate(model, 400, 1).Scores("x1")).Cutoff(Cutoff{Specificity: 0.9})
//	roc(simulate(model, 400, 2).Scores("x1")).At(cut)
func (c *Curve) Cutoff(rule Cutoff) (float64, error) {
	c, err := c.thresholds()
	if err != nil {
		return 0, err
	}
	utility, err := rule.utility(c.prevalence())
	if err != nil {
		return 0, err
	}
	best, most := 0, math.Inf(-1)
	for k := range c.FPF {
		// Point 0 calls nothing positive, which Youden's index never chooses.
		if u := utility(c.FPF[k], c.TPF[k]); u > most+slack && (k > 0 || rule != Cutoff{}) {
			best, most = k, u
		}
	}
	for rule.Sensitivity > 0 && best+1 < len(c.FPF) && c.FPF[best+1] == c.FPF[best] {
		best++ // more sensitivity at no cost
	}
	if best == 0 && rule.Specificity > 0 {
		return 0, fmt.Errorf("no threshold finds a positive at specificity %v; "+
			"the highest score alone gives specificity %.4g",
			rule.Specificity, 1-c.FPF[1])
	}
	if best == 0 && math.IsInf(c.Threshold[1], 1) {
		return 0, errors.New("these costs favour calling nothing positive, " +
			"but no threshold lies above an infinite score")
	}
	recentCutoffs.add(c.Threshold[best], c.sample)
	return c.Threshold[best], nil
}

// prevalence is the one that Rescale stated, or else the share of positive rows.
func (c *Curve) prevalence() float64 {
	return cmp.Or(c.sample.prevalence, float64(c.Positives)/float64(c.Rows))
}

// utility returns what the rule maximises over the points.
func (r Cutoff) utility(ownPrevalence float64) (func(fpf, tpf float64) float64, error) {
	byCost := r.MissCost != 0 || r.FalseAlarmCost != 0 || r.Prevalence != 0
	if one(r.Specificity != 0)+one(r.Sensitivity != 0)+one(byCost) > 1 {
		return nil, errors.New("choose by Specificity, by Sensitivity or by costs, not by several")
	}
	validCosts := r.MissCost >= 0 && r.FalseAlarmCost >= 0 && r.MissCost+r.FalseAlarmCost < math.Inf(1)
	if !validCosts || !(r.Prevalence >= 0 && r.Prevalence < 1) {
		return nil, errors.New("costs must be positive and finite, and Prevalence between 0 and 1")
	}
	when := func(allowed bool, utility float64) float64 {
		if allowed {
			return utility
		}
		return math.Inf(-1)
	}
	switch {
	case r.Specificity != 0:
		utility := func(fpf, tpf float64) float64 { return when(1-fpf >= r.Specificity-slack, tpf) }
		return utility, checkFraction("specificity", r.Specificity)
	case r.Sensitivity != 0:
		utility := func(fpf, tpf float64) float64 { return when(tpf >= r.Sensitivity-slack, -fpf) }
		return utility, checkFraction("sensitivity", r.Sensitivity)
	}
	// The expected cost is constant along lines of this slope, and least where one touches the curve.
	slope := 1.0
	if byCost {
		prevalence := cmp.Or(r.Prevalence, ownPrevalence)
		slope = cmp.Or(r.FalseAlarmCost, 1) * (1 - prevalence) / (cmp.Or(r.MissCost, 1) * prevalence)
	}
	return func(fpf, tpf float64) float64 { return tpf - slope*fpf }, nil
}
