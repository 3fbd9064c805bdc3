package stdlib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/baseline"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/odds"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/subgroup"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

func notesOfTable(table *frame.Frame) view.Page {
	_, notes := table.Caption()
	return notesOf(notes)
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

// ratioText writes an odds ratio and its interval, with two decimals or as many more as keep the ends apart.
func ratioText(e odds.Estimate) string {
	if math.IsNaN(e.Ratio) {
		return "no estimate"
	}
	if e.High >= 1e4 || e.Low < 0.01 {
		return fmt.Sprintf("%.3g (%.3g–%.3g)", e.Ratio, e.Low, e.High)
	}
	decimals := min(max(1-int(math.Floor(math.Log10(e.High-e.Low))), 2), 8)
	return fmt.Sprintf("%.*f (%.*f–%.*f)", decimals, e.Ratio, decimals, e.Low, decimals, e.High)
}

//cadxlab:plot
func plotOddsRatios(_ context.Context, r *odds.Regression) (*figure.Chart, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	const farthest = 1e6 // a ratio in an unsuitable unit would squeeze the others into one point
	drawn := func(ratio float64) float64 { return min(max(ratio, 1/farthest), farthest) }
	var rows []figure.ForestRow
	heading := ""
	for _, t := range r.Terms {
		row := figure.ForestRow{Label: t.Label(), Figures: ratioText(t.Estimate)}
		if column, value, _ := strings.Cut(t.Name, "="); t.Reference != "" {
			if row.Label = value; column != heading {
				rows = append(rows,
					figure.ForestRow{Label: column, Heading: true},
					figure.ForestRow{Label: t.Reference, Figures: "reference", Value: 1, Low: math.NaN(), Muted: true})
			}
			heading = column
		} else if heading != "" {
			rows, heading = append(rows, figure.ForestRow{Heading: true}), ""
		}
		row.Value, row.Low, row.High = t.Ratio, drawn(t.Low), drawn(t.High)
		if drawn(t.Ratio) != t.Ratio {
			row.Value = math.NaN()
		}
		rows = append(rows, row)
	}
	label := fmt.Sprintf("%s of %s (%.4g%% CI)", roc.Labelled("adjusted odds ratio", r.Apparent), r.Class, 100*r.Level)
	return figure.Forest(figure.Axis{Label: capitalised(label), Log: true}, 1, rows)
}

// mostPlotted is how many features a display draws or lists.
const mostPlotted = 60

//cadxlab:show
func showOddsRatios(ctx context.Context, r *odds.Regression) (page view.Page, err error) {
	table, err := r.Table()
	if err != nil {
		return nil, err
	}
	if len(r.Terms) <= mostPlotted {
		chart, err := plotOddsRatios(ctx, r)
		if err != nil {
			return nil, err
		}
		page = view.Page{view.Chart(chart)}
	}
	shown := view.Table{Header: []string{"", roc.Labelled("adjusted odds ratio", r.Apparent), "p", "unadjusted", "p"}}
	for _, t := range r.Terms {
		shown.Add(view.Label(t.Label()), view.Label(ratioText(t.Estimate)), view.PValue(t.Estimate.P),
			view.Label(ratioText(t.Unadjusted)), view.PValue(t.Unadjusted.P))
	}
	return append(page, shown, notesOfTable(table)), nil
}

//cadxlab:plot
func plotDescription(_ context.Context, d *baseline.Description) (*figure.Chart, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	var rows []figure.ForestRow
	for _, v := range d.Variables {
		row := figure.ForestRow{Label: view.Words(v.Name), Value: v.Difference, Low: math.NaN(), High: math.NaN()}
		if row.Figures = fmt.Sprintf("%.2f", v.Difference); math.IsInf(v.Difference, 0) {
			row.Figures = "no overlap"
		}
		if !math.IsNaN(v.Difference) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, errors.New("the plot compares groups, and no column has values in two of them; set By")
	}
	slices.SortStableFunc(rows, func(a, b figure.ForestRow) int { return cmp.Compare(b.Value, a.Value) })
	x := figure.Axis{Label: "Standardised difference by " + d.By, Max: math.Inf(1)}
	if len(rows) > mostPlotted {
		x.Label += fmt.Sprintf(" (the largest %d of %d)", mostPlotted, len(rows))
	}
	const unlike = 0.1
	return figure.Forest(x, unlike, rows[:min(len(rows), mostPlotted)])
}

//cadxlab:show
func showDescription(ctx context.Context, d *baseline.Description) (view.Page, error) {
	table, err := d.Table()
	if err != nil {
		return nil, err
	}
	return showFrame(ctx, table)
}
