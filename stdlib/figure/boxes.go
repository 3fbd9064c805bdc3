package figure

import "gonum.org/v1/plot/vg"

// Boxes fills rectangles, such as the blocks of a study's design.
type Boxes struct {
	Left, Right, Bottom, Top []float64
	Style
}

// Add appends a rectangle.
func (b *Boxes) Add(left, right, bottom, top float64) {
	b.Left, b.Right = append(b.Left, left), append(b.Right, right)
	b.Bottom, b.Top = append(b.Bottom, bottom), append(b.Top, top)
}

func (b Boxes) measure(x, y *extent) error {
	x.add(b.Left...)
	x.add(b.Right...)
	y.add(b.Bottom...)
	y.add(b.Top...)
	return sameLength("a set of boxes", b.Left, b.Right, b.Bottom, b.Top)
}

func (b Boxes) draw(a area, l look) {
	polygons := make([][]vg.Point, len(b.Left))
	for i := range polygons {
		box := vg.Rectangle{Min: a.point(b.Left[i], b.Bottom[i]), Max: a.point(b.Right[i], b.Top[i])}
		polygons[i] = a.ClipPolygonXY(corners(box))
	}
	a.fill(l.color, polygons...)
}

func (Boxes) swatch(p pen, box vg.Rectangle, l look) { p.fill(l.color, corners(box)) }

func (b Boxes) describe() string { return count(len(b.Left), "rectangle") }
