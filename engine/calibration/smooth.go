package calibration

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/glm"
)

// A Smooth is the observed risk as a function of the predicted one, with a pointwise
// confidence band. It is a logistic regression on a restricted cubic spline of the
// log-odds, and spans the middle 98% of the predictions.
type Smooth struct {
	Predicted, Observed []float64
	Low, High           []float64
	Knots               int // 3 to 5, or 0 for a straight line in the log-odds
}

// knotShares returns the quantiles at which Harrell places so many knots
// (Regression Modeling Strategies, 2nd edition, section 2.4.6).
func knotShares(knots int) []float64 {
	switch knots {
	case 3:
		return []float64{0.1, 0.5, 0.9}
	case 4:
		return []float64{0.05, 0.35, 0.65, 0.95}
	case 5:
		return []float64{0.05, 0.275, 0.5, 0.725, 0.95}
	}
	return nil
}

// A spline is a restricted cubic spline's knots, in rising order. With none it is a line.
type spline []float64

// columns returns the spline's basis at some log-odds.
func (knots spline) columns(logOdds []float64) [][]float64 {
	columns := [][]float64{logOdds}
	cube := func(x float64) float64 { // of the positive part
		x = (x + math.Abs(x)) / 2
		return x * x * x
	}
	for j := range max(len(knots)-2, 0) {
		before, last := knots[len(knots)-2], knots[len(knots)-1]
		// These weights make the column linear beyond the last knot.
		beforeWeight := (last - knots[j]) / (last - before)
		lastWeight := (before - knots[j]) / (last - before)
		column := make([]float64, len(logOdds))
		for i, x := range logOdds {
			column[i] = cube(x-knots[j]) - beforeWeight*cube(x-before) + lastWeight*cube(x-last)
		}
		columns = append(columns, column)
	}
	return columns
}

func (knots spline) problem(f forecasts) glm.Problem {
	return glm.Problem{Outcome: f.outcome, Columns: knots.columns(f.logOdds)}
}

// contrasts returns the basis as one row for each of some log-odds, with the intercept first.
func (knots spline) contrasts(logOdds []float64) []glm.Contrast {
	columns := knots.columns(logOdds)
	contrasts := make([]glm.Contrast, len(logOdds))
	for k := range contrasts {
		contrasts[k] = glm.Contrast{1}
		for _, column := range columns {
			contrasts[k] = append(contrasts[k], column[k])
		}
	}
	return contrasts
}

// fittedAt returns a fit's log-odds at some points, or nil if there is no fit.
func fittedAt(fit *glm.Fit, points []glm.Contrast) (logOdds []float64) {
	if fit == nil {
		return nil
	}
	for _, at := range points {
		logOdds = append(logOdds, floats.Dot(at, fit.Coefficients))
	}
	return logOdds
}

// setSmooth fits as many knots as the rarer class supports, or fewer if that fails.
func (a *assessor) setSmooth(ctx context.Context, sorted sortedProbabilities) error {
	if math.IsNaN(a.Slope) {
		return nil
	}
	// A spline has one coefficient per knot, so each then has over 10 rows of the rarer class.
	const forFourKnots, forFiveKnots = 50, 200
	rarer := min(a.Events, a.Rows-a.Events, a.Cases/2)
	most := 3 + int(indicator(rarer >= forFourKnots)+indicator(rarer >= forFiveKnots))
	for count := most; count >= 2; count-- {
		var knots spline
		for _, share := range knotShares(count) {
			knots = append(knots, sorted.logOddsQuantile(share))
		}
		if len(slices.Compact(slices.Clone(knots))) < len(knots) {
			continue
		}
		fit, err := regularFit(ctx, knots.problem(a.forecasts))
		if err != nil {
			return err
		}
		if fit != nil {
			a.traceSmooth(ctx, fit, knots, sorted)
			return ctx.Err()
		}
	}
	return nil
}

func (a *assessor) traceSmooth(ctx context.Context, fit *glm.Fit, knots spline, sorted sortedProbabilities) {
	const points = 101
	const margin = 0.01 // of the rows at each end, where a spline has too few to follow
	// Equal steps in this angle are shorter near 0 and 1, where the curve bends most.
	angle := func(share float64) float64 { return math.Asin(math.Sqrt(dist.Logistic(sorted.logOddsQuantile(share)))) }
	s := Smooth{Knots: len(knots)}
	var logOdds []float64
	for _, x := range floats.Span(make([]float64, points), angle(margin), angle(1-margin)) {
		p := math.Sin(x) * math.Sin(x)
		s.Predicted = append(s.Predicted, p)
		logOdds = append(logOdds, finiteLogit(p))
	}
	contrasts := knots.contrasts(logOdds)
	curve := fittedAt(fit, contrasts)
	spreads := a.sites.Spreads(curve, func(rows []int) []float64 {
		refit, _ := regularFit(ctx, knots.problem(a.forecasts.subset(rows)))
		return fittedAt(refit, contrasts)
	})
	var sandwich glm.Sandwich
	if a.cases.Clustered() {
		sandwich = fit.Sandwich(a.cases)
	}
	quantile := a.cases.Quantile(a.Level)
	for k, at := range contrasts {
		fitted := curve[k]
		variance := fit.Variance(at)
		if a.cases.Clustered() {
			byCase, _ := sandwich.Variance(at)
			variance = max(variance, byCase)
		}
		halfWidth := quantile * math.Sqrt(a.overSites(variance, spreads[k])+(a.widening-1)*variance)
		s.Observed = append(s.Observed, dist.Logistic(fitted))
		s.Low = append(s.Low, dist.Logistic(fitted-halfWidth))
		s.High = append(s.High, dist.Logistic(fitted+halfWidth))
	}
	a.Smooth = s
}
