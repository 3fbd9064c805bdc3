package stdlib

import (
	"context"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotBias(_ context.Context, b *selection.Bias) (*figure.Chart, error) {
	if len(b.Frequency) == 0 {
		return nil, errors.New("the experiment is empty; run one with selectionBias")
	}
	groups := []figure.Histogram{{Style: figure.Style{Label: "Good"}}, {Style: figure.Style{Label: "The rest"}}}
	for j, share := range b.Frequency {
		h := &groups[0]
		if j >= b.Good {
			h = &groups[1]
		}
		if h.Edges == nil {
			h.Edges = []float64{float64(j) + 0.5}
		}
		h.Edges, h.Counts = append(h.Edges, float64(j)+1.5), append(h.Counts, share)
	}
	var layers []figure.Layer
	for _, h := range groups {
		if h.Counts != nil {
			layers = append(layers, h)
		}
	}
	share := figure.Axis{Label: "Share of trials that chose it", Max: 1}
	return newChart(figure.Chart{X: figure.Axis{Label: "Feature"}, Y: share}, layers...)
}

//cadxlab:show
func showBias(ctx context.Context, b *selection.Bias) (view.Page, error) {
	chart, err := plotBias(ctx, b)
	if err != nil {
		return nil, err
	}
	withError := func(mean, se float64) string { return fmt.Sprintf("%s (SE %.2g)", view.Number(mean), se) }
	return view.Page{view.Chart(chart), view.Figures{
		{"training area", withError(b.Train, b.TrainSE)},
		{"test area", withError(b.Test, b.TestSE)},
		{"best features, ideally merged", view.Number(b.Ideal)},
		{"share of optimal subsets", view.Number(b.Optimal)},
		{"trials", fmt.Sprint(b.Trials)},
	}}, nil
}
