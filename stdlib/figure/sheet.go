package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A sheet is a whole figure, laid out. The panels of a row or a column share
// their margins, so that their frames line up.
type sheet struct {
	size    vg.Point
	font    face
	title   []string
	panels  []*panel
	columns []column
	data    vg.Length // the width that a panel's data may take
	rows    []row
	legend  legend // of what several panels show
}

type (
	row    struct{ top, data, bottom vg.Length }
	column struct{ left, right vg.Length }
)

const panelGap = 6

func (c *Chart) plan() ([]*panel, error) {
	if c == nil {
		return nil, errNoChart
	}
	var panels []*panel
	for i, leaf := range c.leaves() {
		p, err := newPanel(leaf)
		if err != nil {
			return nil, err
		}
		if len(c.panels) > 1 && len(c.panels) <= 26 {
			p.letter = string(rune('A' + i))
		}
		panels = append(panels, p)
	}
	return panels, nil
}

func newSheet(c *Chart) (*sheet, error) {
	panels, err := c.plan()
	if err != nil {
		return nil, err
	}
	s := &sheet{panels: panels, columns: make([]column, c.columns())}
	s.size = vg.Point{X: vg.Length(c.widthMM()), Y: vg.Length(c.page.HeightMM)}.Scale(vg.Millimeter)
	fontPt := cmp.Or(c.page.FontPt, defaultFontPt(c.widthMM()/float64(c.columns())))
	s.font = newFace(vg.Length(fontPt), stdfont.WeightNormal)
	if c.panels != nil {
		s.title = s.titleFace().wrap(c.Title, s.size.X)
	}
	s.legend = shareLegends(panels)
	for _, p := range panels {
		p.turnCrowdedBars(s.font, s.cellWidth())
	}
	s.layOutForests()
	s.legend.arrange(tickFace(s.font), s.size.X, true)
	return s, s.arrange()
}

func (c *Chart) columns() int {
	panels := len(c.leaves())
	return min(cmp.Or(c.page.Columns, defaultColumns(panels)), panels)
}

func defaultColumns(panels int) int {
	switch {
	case panels == 4:
		return 2
	case panels > 9:
		return 4
	}
	return 3
}

func (c *Chart) widthMM() float64 {
	first := c.leaves()[0]
	switch {
	case c.page.WidthMM != 0:
		return c.page.WidthMM
	case c.columns() > 1:
		return min(100+40*float64(c.columns()), 240)
	case first.Square || holdsImage(first.Layers):
		return 110
	}
	return 135
}

func holdsImage(layers []Layer) bool {
	return slices.ContainsFunc(layers, func(layer Layer) bool {
		if g, ok := layer.(group); ok {
			return holdsImage(g.layers)
		}
		_, ok := layer.(Image)
		return ok
	})
}

func defaultFontPt(panelMM float64) float64 {
	switch {
	case panelMM >= 100:
		return 9
	case panelMM >= 70:
		return 8
	}
	return 7
}

// cellWidth is about what one panel takes, with its labels.
func (s *sheet) cellWidth() vg.Length { return s.size.X / vg.Length(len(s.columns)) }

func (s *sheet) titleFace() face { return s.font.scaled(1.25).bold() }

func (s *sheet) titleHeight() vg.Length {
	return vg.Length(len(s.title)) * s.titleFace().leading() * 1.15
}

// arrange sizes the panels. Margins depend on the data area and it on them, so
// a first guess is refined.
func (s *sheet) arrange() error {
	givenHeight := s.size.Y
	s.rows = make([]row, (len(s.panels)+len(s.columns)-1)/len(s.columns))
	for pass := range 3 {
		if err := s.shareRoom(givenHeight); err != nil {
			return err
		}
		clear(s.columns)
		for i, p := range s.panels {
			r, c := s.place(i)
			if i%len(s.columns) == 0 {
				r.top, r.bottom = 0, 0
			}
			p.margins = p.fit(s.font, s.dataSize(i), s.cellWidth())
			if pass > 0 {
				p.placeLegend(s.font, s.dataSize(i))
			}
			r.top = max(r.top, p.margins.top)
			r.bottom = max(r.bottom, p.margins.bottom+p.legend.heightBelow())
			c.left = max(c.left, p.margins.left, p.margins.overhang)
			c.right = max(c.right, p.margins.right)
		}
	}
	if err := s.shareRoom(givenHeight); err != nil {
		return err
	}
	for i, p := range s.panels {
		if err := p.checkBarLabels(s.font, s.dataSize(i).Y); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheet) place(panel int) (*row, *column) {
	return &s.rows[panel/len(s.columns)], &s.columns[panel%len(s.columns)]
}

// shareRoom gives the data what the margins leave.
func (s *sheet) shareRoom(givenHeight vg.Length) error {
	s.data = s.size.X + panelGap
	for _, c := range s.columns {
		s.data -= c.left + c.right + panelGap
	}
	s.data /= vg.Length(len(s.columns))
	around, natural := s.titleHeight()+s.legend.size.Y-panelGap, vg.Length(0)
	for i := range s.rows {
		r := &s.rows[i]
		r.data = 0
		for _, p := range s.panels[i*len(s.columns) : min((i+1)*len(s.columns), len(s.panels))] {
			r.data = max(r.data, p.height(s.font, s.data))
		}
		natural += r.data
		around += r.top + r.bottom + panelGap
	}
	s.size.Y = cmp.Or(givenHeight, around+natural)
	const least = 12
	if s.data < least || givenHeight > 0 && givenHeight-around < least*vg.Length(len(s.rows)) {
		return errors.New("the labels leave no room for the data; " +
			"raise WidthMM or HeightMM, or lower FontPt or Columns")
	}
	for i := range s.rows {
		s.rows[i].data *= (s.size.Y - around) / natural
	}
	return nil
}

func (s *sheet) dataSize(panel int) vg.Point {
	size := vg.Point{X: s.data, Y: s.rows[panel/len(s.columns)].data}
	if ratio, fixed := s.panels[panel].aspect(); fixed {
		size.X = min(size.X, size.Y/ratio)
		size.Y = size.X * ratio
	}
	return size
}

// draw paints the sheet on a device.
func (s *sheet) draw(d device, dpi float64) (err error) {
	if slices.ContainsFunc(s.panels, func(p *panel) bool { return p.chart.foreign != nil }) {
		defer func() { // gonum/plot reports bad data by panicking
			if problem := recover(); problem != nil {
				err = fmt.Errorf("gonum/plot could not draw the plot: %v", problem)
			}
		}()
	}
	on := pen{Canvas: draw.Canvas{Canvas: newCanvas(d), Rectangle: vg.Rectangle{Max: s.size}}, font: s.font, dpi: dpi}
	titleAt := vg.Point{X: s.size.X / 2, Y: s.size.Y - 1.1*s.titleFace().size()}
	on.writeLines(s.titleFace(), titleAt, alignCentre, 0, s.title...)
	left, top := vg.Length(0), s.size.Y-s.titleHeight()
	legendAt := vg.Point{X: (s.size.X - s.legend.size.X) / 2, Y: s.legend.size.Y}
	if len(s.columns) == 1 { // below a long column of panels, the legend would be found last
		legendAt.Y = top
		top -= s.legend.size.Y
	}
	s.legend.drawEntries(on, legendAt)
	for i, p := range s.panels {
		r, c := s.place(i)
		cell := vg.Rectangle{
			Min: vg.Point{X: left, Y: top - r.top - r.data - r.bottom},
			Max: vg.Point{X: left + c.left + s.data + c.right, Y: top},
		}
		size := s.dataSize(i)
		corner := vg.Point{X: left + c.left + (s.data-size.X)/2, Y: top - r.top - size.Y}
		p.draw(on, cell, vg.Rectangle{Min: corner, Max: corner.Add(size)})
		left = cell.Max.X + panelGap
		if (i+1)%len(s.columns) == 0 {
			left, top = 0, cell.Min.Y-panelGap
		}
	}
	return nil
}
