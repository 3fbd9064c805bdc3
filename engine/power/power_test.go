package power

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pROC 1.19.1 gives 12.8 positives and a power of 0.98975, with 1.414 for the root of 2.
func TestOneCurveAgreesWithPROC(t *testing.T) {
	p := must(SampleSize(Design{AUC: 0.8, Power: 0.9, Ratio: 2, Variance: "obuchowski"}))
	if p.Positives != 13 || p.Negatives != 26 {
		t.Errorf("%+v", p)
	}
	p = must(Of(Design{AUC: 0.73, Cases: 113, Ratio: 72.0 / 41, Variance: "obuchowski"}))
	if math.Abs(p.Power-0.98975) > 1e-4 {
		t.Errorf("%+v", p)
	}
}

// pROC 1.19.1 gives these positives for uncorrelated binormal curves, the lower one
// first. Its variance is 0.5% larger, since it does not round Obuchowski's 0.0099.
func TestTwoCurvesAgreeWithPROCInEitherOrder(t *testing.T) {
	for want, d := range map[float64]Design{
		203.5892: {AUC: 0.75, Second: 0.85}, 76.92972: {AUC: 0.8, Second: 0.95, Ratio: 2, Power: 0.9},
	} {
		for range 2 {
			if p := must(SampleSize(d)); p.Positives != int(math.Ceil(want/1.005)) {
				t.Errorf("%+v gave %+v, want %v positives", d, p, want)
			}
			d.AUC, d.Second = d.Second, d.AUC
		}
	}
}

// achieved is the share of simulated studies of a planned size that find their effect.
// Paired scores are correlated by rho, and the curves have the given binormal slope.
func achieved(t *testing.T, d Design, plan *Plan, rho, slope float64) (share float64) {
	random := seed.New(1, "power")
	score := func(x float64, class int, area float64) float64 {
		if class == 0 {
			return x
		}
		return (x + math.Hypot(1, slope)*dist.NormalQuantile(area)) / slope
	}
	for range runs {
		first, second := data.Scores{}, data.Scores{}
		for i := range plan.Cases {
			class, x := min(i/plan.Negatives, 1), random.NormFloat64()
			first.Truth = append(first.Truth, class)
			first.Value = append(first.Value, score(x, class, d.AUC))
			y := rho*x + math.Sqrt(1-rho*rho)*random.NormFloat64()
			second.Value = append(second.Value, score(y, class, cmp.Or(d.Second, 0.5)))
		}
		c := must(roc.New(first, roc.Options{}))
		found := c.Low > cmp.Or(d.Null, 0.5)
		second.Truth = first.Truth
		if d.Second != 0 {
			options := roc.Comparison{Pairing: map[bool]string{true: "paired", false: "unpaired"}[rho > 0]}
			gap := must(roc.Compare(t.Context(), c, must(roc.New(second, roc.Options{})), options))
			found = gap.Low > -d.Margin || d.Margin == 0 && gap.High < 0
		}
		if found {
			share += 1.0 / runs
		}
	}
	return share
}

const runs = 1000

// slack is three standard errors of a simulated power.
func slack() float64 { return 3 * math.Sqrt(0.8*0.2/runs) }

func TestPlannedPowerIsReached(t *testing.T) {
	for _, d := range []Design{
		{AUC: 0.7, B: 1},
		{AUC: 0.9, Null: 0.8, Ratio: 3, B: 0.5},
		{AUC: 0.85, Second: 0.75, Ratio: 2, B: 0.6},
		{AUC: 0.9, Second: 0.9, Margin: 0.1, B: 1},
	} {
		plan := must(SampleSize(d))
		if got := achieved(t, d, plan, 0, d.B); math.Abs(got-plan.Power) > slack() {
			t.Errorf("%+v rejected in %v of runs", plan, got)
		}
	}
}

// The sizes follow from Obuchowski's variance, with the quantiles 1.960 and 1.645.
func TestNonInferiorityIsOneSidedAtHalfTheUsualLevel(t *testing.T) {
	d := Design{AUC: 0.85, Second: 0.85, Correlation: 0.5, Margin: 0.05}
	if p := must(SampleSize(d)); p.Cases != 614 || p.Alpha != 0.025 || !p.OneSided {
		t.Errorf("%+v", p)
	}
	d.Alpha = 0.05
	if p := must(SampleSize(d)); p.Cases != 484 {
		t.Errorf("%+v", p)
	}
}

// Areas are a little less correlated than their scores.
func TestDefaultPlansAreLargeEnough(t *testing.T) {
	for _, d := range []Design{
		{AUC: 0.9}, {AUC: 0.95}, {AUC: 0.99}, {AUC: 0.8, Ratio: 4}, {AUC: 0.85, Null: 0.7, Ratio: 6},
		{AUC: 0.7, Second: 0.95}, {AUC: 0.8, Second: 0.95}, {AUC: 0.8, Second: 0.9, Correlation: 0.5},
	} {
		plan := must(SampleSize(d))
		for _, slope := range []float64{0.5, 1} {
			if got := achieved(t, d, plan, 1.2*d.Correlation, slope); got < plan.Power-slack() {
				t.Errorf("%+v at a slope of %v: %+v rejected in %v of runs", d, slope, plan, got)
			}
		}
	}
}

// The pilot is Van Dyke's study, and the figures are from RJafroc's chapter on sample sizes.
func TestReaderStudiesAgreeWithRJafroc(t *testing.T) {
	pilot := &mrmc.Study{
		Var: .0008022883, Cov1: .0003466137, Cov2: .0003440748, Cov3: .0002390284, MSTR: .00055103062,
		Difference: -.04380032,
		Cases:      114, Negatives: 69, Positives: 45, Readers: make([]string, 5),
		Treatments: make([]mrmc.Treatment, 2),
	}
	for readers, want := range map[int]int{4: 1089, 5: 344, 6: 251, 8: 188, 10: 163, 20: 126, 50: 109, 100: 103} {
		if p := must(SampleSize(Design{Pilot: pilot, Readers: readers})); p.Cases != want {
			t.Errorf("%+v, want %d cases", p, want)
		}
	}
	fixedCases := *pilot
	fixedCases.Fixed = mrmc.FixedCases
	for want, p := range map[float64]*Plan{
		0.5555789: must(Of(Design{Pilot: pilot, Readers: 6, Cases: 112})),
		0.8015625: must(Of(Design{Pilot: pilot, Readers: 10, Cases: 163})),
		0.9003501: must(SampleSize(Design{Pilot: pilot, Readers: 10, Power: 0.9})),
		0.8049666: must(SampleSize(Design{Pilot: &fixedCases, Readers: 10})),
	} {
		if math.Abs(p.Power-want) > 1e-6 {
			t.Errorf("%+v, want the power %v", p, want)
		}
	}
	// With fixed readers it has 0.8011167 at 133 cases, by an F test on 132 degrees of
	// freedom. Our test is chi-squared, for which R gives this power at the same noncentrality.
	pilot.Fixed = mrmc.FixedReaders
	if p := must(Of(Design{Pilot: pilot, Readers: 10, Cases: 133})); math.Abs(p.Power-0.8068194) > 1e-6 {
		t.Errorf("%+v", p)
	}
	pilot.Fixed = mrmc.FixedNone
	_, err := SampleSize(Design{Pilot: pilot, Readers: 2, Difference: 0.01})
	if !strings.Contains(fmt.Sprint(err), "more Readers") {
		t.Error(err)
	}
}

// The power is summed here over every count whose Wilson interval clears the goal.
func TestGoalsHaveTheirExactPower(t *testing.T) {
	exact := func(n int, expected, goal float64) (power float64) {
		for right := range n + 1 {
			if low, _ := dist.Wilson(float64(right)/float64(n), float64(n), dist.NormalQuantile(0.975)); low > goal {
				power += distuv.Binomial{N: float64(n), P: expected}.Prob(float64(right))
			}
		}
		return power
	}
	both := Design{Sensitivity: 0.9, SensitivityGoal: 0.8, Specificity: 0.85, SpecificityGoal: 0.78}
	for _, both.Ratio = range []float64{0, 9} {
		p := must(SampleSize(both))
		want := exact(p.Positives, 0.9, 0.8) * exact(p.Negatives, 0.85, 0.78)
		if math.Abs(p.Power-want) > 1e-9 || want < 0.8 {
			t.Errorf("%+v, want the power %v", p, want)
		}
	}
	p := must(SampleSize(Design{Sensitivity: 0.95, SensitivityGoal: 0.88}))
	for more := range 100 {
		if power := exact(p.Positives+more, 0.95, 0.88); power < 0.8 {
			t.Errorf("%+v, but %d more cases have a power of %v", p, more, power)
		}
	}
	if p.Negatives != 0 || exact(p.Positives-1, 0.95, 0.88) >= 0.8 {
		t.Errorf("%+v is not the smallest", p)
	}
}

func TestASplitPlotPlanReachesItsPower(t *testing.T) {
	const runs = 300
	ctx := t.Context()
	// The pilot is itself split-plot, and lacks some reads.
	model := mrmc.RoeMetz{AUC: []float64{0.88, 0.8}, Readers: 60, Negatives: 900, Positives: 900}
	model.Groups, model.Missing = 3, 0.1
	pilot := must(mrmc.Analyse(ctx, must(mrmc.Simulate(ctx, model, 1)), mrmc.Readers{}))
	plan := must(SampleSize(Design{Pilot: pilot, Readers: 12, Groups: 4, Difference: 0.08}))
	planned := mrmc.RoeMetz{AUC: model.AUC, Readers: 12, Negatives: plan.Negatives, Positives: plan.Positives}
	planned.Groups = 4
	found := 0.0
	for run := range runs {
		if must(mrmc.Analyse(ctx, must(mrmc.Simulate(ctx, planned, run)), mrmc.Readers{})).Low > 0 {
			found += 1.0 / runs
		}
	}
	if math.Abs(found-plan.Power) > 3*math.Sqrt(0.8*0.2/runs) || plan.Cases%4 != 0 {
		t.Errorf("%+v found the gain in %v of runs", plan, found)
	}
}
