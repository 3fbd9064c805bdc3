package odds

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/glm"
)

type fitter struct {
	outcome []float64
	cases   casewise.Cases
	level   float64
}

// fit returns the estimates of the intercept and of each column, which are NaN if it fails.
func (f fitter) fit(ctx context.Context, columns [][]float64) (*glm.Fit, []Estimate, error) {
	nan := math.NaN()
	estimates := slices.Repeat([]Estimate{{nan, nan, nan, nan, nan, nan, nan}}, 1+len(columns))
	fit, err := glm.Logistic(ctx, glm.Problem{Outcome: f.outcome, Columns: columns})
	if err != nil {
		return nil, estimates, err
	}
	varianceOf := func(c glm.Contrast) (variance, freedom float64) { return fit.Variance(c), math.Inf(1) }
	if f.cases.Clustered() {
		varianceOf = fit.Sandwich(f.cases).Variance
	}
	for term, coefficient := range fit.Coefficients {
		if math.IsNaN(coefficient) {
			continue
		}
		variance, freedom := varianceOf(fit.Term(term))
		se := math.Sqrt(variance)
		margin := se * dist.TQuantile((1+f.level)/2, freedom)
		estimates[term] = Estimate{
			Ratio:       math.Exp(coefficient),
			Low:         math.Exp(coefficient - margin),
			High:        math.Exp(coefficient + margin),
			P:           2 * dist.T(-math.Abs(coefficient)/se, freedom),
			Coefficient: coefficient,
			SE:          se,
			margin:      margin,
		}
	}
	return fit, estimates, nil
}

// per states the ratio for another step in its feature.
func (e Estimate) per(step float64) Estimate {
	centre := step * e.Coefficient
	margin := math.Abs(step) * e.margin
	e.Ratio = math.Exp(centre)
	e.Low = math.Exp(centre - margin)
	e.High = math.Exp(centre + margin)
	return e
}
