package mrmc

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// The formulas are those of Hillis (2007), for t = 3 treatments and r = 5 readers.
func TestThreeTreatmentsPoolTheirDegreesOfFreedom(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{AUC: []float64{0.8, 0.85, 0.9}}, 1))
	s := must(Analyse(t.Context(), d, Readers{}))
	denominator := s.MSTR + 5*max(s.Cov2-s.Cov3, 0)
	want := fmt.Sprintf("%.8f 2 %.8f", s.MST/denominator, 2*4*square(denominator/s.MSTR))
	printed(t, want, s.F, s.DF1, s.DF2)

	s = must(Analyse(t.Context(), d, Readers{Fixed: "cases"}))
	printed(t, fmt.Sprintf("%.8f 2 8.000", s.MST/s.MSTR), s.F, s.DF1, s.DF2)
}

func TestSeparateReadersOfFixedCasesGiveWelchsTest(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Readers: 8, Unpaired: "readers"}, 1))
	s := must(Analyse(t.Context(), d, Readers{Fixed: "cases"}))
	var variances [2]float64 // of each treatment's mean
	for k, treatment := range s.Treatments {
		variances[k] = stat.Variance(slices.DeleteFunc(treatment.ByReader, math.IsNaN), nil) / 4
	}
	sum := variances[0] + variances[1]
	freedom := square(sum) / (square(variances[0])/3 + square(variances[1])/3)
	printed(t, fmt.Sprintf("%.10f %.8f", math.Sqrt(sum), freedom), s.Differences[0].SE, s.Differences[0].DF)
}
