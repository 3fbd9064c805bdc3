package stdlib

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/trees"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showEnsemble(_ context.Context, e *trees.Ensemble) (view.Page, error) {
	names := e.Names()
	if names == nil {
		return nil, data.ErrUntrained
	}
	figures := view.Figures{
		{"Training rows", strconv.Itoa(e.Rows)},
		{"Classes", strings.Join(e.Classes(), ", ")},
		{"Size", fmt.Sprintf("%d features, %d trees, %d leaves", len(names), e.Trees, e.Leaves)},
	}
	if e.Rounds > 0 {
		figures = append(figures, [2]string{"Rounds", fmt.Sprintf("%d, at a rate of %.2g", e.Rounds, e.Rate)})
	}
	table := view.Table{Header: []string{"feature", "share of the gain"}, Total: len(names)}
	for _, j := range largest(e.Gain[:min(len(e.Gain), len(names))], mostBars) {
		table.Rows = append(table.Rows, []string{names[j], strconv.FormatFloat(e.Gain[j], 'f', 3, 64)})
	}
	return view.Page{view.Heading(e.Describe()), figures, table, notesOf(e.Notes())}, nil
}

//cadxlab:plot
func plotEnsemble(_ context.Context, e *trees.Ensemble) (*figure.Chart, error) {
	names := e.Names()
	if names == nil {
		return nil, data.ErrUntrained
	}
	return largestBars(names, e.Gain[:min(len(e.Gain), len(names))], "Share of the splits' gain")
}
