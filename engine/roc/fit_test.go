package roc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	const h = 1e-6
	for _, m := range []model{{1.2, 0.6, false}, {0.5, 0.6, true}, {0.9, 1.7, true}} {
		for class := range 2 {
			at := func(a, b, z float64) (j cumulative) {
				terms, count := model{a, b, m.proper}.terms(class)
				j.set(terms[:count], class, a, z)
				near(t, "fraction", j.whole+j.part, model{a, b, m.proper}.fraction(class, z), 1e-14)
				return j
			}
			j := at(m.a, m.b, 0.2)
			for i, want := range [][4]float64{
				{j.a, j.aa, j.ab, j.za}, {j.b, j.ab, j.bb, j.zb}, {j.z, j.za, j.zb, j.zz},
			} {
				var e [3]float64
				e[i] = h
				up, down := at(m.a+e[0], m.b+e[1], 0.2+e[2]), at(m.a-e[0], m.b-e[1], 0.2-e[2])
				for k, change := range []float64{up.part - down.part, up.a - down.a, up.b - down.b, up.z - down.z} {
					near(t, fmt.Sprint(m, class, i, k), want[k], change/(2*h), 1e-7)
				}
			}
		}
		auc := func(a, b float64) float64 { return model{a, b, m.proper}.auc() }
		near(t, "area by a", m.aucSlopes()[0], (auc(m.a+h, m.b)-auc(m.a-h, m.b))/(2*h), 1e-8)
		near(t, "area by b", m.aucSlopes()[1], (auc(m.a, m.b+h)-auc(m.a, m.b-h))/(2*h), 1e-8)
		near(t, "integrated area", m.area(0, 0.3)+m.area(0.3, 1), m.auc(), 1e-9)
		near(t, "area from the right", m.areaRight(0, 0.6)+m.areaRight(0.6, 1), m.auc(), 1e-9)
		near(t, "inverse", m.fpfAt(m.tpfAt(0.2)), 0.2, 1e-12)
	}
}

func TestContinuousScoresGiveBackTheirModel(t *testing.T) {
	for _, b := range []float64{0.5, 1, 1.8} {
		c := must(New(binormalScores(seed.New(1, "fit"), 5000, 1.8*math.Sqrt(b), b), Options{}))
		f := must(c.Binormal(t.Context()))
		near(t, "a", f.A, 1.8*math.Sqrt(b), 4*f.SEA)
		near(t, "b", f.B, b, 4*f.SEB)
		near(t, "SE over DeLong's", f.SE/c.SE, 1, 0.05)
		near(t, "proper area", must(c.Proper(t.Context())).AUC, f.AUC, 0.015)
	}
}

func TestDegenerateDataGiveTheirLimits(t *testing.T) {
	for _, test := range []struct {
		negatives, positives []int
		binormal, proper     float64
		note                 string
	}{
		{[]int{9, 0}, []int{0, 9}, 1, 1, "perfect"},
		{[]int{8, 2, 0}, []int{0, 3, 7}, 1, 1, "perfect"},
		{[]int{0, 9}, []int{9, 0}, 0, 0.5, "horizontal"},
		{[]int{6, 4, 0}, []int{2, 0, 8}, 0.8, math.NaN(), "horizontal"},
		{[]int{5, 3, 2}, []int{0, 4, 6}, 0.8, math.NaN(), "vertical"},
		{[]int{7}, []int{5}, 0.5, 0.5, "chance"},
		{[]int{5, 5}, []int{2, 8}, dist.Normal(dist.NormalQuantile(0.8) / math.Sqrt2), math.NaN(), "b is set to 1"},
	} {
		c := rated(test.negatives, test.positives)
		f, p := must(c.Binormal(t.Context())), must(c.Proper(t.Context()))
		near(t, fmt.Sprint(test), f.AUC, test.binormal, 1e-9)
		if !strings.Contains(strings.Join(f.Notes, " "), test.note) || !(f.Low < f.High) ||
			p.AUC != test.proper && !math.IsNaN(test.proper) {
			t.Errorf("%v gave %v, %v and notes %q", test, f, p, f.Notes)
		}
	}
}

// No curve on a grid may be likelier than the fit, however sparse or hooked the data.
func TestFitsReachTheHighestPeak(t *testing.T) {
	random := seed.New(1, "peaks")
	for range 250 {
		counts, size := [2][]int{}, 2+random.IntN(6)
		for class := range counts {
			for range size {
				counts[class] = append(counts[class], random.IntN(1+random.IntN(30)))
			}
			counts[class][class*(size-1)] += 1 + random.IntN(30)
		}
		c := rated(counts[0], counts[1])
		runs, _ := c.runs()
		for _, kind := range []string{KindBinormal, KindProper} {
			f, err := c.fitted(t.Context(), kind)
			if err != nil || !isFraction(f.AUC) || !(f.Low <= f.AUC && f.AUC <= f.High && f.Low < f.High) ||
				kind == KindProper && f.AUC < 0.5 {
				t.Errorf("%s fit of %v gave %v, %v", kind, counts, f, err)
				continue
			}
			for _, a := range []float64{0, 0.1, 0.3, 0.6, 1, 1.5, 2.5} {
				for _, b := range []float64{0.2, 0.4, 0.6, 0.8, 0.95, 1.2, 1.6, 2.5, 5} {
					other := maximise(t.Context(), runs, model{a, b, kind == KindProper}, [2]bool{})
					if other.logL > f.LogLikelihood+1e-6 {
						t.Errorf("%s fit of %v has %v, but a = %v, b = %v has %v",
							kind, counts, f.LogLikelihood, a, b, other.logL)
					}
				}
			}
		}
	}
}

func TestRepeatedRowsAddNothingToAFit(t *testing.T) {
	s := binormalScores(seed.New(2, "fit"), 300, 1.2, 0.8)
	once := must(must(New(s, Options{})).Binormal(t.Context()))
	for i := range s.Value {
		s.Case = append(s.Case, strconv.Itoa(i))
	}
	s.Value = slices.Repeat(s.Value, 4)
	s.Truth = slices.Repeat(s.Truth, 4)
	s.Case = slices.Repeat(s.Case, 4)
	s.Row = nil
	repeated := must(must(New(s, Options{})).Binormal(t.Context()))
	near(t, "a", repeated.A, once.A, 1e-7)
	near(t, "ratio of errors", repeated.SE/once.SE, 1, 0.05)
}

func TestPointsOnABinormalCurveGiveItBack(t *testing.T) {
	fpf, tpf := []float64{0.5, 0.02, 0.1, 0.25}, []float64{}
	for _, x := range fpf {
		tpf = append(tpf, dist.Normal(1.4+0.7*dist.NormalQuantile(x)))
	}
	f := must(FitPoints(t.Context(), fpf, tpf, 1e6, 1e6))
	near(t, "a", f.A, 1.4, 1e-5)
	near(t, "b", f.B, 0.7, 1e-5)
	_, err := FitPoints(t.Context(), []float64{10}, []float64{80}, 50, 50)
	refused(t, err, "between 0 and 1")
}

func TestAverages(t *testing.T) {
	first, second := must(BinormalCurve(1, 0.5)), must(BinormalCurve(2, 1.5))
	near(t, "area of mean a and b", must(Average(t.Context(), first, second)).AUC, dist.Normal(1.5/math.Sqrt2), 1e-15)
	byTPF := must(AverageTPF(first, second))
	near(t, "mean TPF", must(byTPF.Sensitivity(0.5)), (dist.Normal(1)+dist.Normal(2))/2, 1e-9)
	withPerfect := must(Average(t.Context(), first, rated([]int{5, 0}, []int{0, 5})))
	near(t, "area with a perfect curve", withPerfect.AUC, (first.AUC+1)/2, 1e-15)
}
