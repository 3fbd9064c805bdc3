package calibration

import (
	"context"
	"errors"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/glm"
)

func (f forecasts) observedExpected() float64 { return mean(f.outcome) / mean(f.chance) }

// setRatio gives the observed to expected ratio the score interval of a Poisson
// count, of the size that would have the ratio's variance.
func (a *assessor) setRatio(ctx context.Context) error {
	f, rows := a.forecasts, float64(a.Rows)
	a.Events = int(math.Round(mean(f.outcome) * rows))
	a.Expected = mean(f.chance) * rows
	ratio := f.observedExpected()
	influence := make([]float64, a.Rows)
	for i, p := range f.chance {
		influence[i] = (f.outcome[i] - ratio*p) / a.Expected
	}
	variance, err := a.withTraining(ctx, a.cases.Variance(influence), func(s data.Scores) float64 {
		return forecastsOf(s, a.class).observedExpected()
	})
	perEvent := variance / ratio // what each effective event adds to the ratio
	if a.Events == 0 || a.Events == a.Rows {
		perEvent = rows / float64(a.Cases) / a.Expected
	}
	z := a.cases.Quantile(a.Level)
	centre := ratio + z*z*perEvent/2
	reach := z * math.Sqrt(ratio*perEvent+z*z*perEvent*perEvent/4)
	a.ObservedExpected = ratio
	a.ObservedExpectedLow, a.ObservedExpectedHigh = max(centre-reach, 0), centre+reach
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
	shift, errShift := regularFit(ctx, a.forecasts.shiftProblem())
	line, errLine := regularFit(ctx, a.forecasts.lineProblem())
	if err := errors.Join(errShift, errLine); err != nil {
		return err
	}
	a.widening = 1
	var errs [3]error
	a.InTheLarge, a.InTheLargeLow, a.InTheLargeHigh, errs[0] = a.coefficient(ctx, shift, 0, forecasts.shiftProblem)
	a.Intercept, a.InterceptLow, a.InterceptHigh, errs[1] = a.coefficient(ctx, line, 0, forecasts.lineProblem)
	a.Slope, a.SlopeLow, a.SlopeHigh, errs[2] = a.coefficient(ctx, line, 1, forecasts.lineProblem)
	if line == nil {
		a.note("There is no slope, since the rows have one class or one probability, " +
			"or the scores separate the classes.")
	}
	return errors.Join(errs[:]...)
}

// coefficient returns a term of a fit, which may be nil, with its Wald interval.
func (a *assessor) coefficient(
	ctx context.Context, fit *glm.Fit, term int, problem func(forecasts) glm.Problem,
) (value, low, high float64, err error) {
	if fit == nil {
		return math.NaN(), math.NaN(), math.NaN(), nil
	}
	fixed := fit.Variance(fit.Term(term))
	// The model's variance does not hold for several rows per case, nor for a slope that is wrongly fixed at 1.
	if a.cases.Clustered() || len(fit.Coefficients) == 1 {
		byCase, _ := fit.Sandwich(a.cases).Variance(fit.Term(term))
		fixed = max(fixed, byCase)
	}
	variance, err := a.withTraining(ctx, fixed, func(s data.Scores) float64 {
		if refit, _ := regularFit(ctx, problem(forecastsOf(s, a.class))); refit != nil {
			return refit.Coefficients[term]
		}
		return math.NaN()
	})
	a.widening = max(a.widening, variance/fixed)
	value, reach := fit.Coefficients[term], a.cases.Quantile(a.Level)*math.Sqrt(variance)
	return value, value - reach, value + reach, err
}
