package calibration

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

func squaredErrors(s data.Scores) []float64 {
	squares := make([]float64, s.Len())
	for i, truth := range s.Truth {
		if s.Posterior == nil || len(s.Posterior[i]) == 2 {
			miss := probabilityOf(s, i, 1) - float64(truth)
			squares[i] = miss * miss
			continue
		}
		for class, p := range s.Posterior[i] {
			miss := p - indicator(class == truth)
			squares[i] += miss * miss
		}
	}
	return squares
}

func logLosses(s data.Scores) []float64 {
	losses := make([]float64, s.Len())
	for i, truth := range s.Truth {
		losses[i] = -math.Log(max(probabilityOf(s, i, truth), least))
	}
	return losses
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

func (a *assessor) setLosses(ctx context.Context) (err error) {
	impossible := 0
	for i, truth := range a.scores.Truth {
		if probabilityOf(a.scores, i, truth) < least {
			impossible++
		}
	}
	if impossible > 0 {
		a.note("Rows whose true class has a probability under 2e-16: %d. The log loss counts each at that value, "+
			"and they rule the slope and the intercepts too.", impossible)
	}
	if a.Brier, a.BrierLow, a.BrierHigh, err = a.meanLoss(ctx, squaredErrors); err != nil {
		return err
	}
	a.BrierHigh = min(a.BrierHigh, 1+indicator(a.classes > 2))
	a.LogLoss, a.LogLossLow, a.LogLossHigh, err = a.meanLoss(ctx, logLosses)
	return err
}

// meanLoss gives a mean loss the gamma interval of Fay and Feuer (Statistics in Medicine
// 16:791, 1997). A few confident mistakes make up much of a loss, so the upper limit
// allows for one more case or site as costly as the worst, or for a loss of 1 if some row is confident.
func (a *assessor) meanLoss(ctx context.Context, of func(data.Scores) []float64) (loss, low, high float64, err error) {
	losses := of(a.scores)
	loss = mean(losses)
	spread := a.sites.Spread(loss, func(rows []int) float64 { return mean(gather(losses, rows)) })
	influence := losses
	for i, x := range losses {
		influence[i] = (x - loss) / float64(a.Rows)
	}
	fixed := a.cases.Variance(influence)
	training, err := a.training(ctx, fixed, func(s data.Scores) float64 { return mean(of(s)) })
	variance := a.overSites(fixed, spread) + training
	worst := slices.Max(a.cases.Sums(influence))
	for _, ofSite := range a.sites.Sums(influence) {
		worst = max(worst, ofSite)
	}
	confident := func(p float64) bool { return p < 0.1 || p > 0.9 } // a mistake then has a squared error near 1
	if slices.ContainsFunc(a.forecasts.probability, confident) {
		worst = max(worst, (1-loss)/float64(a.Rows))
	}
	tail := dist.Normal(-a.cases.Quantile(a.Level))
	low = gammaQuantile(loss, variance, tail)
	high = gammaQuantile(loss+worst, variance+worst*worst, 1-tail)
	return loss, min(low, loss), max(high, loss), err
}

// gammaQuantile is a quantile of the gamma distribution with a mean and a variance.
func gammaQuantile(mean, variance, p float64) float64 {
	const normalAbove = 1e6 // the shape above which the skewness is under 0.002
	shape := mean * mean / variance
	switch {
	case math.IsNaN(variance):
		return variance
	case !(shape > 0):
		return 0
	case shape > normalAbove:
		return mean + dist.NormalQuantile(p)*math.Sqrt(variance)
	}
	return mathext.GammaIncRegInv(shape, p) * mean / shape
}
