package mammogram

import (
	"image"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A Lesion is a true finding: a circle, a box or a mask.
//
//cadxlab:type Lesion
type Lesion struct {
	X, Y     float64 // its centre
	Radius   float64 // in pixels; for a box or a mask, that of a circle of the same area
	Kind     string  // such as "CIRC" or "SPIC", or "" if unknown
	Severity string  // such as "benign" or "malignant", or "" if unknown

	shape Region // empty for a circle
}

// LesionOf returns the lesion that covers a region, which must not be empty.
func LesionOf(shape Region) Lesion {
	centre := shape.Centre()
	return Lesion{X: centre.X, Y: centre.Y, Radius: math.Sqrt(float64(shape.Area()) / math.Pi), shape: shape}
}

// Contains reports whether a position is inside the lesion or on its edge.
func (l Lesion) Contains(x, y float64) bool {
	if l.shape.runs != nil {
		return l.shape.Contains(x, y)
	}
	return math.Hypot(x-l.X, y-l.Y) <= l.Radius
}

// Region returns the lesion's pixels.
func (l Lesion) Region() Region {
	if l.shape.runs != nil {
		return l.shape
	}
	return Disc(l.X, l.Y, l.Radius)
}

// Overlap returns the intersection over the union of the lesion and the inside
// of a mark's outline. It is 0 for a mark with no outline.
func (l Lesion) Overlap(m Mark) float64 { return l.Region().Overlap(Fill(m.Outline)) }

// Outline returns the lesion's edge as a closed contour.
func (l Lesion) Outline() []Point {
	if l.shape.runs == nil {
		points := make([]Point, 64)
		for k := range points {
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(len(points)))
			points[k] = Point{l.X + l.Radius*cos, l.Y + l.Radius*sin}
		}
		return points
	}
	var box image.Rectangle
	for _, s := range l.shape.runs {
		box = box.Union(image.Rect(int(s.left), int(s.row), int(s.right), int(s.row)+1))
	}
	mask := plane.NewMask(box.Dx(), box.Dy())
	for x, y := range Pixels(l.shape) {
		mask.V[(y-box.Min.Y)*mask.W+x-box.Min.X] = true
	}
	xs, ys := mask.Outline()
	points := make([]Point, len(xs))
	for k := range points {
		points[k] = Point{xs[k] + float64(box.Min.X), ys[k] + float64(box.Min.Y)}
	}
	return points
}
