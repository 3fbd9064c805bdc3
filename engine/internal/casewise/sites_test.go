package casewise_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/decision"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/roc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	perClass = 1000 // rows at each site
	low      = 0.25 // the probability of a row that is called negative
	high     = 0.75 // and of one called positive
	z, t3    = 1.959964, 3.182446
)

// fourSites has the given sensitivities and a specificity of 0.8. Its refits change nothing,
// so the training adds no variance.
func fourSites(by string, sensitivities ...float64) data.Scores {
	s := data.Scores{Source: "sites"}
	v := data.Validation{By: by, Names: []string{"A", "B", "C", "D"}}
	for site, sensitivity := range sensitivities {
		for class, called := range []float64{0.2, sensitivity} {
			hits := int(math.Round(called * perClass))
			s.Value = append(s.Value, slices.Repeat([]float64{high}, hits)...)
			s.Value = append(s.Value, slices.Repeat([]float64{low}, perClass-hits)...)
			s.Truth = append(s.Truth, slices.Repeat([]int{class}, perClass)...)
			v.Fold = append(v.Fold, slices.Repeat([]int{site}, perClass)...)
		}
	}
	for row := range s.Value {
		s.Row = append(s.Row, row)
	}
	refits := &data.Refits{Fold: v.Fold, Usual: s, WithoutNext: s, WithoutPrevious: s}
	return s.Validated(v, data.Variants{
		Refits: func(context.Context) (*data.Refits, error) { return refits, nil },
	})
}

// halfWidths returns those of the intervals of every kind of pooled figure.
func halfWidths(t *testing.T, s data.Scores) map[string]float64 {
	at := func(s data.Scores) *roc.OperatingPoint { return must(must(roc.New(s, roc.Options{})).At(0.5)) }
	point := at(s)
	reader := fourSites("", 0.6, 0.6, 0.6, 0.6)
	reader.Validation = nil
	for rows := range slices.Chunk(reader.Value, perClass) {
		slices.Reverse(rows) // so that the two disagree both ways
	}
	gain := must(roc.ComparePoints(t.Context(), at(reader), point, roc.Comparison{})).Sensitivity
	report := must(calibration.Assess(t.Context(), s, calibration.Options{}))
	model := must(decision.New(t.Context(), []data.Scores{s}, decision.Options{Thresholds: []float64{0.5}})).Models[0]
	last := len(report.Smooth.Low) - 1
	return map[string]float64{
		"sensitivity":       (point.SensitivityHigh - point.SensitivityLow) / 2,
		"accuracy":          (point.AccuracyHigh - point.AccuracyLow) / 2,
		"log LR+":           math.Log(point.PositiveLRHigh/point.PositiveLRLow) / 2,
		"difference":        (gain.High - gain.Low) / 2,
		"net benefit":       (model.High[0] - model.Low[0]) / 2,
		"Brier":             report.Brier - report.BrierLow, // the upper limit allows for one more bad site
		"observed/expected": (report.ObservedExpectedHigh - report.ObservedExpectedLow) / 2,
		"slope":             (report.SlopeHigh - report.SlopeLow) / 2,
		"lower bin":         (report.High[0] - report.Low[0]) / 2,
		"band":              (report.Smooth.High[last] - report.Smooth.Low[last]) / 2,
	}
}

// With sites of one size, the interval of a pooled figure is close to Student's for the mean of the sites' figures.
func TestPooledIntervalsAreForNewSites(t *testing.T) {
	sensitivities := []float64{0.62, 0.68, 0.72, 0.78}
	got := halfWidths(t, fourSites("site", sensitivities...))
	for name, atSite := range map[string]func(sensitivity float64) float64{
		"sensitivity":       func(x float64) float64 { return x },
		"accuracy":          func(x float64) float64 { return (x + 0.8) / 2 },
		"log LR+":           func(x float64) float64 { return math.Log(x / 0.2) },
		"difference":        func(x float64) float64 { return 0.6 - x },
		"net benefit":       func(x float64) float64 { return (x - 0.2) / 2 },
		"Brier":             func(x float64) float64 { return (x*low*low + (1-x)*high*high) / 2 },
		"observed/expected": func(x float64) float64 { return 1 / (2*low + (high-low)*(x+0.2)) },
		"slope":             func(x float64) float64 { return math.Log(x/0.2*0.8/(1-x)) / math.Log(9) },
		"lower bin":         func(x float64) float64 { return (1 - x) / (1 - x + 0.8) },
		"band":              func(x float64) float64 { return x / (x + 0.2) },
	} {
		var figures []float64
		for _, x := range sensitivities {
			figures = append(figures, atSite(x))
		}
		want := t3 * stat.StdDev(figures, nil) / 2
		if name == "log LR+" { // the sites agree in specificity, which keeps its binomial error
			want = math.Hypot(want, z*math.Sqrt(0.8/0.2/(4*perClass)))
		}
		// The limits of shares are score or exact ones, which differ from Wald's by up to a tenth here.
		if math.Abs(got[name]/want-1) > 0.1 {
			t.Errorf("%s: the half-width is %.4f, want %.4f", name, got[name], want)
		}
	}
}

func TestSitesThatAgreeKeepTheIntervalByCase(t *testing.T) {
	want := halfWidths(t, fourSites("", 0.7, 0.7, 0.7, 0.7))
	for name, got := range halfWidths(t, fourSites("site", 0.7, 0.7, 0.7, 0.7)) {
		if math.Abs(got/want[name]-1) > 1e-6 {
			t.Errorf("%s: the half-width is %v, and by case %v", name, got, want[name])
		}
	}
}

func TestTheSpreadOfAShareIgnoresSitesWithoutRows(t *testing.T) {
	spread := casewise.SpreadOfShare([]casewise.Tally{{9, 10}, {}, {5, 10}, {7, 10}, {3, 10}, {}})
	want := t3 * stat.StdDev([]float64{0.9, 0.5, 0.7, 0.3}, nil) / 2
	if got := z * math.Sqrt(spread.Widen(0, z, 0.95)); math.Abs(got-want) > 1e-6 {
		t.Errorf("the half-width is %v, want %v", got, want)
	}
	if alone := casewise.SpreadOfShare([]casewise.Tally{{9, 10}, {}}); alone.HalfWidth(0.95) != 0 {
		t.Errorf("one site has the spread %v", alone)
	}
}

// With one threshold, a site's AUC is the mean of its sensitivity and specificity.
func TestAnAreaAndADifferenceWithinSitesGetStudentsInterval(t *testing.T) {
	sensitivities := []float64{0.62, 0.68, 0.72, 0.78}
	want := t3 * stat.StdDev(sensitivities, nil) / 2 / math.Sqrt(4)
	model := must(roc.New(fourSites("site", sensitivities...), roc.Options{Interval: "wald"}))
	ratings := fourSites("", 0.6, 0.6, 0.6, 0.6)
	ratings.Validation = nil
	gain := must(roc.Compare(t.Context(), model, must(roc.New(ratings, roc.Options{})), roc.Comparison{}))
	for name, got := range map[string]float64{"area": model.High - model.AUC, "gain": gain.High - gain.Difference} {
		if math.Abs(got-want) > 1e-6 {
			t.Errorf("%s: the half-width is %v, want %v", name, got, want)
		}
	}
}

// Without refits, K folds multiply a variance by 1 + K/(K - 1) (Nadeau and Bengio).
func TestEveryIntervalAllowsForTheTraining(t *testing.T) {
	fixed := fourSites("", 0.7, 0.7, 0.7, 0.7)
	byCase := halfWidths(t, fixed)
	withoutRefits := fixed.Validated(data.Validation{Fold: fixed.Validation.Fold}, data.Variants{})
	for name, got := range halfWidths(t, withoutRefits) {
		trained := byCase[name]
		if name == "difference" { // the reader was not trained
			trained = byCase["sensitivity"]
		}
		want := math.Hypot(byCase[name], math.Sqrt(4.0/3)*trained)
		// Some intervals also take Student's t on the training's degrees of freedom, which adds 5%.
		if ratio := got / want; ratio < 0.98 || ratio > 1.06 {
			t.Errorf("%s: the half-width is %v, want %v", name, got, want)
		}
	}
}

// With cases of one size, the variance of the share is that of the mean of the cases' shares.
func TestEffectiveTrialsFollowKornAndGraubard(t *testing.T) {
	shares := []float64{1, 1, 0.9, 0.8, 0.7, 0.7, 0.6, 0.5, 0.5, 0.3}
	var tallies []casewise.Tally
	for _, share := range shares {
		tallies = append(tallies, casewise.Tally{Hits: int(math.Round(10 * share)), Rows: 10})
	}
	const t9 = 2.262157
	mean, variance := stat.MeanVariance(shares, nil)
	want := mean * (1 - mean) / (variance / 10) * (z / t9) * (z / t9)
	if got := casewise.Trials(tallies, 0.95); math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v trials, want %v", got, want)
	}
}

func TestUnpairedAreasWithinSitesAddTheirVariances(t *testing.T) {
	first := must(roc.New(fourSites("site", 0.62, 0.68, 0.72, 0.78), roc.Options{}))
	second := must(roc.New(fourSites("site", 0.52, 0.58, 0.62, 0.68), roc.Options{}))
	d := must(roc.Compare(t.Context(), first, second, roc.Comparison{Pairing: "unpaired"}))
	// Each side has the same spread on 3 degrees of freedom, so Welch's test has 6.
	se := math.Sqrt2 * stat.StdDev([]float64{0.62, 0.68, 0.72, 0.78}, nil) / 2 / math.Sqrt(4)
	if math.Abs(d.Difference-0.05) > 1e-12 || math.Abs(d.SE-se) > 1e-12 || math.Abs(d.DF-6) > 1e-6 {
		t.Errorf("got %v with SE %v on %v degrees of freedom, want 0.05 with %v on 6", d.Difference, d.SE, d.DF, se)
	}
}
