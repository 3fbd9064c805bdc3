package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A Layer is one of Line, Points, Band, ErrorBars, Reference, Bars, Histogram,
// HeatMap, Contour, Image, Outline, Circle and Text.
type Layer interface {
	style() Style
	// measure checks the layer and adds its values to the axes' extents.
	measure(x, y *extent) error
	draw(a area, l look)
	// swatch draws the layer's sample for the legend.
	swatch(p pen, box vg.Rectangle, l look)
	describe() string
}

// A group is the layers of one chart in an overlay, whose Series numbers mean
// nothing outside it. It is flattened before anything is drawn.
type group struct {
	Layer
	layers []Layer
	name   string
}

// A styled layer is ready to draw.
type styled struct {
	Layer
	look   look
	label  string
	series int // its rank in the chart, or -1 if it has only a colour of its own
}

// A flattener numbers the series of a chart.
type flattener struct {
	layers []styled
	series int
}

func flatten(layers []Layer) ([]styled, error) {
	var f flattener
	if err := f.add(layers); err != nil {
		return nil, err
	}
	var bars []*look
	for i, layer := range f.layers {
		if _, ok := layer.Layer.(Bars); ok {
			bars = append(bars, &f.layers[i].look)
		}
	}
	for slot, l := range bars {
		l.slot, l.slots = slot, len(bars)
	}
	return f.layers, nil
}

func (f *flattener) add(layers []Layer) error {
	ranks := map[int]int{}
	for _, layer := range layers {
		switch layer := layer.(type) {
		case nil:
			return errors.New("a layer of the chart is nil")
		case group:
			first := len(f.layers)
			if err := f.add(layer.layers); err != nil {
				return err
			}
			rename(f.layers[first:], layer.name)
			continue
		case Reference:
			if slices.ContainsFunc(f.layers, func(s styled) bool { return s.Layer == Layer(layer) }) {
				continue
			}
		}
		style := layer.style()
		rank, seen := ranks[style.Series]
		if !seen && (style.Color == "" || style.Series > 0) {
			rank = f.series
			f.series++
			if style.Series > 0 {
				ranks[style.Series] = rank
			}
		}
		l, err := style.look(rank)
		if err != nil {
			return err
		}
		if style.Color != "" && style.Series <= 0 {
			rank = -1
		}
		f.layers = append(f.layers, styled{Layer: layer, look: l, label: style.Label, series: rank})
	}
	return nil
}

// rename puts name before the layers' labels, or makes it their label if none has one.
func rename(layers []styled, name string) {
	if name == "" {
		return
	}
	labelled := slices.ContainsFunc(layers, func(s styled) bool { return s.label != "" })
	for i, layer := range layers {
		switch _, guide := layer.Layer.(Reference); {
		case guide:
		case !labelled:
			layers[i].label = name
		case layer.label != "":
			layers[i].label = name + ": " + layer.label
		}
	}
}

// An extent gathers what an axis must hold.
type extent struct {
	log      bool
	min, max float64
	// An end that is tight gets no margin, as under bars or around an image.
	tightMin, tightMax bool
}

func newExtent(log bool) extent { return extent{log: log, min: math.Inf(1), max: math.Inf(-1)} }

func (e *extent) drawable(v float64) bool { return v-v == 0 && (v > 0 || !e.log) }

func (e *extent) add(values ...float64) {
	for _, v := range values {
		if v < e.min && e.drawable(v) {
			e.min, e.tightMin = v, false
		}
		if v > e.max && e.drawable(v) {
			e.max, e.tightMax = v, false
		}
	}
}

func (e *extent) addTight(values ...float64) {
	e.add(values...)
	e.tightMin = e.tightMin || slices.Contains(values, e.min)
	e.tightMax = e.tightMax || slices.Contains(values, e.max)
}

func sameLength(kind string, x []float64, others ...[]float64) error {
	for _, other := range others {
		if len(other) != len(x) {
			return fmt.Errorf("%s has %d positions but %d values; the counts must be equal", kind, len(x), len(other))
		}
	}
	return nil
}

func addNew(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func joinNames(names []string) string { return strings.Join(names, " / ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
