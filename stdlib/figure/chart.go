// Package figure describes charts as layers of data, and draws them as SVG, PNG and PDF.
//
// A [Chart] has two axes and a list of layers, such as [Line], [Band] and [Bars]. It holds only
// data and wishes: ranges, ticks, colours and the legend's place are decided when it is drawn.
// [Overlay] puts charts on one pair of axes, and [Panels] sets them in a grid with a shared legend.
// [Chart.With] changes titles and sizes, and [Fit] lays a chart out anew for paper or a phone.
// None of these changes the chart that it is given.
//
// Drawing has three steps. Each chart becomes a panel, with its scales and styles. A sheet sizes
// the panels and their margins. The sheet then paints on a device: [SVG], [PNG] or [PDF]. All
// three share the layout and the fonts' measures, so they look alike. [Describe] gives a text form.
package figure

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
)

// A Chart is one plot, or a grid of them. It is drawn when it is shown or saved.
//
//cadxlab:type Chart
type Chart struct {
	Title  string
	X, Y   Axis
	Square bool    // the data area is as high as it is wide
	Legend string  // as in Figure
	Layers []Layer // drawn in order

	panels  []*Chart
	foreign *plot.Plot
	forest  []ForestRow // from the bottom up; nil unless Forest made the chart
	page    Figure      // only its size, font, resolution and columns
}

// An Axis says how values map to one direction of a chart.
type Axis struct {
	Label string
	// Min and Max fix the range. If they are equal it follows the data, as does
	// an end that is infinite.
	Min, Max   float64
	Log        bool
	Categories []string  // names for the positions 0, 1, 2 and so on
	Ticks      []float64 // where to put labels, if not at round numbers
}

// Figure changes how a chart is drawn. A field left at zero changes nothing.
//
//cadxlab:type Figure
type Figure struct {
	Title          string
	XLabel, YLabel string
	XRange, YRange []float64 // the low and the high end
	LogX, LogY     bool
	Square         bool
	// Legend is "upper left", "upper right", "lower left", "lower right",
	// "below" or "none". By default it takes a free corner, or else goes below.
	Legend   string
	WidthMM  float64 // of the whole figure; journals' columns are about 85 and 170
	HeightMM float64 // by default, whatever suits the width
	FontPt   float64 // 7 to 9 by default, depending on the width
	DPI      int     // of a PNG, 300 by default
	Columns  int     // of panels
}

var errNoChart = errors.New("there is no chart; make one with plot, line, scatter or histogram")

// With returns a copy of the chart with other titles, axes or size. On panels,
// the title heads the whole figure, and axes and legends change in every panel.
func (c *Chart) With(f Figure) (*Chart, error) {
	if c == nil {
		return nil, errNoChart
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	return c.with(f), nil
}

func (c *Chart) with(f Figure) *Chart {
	out := *c
	override(&out.Title, f.Title)
	override(&out.Legend, f.Legend)
	override(&out.Square, f.Square)
	out.X.change(f.XLabel, f.XRange, f.LogX)
	out.Y.change(f.YLabel, f.YRange, f.LogY)
	override(&out.page.WidthMM, f.WidthMM)
	override(&out.page.HeightMM, f.HeightMM)
	override(&out.page.FontPt, f.FontPt)
	override(&out.page.DPI, f.DPI)
	override(&out.page.Columns, f.Columns)
	f.Title = ""
	out.panels = slices.Clone(c.panels)
	for i, panel := range out.panels {
		out.panels[i] = panel.with(f)
	}
	return &out
}

func (a *Axis) change(label string, ends []float64, log bool) {
	override(&a.Label, label)
	override(&a.Log, log)
	if ends != nil {
		a.Min, a.Max = ends[0], ends[1]
	}
}

func override[T comparable](field *T, value T) {
	var zero T
	if value != zero {
		*field = value
	}
}

func (f Figure) check() error {
	for i, ends := range [][]float64{f.XRange, f.YRange} {
		if ends != nil && (len(ends) != 2 || !(ends[0] < ends[1])) {
			return fmt.Errorf("%cRange is %v; give the low end and then the high end", "XY"[i], ends)
		}
	}
	for _, limit := range []struct {
		name             string
		value, low, high float64
	}{
		{"WidthMM", f.WidthMM, 20, 2000}, {"HeightMM", f.HeightMM, 20, 2000}, {"FontPt", f.FontPt, 3, 72},
		{"DPI", float64(f.DPI), 30, 2400}, {"Columns", float64(f.Columns), 1, maxPanels},
	} {
		if limit.value != 0 && !(limit.value >= limit.low && limit.value <= limit.high) {
			return fmt.Errorf("%s is %g; it must be from %g to %g", limit.name, limit.value, limit.low, limit.high)
		}
	}
	_, err := legendPlace(f.Legend)
	return err
}

// Named returns a copy of the chart that the legend lists under name. In a chart
// that has labels already, name goes before each of them.
func (c *Chart) Named(name string) (*Chart, error) {
	if c == nil {
		return nil, errNoChart
	}
	if c.panels != nil || c.foreign != nil {
		return nil, errors.New("panels and gonum plots have no single legend; use With(Figure{Title: ...})")
	}
	out := *c
	out.Layers = []Layer{group{layers: c.Layers, name: name}}
	return &out, nil
}

// Overlay draws charts on one pair of axes, each in colours of its own.
func Overlay(charts ...*Chart) (*Chart, error) {
	if len(charts) == 0 || slices.Contains(charts, nil) {
		return nil, errNoChart
	}
	if len(charts) == 1 {
		return charts[0], nil
	}
	out := *charts[0]
	out.Layers = nil
	var titles, xLabels, yLabels []string
	for i, c := range charts {
		if c.forest != nil && i > 0 {
			return nil, errors.New("a forest plot must come first on its axes, and only one can; use panels")
		}
		if c.panels != nil || c.foreign != nil {
			return nil, errors.New("panels and gonum plots cannot share axes with other charts; " +
				"put them side by side with panels")
		}
		if err := errors.Join(out.X.join(c.X), out.Y.join(c.Y)); err != nil {
			return nil, err
		}
		titles = addNew(titles, c.Title)
		xLabels, yLabels = addNew(xLabels, c.X.Label), addNew(yLabels, c.Y.Label)
		out.Square = out.Square || c.Square
		out.Layers = append(out.Layers, group{layers: c.Layers})
	}
	out.Title = joinNames(titles)
	out.X.Label, out.Y.Label = joinNames(xLabels), joinNames(yLabels)
	return &out, nil
}

func (a *Axis) join(b Axis) error {
	switch {
	case a.Categories == nil:
		a.Categories = b.Categories
	case b.Categories != nil && !slices.Equal(a.Categories, b.Categories):
		return errors.New("the charts have different categories on one axis; put them side by side with panels")
	}
	switch {
	case a.Min == a.Max:
		a.Min, a.Max = b.Min, b.Max
	case b.Min != b.Max:
		a.Min, a.Max = min(a.Min, b.Min), max(a.Max, b.Max)
	}
	if !slices.Equal(a.Ticks, b.Ticks) {
		a.Ticks = nil
	}
	a.Log = a.Log || b.Log
	return nil
}

const maxPanels = 100

// Panels sets charts in a grid, row by row, lettered A, B, C and so on. Charts
// that are panels already add theirs.
func Panels(charts ...*Chart) (*Chart, error) {
	if len(charts) == 0 || slices.Contains(charts, nil) {
		return nil, errNoChart
	}
	out := new(Chart)
	for _, c := range charts {
		out.panels = append(out.panels, c.leaves()...)
	}
	if len(out.panels) > maxPanels {
		return nil, fmt.Errorf("%d panels are too many for one figure; the limit is %d", len(out.panels), maxPanels)
	}
	return out, nil
}

func (c *Chart) leaves() []*Chart {
	if c.panels != nil {
		return c.panels
	}
	return []*Chart{c}
}
