package main

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// plotWorkloads draw a chart and write its file. Matplotlib gets the same size,
// resolution, labels and legend.
func plotWorkloads() []Workload {
	return []Workload{
		plotWorkload("line", 200, "svg"),
		plotWorkload("line", 200, "pdf"),
		plotWorkload("line", 200, "png"),
		usual(1_000_000, func(n int) Workload { return plotWorkload("line", n, "svg") }),
		plotWorkload("scatter", 2000, "png"),
		usual(1_000_000, func(n int) Workload { return plotWorkload("scatter", n, "png") }),
		plotWorkload("histogram", 200, "svg"),
		usual(1_000_000, func(n int) Workload { return plotWorkload("histogram", n, "svg") }),
	}
}

func plotWorkload(kind string, points int, format string) Workload {
	call := map[string]string{
		"line":      `line(grid, y, Series{Label: "data"})`,
		"scatter":   `scatter(x, y, Series{Label: "data"})`,
		"histogram": `histogram(y, Histogram{Label: "data", Bins: 100})`,
	}[kind]
	file := "plot." + format
	return Workload{
		Name:  fmt.Sprintf("plots/%s-%d-%s", kind, points, format),
		About: fmt.Sprintf("a %s plot of %d random values, saved as %s", kind, points, strings.ToUpper(format)),
		Go: func(b *B) {
			random := seed.New(1, "bench")
			x, y := make([]float64, points), make([]float64, points)
			for i := range x {
				x[i], y[i] = random.NormFloat64(), random.NormFloat64()
				if kind == "line" {
					x[i] = float64(i) / float64(points-1)
				}
			}
			var content []byte
			b.Time(func() {
				chart := &figure.Chart{X: figure.Axis{Label: "x"}, Y: figure.Axis{Label: "y"}, Layers: []figure.Layer{plotLayer(kind, x, y)}}
				content = must(figure.Encoder(file)(must(chart.With(figure.Figure{WidthMM: 135, HeightMM: 95}))))
				check(os.WriteFile(file, content, 0o666))
			})
			b.Report("kB", math.Round(float64(len(content))/1000))
		},
		Setup: fmt.Sprintf("d := simulate(Binormal{D: 2}, %d, 1)\nx, y, grid := d.Column(\"x1\"), d.Column(\"x2\"), linspace(0, 1, %[1]d)", points),
		Cell:  fmt.Sprintf(`save(%q, %s.With(Figure{XLabel: "x", YLabel: "y", WidthMM: 135, HeightMM: 95}))`, file, call),
		Peers: []Peer{Python("plots.py", "chart", "kind="+kind, fmt.Sprint("points=", points), "file="+file)},
	}
}

func plotLayer(kind string, x, y []float64) figure.Layer {
	style := figure.Style{Label: "data"}
	switch kind {
	case "line":
		return figure.Line{X: x, Y: y, Style: style}
	case "scatter":
		return figure.Points{X: x, Y: y, Style: style}
	}
	histogram := must(figure.Bin(100, y))[0]
	histogram.Style = style
	return histogram
}

func init() { register(plotWorkloads) }
