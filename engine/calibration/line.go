package calibration

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/glm"
)

func (f forecasts) observedExpected() float64 { return mean(f.outcome) / mean(f.probability) }

// setRatio gives the observed to expected ratio the score interval of a Poisson
// count, of the size that would have the ratio's variance.
func (a *assessor) setRatio(ctx context.Context) error {
	f, rows := a.forecasts, float64(a.Rows)
	a.Events = int(math.Round(mean(f.outcome) * rows))
	a.Expected = mean(f.probability) * rows
	ratio := f.observedExpected()
	influence := make([]float64, a.Rows)
	for i, p := range f.probability {
		influence[i] = (f.outcome[i] - ratio*p) / a.Expected
	}
	fixed := a.cases.Variance(influence)
	training, err := a.training(ctx, fixed, func(s data.Scores) float64 {
		return forecastsOf(s, a.class).observedExpected()
	})
	spread := a.sites.Spread(ratio, func(rows []int) float64 { return f.subset(rows).observedExpected() })
	variance := a.overSites(fixed, spread) + training
	perEvent := variance / ratio // what each effective event adds to the ratio
	if a.Events == 0 || a.Events == a.Rows {
		perEvent = rows / float64(a.Cases) / a.Expected
	}
	z := a.cases.Quantile(a.Level)
	centre := ratio + z*z*perEvent/2
	halfWidth := z * math.Sqrt(ratio*perEvent+z*z*perEvent*perEvent/4)
	a.ObservedExpected = ratio
	a.ObservedExpectedLow, a.ObservedExpectedHigh = max(centre-halfWidth, 0), centre+halfWidth
	return err
}

func (f forecasts) shiftProblem() glm.Problem {
	return glm.Problem{Outcome: f.outcome, Offset: f.logOdds}
}

func (f forecasts) lineProblem() glm.Problem {
	return glm.Problem{Outcome: f.outcome, Columns: [][]float64{f.logOdds}}
}

// regularFit returns nil where the likelihood has no single maximum.
func regularFit(ctx context.Context, p glm.Problem) (*glm.Fit, error) {
	fit, err := glm.Logistic(ctx, p)
	if errors.Is(err, glm.ErrNoFit) || err == nil && !fit.Regular() {
		return nil, nil
	}
	return fit, err
}

// setLine fits Cox's two regressions (Biometrika 45:562, 1958).
func (a *assessor) setLine(ctx context.Context) error {
	a.widening = 1
	shift, errShift := a.regress(ctx, forecasts.shiftProblem)
	line, errLine := a.regress(ctx, forecasts.lineProblem)
	a.InTheLarge, a.InTheLargeLow, a.InTheLargeHigh = a.waldInterval(shift, 0)
	a.Intercept, a.InterceptLow, a.InterceptHigh = a.waldInterval(line, 0)
	a.Slope, a.SlopeLow, a.SlopeHigh = a.waldInterval(line, 1)
	if line == nil {
		a.note("There is no slope, since the rows have one class or one probability, " +
			"or the scores separate the classes.")
	}
	return errors.Join(errShift, errLine)
}

type coefficient struct{ value, variance float64 }

// regress returns a regression's coefficients, or nil if it has none.
func (a *assessor) regress(ctx context.Context, problem func(forecasts) glm.Problem) ([]coefficient, error) {
	fit, err := regularFit(ctx, problem(a.forecasts))
	if fit == nil {
		return nil, err
	}
	terms := len(fit.Coefficients)
	refit := func(f forecasts) []float64 {
		if other, _ := regularFit(ctx, problem(f)); other != nil {
			return other.Coefficients
		}
		return slices.Repeat([]float64{math.NaN()}, terms)
	}
	spreads := a.sites.Spreads(fit.Coefficients, func(rows []int) []float64 { return refit(a.forecasts.subset(rows)) })
	trainings, err := data.TrainingsOf(ctx, a.scores, terms, func(s data.Scores) []float64 {
		return refit(forecastsOf(s, a.class))
	})
	coefficients := make([]coefficient, terms)
	for term, value := range fit.Coefficients {
		fixed := fit.Variance(fit.Term(term))
		// The model's variance does not hold for several rows per case, nor for a slope that is wrongly fixed at 1.
		if a.cases.Clustered() || terms == 1 {
			byCase, _ := fit.Sandwich(a.cases).Variance(fit.Term(term))
			fixed = max(fixed, byCase)
		}
		widening := casewise.Widening(trainings[term], fixed)
		a.widening = max(a.widening, widening)
		coefficients[term] = coefficient{value, a.overSites(fixed, spreads[term]) + fixed*(widening-1)}
	}
	return coefficients, cmp.Or(err, ctx.Err())
}

// waldInterval returns a term of a regression, which may be nil, with its limits.
func (a *assessor) waldInterval(coefficients []coefficient, term int) (value, low, high float64) {
	if coefficients == nil {
		return math.NaN(), math.NaN(), math.NaN()
	}
	c := coefficients[term]
	halfWidth := a.cases.Quantile(a.Level) * math.Sqrt(c.variance)
	return c.value, c.value - halfWidth, c.value + halfWidth
}
