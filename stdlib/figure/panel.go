package figure

import (
	"cmp"
	"math"

	"gonum.org/v1/plot/vg"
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
	picture bool // it holds an Image, and so has no axes

	pixelAspect float64 // of that Image

	heat    *HeatMap // what the colour bar explains
	undrawn int      // points that have no place on the axes

	letter                string
	title, xLabel, yLabel []string
	colorLabel            []string
	xTicks, yTicks        []tick
	slanted               bool
	yDownward             bool // the first category is at the top
	forest                forestLayout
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
			p.picture, p.pixelAspect = true, cmp.Or(layer.Aspect, 1)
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
	_, err = legendPlace(c.Legend)
	return p, err
}

// aspect is the data area's height over its width, and whether it must be kept.
func (p *panel) aspect() (ratio vg.Length, fixed bool) {
	switch {
	case p.picture:
		return vg.Length(p.pixelAspect * (p.y.max - p.y.min) / (p.x.max - p.x.min)), true
	case p.chart.Square:
		return 1, true
	}
	return 0.68, false
}

// height is what suits a data area of the given width.
func (p *panel) height(font face, width vg.Length) vg.Length {
	if p.chart.forest != nil {
		return p.forest.rowHeight(font) * vg.Length(len(p.chart.forest))
	}
	ratio, fixed := p.aspect()
	if fixed {
		return width * min(ratio, 3)
	}
	return max(width*ratio, p.categoriesHeight(font))
}

// fit chooses ticks and wraps text for a data area of about the given size, and
// returns the room that they need around it.
func (p *panel) fit(font face, size vg.Point, cellWidth vg.Length) margins {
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
	p.wrapCategories(small, size.X, cellWidth)
	widest, labels := widestTick(small, p.xTicks)
	p.slanted = (widest+em/3)*vg.Length(labels) > size.X
	m.bottom += tickLength + 1.2*em + vg.Length(len(p.xLabel))*font.leading() + em/4
	m.bottom += vg.Length(mostLines(p.xTicks)-1) * small.leading()
	if p.chart.X.Categories == nil {
		m.right += min(widest/2, 2*em)
	}
	yWidest, _ := widestTick(small, p.yTicks)
	m.left += tickLength + 2 + yWidest + vg.Length(len(p.yLabel))*font.leading() + em/4
	if p.chart.forest != nil {
		left, right := p.forestMargins(font)
		m.left, m.right = m.left+left, max(m.right, 2+right)
	}
	if p.slanted {
		reach := vg.Length(math.Sin(slant)) // of a slanted label, down and to the left, per unit of its length
		m.bottom += max(reach*widest-em/3, 0)
		m.overhang = reach*small.width(p.xTicks[0].label) - size.X/vg.Length(2*labels)
	}
	if p.heat != nil {
		barWidest, _ := widestTick(small, p.colorTicks())
		m.right = em + colorBarWidth + tickLength + 4 + barWidest
		if p.colorLabel = font.wrap(p.heat.Label, size.Y); p.colorLabel != nil {
			m.right += vg.Length(len(p.colorLabel))*font.leading() + 2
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
			width, labels = max(width, font.widest(t.lines())), labels+1
		}
	}
	return width, labels
}
