package stdlib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/baseline"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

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
