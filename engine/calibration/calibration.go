// Package calibration judges scores as probabilities: against outcomes, against
// true probabilities, and as grounds for a decision.
//
// [Assess] gives what a report that follows TRIPOD+AI needs (Van Calster and others,
// BMC Medicine 17:230, 2019): calibration-in-the-large, the observed to expected
// ratio, the slope and a smooth curve, each with a confidence interval. Its result
// can then recalibrate the same classifier's scores of other cases.
package calibration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// Options are the options of calibration.
//
//cadxlab:options Calibration
type Options struct {
	Bins  int     // of nearly equal numbers of rows; 10 by default, or fewer for under 100 rows
	Class string  // whose probability is judged; class 1 by default
	Level float64 // of confidence; 0.95 by default
}

// A Report says how well probabilities match outcomes. A figure that the data
// cannot give, such as the slope of scores that separate the classes, is NaN.
//
//cadxlab:type Reliability
type Report struct {
	Name string // for legends and tables; see Named

	// InTheLarge is what must be added to every log-odds to predict the observed
	// number of Class: 0 at best, and negative if the probabilities are too high.
	InTheLarge, InTheLargeLow, InTheLargeHigh float64
	// ObservedExpected is the observed number of Class over the predicted one: 1 at best.
	ObservedExpected, ObservedExpectedLow, ObservedExpectedHigh float64

	// Intercept and Slope are the logistic regression of the outcomes on the scores'
	// log-odds: 0 and 1 at best. A slope under 1 means overconfidence.
	Intercept, InterceptLow, InterceptHigh float64
	Slope, SlopeLow, SlopeHigh             float64

	// Brier is the mean squared error against the outcomes, summed over classes if there are more than two.
	Brier, BrierLow, BrierHigh float64
	// LogLoss is the mean of minus the natural logarithm of the true class's probability.
	LogLoss, LogLossLow, LogLossHigh float64
	// ECE is the expected calibration error: the mean over rows of their bin's |Observed - Predicted|.
	ECE, ECELow, ECEHigh float64

	Predicted, Observed []float64 // each bin's mean probability, and its share of Class
	Low, High           []float64 // the Clopper-Pearson interval of Observed
	Count               []int     // rows in each bin

	Smooth       Smooth       // empty if no curve can be fitted
	Distribution Distribution // of the probabilities

	Class       string
	Rows, Cases int
	Events      int     // rows of Class
	Expected    float64 // their predicted number
	Level       float64
	Method      string // how the intervals were made
	Apparent    bool   // the classifier has seen these cases
	Notes       []string

	class, classes int
	seen           *data.Seen
}

// Assess compares probabilities with outcomes. It gives calibration-in-the-large,
// the observed to expected ratio, the slope, the Brier score and the log loss, and
// plots the observed risk as a smooth curve and in bins. Every interval allows for
// several rows per case, for cross-validation and for the spread between the sites of
// CV{By}. Tied scores share a bin.
//
//	model := Binormal{D: 2, A: 1}
//	calibration(trainLDA(simulate(model, 200, 1)).Score(simulate(model, 2000, 2)))
//
//cadxlab:verb calibration
func Assess(ctx context.Context, s data.Scores, options Options) (*Report, error) {
	r, err := newReport(s, options)
	if err != nil {
		return nil, err
	}
	a := &assessor{Report: r, scores: s, cases: casewise.Group(s.Case, s.Truth), forecasts: forecastsOf(s, r.class)}
	a.sites = casewise.SitesOf(s)
	r.Cases = a.cases.Count
	r.Method = a.cases.Method("score, gamma and Wald intervals", s)
	if err := errors.Join(a.setLosses(ctx), a.setRatio(ctx), a.setLine(ctx)); err != nil {
		return nil, err
	}
	sorted := a.forecasts.sorted()
	a.setBins(sorted, cmp.Or(options.Bins, min(max(r.Rows/10, 1), 10)))
	r.Distribution = distributionOf(sorted)
	if err := a.setSmooth(ctx, sorted); err != nil {
		return nil, err
	}
	if s.Prevalence > 0 {
		r.note("The probabilities were rescaled to a prevalence of %.3g. They are judged on these rows as they are, "+
			"of which %.3g are of class %s.", s.Prevalence, float64(r.Events)/float64(r.Rows), r.Class)
	}
	return r, nil
}

// newReport checks the input, and fills in what needs no estimate.
func newReport(s data.Scores, options Options) (*Report, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	classes, errProbabilities := s.CheckProbabilities()
	apparent, errSeen := s.Apparent()
	level, errLevel := roc.ConfidenceLevel(options.Level)
	if err := errors.Join(errProbabilities, errSeen, errLevel); err != nil {
		return nil, err
	}
	if highest := slices.Max(s.Truth); highest >= classes {
		return nil, fmt.Errorf("the rows have %d classes, but the scores give probabilities of %d", highest+1, classes)
	}
	if options.Bins < 0 || options.Bins > s.Len() {
		return nil, fmt.Errorf("Bins is %d, but must be between 1 and the number of rows, %d", options.Bins, s.Len())
	}
	names := slices.Clone(s.Classes)
	for len(names) < classes {
		names = append(names, strconv.Itoa(len(names)))
	}
	class := 1
	if options.Class != "" {
		var err error
		if class, err = data.Find("class", options.Class, names[:classes]); err != nil {
			return nil, err
		}
	}
	r := &Report{Class: names[class], Rows: s.Len(), Level: level, Apparent: apparent, class: class, classes: classes}
	r.seen = data.SeenInScores(s)
	r.Notes = slices.Concat(s.Notes, casewise.SiteNotes(s))
	if apparent {
		r.Notes = append(r.Notes, data.ApparentNote)
	}
	return r, nil
}

// An assessor fills in a report.
type assessor struct {
	*Report
	scores    data.Scores
	cases     casewise.Cases
	sites     casewise.Sites
	forecasts forecasts
	widening  float64 // of the variances of bins and of the smooth curve, for cross-validation
}

// training returns what any cross-validation adds to a figure's variance for a fixed classifier.
func (a *assessor) training(ctx context.Context, fixed float64, figure func(data.Scores) float64) (float64, error) {
	t, err := data.TrainingOf(ctx, a.scores, figure)
	return fixed * (casewise.Widening(t, fixed) - 1), err
}

// overSites widens a figure's variance over cases for its spread between any sites.
func (a *assessor) overSites(overCases float64, spread casewise.Spread) float64 {
	return spread.Widen(overCases, a.cases.Quantile(a.Level), a.Level)
}

func (r *Report) note(format string, values ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, values...))
}

// Check reports a Report that did not come from Assess.
//
//cadxlab:hide
func (r *Report) Check() error {
	if r == nil || r.seen == nil {
		return errors.New("the report is empty; make one with calibration")
	}
	return nil
}

// Named returns the same report under a name, for legends and tables.
func (r *Report) Named(name string) (*Report, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	named := *r
	named.Name = name
	for _, values := range []*[]float64{
		&named.Predicted, &named.Observed, &named.Low, &named.High,
		&named.Smooth.Predicted, &named.Smooth.Observed, &named.Smooth.Low, &named.Smooth.High,
		&named.Distribution.Edges, &named.Distribution.Counts,
	} {
		*values = slices.Clone(*values)
	}
	named.Count = slices.Clone(r.Count)
	named.Notes = slices.Clone(r.Notes)
	return &named, nil
}

// Table returns each figure with its confidence interval, and its value for calibrated probabilities.
func (r *Report) Table() (*frame.Frame, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	none := math.NaN()
	t := results.Table{Labels: []string{"measure"}, Figures: []string{"value", "low", "high", "ideal"}}
	add := func(measure string, value, low, high, ideal float64) {
		const negligible = 1e-5 // of the interval; a regression meets the ideal on its own rows, but for rounding
		if math.Abs(value-ideal) < negligible*(high-low) {
			value = ideal
		}
		t.Add([]string{roc.Labelled(measure, r.Apparent)}, value, low, high, ideal)
	}
	add("calibration-in-the-large", r.InTheLarge, r.InTheLargeLow, r.InTheLargeHigh, 0)
	add("observed/expected", r.ObservedExpected, r.ObservedExpectedLow, r.ObservedExpectedHigh, 1)
	add("slope", r.Slope, r.SlopeLow, r.SlopeHigh, 1)
	add("intercept at that slope", r.Intercept, r.InterceptLow, r.InterceptHigh, 0)
	add("expected calibration error", r.ECE, r.ECELow, r.ECEHigh, 0)
	add("Brier score", r.Brier, r.BrierLow, r.BrierHigh, none)
	add("log loss", r.LogLoss, r.LogLossLow, r.LogLossHigh, none)
	counts := fmt.Sprintf("Of %d rows of %d cases, %d are of class %s, where %.1f were predicted. "+
		"%.4g%% confidence: %s.",
		r.Rows, r.Cases, r.Events, r.Class, r.Expected, 100*r.Level, r.Method)
	return t.Frame(results.Title("calibration", r.Name, r.Apparent), append([]string{counts}, r.Notes...)...)
}

// Bins returns the bins as a table.
func (r *Report) Bins() (*frame.Frame, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	counts := make([]float64, len(r.Count))
	for bin, count := range r.Count {
		counts[bin] = float64(count)
	}
	table, err := frame.New(
		frame.Numbers("rows", counts),
		frame.Numbers("predicted", slices.Clone(r.Predicted)),
		frame.Numbers(roc.Labelled("observed", r.Apparent), slices.Clone(r.Observed)),
		frame.Numbers("low", slices.Clone(r.Low)),
		frame.Numbers("high", slices.Clone(r.High)),
	)
	if err != nil {
		return nil, err
	}
	return table.Titled(results.Title("calibration in bins", r.Name, r.Apparent)).Noted(r.Notes...), nil
}
