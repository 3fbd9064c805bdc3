package simd

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"
)

func TestLesserOddsAreThoseOfMathExp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	logits := []float64{0, 1e-320, 699.99, -700, 708.5, -745, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 200_001 {
		logits = append(logits, r.NormFloat64()*math.Pow(10, 7*r.Float64()-4))
	}
	for _, p := range Paths() {
		odds := make([]float64, len(logits))
		p.LesserOdds(odds, logits)
		for i, logit := range logits {
			if want := math.Exp(-math.Abs(logit)); cmp.Compare(odds[i], want) != 0 {
				t.Fatalf("%v: the logit %v gives %v; want %v", p, logit, odds[i], want)
			}
		}
	}
}
