package stdlib

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// A probe is a lattice over one or two features, on which classifiers are drawn.
type probe struct {
	axes [][]float64
	rows *data.Dataset
}

func newProbe(names []string, span func(name string) (low, high float64, err error)) (p probe, err error) {
	steps := []int{241, 61}[len(names)-1]
	for _, name := range names {
		low, high, err := span(name)
		if err != nil {
			return p, err
		}
		if low == high {
			return p, fmt.Errorf("feature %q is constant, so there is nothing to draw along it", name)
		}
		p.axes = append(p.axes, floats.Span(make([]float64, steps), low, high))
	}
	p.rows, err = simulate.NamedLattice(names, p.axes)
	return p, err
}

// probeOver spans the data, which must have the given number of features.
func probeOver(d *data.Dataset, features int, classifiers []data.Classifier) (probe, error) {
	switch {
	case d == nil || len(classifiers) == 0 || slices.Contains(classifiers, nil):
		return probe{}, errors.New("give a dataset and then at least one classifier")
	case len(d.Names()) != features:
		return probe{}, fmt.Errorf("the data has %d features; "+
			"mapping draws one and surface two, so Select them and train on those", len(d.Names()))
	}
	return newProbe(d.Names(), func(name string) (low, high float64, err error) {
		values, err := d.Column(name)
		if values = slices.DeleteFunc(values, func(x float64) bool { return x-x != 0 }); len(values) == 0 {
			return 0, 0, err
		}
		return slices.Min(values), slices.Max(values), err
	})
}

// Mapping draws each classifier's score along the one feature of some data, with
// a 95% credible band for a sampled network. plot(net, ideal(model)) does the same
// without the data.
//
//	model := Binormal{A: 1, B: 0.5}
//	train := simulate(model, 300, 1)
//	mapping(train, trainBANN(train), trainLDA(train), ideal(model))
//
//cadxlab:verb mapping
func mappingChart(ctx context.Context, d *data.Dataset, classifiers ...data.Classifier) (*figure.Chart, error) {
	p, err := probeOver(d, 1, classifiers)
	if err != nil {
		return nil, err
	}
	charts := make([]*figure.Chart, len(classifiers))
	for i, c := range classifiers {
		if charts[i], err = p.curves(ctx, c); err != nil {
			return nil, err
		}
	}
	return figure.Overlay(charts...)
}

// Surface colours the plane of some data's two features by each classifier's score,
// side by side, with up to 300 of the rows on top. plot(net, ideal(model)) lays
// their decision boundaries over each other.
//
//	train := simulate(XOR{}, 200, 1)
//	surface(train, trainBANN(train), ideal(XOR{}))
//
//cadxlab:verb surface
func surfaceChart(ctx context.Context, d *data.Dataset, classifiers ...data.Classifier) (*figure.Chart, error) {
	p, err := probeOver(d, 2, classifiers)
	if err != nil {
		return nil, err
	}
	charts := make([]*figure.Chart, len(classifiers))
	for i, c := range classifiers {
		s, err := p.score(ctx, c)
		if err != nil {
			return nil, err
		}
		heat := figure.HeatMap{X: p.axes[0], Y: p.axes[1], Z: p.grid(s.Value), Label: scoreLabel(s)}
		charts[i] = p.plane(heat)
		if s.Prior != nil {
			heat.Max = 1
			charts[i] = p.plane(heat, p.boundary(s.Value, figure.Style{Color: "white"}))
		}
		charts[i].Title, charts[i].Legend = classifierName(c), "below"
		charts[i].Layers = append(charts[i].Layers, classPoints(d)...)
	}
	if len(charts) == 1 {
		return charts[0], nil
	}
	return figure.Panels(charts...)
}

func (p probe) score(ctx context.Context, c data.Classifier) (data.Scores, error) {
	s, err := c.Score(ctx, p.rows)
	if err == nil && len(s.Value) != p.rows.Len() {
		err = fmt.Errorf("the classifier gave %d scores for %d rows", len(s.Value), p.rows.Len())
	}
	return s, err
}

// eachClass visits the scores or, for more than two classes, each class's probabilities.
func eachClass(c data.Classifier, s data.Scores, visit func(values []float64, style figure.Style)) {
	_, isIdeal := c.(*simulate.Observer)
	style := figure.Style{Series: 1, Label: classifierName(c), Dashed: isIdeal}
	if s.Posterior == nil {
		visit(s.Value, style)
		return
	}
	for k, name := range s.Classes {
		values := make([]float64, len(s.Posterior))
		for i, row := range s.Posterior {
			values[i] = row[k]
		}
		if named, ok := c.(interface{ Classes() []string }); ok {
			name = named.Classes()[k]
		}
		style.Series, style.Label = k+1, classifierName(c)+", class "+name
		visit(values, style)
	}
}

func (p probe) curves(ctx context.Context, c data.Classifier) (*figure.Chart, error) {
	s, err := p.score(ctx, c)
	if err != nil {
		return nil, err
	}
	chart := &figure.Chart{X: figure.Axis{Label: view.Words(p.rows.Names()[0])}, Y: figure.Axis{Label: scoreLabel(s)}}
	if s.Prior != nil {
		chart.Y.Max = 1
	}
	if s.Posterior != nil {
		chart.Y.Label = "Probability"
	} else if net, ok := c.(*bann.Network); ok && net.Draws > 1 {
		band, err := net.Interval(ctx, p.rows, bann.Credible{})
		if err != nil {
			return nil, err
		}
		series := figure.Style{Series: 1}
		chart.Layers = append(chart.Layers, figure.Band{X: p.axes[0], Low: band.Low, High: band.High, Style: series})
	}
	eachClass(c, s, func(values []float64, style figure.Style) {
		chart.Layers = append(chart.Layers, figure.Line{X: p.axes[0], Y: values, Style: style})
	})
	return chart, nil
}

func (p probe) plane(layers ...figure.Layer) *figure.Chart {
	axis := func(j int) figure.Axis {
		return figure.Axis{Label: view.Words(p.rows.Names()[j]), Min: p.axes[j][0], Max: slices.Max(p.axes[j])}
	}
	return &figure.Chart{X: axis(0), Y: axis(1), Square: true, Layers: layers}
}

func (p probe) grid(values []float64) [][]float64 {
	return slices.Collect(slices.Chunk(values, len(p.axes[0])))
}

func (p probe) boundary(probabilities []float64, style figure.Style) figure.Contour {
	return figure.Contour{X: p.axes[0], Y: p.axes[1], Z: p.grid(probabilities), Levels: []float64{0.5}, Style: style}
}

func classPoints(d *data.Dataset) []figure.Layer {
	const most = 300
	parts, colours := d.Parts(), []string{"sky", "red", "orange", "purple", "grey"}
	var layers []figure.Layer
	for class, name := range parts.Classes {
		colour := colours[class%len(colours)]
		var points figure.Points
		points.Style = figure.Style{Label: "class " + name, Series: class + 1, Color: colour, Width: 0.6}
		for i := 0; i < d.Len(); i += (d.Len() + most - 1) / most {
			if parts.Truth[i] == class {
				points.X, points.Y = append(points.X, parts.Features[0][i]), append(points.Y, parts.Features[1][i])
			}
		}
		if points.X != nil {
			layers = append(layers, points)
		}
	}
	return layers
}

func scoreLabel(s data.Scores) string {
	if s.Prior == nil || len(s.Classes) < 2 {
		return "Score"
	}
	return "Probability of class " + s.Classes[1]
}

// A ranged classifier knows where its features' values lie.
type ranged interface {
	data.Classifier
	Names() []string
	Range(feature string) (low, high float64, err error)
}

// ownChart draws a classifier of one feature as its mapping, and one of two as the
// contour where a probability is a half.
func ownChart(ctx context.Context, c ranged) (*figure.Chart, error) {
	p, err := newProbe(c.Names(), c.Range)
	if err != nil {
		return nil, err
	}
	if len(p.axes) == 1 {
		return p.curves(ctx, c)
	}
	s, err := p.score(ctx, c)
	if err != nil {
		return nil, err
	}
	chart := p.plane()
	eachClass(c, s, func(values []float64, style figure.Style) {
		chart.Layers = append(chart.Layers, p.boundary(values, style))
	})
	return chart, nil
}
