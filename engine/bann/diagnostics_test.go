package bann

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// An autoregressive chain of N draws is worth N(1-φ)/(1+φ) independent ones.
func TestEffectiveSampleSizeOfAutoregressiveChains(t *testing.T) {
	const length, quantities = 400, 50
	random := seed.New(1, "test")
	for _, phi := range []float64{0, 0.5, 0.8} {
		traces := make([]trace, chains)
		for c := range traces {
			state := make([]float64, quantities)
			for i := -50; i < length; i++ {
				next := make([]float64, quantities)
				for q, x := range state {
					next[q] = phi*x + math.Sqrt(1-phi*phi)*random.NormFloat64()
				}
				state = next
				if i >= 0 {
					traces[c] = append(traces[c], state)
				}
			}
		}
		got, want := diagnose(traces), chains*length*(1-phi)/(1+phi)
		if math.Abs(got.ess/want-1) > 0.1 || math.Abs(got.monteCarlo*math.Sqrt(want)-1) > 0.1 || got.rHat > 1.03 {
			t.Errorf("φ = %v gives %+v, want an effective sample size of %.0f", phi, got, want)
		}
	}
}
