package resample

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

func TestStrataKeepTheirSizesAndGiveTheVarianceOfASum(t *testing.T) {
	strata := Listed([]int32{1, 3, 4}, []int32{0, 2})
	value := []float64{10, 1, 20, 2, 6}
	sums := func() Statistic {
		return func(_ context.Context, times []int32, figures []float64) {
			figures[0], figures[1] = float64(times[0]+times[2]), 0
			for i, n := range times {
				figures[1] += float64(n) * value[i]
			}
		}
	}
	plan := Plan{Count: 20000, Seed: 1}
	one, err := strata.Run(parallel.WithWorkers(t.Context(), 1), plan, 3, sums)
	if err != nil {
		t.Fatal(err)
	}
	if slices.Min(one[0]) != 2 || slices.Max(one[0]) != 2 || !math.IsNaN(one[2][0]) {
		t.Errorf("the second stratum has %v to %v cases", slices.Min(one[0]), slices.Max(one[0]))
	}
	// Each stratum adds its squared deviations: 4 + 1 + 9, and 25 + 25.
	if got := Variance(one[1]); math.Abs(got-64) > 2 {
		t.Errorf("the variance is %v, want 64", got)
	}
	three, err := strata.Run(parallel.WithWorkers(t.Context(), 3), plan, 3, sums)
	if err != nil || !slices.Equal(one[1], three[1]) {
		t.Errorf("three workers give other resamples, or the error %v", err)
	}
	if _, err := strata.Run(t.Context(), Plan{}, 3, sums); err == nil {
		t.Error("a count of 0 was accepted")
	}
}
