package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotLines(_ context.Context, l *frame.Lines) (*figure.Chart, error) {
	if l == nil || len(l.Series) == 0 {
		return nil, errors.New("there are no lines; make them with a table's Plot")
	}
	chart := &figure.Chart{X: figure.Axis{Label: view.Words(l.X.Name), Categories: l.X.Levels}}
	var positions []float64
	remark := ""
	for i, s := range l.Series {
		if len(s.Mean) != len(s.X) || len(s.SE) != len(s.X) {
			return nil, fmt.Errorf("line %d needs one Mean and one SE for each X", i+1)
		}
		if l.X.Levels != nil { // lines stand side by side at a category, so that their bars do not hide each other
			s.X = slices.Clone(s.X)
			for k := range s.X {
				s.X[k] += (float64(i) - float64(len(l.Series)-1)/2) * min(0.06, 0.5/float64(len(l.Series)))
			}
		}
		bars := figure.ErrorBars{Style: figure.Style{Series: i + 1}}
		for k, se := range s.SE {
			if !math.IsNaN(se) {
				bars.X = append(bars.X, s.X[k])
				bars.Low = append(bars.Low, s.Mean[k]-2*se)
				bars.High = append(bars.High, s.Mean[k]+2*se)
			}
		}
		if bars.X != nil {
			chart.Layers, remark = append(chart.Layers, bars), "mean ± 2 SE"
		}
		chart.Layers = append(chart.Layers, figure.Line{X: s.X, Y: s.Mean, Markers: true,
			Style: figure.Style{Series: i + 1, Label: seriesLabel(s.Name)}})
		positions = append(positions, s.X...)
	}
	chart.Y.Label = remarked(view.Words(l.Y.Name), remark, l.Note)
	if slices.Sort(positions); l.X.Levels == nil {
		positions = slices.Compact(positions)
		chart.X.Log = spreadByRatios(positions)
		if len(positions) <= 6 && chart.X.Log {
			chart.X.Ticks = positions
		}
	}
	return chart, nil
}

// seriesLabel writes a name such as "hidden_units = 4" in words. The value stays as it is.
func seriesLabel(name string) string {
	if column, value, ok := strings.Cut(name, " = "); ok {
		return view.Words(column) + " = " + value
	}
	return name
}

// spreadByRatios reports whether sorted values, such as 20, 100 and 500, are
// far more even on a logarithmic axis.
func spreadByRatios(sorted []float64) bool {
	last := len(sorted) - 1
	if last < 2 || sorted[0] <= 0 || sorted[last] < 10*sorted[0] {
		return false
	}
	middle := (sorted[last/2] + sorted[(last+1)/2]) / 2
	return middle-sorted[0] < (sorted[last]-sorted[0])/4
}

func remarked(label string, remarks ...string) string {
	if remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }); len(remarks) == 0 {
		return label
	}
	return label + " (" + strings.Join(remarks, ", ") + ")"
}

//cadxlab:show
func showLines(ctx context.Context, l *frame.Lines) (view.Page, error) {
	chart, err := plotLines(ctx, l)
	return view.Page{view.Chart(chart)}, err
}

//cadxlab:plot
func plotHeatMap(_ context.Context, h *frame.HeatMap) (*figure.Chart, error) {
	if h == nil || len(h.Mean) == 0 {
		return nil, errors.New("the heat map is empty; make one with a table's HeatMap")
	}
	heat := figure.HeatMap{Z: h.Mean, Label: remarked(view.Words(h.Value), "mean", h.Note), Numbers: true}
	return &figure.Chart{
		X:      figure.Axis{Label: view.Words(h.X.Name), Categories: h.X.Levels},
		Y:      figure.Axis{Label: view.Words(h.Y.Name), Categories: h.Y.Levels},
		Layers: []figure.Layer{heat},
	}, nil
}

//cadxlab:show
func showHeatMap(ctx context.Context, h *frame.HeatMap) (view.Page, error) {
	chart, err := plotHeatMap(ctx, h)
	return view.Page{view.Chart(chart)}, err
}
