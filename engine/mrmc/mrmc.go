// Package mrmc analyses and simulates studies in which several readers rate the
// same cases under one or more treatments.
package mrmc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Readers names a reader study's columns and chooses its analysis.
//
//cadxlab:options Readers
type Readers struct {
	Score     string // the column of ratings; "rating" by default
	Reader    string // the column of readers; "reader" by default
	Treatment string // the column of treatments; by default "treatment", if there is one
	Case      string // the column of cases; by default the dataset's Case, or else "case"
	Region    string // the column that tells a case's lesions or views apart, where it could pass for a treatment

	Algorithm  string // a value of Reader that is an algorithm, to be set against all the others
	Fixed      string // "readers" or "cases"; by default both are random
	Covariance string // "jackknife" (the default) or "delong"

	Curve       string    // "empirical" (the default), "binormal" or "proper"
	Partial     []float64 // analyse the area between these two FPFs
	Specificity float64   // analyse the sensitivity at this specificity

	Margin float64 `zero:"ok"` // test in each of Differences that the first is not worse by this much or more
	Level  float64 // of confidence; 0.95 by default
}

// A Study is the Obuchowski-Rockette analysis of a reader study.
//
//cadxlab:type ReaderStudy
type Study struct {
	F, DF1, DF2, P float64 // the test that all treatments are equal; with fixed readers DF2 is infinite
	ChiSquare      float64 // with fixed readers: F times DF1

	Difference, Low, High float64           // the first treatment less the second, and its interval
	Differences           []*roc.Difference // of each pair of treatments, unadjusted for their number
	Treatments            []Treatment

	Var, Cov1, Cov2, Cov3 float64 // of errors: within a reading; across treatments; across readers; across both
	MST, MSR, MSTR        float64 // mean squares of treatments, readers and their interaction

	Readers              []string
	Cases                int
	Negatives, Positives int    // cases of each class
	Measure              string // such as "AUC"
	Fixed                string // "none", "readers" or "cases"
	Covariance           string
	Level                float64
	Notes                []string
}

// A Treatment is one way of reading, or the algorithm.
//
//cadxlab:type Treatment
type Treatment struct {
	Name      string
	Mean, SE  float64 // of the measure, over the readers
	Low, High float64
	DF        float64
	ByReader  []float64    // each reader's measure
	Curves    []*roc.Curve // each reader's curve
}

// What may be fixed.
const (
	FixedNone    = "none"
	FixedReaders = "readers"
	FixedCases   = "cases"
)

// Analyse compares treatments in a multi-reader, multi-case study, by the method
// of Obuchowski and Rockette with Hillis's degrees of freedom. The data has a
// row for each rating, and every reader must rate every case under every treatment.
//
//	ratings := simulateReaders(RoeMetz{Readers: 5, AUC: []float64{0.85, 0.9}}, 1)
//	mrmc(ratings, Readers{Score: "rating", Reader: "reader", Treatment: "treatment"})
//
//cadxlab:verb mrmc
func Analyse(ctx context.Context, d *data.Dataset, options Readers) (*Study, error) {
	if err := options.settle(); err != nil {
		return nil, err
	}
	layout, err := newDesign(d, options)
	if err != nil {
		return nil, err
	}
	if len(layout.readers) < 2 && options.Fixed != FixedReaders {
		return nil, errors.New(`one reader cannot stand for readers at large; set Fixed: "readers", or use compare`)
	}
	if layout.clustered && options.Covariance == byDeLong {
		return nil, errors.New(`cases have several rows in each reading, which needs Covariance: "jackknife"`)
	}
	task := parallel.Begin(ctx, "mrmc", len(layout.readings))
	defer task.End()
	readings, err := parallel.Map(ctx, len(layout.readings), func(ctx context.Context, i int) (reading, error) {
		defer task.Advance(1)
		r, err := layout.measure(ctx, layout.readings[i], options)
		if err != nil {
			return r, fmt.Errorf("%s: %w", layout.describe(i), err)
		}
		r.curve.Name = layout.describe(i)
		return r, nil
	})
	if err != nil {
		return nil, err
	}
	s := layout.study(readings, options)
	return s, s.analyse(slices.Collect(slices.Chunk(readings, len(layout.readers))), options)
}

const byDeLong = "delong"

// settle checks the options that name a choice, and spells each one out.
func (o *Readers) settle() error {
	var errs [4]error
	o.Fixed, errs[0] = suggest.Choose("Fixed", o.Fixed, FixedNone, FixedReaders, FixedCases)
	o.Covariance, errs[1] = suggest.Choose("Covariance", o.Covariance, "jackknife", byDeLong)
	o.Curve, errs[2] = suggest.Choose("Curve", o.Curve, roc.KindEmpirical, roc.KindBinormal, "proper")
	o.Level, errs[3] = roc.ConfidenceLevel(o.Level)
	if o.Covariance == byDeLong && (o.Curve != roc.KindEmpirical || o.Partial != nil || o.Specificity != 0) {
		return errors.New(`DeLong's covariance is for the whole empirical area; use Covariance: "jackknife"`)
	}
	return errors.Join(errs[:]...)
}

// A reading is one reader's result under one treatment.
type reading struct {
	curve   *roc.Curve
	measure string
	value   float64
	errors  []float64 // one a case; the covariance of two readings is the dot product of these
}

func (d *design) measure(ctx context.Context, s data.Scores, options Readers) (reading, error) {
	trace := roc.NewUnclustered
	if d.clustered {
		trace = roc.New
	}
	c, err := trace(s, roc.Options{Level: options.Level})
	switch {
	case err != nil:
	case options.Curve == roc.KindBinormal:
		c, err = c.Binormal(ctx)
	case options.Curve != roc.KindEmpirical:
		c, err = c.Proper(ctx)
	}
	if err != nil {
		return reading{}, err
	}
	j, err := roc.LeaveCasesOut(ctx, c, roc.Comparison{Partial: options.Partial, Specificity: options.Specificity})
	if err != nil {
		return reading{}, err
	}
	centre := mean(j.Without)
	for i, without := range j.Without {
		// DeLong's covariance is the jackknife's within each class.
		n := float64(c.Cases)
		if options.Covariance == byDeLong {
			n = float64([2]int{c.Negatives, c.Positives}[s.Truth[i]])
		}
		j.Without[i] = (without - centre) * math.Sqrt((n-1)/n)
	}
	return reading{curve: c, measure: j.Measure, value: j.Value, errors: j.Without}, nil
}

func (d *design) study(readings []reading, options Readers) *Study {
	nan := math.NaN()
	s := &Study{
		F: nan, DF1: nan, DF2: nan, P: nan, ChiSquare: nan, Difference: nan, Low: nan, High: nan,
		Readers: d.readers, Cases: readings[0].curve.Cases, Positives: d.positives, Measure: readings[0].measure,
		Fixed: options.Fixed, Covariance: options.Covariance, Level: options.Level,
	}
	s.Negatives = s.Cases - s.Positives
	if kind := readings[0].curve.Kind; kind != roc.KindEmpirical {
		s.Measure = kind + " " + s.Measure
	}
	for t, name := range d.treatments {
		treatment := Treatment{Name: name}
		for _, r := range readings[t*len(d.readers) : (t+1)*len(d.readers)] {
			treatment.ByReader, treatment.Curves = append(treatment.ByReader, r.value), append(treatment.Curves, r.curve)
			if r.curve.Kind != roc.KindEmpirical && len(r.curve.Notes) > 0 {
				s.Notes = append(s.Notes, r.curve.Name+": "+r.curve.Notes[0])
			}
		}
		treatment.Mean = mean(treatment.ByReader)
		s.Treatments = append(s.Treatments, treatment)
	}
	s.Notes = slices.Compact(s.Notes)
	if d.clustered {
		s.Notes = append(s.Notes, fmt.Sprintf("Each reading has %d rows for %d cases. A case's rows count as its regions, and the jackknife leaves out whole cases.",
			readings[0].curve.Rows, s.Cases))
	}
	return s
}

// mean works from the first value, which keeps equal values exactly equal.
func mean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += x - values[0]
	}
	return values[0] + sum/float64(len(values))
}
