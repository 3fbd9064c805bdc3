package simd

import (
	"math"
	"slices"
	"testing"
)

func TestExtremesSkipNaNAtEveryPosition(t *testing.T) {
	for _, p := range Paths() {
		for at := range 18 {
			values := slices.Repeat([]float64{math.NaN()}, 19)
			values[at], values[at+1] = 7, -3
			if low, high := p.Extremes(values); low != -3 || high != 7 {
				t.Errorf("%v, position %d: got %v and %v", p, at, low, high)
			}
		}
	}
}
