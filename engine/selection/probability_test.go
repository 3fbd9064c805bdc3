package selection

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// The values are the paper's Eq. 2 and 3, integrated from 0 to 1 by scipy's quad.
func TestOptimalProbabilityMatchesScipy(t *testing.T) {
	for _, c := range []struct {
		model        simulate.Features
		count, cases int
		want         float64
	}{
		{simulate.Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 4, 200, 0.311223458822},
		{simulate.Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 4, 1000, 0.99827480828},
		{simulate.Features{Total: 100, Good: 10, AzGood: 0.7, AzRest: 0.6}, 4, 100, 0.27033376316},
		{simulate.Features{Total: 15, Good: 5, AzGood: 0.8, AzRest: 0.7}, 2, 100, 0.855693793552},
		{simulate.Features{Total: 1000, Good: 4, AzGood: 0.8, AzRest: 0.7}, 4, 500, 0.621088236137},
		// With equal areas every subset is as likely as another, and with no poor feature all are optimal.
		{simulate.Features{Total: 10, Good: 3, AzGood: 0.6, AzRest: 0.6}, 3, 50, 1.0 / 120},
		{simulate.Features{Total: 2000, Good: 2000, AzGood: 0.9}, 700, 20, 1},
		{simulate.Features{Total: 5, Good: 2, AzGood: 0.6, AzRest: 0.9}, 2, 100000, 0},
	} {
		if got := must(OptimalProbability(t.Context(), c.model, c.count, c.cases)); !(math.Abs(got-c.want) < 1e-9) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if got := must(AreaSD(0.7, 160, 40)); math.Abs(got-0.04976322614612711) > 1e-15 {
		t.Errorf("the standard deviation is %v", got)
	}
}

func TestGeneralProbabilityMatchesSimulation(t *testing.T) {
	const draws = 200_000
	areas := []float64{0.75, 0.7, 0.7, 0.68, 0.6, 0.6}
	r := rand.New(rand.NewPCG(1, 2))
	hits := 0.0
	measured := make([]float64, len(areas))
	for range draws {
		for j, area := range areas {
			measured[j] = area + r.NormFloat64()*must(AreaSD(area, 90, 30))
		}
		if slices.Min(measured[:3]) > slices.Max(measured[3:]) {
			hits++
		}
	}
	got := must(Probability(t.Context(), areas[:3], areas[3:], 90, 30))
	if math.Abs(got-hits/draws) > 4*0.5/math.Sqrt(draws) {
		t.Errorf("the probability is %v, and simulation gives %v", got, hits/draws)
	}
}

func TestBiasExperiment(t *testing.T) {
	model := simulate.Features{Total: 30, Good: 4, AzGood: 0.68, AzRest: 0.6}
	b := must(MeasureBias(t.Context(), model, 4, 200, Experiment{Trials: 1500, TestCases: 200}))
	// Four independent deviates of 0.4677 merge to twice that.
	if math.Abs(b.Ideal-0.8252) > 1e-4 || b.Train < b.Ideal || b.Test > b.Ideal-0.02 {
		t.Errorf("got %+v", b)
	}
	want := must(OptimalProbability(t.Context(), model, 4, 200))
	if math.Abs(b.Optimal-want) > 4*math.Sqrt(want*(1-want)/1500) {
		t.Errorf("%v of the trials were optimal, but Eq. 3 gives %v", b.Optimal, want)
	}
	total := sum(b.Frequency)
	if math.Abs(total-4) > 1e-9 || slices.Min(b.Frequency[:4]) < 5*slices.Max(b.Frequency[4:]) {
		t.Errorf("the frequencies are %v", b.Frequency)
	}
}

// Some pair of features is the best, however unlike their spreads are.
func TestTheProbabilitiesOfAllSubsetsAddUpToOne(t *testing.T) {
	random := seed.New(1, "subsets")
	for range 40 {
		areas := make([]float64, 5)
		for j := range areas {
			areas[j] = 1 - math.Pow(10, -0.3-5*math.Pow(random.Float64(), 3))
		}
		normal := 2 + random.IntN(300)
		abnormal := 2 + random.IntN(30)
		total := 0.0
		for j := range areas {
			for i := range j {
				others := slices.Concat(areas[:i], areas[i+1:j], areas[j+1:])
				p, err := Probability(t.Context(), []float64{areas[i], areas[j]}, others, normal, abnormal)
				if err != nil {
					t.Fatal(err)
				}
				total += p
			}
		}
		if math.Abs(total-1) > 1e-9 {
			t.Errorf("areas %v on %d and %d cases: the probabilities add up to %v", areas, normal, abnormal, total)
		}
	}
}
