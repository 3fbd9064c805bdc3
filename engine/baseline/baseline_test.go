package baseline

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Patient a has three lesions, one of them malignant.
func lesions() *data.Dataset {
	return must(data.New(data.Parts{
		Names:    []string{"age", "size"},
		Features: [][]float64{{70.5, 70.5, 70.5, 40, 50, 60}, {1.5, 2.5, 9, 3, math.NaN(), 7}},
		Truth:    []int{0, 0, 1, 0, 0, 1},
		Classes:  []string{"benign", "malignant"},
		Case:     []string{"a", "a", "a", "b", "c", "d"},
		Kept: []data.Column{
			{Name: "site", Text: []string{"N", "N", "N", "S", "N", "S"}},
			{Name: "side", Text: []string{"L", "R", "R", "L", "", "R"}},
		},
		Impute: true,
	}))
}

func TestPatientsCountOnce(t *testing.T) {
	table := must(must(Describe(lesions(), Options{})).Table())
	var lines []string
	for i := range table.Len() {
		var cells []string
		for _, name := range []string{"characteristic", "counts", "All", "benign", "malignant"} {
			cells = append(cells, must(table.Text(name))[i])
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	for _, want := range []string{
		"Cases|cases|4|2|2",
		"Rows|rows|6|4|2",
		"site: N|cases|2 (50.0)|1 (50.0)|1 (50.0)",
		"side: L|rows|2 (40.0)|2 (66.7)|0 (0.0)",
		"side: missing|rows|1|1|0",
		"age|cases|55.1 (13.1)|45.0 (7.1)|65.2 (7.4)",
		"size|rows|3.0 (2.5 to 7.0)|2.5 (2.0 to 2.8)|8.0 (7.5 to 8.5)",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("no line is %q, in\n%s", want, strings.Join(lines, "\n"))
		}
	}
}

func TestByAColumn(t *testing.T) {
	d := must(Describe(lesions(), Options{By: "side", Columns: []string{"site"}}))
	if !slices.Equal(d.Groups, []string{"All", "L", "R", "(missing)"}) || !slices.Equal(d.Cases, []int{4, 2, 2, 1}) ||
		len(d.Notes) != 1 {
		t.Errorf("%+v", d)
	}
	// For two levels the difference is (p - q) / sqrt((p(1-p) + q(1-q)) / 2), here of 1/2 and 1.
	if got := d.Variables[0].Difference; math.Abs(got-0.5/math.Sqrt(0.125)) > 1e-12 {
		t.Errorf("the standardised difference is %v", got)
	}
}

// The figures are those of R's mean, sd and quantile.
func TestAgreesWithR(t *testing.T) {
	masses := sharedtest.Masses(t)
	p := data.Parts{Features: [][]float64{masses.Numbers["age"], masses.Numbers["shape"]}, Truth: masses.Truth}
	d := must(Describe(must(data.New(p)), Options{}))
	s := d.Variables[0].Summaries[2]
	miss := math.Abs(s.Mean-62.6526055) + math.Abs(s.SD-12.3672418)
	if miss > 1e-6 || [3]float64{s.Q1, s.Median, s.Q3} != [3]float64{55, 64, 71} || len(d.Variables[1].Levels) != 4 {
		t.Errorf("%+v", d)
	}
}

func TestFiguresHaveTheDecimalsOfTheirSpread(t *testing.T) {
	number := numberFormat(Summary{Q1: -0.67, Median: 0.01, Q3: 0.68})
	if got := number(-0.001) + " " + number(-0.126); got != "0.00 -0.13" {
		t.Errorf("got %s", got)
	}
}
