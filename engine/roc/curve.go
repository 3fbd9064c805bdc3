// Package roc is receiver operating characteristic analysis: empirical and
// fitted curves, their intervals, thresholds and comparisons.
package roc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// The kinds of curve.
const (
	KindEmpirical   = "empirical"
	KindBinormal    = "binormal"
	KindProper      = "proper binormal"
	KindWithinSites = "within sites"
	KindAverage     = "average"
	KindExact       = "exact"
)

// A Curve is an ROC curve: empirical, fitted, averaged or exact. A figure that
// its kind does not have is NaN.
//
//cadxlab:type Curve
type Curve struct {
	Name string // for legends and tables; see Named
	Kind string // "empirical", "binormal", "proper binormal", "within sites", "average" or "exact"

	AUC       float64 // the area under the curve
	SE        float64 // the area's standard error
	Low, High float64 // the area's confidence interval
	Level     float64 // of the interval, such as 0.95
	P         float64 // two-sided, against an area of 0.5
	Method    string  // how the interval was made
	Apparent  bool    // the classifier has seen the cases, so the figures are too good

	FPF, TPF  []float64 // the points, from (0, 0) to (1, 1)
	Threshold []float64 // of an empirical curve: point i calls a score of Threshold[i] or more positive
	Band      *Band     // a confidence band, after Bootstrap

	A, B          float64 // of a fitted curve: the binormal intercept and slope
	SEA, SEB      float64 // their standard errors
	C, Da         float64 // the same pair as the proper model states it
	LogLikelihood float64 // of a fitted curve

	Rows, Cases          int       // what the curve was made from
	Negatives, Positives int       // rows of each class
	FoldAUC              []float64 // of cross-validated scores: each fold's area, NaN if it lacks a class
	Notes                []string  // what a reader of the figures must know

	sample    *sample // the scores behind the curve, or nil
	empirical *Curve  // the curve that a fit was made to, or nil
	digest    uint64  // of an empirical curve's points as they were traced
	proper    bool    // A and B describe the proper model
}

// A Band holds pointwise confidence limits on the TPF at each FPF.
type Band struct {
	FPF, Low, High []float64
}

// blank returns a curve of a kind with no figures yet.
func blank(kind string) *Curve {
	nan := math.NaN()
	return &Curve{
		Kind: kind, AUC: nan, SE: nan, Low: nan, High: nan, P: nan, Level: defaultLevel,
		A: nan, B: nan, SEA: nan, SEB: nan, C: nan, Da: nan, LogLikelihood: nan,
	}
}

// Exact returns a curve that is known without sampling error, joining the given
// points. They may come in any order, and (0, 0) and (1, 1) are added. The area
// is the one given or, if that is NaN, the area under the joined points.
func Exact(fpf, tpf []float64, area float64) (*Curve, error) {
	line, err := throughPoints(fpf, tpf)
	if err != nil {
		return nil, err
	}
	c := blank(KindExact)
	if math.IsNaN(area) {
		area = line.area(0, 1)
	}
	c.FPF, c.TPF, c.AUC, c.SE, c.Low, c.High = line.x, line.y, area, 0, area, area
	return c, nil
}

// throughPoints sorts each coordinate, which orders points that rise together
// and untangles those that do not, and adds the corners.
func throughPoints(fpf, tpf []float64) (polyline, error) {
	if len(fpf) != len(tpf) || len(fpf) == 0 {
		return polyline{}, fmt.Errorf("there are %d FPFs and %d TPFs; give one of each for every point", len(fpf), len(tpf))
	}
	for i := range fpf {
		if !isFraction(fpf[i]) || !isFraction(tpf[i]) {
			return polyline{}, fmt.Errorf("point %d is (%v, %v); fractions must be between 0 and 1", i+1, fpf[i], tpf[i])
		}
	}
	x, y := slices.Sorted(slices.Values(fpf)), slices.Sorted(slices.Values(tpf))
	if x[0] > 0 || y[0] > 0 {
		x, y = slices.Insert(x, 0, 0), slices.Insert(y, 0, 0)
	}
	if last := len(x) - 1; x[last] < 1 || y[last] < 1 {
		x, y = append(x, 1), append(y, 1)
	}
	return polyline{x, y}, nil
}

// Named returns the same curve under a name, for legends and tables.
func (c *Curve) Named(name string) (*Curve, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	named := c.clone()
	named.Name = name
	return named, nil
}

// String gives the area, its interval and the numbers of rows and cases.
func (c *Curve) String() string {
	if c.check() != nil {
		return "an empty ROC curve"
	}
	text := fmt.Sprintf("%s: %s %.4f", cmp.Or(c.Name, c.Kind+" ROC curve"), Labelled("AUC", c.Apparent), c.AUC)
	if c.Low < c.High {
		text += fmt.Sprintf(" (%.4g%% CI %.4f to %.4f)", 100*c.Level, c.Low, c.High)
	}
	if c.Rows > 0 {
		text += fmt.Sprintf(", %d rows, %d cases", c.Rows, c.Cases)
	}
	return text
}

// Labelled returns the name of a figure, after "apparent" if it is so.
func Labelled(figure string, apparent bool) string {
	if apparent {
		return "apparent " + figure
	}
	return figure
}

// Empirical returns the empirical curve that a fit was made to, and otherwise nil.
func Empirical(fit *Curve) *Curve {
	if fit.empirical == nil {
		return nil
	}
	return fit.empirical.clone()
}

// clone returns a curve that shares nothing changeable with c.
func (c *Curve) clone() *Curve {
	copied := *c
	copied.FPF = slices.Clone(c.FPF)
	copied.TPF = slices.Clone(c.TPF)
	copied.Threshold = slices.Clone(c.Threshold)
	copied.FoldAUC = slices.Clone(c.FoldAUC)
	copied.Notes = slices.Clone(c.Notes)
	if b := c.Band; b != nil {
		copied.Band = &Band{slices.Clone(b.FPF), slices.Clone(b.Low), slices.Clone(b.High)}
	}
	return &copied
}

// intact returns an empirical curve with the points that its scores give, whatever
// was done to its fields since. It returns any other curve as it is.
func (c *Curve) intact() *Curve {
	if c == nil || c.sample == nil || c.Kind != KindEmpirical || c.digest == c.digestOfPoints() {
		return c
	}
	return c.retraced()
}

// retraced returns the empirical curve of all of c's rows, with c's area and interval.
func (c *Curve) retraced() *Curve {
	copied := *c
	copied.Kind = KindEmpirical
	copied.setCounts()
	copied.trace()
	copied.AUC = c.AUC
	return &copied
}

func (c *Curve) digestOfPoints() uint64 {
	h := xxhash.New()
	for _, values := range [][]float64{c.FPF, c.TPF, c.Threshold} {
		_, _ = h.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))) // it cannot fail
	}
	return h.Sum64()
}

// thresholds returns the curve on which thresholds act. One threshold serves all sites.
func (c *Curve) thresholds() (*Curve, error) {
	if c != nil && c.Kind == KindWithinSites && c.sample != nil {
		return c.retraced(), nil
	}
	c = c.intact()
	return c, c.checkEmpirical()
}

func (c *Curve) note(format string, values ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, values...))
}

func (c *Curve) check() error {
	if c == nil || len(c.FPF) < 2 || len(c.FPF) != len(c.TPF) {
		return errors.New("the curve is empty; make one with roc")
	}
	return nil
}

// checkPoints reports a curve with no scores to restore its points from, whose points were put out of order.
func (c *Curve) checkPoints() error {
	if err := c.check(); err != nil || c.Kind == KindEmpirical && c.sample != nil {
		return err
	}
	last := len(c.FPF) - 1
	if c.FPF[0] != 0 || c.TPF[0] != 0 || c.FPF[last] != 1 || c.TPF[last] != 1 || !slices.IsSorted(c.FPF) {
		return errors.New("the curve's FPF or TPF was changed, and no longer rises from 0 to 1; change a copy of them")
	}
	return nil
}

// checkEmpirical reports a curve that does not come straight from scores.
func (c *Curve) checkEmpirical() error {
	if err := c.check(); err != nil {
		return err
	}
	if c.Kind != KindEmpirical || c.sample == nil {
		return fmt.Errorf("this needs an empirical curve, as roc makes from scores, but the curve is %s", c.Kind)
	}
	return nil
}

func isFraction(x float64) bool { return x >= 0 && x <= 1 }
