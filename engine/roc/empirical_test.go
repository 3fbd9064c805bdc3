package roc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// awkward are ways of scoring that trouble sorting and binning.
func awkward() map[string]func(*rand.Rand) float64 {
	return map[string]func(*rand.Rand) float64{
		"normal":  (*rand.Rand).NormFloat64,
		"ratings": func(r *rand.Rand) float64 { return float64(r.IntN(5)) },
		"one ulp apart": func(r *rand.Rand) float64 {
			return math.Float64frombits(math.Float64bits(0.7) + r.Uint64N(40))
		},
		"saturated": func(r *rand.Rand) float64 { return dist.Logistic(25 * r.NormFloat64()) },
		"extreme": func(r *rand.Rand) float64 {
			return []float64{
				math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 5e-324, -math.MaxFloat64, math.MaxFloat64,
			}[r.IntN(7)]
		},
	}
}

func TestAreaIsTheRankStatistic(t *testing.T) {
	var ranker Ranker
	for name, draw := range awkward() {
		for _, n := range []int{2, 3, 10, 100, 700, 2500} {
			random, s := seed.New(n, name), data.Scores{}
			for i := range n {
				s.Value = append(s.Value, draw(random))
				s.Truth = append(s.Truth, one(i%3 == 1))
			}
			c, want := must(New(s, Options{})), pairwiseArea(s)
			near(t, name, c.AUC, want, 0)
			near(t, name+", bare", ranker.AUC(s.Value, s.Truth), want, 0)
			near(t, name+", under the points", must(c.Partial(0, 0.37))+must(c.Partial(0.37, 1)), want, 1e-12)
			if !(c.Low >= 0 && c.Low <= c.AUC && c.AUC <= c.High && c.High <= 1 && c.Low < c.High) {
				t.Errorf("%s: %v", name, c)
			}
			for i, point := range c.pointOfRows() {
				if c.Threshold[point] != s.Value[i] {
					t.Fatalf("%s: row %d with score %v is put at threshold %v", name, i, s.Value[i], c.Threshold[point])
				}
			}
		}
	}
}

func TestRankerAllocatesNothingAndPassesNaNOn(t *testing.T) {
	s := binormalScores(seed.New(1, "ranker"), 200, 1, 1)
	var ranker Ranker
	if n := testing.AllocsPerRun(5, func() { ranker.AUC(s.Value, s.Truth) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	for _, row := range []int{7, 307} {
		values := slices.Clone(s.Value)
		values[row] = math.NaN()
		if !math.IsNaN(ranker.AUC(values, s.Truth)) {
			t.Errorf("a NaN in row %d went unnoticed", row)
		}
	}
}

func TestBadScoresAreRefused(t *testing.T) {
	for want, s := range map[string]data.Scores{
		"row 2 is NaN":   {Value: []float64{1, math.NaN()}, Truth: []int{0, 1}},
		"only one class": {Value: []float64{1, 2}, Truth: []int{1, 1}},
		"no scores":      {},
		"but 1 labels":   {Value: []float64{1, 2}, Truth: []int{1}},
		"Versus":         {Value: []float64{1, 2, 3}, Truth: []int{0, 1, 2}},
	} {
		_, err := New(s, Options{})
		refused(t, err, want)
	}
	_, err := New(data.Scores{}, Options{Level: 95})
	refused(t, err, "such as 0.95")
	_, err = (*Curve)(nil).Sensitivity(0.9)
	refused(t, err, "empty")
}

// On noise the variance is Mann and Whitney's (n + m + 1) / 12nm.
func TestManyCasesDoNotOverflow(t *testing.T) {
	const n = 150_000
	c := must(New(binormalScores(seed.New(1, "many"), n, 0, 1), Options{}))
	near(t, "variance ratio", c.SE*c.SE/((2*n+1)/(12.0*n*n)), 1, 0.001)
}

func TestWorseThanChanceIsNotFlipped(t *testing.T) {
	c := must(New(binormalScores(seed.New(1, "worse"), 500, -1, 1), Options{}))
	near(t, "AUC", c.AUC, dist.Normal(-1/math.Sqrt2), 4*c.SE)
	near(t, "binormal AUC", must(c.Binormal(t.Context())).AUC, c.AUC, 0.01)
	near(t, "proper AUC", must(c.Proper(t.Context())).AUC, 0.5, 0.02)
}

func TestAPerfectCurveHasAnInterval(t *testing.T) {
	c := rated([]int{20, 0}, []int{0, 20})
	for _, c := range []*Curve{
		c, must(New(c.sample.scores(), Options{Interval: "wald"})), must(c.Bootstrap(t.Context(), 100, 1)),
	} {
		if c.AUC != 1 || c.High != 1 || !(c.Low > 0.8 && c.Low < 0.99) || !(c.P > 0 && c.P < 1e-4) {
			t.Errorf("%v, p %v", c, c.P)
		}
	}
	if e := must(c.SensitivityInterval(t.Context(), 0.9, Resampling{})); !(e.Low < 0.9) {
		t.Errorf("%+v", e)
	}
}

// The expected value is Obuchowski's formula, written out over all pairs.
func TestClusteredVariance(t *testing.T) {
	const cases = 25
	random, s := seed.New(1, "clusters"), data.Scores{}
	var of []int
	for number := range cases {
		shared := random.NormFloat64()
		for range 1 + random.IntN(4) {
			class := random.IntN(2)
			s.Value = append(s.Value, math.Round(2*(shared+random.NormFloat64()+float64(class))))
			s.Truth = append(s.Truth, class)
			s.Case = append(s.Case, strconv.Itoa(number))
			of = append(of, number)
		}
	}
	c := must(New(s, Options{}))
	n, m := float64(c.Negatives), float64(c.Positives)
	var v10, v01, positives, negatives [cases]float64
	for i, x := range s.Value {
		negatives[of[i]] += float64(1 - s.Truth[i])
		positives[of[i]] += float64(s.Truth[i])
		for j, y := range s.Value {
			if s.Truth[i] == 0 && s.Truth[j] == 1 {
				v01[of[i]] += kernel(x, y) / m
				v10[of[j]] += kernel(x, y) / n
			}
		}
	}
	var s10, s01, s11, i10, i01 float64
	for k := range cases {
		p, q := v10[k]-positives[k]*c.AUC, v01[k]-negatives[k]*c.AUC
		s10 += p * p
		s01 += q * q
		s11 += p * q
		i10 += min(positives[k], 1)
		i01 += min(negatives[k], 1)
	}
	near(t, "variance", c.SE*c.SE, i10/(i10-1)*s10/(m*m)+i01/(i01-1)*s01/(n*n)+2*cases/(cases-1.0)*s11/(m*n), 1e-15)
	if c.Cases != cases || c.Rows != s.Len() {
		t.Error(c)
	}
}

func TestCutoffsAndOperatingPoints(t *testing.T) {
	c := rated([]int{33, 6, 6, 11, 2}, []int{3, 2, 2, 11, 33})
	for rule, want := range map[Cutoff]float64{
		{}: 3, {Specificity: 0.9}: 4, {Specificity: 0.6}: 2, {Sensitivity: 0.9}: 2, {MissCost: 100}: 0,
		{Prevalence: 0.001}: math.Inf(1),
	} {
		if got := must(c.Cutoff(rule)); got != want {
			t.Errorf("%+v chose %v, want %v", rule, got, want)
		}
	}
	_, err := c.Cutoff(Cutoff{Specificity: 0.99})
	refused(t, err, "no threshold")
	if p := must(c.At(3)); fmt.Sprint(p.TP, p.FP, p.TN, p.FN) != "44 13 45 7" || p.PPV != 44.0/57 {
		t.Errorf("%+v", p)
	}
	// Newcombe, Statistics in Medicine 17:857, gives 0.2553 to 0.3662 for 81 of 263.
	p := must(rated([]int{5, 5}, []int{182, 81}).At(1))
	near(t, "low", p.SensitivityLow, 0.2553, 5e-5)
	near(t, "high", p.SensitivityHigh, 0.3662, 5e-5)
	// By hand: half the recall at precision 1, and half at 2/3.
	four := curveOf([]float64{0.1, 0.4, 0.35, 0.8}, []float64{0, 0, 1, 1})
	near(t, "average precision", must(four.PrecisionRecall()).AveragePrecision, 5.0/6, 1e-15)
}

func TestVolumeCountsTriples(t *testing.T) {
	random, s := seed.New(1, "triples"), data.Scores{}
	for i := range 45 {
		class := min(i%4, 2)
		s.Value = append(s.Value, math.Round(float64(class)+random.NormFloat64()))
		s.Truth = append(s.Truth, class)
	}
	var sum, triples float64
	for i, x := range s.Value {
		for j, y := range s.Value {
			for k, z := range s.Value {
				if s.Truth[i] == 0 && s.Truth[j] == 1 && s.Truth[k] == 2 {
					sum, triples = sum+kernel(x, y)*kernel(y, z)-float64(one(x == y && y == z))/12, triples+1
				}
			}
		}
	}
	byOrder := must(Volume(t.Context(), s, Options{}))
	near(t, "volume", byOrder.Volume, sum/triples, 1e-14)
	wald := must(Volume(t.Context(), s, Options{Interval: "wald"}))
	near(t, "Wald's limit", wald.Low, byOrder.Volume-1.959964*byOrder.SE, 1e-6)
	// For normals of one spread, the likeliest assignment is the order.
	for _, x := range s.Value {
		s.Posterior = append(s.Posterior, []float64{dist.Density(x), dist.Density(x - 1), dist.Density(x - 2)})
	}
	byLikelihood := must(Volume(t.Context(), s, Options{}))
	near(t, "volume from posteriors", byLikelihood.Volume, byOrder.Volume, 1e-14)
	near(t, "its error", byLikelihood.SE, byOrder.SE, 1e-14)
	s.Value = slices.Repeat(s.Value, 100)
	s.Truth = slices.Repeat(s.Truth, 100)
	s.Posterior = slices.Repeat(s.Posterior, 100)
	near(t, "volume from sampled triples", must(Volume(t.Context(), s, Options{})).Volume, byOrder.Volume, 1e-3)
}

// Each limit may miss in 2.5% of samples. Near 1 the lower one is held back, and misses less.
func TestIntervalsCoverNearOne(t *testing.T) {
	const runs = 4000
	for _, m := range []struct {
		cases   int
		area, b float64
	}{{100, 0.98, 1}, {100, 0.98, 0.5}, {45, 0.95, 0.5}} {
		random := seed.New(1, "cover")
		var tooLow, tooHigh float64
		for range runs {
			s := binormalScores(random, m.cases, dist.NormalQuantile(m.area)*math.Hypot(1, m.b), m.b)
			c := must(New(s, Options{}))
			tooLow += float64(one(c.High < m.area)) / runs
			tooHigh += float64(one(c.Low > m.area)) / runs
		}
		near(t, fmt.Sprint("misses of the upper limit at ", m), tooLow, 0.025, 0.01)
		if tooHigh > 0.035 {
			t.Errorf("at %v, the lower limit is too high in %v of samples", m, tooHigh)
		}
	}
}

// One positive ranked below every negative is the worst case for a logit test.
func TestPIsTinyNearOneAndAgreesWithTheInterval(t *testing.T) {
	previous := 1.0
	for _, n := range []int{20, 50, 200} {
		c := rated([]int{0, n, 0}, []int{1, 0, n - 1})
		if !(c.P < previous/1000) {
			t.Errorf("%d cases a class give p %v", n, c.P)
		}
		previous = c.P
	}
	random := seed.New(1, "agree")
	for range 2000 {
		c := must(New(binormalScores(random, 3+random.IntN(20), 2*random.NormFloat64(), 1), Options{}))
		if (c.P < 0.05) != (c.Low > 0.5 || c.High < 0.5) {
			t.Fatalf("%v has p %v", c, c.P)
		}
	}
}
