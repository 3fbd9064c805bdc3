package stdlib

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/modelfile"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

//cadxlab:save
func saveAnyModel(_ context.Context, path string, m model.Model) error {
	return modelfile.Save(path, m)
}

// isModelFile reports whether a result that is both a model and a table is to be saved as the model.
func isModelFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".json" || extension == ".onnx"
}

// mostBars is how many features a bar chart shows.
const mostBars = 15

// largest returns the positions of the values of greatest size, the greatest first.
func largest(values []float64, count int) []int {
	order := make([]int, len(values))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
	return order[:min(len(order), count)]
}

// largestBars draws the values of greatest size, from the top down.
func largestBars(names []string, values []float64, label string) (*figure.Chart, error) {
	chart, bars := &figure.Chart{X: figure.Axis{Label: label}}, figure.Bars{Horizontal: true}
	for _, j := range slices.Backward(largest(values, mostBars)) {
		chart.Y.Categories = append(chart.Y.Categories, shortened(names[j]))
		bars.Values = append(bars.Values, values[j])
	}
	chart.Layers = []figure.Layer{bars}
	return roomy(chart)
}

// roomy widens a chart whose categories have long names, as those of radiomics do.
func roomy(chart *figure.Chart) (*figure.Chart, error) {
	const short, widthMM = 24, 140
	if slices.ContainsFunc(chart.Y.Categories, func(name string) bool { return len(name) > short }) {
		return chart.With(figure.Figure{WidthMM: widthMM, HeightMM: 30 + 4.5*float64(len(chart.Y.Categories))})
	}
	return chart, nil
}

// shortened leaves out the middle of a name that is too long for a chart.
func shortened(name string) string {
	const start, end = 11, 26
	if letters := []rune(name); len(letters) > start+end+1 {
		return string(letters[:start]) + "…" + string(letters[len(letters)-end:])
	}
	return name
}

func classifierName(c data.Classifier) string {
	switch c := c.(type) {
	case *simulate.Observer:
		return "Ideal observer"
	case *bann.Network:
		return "BANN (" + c.Method + ")"
	case *classify.Perceptron:
		return "ANN"
	case *classify.Linear:
		if c.Method == "lda" {
			return "Linear discriminant"
		}
		return "Logistic regression"
	case interface{ Describe() string }:
		return c.Describe()
	}
	return "Classifier"
}
