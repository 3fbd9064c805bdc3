package roc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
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
	SE        float64 // the standard error of the AUC
	Low, High float64 // the confidence interval of the AUC
	Level     float64 // the confidence level, such as 0.95
	P         float64 // the two-sided p-value against an AUC of 0.5
	Method    string  // how the interval was computed
	Apparent  bool    // the classifier was trained on these cases, so the figures are optimistic

	FPF, TPF  []float64 // the points, from (0, 0) to (1, 1)
	Threshold []float64 // of an empirical curve: point i calls a score of Threshold[i] or more positive
	Band      *Band     // a confidence band, after Bootstrap

	A, B          float64 // of a fitted curve: the binormal intercept and slope
	SEA, SEB      float64 // their standard errors
	C, Da         float64 // the same two parameters in the form of the proper binormal model
	LogLikelihood float64 // of a fitted curve

	Rows, Cases          int       // the numbers of rows and cases behind the curve
	Negatives, Positives int       // the number of rows in each class
	FoldAUC              []float64 // of cross-validated scores: each fold's AUC, NaN if it lacks a class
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
	c.FPF, c.TPF = line.x, line.y
	c.AUC, c.SE = area, 0
	c.Low, c.High = area, area
	return c, nil
}

// throughPoints sorts each coordinate, which orders points that rise together
// and untangles those that do not, and adds the corners.
func throughPoints(fpf, tpf []float64) (polyline, error) {
	if len(fpf) != len(tpf) || len(fpf) == 0 {
		return polyline{}, fmt.Errorf("there are %d FPFs and %d TPFs; give one of each for every point",
			len(fpf), len(tpf))
	}
	for i := range fpf {
		if !isFraction(fpf[i]) || !isFraction(tpf[i]) {
			return polyline{}, fmt.Errorf("point %d is (%v, %v); fractions must be between 0 and 1",
				i+1, fpf[i], tpf[i])
		}
	}
	x := slices.Sorted(slices.Values(fpf))
	y := slices.Sorted(slices.Values(tpf))
	if x[0] > 0 || y[0] > 0 {
		x = slices.Insert(x, 0, 0)
		y = slices.Insert(y, 0, 0)
	}
	if last := len(x) - 1; x[last] < 1 || y[last] < 1 {
		x = append(x, 1)
		y = append(y, 1)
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
//
//cadxlab:hide
func (c *Curve) Empirical() *Curve {
	if c.empirical == nil {
		return nil
	}
	return c.empirical.clone()
}

func (c *Curve) note(format string, values ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, values...))
}

func isFraction(x float64) bool { return x >= 0 && x <= 1 }
