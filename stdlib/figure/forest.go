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

const forestLabelLength = 48

func forestHeight(font face, rows int) vg.Length { return 1.5 * font.size() * vg.Length(rows) }

func (r ForestRow) labelFace(font face) face {
	if r.Heading {
		return tickFace(font).bold()
	}
	return tickFace(font)
}

// forestMargins returns the room for the text on each side of a forest plot.
func forestMargins(font face, rows []ForestRow) (left, right vg.Length) {
	for _, row := range rows {
		left = max(left, row.labelFace(font).width(shorten(row.Label, forestLabelLength)))
		right = max(right, tickFace(font).width(row.Figures))
	}
	return left, right + font.size()/2
}

func (p *panel) drawForestText(a area) {
	small := tickFace(a.font)
	for position, row := range p.chart.forest {
		y := a.y.at(float64(position)) - small.middle()
		label := shorten(row.Label, forestLabelLength)
		a.writeLines(row.labelFace(a.font), vg.Point{X: a.Min.X - tickLength - 2, Y: y}, alignRight, 0, label)
		a.writeLines(small, vg.Point{X: a.Max.X + a.font.size()/2, Y: y}, alignLeft, 0, row.Figures)
	}
}
