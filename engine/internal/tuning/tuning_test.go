package tuning

import (
	"math"
	"testing"
)

func TestStepsAreWeightedByTheRootOfTheirLikelihood(t *testing.T) {
	if got := Choose([]float64{0.69, 0.5, 0.52, 0.54, 0.56, 0.58}, 1000); got != 1 {
		t.Errorf("with many rows got step %d, want 1, which has the least loss", got)
	}
	// The first step is 9 times as likely as the last, and so has 3 times its weight.
	const rows = 20
	losses := []float64{0.5, 9, 9, 9, 9, 9, 9, 9, 0.5 + math.Log(9)/rows}
	if got := Choose(losses, rows); got != 2 {
		t.Errorf("got step %d, want (3 × 0 + 8) / 4", got)
	}
}
