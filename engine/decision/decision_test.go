package decision

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// byDefinition is the net benefit in terms of sensitivity, specificity and prevalence.
func byDefinition(s data.Scores, threshold, prevalence float64) float64 {
	var treated, rows [2]float64
	for i, class := range s.Truth {
		rows[class]++
		if s.Value[i] >= threshold {
			treated[class]++
		}
	}
	if prevalence == 0 {
		prevalence = rows[1] / (rows[0] + rows[1])
	}
	return prevalence*treated[1]/rows[1] - (1-prevalence)*treated[0]/rows[0]*threshold/(1-threshold)
}

func TestBenefitsFollowTheirDefinition(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		truth := append(rapid.SliceOfN(rapid.IntRange(0, 1), 0, 40).Draw(t, "truth"), 0, 1)
		chance := rapid.OneOf(rapid.Float64Range(0, 1), rapid.SampledFrom([]float64{0, 0.25, 1}))
		scores := make([]data.Scores, 2)
		for k := range scores {
			values := rapid.SliceOfN(chance, len(truth), len(truth)).Draw(t, "chances")
			scores[k] = data.Scores{Truth: truth, Value: values}
		}
		for i := range len(truth) * rapid.IntRange(0, 1).Draw(t, "clustered") {
			scores[1].Case = append(scores[1].Case, strconv.Itoa(i*2/3))
		}
		prevalence := rapid.SampledFrom([]float64{0, 0.01}).Draw(t, "prevalence")
		c := must(New(t.Context(), scores, Options{Thresholds: []float64{0.6, 0, 0.25}, Prevalence: prevalence}))
		everyone := data.Scores{Truth: truth, Value: slices.Repeat([]float64{1}, len(truth))}
		for k, threshold := range c.Thresholds {
			first := byDefinition(scores[0], threshold, prevalence)
			for j, s := range append(c.Models, c.TreatAll) {
				want := byDefinition([]data.Scores{scores[0], scores[1], everyone}[j], threshold, prevalence)
				miss := math.Abs(s.NetBenefit[k]-want) + math.Abs(must(c.NetBenefit(threshold))-first)
				if j > 0 {
					miss += math.Abs(s.Gain[k] - (first - want))
				}
				if !(miss < 1e-12) || len(truth) > 3 && !(s.Low[k] <= s.NetBenefit[k] && s.NetBenefit[k] <= s.High[k]) {
					t.Fatalf("at %v, %+v; want %v", threshold, s, want)
				}
			}
		}
	})
}

// uniform has calibrated probabilities that are even between 0 and 1, and the same on a case's rows.
func uniform(random *rand.Rand, cases, rows int) (s data.Scores) {
	for number := range cases {
		p, class := random.Float64(), 0
		if random.Float64() < p {
			class = 1
		}
		for range rows {
			s.Value = append(s.Value, p)
			s.Truth = append(s.Truth, class)
			s.Case = append(s.Case, strconv.Itoa(number))
		}
	}
	return s
}

// The net benefit of such probabilities at t is (1-t)/2, and that of treating all is (1/2-t)/(1-t).
func TestBandsCoverWithSeveralRowsPerCase(t *testing.T) {
	const runs = 400
	random, thresholds := seed.New(1, "decision"), []float64{0.1, 0.5, 0.9}
	var missed [3][2]int
	for range runs {
		c := must(New(t.Context(), []data.Scores{uniform(random, 80, 4)}, Options{Thresholds: thresholds}))
		for k, x := range thresholds {
			benefit := (1 - x) / 2
			if m := c.Models[0]; benefit < m.Low[k] || benefit > m.High[k] {
				missed[k][0]++
			}
			if gain := benefit - (0.5-x)/(1-x); gain < c.TreatAll.GainLow[k] || gain > c.TreatAll.GainHigh[k] {
				missed[k][1]++
			}
		}
	}
	for k, counts := range missed {
		if max(counts[0], counts[1]) > runs*83/1000 { // three standard errors above 5%
			t.Errorf("at %v, the bands missed in %v of %d runs", thresholds[k], counts, runs)
		}
	}
}

func TestSeenCasesAndOtherRows(t *testing.T) {
	random := seed.New(1, "refusals")
	s := uniform(random, 30, 1)
	curve := func(scores ...data.Scores) (*Curve, error) { return New(t.Context(), scores, Options{}) }
	if _, err := curve(s, uniform(random, 30, 1)); err == nil {
		t.Error("scores of other rows were accepted")
	}
	s.Seen = slices.Repeat([]bool{true}, s.Len())
	c := must(curve(s))
	before := must(c.NetBenefit(0.3))
	clear(s.Value)
	if label := must(must(c.Table()).Text("strategy"))[0]; !strings.Contains(label, "apparent") {
		t.Errorf("on seen cases, the strategy is %q", label)
	}
	if must(c.NetBenefit(0.3)) != before {
		t.Error("changing the scores changed the curve")
	}
	s.Seen[0] = false
	if _, err := curve(s); !errors.Is(err, data.ErrLeak) {
		t.Errorf("a mix gives the error %v", err)
	}
}

// Each model finds other positives, so a row that helps one cannot help the other.
func TestAGainsIntervalAllowsForModelsThatDisagreeBothWays(t *testing.T) {
	const repeats = 2000
	truth := slices.Repeat([]int{1, 1, 1, 1, 0}, repeats)
	first := data.Scores{Truth: truth, Value: slices.Repeat([]float64{1, 1, 0, 0, 0}, repeats)}
	second := data.Scores{Truth: truth, Value: slices.Repeat([]float64{0, 0, 1, 1, 0}, repeats)}
	m := must(New(t.Context(), []data.Scores{first, second}, Options{Thresholds: []float64{0.5}})).Models[1]
	// The rows' gains are 1, 1, -1, -1 and 0, with a variance of 0.8.
	want := 1.96 * math.Sqrt(0.8/float64(len(truth)))
	if got := (m.GainHigh[0] - m.GainLow[0]) / 2; math.Abs(got/want-1) > 0.01 {
		t.Errorf("the half-width is %v, want %v", got, want)
	}
}

func TestAtGivesTheTableOfOtherThresholds(t *testing.T) {
	scores := []data.Scores{uniform(seed.New(1, "table"), 100, 1)}
	table := must(must(New(t.Context(), scores, Options{})).At(t.Context(), 0.4, 0.125))
	all := must(New(t.Context(), scores, Options{Thresholds: []float64{0.4}})).TreatAll
	sharedtest.CheckRow(t, table, 3, map[string]float64{
		"threshold": 0.4, "net benefit": all.NetBenefit[0], "low": all.Low[0], "high": all.High[0],
		"gain": all.Gain[0], "gain low": all.GainLow[0], "gain high": all.GainHigh[0],
	})
}
