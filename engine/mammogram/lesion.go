package mammogram

import "math"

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
