package roc

import (
	"fmt"
	"slices"
	"testing"
)

// readings calls each method that reads a curve's points.
func readings(t *testing.T, c, other *Curve) string {
	cut := must(c.Cutoff(Cutoff{Specificity: 0.8}))
	return fmt.Sprint(
		cut, must(c.At(cut)).Sensitivity, must(c.Sensitivity(0.8)), must(c.HanleyMcNeil()),
		must(c.PrecisionRecall()).AveragePrecision, must(c.Binormal(t.Context())).AUC,
		must(c.Bootstrap(t.Context(), 50, 1)).Low,
		must(c.PartialInterval(t.Context(), 0, 0.3, Resampling{Count: 50})).Low,
		must(Compare(t.Context(), c, other, Comparison{Pairing: "paired"})).P, must(AverageTPF(c, other)).TPF[100],
	)
}

func scramble(c *Curve) {
	slices.Sort(c.Threshold)
	slices.Reverse(c.FPF)
	for i := range c.TPF {
		c.TPF[i] *= 100
	}
	if c.Band != nil {
		clear(c.Band.Low)
	}
}

func TestChangingACurveChangesNoOtherResult(t *testing.T) {
	c := rated([]int{33, 6, 6, 11, 2}, []int{3, 2, 2, 11, 33})
	other := rated([]int{30, 9, 6, 8, 5}, []int{5, 4, 2, 10, 30})
	banded, fit := must(c.Bootstrap(t.Context(), 50, 1)), must(c.Binormal(t.Context()))
	state := func() string { return fmt.Sprint(banded.TPF, banded.Band, fit.TPF, fit.Empirical().TPF) }
	want, before := readings(t, c, other), state()
	for _, copied := range []*Curve{
		must(banded.Named("copy")), must(banded.Bootstrap(t.Context(), 50, 2)),
		must(fit.Binormal(t.Context())), fit.Empirical(), c,
	} {
		scramble(copied)
	}
	if got := readings(t, c, other); got != want || state() != before {
		t.Errorf("got %s, want %s", got, want)
	}
	mean := must(AverageTPF(c, other))
	scramble(mean)
	_, err := mean.Sensitivity(0.8)
	refused(t, err, "was changed")
}

func TestNonInferiorityAgreesWithTheInterval(t *testing.T) {
	// The lower limit is -0.04 - 1.96 × 0.02 = -0.0792.
	for margin, want := range map[float64]bool{0.075: false, 0.079: false, 0.0795: true} {
		d := must(Test(0.8, 0.84, 0.02, 1e9, Comparison{Margin: margin}))
		if d.NonInferior != want || d.P < 0.025 != want {
			t.Errorf("margin %v: %+v", margin, d)
		}
	}
}
