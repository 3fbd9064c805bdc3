package calibration

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func idealScores(t *testing.T, model, rowsFrom simulate.Model, seed int) data.Scores {
	rows := must(simulate.Sample(t.Context(), rowsFrom, 20000, seed))
	return must(must(simulate.Ideal(model)).Score(t.Context(), rows))
}

func TestReportMatchesScikitLearnAndSciPy(t *testing.T) {
	s := data.Scores{Value: []float64{0.1, 0.2, 0.2, 0.2, 0.4, 0.6, 0.7, 0.9}, Truth: []int{0, 0, 1, 0, 0, 1, 0, 1}}
	r := must(Assess(t.Context(), s, Options{Bins: 4}))
	agree(t, "losses", []float64{r.Brier, r.LogLoss}, 0.19375, 0.56150876)
	agree(t, "line", []float64{r.Intercept, r.Slope}, -0.27963337, 0.77526596)
	agree(t, "first bin", []float64{r.Predicted[0], r.Observed[0]}, 0.175, 0.25)
	agree(t, "its limits", []float64{r.Low[0], r.High[0]}, 0.00630946, 0.80587955)
	agree(t, "ECE", []float64{r.ECE}, (0.3+0+0.6)/8)
	if want := []int{4, 2, 2}; !slices.Equal(r.Count, want) {
		t.Errorf("got bins of %v, want %v", r.Count, want)
	}
}

func TestTrueProbabilitiesAreCalibrated(t *testing.T) {
	model := simulate.Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
	r := must(Assess(t.Context(), idealScores(t, model, model, 1), Options{Class: "2"}))
	if math.Abs(r.Slope-1) > 0.06 || math.Abs(r.Intercept) > 0.08 || r.ECE > 0.015 || r.Class != "2" {
		t.Errorf("got %+v", r)
	}
}

func TestRescalingGivesTheIdealObserverOfTheNewPrior(t *testing.T) {
	three := simulate.Gaussians{Mean: []float64{0, -1, 1.5}}
	rare := simulate.Gaussians{Mean: three.Mean, Prior: []float64{0.9, 0.07, 0.03}}
	for _, c := range []struct {
		from, to simulate.Model
		prior    []float64
	}{
		{three, rare, rare.Prior},
		{simulate.XOR{}, simulate.XOR{Prior: []float64{0.99, 0.01}}, []float64{0.01}},
	} {
		s, want := idealScores(t, c.from, c.from, 1), idealScores(t, c.to, c.from, 1)
		before := must(MSE(s, want))
		after := must(MSE(must(s.Rescale(c.prior...)), want))
		if after > 1e-24 || before < 0.01 {
			t.Errorf("%v: the error is %v after rescaling, and the original's is %v", c.to, after, before)
		}
	}
}

func TestMSEAndThreshold(t *testing.T) {
	if got := must(MSE(data.Scores{Value: []float64{0, 0.5}}, data.Scores{Value: []float64{1, 0}})); got != 0.625 {
		t.Errorf("the error is %v, want (1 + 0.25)/2", got)
	}
	// At the threshold both calls are worth the same: 5p - (1-p) = -4p + 2(1-p).
	utilities := Utilities{TruePositive: 5, FalseNegative: -4, TrueNegative: 2, FalsePositive: -1}
	if got := must(Threshold(utilities)); got != 0.25 {
		t.Errorf("the threshold is %v, want 0.25", got)
	}
}

func TestRefusals(t *testing.T) {
	xor, ratings := simulate.XOR{}, data.Scores{Value: []float64{1, 5}, Truth: []int{0, 1}}
	failure := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"other rows":        failure(MSE(idealScores(t, xor, xor, 1), idealScores(t, xor, xor, 2))),
		"other length":      failure(MSE(idealScores(t, xor, xor, 1), ratings)),
		"ratings":           failure(Assess(t.Context(), ratings, Options{})),
		"rescaled ratings":  failure(ratings.Rescale(0.1)),
		"a percentage":      failure(idealScores(t, xor, xor, 1).Rescale(5)),
		"costs as positive": failure(Threshold(Utilities{FalseNegative: 50, FalsePositive: 1})),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
