package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A sheet is a whole figure, laid out. Its panels share their margins, so that
// their frames line up.
type sheet struct {
	size    vg.Point
	font    face
	title   []string
	panels  []*panel
	columns int
	margins margins
	data    vg.Length // the width that a panel's data may take
	rows    []row
}

type row struct{ data, legend vg.Length }

const panelGap = 5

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
	s := &sheet{panels: panels, columns: min(cmp.Or(c.page.Columns, defaultColumns(len(panels))), len(panels))}
	widthMM := cmp.Or(c.page.WidthMM, s.defaultWidthMM())
	s.size = vg.Point{X: vg.Length(widthMM), Y: vg.Length(c.page.HeightMM)}.Scale(vg.Millimeter)
	s.font = newFace(vg.Length(cmp.Or(c.page.FontPt, defaultFontPt(widthMM/float64(s.columns)))), stdfont.WeightNormal)
	if c.panels != nil {
		s.title = s.titleFace().wrap(c.Title, s.size.X)
	}
	return s, s.arrange()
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

func (s *sheet) defaultWidthMM() float64 {
	_, fixed := s.panels[0].aspect()
	switch {
	case s.columns > 1:
		return min(100+40*float64(s.columns), 240)
	case fixed:
		return 110
	}
	return 135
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

func (s *sheet) titleFace() face { return s.font.scaled(1.25).bold() }

func (s *sheet) titleHeight() vg.Length {
	return vg.Length(len(s.title)) * s.titleFace().leading() * 1.15
}

func (s *sheet) cellWidth() vg.Length {
	return (s.size.X - panelGap*vg.Length(s.columns-1)) / vg.Length(s.columns)
}

// arrange sizes the panels. Margins depend on the data area and it on them, so
// a first guess is refined.
func (s *sheet) arrange() error {
	givenHeight := s.size.Y
	s.rows = make([]row, (len(s.panels)+s.columns-1)/s.columns)
	s.margins = margins{left: 4 * s.font.size(), bottom: 3 * s.font.size()}
	for pass := range 3 {
		if err := s.sizeRows(givenHeight); err != nil {
			return err
		}
		var need margins
		for i, p := range s.panels {
			m := p.fit(s.font, s.dataSize(i))
			need = margins{max(need.left, m.left), max(need.right, m.right), max(need.top, m.top), max(need.bottom, m.bottom)}
			if r := &s.rows[i/s.columns]; pass == 1 {
				r.legend = max(r.legend, p.placeLegend(s.font, s.dataSize(i)))
			}
		}
		s.margins = need
	}
	return s.sizeRows(givenHeight)
}

func (s *sheet) sizeRows(givenHeight vg.Length) error {
	s.data = s.cellWidth() - s.margins.left - s.margins.right
	around := s.titleHeight() + panelGap*vg.Length(len(s.rows)-1)
	var natural vg.Length
	for i := range s.rows {
		r := &s.rows[i]
		r.data = 0
		for _, p := range s.panels[i*s.columns : min((i+1)*s.columns, len(s.panels))] {
			ratio, _ := p.aspect()
			r.data = max(r.data, s.data*min(ratio, 3))
		}
		natural += r.data
		around += s.margins.top + s.margins.bottom + r.legend
	}
	s.size.Y = cmp.Or(givenHeight, around+natural)
	const least = 12
	if s.data < least || givenHeight > 0 && givenHeight-around < least*vg.Length(len(s.rows)) {
		return errors.New("the labels leave no room for the data; raise WidthMM or HeightMM, or lower FontPt or Columns")
	}
	for i := range s.rows {
		s.rows[i].data *= (s.size.Y - around) / natural
	}
	return nil
}

func (s *sheet) dataSize(panel int) vg.Point {
	size := vg.Point{X: s.data, Y: s.rows[panel/s.columns].data}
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
	on.writeLines(s.titleFace(), vg.Point{X: s.size.X / 2, Y: s.size.Y - 1.1*s.titleFace().size()}, alignCentre, 0, s.title...)
	top, m := s.size.Y-s.titleHeight(), s.margins
	for i, p := range s.panels {
		r, column := s.rows[i/s.columns], i%s.columns
		left, bottom := vg.Length(column)*(s.cellWidth()+panelGap), top-m.top-r.data-m.bottom-r.legend
		size := s.dataSize(i)
		corner := vg.Point{X: left + m.left + (s.data-size.X)/2, Y: top - m.top - size.Y}
		cell := vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: left + s.cellWidth(), Y: top}}
		p.draw(on, cell, vg.Rectangle{Min: corner, Max: corner.Add(size)}, m)
		if column == s.columns-1 {
			top = bottom - panelGap
		}
	}
	return nil
}

// Describe returns a chart's text form: its axes, and a line for each layer.
func Describe(c *Chart) (string, error) {
	panels, err := c.plan()
	if err != nil {
		return "", err
	}
	var lines []string
	if c.panels != nil {
		lines = append(lines, strings.TrimSpace("Figure of "+count(len(panels), "panel")+titled(c.Title)))
	}
	for _, p := range panels {
		lines = append(lines, p.describe()...)
	}
	return strings.Join(lines, "\n"), nil
}

func titled(title string) string {
	if title == "" {
		return ""
	}
	return ": " + strings.Join(strings.Fields(title), " ")
}

func (p *panel) describe() []string {
	c := p.chart
	head := strings.TrimSpace("Plot " + p.letter)
	if c.foreign != nil {
		return []string{head + titled(cmp.Or(c.Title, c.foreign.Title.Text))}
	}
	head += titled(p.heading())
	if !p.picture && c.X.Label+c.Y.Label != "" {
		head += " (" + cmp.Or(c.Y.Label, "y") + " against " + cmp.Or(c.X.Label, "x") + ")"
	}
	var lines []string
	repeats := map[string]int{}
	for _, s := range p.layers {
		line := s.describe()
		if s.label != "" {
			line = s.label + ": " + line
		}
		if repeats[line]++; repeats[line] == 1 {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		if lines[i] = "  " + line; repeats[line] > 1 {
			lines[i] += fmt.Sprintf(" (%d times)", repeats[line])
		}
	}
	if more := len(lines) - maxEntries; more > 0 {
		lines = append(lines[:maxEntries], "  and "+count(more, "other layer"))
	}
	return append([]string{head}, lines...)
}

// String returns the chart's text form.
func (c *Chart) String() string {
	text, err := Describe(c)
	if err != nil {
		return "Plot that cannot be drawn: " + err.Error()
	}
	return text
}
