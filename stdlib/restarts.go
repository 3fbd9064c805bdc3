package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showRestarts(ctx context.Context, r *npga.Restarts) (view.Page, error) {
	chart, err := plotRestarts(ctx, r)
	if err != nil {
		return nil, err
	}
	return view.Page{
		view.Chart(chart), view.Figures{{"runs", fmt.Sprint(len(r.AUC))}, {"share trapped", view.Number(r.Trapped)}},
		view.Note(fmt.Sprintf("A run is trapped if its training area is over %g below the best run's.",
			npga.TrappedBelow)),
	}, nil
}

//cadxlab:plot
func plotRestarts(_ context.Context, r *npga.Restarts) (*figure.Chart, error) {
	chart, err := histogramChart(r.AUC, Histogram{Bins: 20})
	if err != nil {
		return nil, err
	}
	return chart.With(figure.Figure{XLabel: "Training area", YLabel: "Runs"})
}
