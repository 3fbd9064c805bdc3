package odds

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func agree(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-6 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func datasetOf(table sharedtest.Table, names ...string) *data.Dataset {
	p := data.Parts{Names: names, Truth: table.Truth, Case: table.Case}
	for _, name := range names {
		p.Features = append(p.Features, table.Numbers[name])
	}
	return must(data.New(p))
}

// The figures are those of R's glm with confint.default, and of sandwich 3.1.3 (vcovCL, type HC0).
func TestAgreesWithR(t *testing.T) {
	masses := datasetOf(sharedtest.Masses(t), "age", "shape", "margin", "density")
	r := must(Fit(t.Context(), masses, Options{Per: map[string]float64{"Age": 10}}))
	figures := func(e Estimate) []float64 { return []float64{e.Ratio, e.Low, e.High} }
	agree(t, "age", figures(r.Terms[0].Estimate), math.Pow(1.05840359, 10), math.Pow(1.04266269, 10),
		math.Pow(1.07438214, 10))
	agree(t, "shape", figures(r.Terms[1].Estimate), 1.8155149, 1.49455861, 2.20539652)
	agree(t, "intercept", figures(r.Intercept), 0.00226078017, 0.000428229216, 0.0119354934)
	agree(t, "density alone", figures(r.Terms[3].Unadjusted), 1.49816866, 0.998567352, 2.24772954)
	agree(t, "p", []float64{r.Terms[3].P}, 0.759349776)

	r = must(Fit(t.Context(), datasetOf(sharedtest.CBIS(t), "breast_density", "assessment", "subtlety"), Options{}))
	var coefficients, errors []float64
	for _, term := range r.Terms {
		coefficients = append(coefficients, term.Coefficient)
		errors = append(errors, term.SE)
	}
	agree(t, "coefficients", coefficients, -0.158072171, 1.43765444, -0.153018822)
	agree(t, "errors by case", errors, 0.105890174, 0.226839929, 0.0870318791)
}

// grades has so many negative and positive rows at each of the grades a, b and c, and a copy of one indicator.
func grades(counts [3][2]int) *data.Dataset {
	p := data.Parts{Names: []string{"grade=b", "grade=c", "copy"}, Features: make([][]float64, 3)}
	var text []string
	for grade, byClass := range counts {
		for class, count := range byClass {
			for range count {
				p.Truth = append(p.Truth, class)
				text = append(text, string(rune('a'+grade)))
				for j, value := range []int{grade % 2, grade / 2, grade % 2} {
					p.Features[j] = append(p.Features[j], float64(value))
				}
			}
		}
	}
	p.Kept = []data.Column{{Name: "grade", Text: text}}
	return must(data.New(p))
}

func TestTermsWithoutAnEstimateLeaveTheOthersRight(t *testing.T) {
	r := must(Fit(t.Context(), grades([3][2]int{{30, 10}, {15, 20}, {6, 0}}), Options{}))
	b := r.Terms[0]
	// Woolf's formula for the table of grades a and b.
	agree(t, "grade b", []float64{b.Ratio, b.SE, b.Unadjusted.Ratio}, 4, math.Sqrt(1.0/30+1.0/10+1.0/15+1.0/20), 4)
	notes := strings.Join(r.Notes, " ")
	if !math.IsNaN(r.Terms[1].Ratio) || !math.IsNaN(r.Terms[2].Ratio) || b.Label() != "grade: b vs a" ||
		!strings.Contains(notes, "grade=c") || !strings.Contains(notes, "copy") {
		t.Errorf("%+v", r)
	}
	if _, err := Fit(t.Context(), grades([3][2]int{{30, 0}, {0, 20}, {6, 0}}), Options{}); err == nil {
		t.Error("separated classes were accepted")
	}
}

func TestUnitsAndManyRowsChangeNothing(t *testing.T) {
	p := grades([3][2]int{{18000, 6000}, {3000, 4000}, {0, 0}}).Parts()
	scaled := slices.Clone(p.Features[0])
	for i := range scaled {
		scaled[i] = 1e12 + 1e8*scaled[i]
	}
	d := must(data.New(data.Parts{Features: [][]float64{scaled}, Truth: p.Truth}))
	r := must(Fit(t.Context(), d, Options{Per: map[string]float64{"x1": 1e8}}))
	agree(t, "ratio and error", []float64{r.Terms[0].Ratio, 1e8 * r.Terms[0].SE},
		4, math.Sqrt(1.0/18000+1.0/6000+1.0/3000+1.0/4000))
}

func TestOneWildValueDoesNotReverseARatio(t *testing.T) {
	random, p := seed.New(1, "wild"), data.Parts{Features: make([][]float64, 1)}
	for i := range 300 {
		p.Truth = append(p.Truth, i%2)
		p.Features[0] = append(p.Features[0], float64(i%2)+random.NormFloat64())
	}
	p.Features[0][0] = 999
	d := must(data.New(p))
	guarded, plain := must(Fit(t.Context(), d, Options{})), must(Fit(t.Context(), d, Options{KeepWild: true}))
	if term := guarded.Terms[0]; term.Low > math.E || term.High < math.E || guarded.Rows != 299 ||
		plain.Terms[0].Ratio > 1 {
		t.Errorf("%+v, and with the wild value %+v", guarded, plain)
	}
}

func TestTheTableHoldsAdjustedAndUnadjustedRatios(t *testing.T) {
	r := must(Fit(t.Context(), must(simulate.Sample(t.Context(), simulate.Binormal{D: 2, A: 1}, 100, 1)), Options{}))
	term, alone := r.Terms[1], r.Terms[1].Unadjusted
	sharedtest.CheckRow(t, must(r.Table()), 1, map[string]float64{
		"odds ratio": term.Ratio, "low": term.Low, "high": term.High, "p": term.P,
		"unadjusted": alone.Ratio, "unadjusted low": alone.Low, "unadjusted high": alone.High, "unadjusted p": alone.P,
		"coefficient": term.Coefficient, "SE": term.SE,
	})
	sharedtest.CheckRow(t, must(r.Table()), 2, map[string]float64{"coefficient": r.Intercept.Coefficient})
}
