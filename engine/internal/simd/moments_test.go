package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDeviationsOfWholeNumbersAreExact(t *testing.T) {
	values := []float64{math.NaN()} // guards the start
	for n := 0.0; n < 100; n++ {
		for _, p := range Paths() {
			sum, squares := p.Deviations(append(values, math.NaN())[1:len(values)], 7)
			if sum != n*(n+1)/2 || squares != n*(n+1)*(2*n+1)/6 {
				t.Fatalf("%v: 1 to %v add up to %v, and their squares to %v", p, n, sum, squares)
			}
		}
		values = append(values, n+8)
	}
}

func TestDeviationsHaveTheSameBitsOnEveryPath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var values []float64
	for range 300 {
		values = append(values, r.NormFloat64()*math.Pow(10, 6*r.Float64()))
		wantSum, wantSquares := Plain.Deviations(values, 0.1)
		for _, p := range Paths() {
			if sum, squares := p.Deviations(append([]float64{0}, values...)[1:], 0.1); sum != wantSum || squares != wantSquares {
				t.Fatalf("%v, %d values: got %v and %v; want %v and %v", p, len(values), sum, squares, wantSum, wantSquares)
			}
		}
	}
}

func TestFirstNonFinite(t *testing.T) {
	for _, p := range Paths() {
		values := slices.Repeat([]float64{math.MaxFloat64}, 37) // their sum overflows
		if got := p.FirstNonFinite(values); got != -1 {
			t.Errorf("%v: finite values give %d", p, got)
		}
		for i := len(values) - 1; i >= 0; i-- {
			values[i] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[i%3]
			if got := p.FirstNonFinite(values); got != i {
				t.Errorf("%v: got %d; want %d", p, got, i)
			}
		}
	}
}
