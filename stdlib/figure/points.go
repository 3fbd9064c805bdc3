package figure

import (
	"image"
	"math"

	"gonum.org/v1/plot/vg"
)

// maxMarkers is the most points that are drawn one by one. More become a picture
// of their density, which keeps files small and viewers quick.
const maxMarkers = 5000

// Points marks each point. Series differ in shape as well as colour.
type Points struct {
	X, Y []float64
	Style
}

func (p Points) measure(x, y *extent) error {
	x.add(p.X...)
	y.add(p.Y...)
	return sameLength("a set of points", p.X, p.Y)
}

// undrawn counts the points that have no place on any axis of this kind.
func (p Points) undrawn(x, y *extent) (n int) {
	for i := range p.X {
		if !x.drawable(p.X[i]) || !y.drawable(p.Y[i]) {
			n++
		}
	}
	return n
}

func (p Points) draw(a area, l look) {
	if len(p.X) > maxMarkers {
		p.drawDensity(a, l)
		return
	}
	radius := 2.2 * l.weight
	if n := float64(len(p.X)); n > 60 {
		radius *= vg.Length(max(0.5, math.Pow(60/n, 0.2)))
		l.color = faded(l.color, 0.7)
	}
	var path vg.Path
	for i := range p.X {
		if at := a.point(p.X[i], p.Y[i]); a.Contains(at) {
			addMarker(&path, at, radius, l.marker)
		}
	}
	a.fillPath(l.color, path)
}

func (p Points) drawDensity(a area, l look) {
	width, height := a.pixels(a.Rectangle)
	perPointX, perPointY := float64(width)/float64(a.Size().X), float64(height)/float64(a.Size().Y)
	counts := make([]uint8, width*height)
	for i := range p.X {
		at := a.point(p.X[i], p.Y[i])
		x, y := float64(at.X-a.Min.X)*perPointX, float64(a.Max.Y-at.Y)*perPointY
		if x >= 0 && x < float64(width) && y >= 0 && y < float64(height) {
			if c := &counts[int(y)*width+int(x)]; *c < math.MaxUint8 {
				*c++
			}
		}
	}
	// A lone point stays visible, and each doubling of the overlap darkens a step.
	const steps = 16
	picture := image.NewPaletted(image.Rect(0, 0, width, height), nil)
	picture.Palette = append(picture.Palette, faded(l.color, 0))
	for step := range steps - 1 {
		picture.Palette = append(picture.Palette, faded(l.color, 0.35+0.55*float64(step)/(steps-2)))
	}
	var shade [math.MaxUint8 + 1]uint8
	for n := 1; n < len(shade); n++ {
		shade[n] = uint8(1 + min(2*math.Log2(float64(n)), steps-2))
	}
	for i, n := range spread(counts, width, height, 0.8*float64(l.weight)*perPointX) {
		picture.Pix[i] = shade[n]
	}
	a.DrawImage(a.Rectangle, picture)
}

// spread adds each pixel's count to a disc around it, up to 255.
func spread(counts []uint8, width, height int, radius float64) []uint8 {
	out := make([]uint8, len(counts))
	reach := int(radius)
	spans := make([]int, 2*reach+1)
	for i := range spans {
		spans[i] = int(math.Sqrt(radius*radius - float64((i-reach)*(i-reach))))
	}
	for i, n := range counts {
		if n == 0 {
			continue
		}
		x, y := i%width, i/width
		for row := max(y-reach, 0); row <= min(y+reach, height-1); row++ {
			span := spans[row-y+reach]
			cells := out[row*width+max(x-span, 0) : row*width+min(x+span+1, width)]
			for j, old := range cells {
				cells[j] = uint8(min(int(old)+int(n), math.MaxUint8))
			}
		}
	}
	return out
}

func (Points) swatch(p pen, box vg.Rectangle, l look) {
	var path vg.Path
	addMarker(&path, centre(box), 2.2*min(l.weight, 1.5), l.marker)
	p.fillPath(l.color, path)
}

func (p Points) describe() string { return count(len(p.X), "point") }

// addMarker adds a disc, a triangle, a square, a diamond or a triangle upside
// down, all of about one area.
func addMarker(path *vg.Path, at vg.Point, radius vg.Length, marker int) {
	shapes := [...]struct{ sides, turn, size float64 }{
		{}, {3, 0.25, 1.4}, {4, 0.125, 1.25}, {4, 0, 1.25}, {3, 0.75, 1.4},
	}
	shape := shapes[marker%len(shapes)]
	if shape.sides == 0 {
		path.Move(vg.Point{X: at.X + radius, Y: at.Y})
		path.Arc(at, radius, 0, 2*math.Pi)
	}
	for i := range int(shape.sides) {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/shape.sides))
		corner := at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * vg.Length(shape.size)))
		if i == 0 {
			path.Move(corner)
		} else {
			path.Line(corner)
		}
	}
	path.Close()
}
