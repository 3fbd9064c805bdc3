package roc

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// The figures are those of PropCIs 0.3.0 (scoreci.mp, diffscoreci, riskscoreci) and R's mcnemar.test.
func TestPointsAgreeWithPropCIs(t *testing.T) {
	masses := sharedtest.Masses(t)
	at := func(column string, threshold float64) *OperatingPoint {
		return must(must(New(data.Scores{Value: masses.Numbers[column], Truth: masses.Truth}, Options{})).At(threshold))
	}
	a, b := at("birads", 5), at("shape", 3)
	paired := must(ComparePoints(t.Context(), a, b, Comparison{Pairing: "paired"}))
	unpaired := must(ComparePoints(t.Context(), a, b, Comparison{Pairing: "unpaired"}))
	for what, c := range map[string][4]float64{
		"paired sensitivity":   {paired.Sensitivity.Low, paired.Sensitivity.High, -0.166453278, -0.0677009525},
		"paired specificity":   {paired.Specificity.Low, paired.Specificity.High, 0.164035267, 0.247039381},
		"unpaired sensitivity": {unpaired.Sensitivity.Low, unpaired.Sensitivity.High, -0.172860597, -0.0603405184},
		"unpaired specificity": {unpaired.Specificity.Low, unpaired.Specificity.High, 0.154426365, 0.253916009},
		"LR+":                  {a.PositiveLRLow, a.PositiveLRHigh, 6.7844962, 13.1537444},
		"LR-":                  {a.NegativeLRLow, a.NegativeLRHigh, 0.25063465, 0.346032021},
	} {
		near(t, what+", low", c[0], c[2], 1e-6)
		near(t, what+", high", c[1], c[3], 1e-6)
	}
	near(t, "McNemar's p", paired.Sensitivity.P, 5.52854125e-06, 1e-13)
	near(t, "difference", paired.Sensitivity.Difference, (293.0-340)/403, 1e-15)
	// Unpaired, the variance of the logarithm adds 1/hits - 1/rows over the four shares.
	variance := 1.0/293 + 1.0/340 - 2.0/403 + 1.0/33 + 1.0/120 - 2.0/427
	near(t, "ratio of LR+", unpaired.Ratios[0].High, 293.0/33/(340.0/120)*math.Exp(1.959963985*math.Sqrt(variance)),
		1e-7)
}

func TestAMarginAgreesWithTheInterval(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := data.Scores{Source: "file", Truth: rapid.SliceOfN(rapid.IntRange(0, 1), 2, 60).Draw(t, "truth")}
		s.Truth[0], s.Truth[1] = 0, 1
		clustered := rapid.Bool().Draw(t, "clustered")
		for i := range s.Truth {
			s.Row = append(s.Row, i)
			if clustered {
				s.Case = append(s.Case, strconv.Itoa(i/3))
			}
		}
		var points [2]*OperatingPoint
		for side := range points {
			s.Value = rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1}), len(s.Truth), len(s.Truth)).Draw(t, "calls")
			points[side] = must(must(New(s, Options{})).At(0.5))
		}
		options := Comparison{
			Margin:  rapid.Float64Range(0.01, 0.9).Draw(t, "margin"),
			Pairing: rapid.SampledFrom([]string{"paired", "unpaired"}).Draw(t, "pairing"),
		}
		d := must(ComparePoints(t.Context(), points[0], points[1], options)).Sensitivity
		inside := -1 <= d.Low && d.Low <= d.Difference && d.Difference <= d.High && d.High <= 1
		if !inside || math.IsNaN(d.P) || (d.P < 0.025) != d.NonInferior {
			t.Fatalf("%+v", d)
		}
	})
}

// repeatedCalls gives each case two independent calls, each repeated on several rows.
func repeatedCalls(random *rand.Rand, cases, rows int) (points [2]*OperatingPoint) {
	for side := range points {
		s := data.Scores{Source: "file"}
		for number := range cases {
			x := float64(number%2) + random.NormFloat64()
			for range rows {
				s.Row = append(s.Row, s.Len())
				s.Value = append(s.Value, x)
				s.Truth = append(s.Truth, number%2)
				s.Case = append(s.Case, strconv.Itoa(number))
			}
		}
		points[side] = must(must(New(s, Options{})).At(0.5))
	}
	return points
}

func TestRepeatedRowsAddNoEvidenceToAComparison(t *testing.T) {
	for _, pairing := range []string{"paired", "unpaired"} {
		var widths [2][2]float64
		for k, rows := range []int{1, 4} {
			p := repeatedCalls(seed.New(1, "rows"), 400, rows)
			d := must(ComparePoints(t.Context(), p[0], p[1], Comparison{Pairing: pairing}))
			widths[k] = [2]float64{d.Specificity.High - d.Specificity.Low, math.Log(d.Ratios[0].High / d.Ratios[0].Low)}
		}
		near(t, pairing+" difference", widths[1][0]/widths[0][0], 1, 0.02)
		near(t, pairing+" ratio", widths[1][1]/widths[0][1], 1, 0.02)
	}
}

func TestPredictiveValuesHoldAtTheStatedPrevalence(t *testing.T) {
	s := data.Scores{
		Value: slices.Concat(slices.Repeat([]float64{0.1}, 90), slices.Repeat([]float64{0.9}, 90),
			slices.Repeat([]float64{0.1}, 20)),
		Truth: slices.Concat(make([]int, 100), slices.Repeat([]int{1}, 100)),
		Prior: []float64{0.5, 0.5},
	}
	c := must(New(must(s.Rescale(0.005)), Options{}))
	p, want := must(c.At(0.005)), 0.005*0.8/(0.005*0.8+0.995*0.1)
	near(t, "PPV", p.PPV, want, 1e-15)
	near(t, "NPV", p.NPV, 0.995*0.9/(0.995*0.9+0.005*0.2), 1e-15)
	near(t, "precision", must(c.PrecisionRecall()).Precision[0], want, 1e-15)
	own := must(must(New(s, Options{})).At(0.5))
	moved := must(own.AtPrevalence(0.005))
	if p.Prevalence != 0.005 || own.PPV != 80.0/90 || moved.PPVLow != p.PPVLow ||
		!(p.PPVLow < want && want < p.PPVHigh) {
		t.Errorf("%+v and %+v", p, own)
	}
}

func TestACutoffKnowsItsCases(t *testing.T) {
	for _, ratings := range []bool{false, true} {
		all := binormalScores(seed.New(1, "cutoff"), 60, 1.5, 1)
		all.Source = "cutoffs" + strconv.FormatBool(ratings)
		var halves [2][]int
		for i, x := range all.Value {
			halves[i%2] = append(halves[i%2], i)
			if ratings {
				all.Value[i] = math.Round(x)
			}
		}
		on := func(s data.Scores) *Curve { return must(New(s, Options{})) }
		fit, held := all.Subset(halves[0]), all.Subset(halves[1])
		cut := must(on(fit).Cutoff(Cutoff{}))
		own, other := must(on(fit).At(cut)), must(on(held).At(cut))
		part := must(on(all.Subset(halves[0][5:])).At(cut))
		compared := must(ComparePoints(t.Context(), own, other, Comparison{}))
		if !own.Apparent || !part.Apparent || other.Apparent || !compared.Sensitivity.Apparent {
			t.Errorf("on its own cases %v, on some of them %v and on others %v", own.Apparent, part.Apparent,
				other.Apparent)
		}
		mixed, err := on(all).At(cut)
		if ratings && !mixed.Apparent || !ratings && !errors.Is(err, data.ErrLeak) {
			t.Errorf("a mix gives %+v and the error %v", mixed, err)
		}
		if slices.Reverse(fit.Value); ratings && must(on(fit).At(cut)).Apparent {
			t.Error("another reader's ratings count as seen")
		}
	}
}

// The range holds 3 of the 30 negatives, which resamples alone take as surer than they are.
func TestPartialAreasOfFewNegativesKeepTheirLevel(t *testing.T) {
	const runs = 300
	ctx, random := t.Context(), seed.New(1, "partial")
	truth := must(must(BinormalCurve(1.5, 1)).Partial(0, 0.1))
	draw := func() *Curve {
		s := binormalScores(random, 150, 1.5, 1)
		return must(New(s.Subset(s.Row[120:]), Options{}))
	}
	tooHigh, rejected := 0, map[string]int{}
	for range runs {
		a, b := draw(), draw()
		tooHigh += one(must(a.PartialInterval(ctx, 0, 0.1, Resampling{Count: 50})).Low > truth)
		for _, pairing := range []string{"paired", "unpaired"} {
			options := Comparison{Partial: []float64{0, 0.1}, Count: 50, Pairing: pairing}
			rejected[pairing] += one(must(Compare(ctx, a, b, options)).P < 0.05)
		}
	}
	if tooHigh > runs*4/100 || max(rejected["paired"], rejected["unpaired"]) > runs*65/1000 {
		t.Errorf("in %d runs, %d lower limits were above the truth, and the tests rejected %v", runs, tooHigh, rejected)
	}
}
