package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const lineWidth = 1.3

// A Line joins points in order. A NaN leaves a gap.
type Line struct {
	X, Y    []float64
	Steps   bool // hold each Y until the next X
	Markers bool // mark the points too
	Style
}

func (n Line) measure(x, y *extent) error {
	x.add(n.X...)
	y.add(n.Y...)
	return sameLength("a line", n.X, n.Y)
}

func (n Line) stroke(a area, l look) {
	a.stroke(l.color, lineWidth*l.weight, l.dashes, a.ClipLinesXY(a.trace(n.X, n.Y, n.Steps)...)...)
}

func (n Line) draw(a area, l look) {
	n.stroke(a, l)
	var alone Points
	for i := range n.X { // a point between two gaps has no line to show it
		gap := func(j int) bool { return j < 0 || j >= len(n.X) || math.IsNaN(n.X[j]) || math.IsNaN(n.Y[j]) }
		if gap(i-1) && gap(i+1) {
			alone.X, alone.Y = append(alone.X, n.X[i]), append(alone.Y, n.Y[i])
		}
	}
	if n.Markers {
		alone = Points{X: n.X, Y: n.Y}
	}
	alone.draw(a, l)
}

func (n Line) swatch(p pen, box vg.Rectangle, l look) {
	lineSwatch(p, box, l)
	if n.Markers {
		Points{}.swatch(p, box, l)
	}
}

func lineSwatch(p pen, box vg.Rectangle, l look) {
	y := centre(box).Y
	p.stroke(l.color, lineWidth*l.weight, l.dashes, []vg.Point{{X: box.Min.X, Y: y}, {X: box.Max.X, Y: y}})
}

func (n Line) describe() string { return "line of " + count(len(n.X), "point") }

// A Band shades the area from Low to High, such as a confidence band.
type Band struct {
	X, Low, High []float64
	Style
}

const bandOpacity = 0.18

func (b Band) measure(x, y *extent) error {
	x.add(b.X...)
	y.add(b.Low...)
	y.add(b.High...)
	return sameLength("a band", b.X, b.Low, b.High)
}

func (b Band) draw(a area, l look) {
	start := 0
	for i := 0; i <= len(b.X); i++ {
		if i < len(b.X) && !math.IsNaN(b.X[i]) && !math.IsNaN(b.Low[i]) && !math.IsNaN(b.High[i]) {
			continue
		}
		if i-start > 1 {
			low := a.trace(b.X[start:i], b.Low[start:i], false)[0]
			high := a.trace(b.X[start:i], b.High[start:i], false)[0]
			slices.Reverse(high)
			a.fill(faded(l.color, bandOpacity), a.ClipPolygonXY(append(low, high...)))
		}
		start = i + 1
	}
}

func (Band) swatch(p pen, box vg.Rectangle, l look) {
	p.fill(faded(l.color, bandOpacity), corners(box))
}

func (b Band) describe() string { return "band at " + count(len(b.X), "point") }

// ErrorBars draws a capped bar from Low to High at each X. With Horizontal, X
// holds the bars' heights and they run sideways.
type ErrorBars struct {
	X, Low, High []float64
	Horizontal   bool
	Style
}

func (e ErrorBars) measure(x, y *extent) error {
	if e.Horizontal {
		x, y = y, x
	}
	x.add(e.X...)
	y.add(e.Low...)
	y.add(e.High...)
	return sameLength("a set of error bars", e.X, e.Low, e.High)
}

func (e ErrorBars) draw(a area, l look) {
	reach := vg.Point{X: 2}
	if e.Horizontal {
		reach = vg.Point{Y: 2}
	}
	var lines [][]vg.Point
	for i, at := range e.X {
		if math.IsNaN(at) || math.IsNaN(e.Low[i]) || math.IsNaN(e.High[i]) {
			continue
		}
		low, high := a.oriented(at, e.Low[i], e.Horizontal), a.oriented(at, e.High[i], e.Horizontal)
		lines = append(lines, a.ClipLinesXY([]vg.Point{low, high},
			[]vg.Point{low.Sub(reach), low.Add(reach)}, []vg.Point{high.Sub(reach), high.Add(reach)})...)
	}
	a.stroke(l.color, 0.8*l.weight, nil, lines...)
}

func (ErrorBars) swatch(p pen, box vg.Rectangle, l look) {
	x := centre(box).X
	p.stroke(l.color, 0.8*l.weight, nil, []vg.Point{{X: x, Y: box.Min.Y}, {X: x, Y: box.Max.Y}})
}

func (e ErrorBars) describe() string { return count(len(e.X), "error bar") }

// A Reference is a straight guide across the whole chart, grey and dashed unless
// it has a Color or a Series: y = Intercept + Slope*x, or x = Intercept if Vertical.
type Reference struct {
	Intercept, Slope float64
	Vertical         bool
	Style
}

// Diagonal is the line y = x, which is chance on an ROC plot.
func Diagonal() Reference { return Reference{Slope: 1} }

// Horizontal is a guide at a height. An empty label stays out of the legend.
func Horizontal(y float64, label string) Reference {
	return Reference{Intercept: y, Style: Style{Label: label}}
}

// Vertical is a guide at a position. An empty label stays out of the legend.
func Vertical(x float64, label string) Reference {
	return Reference{Intercept: x, Vertical: true, Style: Style{Label: label}}
}

func (r Reference) style() Style {
	s := r.Style
	s.Dashed = true
	if s.Color == "" && s.Series == 0 {
		s.Color = "grey"
	}
	if s.Width == 0 {
		s.Width = 0.6
	}
	return s
}

func (r Reference) measure(x, y *extent) error {
	switch {
	case r.Vertical:
		x.add(r.Intercept)
	case r.Slope == 0:
		y.add(r.Intercept)
	}
	return nil
}

func (r Reference) draw(a area, l look) {
	along, steps := a.x, 1
	if r.Vertical {
		along = a.y
	} else if r.Slope != 0 && (a.x.log || a.y.log) {
		steps = 200
	}
	var line Line
	for i := range steps + 1 {
		v := along.value(float64(i) / float64(steps))
		x, y := v, r.Intercept+r.Slope*v
		if r.Vertical {
			x, y = r.Intercept, v
		}
		line.X, line.Y = append(line.X, x), append(line.Y, y)
	}
	line.stroke(a, l)
}

func (Reference) swatch(p pen, box vg.Rectangle, l look) { lineSwatch(p, box, l) }

func (r Reference) describe() string {
	switch {
	case r.Vertical:
		return fmt.Sprintf("guide at x = %.4g", r.Intercept)
	case r.Slope == 0:
		return fmt.Sprintf("guide at y = %.4g", r.Intercept)
	case r.Slope == 1 && r.Intercept == 0:
		return "diagonal"
	}
	return fmt.Sprintf("guide y = %.4g + %.4g x", r.Intercept, r.Slope)
}

// An Outline is a closed contour, such as a lesion's on an Image.
type Outline struct {
	X, Y []float64
	Style
}

func (o Outline) measure(x, y *extent) error { return Line{X: o.X, Y: o.Y}.measure(x, y) }

func (o Outline) draw(a area, l look) {
	if len(o.X) > 0 {
		l.weight *= 0.7
		Line{X: append(slices.Clip(o.X), o.X[0]), Y: append(slices.Clip(o.Y), o.Y[0])}.draw(a, l)
	}
}

func (Outline) swatch(p pen, box vg.Rectangle, l look) { lineSwatch(p, box, l) }

func (o Outline) describe() string { return "outline" }

// A Circle is an outline whose radius is in the axes' units.
type Circle struct {
	X, Y, Radius float64
	Style
}

func (c Circle) measure(x, y *extent) error {
	x.add(c.X-c.Radius, c.X+c.Radius)
	y.add(c.Y-c.Radius, c.Y+c.Radius)
	return nil
}

func (c Circle) draw(a area, l look) {
	const sides = 64
	var o Outline
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		o.X, o.Y = append(o.X, c.X+c.Radius*cos), append(o.Y, c.Y+c.Radius*sin)
	}
	o.draw(a, l)
}

func (Circle) swatch(p pen, box vg.Rectangle, l look) { lineSwatch(p, box, l) }

func (c Circle) describe() string { return "circle" }

// Text writes a note just above and to the right of a point, in black unless it
// has a Color or a Series.
type Text struct {
	X, Y float64
	Text string
	Style
}

func (t Text) style() Style {
	if t.Color == "" && t.Series == 0 {
		t.Color = "black"
	}
	return t.Style
}

func (t Text) measure(x, y *extent) error {
	x.add(t.X)
	y.add(t.Y)
	return nil
}

func (t Text) draw(a area, l look) {
	at := a.point(t.X, t.Y)
	if !a.Contains(at) {
		return
	}
	font := a.font.scaled(0.9)
	at.X = max(a.Min.X, min(at.X+2, a.Max.X-font.width(t.Text)-1))
	at.Y = min(at.Y+2, a.Max.Y-font.size())
	a.write(font, l.color, at, alignLeft, t.Text)
}

func (Text) swatch(pen, vg.Rectangle, look) {}

func (t Text) describe() string { return "note" }
