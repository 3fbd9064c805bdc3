package stdlib

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// Series says how line, scatter, bars, contour and the guides draw.
//
//cadxlab:options Series
type Series struct {
	Label string // in the legend
	// Color is "blue", "red", "green", "purple", "orange", "sky", "yellow", "black",
	// "grey" or "#rrggbb". By default each series takes the next of the first five.
	Color     string
	Dashed    bool
	Faint     bool      // thin and pale
	Markers   bool      // mark a line's points
	Steps     bool      // hold each y of a line until the next x
	Width     float64   // of the line or the markers, as a multiple of the usual one
	Low, High []float64 // a band around a line, or error bars on points and on a marked line
	Levels    []float64 // of contours; round numbers by default
}

func (s Series) style() figure.Style {
	style := figure.Style{Label: s.Label, Color: s.Color, Dashed: s.Dashed, Faint: s.Faint, Width: s.Width}
	if s.Color == "" {
		style.Series = 1
	}
	return style
}

// newChart reports a fault in the layers at once, not when they are drawn.
func newChart(chart figure.Chart, layers ...figure.Layer) (*figure.Chart, error) {
	chart.Layers = layers
	if _, err := figure.Describe(&chart); err != nil {
		return nil, err
	}
	return &chart, nil
}

// Line joins points in order. x and y are slices of numbers, and a NaN leaves a gap.
//
//	n := []int{160, 400, 1000}
//	errors := line(n, []float64{0.03, 0.012, 0.005}, Series{Markers: true})
//	errors.With(Figure{XLabel: "Cases", YLabel: "Error", LogY: true})
//
//cadxlab:verb line
func lineChart(x, y any, options Series) (*figure.Chart, error) {
	return pointChart(x, y, options, options.Markers, func(x, y []float64) figure.Layer {
		return figure.Line{X: x, Y: y, Steps: options.Steps, Markers: options.Markers, Style: options.style()}
	})
}

// Scatter marks points. x and y are slices of numbers. More than 5,000 points
// are drawn as their density.
//
//	scatter([]float64{1, 2, 3}, []float64{2.1, 3.9, 6.2}, Series{Label: "Measured"})
//
//cadxlab:verb scatter
func scatterChart(x, y any, options Series) (*figure.Chart, error) {
	return pointChart(x, y, options, true, func(x, y []float64) figure.Layer {
		return figure.Points{X: x, Y: y, Style: options.style()}
	})
}

func pointChart(
	x, y any,
	options Series,
	errorBars bool,
	layer func(x, y []float64) figure.Layer,
) (*figure.Chart, error) {
	xs, errX := numbersOf(x)
	ys, errY := numbersOf(y)
	switch {
	case errX != nil:
		return nil, fmt.Errorf("x: %w", errX)
	case errY != nil:
		return nil, fmt.Errorf("y: %w", errY)
	case len(xs) != len(ys):
		return nil, fmt.Errorf("x has %d values but y has %d", len(xs), len(ys))
	case len(xs) == 0:
		return nil, errors.New("there are no points")
	}
	xs = slices.Clone(xs)
	low, high := slices.Clone(options.Low), slices.Clone(options.High)
	points := layer(xs, slices.Clone(ys))
	if low == nil && high == nil {
		return newChart(figure.Chart{}, points)
	}
	if len(low) != len(xs) || len(high) != len(xs) {
		return nil, fmt.Errorf("Low has %d values and High %d; each needs one for each of the %d points",
			len(low), len(high), len(xs))
	}
	if errorBars {
		return newChart(figure.Chart{}, figure.ErrorBars{X: xs, Low: low, High: high, Style: options.style()}, points)
	}
	return newChart(figure.Chart{}, figure.Band{X: xs, Low: low, High: high, Style: options.style()}, points)
}

// Bars draws a bar for each name. In plot, bars of the same names stand side by side.
//
//	bars([]string{"LDA", "BANN"}, []float64{0.81, 0.88})
//
//cadxlab:verb bars
func barChart(names []string, values any, options Series) (*figure.Chart, error) {
	heights, err := numbersOf(values)
	if err != nil {
		return nil, err
	}
	if len(names) != len(heights) || len(names) == 0 {
		return nil, fmt.Errorf("there are %d names and %d values; each bar needs one of each", len(names), len(heights))
	}
	if options.Low != nil || options.High != nil {
		return nil, errors.New("bars take no Low and High; scatter draws error bars")
	}
	chart := figure.Chart{X: figure.Axis{Categories: slices.Clone(names)}}
	return newChart(chart, figure.Bars{Values: slices.Clone(heights), Style: options.style()})
}

// Heatmap colours a grid, where z[j][i] is the value at x[i], y[j].
//
//	heatmap([]float64{1, 2, 3}, []float64{10, 20}, [][]float64{{0.1, 0.4, 0.5}, {0.3, 0.6, 0.9}})
//
//cadxlab:verb heatmap
func heatChart(x, y []float64, z [][]float64, options Series) (*figure.Chart, error) {
	heat := figure.HeatMap{X: slices.Clone(x), Y: slices.Clone(y), Z: cloneGrid(z), Label: options.Label}
	return newChart(figure.Chart{}, heat)
}

// Contour draws the lines along which a grid takes given values, where z[j][i]
// is the value at x[i], y[j].
//
//	z := [][]float64{{0.1, 0.4, 0.5}, {0.3, 0.6, 0.9}}
//	contour([]float64{1, 2, 3}, []float64{10, 20}, z, Series{Levels: []float64{0.5}})
//
//cadxlab:verb contour
func contourChart(x, y []float64, z [][]float64, options Series) (*figure.Chart, error) {
	return newChart(figure.Chart{}, figure.Contour{
		X: slices.Clone(x), Y: slices.Clone(y), Z: cloneGrid(z),
		Levels: slices.Clone(options.Levels), Style: options.style(),
	})
}

func cloneGrid(z [][]float64) [][]float64 {
	z = slices.Clone(z)
	for j, row := range z {
		z[j] = slices.Clone(row)
	}
	return z
}

// Hline is a dashed guide across a plot at a height.
//
//	plot(line([]int{1, 2, 3}, []float64{0.7, 0.8, 0.83}), hline(0.85, Series{Label: "Ideal observer"}))
//
//cadxlab:verb hline
func horizontalGuide(y float64, options Series) (*figure.Chart, error) {
	return guideChart(figure.Horizontal(y, options.Label), options)
}

// Vline is a dashed guide up a plot at a position.
//
//	plot(histogram(linspace(0, 1, 100)), vline(0.9, Series{Label: "Threshold"}))
//
//cadxlab:verb vline
func verticalGuide(x float64, options Series) (*figure.Chart, error) {
	return guideChart(figure.Vertical(x, options.Label), options)
}

func guideChart(guide figure.Reference, options Series) (*figure.Chart, error) {
	if guide.Intercept-guide.Intercept != 0 {
		return nil, fmt.Errorf("a guide cannot stand at %g", guide.Intercept)
	}
	guide.Color = options.Color
	guide.Width, guide.Faint = options.Width, options.Faint
	return newChart(figure.Chart{}, guide)
}
