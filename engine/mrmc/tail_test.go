package mrmc

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// If the classes do not differ, the area up to an FPF of f is f²/2. An empirical curve with n
// negatives has f(1 - f)/2n more on average, from the binomial variance of its FPF.
func TestTheBiasOfAPartialAreaOnTheDiagonal(t *testing.T) {
	const negatives = 50
	var s data.Scores
	for i := range 2 * negatives { // each score is tied between the classes
		s.Value = append(s.Value, float64(i/2))
		s.Truth = append(s.Truth, i%2)
	}
	got := must(partialBias(must(roc.New(s, roc.Options{})), 0.1, 0.4))
	if want := (0.4*0.6 - 0.1*0.9) / (2 * negatives); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
