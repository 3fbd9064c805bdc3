package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// unitChart returns square axes from 0 to 1.
func unitChart(xLabel, yLabel string, layers ...figure.Layer) *figure.Chart {
	return &figure.Chart{
		X:      figure.Axis{Label: xLabel, Max: 1},
		Y:      figure.Axis{Label: yLabel, Max: 1},
		Square: true,
		Layers: layers,
	}
}

func rocChart(layers ...figure.Layer) *figure.Chart {
	return unitChart("False-positive fraction (1 − specificity)", "True-positive fraction (sensitivity)",
		append([]figure.Layer{figure.Diagonal()}, layers...)...)
}

// markedPoints is the most operating points that are marked one by one.
const markedPoints = 12

//cadxlab:plot
func plotCurve(_ context.Context, c *roc.Curve) (*figure.Chart, error) {
	if err := roc.CheckAll([]*roc.Curve{c}); err != nil {
		return nil, err
	}
	var layers []figure.Layer
	series := figure.Style{Series: 1}
	if c.Band != nil {
		layers = append(layers, figure.Band{X: c.Band.FPF, Low: c.Band.Low, High: c.Band.High, Style: series})
	}
	if points := cmp.Or(c.Empirical(), c); points.Kind == roc.KindEmpirical && len(points.FPF) <= markedPoints+2 {
		last := len(points.FPF) - 1
		layers = append(layers, figure.Points{X: points.FPF[1:last], Y: points.TPF[1:last], Style: series})
	}
	series.Label = curveLabel(c)
	return rocChart(append(layers, figure.Line{X: c.FPF, Y: c.TPF, Style: series})...), nil
}

func curveLabel(c *roc.Curve) string {
	label, name := roc.Labelled("AUC ", c.Apparent)+areaText(c.AUC, c.Low, c.High), c.Name
	if name == "" && c.Kind != roc.KindEmpirical {
		name = strings.ToUpper(c.Kind[:min(1, len(c.Kind))]) + c.Kind[min(1, len(c.Kind)):]
	}
	if c.Name != "" && c.Kind == roc.KindWithinSites {
		name += ", " + c.Kind
	}
	if name == "" {
		return label
	}
	return name + ": " + label
}

// areaText writes a fraction and its interval as journals do, with three
// decimals or as many more as keep the ends apart and short of 1.
func areaText(value, low, high float64) string {
	decimals := 3
	for ; decimals < 6; decimals++ {
		if unit := math.Pow10(-decimals); !(value < 1 && 1-value <= unit/2) && !(low < high && high-low < unit) {
			break
		}
	}
	if !(low < high) {
		return fmt.Sprintf("%.*f", decimals, value)
	}
	return fmt.Sprintf("%.*f (%.*f–%.*f)", decimals, value, decimals, low, decimals, high)
}

//cadxlab:show
func showCurve(ctx context.Context, c *roc.Curve) (view.Page, error) {
	chart, err := plotCurve(ctx, c)
	if err != nil {
		return nil, err
	}
	var l figureList
	l.number(roc.Labelled("AUC", c.Apparent), c.AUC, c.SE)
	l.interval(c.Level, c.Low, c.High)
	l.p("p against 0.5", c.P)
	if c.Kind == roc.KindProper {
		l.number("c", c.C, 0)
		l.number("Da", c.Da, 0)
	} else {
		l.number("a", c.A, c.SEA)
		l.number("b", c.B, c.SEB)
	}
	if c.Rows > 0 {
		l.text("Data", fmt.Sprintf("%d rows (%d positive, %d negative) of %d cases",
			c.Rows, c.Positives, c.Negatives, c.Cases))
	}
	if areas := slices.DeleteFunc(slices.Clone(c.FoldAUC), math.IsNaN); len(areas) > 1 {
		mean, sd := stat.MeanStdDev(areas, nil)
		l.text("AUC by fold", fmt.Sprintf("mean %s, SD %s, from %s, in %d folds with both classes",
			view.Number(mean), view.Number(sd), view.Interval(slices.Min(areas), slices.Max(areas)), len(areas)))
	}
	l.text("Method", c.Method)
	return view.Page{view.Chart(chart), l.Figures, notesOf(c.Notes)}, nil
}

//cadxlab:save
func saveCurve(ctx context.Context, path string, c *roc.Curve) error {
	if err := roc.CheckAll([]*roc.Curve{c}); err != nil {
		return err
	}
	columns := []frame.Column{frame.Numbers("fpf", c.FPF), frame.Numbers("tpf", c.TPF)}
	if c.Threshold != nil {
		columns = append(columns, frame.Numbers("threshold", c.Threshold))
	}
	if c.Apparent {
		columns = append(columns, frame.Text("estimate", slices.Repeat([]string{"apparent"}, len(c.FPF))))
	}
	points, err := frame.New(columns...)
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, points)
}
