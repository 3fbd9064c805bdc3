package calibration

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// In a large sample, each interval is close to the estimate ± 1.96 standard errors.
func TestLargeSamplesGetNormalIntervals(t *testing.T) {
	const rows = 20_000
	s := drawn(seed.New(1, "large"), rows, 1)
	s.Case = nil
	var outcomes, squares, logLosses []float64
	for i, p := range s.Value {
		p /= 2 // so that observed and expected differ
		s.Value[i] = p
		y := float64(s.Truth[i])
		outcomes = append(outcomes, y)
		squares = append(squares, (p-y)*(p-y))
		logLosses = append(logLosses, -math.Log(y*p+(1-y)*(1-p)))
	}
	r := must(Assess(t.Context(), s, Options{}))
	// The ratio of two means has the variance of y - ratio × p, over the squared mean of p.
	residuals := floats.AddScaledTo(make([]float64, rows), outcomes, -r.ObservedExpected, s.Value)
	floats.Scale(1/stat.Mean(s.Value, nil), residuals)
	for name, c := range map[string]struct {
		width float64
		terms []float64
	}{
		"observed/expected": {r.ObservedExpectedHigh - r.ObservedExpectedLow, residuals},
		"Brier score":       {r.BrierHigh - r.BrierLow, squares},
		"log loss":          {r.LogLossHigh - r.LogLossLow, logLosses},
	} {
		want := 2 * 1.96 * stat.StdDev(c.terms, nil) / math.Sqrt(rows)
		if math.Abs(c.width/want-1) > 0.03 {
			t.Errorf("%s: the interval's width is %v, want %v", name, c.width, want)
		}
	}
}

func TestTheBrierScoreOfThreeClassesSumsOverThem(t *testing.T) {
	s := data.Scores{
		Value:     []float64{0.3, 0.6, 0.1},
		Posterior: [][]float64{{0.5, 0.3, 0.2}, {0.1, 0.6, 0.3}, {0.2, 0.1, 0.7}},
		Truth:     []int{0, 1, 2},
	}
	want := (0.25 + 0.09 + 0.04 + 0.01 + 0.16 + 0.09 + 0.04 + 0.01 + 0.09) / 3
	agree(t, "Brier", []float64{must(Assess(t.Context(), s, Options{})).Brier}, want)
}

// Noise alone gives calibrated probabilities an error above 0, so its interval must allow for that.
func TestTheErrorsIntervalHoldsZeroForCalibratedProbabilities(t *testing.T) {
	const runs = 60
	random := seed.New(1, "error")
	missed := 0
	for range runs {
		s := drawn(random, 300, 1)
		for i, p := range s.Value {
			s.Value[i] = dist.Logistic(dist.Logit(p) / 2)
		}
		if must(Assess(t.Context(), s, Options{})).ECELow > 0 {
			missed++
		}
	}
	if missed > runs/10 {
		t.Errorf("%d of %d intervals exclude 0", missed, runs)
	}
}
