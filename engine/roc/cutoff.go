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

	MissCost       float64 // the utility lost by missing a positive; 1 by default
	FalseAlarmCost float64 // the utility lost by calling a negative positive; 1 by default
	Prevalence     float64 // at which to minimise the expected cost; by default the scores' own
}

// Cutoff chooses a threshold, to be locked and applied to other data with At.
// It is one of the scores, and a score at or above it is positive. Of equally
// good thresholds it takes the highest. At knows the cases on which it was chosen.
//
//	model := Binormal{A: 1.5, B: 0.7}
//	cut := roc(simulate(model, 400, 1).Scores("x1")).Cutoff(Cutoff{Specificity: 0.9})
//	roc(simulate(model, 400, 2).Scores("x1")).At(cut)
func (c *Curve) Cutoff(rule Cutoff) (float64, error) {
	c, err := c.thresholds()
	if err != nil {
		return 0, err
	}
	worth, err := rule.worth(c.prevalence())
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
	recentCutoffs.add(c.Threshold[best], c.sample)
	return c.Threshold[best], nil
}

// prevalence is the one that Rescale stated, or else the share of positive rows.
func (c *Curve) prevalence() float64 {
	return cmp.Or(c.sample.prevalence, float64(c.Positives)/float64(c.Rows))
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
