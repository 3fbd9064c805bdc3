package figure

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	// gridCells divides each axis into cells of about half a line's width.
	gridCells = 400
	// hiddenShare is how much of a line others must cover for it to count as hidden.
	hiddenShare = 0.75
	// mostRevealed is the most lines that are checked. More make a bundle, where no single one is followed.
	mostRevealed = 12
	// widening is what a hidden line gains over the one above it, in usual widths: half a point on each side.
	widening = 0.9
	// widestLine bounds the widening, in usual widths.
	widestLine = 1 + 4*widening
)

// drawingOrder returns the layers' indices from the back to the front. No band covers
// another chart's line, and a solid line shows through the gaps of a dashed one.
func (p *panel) drawingOrder() []int {
	depth := func(i int) int {
		switch p.layers[i].Layer.(type) {
		case Band, HeatMap, Image:
			return 0
		case Line:
			if p.layers[i].look.dashes != nil {
				return 2
			}
		}
		return 1
	}
	order := make([]int, len(p.layers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depth(a), depth(b)) })
	return order
}

// A footprint is the grid cells that a line passes through.
type footprint map[image.Point]bool

// revealHiddenLines widens each line that later ones cover, so that it shows on both sides of them.
func (p *panel) revealHiddenLines() {
	var lines []*styled // from the back to the front
	for _, i := range p.drawingOrder() {
		if line, ok := p.layers[i].Layer.(Line); ok && !line.Faint {
			lines = append(lines, &p.layers[i])
		}
	}
	if len(lines) < 2 || len(lines) > mostRevealed {
		return
	}
	grid := p.area(pen{}, vg.Rectangle{Max: vg.Point{X: gridCells, Y: gridCells}})
	footprints := make([]footprint, len(lines))
	for i, s := range lines {
		footprints[i] = s.Layer.(Line).footprint(grid)
	}
	for i := len(lines) - 2; i >= 0; i-- {
		below := &lines[i].look
		for j := i + 1; j < len(lines); j++ {
			above := lines[j].look
			showsThrough := above.dashes != nil && !slices.Equal(above.dashes, below.dashes)
			if above.color != below.color && !showsThrough && footprints[j].covers(footprints[i]) {
				below.weight = max(below.weight, min(above.weight+widening, widestLine))
			}
		}
	}
}

// revealHiddenPoints enlarges each set of markers that a later one covers.
func (p *panel) revealHiddenPoints() {
	const (
		markerCells = 80  // a cell is about a marker's radius
		mostPoints  = 500 // of more, each marker has neighbours whatever lies above it
		enlargement = 1.7
	)
	grid := p.area(pen{}, vg.Rectangle{Max: vg.Point{X: markerCells, Y: markerCells}})
	var above []*styled
	var footprints []footprint
	for i := len(p.layers) - 1; i >= 0 && len(above) < mostRevealed; i-- {
		below := &p.layers[i]
		points, ok := below.Layer.(Points)
		if !ok || points.Faint || len(points.X) > mostPoints {
			continue
		}
		cells := footprint{}
		for k := range points.X {
			if at := grid.point(points.X[k], points.Y[k]); grid.Contains(at) {
				cells[image.Pt(int(at.X), int(at.Y))] = true
			}
		}
		for j, s := range above {
			if s.look.color != below.look.color && footprints[j].holds(cells) {
				below.look.weight = max(below.look.weight, min(s.look.weight*enlargement, widestLine))
			}
		}
		above, footprints = append(above, below), append(footprints, cells)
	}
}

func (n Line) footprint(grid area) footprint {
	cells := footprint{}
	for _, run := range grid.ClipLinesXY(grid.trace(n.X, n.Y, n.Steps)...) {
		for i := 1; i < len(run); i++ {
			along := run[i].Sub(run[i-1])
			steps := 1 + int(math.Hypot(float64(along.X), float64(along.Y)))
			for step := range steps + 1 {
				at := run[i-1].Add(along.Scale(vg.Length(step) / vg.Length(steps)))
				cells[image.Pt(int(at.X), int(at.Y))] = true
			}
		}
	}
	return cells
}

// covers reports whether f passes through, or next to, most of the other's cells.
func (f footprint) covers(other footprint) bool {
	return f.within(other, []image.Point{{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}})
}

// holds reports whether f passes through most of the other's cells.
func (f footprint) holds(other footprint) bool { return f.within(other, []image.Point{{}}) }

func (f footprint) within(other footprint, offsets []image.Point) bool {
	covered := 0
	for cell := range other {
		if slices.ContainsFunc(offsets, func(offset image.Point) bool { return f[cell.Add(offset)] }) {
			covered++
		}
	}
	return len(other) > 0 && float64(covered) >= hiddenShare*float64(len(other))
}
