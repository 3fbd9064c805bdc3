package figure

import (
	"image/color"
	"math"
	"strings"
	"unicode/utf8"

	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A face is Liberation Sans, which has Arial's measures, at one size.
type face struct{ font.Face }

func newFace(size vg.Length, weight stdfont.Weight) face {
	return face{font.DefaultCache.Lookup(font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight}, size)}
}

func (f face) size() vg.Length              { return f.Font.Size }
func (f face) leading() vg.Length           { return 1.25 * f.size() }
func (f face) middle() vg.Length            { return 0.35 * f.size() } // from the baseline to the middle of a digit
func (f face) scaled(factor vg.Length) face { return newFace(f.size()*factor, f.Font.Weight) }
func (f face) bold() face                   { return newFace(f.size(), stdfont.WeightBold) }

func (f face) width(text string) vg.Length {
	width := f.Width(text)
	for _, r := range text {
		if r >= 0x2e80 { // a viewer draws these from another font, one em wide
			width += f.size() / 4
		}
	}
	return width
}

func (f face) widest(lines []string) (width vg.Length) {
	for _, line := range lines {
		width = max(width, f.width(line))
	}
	return width
}

// wrap breaks text at newlines, and at spaces to stay within a width.
func (f face) wrap(text string, width vg.Length) (lines []string) {
	for paragraph := range strings.Lines(shorten(text, 400)) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			switch {
			case line == "":
				line = word
			case f.width(line+" "+word) <= width:
				line += " " + word
			default:
				lines, line = append(lines, line), word
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// shortenTo cuts the end of a text until it fits a width.
func (f face) shortenTo(text string, width vg.Length) string {
	for length := utf8.RuneCountInString(text) - 1; length > 0 && f.width(text) > width; length-- {
		text = shorten(text, length)
	}
	return text
}

// How much of a text lies to the left of its anchor.
const (
	alignLeft   = 0.0
	alignCentre = 0.5
	alignRight  = 1.0
)

// A pen draws on a page.
type pen struct {
	draw.Canvas
	font face
	dpi  float64 // for the layers that become pictures
}

func (p pen) stroke(c color.Color, width vg.Length, dashes []vg.Length, lines ...[]vg.Point) {
	if path := joinPoints(lines, false); path != nil {
		p.SetLineStyle(draw.LineStyle{Color: c, Width: width, Dashes: dashes})
		p.Stroke(path)
	}
}

func (p pen) box(c color.Color, width vg.Length, box vg.Rectangle) {
	p.SetLineStyle(draw.LineStyle{Color: c, Width: width})
	p.Stroke(box.Path())
}

func (p pen) fill(c color.Color, polygons ...[]vg.Point) { p.fillPath(c, joinPoints(polygons, true)) }

func (p pen) fillPath(c color.Color, path vg.Path) {
	if path != nil {
		p.SetColor(c)
		p.Fill(path)
	}
}

func joinPoints(lines [][]vg.Point, closed bool) (path vg.Path) {
	for _, line := range lines {
		if len(line) < 2 {
			continue
		}
		path.Move(line[0])
		for _, point := range line[1:] {
			path.Line(point)
		}
		if closed {
			path.Close()
		}
	}
	return path
}

// write draws one line of text with its baseline through at.
func (p pen) write(f face, c color.Color, at vg.Point, align vg.Length, text string) {
	p.SetColor(c)
	p.FillString(f.Face, vg.Point{X: at.X - align*f.width(text), Y: at.Y}, text)
}

// writeOnPaper draws one line of text from left to right, over whatever lines are there.
func (p pen) writeOnPaper(f face, at vg.Point, text string) {
	if text == "" {
		return
	}
	descent := vg.Point{Y: f.size() / 4}
	behind := vg.Rectangle{Min: at.Sub(descent), Max: at.Add(vg.Point{X: f.width(text), Y: f.size()}).Sub(descent)}
	p.fill(rgb(paperColor), corners(behind))
	p.write(f, rgb(inkColor), at, alignLeft, text)
}

// writeLines draws lines downward from a first baseline, all turned by an angle.
func (p pen) writeLines(f face, at vg.Point, align vg.Length, angle float64, lines ...string) {
	p.Push()
	defer p.Pop()
	p.Translate(at)
	p.Rotate(angle)
	for i, line := range lines {
		p.write(f, rgb(inkColor), vg.Point{Y: -vg.Length(i) * f.leading()}, align, line)
	}
}

// pixels is the size of a picture that fills a box.
func (p pen) pixels(box vg.Rectangle) (width, height int) {
	const most = 4000
	size := box.Size()
	return min(max(int(size.X.Dots(p.dpi)), 1), most), min(max(int(size.Y.Dots(p.dpi)), 1), most)
}

func centre(box vg.Rectangle) vg.Point { return box.Min.Add(box.Max).Scale(0.5) }

func corners(box vg.Rectangle) []vg.Point {
	return []vg.Point{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
}

// An area is a pen on the rectangle inside a chart's axes.
type area struct {
	pen
	x, y *scale
}

func (a *area) point(x, y float64) vg.Point { return vg.Point{X: a.x.at(x), Y: a.y.at(y)} }

func (a *area) oriented(position, value float64, horizontal bool) vg.Point {
	if horizontal {
		return a.point(value, position)
	}
	return a.point(position, value)
}

// trace places a line's points, split at each NaN. Of the successive points in one
// column thinner than a printer's dot it keeps the first, lowest, highest and last,
// which cover the same ink as all of them.
func (a *area) trace(x, y []float64, steps bool) (runs [][]vg.Point) {
	var t thinner
	for i := range x {
		if math.IsNaN(x[i]) || math.IsNaN(y[i]) {
			runs = t.finish(runs)
			continue
		}
		point := vg.Point{X: a.x.at(x[i]), Y: a.y.at(y[i])}
		if steps && t.open {
			t.add(vg.Point{X: point.X, Y: t.last.Y})
		}
		t.add(point)
	}
	return t.finish(runs)
}

const columnWidth = 0.2

type thinner struct {
	kept                   []vg.Point
	first, low, high, last vg.Point
	open, highLast         bool
}

func (t *thinner) add(p vg.Point) {
	switch offset := p.X - t.first.X; {
	case !t.open || offset > columnWidth || offset < -columnWidth:
		t.flush()
		t.first, t.open = p, true
		t.low, t.high = p, p
	case p.Y < t.low.Y:
		t.low, t.highLast = p, false
	case p.Y > t.high.Y:
		t.high, t.highLast = p, true
	}
	t.last = p
}

func (t *thinner) flush() {
	if !t.open {
		return
	}
	column := [...]vg.Point{t.first, t.high, t.low, t.last}
	if t.highLast {
		column[1], column[2] = t.low, t.high
	}
	for _, p := range column {
		if len(t.kept) == 0 || t.kept[len(t.kept)-1] != p {
			t.kept = append(t.kept, p)
		}
	}
}

func (t *thinner) finish(runs [][]vg.Point) [][]vg.Point {
	if t.flush(); t.open {
		runs = append(runs, t.kept)
	}
	*t = thinner{}
	return runs
}
