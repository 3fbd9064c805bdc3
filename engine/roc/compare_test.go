package roc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// twoReadings returns correlated scores of the same rows, the first the better.
func twoReadings(seedValue, n int) (first, second data.Scores) {
	random := seed.New(seedValue, "readings")
	first = binormalScores(random, n, 1.4, 1)
	second = first
	second.Value = nil
	for _, x := range first.Value {
		second.Value = append(second.Value, x+0.8*random.NormFloat64())
	}
	return first, second
}

func TestPairingFollowsIdentity(t *testing.T) {
	first, second := twoReadings(1, 40)
	want := must(Compare(t.Context(), must(New(first, Options{})), must(New(second, Options{})), Comparison{}))
	every := func(step, from int) (rows []int) {
		for i := from; i < 80; i += step {
			rows = append(rows, i)
		}
		return rows
	}
	shuffled := second.Subset(seed.New(1, "order").Perm(80))
	with := func(s data.Scores, source string, offset int, named bool) data.Scores {
		s.Source, s.Row = source, slices.Clone(s.Row)
		for i, row := range s.Row {
			s.Row[i] += offset
			if named {
				s.Case = append(s.Case, strconv.Itoa(row))
			}
		}
		return s
	}
	alternating := second
	alternating.Truth = slices.Repeat([]int{0, 1}, 40)
	flipped := second
	flipped.Truth = append([]int{1}, second.Truth[1:]...)
	for name, test := range map[string]struct {
		a, b            data.Scores
		option, outcome string
	}{
		"reordered rows":    {first, shuffled, "", "same"},
		"cases of one file": {with(first, "f", 0, true), with(shuffled, "f", 80, true), "", "same"},
		"disjoint rows": {
			first.Subset(every(2, 0)), second.Subset(every(2, 1)), "", "unpaired",
		},
		"equal length, two files": {first, with(second, "other", 0, false), "", "unpaired"},
		"two files, same truths": {
			with(shuffled, "f", 0, false), with(shuffled, "g", 0, false), "", "agree row for row",
		},
		"two files, alternating": {with(alternating, "f", 0, false), with(alternating, "g", 0, false), "", "unpaired"},
		"two files, same names":  {with(first, "f", 0, true), with(shuffled, "g", 0, true), "", "share Case names"},
		"two files, told":        {with(first, "f", 0, true), with(shuffled, "g", 0, true), "paired", "same"},
		"overlap":                {first, second.Subset(every(2, 0)), "", "overlap in part"},
		"overlap, told":          {first, second.Subset(every(2, 0)), "paired", "paired"},
		"unknown":                {with(first, "", 0, false), second, "", "do not say"},
		"built": {
			with(first, data.Built+"a", 0, false), with(second, data.Built+"b", 0, false), "", "do not say",
		},
		"unknown, told":         {with(first, "", 0, false), second, "paired", "same"},
		"unknown and reordered": {with(first, "", 0, false), shuffled, "paired", "different truth"},
		"other truth":           {first, flipped, "", "different truth"},
		"overruled":             {first, second, "unpaired", "unpaired"},
	} {
		first, second := must(New(test.a, Options{})), must(New(test.b, Options{}))
		d, err := Compare(t.Context(), first, second, Comparison{Pairing: test.option})
		got := fmt.Sprint(err)
		switch {
		case err != nil:
		case !d.Paired:
			got = "unpaired"
		case math.Abs(d.Z-want.Z) < 1e-12:
			got = "same"
		default:
			got = "paired"
		}
		if got != test.outcome &&
			(err == nil || !strings.Contains(test.outcome, " ") || !strings.Contains(got, test.outcome)) {
			t.Errorf("%s: got %s, want %s", name, got, test.outcome)
		}
	}
}

func TestMethodsAgreeAndUseTheSameTail(t *testing.T) {
	first, second := twoReadings(2, 300)
	a, b := must(New(first, Options{})), must(New(second, Options{}))
	for _, pairing := range []string{"paired", "unpaired"} {
		reference := must(Compare(t.Context(), a, b, Comparison{Pairing: pairing}))
		for _, method := range []string{"delong", "bootstrap", "binormal"} {
			test := func(side string) *Difference {
				return must(Compare(t.Context(), a, b, Comparison{
					Pairing: pairing, Method: method, Alternative: side, Count: 1000,
				}))
			}
			both := test("")
			above := test("greater")
			below := test("less")
			near(t, pairing+" "+method+" SE ratio", both.SE/reference.SE, 1, 0.1)
			near(t, "greater", above.P, both.P/2, 1e-12)
			near(t, "less", below.P, 1-both.P/2, 1e-12)
		}
		properA, properB := must(a.Proper(t.Context())), must(b.Proper(t.Context()))
		fits := must(Compare(t.Context(), properA, properB, Comparison{Pairing: pairing}))
		near(t, "SE ratio of proper fits", fits.SE/reference.SE, 1, 0.1)
	}
	// At a margin equal to the interval's end, the one-sided p is half of 5%.
	margin := -must(Compare(t.Context(), b, a, Comparison{})).Low
	near(t, "non-inferiority", must(Compare(t.Context(), b, a, Comparison{Margin: margin})).P, 0.025, 1e-12)
}

func TestNoVarianceGivesNoBogusP(t *testing.T) {
	first, _ := twoReadings(3, 50)
	c := must(New(first, Options{}))
	for _, options := range []Comparison{
		{}, {Method: "bootstrap"}, {Method: "binormal"}, {Specificity: 0.9}, {Alternative: "less"},
	} {
		if d := must(Compare(t.Context(), c, c, options)); d.P != 1 || d.Difference != 0 || d.Notes == nil {
			t.Errorf("%+v gave %+v", options, d)
		}
	}
	perfect, constant := rated([]int{9, 0}, []int{0, 9}), rated([]int{9}, []int{9})
	for _, d := range []*Difference{
		must(Compare(t.Context(), perfect, constant, Comparison{})),
		must(Compare(t.Context(), c, c, Comparison{Margin: 0.1})),
	} {
		if !math.IsNaN(d.P) {
			t.Errorf("%+v", d)
		}
	}
}

func TestBootstrapAgreesWithDeLongOnAnyNumberOfWorkers(t *testing.T) {
	s, _ := twoReadings(4, 200)
	clustered := s.Subset(slices.Repeat(s.Row, 3))
	for _, row := range clustered.Row {
		clustered.Case = append(clustered.Case, strconv.Itoa(row))
	}
	plain := must(New(s, Options{}))
	for _, c := range []*Curve{plain, must(New(clustered, Options{}))} {
		b := must(c.Bootstrap(parallel.WithWorkers(t.Context(), 1), 2000, 1))
		near(t, "SE ratio", b.SE/plain.SE, 1, 0.06)
		near(t, "low", b.Low, plain.Low, plain.SE/4)
		near(t, "high", b.High, plain.High, plain.SE/4)
		again := must(c.Bootstrap(parallel.WithWorkers(t.Context(), 3), 2000, 1))
		if again.Low != b.Low || !slices.Equal(again.Band.High, b.Band.High) {
			t.Error("the result depends on the workers")
		}
		for i, fpf := range b.Band.FPF {
			if tpf := must(c.Sensitivity(1 - fpf)); tpf < b.Band.Low[i] || tpf > b.Band.High[i] {
				t.Errorf("the band misses the curve at FPF %v", fpf)
			}
		}
	}
}

func TestJackknifeLeavesEachCaseOut(t *testing.T) {
	s, _ := twoReadings(5, 15)
	for _, partial := range [][]float64{nil, {0, 0.3}} {
		j := must(must(New(s, Options{})).Jackknife(t.Context(), Comparison{Partial: partial}))
		for i, got := range j.Without {
			c := must(New(s.Subset(slices.Delete(slices.Clone(s.Row), i, i+1)), Options{}))
			if partial != nil {
				c.AUC = must(c.Partial(0, 0.3))
			}
			near(t, "area", got, c.AUC, 1e-14)
		}
	}
}

// The rows come from a bivariate binormal model, so the joint fit must find its
// parameters, and its covariance must agree with the sandwich of the two separate fits.
func TestJointFitRecoversItsModel(t *testing.T) {
	const n, rho = 4000, 0.7
	random := seed.New(1, "joint")
	first := binormalScores(random, n, 1, 1)
	second := first
	second.Value = nil
	for i, x := range first.Value {
		class := float64(first.Truth[i])
		y := rho*(x-class) + math.Sqrt(1-rho*rho)*random.NormFloat64()
		first.Value[i] = math.Round(2 * x)
		second.Value = append(second.Value, math.Round((y+1.5*class)/(1-0.4*class)))
	}
	curves := [2]*Curve{must(New(first, Options{})), must(New(second, Options{}))}
	j, start, _, err := newJoint(t.Context(), curves)
	if err != nil {
		t.Fatal(err)
	}
	x, covariance, err := j.maximise(t.Context(), start)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{1, 1, 1.5, 0.6, math.Atanh(rho), math.Atanh(rho)} {
		near(t, fmt.Sprint("parameter ", i), x[i], want, 3.5*math.Sqrt(covariance.At(i, i)))
	}
	jointly := must(Compare(t.Context(), curves[0], curves[1], Comparison{Method: "binormal"}))
	fitA, fitB := must(curves[0].Binormal(t.Context())), must(curves[1].Binormal(t.Context()))
	apart := must(Compare(t.Context(), fitA, fitB, Comparison{}))
	near(t, "ratio of errors", jointly.SE/apart.SE, 1, 0.05)
	near(t, "p of equal curves", jointly.PCurve, 0, 1e-12)
}
