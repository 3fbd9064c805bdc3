package power

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/engine/mrmc"
)

// The variance of the readers' mean is the mean of the covariances of all pairs of readers.
func TestTheVarianceOfASplitPlotFollowsFromItsCovariances(t *testing.T) {
	const readers, scale = 12, 0.5 // the study has twice the pilot's cases
	c := components{readers: 2e-4, own: 9e-4, shared: 3e-4}
	for _, groups := range []int{1, 3, 4} {
		fewer := scale * float64(groups) // the pilot's cases over those of one reader
		want := 0.0
		for a := range readers {
			for b := range readers {
				switch {
				case a == b:
					want += c.readers + fewer*c.own
				case a%groups == b%groups:
					want += fewer * c.shared
				}
			}
		}
		want /= readers * readers
		p := &planner{Plan: Plan{Readers: readers, Groups: groups}}
		if got := p.spreadOf(c, scale, mrmc.FixedNone).variance; math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%d groups: got %v, want %v", groups, got, want)
		}
	}
}

// The pilot has a sensitivity of 0.5 in 100 cases, and the study expects 0.9.
func TestAPilotsVariancesAreCarriedToTheExpectedSensitivity(t *testing.T) {
	const correlation, logitVariance = 0.4, 0.1
	pilot := &mrmc.Study{
		Treatments: []mrmc.Treatment{{Mean: 0.5}},
		Var:        0.25 / 100,
		Cov2:       correlation * 0.25 / 100,
		VarR:       logitVariance * 0.25 * 0.25,
	}
	got := must(componentsAt(pilot, 0.9))
	want := components{readers: logitVariance * 0.09 * 0.09, own: 0.09 / 100, shared: correlation * 0.09 / 100}
	if math.Abs(got.readers-want.readers)+math.Abs(got.own-want.own)+math.Abs(got.shared-want.shared) > 1e-15 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAPlanForReadersGoalsReachesItsPower(t *testing.T) {
	const runs = 300
	calls := mrmc.Readers{Threshold: 0.5}
	analyse := func(model mrmc.RoeMetz, seed int) *mrmc.Study {
		model.AUC = []float64{0.85}
		return must(mrmc.Analyse(t.Context(), must(mrmc.Simulate(t.Context(), model, seed)), calls))
	}
	pilot := analyse(mrmc.RoeMetz{Readers: 40, Negatives: 1000, Positives: 1000}, runs)
	expected := pilot.Sensitivity.Treatments[0].Mean
	design := Design{Pilot: pilot, Readers: 8, Sensitivity: expected, SensitivityGoal: expected - 0.12}
	plan := must(SampleSize(design))
	met := 0.0
	for run := range runs {
		study := analyse(mrmc.RoeMetz{Readers: 8, Negatives: 2, Positives: plan.Positives}, run)
		if study.Sensitivity.Treatments[0].Low > design.SensitivityGoal {
			met += 1.0 / runs
		}
	}
	if math.Abs(met-plan.Power) > 3*math.Sqrt(0.8*0.2/runs) {
		t.Errorf("%+v met its goal in %v of runs", plan, met)
	}
}
