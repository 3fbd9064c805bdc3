package roc

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
)

// anyScores have ties, infinities and lone cases, and may have several rows a case.
func anyScores(t *rapid.T, classes int) data.Scores {
	rows := rapid.IntRange(classes, 60).Draw(t, "rows")
	value := rapid.SampledFrom([]*rapid.Generator[float64]{
		rapid.Float64(), rapid.SampledFrom([]float64{0, 1}),
		rapid.SampledFrom([]float64{math.Inf(-1), 1, 2, 3, math.Inf(1)}),
	}).Draw(t, "kind")
	s := data.Scores{Value: rapid.SliceOfN(value, rows, rows).Draw(t, "values"), Source: "drawn"}
	s.Truth = rapid.SliceOfN(rapid.IntRange(0, classes-1), rows, rows).Draw(t, "truth")
	perCase := rapid.IntRange(1, 3).Draw(t, "rows a case")
	for i := range rows {
		s.Row = append(s.Row, i)
		s.Case = append(s.Case, strconv.Itoa(i/perCase))
		if i < classes {
			s.Truth[i] = i
		}
	}
	return s
}

func reordered(t *rapid.T, s data.Scores) data.Scores {
	return s.Subset(rapid.Permutation(s.Row).Draw(t, "order"))
}

func reversed(s data.Scores) data.Scores {
	s.Value = slices.Clone(s.Value)
	for i := range s.Value {
		s.Value[i] = -s.Value[i]
	}
	return s
}

func alike(t *rapid.T, what string, got, want []float64) {
	if !slices.EqualFunc(got, want, func(a, b float64) bool {
		return math.Abs(a-b) < 1e-7 ||
			math.IsNaN(a) && math.IsNaN(b)
	}) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestACurveKeepsItsSymmetries(t *testing.T) {
	figures := func(c *Curve) []float64 { return []float64{c.AUC, c.SE, c.Low, c.High, c.P} }
	property.Check(t, func(t *rapid.T) {
		s := anyScores(t, 2)
		c, mirror := must(New(s, Options{})), must(New(reversed(s), Options{}))
		alike(t, "area", []float64{c.AUC}, []float64{pairwiseArea(s)})
		alike(t, "reordered", figures(must(New(reordered(t, s), Options{}))), figures(c))
		alike(t, "reversed", figures(mirror), []float64{1 - c.AUC, c.SE, 1 - c.High, 1 - c.Low, c.P})
		swapped := must(New(reversed(must(s.Versus("0", "1"))), Options{}))
		alike(t, "classes swapped", figures(swapped), figures(c))
		from := rapid.Float64Range(0, 0.99).Draw(t, "from")
		alike(t, "partial areas", []float64{must(swapped.Partial(0, 1-from))}, []float64{must(c.PartialTPF(from, 1))})
		if !(0 <= c.Low && c.Low <= c.AUC && c.AUC <= c.High && c.High <= 1 && c.Low < c.High && c.P > 0 && c.P <= 1) ||
			(c.P < 0.05) != (c.Low > 0.5 || c.High < 0.5) {
			t.Fatalf("%v has p %v", c, c.P)
		}
	})
}

func TestACutoffIsTheBestThatMeetsItsRule(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s, least := anyScores(t, 2), float64(rapid.IntRange(1, 20).Draw(t, "twentieths"))/20
		c := must(New(s, Options{}))
		var youden, specificity, sensitivity float64
		for _, threshold := range s.Value {
			p := must(c.At(threshold))
			youden = max(youden, p.Sensitivity+p.Specificity)
			specificity = max(specificity, p.Specificity*float64(one(p.Sensitivity >= least-1e-12)))
			sensitivity = max(sensitivity, p.Sensitivity*float64(one(p.Specificity >= least-1e-12)))
		}
		best := must(c.At(must(c.Cutoff(Cutoff{}))))
		sensitive := must(c.At(must(c.Cutoff(Cutoff{Sensitivity: least}))))
		specific := 0.0
		if cut, err := c.Cutoff(Cutoff{Specificity: least}); err == nil {
			specific = must(c.At(cut)).Sensitivity
		}
		alike(t, "optima", []float64{best.Sensitivity + best.Specificity, sensitive.Specificity, specific},
			[]float64{youden, specificity, sensitivity})
		if must(c.Sensitivity(least)) < sensitivity-1e-12 || must(c.Specificity(least)) < specificity-1e-12 {
			t.Fatal("the curve lies below one of its points")
		}
	})
}

func TestAComparisonIgnoresOrderAndTurnsWithItsCurves(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		first := anyScores(t, 2)
		second := first
		second.Value = reordered(t, first).Value
		a, b := must(New(first, Options{})), must(New(second, Options{}))
		options := Comparison{Pairing: rapid.SampledFrom([]string{"", "unpaired"}).Draw(t, "pairing")}
		d := must(Compare(ctx, a, b, options))
		turned := must(Compare(ctx, must(New(reordered(t, second), Options{})), a, options))
		alike(t, "turned", []float64{-turned.Difference, -turned.High, -turned.Low, turned.P},
			[]float64{d.Difference, d.Low, d.High, d.P})
	})
}

func TestAFitHasAnIntervalAboutItsArea(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		c := must(New(anyScores(t, 2), Options{}))
		for _, kind := range []string{KindBinormal, KindProper} {
			f, err := c.fitted(ctx, kind)
			if err == nil && !(f.Low <= f.AUC && f.AUC <= f.High && f.Low < f.High && f.P >= c.leastP()) {
				t.Fatalf("%v has p %v", f, f.P)
			}
		}
	})
}

func TestTheSixOrdersOfThreeClassesShareTheVolume(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		s, sum := anyScores(t, 3), 0.0
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			renamed := reordered(t, s)
			for i, class := range renamed.Truth {
				renamed.Truth[i] = order[class]
			}
			v := must(Volume(ctx, renamed, Options{}))
			sum += v.Volume
			if !(v.Low <= v.Volume && v.Volume <= v.High && v.Low < v.High) {
				t.Fatalf("%+v", v)
			}
		}
		alike(t, "sum", []float64{sum}, []float64{1})
	})
}

func TestTheVolumeOfProbabilitiesCountsEveryTriple(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		s, most := anyScores(t, 3), rapid.SampledFrom([]int{2, 4, 1000}).Draw(t, "levels")
		var members [3][]int
		for i, class := range s.Truth {
			weight := func() float64 { return float64(rapid.IntRange(1, most).Draw(t, "weight")) }
			s.Posterior = append(s.Posterior, []float64{weight(), weight(), weight()})
			members[class] = append(members[class], i)
		}
		success := make([]float64, s.Len())
		for _, i := range members[0] {
			for _, j := range members[1] {
				for _, k := range members[2] {
					x := s.Posterior[i]
					y := s.Posterior[j]
					z := s.Posterior[k]
					products := []float64{
						x[0] * y[1] * z[2], x[0] * y[2] * z[1], x[1] * y[0] * z[2], x[2] * y[1] * z[0],
						x[1] * y[2] * z[0], x[2] * y[0] * z[1],
					}
					best, ties := slices.Max(products), 0
					for _, p := range products {
						ties += one(p == best)
					}
					for class, row := range []int{i, j, k} {
						triples := len(members[(class+1)%3]) * len(members[(class+2)%3])
						success[row] += float64(one(products[0] == best)) / float64(ties*triples)
					}
				}
			}
		}
		got := make([]float64, s.Len())
		if err := new(Surface).likeliestTriples(ctx, s, members, got); err != nil {
			t.Fatal(err)
		}
		alike(t, "each row's share", got, success)
	})
}

func TestAverageTPFIsTheMeanSensitivity(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a, b := must(New(anyScores(t, 2), Options{})), must(New(anyScores(t, 2), Options{}))
		mean := must(AverageTPF(a, b))
		for i, fpf := range mean.FPF[1:] {
			alike(t, "TPF", mean.TPF[i+1:i+2], []float64{(must(a.Sensitivity(1-fpf)) + must(b.Sensitivity(1-fpf))) / 2})
		}
	})
}
