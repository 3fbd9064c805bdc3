package detect

import (
	"image"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A shape is a segmented candidate: a mask, and its corner in the picture.
type shape struct {
	plane.Mask
	left, top int
}

// shapeOf fills an outline that is in the picture's pixels.
func shapeOf(outline []mammogram.Point) shape {
	var box image.Rectangle
	for _, p := range outline {
		x, y := int(math.Floor(p.X)), int(math.Floor(p.Y))
		box = box.Union(image.Rect(x, y, x+2, y+2))
	}
	s := shape{plane.NewMask(box.Dx(), box.Dy()), box.Min.X, box.Min.Y}
	for x, y := range mammogram.Fill(outline).Positions() {
		s.V[(y-s.top)*s.W+x-s.left] = true
	}
	return s
}

// framed returns the shape in its bounding box, widened by border on every side.
func (s shape) framed(border int) shape {
	box := s.Bounds().Inset(-border)
	out := shape{plane.NewMask(box.Dx(), box.Dy()), s.left + box.Min.X, s.top + box.Min.Y}
	for y := border; y < out.H-border; y++ {
		copy(out.V[y*out.W+border:(y+1)*out.W-border], s.V[(box.Min.Y+y)*s.W+box.Min.X+border:])
	}
	return out
}

// outlineOn traces the shape in the pixels of the film.
func (s shape) outlineOn(g grid) []mammogram.Point {
	g.left, g.top = g.left+float64(s.left), g.top+float64(s.top)
	return g.outline(s.Mask)
}

// perimeter is the length of the outline once its staircase is smoothed away.
func perimeter(m plane.Mask) float64 {
	xs, ys := m.Outline()
	n, length := len(xs), 0.0
	for _, values := range [][]float64{xs, ys, xs, ys} {
		old := slices.Clone(values)
		for i := range values {
			values[i] = (old[(i+n-1)%n] + 2*old[i] + old[(i+1)%n]) / 4
		}
	}
	for i := range n {
		length += math.Hypot(xs[(i+1)%n]-xs[i], ys[(i+1)%n]-ys[i])
	}
	return length
}

// moments are a mask's area and centre, and the variances along its two axes.
type moments struct{ area, x, y, major, minor float64 }

func momentsOf(m plane.Mask) moments {
	var n, sx, sy, xx, xy, yy float64
	for j := range m.H {
		for i, in := range m.V[j*m.W : (j+1)*m.W] {
			if x, y := float64(i), float64(j); in {
				n++
				sx += x
				sy += y
				xx += x * x
				xy += x * y
				yy += y * y
			}
		}
	}
	const pixel = 1.0 / 12 // the variance across one
	x, y := sx/n, sy/n
	xx = xx/n - x*x + pixel
	xy = xy/n - x*y
	yy = yy/n - y*y + pixel
	spread := math.Hypot((xx-yy)/2, xy)
	return moments{n, x, y, (xx+yy)/2 + spread, (xx+yy)/2 - spread}
}
