package scan

import (
	"math"
	"slices"
	"testing"
)

func TestDeviationsOfWholeNumbersAreExact(t *testing.T) {
	var values []float64
	for n := 0.0; n < 100; n++ {
		if sum, squares := Deviations(values, 7); sum != n*(n+1)/2 || squares != n*(n+1)*(2*n+1)/6 {
			t.Fatalf("1 to %v add up to %v, and their squares to %v", n, sum, squares)
		}
		values = append(values, n+8)
	}
}

func TestExtremesSkipNaNAtEveryPosition(t *testing.T) {
	for at := range 3 {
		values := slices.Repeat([]float64{math.NaN()}, 4)
		values[at], values[at+1] = 7, -3
		if low, high := Extremes(values); low != -3 || high != 7 {
			t.Errorf("position %d: got %v and %v", at, low, high)
		}
	}
}

func TestFirstNonFinite(t *testing.T) {
	values := slices.Repeat([]float64{math.MaxFloat64}, 6)
	if got := FirstNonFinite(values); got != -1 {
		t.Errorf("finite values give %d", got)
	}
	for i := len(values) - 1; i >= 0; i-- {
		values[i] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[i%3]
		if got := FirstNonFinite(values); got != i {
			t.Errorf("got %d; want %d", got, i)
		}
	}
}
