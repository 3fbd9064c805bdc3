package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotSignificance(_ context.Context, s *validate.Significance) (*figure.Chart, error) {
	null, err := histogramChart(s.Null, Histogram{})
	if err != nil {
		return nil, err
	}
	null.X.Label, null.Y.Label = "Cross-validated AUC with permuted labels", "Permutations"
	null.Layers = append(null.Layers, figure.Vertical(s.AUC, "True labels"))
	return null, nil
}

//cadxlab:show
func showSignificance(ctx context.Context, s *validate.Significance) (view.Page, error) {
	chart, err := plotSignificance(ctx, s)
	return view.Page{view.Chart(chart), view.Figures{
		{"Cross-validated AUC", view.Number(s.AUC)},
		{"Permutations", fmt.Sprint(len(s.Null))},
		{"p, one-sided", view.P(s.P)},
	}, notesOf(s.Scores.Notes)}, err
}
