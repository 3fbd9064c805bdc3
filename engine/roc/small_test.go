package roc

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Two of the C(2n, n) orders separate the classes, as R's wilcox.test counts.
func TestSeparatedCasesHaveTheExactP(t *testing.T) {
	for n, want := range map[int]float64{1: 1, 2: 2.0 / 6, 3: 0.1, 4: 2.0 / 70} {
		ones, zeros := slices.Repeat([]int{1}, n), make([]int, n)
		low, high := slices.Concat(ones, zeros), slices.Concat(zeros, ones)
		perfect := rated(low, high)
		repeated := perfect.sample.scores().Subset(slices.Repeat(perfect.sample.row, 10))
		for _, row := range repeated.Row {
			repeated.Case = append(repeated.Case, strconv.Itoa(row))
		}
		for _, c := range []*Curve{
			perfect, rated(high, low), must(perfect.Binormal(t.Context())), must(New(repeated, Options{})),
		} {
			near(t, fmt.Sprint("p of ", c), c.P, want, 1e-12)
			if covers := c.Low < 0.5 && c.High > 0.5; covers != (want > 0.05) {
				t.Errorf("%v has p %v", c, c.P)
			}
		}
	}
	// One negative and one positive are in order with a chance equal to the area.
	near(t, "exact limit", rated([]int{1, 0}, []int{0, 1}).Low, 0.025, 1e-6)
	near(t, "exact limit at its own p", separationLimit([2]int{3, 5}, 1.0/56), 0.5, 1e-6)
}

func TestRankSumPCountsEveryShuffle(t *testing.T) {
	random := seed.New(1, "shuffles")
	for range 200 {
		rows, levels := 2+random.IntN(9), 1+random.IntN(12)
		s := data.Scores{Truth: make([]int, rows)}
		for range rows {
			s.Value = append(s.Value, float64(random.IntN(levels)))
		}
		label := func(mask uint) data.Scores {
			for i := range s.Truth {
				s.Truth[i] = int(mask >> i & 1)
			}
			return s
		}
		observed := 1 + random.UintN(1<<rows-2)
		c := must(New(label(observed), Options{}))
		far := 0
		all := 0
		for mask := range uint(1 << rows) {
			if bits.OnesCount(mask) == c.Positives {
				far, all = far+one(math.Abs(pairwiseArea(label(mask))-0.5) >= math.Abs(c.AUC-0.5)-1e-12), all+1
			}
		}
		near(t, fmt.Sprint(s.Value, observed), c.rankSumP(), float64(far)/float64(all), 1e-12)
	}
	// These are too many to count. R gives the first by Yates's chi-squared times
	// (N - 1) / N, and the second by wilcox.test.
	near(t, "two scores", rated([]int{1800, 200}, []int{20, 0}).rankSumP(), 0.2655284831, 1e-9)
	negatives := slices.Concat(slices.Repeat([]int{1}, 14), slices.Repeat([]int{0, 1}, 5), make([]int, 14))
	positives := slices.Clone(negatives)
	slices.Reverse(positives)
	near(t, "no ties", rated(negatives, positives).rankSumP(), 0.0000014564, 1e-10)
}

// A sign that a tenth of negatives have is absent from ten positives in 35% of
// samples, and Clopper and Pearson allow it a share of 0.31 among them.
func TestARareSignIsNotWorseThanChance(t *testing.T) {
	c := rated([]int{180, 20}, []int{10, 0})
	for _, c := range []*Curve{c, must(c.Bootstrap(t.Context(), 200, 1))} {
		if c.P < 0.35 || c.High < 0.59 {
			t.Errorf("%v has p %v", c, c.P)
		}
	}
}

// One flagged positive puts the only point on the left edge. Fisher's exact p is 1.
func TestADegenerateFitIsNoSurerThanItsPoints(t *testing.T) {
	c := rated([]int{50, 0}, []int{49, 1})
	for _, fit := range []*Curve{
		must(c.Binormal(t.Context())), must(c.Proper(t.Context())),
		must(FitPoints(t.Context(), []float64{0}, []float64{0.02}, 50, 50)),
	} {
		if fit.P != 1 || fit.Low > 0.5 {
			t.Errorf("%v has p %v", fit, fit.P)
		}
	}
	_, err := FitPoints(t.Context(), []float64{0.95, 0.8, 0.5}, []float64{0.5, 0.75, 0.9}, 200, 100)
	refused(t, err, "specificities")
}

func drawn(random *rand.Rand, cases [2]int, area float64) *Curve {
	var s data.Scores
	for i := range cases[0] + cases[1] {
		class := one(i >= cases[0])
		s.Value = append(s.Value, random.NormFloat64()+float64(class)*math.Sqrt2*dist.NormalQuantile(area))
		s.Truth = append(s.Truth, class)
	}
	return must(New(s, Options{}))
}

func TestSmallSamplesHoldTheLevel(t *testing.T) {
	const runs = 1000
	var random *rand.Rand
	for _, cases := range [][2]int{{3, 3}, {8, 8}, {15, 15}, {50, 2}, {50, 3}, {50, 5}} {
		versus := func(area float64, others [2]int, options Comparison) func() float64 {
			return func() float64 {
				return must(Compare(t.Context(), drawn(random, cases, area), drawn(random, others, area), options)).P
			}
		}
		for name, p := range map[string]func() float64{
			"against chance":         func() float64 { return drawn(random, cases, 0.5).P },
			"paired":                 versus(0.7, cases, Comparison{Pairing: "paired"}),
			"against a large sample": versus(0.9, [2]int{150, 150}, Comparison{Pairing: "unpaired"}),
		} {
			random = seed.New(1, name)
			rejected := 0
			for range runs {
				rejected += one(p() < 0.05)
			}
			if float64(rejected) > 0.05*runs+3*math.Sqrt(0.05*0.95*runs) {
				t.Errorf("%v cases, %s: %d of %d rejected", cases, name, rejected, runs)
			}
		}
	}
}

func TestOneCaseInAClassGivesNoComparison(t *testing.T) {
	random := seed.New(1, "lone")
	a, b := drawn(random, [2]int{60, 1}, 0.9), drawn(random, [2]int{60, 1}, 0.5)
	for _, pairing := range []string{"paired", "unpaired"} {
		for _, method := range []string{"delong", "bootstrap"} {
			d := must(Compare(t.Context(), a, b, Comparison{Pairing: pairing, Method: method, Count: 100}))
			if !math.IsNaN(d.P) {
				t.Errorf("%+v", d)
			}
		}
	}
}

// With 50 negatives, the threshold for a specificity of 0.99 lies above them all in 61% of samples.
func TestIntervalsCoverBeyondTheLastNegative(t *testing.T) {
	const runs = 100
	random, exact := seed.New(1, "beyond"), must(BinormalCurve(math.Sqrt2*dist.NormalQuantile(0.9), 1))
	ctx := t.Context()
	options := Resampling{Count: 100}
	missed := 0
	for range runs {
		c := drawn(random, [2]int{50, 50}, 0.9)
		missed += one(must(c.SensitivityInterval(ctx, 0.99, options)).Low > must(exact.Sensitivity(0.99)) ||
			must(c.SpecificityInterval(ctx, 0.99, options)).Low > must(exact.Specificity(0.99)) ||
			must(c.PartialInterval(ctx, 0, 0.01, options)).Low > must(exact.Partial(0, 0.01)) ||
			must(c.PartialTPFInterval(ctx, 0.99, 1, options)).Low > must(exact.PartialTPF(0.99, 1)) ||
			must(c.Bootstrap(ctx, 100, 1)).Band.Low[1] > must(exact.Sensitivity(0.99)))
	}
	if missed > runs/20 {
		t.Errorf("a lower limit was too high in %d of %d samples", missed, runs)
	}
}
