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

	shape      Region // empty for a circle or a box
	box        Box    // as its annotation gives it, if it does
	otherClass bool   // it is ignored only because its class was not chosen
}

// LesionOf returns the lesion that covers a region, which must not be empty.
func LesionOf(shape Region) Lesion {
	centre := shape.Centre()
	return Lesion{X: centre.X, Y: centre.Y, Radius: math.Sqrt(float64(shape.Area()) / math.Pi), shape: shape}
}

// LesionIn returns the lesion that is known only by its box.
func LesionIn(box Box) Lesion {
	centre := box.Centre()
	return Lesion{X: centre.X, Y: centre.Y, Radius: math.Sqrt(box.Area() / math.Pi), box: box}
}

// Form says how the lesion was given: as an "outline", a "box" or a "circle".
func (l Lesion) Form() string {
	switch {
	case l.shape.runs != nil:
		return FormOutline
	case l.box != Box{}:
		return FormBox
	}
	return FormCircle
}

// The forms of a lesion.
const (
	FormOutline = "outline"
	FormBox     = "box"
	FormCircle  = "circle"
)

// OfOtherClass reports whether a finding is ignored only because its class was not chosen.
//
//cadxlab:hide
func (l Lesion) OfOtherClass() bool { return l.otherClass }

// Contains reports whether a position is inside the lesion or on its edge.
func (l Lesion) Contains(x, y float64) bool {
	switch l.Form() {
	case FormOutline:
		return l.shape.Contains(x, y)
	case FormBox:
		return l.box.Contains(x, y)
	}
	return math.Hypot(x-l.X, y-l.Y) <= l.Radius
}

// Region returns the lesion's pixels.
func (l Lesion) Region() Region {
	switch l.Form() {
	case FormOutline:
		return l.shape
	case FormBox:
		return l.box.region()
	}
	return Disc(l.X, l.Y, l.Radius)
}

// Box returns the box that the lesion's annotation gives, or else the smallest around it.
func (l Lesion) Box() Box {
	switch {
	case l.box != Box{}:
		return l.box
	case l.shape.runs != nil:
		b := l.shape.bounds()
		return boxAt(float64(b.Min.X), float64(b.Min.Y), float64(b.Dx()), float64(b.Dy()))
	}
	return Box{l.X - l.Radius, l.Y - l.Radius, l.X + l.Radius, l.Y + l.Radius}
}

// Overlap returns the intersection over the union of the lesion and a mark. If both
// come with a box, and one has nothing more, it is that of the boxes, exactly. Otherwise
// it counts pixels. It is 0 for a mark with no outline.
func (l Lesion) Overlap(m Mark) float64 {
	markIsBox := isRectangle(m.Outline) || len(m.Outline) == 0 && m.Box != Box{}
	if l.box != (Box{}) && (markIsBox || l.Form() == FormBox && m.Box != Box{}) {
		return l.box.Overlap(m.Bounds())
	}
	if l.Box().Intersection(m.Bounds()).Area() == 0 {
		return 0
	}
	return l.Region().Overlap(Fill(m.Outline))
}

// Outline returns the lesion's edge as a closed contour.
func (l Lesion) Outline() []Point {
	switch l.Form() {
	case FormOutline:
		return l.shape.outline()
	case FormBox:
		return l.box.Outline()
	}
	points := make([]Point, 64)
	for k := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(len(points)))
		points[k] = Point{l.X + l.Radius*cos, l.Y + l.Radius*sin}
	}
	return points
}

func (r Region) bounds() (box image.Rectangle) {
	for _, s := range r.runs {
		box = box.Union(image.Rect(int(s.left), int(s.row), int(s.right), int(s.row)+1))
	}
	return box
}

// outline traces the outer edge of the region's largest part.
func (r Region) outline() []Point {
	box := r.bounds()
	mask := plane.NewMask(box.Dx(), box.Dy())
	for x, y := range r.Positions() {
		mask.V[(y-box.Min.Y)*mask.W+x-box.Min.X] = true
	}
	xs, ys := mask.Largest().Outline()
	points := make([]Point, len(xs))
	for k := range points {
		points[k] = Point{xs[k] + float64(box.Min.X), ys[k] + float64(box.Min.Y)}
	}
	return points
}
