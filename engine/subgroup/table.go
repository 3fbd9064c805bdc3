package subgroup

import (
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/results"
)

// Table returns a row for all the scores, and then one per subgroup: its counts, and each
// measure with its interval and the adjusted p-value of its column's test of heterogeneity.
func (a *Analysis) Table() (*frame.Frame, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	t := results.Table{
		Labels:  []string{"column", "value", "remark"},
		Figures: []string{"rows", "cases", "positives", "negatives"},
	}
	for _, measure := range Measures() {
		t.Figures = append(t.Figures, a.Label(measure), measure+" low", measure+" high", measure+" adjusted p")
	}
	for _, g := range slices.Concat([]Group{a.Overall}, a.Groups) {
		figures := []float64{float64(g.Rows), float64(g.Cases), float64(g.Positives), float64(g.Negatives)}
		for m, f := range g.figures() {
			figures = append(figures, f.Value, f.Low, f.High, a.AdjustedP(g.Column, Measures()[m]))
		}
		t.Add([]string{g.Column, g.Value, g.Remark}, figures...)
	}
	return t.Frame("Performance in subgroups", a.Remarks()...)
}

// Tests returns the tests of heterogeneity as a table.
func (a *Analysis) Tests() (*frame.Frame, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	t := results.Table{Labels: []string{"column", "measure"}, Figures: []string{"groups", "Q", "p", "adjusted p"}}
	for _, test := range a.Heterogeneity {
		t.Add([]string{test.Column, a.Label(test.Measure)}, float64(test.Groups), test.Q, test.P, test.Adjusted)
	}
	return t.Frame("Tests of heterogeneity", a.Remarks()...)
}

// Remarks says how an analysis was made, and adds its notes.
//
//cadxlab:hide
func (a *Analysis) Remarks() []string {
	method := fmt.Sprintf("A score of %.4g or more is positive. "+
		"The %.4g%% intervals are not adjusted for their number, "+
		"but the adjusted p-values are, by Holm's method. The tests leave out missing values, and estimates "+
		"from fewer than %d cases of a class.", a.Threshold, 100*a.Level, FewCases)
	return append([]string{method}, a.Notes...)
}
