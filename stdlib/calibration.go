package stdlib

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotReliability(_ context.Context, r *calibration.Report) (*figure.Chart, error) {
	if r == nil || r.Rows == 0 {
		return nil, errors.New("the report is empty; make one with calibration")
	}
	return &figure.Chart{
		X: figure.Axis{Label: "Predicted probability of " + r.Class, Max: 1}, Y: figure.Axis{Label: "Observed share", Max: 1}, Square: true,
		Layers: []figure.Layer{
			figure.Diagonal(),
			figure.ErrorBars{X: r.Predicted, Low: r.Low, High: r.High, Style: figure.Style{Series: 1}},
			figure.Line{X: r.Predicted, Y: r.Observed, Markers: true, Style: figure.Style{Series: 1, Label: "Brier score " + view.Number(r.Brier)}},
		},
	}, nil
}

//cadxlab:show
func showReliability(ctx context.Context, r *calibration.Report) (view.Page, error) {
	chart, err := plotReliability(ctx, r)
	if err != nil {
		return nil, err
	}
	page := view.Page{view.Chart(chart), view.Figures{
		{"Brier score", view.Number(r.Brier)},
		{"Log loss", view.Number(r.LogLoss)},
		{"Expected calibration error", view.Number(r.ECE)},
		{"Intercept, slope", view.Number(r.Intercept) + ", " + view.Number(r.Slope)},
		{"Rows", strconv.Itoa(r.Rows)},
	}}
	for _, note := range r.Notes {
		page = append(page, view.Note(note))
	}
	return page, nil
}

//cadxlab:show
func showIntervals(_ context.Context, intervals bann.Intervals) (view.Page, error) {
	const listed = 20
	table := view.Table{Header: []string{"row", "low", "high"}, Total: len(intervals.Low)}
	for i := range min(len(intervals.Low), len(intervals.High), listed) {
		table.Rows = append(table.Rows, []string{strconv.Itoa(i + 1), view.Number(intervals.Low[i]), view.Number(intervals.High[i])})
	}
	return view.Page{view.Heading(fmt.Sprintf("%.4g%% credible intervals", 100*intervals.Level)), table}, nil
}
