package mrmc

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// printed checks figures against published ones, to the digits that were printed.
func printed(t *testing.T, published string, figures ...float64) {
	t.Helper()
	for i, want := range strings.Fields(published) {
		_, decimals, _ := strings.Cut(want, ".")
		if got := fmt.Sprintf("%.*f", len(decimals), figures[i]); got != want {
			t.Errorf("figure %d is %s, want %s", i, got, want)
		}
	}
}

func vanDyke(t *testing.T) *data.Dataset {
	path := sharedtest.Path(t, "data/roc/vandyke.csv")
	return must(table.Load(t.Context(), path, table.Options{Truth: "truth", Case: "case"}))
}

// The values are those of OR-DBM MRMC 2.51 and MRMCaov.
func TestVanDyke(t *testing.T) {
	d := vanDyke(t)
	for _, d := range []*data.Dataset{d, d.Subset(seed.New(1, "order").Perm(d.Len()))} {
		s := must(Analyse(t.Context(), d, Readers{}))
		printed(t, "0.89703704 0.94083736", s.Treatments[0].Mean, s.Treatments[1].Mean)
		printed(t, "0.0008022883 0.0003466137 0.0003440748 0.0002390284 4.46 1 15.26 0.0517",
			s.Var, s.Cov1, s.Cov2, s.Cov3, s.F, s.DF1, s.DF2, s.P)
		s = must(Analyse(t.Context(), d, Readers{Covariance: "DeLong"}))
		printed(t, "4.484854 15.06611 0.05123303 -0.0878671960 0.0002665519", s.F, s.DF2, s.P, s.Low, s.High)
		s = must(Analyse(t.Context(), d, Readers{Fixed: "readers"}))
		printed(t, "5.475953 0.01927984", s.ChiSquare, s.P)
		s = must(Analyse(t.Context(), d, Readers{Fixed: "cases"}))
		printed(t, "8.704 1 4 0.04195875", s.F, s.DF1, s.DF2, s.P)
	}
	// The means of PROPROC's five areas.
	s := must(Analyse(t.Context(), d, Readers{Curve: "proper"}))
	printed(t, "0.91019 0.95021", s.Treatments[0].Mean, s.Treatments[1].Mean)
}

func TestOneFixedReaderIsDeLongsTest(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Readers: 1, AUC: []float64{0.8, 0.9}}, 1))
	curve := func(treatment string) *roc.Curve {
		return must(roc.New(must(must(d.Where("treatment", treatment)).Scores("rating")), roc.Options{}))
	}
	want := must(roc.Compare(t.Context(), curve("1"), curve("2"), roc.Comparison{})).P
	printed(t, fmt.Sprintf("%.10f",
		want), must(Analyse(t.Context(), d, Readers{Fixed: "readers", Covariance: "delong"})).P)
}

// With readers fixed, the algorithm's lead is a contrast of correlated areas,
// whose variance follows from the variances of DeLong's paired differences.
func TestAnAlgorithmAgainstAPanel(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Readers: 3, AUC: []float64{0.8}}, 2))
	var curves []*roc.Curve
	for _, reader := range []string{"1", "2", "3"} {
		curves = append(curves, must(roc.New(must(must(d.Where("reader", reader)).Scores("rating")), roc.Options{})))
	}
	between := func(i, j int) float64 {
		return square(must(roc.Compare(t.Context(), curves[i], curves[j], roc.Comparison{})).SE)
	}
	s := must(Analyse(t.Context(), d, Readers{Algorithm: "3", Fixed: "readers", Covariance: "delong"}))
	lead, variance := curves[2].AUC-(curves[0].AUC+curves[1].AUC)/2, (between(2, 0)+between(2, 1))/2-between(0, 1)/4
	printed(t, fmt.Sprintf("%.10f %.10f", lead, variance), s.Difference, square(s.Differences[0].SE))
}

func TestRepeatedRowsOfACaseAddNothing(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Negatives: 20, Positives: 20}, 3))
	want := must(Analyse(t.Context(), d, Readers{}))
	got := must(Analyse(t.Context(), d.Subset(slices.Repeat(d.Parts().Row, 2)), Readers{}))
	printed(t, fmt.Sprintf("%.9f %.9f", want.F, want.DF2), got.F, got.DF2)
}

func TestAnUnnamedFactorIsNotPooled(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Negatives: 10, Positives: 10}, 3))
	p := d.Parts()
	p.Kept = []data.Column{p.Kept[0], {Name: "modality", Numbers: p.Kept[1].Numbers}}
	renamed := must(data.New(p))
	p.Kept = append(p.Kept, data.Column{Name: "treatment", Text: slices.Repeat([]string{"aided"}, d.Len())})
	withoutSomeCases := renamed.Subset(slices.DeleteFunc(slices.Clone(p.Row), func(row int) bool {
		return row >= 100 && row%20 < 3
	}))
	for _, d := range []*data.Dataset{renamed, renamed.Subset(p.Row[1:]), withoutSomeCases, must(data.New(p))} {
		if _, err := Analyse(t.Context(), d, Readers{}); !strings.Contains(fmt.Sprint(err), `Region: "modality"`) {
			t.Errorf("got %v", err)
		}
	}
	s := must(Analyse(t.Context(), renamed, Readers{Region: "modality"}))
	if s.Cases != 20 || s.Treatments[0].Curves[0].Rows != 40 {
		t.Errorf("%+v", s)
	}
	// Regions whose truths differ cannot be treatments, so they need no option.
	p.Truth = slices.Clone(p.Truth)
	for row := 119; row < d.Len(); row += 20 {
		p.Truth[row] = 0
	}
	must(Analyse(t.Context(), must(data.New(p)), Readers{}))
}

func TestPerfectReadersHaveAnInterval(t *testing.T) {
	perfect := RoeMetz{AUC: []float64{1 - 1e-12}, Negatives: 10, Positives: 10}
	s := must(Analyse(t.Context(), must(Simulate(t.Context(), perfect, 1)), Readers{}))
	if got := s.Treatments[0]; got.Mean != 1 || !(got.Low < 0.9) || got.High != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAStudyIgnoresTheOrderOfRowsAndTheScaleOfRatings(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(4, 8)
		model := RoeMetz{
			Readers:   size.Draw(t, "readers"),
			Negatives: size.Draw(t, "negatives"), Positives: size.Draw(t, "positives"),
			Ratings: rapid.IntRange(2, 8).Draw(t, "ratings"), Groups: rapid.IntRange(1, 2).Draw(t, "groups"),
		}
		d := must(Simulate(ctx, model, rapid.Int().Draw(t, "seed")))
		p := d.Subset(seed.New(rapid.Int().Draw(t, "order"), "order").Perm(d.Len())).Parts()
		for i, rating := range p.Features[0] {
			p.Features[0][i] = math.Exp(rating) * p.Kept[0].Numbers[i]
		}
		fixed := rapid.SampledFrom([]string{FixedNone, FixedReaders, FixedCases}).Draw(t, "fixed")
		figures := func(d *data.Dataset) []float64 {
			s := must(Analyse(ctx, d, Readers{Fixed: fixed, Measure: AUC}))
			return []float64{s.Difference, s.P, s.Differences[0].P, s.Treatments[0].Low}
		}
		got, want := figures(must(data.New(p))), figures(d)
		same := func(a, b float64) bool { return math.Abs(a-b) < 1e-7 || math.IsNaN(a) && math.IsNaN(b) }
		if !slices.EqualFunc(got, want, same) || !same(got[1], got[2]) {
			t.Fatalf("got %v, want %v, with the F test's p equal to the t test's", got, want)
		}
	})
}

func refuses(t *testing.T, want string, d *data.Dataset, options Readers) {
	t.Helper()
	if _, err := Analyse(t.Context(), d, options); !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// changed returns a copy of a simulated study with other ratings.
func changed(d *data.Dataset, rating func(old, reader, treatment float64) float64) *data.Dataset {
	p := d.Parts()
	values := make([]float64, d.Len())
	for i, old := range p.Features[0] {
		values[i] = rating(old, p.Kept[0].Numbers[i], p.Kept[1].Numbers[i])
	}
	p.Features, p.Impute = [][]float64{values}, true
	return must(data.New(p))
}

func TestFaultyDesignsAreNamed(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Readers: 2, Negatives: 5, Positives: 5}, 1))
	rows, flipped := d.Parts().Row, d.Parts()
	flipped.Truth = append([]int{1}, flipped.Truth[1:]...)
	repeated := d.Subset(append(slices.Clone(rows), 12)).Parts()
	repeated.Kept = append(repeated.Kept, data.Column{Name: "round", Numbers: append(make([]float64, 40), 1)})
	for want, faulty := range map[string]*data.Dataset{
		"under treatment 2, one reader":         d.Subset(rows[:30]),
		"case 3 is rated 2 times":               d.Subset(append(slices.Clone(rows), 12)),
		`column "round" tells those rows apart`: must(data.New(repeated)),
		"truth of case 1 differs":               must(data.New(flipped)),
		"one reader":                            must(d.Where("reader", "1")),
	} {
		refuses(t, want, faulty, Readers{})
	}
	wide := must(data.New(data.Parts{
		Names: []string{"age", "reader1", "reader2"}, Features: [][]float64{{1, 2}, {1, 2}, {1, 2}}, Truth: []int{0, 1},
	}))
	refuses(t, `Stack("reader", "rating", "reader1", "reader2")`, wide, Readers{})
	refuses(t, "U-statistics need", d, Readers{Covariance: UStatistics, Fixed: FixedCases})
}

// MRMCaov and RJafroc give these for the first treatment on its own.
func TestWaldLimitsAreThoseOfOtherPrograms(t *testing.T) {
	first := must(Analyse(t.Context(), vanDyke(t), Readers{Interval: "wald"})).Treatments[0]
	printed(t, "0.03317 12.74 0.8252 0.9689", first.SE, first.DF, first.Low, first.High)
}

func TestTheVerdictOfNonInferiorityFollowsTheInterval(t *testing.T) {
	for _, margin := range []float64{0.085, 0.09} { // the interval reaches -0.088
		d := must(Analyse(t.Context(), vanDyke(t), Readers{Margin: margin})).Differences[0]
		if shown := margin > 0.088; d.NonInferior != shown || d.P < 0.025 != shown {
			t.Errorf("%+v", d)
		}
	}
}

func TestResultsAreValues(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{Groups: 2, Readers: 6, AUC: []float64{0.8}}, 1))
	s := must(Analyse(t.Context(), d, Readers{Algorithm: "1"}))
	curves := s.Treatments[0].Curves
	curves[0].Name = "changed"
	curves[0].TPF[1] = 7
	if curves[1].Name == "changed" || curves[1].TPF[1] == 7 {
		t.Error("the algorithm's curves share their memory")
	}
	calls := must(Analyse(t.Context(), d, Readers{Threshold: 1}))
	describe := func(s *Study) string { return fmt.Sprint(s.Treatments, s.Readers, s.Notes, s.Design) }
	before := describe(calls.Sensitivity) + describe(calls.Specificity)
	calls.Treatments[0].ByReader[0] = 7
	calls.Readers[0], calls.Notes[0] = "changed", "changed"
	calls.Design.Kind = "changed"
	if describe(calls.Sensitivity)+describe(calls.Specificity) != before {
		t.Error("the parts of a study share their memory")
	}
	calls.Readers = append(calls.Readers, "more")
	if _, err := calls.ReaderTable(); err == nil {
		t.Error("a table was made for a reader with no values")
	}
}

func TestEqualTreatmentsGiveNoP(t *testing.T) {
	p := must(Simulate(t.Context(), RoeMetz{}, 1)).Parts()
	p.Features = [][]float64{slices.Repeat(p.Features[0][:500], 2)}
	s := must(Analyse(t.Context(), must(data.New(p)), Readers{}))
	if !math.IsNaN(s.P) || !math.IsNaN(s.Differences[0].P) || s.Notes == nil {
		t.Errorf("p %v, notes %q", s.P, s.Notes)
	}
}

func TestSimulatedReadersHaveTheirAreaAndTheTestItsLevel(t *testing.T) {
	const runs = 400
	sum, rejected := 0.0, 0
	for run := range runs {
		ratings := must(Simulate(t.Context(), RoeMetz{AUC: []float64{0.75, 0.75}}, run))
		s := must(Analyse(t.Context(), ratings, Readers{}))
		sum += s.Treatments[0].Mean
		if s.P < 0.05 {
			rejected++
		}
	}
	if math.Abs(sum/runs-0.75) > 0.007 || math.Abs(float64(rejected)-0.05*runs) > 3*math.Sqrt(runs*0.05*0.95) {
		t.Errorf("mean area %v; %d of %d rejected", sum/runs, rejected, runs)
	}
}
