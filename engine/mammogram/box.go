package mammogram

import (
	"math"
	"slices"
)

// A Box is an upright rectangle, given by its edges. Whole numbers are the centres
// of pixels, so the top left pixel alone is the box from -0.5 to 0.5.
type Box struct{ Left, Top, Right, Bottom float64 }

// boxAt returns the box that COCO and YOLO describe: they count from the image's corner.
func boxAt(x, y, width, height float64) Box {
	return Box{Left: x - 0.5, Top: y - 0.5, Right: x + width - 0.5, Bottom: y + height - 0.5}
}

// coco is the inverse of boxAt.
func (b Box) coco() []float64 {
	return []float64{b.Left + 0.5, b.Top + 0.5, b.Right - b.Left, b.Bottom - b.Top}
}

// BoxAround returns the smallest box that holds the points, or the zero Box for none.
func BoxAround(points []Point) Box {
	if len(points) == 0 {
		return Box{}
	}
	b := Box{points[0].X, points[0].Y, points[0].X, points[0].Y}
	for _, p := range points {
		b = Box{min(b.Left, p.X), min(b.Top, p.Y), max(b.Right, p.X), max(b.Bottom, p.Y)}
	}
	return b
}

// Area is in pixels.
func (b Box) Area() float64 { return max(b.Right-b.Left, 0) * max(b.Bottom-b.Top, 0) }

// Centre returns the middle of the box.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }

// Contains reports whether a position is inside the box or on its edge.
func (b Box) Contains(x, y float64) bool {
	return x >= b.Left && x <= b.Right && y >= b.Top && y <= b.Bottom
}

// Intersection returns the part that two boxes share.
func (b Box) Intersection(other Box) Box {
	return Box{max(b.Left, other.Left), max(b.Top, other.Top), min(b.Right, other.Right), min(b.Bottom, other.Bottom)}
}

// Overlap returns the area of the intersection over the area of the union.
func (b Box) Overlap(other Box) float64 {
	shared := b.Intersection(other).Area()
	if shared == 0 {
		return 0
	}
	return shared / (b.Area() + other.Area() - shared)
}

// Outline returns the four corners.
func (b Box) Outline() []Point {
	return []Point{{b.Left, b.Top}, {b.Right, b.Top}, {b.Right, b.Bottom}, {b.Left, b.Bottom}}
}

// isRectangle reports whether an outline is an upright rectangle.
func isRectangle(outline []Point) bool {
	box := BoxAround(outline)
	missing := func(corner Point) bool { return !slices.Contains(outline, corner) }
	return len(outline) == 4 && box.Area() > 0 && !slices.ContainsFunc(box.Outline(), missing)
}

// region returns the pixels whose centres are in the box, and at least the one at its centre.
func (b Box) region() Region {
	if r := Fill(b.Outline()); r.runs != nil {
		return r
	}
	centre := b.Centre()
	return Disc(math.Round(centre.X), math.Round(centre.Y), 0)
}
