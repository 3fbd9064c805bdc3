package subgroup

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A site has so many negative and positive cases, whose mean scores are a gap apart.
type site struct {
	name  string
	cases [2]int
	gap   float64
}

// drawn gives each case a row for each of two views, whose scores are correlated by 0.8.
func drawn(random *rand.Rand, sites ...site) *data.Dataset {
	p := data.Parts{Names: []string{"score", "age"}, Features: make([][]float64, 2)}
	p.Kept = []data.Column{{Name: "site"}, {Name: "view"}}
	for _, s := range sites {
		for class, count := range s.cases {
			for range count {
				id := strconv.Itoa(len(p.Truth))
				shared := random.NormFloat64()
				age := float64(40 + random.IntN(40))
				for _, view := range []string{"CC", "MLO"} {
					score := float64(class)*s.gap + (2*shared+random.NormFloat64())/math.Sqrt(5)
					p.Features[0] = append(p.Features[0], score)
					p.Features[1] = append(p.Features[1], age)
					p.Kept[0].Text = append(p.Kept[0].Text, s.name)
					p.Kept[1].Text = append(p.Kept[1].Text, view)
					p.Truth = append(p.Truth, class)
					p.Case = append(p.Case, id)
				}
			}
		}
	}
	return must(data.New(p))
}

func TestEachGroupHasItsOwnCurvesFigures(t *testing.T) {
	d := drawn(seed.New(1, "groups"),
		site{"A", [2]int{150, 100}, 2}, site{"B", [2]int{150, 100}, 0.7},
		site{"C", [2]int{30, 0}, 0}, site{"D", [2]int{30, 4}, 2}, site{"", [2]int{20, 20}, 2})
	byDefault := must(New(t.Context(), must(d.Scores("score")), "site", "age"))
	a := must(byDefault.At(t.Context(), 0.75))
	c := must(roc.New(must(must(d.Where("site", "B")).Scores("score")), roc.Options{}))
	p, b := must(c.At(0.75)), a.Groups[1]
	got := []float64{b.AUC.Value, b.AUC.Low, b.Sensitivity.Value, b.Sensitivity.Low, b.Specificity.High}
	if want := []float64{c.AUC, c.Low, p.Sensitivity, p.SensitivityLow, p.SpecificityHigh}; !slices.Equal(got, want) {
		t.Errorf("site B has %v, and its own curve %v", got, want)
	}
	oneClass := a.Groups[2]
	few := a.Groups[3]
	missing := a.Groups[4]
	if oneClass.Remark != "no positive cases" || !math.IsNaN(oneClass.AUC.Value) || !oneClass.Specificity.Tested ||
		few.Remark != "few positive cases" || few.AUC.Tested || few.Cases != 34 || missing.Specificity.Tested {
		t.Errorf("%+v", a.Groups[2:5])
	}
	if test := a.Heterogeneity[0]; test.Groups != 2 || test.Adjusted > 0.001 || len(a.Groups) != 5+4 {
		t.Errorf("%+v, in %d groups", test, len(a.Groups))
	}
	if !byDefault.ApparentAtPoint || a.ApparentAtPoint || byDefault.Apparent {
		t.Error("only a threshold that was chosen on these rows is apparent")
	}
}

// Ignoring that the views share cases would reject almost never, and ignoring that sites' rows do, far too often.
func TestTestsKeepTheirLevelWhereCasesHaveSeveralRows(t *testing.T) {
	const runs = 300
	random, rejected := seed.New(1, "level"), map[string]int{}
	for range runs {
		d := drawn(random, site{"A", [2]int{60, 40}, 1.2}, site{"B", [2]int{30, 30}, 1.2},
			site{"C", [2]int{20, 15}, 1.2})
		s := must(d.Scores("score"))
		for _, test := range must(must(New(t.Context(), s, "site", "view")).At(t.Context(), 0.6)).Heterogeneity {
			if test.P < 0.05 {
				rejected[test.Column]++
			}
		}
	}
	for _, column := range []string{"site", "view"} {
		if share := float64(rejected[column]) / (3 * runs); share < 0.015 || share > 0.075 {
			t.Errorf("the tests by %s reject %.3f of true nulls", column, share)
		}
	}
}

// R's p.adjust gives 0.03, 0.06, NA and 0.06.
func TestHolm(t *testing.T) {
	tests := []Test{{P: 0.01}, {P: 0.04}, {P: math.NaN()}, {P: 0.03}}
	if adjust(tests); tests[0].Adjusted != 0.03 || tests[1].Adjusted != 0.06 || tests[3].Adjusted != 0.06 {
		t.Errorf("%+v", tests)
	}
}

// With known variances it is Cochran's Q: here 1 + 1 + 0 about a weighted mean of 1, with a tail of exp(-Q/2).
func TestIndependentGroupsGiveCochransQ(t *testing.T) {
	known := math.Inf(1)
	test := heterogeneity([]estimate{
		{centre: 0, se: 1, freedom: known}, {centre: 2, se: 1, freedom: known}, {centre: 1, se: 0.5, freedom: known},
	})
	if math.Abs(test.Q-2) > 1e-12 || math.Abs(test.P-math.Exp(-1)) > 1e-12 {
		t.Errorf("%+v", test)
	}
}

// The p-value is that of R's oneway.test.
func TestEstimatedVariancesGiveWelchsAnalysisOfVariance(t *testing.T) {
	var groups []estimate
	for _, values := range [][]float64{{1, 2, 4}, {3, 6, 7, 9}, {2, 2.5, 3, 5, 8}} {
		n := float64(len(values))
		mean, sd := stat.MeanStdDev(values, nil)
		groups = append(groups, estimate{centre: mean, se: sd / math.Sqrt(n), freedom: n - 1})
	}
	if got, want := heterogeneity(groups).P, 0.127952872818; math.Abs(got-want) > 1e-10 {
		t.Errorf("got p %v, want %v", got, want)
	}
}

func TestTablesHoldEachMeasureWithItsOwnTest(t *testing.T) {
	d := drawn(seed.New(1, "tables"), site{"A", [2]int{40, 30}, 2}, site{"B", [2]int{25, 20}, 0.7})
	a := must(must(New(t.Context(), must(d.Scores("score")), "view", "site")).At(t.Context(), 0.75))
	b, tests := a.Groups[3], a.Heterogeneity[3:]
	want := map[string]float64{"rows": 90, "cases": 45, "positives": 40, "negatives": 50}
	for k, figure := range []Figure{b.AUC, b.Sensitivity, b.Specificity} {
		measure := []string{"AUC", "sensitivity", "specificity"}[k]
		want[measure] = figure.Value
		want[measure+" low"], want[measure+" high"] = figure.Low, figure.High
		want[measure+" adjusted p"] = tests[k].Adjusted
	}
	sharedtest.CheckRow(t, must(a.Table()), 1+3, want)
	sharedtest.CheckRow(t, must(a.Tests()), 3,
		map[string]float64{"groups": 2, "Q": tests[0].Q, "p": tests[0].P, "adjusted p": tests[0].Adjusted})
}
