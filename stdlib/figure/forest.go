package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A ForestRow is one line of a forest plot. A NaN leaves out its point or its interval.
type ForestRow struct {
	Label, Figures   string // written to the left and to the right of the plot
	Value, Low, High float64
	Heading          bool // the row names those below it, and has no estimate
	Muted            bool // drawn in grey
}

// maxForestRows is about what four pages hold.
const maxForestRows = 250

// Forest returns a chart of estimates with their intervals, the first at the top,
// and a guide at the value that they are to be compared with.
func Forest(x Axis, guide float64, rows []ForestRow) (*Chart, error) {
	if len(rows) == 0 || len(rows) > maxForestRows {
		return nil, fmt.Errorf("a forest plot holds from 1 to %d rows, not %d", maxForestRows, len(rows))
	}
	c := &Chart{X: x, Layers: []Layer{Vertical(guide, "")}, forest: slices.Clone(rows)}
	slices.Reverse(c.forest)
	c.Y = Axis{Min: -0.6, Max: float64(len(rows)) - 0.4}
	for _, style := range []Style{{Series: 1}, {Color: "grey"}} {
		points, bars := Points{Style: style}, ErrorBars{Horizontal: true, Style: style}
		for position, row := range c.forest {
			if row.Heading || row.Muted != (style.Color != "") || math.IsNaN(row.Value) || math.IsInf(row.Value, 0) {
				continue
			}
			points.X, points.Y = append(points.X, row.Value), append(points.Y, float64(position))
			if !math.IsNaN(row.Low) {
				bars.X = append(bars.X, float64(position))
				bars.Low, bars.High = append(bars.Low, row.Low), append(bars.High, row.High)
			}
		}
		if bars.X != nil {
			c.Layers = append(c.Layers, bars)
		}
		if points.X != nil {
			c.Layers = append(c.Layers, points)
		}
	}
	return c, nil
}

const (
	forestLabelLength = 48
	// forestTextShare is the most of a figure's width that the text beside its forest plots may take.
	forestTextShare = 0.62
)

// A forestLayout says where the text of a forest plot goes.
type forestLayout struct {
	textAbove  bool // each row's text stands above its interval, for want of room beside it
	unlabelled bool // the panel to the left has the same labels
}

func (f forestLayout) rowHeight(font face) vg.Length {
	if f.textAbove {
		return 2.5 * font.size()
	}
	return 1.5 * font.size()
}

// layOutForests writes labels once for each row of panels, and keeps room for the intervals.
func (s *sheet) layOutForests() {
	sameLabel := func(a, b ForestRow) bool { return a.Label == b.Label }
	for row := range slices.Chunk(s.panels, len(s.columns)) {
		var text vg.Length
		for i, p := range row {
			p.forest.unlabelled = i > 0 && slices.EqualFunc(row[i-1].chart.forest, p.chart.forest, sameLabel)
			left, right := p.forestMargins(s.font)
			text += left + right
		}
		for _, p := range row {
			p.forest.textAbove = text > forestTextShare*s.size.X
		}
	}
}

func (r ForestRow) labelFace(font face) face {
	if r.Heading {
		return tickFace(font).bold()
	}
	return tickFace(font)
}

func (p *panel) forestLabel(row ForestRow) string {
	if p.forest.unlabelled {
		return ""
	}
	return shorten(row.Label, forestLabelLength)
}

// forestMargins returns the room for the text on each side of a forest plot.
func (p *panel) forestMargins(font face) (left, right vg.Length) {
	if p.forest.textAbove {
		return 0, 0
	}
	for _, row := range p.chart.forest {
		left = max(left, row.labelFace(font).width(p.forestLabel(row)))
		right = max(right, tickFace(font).width(row.Figures))
	}
	return left, right + font.size()/2
}

func (p *panel) drawForestText(a area) {
	small, gap := tickFace(a.font), a.font.size()/2
	for position, row := range p.chart.forest {
		y := a.y.at(float64(position))
		label, labelFace := p.forestLabel(row), row.labelFace(a.font)
		if p.forest.textAbove {
			y += 0.6 * a.font.size()
			label = labelFace.shortenTo(label, a.Size().X-small.width(row.Figures)-3*gap)
			a.writeOnPaper(labelFace, vg.Point{X: a.Min.X + gap, Y: y}, label)
			a.writeOnPaper(small, vg.Point{X: a.Max.X - gap - small.width(row.Figures), Y: y}, row.Figures)
			continue
		}
		y -= small.middle()
		a.writeLines(labelFace, vg.Point{X: a.Min.X - tickLength - 2, Y: y}, alignRight, 0, label)
		a.writeLines(small, vg.Point{X: a.Max.X + gap, Y: y}, alignLeft, 0, row.Figures)
	}
}
