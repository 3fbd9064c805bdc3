package figure

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot/vg"
)

// maxCells is the most cells of a heat map that are drawn one by one.
const maxCells = 1000

// A HeatMap colours a cell around each point of a grid, with a colour bar.
// Z[j][i] is the value at X[i], Y[j], and a NaN stays blank.
type HeatMap struct {
	X, Y     []float64 // increasing; nil means 0, 1, 2 and so on
	Z        [][]float64
	Min, Max float64 // the ends of the colour bar; if equal, those of Z
	Label    string  // of the colour bar
	Numbers  bool    // write each value in its cell, if there is room
}

func (HeatMap) style() Style { return Style{Color: "black"} }

// gridAxes checks a grid and fills in positions that were left out.
func gridAxes(x, y []float64, z [][]float64) (xs, ys []float64, err error) {
	if len(z) == 0 || len(z[0]) == 0 {
		return nil, nil, errors.New("the grid has no values")
	}
	x, y = orIndices(x, len(z[0])), orIndices(y, len(z))
	if len(z) != len(y) || slices.ContainsFunc(z, func(row []float64) bool { return len(row) != len(x) }) {
		return nil, nil, fmt.Errorf("the grid needs %d rows, one for each y, of %d values, one for each x",
			len(y), len(x))
	}
	return x, y, errors.Join(increasing("the grid's x", x), increasing("the grid's y", y))
}

func orIndices(values []float64, n int) []float64 {
	if values == nil {
		values = make([]float64, n)
		for i := range values {
			values[i] = float64(i)
		}
	}
	return values
}

// cellEdges puts an edge halfway between each pair of centres.
func cellEdges(centres []float64, log bool) []float64 {
	forward, back := func(v float64) float64 { return v }, func(v float64) float64 { return v }
	if log {
		forward, back = math.Log, math.Exp
	}
	n := len(centres)
	if n == 1 {
		return []float64{back(forward(centres[0]) - 0.5), back(forward(centres[0]) + 0.5)}
	}
	edges := []float64{back(1.5*forward(centres[0]) - 0.5*forward(centres[1]))}
	for i := 1; i < n; i++ {
		edges = append(edges, back((forward(centres[i-1])+forward(centres[i]))/2))
	}
	return append(edges, back(1.5*forward(centres[n-1])-0.5*forward(centres[n-2])))
}

func (h HeatMap) measure(x, y *extent) error {
	xs, ys, err := gridAxes(h.X, h.Y, h.Z)
	if err != nil {
		return err
	}
	if !x.drawable(xs[0]) || !y.drawable(ys[0]) {
		return errors.New("a heat map on a log axis needs positions above zero")
	}
	if !(h.Min <= h.Max) || math.IsInf(h.Max-h.Min, 0) {
		return fmt.Errorf("a heat map's colours cannot run from %g to %g", h.Min, h.Max)
	}
	x.addTight(cellEdges(xs, x.log)...)
	y.addTight(cellEdges(ys, y.log)...)
	return nil
}

func gridRange(z [][]float64) (low, high float64) {
	e := newExtent(false)
	for _, row := range z {
		e.add(row...)
	}
	return e.ends()
}

func (h HeatMap) colorRange() (low, high float64) {
	if h.Min != h.Max {
		return h.Min, h.Max
	}
	return gridRange(h.Z)
}

func (h HeatMap) draw(a area, _ look) {
	xs, ys := cellEdges(orIndices(h.X, len(h.Z[0])), a.x.log), cellEdges(orIndices(h.Y, len(h.Z)), a.y.log)
	low, high := h.colorRange()
	if len(h.Z)*len(h.Z[0]) > maxCells {
		h.drawPicture(a, xs, ys, low, high)
		return
	}
	font := tickFace(a.font)
	for j, row := range h.Z {
		for i, z := range row {
			if math.IsNaN(z) {
				continue
			}
			// Cells overlap slightly, or viewers show seams between them.
			overlap := vg.Point{X: 0.3, Y: 0.3}
			box := vg.Rectangle{Min: a.point(xs[i], ys[j]), Max: a.point(xs[i+1], ys[j+1]).Add(overlap)}
			t := (z - low) / (high - low)
			a.fill(viridis(t), a.ClipPolygonXY(corners(box)))
			text := tickLabel(z, 'g', 3)
			if h.Numbers && a.Contains(centre(box)) && font.width(text) < box.Size().X && font.size() < box.Size().Y {
				ink := rgb(paperColor)
				if t > 0.55 {
					ink = rgb(inkColor)
				}
				a.write(font, ink, centre(box).Sub(vg.Point{Y: font.middle()}), alignCentre, text)
			}
		}
	}
}

func (h HeatMap) drawPicture(a area, xs, ys []float64, low, high float64) {
	width, height := a.pixels(a.Rectangle)
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.NRGBA{}})
	for i := range 255 {
		picture.Palette = append(picture.Palette, viridis(float64(i)/254))
	}
	columns := make([]int, width)
	for x := range columns {
		columns[x] = sort.SearchFloat64s(xs, a.x.value((float64(x)+0.5)/float64(width))) - 1
	}
	above := -1
	for y := range height {
		j := sort.SearchFloat64s(ys, a.y.value(1-(float64(y)+0.5)/float64(height))) - 1
		if j < 0 || j >= len(h.Z) {
			continue
		}
		row := picture.Pix[y*width:][:width]
		if j == above {
			copy(row, picture.Pix[(y-1)*width:])
			continue
		}
		above = j
		for x, i := range columns {
			if x > 0 && i == columns[x-1] {
				row[x] = row[x-1]
			} else if i >= 0 && i < len(h.Z[j]) && !math.IsNaN(h.Z[j][i]) {
				row[x] = uint8(1.5 + 254*min(max((h.Z[j][i]-low)/(high-low), 0), 1))
			}
		}
	}
	a.DrawImage(a.Rectangle, picture)
}

func (HeatMap) swatch(pen, vg.Rectangle, look) {}

func (h HeatMap) describe() string {
	low, high := h.colorRange()
	return fmt.Sprintf("heat map of %d by %d cells, coloured from %.4g to %.4g", len(h.Z[0]), len(h.Z), low, high)
}
