package roc

import (
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Comparison says what compare tests, and how. By default it is a two-sided
// DeLong test of the whole area.
//
//cadxlab:options Comparison
type Comparison struct {
	Pairing string // "paired" or "unpaired"; by default curves of the same rows are paired
	Method  string // "delong", "bootstrap", or "binormal" for Metz's test

	Partial     []float64 // compare the areas between these two FPFs
	PartialTPF  []float64 // compare the areas between these two TPFs
	Specificity float64   // compare the sensitivities at this specificity
	Sensitivity float64   // compare the specificities at this sensitivity
	At          float64   // for FROC curves: compare the sensitivities at this many false marks per image

	Alternative string  // "two-sided", or that the first is "greater" or "less"
	Margin      float64 `zero:"ok"` // the non-inferiority margin for the first curve, tested one-sided at 2.5%
	Level       float64 // the confidence level; 0.95 by default

	Count int // the number of bootstrap resamples; 2,000 by default
	Seed  int
}

// A Difference is the result of comparing two curves.
//
//cadxlab:type Difference
type Difference struct {
	Measure       string    // what was compared, such as "AUC"
	Names         [2]string // of the curves
	First, Second float64   // the measure on each curve
	Difference    float64   // First minus Second
	SE            float64   // the standard error of the difference
	Low, High     float64   // its two-sided confidence interval, whatever the Alternative
	Level         float64   // the confidence level
	Z             float64   // (Difference + Margin) / SE
	DF            float64   // Z's degrees of freedom; infinite for a normal test
	P             float64   // the p-value; NaN when the data give no estimate of the variance
	PCurve        float64   // only for Metz's paired test: the p-value against equal a and equal b
	Paired        bool
	Method        string
	Alternative   string // "two-sided", "greater" or "less"
	Margin        float64
	NonInferior   bool // with a Margin: Low is above -Margin, so the one-sided P is below (1 - Level) / 2
	Apparent      bool // a classifier was trained on these cases
	Notes         []string

	// A comparison of two operating points is in these fields. The figures above are then NaN, except P.
	Sensitivity, Specificity *Difference
	Ratios                   []Ratio // LR+ and then LR-
}

const (
	twoSided = "two-sided"
	greater  = "greater"
	less     = "less"
)

// Test returns the difference between two estimates, given its standard error
// and degrees of freedom (infinite for a normal test). It reads the Alternative,
// Margin and Level of the options. The caller says what was compared.
func Test(first, second, se, freedom float64, options Comparison) (*Difference, error) {
	alternative, errSide := suggest.Choose("Alternative", options.Alternative, twoSided, greater, less)
	level, errLevel := ConfidenceLevel(options.Level)
	if err := errors.Join(errSide, errLevel); err != nil {
		return nil, err
	}
	if !(options.Margin >= 0 && options.Margin < 1) {
		return nil, fmt.Errorf("Margin is %v, but must be a positive fraction: "+
			"the loss that is still acceptable, such as 0.05", options.Margin)
	}
	if options.Margin > 0 {
		if options.Alternative != "" && alternative != greater {
			return nil, errors.New("a Margin tests that the first curve is not inferior; leave Alternative out")
		}
		alternative = greater
	}
	nan := math.NaN()
	d := &Difference{
		First: first, Second: second, Difference: first - second, SE: se, Low: nan, High: nan, Level: level,
		Z: nan, DF: freedom, P: nan, PCurve: nan, Alternative: alternative, Margin: options.Margin,
	}
	switch {
	case se*se > noVariance:
		d.test()
	case first == second && d.Margin == 0 && !math.IsNaN(se):
		d.SE = 0
		d.Z = 0
		d.P = 1
		d.Notes = append(d.Notes, "The two do not differ on these cases, and give no variance for an interval.")
	default:
		d.Notes = append(d.Notes, "The data give no estimate of the difference's variance, "+
			"so there is no interval or p-value.")
	}
	return d, nil
}

func (d *Difference) test() {
	margin := d.SE * dist.TQuantile((1+d.Level)/2, d.DF)
	d.Low = max(d.Difference-margin, -1)
	d.High = min(d.Difference+margin, 1)
	d.Z = (d.Difference + d.Margin) / d.SE
	d.NonInferior = d.Margin > 0 && d.Low > -d.Margin
	switch d.Alternative {
	case greater:
		d.P = dist.T(-d.Z, d.DF)
	case less:
		d.P = dist.T(d.Z, d.DF)
	default:
		d.P = 2 * dist.T(-math.Abs(d.Z), d.DF)
	}
}
