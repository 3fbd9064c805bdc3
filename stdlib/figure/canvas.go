package figure

import (
	"image"
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A device writes one file format. Positions are in points from the bottom left.
// gonum/plot's own back ends garble non-ASCII text in PDF, name one font only in
// SVG and blur turned text in PNG, so its plots are drawn on these too.
type device interface {
	path(segments []segment, p paint)
	text(f font.Face, at vg.Point, angle float64, text string, p paint)
	picture(box vg.Rectangle, picture image.Image)
}

// A paint strokes, or fills if its width is zero.
type paint struct {
	color      color.NRGBA
	width      vg.Length
	dashes     []float64
	dashOffset float64
}

type segmentKind uint8

const (
	moveTo    segmentKind = iota
	lineTo                // points[0]
	cubicTo               // points[0], with the controls points[1] and points[2]
	circle                // around points[0], with the radius points[1].X
	closePath             // back to the last moveTo
)

type segment struct {
	kind   segmentKind
	points [3]vg.Point
}

// A canvas is a vg.Canvas that applies its transforms itself, so that devices need none.
type canvas struct {
	device   device
	state    canvasState
	stack    []canvasState
	segments []segment
}

type canvasState struct {
	paint
	origin, right, up vg.Point // where the origin and the two unit vectors land
}

func newCanvas(d device) *canvas {
	c := &canvas{device: d, state: canvasState{right: vg.Point{X: 1}, up: vg.Point{Y: 1}}}
	vg.Initialize(c)
	return c
}

func (c *canvas) SetLineWidth(width vg.Length) { c.state.width = width }

func (c *canvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.state.dashes, c.state.dashOffset = nil, float64(offset)
	for _, length := range pattern {
		c.state.dashes = append(c.state.dashes, float64(length))
	}
}

func (c *canvas) SetColor(ink color.Color) {
	if ink == nil {
		ink = color.Black
	}
	c.state.color, _ = color.NRGBAModel.Convert(ink).(color.NRGBA)
}

func (c *canvas) vector(p vg.Point) vg.Point {
	return c.state.right.Scale(p.X).Add(c.state.up.Scale(p.Y))
}
func (c *canvas) place(p vg.Point) vg.Point { return c.state.origin.Add(c.vector(p)) }

func (c *canvas) zoom() vg.Length {
	return vg.Length(math.Hypot(float64(c.state.right.X), float64(c.state.right.Y)))
}

func (c *canvas) Rotate(angle float64) {
	c.state.right, c.state.up = c.vector(direction(angle)), c.vector(direction(angle+math.Pi/2))
}

func direction(angle float64) vg.Point {
	sin, cos := math.Sincos(angle)
	return vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}
}

func (c *canvas) Translate(by vg.Point) { c.state.origin = c.place(by) }

func (c *canvas) Scale(x, y float64) {
	c.state.right, c.state.up = c.state.right.Scale(vg.Length(x)), c.state.up.Scale(vg.Length(y))
}

func (c *canvas) Push() { c.stack = append(c.stack, c.state) }
func (c *canvas) Pop()  { c.state, c.stack = c.stack[len(c.stack)-1], c.stack[:len(c.stack)-1] }

func (c *canvas) Stroke(path vg.Path) {
	if p := c.state.paint; p.width > 0 {
		p.width *= c.zoom()
		c.paintPath(path, p)
	}
}

func (c *canvas) Fill(path vg.Path) { c.paintPath(path, paint{color: c.state.color}) }

func (c *canvas) paintPath(path vg.Path, p paint) {
	c.segments = c.segments[:0]
	var last vg.Point
	for _, part := range path {
		switch {
		case part.Type == vg.MoveComp:
			c.add(moveTo, part.Pos)
		case part.Type == vg.LineComp:
			c.add(lineTo, part.Pos)
		case part.Type == vg.CloseComp:
			c.add(closePath)
		case part.Type == vg.ArcComp:
			c.addArc(part)
		case len(part.Control) == 1:
			points := asCubic(last, part.Control[0], part.Pos)
			c.add(cubicTo, points[:]...)
		default:
			c.add(cubicTo, part.Pos, part.Control[0], part.Control[1])
		}
		last = part.Pos
	}
	if len(c.segments) > 0 && p.color.A > 0 {
		c.device.path(c.segments, p)
	}
}

// asCubic returns the points of a cubicTo that follows a quadratic curve.
func asCubic(from, control, to vg.Point) [3]vg.Point {
	return [3]vg.Point{to, from.Add(control.Scale(2)).Scale(1.0 / 3), to.Add(control.Scale(2)).Scale(1.0 / 3)}
}

func (c *canvas) add(kind segmentKind, points ...vg.Point) {
	s := segment{kind: kind}
	for i, p := range points {
		s.points[i] = c.place(p)
	}
	switch n := len(c.segments); {
	case n == 0 && kind == lineTo:
		s.kind = moveTo
	case kind == closePath && (n == 0 || c.segments[n-1].kind == circle):
		return
	}
	c.segments = append(c.segments, s)
}

func (c *canvas) addArc(arc vg.PathComp) {
	if math.Abs(arc.Angle) >= 2*math.Pi {
		if n := len(c.segments); n > 0 && c.segments[n-1].kind == moveTo {
			c.segments = c.segments[:n-1]
		}
		c.segments = append(c.segments, segment{circle, [3]vg.Point{c.place(arc.Pos), {X: arc.Radius * c.zoom()}}})
		return
	}
	const pieces = 48
	for i := range pieces + 1 {
		c.add(lineTo, arc.Pos.Add(direction(arc.Start+arc.Angle*float64(i)/pieces).Scale(arc.Radius)))
	}
}

func (c *canvas) FillString(f font.Face, at vg.Point, text string) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	if f.Font.Size *= c.zoom(); text != "" && f.Font.Size > 0 {
		angle := math.Atan2(float64(c.state.right.Y), float64(c.state.right.X))
		c.device.text(f, c.place(at), angle, text, paint{color: c.state.color})
	}
}

func (c *canvas) DrawImage(box vg.Rectangle, picture image.Image) {
	c.device.picture(vg.Rectangle{Min: c.place(box.Min), Max: c.place(box.Max)}, picture)
}
