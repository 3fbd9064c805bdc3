package stdlib

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotPrecisionRecall(_ context.Context, p *roc.PrecisionRecall) (*figure.Chart, error) {
	if p.Rows == 0 {
		return nil, errUnmade("PrecisionRecall")
	}
	label := named(p.Name, roc.Labelled(fmt.Sprintf("AP %.3f", p.AveragePrecision), p.Apparent))
	// Each precision holds from the recall before it, as the average counts it.
	x, y := append([]float64{0}, p.Recall...), append(slices.Clone(p.Precision), p.Prevalence)
	line := figure.Line{X: x, Y: y, Steps: true, Style: figure.Style{Label: label}}
	return unitChart("Recall (sensitivity)", "Precision (PPV)", figure.Horizontal(p.Prevalence, ""), line), nil
}

//cadxlab:show
func showPrecisionRecall(ctx context.Context, p *roc.PrecisionRecall) (view.Page, error) {
	chart, err := plotPrecisionRecall(ctx, p)
	return view.Page{view.Chart(chart), view.Figures{
		{capitalised(roc.Labelled("average precision", p.Apparent)), view.Number(p.AveragePrecision)},
		{"Prevalence", view.Number(p.Prevalence)},
		{"Data", fmt.Sprintf("%d rows of %d cases", p.Rows, p.Cases)},
	}, notesOf(p.Notes)}, err
}
