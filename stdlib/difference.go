package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showDifference(_ context.Context, d *roc.Difference) (view.Page, error) {
	if d.Level == 0 {
		return nil, errUnmade("compare")
	}
	if d.Sensitivity != nil && d.Specificity != nil {
		return showPointDifference(d), nil
	}
	var l figureList
	l.number(cmp.Or(d.Names[0], "First"), d.First, 0)
	l.number(cmp.Or(d.Names[1], "Second"), d.Second, 0)
	l.number("Difference", d.Difference, d.SE)
	l.interval(d.Level, d.Low, d.High)
	if math.IsInf(d.DF, 0) || math.IsNaN(d.DF) {
		l.number("Z", d.Z, 0)
	} else if !math.IsNaN(d.Z) {
		l.text("t", view.Number(d.Z)+" on "+view.Number(d.DF)+" degrees of freedom")
	}
	l.p(hypothesis(d), d.P)
	if d.Margin > 0 {
		verdict := shownOrNot(d.NonInferior)
		verdict += fmt.Sprintf(", one-sided at %.4g%%", 50*(1-d.Level))
		l.text(fmt.Sprint("Non-inferiority at a margin of ", d.Margin), verdict)
	}
	l.p("p, equal a and b", d.PCurve)
	l.text("Method", d.Method)
	pairing := map[bool]string{true: "Paired", false: "Unpaired"}[d.Paired]
	return view.Page{view.Heading(pairing + " comparison of " + d.Measure), l.Figures, notesOf(d.Notes)}, nil
}

// hypothesis labels a difference's p-value with what it tests.
func hypothesis(d *roc.Difference) string {
	switch {
	case d.Margin > 0:
		return fmt.Sprintf("p, non-inferior by %v", d.Margin)
	case d.Alternative == "two-sided":
		return "p, two-sided"
	}
	return "p, first " + d.Alternative
}

func differenceTable(differences ...*roc.Difference) (*frame.Frame, error) {
	columns := []frame.Column{frame.Text("first", nil), frame.Text("second", nil), frame.Text("measure", nil)}
	for _, name := range []string{"difference", "SE", "low", "high", hypothesis(differences[0])} {
		columns = append(columns, frame.Numbers(name, nil))
	}
	for _, d := range differences {
		for j, text := range []string{d.Names[0], d.Names[1], d.Measure} {
			columns[j].Text = append(columns[j].Text, text)
		}
		for j, x := range []float64{d.Difference, d.SE, d.Low, d.High, d.P} {
			columns[3+j].Numbers = append(columns[3+j].Numbers, x)
		}
	}
	return frame.New(columns...)
}

//cadxlab:save
func saveDifference(ctx context.Context, path string, d *roc.Difference) error {
	if d.Level == 0 {
		return errUnmade("compare")
	}
	table, err := differenceTable(d)
	if d.Sensitivity != nil {
		table, err = d.Table()
	}
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}

// showPointDifference shows a comparison of two operating points.
func showPointDifference(d *roc.Difference) view.Page {
	first, second := cmp.Or(d.Names[0], "First"), cmp.Or(d.Names[1], "Second")
	differences := view.Table{
		Header: []string{"", first, second, "difference", intervalName(d.Level), hypothesis(d)},
	}
	for _, part := range []*roc.Difference{d.Sensitivity, d.Specificity} {
		differences.Add(view.Label(capitalised(part.Measure)), view.Value(part.First), view.Value(part.Second),
			view.Value(part.Difference), view.Range(part.Low, part.High), view.PValue(part.P))
	}
	ratios := view.Table{Header: []string{"", first, second, "ratio", intervalName(d.Level), "p, two-sided"}}
	for _, r := range d.Ratios {
		interval := view.Range(r.Low, r.High)
		if math.IsNaN(r.P) {
			interval = view.Label("")
		}
		ratios.Add(view.Label(r.Measure), view.Value(r.First), view.Value(r.Second), view.Value(r.Ratio),
			interval, view.PValue(r.P))
	}
	heading := "unpaired comparison of operating points"
	if d.Paired {
		heading = "paired comparison of operating points"
	}
	return view.Page{
		view.Heading(capitalised(roc.Labelled(heading, d.Apparent))), differences, view.Text(nonInferiority(d)), ratios,
		view.Note("Differences: " + d.Method + "."), notesOf(d.Notes),
	}
}

// nonInferiority words the verdicts of a comparison of points with a margin.
func nonInferiority(d *roc.Difference) string {
	if d.Margin == 0 {
		return ""
	}
	return fmt.Sprintf("Non-inferiority at a margin of %v, one-sided at %.4g%%: %s in sensitivity, "+
		"and %s in specificity.",
		d.Margin, 50*(1-d.Level), shownOrNot(d.Sensitivity.NonInferior), shownOrNot(d.Specificity.NonInferior))
}

func shownOrNot(shown bool) string {
	if shown {
		return "shown"
	}
	return "not shown"
}

//cadxlab:plot
func plotDifference(_ context.Context, d *roc.Difference) (*figure.Chart, error) {
	if d.Level == 0 {
		return nil, errUnmade("compare")
	}
	parts := []*roc.Difference{d}
	if d.Sensitivity != nil && d.Specificity != nil {
		parts = []*roc.Difference{d.Sensitivity, d.Specificity}
	}
	var rows []figure.ForestRow
	for _, part := range parts {
		row := figure.ForestRow{Label: capitalised(part.Measure), Value: part.Difference, Low: part.Low,
			High: part.High}
		row.Figures = strings.ReplaceAll(fmt.Sprintf("%.3f (%.3f to %.3f)", part.Difference, part.Low, part.High),
			"-", "−")
		rows = append(rows, row)
	}
	label := fmt.Sprintf("%s − %s (%.4g%% CI)", cmp.Or(d.Names[0], "First"), cmp.Or(d.Names[1], "second"), 100*d.Level)
	chart, err := figure.Forest(figure.Axis{Label: label}, 0, rows)
	if err == nil && d.Margin > 0 {
		margin := figure.Vertical(-d.Margin, "Margin of non-inferiority")
		margin.Color = "red"
		chart.Layers, chart.Legend = append(chart.Layers, margin), "below"
	}
	return chart, err
}
