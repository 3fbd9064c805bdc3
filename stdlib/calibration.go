package stdlib

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotReliability(_ context.Context, r *calibration.Report) (*figure.Chart, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	smooth := r.Smooth
	top := roundUp(slices.Max(slices.Concat([]float64{0.001}, r.Predicted, r.High, smooth.Predicted, smooth.Observed)))
	label := fmt.Sprintf("O/E %.2f", r.ObservedExpected)
	if !math.IsNaN(r.Slope) {
		label += fmt.Sprintf(", slope %.2f", r.Slope)
	}
	series := figure.Style{Series: 1}
	labelled := figure.Style{Series: 1, Label: named(r.Name, roc.Labelled(label, r.Apparent))}
	layers := []figure.Layer{figure.Diagonal(), predictionsHistogram(r.Distribution, top)}
	if smooth.Predicted != nil {
		layers = append(layers,
			figure.Band{X: smooth.Predicted, Low: smooth.Low, High: smooth.High, Style: series},
			figure.Line{X: smooth.Predicted, Y: smooth.Observed, Style: labelled})
	}
	return &figure.Chart{
		X:      figure.Axis{Label: "Predicted probability of " + classLabel(r.Class), Max: top},
		Y:      figure.Axis{Label: "Observed proportion", Max: top},
		Square: true,
		Layers: append(layers,
			figure.ErrorBars{X: r.Predicted, Low: r.Low, High: r.High, Style: figure.Style{Series: 1, Width: 0.7}},
			figure.Points{X: r.Predicted, Y: r.Observed, Style: labelled}),
	}, nil
}

// classLabel names a class in a sentence: "malignant", but "class 1".
func classLabel(name string) string {
	if _, err := strconv.ParseFloat(name, 64); err == nil {
		return "class " + name
	}
	return name
}

// roundUp returns the least of 1, 0.5, 0.2, 0.1 and so on that holds a positive fraction.
func roundUp(fraction float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(fraction))))
	for _, digit := range []float64{1, 2, 5} {
		if fraction <= digit*unit {
			return digit * unit
		}
	}
	return 10 * unit
}

// predictionsHistogram shows where the predictions lie, along the foot of axes that end at top.
func predictionsHistogram(d calibration.Distribution, top float64) figure.Histogram {
	const height = 0.08
	heights := slices.Clone(d.Counts)
	if len(heights) > 0 {
		floats.Scale(height*top/slices.Max(heights), heights)
	}
	return figure.Histogram{Edges: d.Edges, Counts: heights, Style: figure.Style{Color: "grey", Faint: true}}
}

//cadxlab:show
func showReliability(ctx context.Context, r *calibration.Report) (view.Page, error) {
	return chartAndTable(ctx, r, plotReliability)
}
