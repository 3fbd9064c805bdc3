// Package decision is decision curve analysis (Vickers and Elkin, Medical Decision
// Making 26:565, 2006), which asks whether acting on a model does more good than harm.
//
// Someone who would act at a risk of t holds one needless action to cost t/(1-t) of
// a right one. The net benefit of acting on every probability of t or more is then
//
//	(true positives - false positives × t/(1-t)) / rows
//
// A model is useful at the thresholds where that exceeds the net benefit of both
// treating everyone and treating no one.
package decision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// Options are the options of decisionCurve.
//
//cadxlab:options Decisions
type Options struct {
	Names      []string  // of the scores, for legends and tables
	Thresholds []float64 // by default, even steps up to about ten times the prevalence, or 0.99
	Prevalence float64   // at which to count the benefit; by default the one that Rescale stated, or the data's own
	Level      float64   // of confidence; 0.95 by default
}

// A Curve holds the net benefit of some strategies at each threshold.
//
//cadxlab:type DecisionCurve
type Curve struct {
	Thresholds []float64
	Models     []Strategy // one for each of the scores
	TreatAll   Strategy

	Prevalence  float64 // at which the benefits hold
	Rows, Cases int
	Level       float64
	Notes       []string

	study *study
}

// A Strategy is one way of deciding whom to treat. Its slices have an entry per
// threshold, and its confidence limits are pointwise.
type Strategy struct {
	Name                    string
	NetBenefit, Low, High   []float64
	Gain, GainLow, GainHigh []float64 // the first model's net benefit less this one's; NaN for that model
	Apparent                bool      // its classifier has seen these cases
}

// mostThresholds bounds the work, which grows with the thresholds times the rows.
const mostThresholds = 10_000

// New returns the decision curves of one or more sets of probabilities of the same rows.
func New(ctx context.Context, scores []data.Scores, options Options) (*Curve, error) {
	st, err := newStudy(scores, options)
	if err != nil {
		return nil, err
	}
	thresholds := slices.Compact(slices.Sorted(slices.Values(options.Thresholds)))
	if len(thresholds) == 0 {
		thresholds = defaultThresholds(st.prevalence)
	}
	return st.curve(ctx, thresholds)
}

// defaultThresholds returns 100 equal steps of the finest round size that still reach ten times the prevalence.
func defaultThresholds(prevalence float64) (thresholds []float64) {
	const steps = 100
	perUnit := float64(steps)
	for _, finer := range []float64{200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000} {
		if steps/finer >= 10*prevalence {
			perUnit = finer
		}
	}
	for k := 1.0; k <= steps && k < perUnit; k++ {
		thresholds = append(thresholds, k/perUnit)
	}
	return thresholds
}

func checkThresholds(thresholds ...float64) error {
	if len(thresholds) > mostThresholds {
		return fmt.Errorf("there are %d thresholds, and the limit is %d", len(thresholds), mostThresholds)
	}
	for _, t := range thresholds {
		if !(t >= 0 && t < 1) {
			return fmt.Errorf("a threshold is %v, but must be a risk from 0 to below 1, such as 0.1", t)
		}
	}
	return nil
}

// Check reports a Curve that did not come from New, or whose slices no longer match.
//
//cadxlab:hide
func (c *Curve) Check() error {
	if c == nil || c.study == nil || len(c.Models) == 0 || len(c.Thresholds) == 0 {
		return errors.New("the decision curve is empty; make one with decisionCurve")
	}
	for _, s := range append(slices.Clip(c.Models), c.TreatAll) {
		for _, values := range [][]float64{s.NetBenefit, s.Low, s.High, s.Gain, s.GainLow, s.GainHigh} {
			if len(values) != len(c.Thresholds) {
				return fmt.Errorf("%s was changed, and no longer has one value per threshold", s.Name)
			}
		}
	}
	return nil
}

// NetBenefit returns the first model's net benefit at any threshold.
func (c *Curve) NetBenefit(threshold float64) (float64, error) {
	if err := cmp.Or(c.Check(), checkThresholds(threshold)); err != nil {
		return 0, err
	}
	g := grid{c.study, []float64{threshold}}
	return g.benefits(c.study.scores[0])[0], nil
}

func absent(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
