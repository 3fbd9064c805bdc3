package figure

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

const (
	legendAuto  = "best"
	legendBelow = "below"
	legendNone  = "none"

	legendPadding = 4
	swatchWidth   = 16
	maxEntries    = 40
)

func legendCorners() []string {
	return []string{"upper right", "lower right", "upper left", "lower left"}
}

func legendPlace(option string) (string, error) {
	places := append([]string{legendAuto, legendBelow, legendNone}, legendCorners()...)
	return suggest.Choose("Legend", option, places...)
}

type legend struct {
	place   string
	entries []entry
	size    vg.Point
}

type entry struct {
	label  string
	layers []styled
	lines  []string
	offset vg.Point // of its top left corner, rightward and downward from the legend's
}

// newLegend makes one entry for each label of each series. A band without a
// label shows in their series' first entry.
func newLegend(option string, layers []styled) legend {
	place, _ := legendPlace(option) // newPanel has checked it
	l := legend{place: place}
	if place == legendNone {
		return l
	}
	for _, s := range layers {
		i := slices.IndexFunc(l.entries, func(e entry) bool {
			return e.label == s.label && e.layers[0].series == s.series
		})
		if i >= 0 {
			if len(l.entries[i].layers) < 4 {
				l.entries[i].layers = append(l.entries[i].layers, s)
			}
		} else if s.label != "" {
			l.entries = append(l.entries, entry{label: s.label, layers: []styled{s}})
		}
	}
	for _, s := range layers {
		i := slices.IndexFunc(l.entries, func(e entry) bool { return e.layers[0].series == s.series })
		if _, band := s.Layer.(Band); band && s.label == "" && s.series >= 0 && i >= 0 {
			l.entries[i].layers = append([]styled{s}, l.entries[i].layers...)
		}
	}
	if more := len(l.entries) - maxEntries; more > 0 {
		l.entries = append(l.entries[:maxEntries], entry{label: "and " + count(more, "other")})
	}
	return l
}

// arrange sets the entries in one column, or in as many as fit the width.
func (l *legend) arrange(font face, width vg.Length, manyColumns bool) {
	if len(l.entries) == 0 {
		return
	}
	const textStart = swatchWidth + legendPadding
	var columnWidth vg.Length
	for i := range l.entries {
		e := &l.entries[i]
		e.lines = font.wrap(e.label, width-textStart-2*legendPadding)
		columnWidth = max(columnWidth, textStart+font.widest(e.lines)+2*legendPadding)
	}
	columns := 1
	if manyColumns {
		columns = min(max(int(width/columnWidth), 1), len(l.entries))
	}
	l.size = vg.Point{X: vg.Length(columns) * columnWidth, Y: legendPadding / 2}
	for row := range slices.Chunk(l.entries, columns) {
		lines := 1
		for i := range row {
			row[i].offset = vg.Point{X: legendPadding + vg.Length(i)*columnWidth, Y: l.size.Y}
			lines = max(lines, len(row[i].lines))
		}
		l.size.Y += vg.Length(lines)*font.leading() + 1
	}
	l.size.Y += legendPadding / 2
}

// placeLegend settles where the legend goes for a data area of the given size.
func (p *panel) placeLegend(font face, size vg.Point) {
	l := &p.legend
	if len(l.entries) == 0 {
		return
	}
	l.arrange(tickFace(font), size.X-2*legendPadding, false)
	if l.place == legendAuto {
		l.place = p.freeCorner(font, vg.Rectangle{Max: size})
	}
	if l.place == legendBelow {
		l.arrange(tickFace(font), size.X+2*min(p.margins.left, p.margins.right), true)
	}
}

func (l *legend) heightBelow() vg.Length {
	if l.place != legendBelow {
		return 0
	}
	return l.size.Y
}

func (p *panel) freeCorner(font face, box vg.Rectangle) string {
	if p.picture || p.heat != nil || p.legend.size.Y > 0.7*box.Max.Y {
		return legendBelow
	}
	var probe inkProbe
	for _, corner := range legendCorners() {
		probe.boxes = append(probe.boxes, p.legend.corner(corner, box))
	}
	probe.inked = make([]bool, len(probe.boxes))
	a := p.area(pen{Canvas: draw.Canvas{Canvas: newCanvas(&probe)}, font: font, dpi: 24}, box)
	for _, s := range p.layers {
		if _, guide := s.Layer.(Reference); !guide {
			s.draw(a, s.look)
		}
	}
	if i := slices.Index(probe.inked, false); i >= 0 {
		return legendCorners()[i]
	}
	return legendBelow
}

func (l *legend) corner(place string, within vg.Rectangle) vg.Rectangle {
	at := within.Min.Add(vg.Point{X: legendPadding, Y: legendPadding})
	if strings.HasSuffix(place, "right") {
		at.X = within.Max.X - legendPadding - l.size.X
	}
	if strings.HasPrefix(place, "upper") {
		at.Y = within.Max.Y - legendPadding - l.size.Y
	}
	return vg.Rectangle{Min: at, Max: at.Add(l.size)}
}

func (l *legend) draw(a area, m margins) {
	if len(l.entries) == 0 {
		return
	}
	topLeft := vg.Point{X: a.Center().X - l.size.X/2, Y: a.Min.Y - m.bottom}
	if l.place != legendBelow {
		box := l.corner(l.place, a.Rectangle)
		a.fill(faded(rgb(paperColor), 0.88), corners(box))
		a.box(rgb(0xd8d8d8), 0.5, box)
		topLeft = vg.Point{X: box.Min.X, Y: box.Max.Y}
	}
	l.drawEntries(a.pen, topLeft)
}

func (l *legend) drawEntries(on pen, topLeft vg.Point) {
	font := tickFace(on.font)
	for _, e := range l.entries {
		left, middle := topLeft.X+e.offset.X, topLeft.Y-e.offset.Y-font.leading()/2-0.5
		half := 0.4 * font.size()
		swatch := vg.Rectangle{
			Min: vg.Point{X: left, Y: middle - half},
			Max: vg.Point{X: left + swatchWidth, Y: middle + half},
		}
		for _, s := range e.layers {
			s.swatch(on, swatch, s.look)
		}
		textAt := vg.Point{X: swatch.Max.X + legendPadding, Y: middle - font.middle()}
		on.writeLines(font, textAt, alignLeft, 0, e.lines...)
	}
}
