// Package mrmc analyses and simulates multi-reader, multi-case studies.
//
// A reading is what one reader made of some cases under one treatment, such as
// with or without an aid. Each reading gives one value of a measure: an area
// under the ROC curve, a sensitivity or specificity, or a weighted AFROC area.
// A [Study] compares the treatments' means, with both the readers and the cases
// taken as samples.
//
// In a crossed study every reader reads every case under every treatment, and
// the analysis is that of Obuchowski and Rockette. Any other design, such as a
// split-plot study or one with missing reads, is analysed by Gallas's U-statistics.
//
// [Analyse] takes a table of ratings or calls, [AnalyseMarks] takes
// free-response marks, and [Simulate] draws a study whose truth is known.
package mrmc

import (
	"context"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Analyse compares treatments in a reader study of any design. The data has a
// row for each rating.
func Analyse(ctx context.Context, d *data.Dataset, options Readers) (*Study, error) {
	if err := options.resolve(); err != nil {
		return nil, err
	}
	r, err := readRatings(d, options)
	if err != nil {
		return nil, err
	}
	l, err := arrange(r)
	if err != nil {
		return nil, err
	}
	calls, err := l.holdsCalls(options)
	if err != nil {
		return nil, err
	}
	if calls {
		return l.analyseCalls(ctx, options)
	}
	return l.analyseCurves(ctx, options)
}

// A reading is one reader's result under one treatment.
type reading struct {
	name   string // of the measure, where it is read from an ROC curve
	value  float64
	weight float64 // the pairs or rows behind the value, by which readers are weighted
	bias   float64 // by how much the value is expected to exceed the truth
	cases  []int   // that were read, in rising order

	// errors has one entry for each of the cases. The covariance of two readings
	// is the sum of the products of their errors on the cases that they share.
	errors []float64

	margins *margins   // nil unless the value is a mean of successes
	pairs   *pairs     // nil unless those successes are of pairs of cases
	curve   *roc.Curve // nil for calls
}

// A grid has a row for each treatment and a column for each reader. It holds nil
// where a reader has no value under a treatment.
type grid [][]*reading

// A measureFunc returns the reading of some rows, or nil if they lack the cases that it needs.
type measureFunc func(ctx context.Context, rows []int) (*reading, error)

// measureEach makes a reading of each cell's rows. The algorithm's is made once.
func (l *layout) measureEach(ctx context.Context, measure measureFunc) (grid, error) {
	readers := len(l.readers)
	task := parallel.Begin(ctx, "mrmc", len(l.treatments)*readers)
	defer task.End()
	g := make(grid, len(l.treatments))
	for t := range g {
		g[t] = make([]*reading, readers)
	}
	err := parallel.For(ctx, len(g)*readers, func(ctx context.Context, i int) (err error) {
		defer task.Advance(1)
		t := i / readers
		r := i % readers
		if len(l.rows[t][r]) == 0 || l.isAlgorithm(t) && r > 0 {
			return nil
		}
		if g[t][r], err = measure(ctx, l.rows[t][r]); err != nil {
			return fmt.Errorf("%s: %w", l.describe(t, r), err)
		}
		return nil
	})
	if l.algorithm {
		for r := range g[0] {
			g[0][r] = g[0][0]
		}
	}
	return g, err
}

// chooseCovariance says how to estimate variances, given whether the measure and
// the cases allow U-statistics.
func (l *layout) chooseCovariance(o Readers, allowsU bool) (string, error) {
	allowsU = allowsU && o.Fixed == FixedNone
	switch {
	case o.Covariance == UStatistics && !allowsU:
		return "", errors.New(`U-statistics need random readers and cases, and either calls or a whole empirical ` +
			`area with one row per case; use Covariance: "jackknife"`)
	case o.Covariance != "":
		return o.Covariance, nil
	case !l.crossed && allowsU:
		return UStatistics, nil
	}
	return Jackknife, nil
}

// mean works from the first value, which keeps equal values exactly equal.
func mean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += x - values[0]
	}
	return values[0] + sum/float64(len(values))
}

func square(x float64) float64 { return x * x }
