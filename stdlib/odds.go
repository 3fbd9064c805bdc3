package stdlib

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/cadxlab/cadxlab/engine/odds"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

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
		row.Value = t.Ratio
		row.Low, row.High = drawn(t.Low), drawn(t.High)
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
