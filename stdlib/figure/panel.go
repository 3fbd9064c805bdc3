package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	tickLength    = 3
	frameWidth    = 0.6
	colorBarWidth = 8
	slant         = math.Pi / 4 // of tick labels that would overlap
)

// A panel is one chart with its ranges, ticks and lines of text decided.
type panel struct {
	chart   *Chart
	layers  []styled
	x, y    scale
	picture bool     // it holds an Image, and so has no axes
	heat    *HeatMap // what the colour bar explains
	undrawn int      // points that have no place on the axes

	letter                string
	title, xLabel, yLabel []string
	xTicks, yTicks        []tick
	slanted               bool
	legend                legend
	margins               margins
}

type margins struct {
	left, right, top, bottom vg.Length
	overhang                 vg.Length // how far a slanted label reaches to the left
}

func newPanel(c *Chart) (*panel, error) {
	layers, err := flatten(c.Layers)
	if err != nil {
		return nil, err
	}
	p := &panel{chart: c, layers: layers}
	x, y := newExtent(c.X.Log), newExtent(c.Y.Log)
	pictureX, pictureY := x, y
	for _, s := range layers {
		if err := s.measure(&x, &y); err != nil {
			return nil, err
		}
		switch layer := s.Layer.(type) {
		case Image:
			p.picture = true
			_ = layer.measure(&pictureX, &pictureY) // it has just passed
		case HeatMap:
			p.heat = &layer
		case Points:
			p.undrawn += layer.undrawn(&x, &y)
		case Line:
			if layer.Markers {
				p.undrawn += Points{X: layer.X, Y: layer.Y}.undrawn(&x, &y)
			}
		}
	}
	if p.picture {
		x, y = pictureX, pictureY
	}
	if p.x, err = newScale(c.X, x, !p.picture); err != nil {
		return nil, err
	}
	if p.y, err = newScale(c.Y, y, !p.picture); err != nil {
		return nil, err
	}
	p.legend, err = newLegend(c.Legend, layers)
	return p, err
}

// aspect is the data area's height over its width, and whether it must be kept.
func (p *panel) aspect() (ratio vg.Length, fixed bool) {
	switch {
	case p.picture:
		return vg.Length((p.y.max - p.y.min) / (p.x.max - p.x.min)), true
	case p.chart.Square:
		return 1, true
	}
	return min(max(0.68, 0.045*vg.Length(len(p.chart.Y.Categories))), 3), false
}

// fit chooses ticks and wraps text for a data area of about the given size, and
// returns the room that they need around it.
func (p *panel) fit(font face, size vg.Point) margins {
	em := font.size()
	m := margins{left: 2, right: 2, top: em / 2, bottom: 2}
	if p.chart.foreign != nil {
		if p.letter != "" {
			m.top += font.leading()
		}
		return m
	}
	p.title = titleFace(font).wrap(p.heading(), size.X-2*em)
	m.top += vg.Length(max(len(p.title), len(p.letter))) * titleFace(font).leading()
	if p.picture {
		return m
	}
	p.xLabel, p.yLabel = font.wrap(p.chart.X.Label, size.X), font.wrap(p.chart.Y.Label, size.Y)
	p.xTicks = p.x.ticks(p.chart.X, min(max(float64(size.X/(4*em)), 3), 6))
	p.yTicks = p.y.ticks(p.chart.Y, min(max(float64(size.Y/(3*em)), 3), 6))
	if p.chart.forest != nil {
		p.yTicks = nil
	}
	small := tickFace(font)
	widest, labels := widestTick(small, p.xTicks)
	p.slanted = (widest+em/3)*vg.Length(labels) > size.X
	m.bottom += tickLength + 1.2*em + vg.Length(len(p.xLabel))*font.leading() + em/4
	m.right += min(widest/2, 2*em)
	yWidest, _ := widestTick(small, p.yTicks)
	m.left += tickLength + 2 + yWidest + vg.Length(len(p.yLabel))*font.leading() + em/4
	if p.chart.forest != nil {
		left, right := forestMargins(font, p.chart.forest)
		m.left, m.right = m.left+left, max(m.right, 2+right)
	}
	if p.slanted {
		m.bottom += max(0.71*widest-em/3, 0)
		m.overhang = 0.71*small.width(p.xTicks[0].label) - size.X/vg.Length(2*labels)
	}
	if p.heat != nil {
		barWidest, _ := widestTick(small, p.colorTicks())
		m.right = em + colorBarWidth + tickLength + 4 + barWidest
		if p.heat.Label != "" {
			m.right += font.leading() + 2
		}
	}
	return m
}

func (p *panel) heading() string {
	if p.undrawn == 0 {
		return p.chart.Title
	}
	note := "(" + count(p.undrawn, "point") + " not drawn: NaN, infinite or off a log axis)"
	if p.chart.Title == "" {
		return note
	}
	return p.chart.Title + "\n" + note
}

func titleFace(font face) face { return font.scaled(1.08).bold() }
func tickFace(font face) face  { return font.scaled(0.9) }

func widestTick(font face, ticks []tick) (width vg.Length, labels int) {
	for _, t := range ticks {
		if t.label != "" {
			width, labels = max(width, font.width(t.label)), labels+1
		}
	}
	return width, labels
}

func (p *panel) area(on pen, box vg.Rectangle) area {
	on.Rectangle = box
	x, y := p.x.between(box.Min.X, box.Max.X), p.y.between(box.Min.Y, box.Max.Y)
	if p.picture {
		y = p.y.between(box.Max.Y, box.Min.Y)
	}
	return area{pen: on, x: &x, y: &y}
}

// draw draws the panel in a cell, with its data in box.
func (p *panel) draw(on pen, cell, box vg.Rectangle) {
	title := titleFace(on.font)
	baseline := box.Max.Y + on.font.size()/2
	if p.chart.foreign != nil {
		baseline = cell.Max.Y - title.size()
		cell.Max.Y -= vg.Length(len(p.letter)) * title.leading()
		drawForeign(p.chart, draw.Canvas{Canvas: on.Canvas.Canvas, Rectangle: cell})
	}
	baseline += vg.Length(max(len(p.title)-1, 0)) * title.leading()
	on.writeLines(title.scaled(1.1), vg.Point{X: cell.Min.X + 2, Y: baseline}, alignLeft, 0, p.letter)
	if p.chart.foreign != nil {
		return
	}
	on.writeLines(title, vg.Point{X: centre(box).X, Y: baseline}, alignCentre, 0, p.title...)
	a := p.area(on, box)
	if !p.picture && p.heat == nil {
		p.drawGrid(a)
	}
	p.drawLayers(a)
	if !p.picture {
		p.drawAxes(a)
	}
	if p.heat != nil {
		p.drawColorBar(a)
	}
	p.legend.draw(a, p.margins)
}

func (p *panel) drawLayers(a area) {
	for _, behind := range []bool{true, false} { // in an overlay, no band covers another chart's line
		for _, s := range p.layers {
			if isBackground(s.Layer) == behind {
				s.draw(a, s.look)
			}
		}
	}
}

func isBackground(layer Layer) bool {
	switch layer.(type) {
	case Band, HeatMap, Image:
		return true
	}
	return false
}

func (p *panel) drawGrid(a area) {
	var lines [][]vg.Point
	for _, t := range p.xTicks {
		if x := a.x.at(t.value); t.label != "" && p.chart.X.Categories == nil {
			lines = append(lines, []vg.Point{{X: x, Y: a.Min.Y}, {X: x, Y: a.Max.Y}})
		}
	}
	for _, t := range p.yTicks {
		if y := a.y.at(t.value); t.label != "" && p.chart.Y.Categories == nil {
			lines = append(lines, []vg.Point{{X: a.Min.X, Y: y}, {X: a.Max.X, Y: y}})
		}
	}
	a.stroke(rgb(gridColor), 0.5, nil, lines...)
}

func (p *panel) drawAxes(a area) {
	small, em, m := tickFace(a.font), a.font.size(), p.margins
	var marks [][]vg.Point
	free := vg.Length(math.Inf(-1)) // where the next label may start
	for _, t := range p.xTicks {
		at := vg.Point{X: a.x.at(t.value), Y: a.Min.Y}
		marks = append(marks, []vg.Point{at, at.Sub(vg.Point{Y: t.length()})})
		switch half := small.width(t.label) / 2; {
		case t.label == "":
		case p.slanted && at.X >= free:
			a.writeLines(small, at.Add(vg.Point{X: small.middle(), Y: -tickLength - 0.7*em}), alignRight, slant, t.label)
			free = at.X + 1.2*em
		case !p.slanted && at.X-half >= free:
			a.writeLines(small, at.Sub(vg.Point{Y: tickLength + em}), alignCentre, 0, t.label)
			free = at.X + half + 1
		}
	}
	a.stroke(rgb(inkColor), frameWidth, nil, marks...)
	drawSideTicks(a.pen, a.y, p.yTicks, a.Min.X, -1)
	p.drawForestText(a)
	a.box(rgb(inkColor), frameWidth, a.Rectangle)
	lastLine := a.Min.Y - m.bottom + 2 + em/4
	a.writeLines(a.font, vg.Point{X: a.Center().X, Y: lastLine + vg.Length(len(p.xLabel)-1)*a.font.leading()}, alignCentre, 0, p.xLabel...)
	a.writeLines(a.font, vg.Point{X: a.Min.X - m.left + 2 + 0.8*em, Y: a.Center().Y}, alignCentre, math.Pi/2, p.yLabel...)
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2.0
	}
	return tickLength
}

// drawSideTicks marks a vertical edge at x, on its left (-1) or right (1).
func drawSideTicks(on pen, y *scale, ticks []tick, x, side vg.Length) {
	small := tickFace(on.font)
	var marks [][]vg.Point
	free := vg.Length(math.Inf(-1))
	for _, t := range ticks {
		at := vg.Point{X: x, Y: y.at(t.value)}
		marks = append(marks, []vg.Point{at, at.Add(vg.Point{X: side * t.length()})})
		if t.label != "" && at.Y >= free {
			on.writeLines(small, at.Add(vg.Point{X: side * (tickLength + 2), Y: -small.middle()}), (1-side)/2, 0, t.label)
			free = at.Y + 0.9*small.size()
		}
	}
	on.stroke(rgb(inkColor), frameWidth, nil, marks...)
}

func (p *panel) colorScale() (s scale) {
	s.min, s.max = p.heat.colorRange()
	return s
}

func (p *panel) colorTicks() []tick { return p.colorScale().ticks(Axis{}, 5) }

func (p *panel) drawColorBar(a area) {
	const shades = 64
	left := a.Max.X + a.font.size()
	bar := vg.Rectangle{Min: vg.Point{X: left, Y: a.Min.Y}, Max: vg.Point{X: left + colorBarWidth, Y: a.Max.Y}}
	for i := range shades {
		shade := bar
		shade.Min.Y += bar.Size().Y * vg.Length(i) / shades
		a.fill(viridis((float64(i)+0.5)/shades), corners(shade))
	}
	a.box(rgb(inkColor), frameWidth, bar)
	y, ticks := p.colorScale().between(bar.Min.Y, bar.Max.Y), p.colorTicks()
	drawSideTicks(a.pen, &y, ticks, bar.Max.X, 1)
	widest, _ := widestTick(tickFace(a.font), ticks)
	a.writeLines(a.font, vg.Point{X: bar.Max.X + tickLength + 4 + widest + a.font.size(), Y: a.Center().Y}, alignCentre, math.Pi/2, p.heat.Label)
}
