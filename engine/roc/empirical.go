package roc

import (
	"context"
	"errors"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options choose a curve's confidence interval.
//
//cadxlab:options ROC
type Options struct {
	Interval string  // "logit" (the default), which keeps its coverage at a high AUC, or "wald", as pROC gives
	Level    float64 // the confidence level; 0.95 by default
	Pooled   bool    // for scores from CV{By}: rank the rows of all sites together, not within each site
}

// NewContext returns the empirical ROC curve of two classes' scores. A higher score is
// more suspicious, a tie counts one half, and an AUC below 0.5 is not reversed.
//
// The standard error is DeLong's. Where a Case has several rows it is Obuchowski's, and for
// cross-validated scores it includes the variance from training. Scores from CV{By} give the
// mean curve within sites. Scores of the classifier's own training cases give a curve that is
// labelled apparent, and a mix of training cases and new ones is refused.
//
//	c := roc(scores([]float64{1, 2, 3, 4, 5, 6}, []int{0, 0, 1, 0, 1, 1}))
//	fmt.Println(c.AUC, c.Low, c.High)
//
//cadxlab:verb roc
func NewContext(ctx context.Context, s data.Scores, options Options) (*Curve, error) {
	scale, errScale := suggest.Choose("Interval", options.Interval, "logit", "wald")
	level, errLevel := ConfidenceLevel(options.Level)
	if err := errors.Join(errScale, errLevel); err != nil {
		return nil, err
	}
	rows, err := newSample(ctx, s)
	if err != nil {
		return nil, err
	}
	rows.wald = scale == "wald"
	if rows.bySite() && !options.Pooled {
		return rows.withinSites(ctx, level)
	}
	return rows.pooled(ctx, level)
}

// New is NewContext with no way to interrupt the refits that cross-validated scores need.
func New(s data.Scores, options Options) (*Curve, error) {
	return NewContext(context.Background(), s, options)
}

// NewUnclustered is New for scores whose cases are known to have one row each,
// which saves grouping them.
func NewUnclustered(s data.Scores, options Options) (*Curve, error) {
	ids := s.Case
	s.Case = nil
	c, err := New(s, options)
	if err == nil {
		c.sample.ids = slices.Clone(ids)
	}
	return c, err
}

// traced returns the empirical curve with no interval.
func (s *sample) traced() *Curve {
	c := blank(KindEmpirical)
	c.setSample(s)
	c.trace()
	return c
}

// pooled returns the empirical curve of all the rows, with its interval.
func (s *sample) pooled(ctx context.Context, level float64) (*Curve, error) {
	c := s.traced()
	c.Level, c.Method = level, "DeLong"
	if s.clusters != nil {
		c.Method = "Obuchowski, by case"
	}
	if s.repeated() {
		c.AUC, _ = c.meanArea()
	}
	if s.cv != nil {
		c.FoldAUC = s.foldAreas()
	}
	if s.bySite() {
		c.note("The rows of every %s are ranked as one, so differences between them count too. "+
			"The interval holds for these alone, not for new ones.", s.cv.By)
		s.cv.By = ""
	}
	variance := c.areaVariance()
	if err := s.allowForTraining(ctx, variance); err != nil {
		return nil, err
	}
	c.setInterval(variance)
	return c, nil
}

// setSample gives a new curve its scores, and what they say of themselves.
func (c *Curve) setSample(s *sample) {
	c.sample, c.Apparent = s, s.apparent
	c.Notes = s.addNotes(c.Notes)
	c.setCounts()
}

func (c *Curve) setCounts() {
	s := c.sample
	c.Negatives, c.Positives = s.count[0], s.count[1]
	c.Rows, c.Cases = len(s.value), len(s.value)
	if s.clusters != nil {
		c.Cases = s.clusters.Count
	}
}
