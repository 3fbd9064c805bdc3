package calibration

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func agree(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The figures are those of R's glm, rms 8.1.1 (val.prob, and lrm with rcs) and sandwich 3.1.3 (vcovCL).
func TestAgreesWithR(t *testing.T) {
	masses := sharedtest.Masses(t)
	s := data.Scores{Truth: masses.Truth}
	for i, age := range masses.Numbers["age"] {
		s.Value = append(s.Value, dist.Logistic(-5+0.06*age+0.7*masses.Numbers["shape"][i]))
	}
	r := must(Assess(t.Context(), s, Options{}))
	z := dist.NormalQuantile(0.975)
	agree(t, "in the large", []float64{r.InTheLarge, (r.InTheLargeHigh - r.InTheLarge) / z}, -0.420348269, 0.0835150062)
	agree(t, "intercept", []float64{r.Intercept, r.InterceptLow, r.InterceptHigh}, -0.525218665, -0.715340893,
		-0.335096437)
	agree(t, "slope", []float64{r.Slope, r.SlopeLow, r.SlopeHigh}, 1.2317853, 1.06834868, 1.39522193)
	agree(t, "Brier and O/E", []float64{r.Brier, r.ObservedExpected}, 0.159780997, 0.870845388)
	three := func(curve []float64) []float64 { return []float64{curve[0], curve[50], curve[100]} }
	agree(t, "smooth", three(r.Smooth.Observed), 0.0168075647, 0.383691356, 0.962040196)
	agree(t, "its low", three(r.Smooth.Low), 0.00273022931, 0.318438839, 0.878231045)
	agree(t, "its high", three(r.Smooth.High), 0.0964492005, 0.453419646, 0.988895877)

	cbis := sharedtest.CBIS(t)
	s = data.Scores{Truth: cbis.Truth, Case: cbis.Case}
	for i, assessment := range cbis.Numbers["assessment"] {
		s.Value = append(s.Value, dist.Logistic(-3+0.8*assessment+0.1*cbis.Numbers["subtlety"][i]))
	}
	r = must(Assess(t.Context(), s, Options{}))
	quantile := dist.TQuantile(0.975, 690)
	agree(t, "slope by case", []float64{r.Slope, (r.SlopeHigh - r.Slope) / quantile}, 1.6340893, 0.238128433)
	agree(t, "in the large by case",
		[]float64{r.InTheLarge, (r.InTheLargeHigh - r.InTheLarge) / quantile}, -0.374125165, 0.0805684478)
}

func TestOverpredictionShowsInTheLarge(t *testing.T) {
	s := data.Scores{Value: slices.Repeat([]float64{0.114}, 1000), Truth: make([]int, 1000)}
	copy(s.Truth, slices.Repeat([]int{1}, 50))
	r := must(Assess(t.Context(), s, Options{}))
	agree(t, "figures", []float64{r.InTheLarge, r.ObservedExpected}, dist.Logit(0.05)-dist.Logit(0.114), 50.0/114)
	if !math.IsNaN(r.Slope) || r.InTheLargeHigh > 0 || r.ObservedExpectedHigh > 1 {
		t.Errorf("%+v", r)
	}
}

// drawn gives each case the same outcome and probability on several rows.
// The true log-odds are half the predicted ones.
func drawn(random *rand.Rand, cases, rows int) (s data.Scores) {
	for number := range cases {
		logOdds := 2.5 * random.NormFloat64()
		outcome := int(indicator(random.Float64() < dist.Logistic(logOdds/2)))
		for range rows {
			s.Value = append(s.Value, dist.Logistic(logOdds))
			s.Truth = append(s.Truth, outcome)
			s.Case = append(s.Case, strconv.Itoa(number))
		}
	}
	return s
}

func TestIntervalsCoverWithSeveralRowsPerCase(t *testing.T) {
	const runs = 300
	random, missed := seed.New(1, "calibration"), map[string]float64{}
	for range runs {
		r := must(Assess(t.Context(), drawn(random, 120, 4), Options{Bins: 2}))
		miss := func(figure string, low, truth, high float64) {
			missed[figure] += indicator(!(low <= truth && truth <= high))
		}
		miss("in the large", r.InTheLargeLow, 0, r.InTheLargeHigh)
		miss("O/E", r.ObservedExpectedLow, 1, r.ObservedExpectedHigh)
		miss("slope", r.SlopeLow, 0.5, r.SlopeHigh)
		miss("smooth", r.Smooth.Low[30], dist.Logistic(dist.Logit(r.Smooth.Predicted[30])/2), r.Smooth.High[30])
		miss("bins", (r.Low[0]+r.Low[1])/2, 0.5, (r.High[0]+r.High[1])/2)
	}
	for figure, count := range missed {
		if count > 0.09*runs { // three standard errors above 5%
			t.Errorf("the interval of %s missed in %v of %d runs", figure, count, runs)
		}
	}
}

func TestSeenCasesAreApparentOrRefused(t *testing.T) {
	ctx := t.Context()
	all := must(simulate.Sample(ctx, simulate.Binormal{A: 1}, 400, 1))
	fit, held, _ := all.Split(0.5, 1)
	model := must(classify.TrainLDA(ctx, fit))
	own := must(Assess(ctx, must(model.Score(ctx, fit)), Options{}))
	if measures := must(must(own.Table()).Text("measure")); !own.Apparent ||
		!strings.Contains(measures[0], "apparent") {
		t.Errorf("on its own rows, the table has %q", measures)
	}
	if _, err := Assess(ctx, must(model.Score(ctx, all)), Options{}); !errors.Is(err, data.ErrLeak) {
		t.Errorf("a mix gives the error %v", err)
	}
	local, test, _ := held.Split(0.5, 1)
	r := must(Assess(ctx, must(model.Score(ctx, local)), Options{}))
	again := func(d *data.Dataset) (*Report, error) {
		return Assess(ctx, must(r.Recalibrate(must(model.Score(ctx, d)), Recalibration{})), Options{})
	}
	same := must(again(local))
	agree(t, "recalibrated on itself", []float64{same.Intercept, same.Slope}, 0, 1)
	if _, err := again(held); r.Apparent || !same.Apparent || must(again(test)).Apparent ||
		!errors.Is(err, data.ErrLeak) {
		t.Errorf("a recalibration does not know its cases: %v", err)
	}
}

func TestRecalibrationCorrectsOtherCases(t *testing.T) {
	random := seed.New(1, "recalibration")
	for _, class := range []string{"0", "1"} {
		local, test := drawn(random, 30000, 1), drawn(random, 50, 1)
		local.Case, test.Case = nil, nil
		for _, s := range []data.Scores{local, test} {
			for i, p := range s.Value {
				s.Value[i] = dist.Logistic(dist.Logit(p) + 1)
			}
		}
		r := must(Assess(t.Context(), local, Options{Class: class}))
		for i, p := range must(r.Recalibrate(test, Recalibration{})).Value {
			if truth := dist.Logistic((dist.Logit(test.Value[i]) - 1) / 2); math.Abs(p-truth) > 0.02 {
				t.Fatalf("by class %s, %v becomes %v, not %v", class, test.Value[i], p, truth)
			}
		}
		shifted := must(r.Recalibrate(local, Recalibration{Method: "intercept"}))
		agree(t, "O/E", []float64{must(Assess(t.Context(), shifted, Options{})).ObservedExpected}, 1)
	}
}

func TestANamedReportSharesNothing(t *testing.T) {
	r := must(Assess(t.Context(), drawn(seed.New(1, "named"), 100, 1), Options{}))
	named, bins := must(r.Named("copy")), must(r.Bins())
	named.Observed[0] = 7
	named.Smooth.Low[0] = 7
	r.Predicted[0] = 7
	if r.Observed[0] == 7 || r.Smooth.Low[0] == 7 || must(bins.Column("predicted"))[0] == 7 {
		t.Error("changing one result changed another")
	}
}
