package stdlib

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showEstimate(_ context.Context, e *roc.Estimate) (view.Page, error) {
	if e.Level == 0 {
		return nil, errUnmade("SensitivityInterval or its like")
	}
	var l figureList
	l.number(e.Measure, e.Value, e.SE)
	l.interval(e.Level, e.Low, e.High)
	return view.Page{l.Figures}, nil
}

//cadxlab:show
func showOperatingPoint(_ context.Context, p *roc.OperatingPoint) (view.Page, error) {
	if p.Cases == 0 {
		return nil, errUnmade("At")
	}
	row := func(name string, right, wrong int, value, low, high float64) []string {
		return []string{name, fmt.Sprintf("%d of %d", right, right+wrong), view.Number(value), view.Interval(low, high)}
	}
	return view.Page{
		view.Heading(fmt.Sprintf("Positive at a score of %v or more, in %d cases", p.Threshold, p.Cases)),
		view.Table{Header: []string{"", "rows", "value", intervalName(p.Level)}, Rows: [][]string{
			row("Sensitivity", p.TP, p.FN, p.Sensitivity, p.SensitivityLow, p.SensitivityHigh),
			row("Specificity", p.TN, p.FP, p.Specificity, p.SpecificityLow, p.SpecificityHigh),
			row("PPV", p.TP, p.FP, p.PPV, p.PPVLow, p.PPVHigh),
			row("NPV", p.TN, p.FN, p.NPV, p.NPVLow, p.NPVHigh),
			row("Accuracy", p.TP+p.TN, p.FP+p.FN, p.Accuracy, p.AccuracyLow, p.AccuracyHigh),
		}},
	}, nil
}

//cadxlab:plot
func plotOperatingPoint(_ context.Context, p *roc.OperatingPoint) (*figure.Chart, error) {
	if p.Cases == 0 {
		return nil, errUnmade("At")
	}
	fpf, tpf, series := []float64{1 - p.Specificity}, []float64{p.Sensitivity}, figure.Style{Series: 1}
	return rocChart(
		figure.ErrorBars{X: fpf, Low: []float64{p.SensitivityLow}, High: []float64{p.SensitivityHigh}, Style: series},
		figure.ErrorBars{X: tpf, Low: []float64{1 - p.SpecificityHigh}, High: []float64{1 - p.SpecificityLow}, Horizontal: true, Style: series},
		figure.Points{X: fpf, Y: tpf, Style: figure.Style{Series: 1, Label: "Threshold " + view.Number(p.Threshold)}},
	), nil
}

//cadxlab:plot
func plotPrecisionRecall(_ context.Context, p *roc.PrecisionRecall) (*figure.Chart, error) {
	if p.Rows == 0 {
		return nil, errUnmade("PrecisionRecall")
	}
	label := strings.TrimPrefix(fmt.Sprintf("%s: AP %.3f", p.Name, p.AveragePrecision), ": ")
	// Each precision holds from the recall before it, as the average counts it.
	x, y := append([]float64{0}, p.Recall...), append(slices.Clone(p.Precision), p.Prevalence)
	return unitChart("Recall (sensitivity)", "Precision (PPV)",
		figure.Horizontal(p.Prevalence, ""), figure.Line{X: x, Y: y, Steps: true, Style: figure.Style{Label: label}}), nil
}

//cadxlab:show
func showPrecisionRecall(ctx context.Context, p *roc.PrecisionRecall) (view.Page, error) {
	chart, err := plotPrecisionRecall(ctx, p)
	return view.Page{view.Chart(chart), view.Figures{
		{"Average precision", view.Number(p.AveragePrecision)}, {"Prevalence", view.Number(p.Prevalence)},
		{"Data", fmt.Sprintf("%d rows of %d cases", p.Rows, p.Cases)},
	}}, err
}
