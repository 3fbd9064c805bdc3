package figure

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

const nonASCII = "σ ≥ 0.9 – Größe"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(n int, f func(t float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(float64(i) / float64(n-1))
	}
	return values
}

func identity(t float64) float64 { return t }

func rocChart(power float64, label string, points int) *Chart {
	x := sample(points, identity)
	curve := func(p float64) []float64 {
		return sample(points, func(t float64) float64 { return math.Pow(t, p) })
	}
	return &Chart{
		X:      Axis{Label: "False-positive fraction", Max: 1},
		Y:      Axis{Label: "True-positive fraction", Max: 1},
		Square: true,
		Layers: []Layer{
			Diagonal(),
			Band{X: x, Low: curve(power * 1.3), High: curve(power * 0.7), Style: Style{Series: 1}},
			Line{X: x, Y: curve(power), Style: Style{Series: 1, Label: label}},
		},
	}
}

func waves(n int) (z [][]float64) {
	for _, y := range sample(n, identity) {
		z = append(z, sample(n, func(x float64) float64 { return math.Sin(5*x) * math.Cos(4*y) }))
	}
	return z
}

func errorCurves() *Chart {
	sizes := []float64{100, 200, 500, 1000, 5000}
	first, second := []float64{0.1, 0.05, 0.02, 0.008, 0.001}, []float64{0.2, 0.1, math.NaN(), 0.02, 0.01}
	low, high := []float64{0.07, 0.04, 0.01, 0.006, -1}, []float64{0.13, 0.06, 0.03, 0.01, 0.003}
	return &Chart{
		X: Axis{Label: "Cases", Log: true},
		Y: Axis{Label: "Mean squared error", Log: true},
		Layers: []Layer{
			ErrorBars{X: sizes, Low: low, High: high, Style: Style{Series: 1}},
			Line{X: sizes, Y: first, Markers: true, Style: Style{Series: 1, Label: "2 units"}},
			Line{X: sizes, Y: second, Steps: true, Style: Style{Label: "10 units"}},
		},
	}
}

func film() *Chart {
	var pixels []float64
	for _, row := range waves(300) {
		pixels = append(pixels, row[:240]...)
	}
	return &Chart{Title: "Film", Layers: []Layer{
		Image{Picture: must(Grey(240, 300, pixels, 0, 0))},
		Circle{X: 90, Y: 40, Radius: 30, Style: Style{Color: "sky", Label: "lesion"}},
		Outline{X: []float64{80, 120, 100}, Y: []float64{200, 210, 260}, Style: Style{Color: "yellow", Label: "mark"}},
		Text{X: 120, Y: 210, Text: "0.93", Style: Style{Color: "yellow"}},
	}}
}

func gonumChart() *Chart {
	p := plot.New()
	p.Title.Text = nonASCII
	p.X.Label.Text, p.Y.Label.Text = "x", nonASCII
	points := plotter.XYs{{X: 1, Y: 2}, {X: 2, Y: 1}, {X: 3, Y: 5}}
	p.Add(must(plotter.NewScatter(points)), plotter.NewFunction(math.Exp))
	return must(FromPlot(p))
}

// manyBars has names that are too many and too long to stand below their bars.
func manyBars(n int) *Chart {
	chart := &Chart{Layers: []Layer{Bars{Values: sample(n, func(t float64) float64 { return 1 + t })}}}
	for i := range n {
		chart.X.Categories = append(chart.X.Categories, fmt.Sprint("wavelet-LLH_glcm_Contrast", i))
	}
	return chart
}

// gallery holds every kind of layer and of layout.
func gallery() map[string]*Chart {
	random := rand.New(rand.NewPCG(1, 2))
	normal := func(n int, mean float64) []float64 {
		return sample(n, func(float64) float64 { return mean + random.NormFloat64() })
	}
	scores := must(Bin(0, normal(500, 0), normal(300, 2)))
	scores[0].Label, scores[1].Label = "benign", "malignant"
	roc := must(Overlay(rocChart(0.15, "Internal: AUC 0.870 (0.842–0.893)", 40), rocChart(0.3, nonASCII, 40)))
	charts := map[string]*Chart{
		"roc":   must(roc.With(Figure{Title: "x ∈ ℝ in mm⁻¹"})),
		"lines": errorCurves(),
		"film":  film(),
		"gonum": gonumChart(),
		"histograms": {
			Title: "Scores", Y: Axis{Label: "Count"}, Layers: []Layer{scores[0], scores[1], Vertical(1, "threshold")},
		},
		"bars": {X: Axis{Categories: []string{"mean radius", "worst concave points", "texture"}}, Layers: []Layer{
			Bars{Values: []float64{3, 5, -1}, Style: Style{Label: "forward"}},
			Bars{Values: []float64{2, 6, 1}, Style: Style{Label: "genetic"}},
		}},
		"many-bars": manyBars(20),
		"heat-map":  {Layers: []Layer{HeatMap{Z: waves(4), Label: "error", Numbers: true}}},
		"contours":  {Layers: []Layer{HeatMap{Z: waves(33)}, Contour{Z: waves(33), Style: Style{Color: "white"}}}},
		"points": {Layers: []Layer{
			Points{X: normal(6000, 0), Y: normal(6000, 0), Style: Style{Label: "many"}},
			Points{X: normal(30, 2), Y: normal(30, 1), Style: Style{Label: "few"}},
		}},
		"forest": must(Forest(Axis{Label: "Odds ratio", Log: true}, 1, []ForestRow{
			{Label: "Density", Heading: true},
			{Label: "dense", Figures: "2.0 (1.2–3.3)", Value: 2, Low: 1.2, High: 3.3},
			{Label: "fatty", Figures: "0.8 (0.3–2.1)", Value: 0.8, Low: 0.3, High: 2.1, Muted: true},
		})),
	}
	for name, chart := range charts {
		charts[name] = must(chart.With(Figure{WidthMM: 85}))
	}
	charts["panels"] = must(must(Panels(errorCurves(), errorCurves())).With(Figure{Title: "Two", WidthMM: 140}))
	return charts
}
