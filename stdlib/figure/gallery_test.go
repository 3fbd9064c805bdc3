package figure

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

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
	curve := func(p float64) []float64 { return sample(points, func(t float64) float64 { return math.Pow(t, p) }) }
	return &Chart{
		X: Axis{Label: "False-positive fraction", Max: 1}, Y: Axis{Label: "True-positive fraction", Max: 1}, Square: true,
		Layers: []Layer{
			Diagonal(),
			Band{X: x, Low: curve(power * 1.3), High: curve(power * 0.7), Style: Style{Series: 1}},
			Line{X: x, Y: curve(power), Style: Style{Series: 1, Label: label}},
		},
	}
}

// gallery holds every kind of layer.
func gallery() map[string]*Chart {
	random := rand.New(rand.NewPCG(1, 2))
	normal := func(n int, mean float64) []float64 {
		return sample(n, func(float64) float64 { return mean + random.NormFloat64() })
	}
	grid := func(n int) (z [][]float64) {
		for _, y := range sample(n, identity) {
			z = append(z, sample(n, func(x float64) float64 { return math.Sin(5*x) * math.Cos(4*y) }))
		}
		return z
	}
	var pixels []float64
	for _, row := range grid(300) {
		pixels = append(pixels, row[:240]...)
	}
	histograms := must(Bin(0, normal(500, 0), normal(300, 2)))
	histograms[0].Label, histograms[1].Label = "benign", "malignant"
	sizes, errors := []float64{100, 200, 500, 1000, 5000}, []float64{0.1, 0.05, 0.02, 0.008, 0.001}
	gonum := plot.New()
	gonum.Title.Text, gonum.X.Label.Text, gonum.Y.Label.Text = nonASCII, "x", nonASCII
	gonum.Add(must(plotter.NewScatter(plotter.XYs{{X: 1, Y: 2}, {X: 2, Y: 1}, {X: 3, Y: 5}})), plotter.NewFunction(math.Exp))
	roc := must(Overlay(rocChart(0.15, "Internal: AUC 0.870 (0.842–0.893)", 200), rocChart(0.3, nonASCII, 200)))
	layers := must(Panels(
		&Chart{Title: "Scores", Y: Axis{Label: "Count"}, Layers: []Layer{histograms[0], histograms[1], Vertical(1, "threshold")}},
		&Chart{X: Axis{Label: "Cases", Log: true}, Y: Axis{Label: "Mean squared error", Log: true}, Layers: []Layer{
			ErrorBars{X: sizes, Low: []float64{0.07, 0.04, 0.01, 0.006, -1}, High: []float64{0.13, 0.06, 0.03, 0.01, 0.003}, Style: Style{Series: 1}},
			Line{X: sizes, Y: errors, Markers: true, Style: Style{Series: 1, Label: "hidden = 2"}},
			Line{X: sizes, Y: []float64{0.2, 0.1, math.NaN(), 0.02, 0.01}, Steps: true, Style: Style{Label: "hidden = 10"}},
		}},
		&Chart{X: Axis{Categories: []string{"mean radius", "worst concave points", "texture"}}, Layers: []Layer{
			Bars{Values: []float64{3, 5, -1}, Style: Style{Label: "forward"}}, Bars{Values: []float64{2, 6, 1}, Style: Style{Label: "genetic"}},
		}},
		&Chart{Layers: []Layer{HeatMap{Z: grid(4), Label: "error", Numbers: true}}},
		&Chart{Layers: []Layer{HeatMap{Z: grid(60)}, Contour{Z: grid(60), Style: Style{Color: "white"}}}},
		&Chart{Layers: []Layer{Points{X: normal(50000, 0), Y: normal(50000, 0), Style: Style{Label: "many"}}, Points{X: normal(100, 2), Y: normal(100, 1), Style: Style{Label: "few"}}}},
		&Chart{Title: "Film", Layers: []Layer{
			Image{Picture: must(Grey(240, 300, pixels, 0, 0))},
			Circle{X: 90, Y: 40, Radius: 30, Style: Style{Color: "sky", Label: "lesion"}},
			Outline{X: []float64{80, 120, 100}, Y: []float64{200, 210, 260}, Style: Style{Color: "yellow", Label: "mark"}},
			Text{X: 120, Y: 210, Text: "0.93", Style: Style{Color: "yellow"}},
		}},
		must(FromPlot(gonum)),
		roc,
	))
	return map[string]*Chart{
		"roc":    must(roc.With(Figure{Title: nonASCII, WidthMM: 85})),
		"layers": must(layers.With(Figure{Title: "Every layer, x ∈ ℝ in mm⁻¹"})),
	}
}

// Set FIGURES to a folder to look at the gallery.
func TestGalleryIsReproducible(t *testing.T) {
	again := gallery()
	for name, chart := range gallery() {
		for _, extension := range []string{".svg", ".png", ".pdf"} {
			content := must(Encoder(extension)(chart))
			// fpdf stores pictures of one width in any order.
			if name+extension != "layers.pdf" && string(content) != string(must(Encoder(extension)(again[name]))) {
				t.Errorf("%s%s differs between two runs", name, extension)
			}
			if dir := os.Getenv("FIGURES"); dir != "" {
				if err := os.WriteFile(filepath.Join(dir, name+extension), content, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
