package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (p *panel) area(on pen, box vg.Rectangle) area {
	on.Rectangle = box
	x, y := p.x.between(box.Min.X, box.Max.X), p.y.between(box.Min.Y, box.Max.Y)
	if p.picture || p.yDownward {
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
	for _, i := range p.drawingOrder() {
		p.layers[i].draw(a, p.layers[i].look)
	}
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
	small, em := tickFace(a.font), a.font.size()
	m := p.margins
	var marks [][]vg.Point
	free := vg.Length(math.Inf(-1)) // where the next label may start
	for _, t := range p.xTicks {
		at := vg.Point{X: a.x.at(t.value), Y: a.Min.Y}
		marks = append(marks, []vg.Point{at, at.Sub(vg.Point{Y: t.length()})})
		switch half := small.widest(t.lines()) / 2; {
		case t.label == "":
		case p.slanted && (at.X >= free || p.labelsEveryBar()):
			end := at.Add(vg.Point{X: small.middle(), Y: -tickLength - 0.7*em})
			a.writeLines(small, end, alignRight, slant, t.label)
			free = at.X + 1.2*em
		case !p.slanted && at.X-half >= free:
			a.writeLines(small, at.Sub(vg.Point{Y: tickLength + em}), alignCentre, 0, t.lines()...)
			free = at.X + half + 1
		}
	}
	a.stroke(rgb(inkColor), frameWidth, nil, marks...)
	drawSideTicks(a.pen, a.y, p.yTicks, a.Min.X, -1)
	p.drawForestText(a)
	a.box(rgb(inkColor), frameWidth, a.Rectangle)
	firstLine := a.Min.Y - m.bottom + 2 + em/4 + vg.Length(len(p.xLabel)-1)*a.font.leading()
	a.writeLines(a.font, vg.Point{X: a.Center().X, Y: firstLine}, alignCentre, 0, p.xLabel...)
	left := a.Min.X - m.left + 2 + 0.8*em
	a.writeLines(a.font, vg.Point{X: left, Y: a.Center().Y}, alignCentre, math.Pi/2, p.yLabel...)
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
	last := vg.Length(math.Inf(-1)) // where the latest label stands
	for _, t := range ticks {
		at := vg.Point{X: x, Y: y.at(t.value)}
		marks = append(marks, []vg.Point{at, at.Add(vg.Point{X: side * t.length()})})
		extra := vg.Length(len(t.lines())-1) * small.leading()
		if t.label != "" && max(at.Y-last, last-at.Y) >= 0.9*small.size()+extra {
			start := at.Add(vg.Point{X: side * (tickLength + 2), Y: extra/2 - small.middle()})
			on.writeLines(small, start, (1-side)/2, 0, t.lines()...)
			last = at.Y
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
	labelAt := vg.Point{X: bar.Max.X + tickLength + 4 + widest + a.font.size(), Y: a.Center().Y}
	a.writeLines(a.font, labelAt, alignCentre, math.Pi/2, p.colorLabel...)
}
