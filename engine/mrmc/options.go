package mrmc

import (
	"errors"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Readers names a reader study's columns and chooses its analysis.
//
//cadxlab:options Readers
type Readers struct {
	Score     string // the column of ratings or calls; "rating" by default. An empty cell is a missing read
	Reader    string // the column of readers; "reader" by default
	Treatment string // the column of treatments; by default "treatment", if there is one
	Case      string // the column of cases; by default the dataset's Case, or else "case"
	Region    string // the column that tells a case's lesions or views apart

	// Measure is "AUC", "sensitivity" or "specificity". The default is the AUC,
	// but calls, and ratings with two values, give sensitivity and specificity.
	Measure   string
	Threshold float64  `zero:"honoured"` // a rating at or above this is a positive call
	Positive  []string // or: the values of Score that are positive calls, such as "recall"

	Algorithm          string      // a value of Reader that is an algorithm, to be compared with all the others
	AlgorithmScores    data.Scores // or: the algorithm's scores on the study's cases, matched by Case
	AlgorithmThreshold float64     `zero:"honoured"` // an algorithm's score at or above this is a positive call

	Fixed string // "readers" or "cases"; by default both are random
	// Covariance is "jackknife", "delong" or "ustatistics". The default is the
	// jackknife for a crossed study, and otherwise U-statistics where they apply.
	Covariance string

	Curve       string    // "empirical" (the default), "binormal" or "proper"
	Partial     []float64 // analyse the area between these two FPFs
	Specificity float64   // analyse the sensitivity at this specificity

	// Interval is the scale of each treatment's own interval: "logit" (the default),
	// which keeps its coverage near 1, or "wald", as other programs give.
	Interval string
	Margin   float64 `zero:"ok"` // the non-inferiority margin for the first treatment of each difference
	Level    float64 // the confidence level; 0.95 by default
}

// What may be fixed.
const (
	FixedNone    = "none"
	FixedReaders = "readers"
	FixedCases   = "cases"
)

// The ways to estimate covariances.
const (
	Jackknife   = "jackknife"
	DeLong      = "delong"
	UStatistics = "ustatistics"
)

// The measures that an option or the data can choose.
const (
	AUC           = "AUC"
	Sensitivity   = "sensitivity"
	Specificity   = "specificity"
	WeightedAFROC = "weighted AFROC"
)

const wald = "wald"

// resolve checks the options, and spells out each choice. Measure and Covariance
// stay empty unless they were given, since their defaults depend on the data.
func (o *Readers) resolve() error {
	var errs [6]error
	o.Fixed, errs[0] = suggest.Choose("Fixed", o.Fixed, FixedNone, FixedReaders, FixedCases)
	o.Curve, errs[1] = suggest.Choose("Curve", o.Curve, roc.KindEmpirical, roc.KindBinormal, "proper")
	o.Level, errs[2] = roc.ConfidenceLevel(o.Level)
	o.Interval, errs[5] = suggest.Choose("Interval", o.Interval, "logit", wald)
	if o.Covariance != "" {
		o.Covariance, errs[3] = suggest.Choose("Covariance", o.Covariance, Jackknife, DeLong, UStatistics)
	}
	if o.Measure != "" {
		o.Measure, errs[4] = suggest.Choose("Measure", o.Measure, AUC, Sensitivity, Specificity)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if o.Measure == Sensitivity && o.Specificity != 0 {
		o.Measure = "" // the sensitivity at that specificity, which is read from the curve
	}
	switch {
	case math.IsNaN(o.Threshold) || math.IsNaN(o.AlgorithmThreshold):
		return errors.New("a threshold is NaN; give a rating, such as Threshold: 4")
	case o.Threshold != 0 && o.Positive != nil:
		return errors.New("set Threshold or Positive, not both")
	case o.AlgorithmThreshold != 0 && !o.hasAlgorithm():
		return errors.New("AlgorithmThreshold needs an Algorithm or AlgorithmScores")
	case o.asksForCalls() && (o.Measure == AUC || !o.wholeEmpiricalArea()):
		return errors.New(`calls have no curve; leave out either the thresholds, Positive and Measure, ` +
			`or Curve, Partial, Specificity and Measure: "AUC"`)
	case o.Covariance == DeLong && (o.asksForCalls() || !o.wholeEmpiricalArea()):
		return errors.New(`DeLong's covariance is for the whole empirical area; use Covariance: "jackknife"`)
	}
	return nil
}

func (o *Readers) hasAlgorithm() bool { return o.Algorithm != "" || o.AlgorithmScores.Value != nil }

func (o *Readers) asksForCalls() bool {
	return o.Measure == Sensitivity || o.Measure == Specificity ||
		o.Threshold != 0 || o.Positive != nil || o.AlgorithmThreshold != 0
}

func (o *Readers) wholeEmpiricalArea() bool {
	return o.Curve == roc.KindEmpirical && o.Partial == nil && o.Specificity == 0
}
