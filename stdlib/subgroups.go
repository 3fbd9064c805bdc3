package stdlib

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/subgroup"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotSubgroups(_ context.Context, a *subgroup.Analysis) (*figure.Chart, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	var forests []*figure.Chart
	for _, measure := range subgroup.Measures() {
		rows := subgroupRows(a, measure)
		forest, err := figure.Forest(figure.Axis{Label: capitalised(a.Label(measure))}, rows[0].Value, rows)
		if err != nil {
			return nil, err
		}
		forests = append(forests, forest)
	}
	chart, err := figure.Panels(forests...)
	if err != nil {
		return nil, err
	}
	return chart.With(figure.Figure{WidthMM: 190})
}

func subgroupRows(a *subgroup.Analysis, measure string) (rows []figure.ForestRow) {
	heading := ""
	for k, g := range slices.Concat([]subgroup.Group{a.Overall}, a.Groups) {
		if g.Column != heading {
			heading = g.Column
			p := printedAdjusted(a.AdjustedP(heading, measure))
			rows = append(rows, figure.ForestRow{Label: view.Words(heading), Figures: p, Heading: true})
		}
		f, _ := g.Figure(measure) // one of Measures
		row := figure.ForestRow{
			Label:   fmt.Sprintf("%s (%d/%d)", g.Value, g.Positives, g.Rows),
			Figures: fmt.Sprintf("%.2f (%.2f–%.2f)", f.Value, f.Low, f.High),
			Value:   f.Value, Low: f.Low, High: f.High,
			Muted: k > 0 && !f.Tested,
		}
		if k == 0 {
			row.Label = fmt.Sprintf("All (%d positive/%d)", g.Positives, g.Rows)
		}
		if math.IsNaN(f.Value) {
			row.Figures = g.Remark
		} else if row.Muted && g.Remark != "" {
			row.Figures += ", few"
		}
		rows = append(rows, row)
	}
	return rows
}

// printedAdjusted writes an adjusted p-value as journals do.
func printedAdjusted(p float64) string {
	switch {
	case math.IsNaN(p):
		return "no test"
	case p < 0.001:
		return "adj. p < 0.001"
	case p < 0.1:
		return fmt.Sprintf("adj. p = %.3f", p)
	case p > 0.99:
		return "adj. p > 0.99"
	}
	return fmt.Sprintf("adj. p = %.2f", p)
}

//cadxlab:show
func showSubgroups(ctx context.Context, a *subgroup.Analysis) (view.Page, error) {
	chart, err := plotSubgroups(ctx, a)
	if err != nil {
		return nil, err
	}
	groups := view.Table{Header: []string{"", "cases", "positive rows"}, MaxRows: 1 + len(a.Groups)}
	for _, measure := range subgroup.Measures() {
		groups.Header = append(groups.Header, a.Label(measure))
	}
	groups.Header = append(groups.Header, "")
	for _, g := range slices.Concat([]subgroup.Group{a.Overall}, a.Groups) {
		row := []string{named(g.Column, g.Value), strconv.Itoa(g.Cases), fmt.Sprintf("%d of %d", g.Positives, g.Rows)}
		for _, f := range []subgroup.Figure{g.AUC, g.Sensitivity, g.Specificity} {
			cell := ""
			if !math.IsNaN(f.Value) {
				cell = areaText(f.Value, f.Low, f.High)
			}
			row = append(row, cell)
		}
		groups.Rows = append(groups.Rows, append(row, g.Remark))
	}
	tests := view.Table{Header: []string{"heterogeneity by", "in", "groups tested", "p", "adjusted p"}}
	for _, t := range a.Heterogeneity {
		tests.Add(view.Label(t.Column), view.Label(a.Label(t.Measure)), view.Count(t.Groups),
			view.PValue(t.P), view.PValue(t.Adjusted))
	}
	return view.Page{view.Chart(chart), groups, tests, notesOf(a.Remarks())}, nil
}
