package casewise

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A Rate is a share of rows, such as a sensitivity, with the trials that give its whole variance.
type Rate struct {
	dist.Proportion
	// extrapolated is where cross-validation expects the share of the classifier that all the cases train.
	extrapolated float64
	trained      bool // the folds' classifiers differ
}

// NewRate takes a share's trials for a fixed classifier, and its tallies at any sites. It allows for
// those, and for any cross-validation of the scores. The function reads the share from the scores,
// or from the same rows under other classifiers.
func NewRate(
	ctx context.Context, fixed dist.Proportion, bySite []Tally,
	s data.Scores, share func(data.Scores) float64, level float64,
) (Rate, error) {
	r := Rate{Proportion: SpreadOfShare(bySite).Discount(fixed, level), extrapolated: fixed.Share}
	training, err := data.TrainingOf(ctx, s, share)
	if Widening(training, fixed.Variance()) > 1 {
		widening := 1 + training.Variance(fixed.Variance())/r.Variance()
		narrowing := dist.NormalQuantile((1+level)/2) / dist.TQuantile((1+level)/2, TrainingFreedom(widening))
		r.Trials *= narrowing * narrowing / widening
		r.trained = true
	}
	refit := s.Variants().Refits
	if err != nil || refit == nil || slices.Min(s.Validation.Fold) == slices.Max(s.Validation.Fold) {
		return r, err // the rows of one fold judge that fold's own classifier
	}
	refits, err := refit(ctx)
	if refits == nil {
		return r, err
	}
	// One fold more of training moves the share about as far as one fold less does, the other way.
	if drift := share(refits.Usual) - (share(refits.WithoutNext)+share(refits.WithoutPrevious))/2; !math.IsNaN(drift) {
		r.extrapolated = min(max(r.Share+drift, 0), 1)
	}
	return r, err
}

// Limits returns Wilson's interval, stretched to hold that of the extrapolated share too.
func (r Rate) Limits(level float64) (low, high float64) {
	quantile := dist.NormalQuantile((1 + level) / 2)
	low, high = dist.Wilson(r.Share, r.Trials, quantile)
	otherLow, otherHigh := dist.Wilson(r.extrapolated, r.Trials, quantile)
	low, high = min(low, otherLow), max(high, otherHigh)
	// A hit or a miss that is worth less than one trial may be due to one fold's classifier alone.
	if r.trained && r.extrapolated*r.Trials < 1 {
		low = 0
	}
	if r.trained && (1-r.extrapolated)*r.Trials < 1 {
		high = 1
	}
	return low, high
}
