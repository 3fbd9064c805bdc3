package data

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/internal/property"
)

func TestBadTablesNameTheirFault(t *testing.T) {
	for want, table := range map[string]struct {
		rows   [][]float64
		labels []int
	}{
		"no rows":                      {},
		"2 rows but 1 labels":          {[][]float64{{1}, {2}}, []int{0}},
		"row 2 has 1 values":           {[][]float64{{1, 2}, {3}}, []int{0, 1}},
		`row 2 of column "x1" is NaN`:  {[][]float64{{1}, {math.NaN()}}, []int{0, 1}},
		`row 1 of column "x1" is +Inf`: {[][]float64{{math.Inf(1)}, {1}}, []int{0, 1}},
		"row 1 has class -1":           {[][]float64{{1}, {2}}, []int{-1, 1}},
		"only one class (1)":           {[][]float64{{1}, {2}}, []int{1, 1}},
		"no row of class 1":            {[][]float64{{1}, {2}}, []int{0, 2}},
	} {
		d, err := FromRows(table.rows, table.labels)
		if err == nil {
			err = d.CheckTrainable()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChoosingRowsAndColumns(t *testing.T) {
	d, err := New(Parts{
		Names: []string{"Age", "size"}, Features: [][]float64{{50, 60, 70}, {1, 2, 3}}, Truth: []int{0, 1, 1},
		Kept: []Column{{Name: "site", Text: []string{"A", "B", "C"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	where, _ := d.Where("site", "a", "C")
	except, _ := d.Except("site", "B")
	for _, chosen := range []*Dataset{where, except} {
		if ages, _ := chosen.Column(" age"); !slices.Equal(ages, []float64{50, 70}) ||
			!slices.Equal(chosen.Parts().Row, []int{0, 2}) {
			t.Errorf("got ages %v in rows %v", ages, chosen.Parts().Row)
		}
	}
	if _, err := d.Except("site", "D"); err == nil {
		t.Error("a value that no row has was accepted")
	}
	sizes, _ := d.Select("size")
	if _, err := LearnInputs(d).Match(sizes); err == nil || !strings.Contains(err.Error(), `"Age"`) {
		t.Errorf("scoring without a feature gave %v", err)
	}
}

// The expected values are those of {1, 2, 6}: mean 3, variance 14/3.
func TestMeanAndSDAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1, 1e-300, 2e307, -1e150} {
		mean, sd := MeanAndSD([]float64{scale, math.NaN(), 2 * scale, 6 * scale})
		if math.Abs(mean/scale-3) > 1e-15 || math.Abs(sd/math.Abs(scale)-math.Sqrt(14.0/3)) > 1e-15 {
			t.Errorf("at %g: %g and %g", scale, mean, sd)
		}
	}
	if mean, sd := MeanAndSD(slices.Repeat([]float64{0.1}, 7)); mean != 0.1 || sd != 0 {
		t.Errorf("a constant gives %g and %g", mean, sd)
	}
}

func TestFoldsAndSplitsKeepCasesTogetherAndClassesEven(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		truth := rapid.SliceOfN(rapid.IntRange(0, 2), 8, 80).Draw(t, "truth")
		ids := make([]string, len(truth))
		for i := range ids {
			ids[i] = strconv.Itoa(min(i, rapid.IntRange(3, 40).Draw(t, "case")))
		}
		cases, seed := GroupCases(ids, truth), rapid.Int().Draw(t, "seed")
		count := rapid.IntRange(2, len(cases.Class)).Draw(t, "folds")
		folds, err := cases.Folds(count, seed)
		first, second, splitErr := cases.Split(0.5, seed)
		if err != nil || splitErr != nil || len(first)+len(second) != len(truth) {
			t.Fatal(err, splitErr, first, second)
		}
		perFold := [3][]int{make([]int, count), make([]int, count), make([]int, count)}
		for i, id := range ids {
			start := slices.Index(ids, id)
			if folds[i] != folds[start] || slices.Contains(first, i) != slices.Contains(first, start) ||
				cases.Class[cases.Of[i]] < truth[i] {
				t.Fatalf("case %s is divided, or stratified below one of its rows", id)
			}
			if i == start {
				perFold[cases.Class[cases.Of[i]]][folds[i]]++
			}
		}
		for _, counts := range perFold {
			if slices.Max(counts)-slices.Min(counts) > 1 {
				t.Fatalf("a class has %v cases a fold", counts)
			}
		}
	})
}

func TestWhereAgreesWithAPlainLoop(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		levels := rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, 2.5, math.NaN(), -math.NaN()})
		site := rapid.SliceOfN(levels, 1, 30).Draw(t, "site")
		d, err := New(Parts{Truth: make([]int, len(site)), Kept: []Column{{Name: "site", Numbers: site}}})
		if err != nil {
			t.Fatal(err)
		}
		chosen := rapid.SampledFrom(site).Draw(t, "chosen")
		var want []int
		for i, x := range site {
			if x == chosen || math.IsNaN(x) && math.IsNaN(chosen) {
				want = append(want, i)
			}
		}
		got, err := d.Where("site", map[float64]string{0: "0", 1: "1", 2.5: "2.5"}[chosen])
		if err != nil || !slices.Equal(got.table.Origin().Row, want) {
			t.Fatalf("got %v and the error %v; want rows %v", got, err, want)
		}
	})
}

func TestARareClassIsOnBothSidesOfASplit(t *testing.T) {
	d := must(New(Parts{Truth: append(make([]int, 20), 1, 1)}))
	for fraction, want := range map[float64]string{0.1: "[2 1] [18 1]", 0.9: "[18 1] [2 1]"} {
		first, second, err := d.Split(fraction, 1)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, want, first.Counts(), second.Counts())
	}
}

func TestPartsAreAViewOfTheTable(t *testing.T) {
	given := Parts{
		Names: []string{"age", "size"}, Features: [][]float64{{50, 60, 70}, {1, 2, 3}}, Truth: []int{0, 1, 1},
		Kept:   []Column{{Name: "site", Text: []string{"A", "B", "B"}}},
		Source: "both", Sources: []string{"north", "south", "south"}, Row: []int{7, 7, 9},
	}
	p := must(must(must(New(given)).Where("site", "B")).Select("size")).Parts()
	expect(t, "[size] [[2 3]] [1 1] [site]", p.Names, p.Features, p.Truth, column.Names(p.Kept))
	expect(t, "both [south south] [7 9]", p.Source, p.Sources, p.Row)

	d := must(New(given))
	if &d.Parts().Features[1][0] != &d.table.Columns()[1].Numbers[0] {
		t.Error("the features are stored twice")
	}
	if allocations := testing.AllocsPerRun(1, func() { d.Parts() }); allocations > 0 {
		t.Errorf("Parts made %v allocations", allocations)
	}
	given.Truth = []int{0, 1}
	given.Sources, given.Row = nil, nil
	expectError(t, `column "age" has 3 values for 2 rows`, errorOf(New(given)))
}
