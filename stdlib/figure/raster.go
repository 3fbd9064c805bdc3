package figure

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
	"gonum.org/v1/plot/vg"
)

// A raster paints polygons, given in pixels, on an opaque page. Its time grows
// with their perimeter, where that of gonum/plot's rasteriser grows with the square
// of the edges that cross a row: minutes, for a noisy line.
type raster struct {
	page     *image.RGBA
	polygons [][]vg.Point // waiting for paint
	coverage vector.Rasterizer
	mask     []uint8
}

func (r *raster) add(polygon ...vg.Point) { r.polygons = append(r.polygons, polygon) }

// ring is a closed polygon that passes for a circle.
func ring(at vg.Point, radius vg.Length) []vg.Point {
	points := make([]vg.Point, min(9+2*int(max(radius, 0)), 97))
	for i := range points {
		points[i] = at.Add(direction(2 * math.Pi * float64(i) / float64(len(points)-1)).Scale(radius))
	}
	return points
}

// addStroke adds a bar for each piece of a line and a disc at each sharp corner.
// All wind the same way, so they merge where they overlap.
func (r *raster) addStroke(line []vg.Point, width vg.Length) {
	var previous vg.Point
	for i := 1; i < len(line); i++ {
		from, to := line[i-1], line[i]
		step := to.Sub(from)
		if step == (vg.Point{}) {
			continue
		}
		side := vg.Point{X: -step.Y, Y: step.X}.Scale(width / 2 / norm(step))
		switch turn := previous.X*side.Y - previous.Y*side.X; {
		case previous == vg.Point{}:
		case previous.Dot(side) < 0.8*side.Dot(side):
			r.add(ring(from, width/2)...)
		case turn > 0:
			r.add(from, from.Sub(previous), from.Sub(side))
		default:
			r.add(from, from.Add(side), from.Add(previous))
		}
		r.add(from.Sub(side), to.Sub(side), to.Add(side), from.Add(side))
		previous = side
	}
}

func norm(p vg.Point) vg.Length { return vg.Length(math.Sqrt(float64(p.Dot(p)))) }

// dashed cuts a line into the pieces that a pattern of dashes and gaps inks.
func dashed(line []vg.Point, pattern []vg.Length, offset vg.Length) (pieces [][]vg.Point) {
	var period vg.Length
	for _, length := range pattern {
		period += max(length, 0)
	}
	if !(period > 0.1) {
		return [][]vg.Point{line}
	}
	phase, left := 0, pattern[0]-vg.Length(math.Mod(float64(offset), float64(2*period)))
	for ; left <= 0; left += pattern[phase%len(pattern)] {
		phase++
	}
	piece := []vg.Point{line[0]}
	for _, to := range line[1:] {
		for from := piece[len(piece)-1]; norm(to.Sub(from)) > left; from = piece[0] {
			cut := from.Add(to.Sub(from).Scale(left / norm(to.Sub(from))))
			if phase%2 == 0 {
				pieces = append(pieces, append(piece, cut))
			}
			phase++
			piece, left = []vg.Point{cut}, max(pattern[phase%len(pattern)], 0)
		}
		left -= norm(to.Sub(piece[len(piece)-1]))
		piece = append(piece, to)
	}
	if phase%2 == 0 {
		pieces = append(pieces, piece)
	}
	return pieces
}

// paint fills the waiting polygons as one shape.
func (r *raster) paint(ink color.NRGBA) {
	defer func() { r.polygons = r.polygons[:0] }()
	box := r.bounds()
	if box.Empty() {
		return
	}
	r.coverage.Reset(box.Dx(), box.Dy())
	for _, polygon := range r.polygons {
		for i, p := range polygon {
			if x, y := float32(p.X-vg.Length(box.Min.X)), float32(p.Y-vg.Length(box.Min.Y)); i == 0 {
				r.coverage.MoveTo(x, y)
			} else {
				r.coverage.LineTo(x, y)
			}
		}
		r.coverage.ClosePath()
	}
	if size := box.Dx() * box.Dy(); size > len(r.mask) {
		r.mask = make([]uint8, size)
	}
	mask := &image.Alpha{Pix: r.mask[:box.Dx()*box.Dy()], Stride: box.Dx(), Rect: box.Sub(box.Min)}
	r.coverage.DrawOp = draw.Src
	r.coverage.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for y := range box.Dy() {
		blend(r.page.Pix[r.page.PixOffset(box.Min.X, box.Min.Y+y):], mask.Pix[y*mask.Stride:][:box.Dx()], ink)
	}
}

func (r *raster) bounds() image.Rectangle {
	size := vg.Point{X: vg.Length(r.page.Rect.Dx()), Y: vg.Length(r.page.Rect.Dy())}
	low, high := size, vg.Point{}
	for _, polygon := range r.polygons {
		for _, p := range polygon {
			low = vg.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
			high = vg.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
		}
	}
	if !(low.X <= high.X && low.Y <= high.Y) {
		return image.Rectangle{}
	}
	return image.Rect(int(max(low.X, 0)), int(max(low.Y, 0)), int(min(high.X+1, size.X)), int(min(high.Y+1, size.Y)))
}

// blend lays ink on a row of pixels, skipping quickly over what it does not cover.
func blend(pixels, coverage []uint8, ink color.NRGBA) {
	for x := 0; x < len(coverage); x++ {
		for x+8 < len(coverage) && binary.LittleEndian.Uint64(coverage[x:]) == 0 {
			x += 8
		}
		alpha := uint32(coverage[x]) * uint32(ink.A) / 255
		mix := func(under, over uint8) uint8 {
			return uint8((uint32(under)*(255-alpha) + uint32(over)*alpha + 127) / 255)
		}
		p := pixels[4*x : 4*x+3]
		p[0] = mix(p[0], ink.R)
		p[1] = mix(p[1], ink.G)
		p[2] = mix(p[2], ink.B)
	}
}
