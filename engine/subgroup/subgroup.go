// Package subgroup asks whether a classifier performs alike in all kinds of patient.
//
// It gives the AUC, sensitivity and specificity at each value of some columns. For
// each column and measure it tests that the values do not differ, and it adjusts
// those p-values for their number. An interval that misses the overall figure is
// no such test: among twenty subgroups, one does so by chance.
package subgroup

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/results"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// The measures, in the order in which they are tested and shown.
const (
	AUC         = "AUC"
	Sensitivity = "sensitivity"
	Specificity = "specificity"
)

// Measures lists them.
func Measures() []string { return []string{AUC, Sensitivity, Specificity} }

// FewCases is the number of cases of a class below which a figure is left out of the tests.
const FewCases = 10

const level = 0.95

// An Analysis is a classifier's performance in subgroups.
//
//cadxlab:type Subgroups
type Analysis struct {
	Overall       Group
	Groups        []Group // column by column
	Heterogeneity []Test  // for each column, one per measure

	Threshold       float64 // for the sensitivity and specificity; see At
	Apparent        bool    // the classifier has seen these cases
	ApparentAtPoint bool    // it has, or the threshold was chosen on them
	Level           float64
	Notes           []string

	scores    data.Scores
	cases     casewise.Cases
	curve     *roc.Curve
	divisions []division
	areas     [][]estimate // of each division's groups
}

// A Group is the rows that have one value of a column.
type Group struct {
	Column, Value                string
	Rows, Cases                  int
	Positives, Negatives         int // rows
	PositiveCases, NegativeCases int // cases with such a row

	AUC, Sensitivity, Specificity Figure
	Remark                        string // such as "no positive cases"
}

// A Figure is an estimate with its confidence interval, or NaN if a class is absent.
type Figure struct {
	Value, Low, High float64
	Tested           bool // it takes part in the test of heterogeneity
}

// Figure returns one of the group's measures.
func (g Group) Figure(measure string) (Figure, error) {
	k, err := data.Find("measure", measure, Measures())
	return g.figures()[k], err
}

func (g Group) figures() [3]Figure { return [3]Figure{g.AUC, g.Sensitivity, g.Specificity} }

// New gives the AUC, sensitivity and specificity at each value of the named columns,
// with a forest plot, and tests whether they differ. Holm's method adjusts the p-values
// for the number of tests. A column of more than 20 different numbers is cut at its
// quartiles. Subgroups with one class or few cases are marked, and left out of the tests.
//
// At sets the threshold. Until then it is, for probabilities, the prevalence that they
// assume, and for other scores Youden's on all the rows, which is labelled apparent.
//
//	s := crossValidate(example("wdbc"), func(d *Dataset) Classifier { return trainLDA(d) })
//	subgroups(s, "mean texture", "mean smoothness").At(0.3)
//
//cadxlab:verb subgroups
func New(ctx context.Context, s data.Scores, columns ...string) (*Analysis, error) {
	curve, err := curveOf(ctx, s)
	if err != nil {
		return nil, err
	}
	a := &Analysis{scores: s.Clone(), cases: casewise.Group(s.Case, s.Truth), curve: curve}
	if a.divisions, err = divide(s, columns); err != nil {
		return nil, err
	}
	for _, d := range a.divisions {
		areas, err := a.areasOf(ctx, d)
		if err != nil {
			return nil, err
		}
		a.areas = append(a.areas, areas)
	}
	if len(s.Prior) == 2 {
		return a.At(ctx, s.Prior[1])
	}
	threshold, err := curve.Cutoff(roc.Cutoff{})
	if err != nil {
		return nil, err
	}
	return a.At(ctx, threshold)
}

// At returns the analysis with the sensitivities and specificities at another
// threshold. A score at or above it is positive.
func (a *Analysis) At(ctx context.Context, threshold float64) (*Analysis, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	point, err := a.curve.At(threshold)
	if err != nil {
		return nil, err
	}
	moved := *a
	moved.Threshold, moved.Level = threshold, level
	moved.Apparent, moved.ApparentAtPoint = a.curve.Apparent, point.Apparent
	moved.Overall = a.counted("", "All", allRows(a.scores.Len()))
	moved.Overall.AUC = Figure{Value: a.curve.AUC, Low: a.curve.Low, High: a.curve.High}
	moved.Overall.Sensitivity = Figure{Value: point.Sensitivity, Low: point.SensitivityLow, High: point.SensitivityHigh}
	moved.Overall.Specificity = Figure{Value: point.Specificity, Low: point.SpecificityLow, High: point.SpecificityHigh}
	moved.Groups, moved.Heterogeneity = nil, nil
	for k, d := range a.divisions {
		rates, err := a.ratesOf(ctx, d, threshold)
		if err != nil {
			return nil, err
		}
		moved.add(d, [3][]estimate{a.areas[k], rates[1], rates[0]})
	}
	adjust(moved.Heterogeneity)
	siteNotes := casewise.SiteNotes(a.scores)
	moved.Notes = results.AddNotes(slices.Clone(a.curve.Notes), point.Notes...)
	moved.Notes = slices.DeleteFunc(moved.Notes, func(note string) bool { return slices.Contains(siteNotes, note) })
	if siteNotes != nil {
		moved.Notes = append(moved.Notes, fmt.Sprintf("An AUC over several values of %q is the one within them. "+
			"Sensitivities and specificities pool them. Every interval allows for their spread.",
			a.scores.Validation.By))
	}
	return &moved, nil
}

// add appends a column's groups and tests, given each measure's estimates.
func (a *Analysis) add(d division, estimates [3][]estimate) {
	var tested [3][]estimate
	for k, value := range d.values {
		g := a.counted(d.column, value, d.rows[k])
		enough := [3]int{min(g.PositiveCases, g.NegativeCases), g.PositiveCases, g.NegativeCases}
		for m, figure := range []*Figure{&g.AUC, &g.Sensitivity, &g.Specificity} {
			*figure = estimates[m][k].Figure
			figure.Tested = enough[m] >= FewCases && k != d.missing
			if figure.Tested {
				tested[m] = append(tested[m], estimates[m][k])
			}
		}
		a.Groups = append(a.Groups, g)
	}
	for m, measure := range Measures() {
		t := heterogeneity(tested[m])
		t.Column, t.Measure = d.column, measure
		a.Heterogeneity = append(a.Heterogeneity, t)
	}
}

// counted returns a group with its counts and its remark.
func (a *Analysis) counted(column, value string, rows []int) Group {
	var count, cases [2]int
	classesOf := make([]uint8, a.cases.Count) // one bit per class
	g := Group{Column: column, Value: value, Rows: len(rows)}
	for _, i := range rows {
		class, held := a.scores.Truth[i], &classesOf[a.cases.Of(i)]
		count[class]++
		if *held == 0 {
			g.Cases++
		}
		if *held&(1<<class) == 0 {
			cases[class]++
		}
		*held |= 1 << class
	}
	g.Negatives, g.Positives = count[0], count[1]
	g.NegativeCases, g.PositiveCases = cases[0], cases[1]
	switch {
	case cases[1] == 0:
		g.Remark = "no positive cases"
	case cases[0] == 0:
		g.Remark = "no negative cases"
	case max(cases[0], cases[1]) < FewCases:
		g.Remark = "few cases"
	case cases[1] < FewCases:
		g.Remark = "few positive cases"
	case cases[0] < FewCases:
		g.Remark = "few negative cases"
	}
	return g
}

// Check reports an Analysis that did not come from New.
//
//cadxlab:hide
func (a *Analysis) Check() error {
	if a == nil || a.curve == nil {
		return errors.New("the result is empty; make one with subgroups")
	}
	return nil
}

// AdjustedP returns the adjusted p-value of one test of heterogeneity, or NaN if there is none such.
//
//cadxlab:hide
func (a *Analysis) AdjustedP(column, measure string) float64 {
	for _, t := range a.Heterogeneity {
		if t.Column == column && t.Measure == measure {
			return t.Adjusted
		}
	}
	return math.NaN()
}

// Label returns the name of a measure, after "apparent" if it is so.
//
//cadxlab:hide
func (a *Analysis) Label(measure string) string {
	return roc.Labelled(measure, a.Apparent || a.ApparentAtPoint && measure != AUC)
}

func allRows(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}
