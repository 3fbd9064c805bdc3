package main

import (
	"os"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/stdlib/figure"
)

const (
	saddleSetup = `x, y := linspace(-3, 3, 100), linspace(-3, 3, n)
		var z [][]float64
		for _, v := range y { z = append(z, linspace(-3*v, 3*v, 100)) }`
	saveSized = `.With(Figure{WidthMM: 135, HeightMM: 95}))`
)

// saddle is the grid that saddleSetup makes.
func saddle(n int) (x, y []float64, z [][]float64) {
	x, y = floats.Span(make([]float64, 100), -3, 3), floats.Span(make([]float64, n), -3, 3)
	for _, v := range y {
		z = append(z, floats.Span(make([]float64, 100), -3*v, 3*v))
	}
	return x, y, z
}

// chartJob saves the chart that call makes from a cell, and that layer makes from Go, as a PDF.
func chartJob(name, about string, sizes []int, setup, call string, layer func(n int) figure.Layer) job {
	j := job{
		name: "plots/" + name, about: about + ", saved as PDF", sizes: sizes, setup: setup, cell: `save("plot.pdf", ` + call + saveSized,
		peers: []Peer{Python("plots.py", "figure", "kind="+name)},
	}
	if layer != nil {
		j.prepare = func(_ *B, n int) func() {
			chart := &figure.Chart{Layers: []figure.Layer{layer(n)}}
			return func() {
				check(os.WriteFile("plot.pdf", must(figure.PDF(must(chart.With(figure.Figure{WidthMM: 135, HeightMM: 95})))), 0o600))
			}
		}
	}
	return j
}

func chartWorkloads() []Workload {
	curves := `d := simulate(Binormal{D: 2, A: 1}, n, 1)
		first, second := roc(d.Scores("x1")).Named("First"), roc(d.Scores("x2")).Named("Second")`
	linear := func(features string) string {
		return "d := simulate(Binormal{D: " + features + ", A: 1}, n, 1)\nlda := trainLDA(d)"
	}
	return sized(
		chartJob("bars", "%d bars", []int{5, 100}, `var names []string
			for i := range n { names = append(names, fmt.Sprint(i)) }`, "bars(names, linspace(1, 2, n))", nil),
		chartJob("heatmap", "a heat map of 100 by %d values", []int{20, 2000}, saddleSetup, "heatmap(x, y, z)", func(n int) figure.Layer {
			x, y, z := saddle(n)
			return figure.HeatMap{X: x, Y: y, Z: z}
		}),
		chartJob("contour", "contours of 100 by %d values", []int{20, 2000}, saddleSetup, "contour(x, y, z)", func(n int) figure.Layer {
			x, y, z := saddle(n)
			return figure.Contour{X: x, Y: y, Z: z}
		}),
		chartJob("curves", "two ROC curves of %d scores, with guides", []int{200, 100_000}, curves, "plot(first, second, hline(0.9), vline(0.1))", nil),
		chartJob("panels", "two ROC curves of %d scores, side by side", []int{200, 100_000}, curves, "panels(first, second)", nil),
		chartJob("mapping", "a classifier along the feature of %d rows", []int{200, 100_000}, linear("1"), "mapping(d, lda)", nil),
		chartJob("surface", "a classifier over the plane of %d rows", []int{200, 100_000}, linear("2"), "surface(d, lda)", nil),
		job{
			name: "plots/show", about: "show an ROC curve of %d scores in a notebook", sizes: []int{200, 100_000},
			setup: curves, cell: "clearOutput(true)\nshow(first)", peers: []Peer{Python("plots.py", "figure", "kind=show")},
		},
	)
}

func init() { register(chartWorkloads) }
