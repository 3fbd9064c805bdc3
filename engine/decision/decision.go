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
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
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

// A study is a curve's own copy of its input.
type study struct {
	scores     []data.Scores
	names      []string
	apparent   []bool
	truth      []int
	count      [2]int // rows of each class
	cases      casewise.Cases
	sites      casewise.Sites // of the first scores that have any
	prevalence float64
	stated     bool // the prevalence is not the rows' own, so it has no sampling error
	level      float64
	notes      []string
}

func newStudy(scores []data.Scores, options Options) (*study, error) {
	if len(scores) == 0 {
		return nil, errors.New("there are no scores")
	}
	if options.Names != nil && len(options.Names) != len(scores) {
		return nil, fmt.Errorf("there are %d Names for %d sets of scores", len(options.Names), len(scores))
	}
	level, err := roc.ConfidenceLevel(options.Level)
	if err != nil {
		return nil, err
	}
	st := &study{level: level, prevalence: options.Prevalence}
	var ids []string
	for k, s := range scores {
		name := fmt.Sprint("Model ", k+1)
		if len(scores) == 1 {
			name = "Model"
		}
		if options.Names != nil {
			name = cmp.Or(options.Names[k], name)
		}
		if err := st.add(name, s, options.Prevalence > 0); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if ids == nil {
			ids = s.Case
		}
		if st.sites.Count == 0 {
			st.sites = casewise.SitesOf(s)
		}
	}
	st.truth = st.scores[0].Truth
	st.cases = casewise.Group(ids, st.truth)
	for _, class := range st.truth {
		st.count[class]++
	}
	if st.count[0] == 0 || st.count[1] == 0 {
		return nil, errors.New("the scores have only one class; a decision curve needs rows of two")
	}
	st.stated = st.prevalence != 0
	if !st.stated {
		st.prevalence = float64(st.count[1]) / float64(len(st.truth))
	}
	if !(st.prevalence > 0 && st.prevalence < 1) {
		return nil, fmt.Errorf("Prevalence is %v, but must be a fraction between 0 and 1, such as 0.005", st.prevalence)
	}
	return st, nil
}

func (st *study) add(name string, s data.Scores, prevalenceGiven bool) error {
	if err := s.Check(); err != nil {
		return err
	}
	classes, err := s.CheckProbabilities()
	if err != nil {
		return fmt.Errorf("%w; pass ratings at one threshold, as in roc(s).At(4)", err)
	}
	if classes > 2 || slices.Max(s.Truth) > 1 {
		return errors.New("the scores have more than two classes; choose two with s.Versus(positive, negative)")
	}
	apparent, err := s.Apparent()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(st.scores, func(earlier data.Scores) bool { return !sameRows(earlier, s) }) {
		return errors.New("its rows are not those of the scores before it, in the same order; " +
			"score one dataset with every model, or overlay separate curves with plot")
	}
	if s.Prevalence > 0 && !prevalenceGiven {
		if st.prevalence > 0 && st.prevalence != s.Prevalence {
			return fmt.Errorf("it was rescaled to a prevalence of %v, and other scores to %v; use one",
				s.Prevalence, st.prevalence)
		}
		st.prevalence = s.Prevalence
	}
	st.scores = append(st.scores, s.Clone())
	st.names = append(st.names, name)
	st.apparent = append(st.apparent, apparent)
	notes := slices.Concat(s.Notes, casewise.SiteNotes(s))
	if apparent {
		notes = append(notes, name+": its figures are apparent, since it was trained or its threshold chosen on "+
			"these cases.")
	}
	st.notes = results.AddNotes(st.notes, notes...)
	return nil
}

// sameRows reports whether nothing that two sets of scores know of their rows differs.
func sameRows(a, b data.Scores) bool {
	oneTable := a.Source != "" && a.Source == b.Source || a.Sources != nil && b.Sources != nil
	return slices.Equal(a.Truth, b.Truth) &&
		(a.Case == nil || b.Case == nil || slices.Equal(a.Case, b.Case)) &&
		(!oneTable || slices.Equal(a.Row, b.Row) && slices.Equal(a.Sources, b.Sources))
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

// At returns the table of every strategy at other thresholds.
func (c *Curve) At(ctx context.Context, thresholds ...float64) (*frame.Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if len(thresholds) == 0 {
		return nil, errors.New("give at least one threshold, such as 0.1")
	}
	other, err := c.study.curve(ctx, slices.Compact(slices.Sorted(slices.Values(thresholds))))
	if err != nil {
		return nil, err
	}
	return other.Table()
}

// Table returns each strategy's net benefit at each threshold, and how far the
// first model's exceeds it, both with confidence intervals.
func (c *Curve) Table() (*frame.Frame, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	t := results.Table{
		Labels:  []string{"strategy"},
		Figures: []string{"threshold", "net benefit", "low", "high", "gain", "gain low", "gain high"},
	}
	for k, threshold := range c.Thresholds {
		for _, s := range append(slices.Clip(c.Models), c.TreatAll) {
			t.Add([]string{s.Label()},
				threshold, s.NetBenefit[k], s.Low[k], s.High[k], s.Gain[k], s.GainLow[k], s.GainHigh[k])
		}
	}
	origin := "as observed"
	if c.study.stated {
		origin = "as stated"
	}
	about := fmt.Sprintf("%d rows of %d cases, at a prevalence of %.4g, %s. Treating no one has a net benefit of 0. "+
		"The gain is the net benefit of %s minus that of each strategy. %.4g%% confidence: %s.",
		c.Rows, c.Cases, c.Prevalence, origin, c.Models[0].Name, 100*c.Level, c.study.method())
	return t.Frame("Net benefit", append([]string{about}, c.Notes...)...)
}

// Label returns the strategy's name, with a warning if its figures are apparent.
func (s Strategy) Label() string {
	if s.Apparent {
		return s.Name + " (apparent)"
	}
	return s.Name
}

func (st *study) method() string {
	validated := slices.IndexFunc(st.scores, func(s data.Scores) bool { return s.Validation != nil })
	return st.cases.Method("from Wilson's limits", st.scores[max(validated, 0)])
}

func absent(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
