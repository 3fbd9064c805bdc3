package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// A Contour draws the lines along which a grid, laid out as in HeatMap, takes
// given values.
type Contour struct {
	X, Y   []float64
	Z      [][]float64
	Levels []float64 // round numbers across Z by default
	Style
}

func (c Contour) measure(x, y *extent) error {
	xs, ys, err := gridAxes(c.X, c.Y, c.Z)
	x.addTight(xs...)
	y.addTight(ys...)
	return err
}

func (c Contour) levels() []float64 {
	if c.Levels != nil {
		return c.Levels
	}
	low, high := gridRange(c.Z)
	var levels []float64
	for _, t := range linearTicks(low, high, 7) {
		levels = append(levels, t.value)
	}
	return levels
}

func (c Contour) draw(a area, l look) {
	levels := c.levels()
	if len(levels) > 1 {
		l.weight *= 0.7
	}
	for _, level := range levels {
		for _, line := range isolines(orIndices(c.X, len(c.Z[0])), orIndices(c.Y, len(c.Z)), c.Z, level) {
			if len(levels) > 1 {
				line.insertLabel(a, l, tickLabel(level, 'g', 4))
			}
			line.stroke(a, l)
		}
	}
}

// insertLabel writes in a gap that it cuts where a long line is most nearly level.
func (n Line) insertLabel(a area, l look, label string) {
	font := a.font.scaled(0.8)
	reach := vg.Point{X: font.width(label)/2 + 1, Y: font.size() / 2}
	var at vg.Point
	flattest, length := math.Inf(1), 0.0
	for i := 1; i < len(n.X); i++ {
		p := a.point(n.X[i], n.Y[i])
		step := p.Sub(a.point(n.X[i-1], n.Y[i-1]))
		length += math.Hypot(step.X.Points(), step.Y.Points())
		offCentre := math.Abs(float64(i)/float64(len(n.X)) - 0.5)
		slope := math.Abs(float64(step.Y/step.X)) + offCentre
		if slope < flattest && a.Contains(p.Sub(reach)) && a.Contains(p.Add(reach)) {
			at, flattest = p, slope
		}
	}
	if math.IsInf(flattest, 1) || length < 8*reach.X.Points() {
		return
	}
	for i := range n.X {
		if d := a.point(n.X[i], n.Y[i]).Sub(at); max(d.X, -d.X) < reach.X && max(d.Y, -d.Y) < reach.Y {
			n.X[i] = math.NaN()
		}
	}
	a.write(font, l.color, at.Sub(vg.Point{Y: font.middle()}), alignCentre, label)
}

func (Contour) swatch(p pen, box vg.Rectangle, l look) { lineSwatch(p, box, l) }

func (c Contour) describe() string { return "contours" + listed(c.levels()) }

// isolines follows one level through a grid by marching squares. Each crossed
// cell links the edge where the line enters to the one where it leaves, with the
// higher values on its left.
func isolines(x, y []float64, z [][]float64, level float64) []Line {
	type node struct{ i, j int }
	type edge struct{ high, low node }
	next, entered := map[edge]edge{}, map[edge]bool{}
	var order []edge
	for j := range len(y) - 1 {
		lower, upper := z[j], z[j+1]
		for i := range len(x) - 1 {
			below := lower[i] < level
			if below == (lower[i+1] < level) && below == (upper[i] < level) && below == (upper[i+1] < level) {
				continue
			}
			ring := [4]node{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}
			values := [4]float64{z[j][i], z[j][i+1], z[j+1][i+1], z[j+1][i]}
			mean := (values[0] + values[1] + values[2] + values[3]) / 4
			turn := 1 // in a saddle, the centre decides which corners are joined
			if mean < level {
				turn = 3
			}
			for k := range 4 {
				if mean-mean != 0 || values[k] < level || values[(k+1)%4] >= level {
					continue
				}
				m := (k + turn) % 4
				for values[m] >= level || values[(m+1)%4] < level {
					m = (m + turn) % 4
				}
				from, to := edge{ring[k], ring[(k+1)%4]}, edge{ring[(m+1)%4], ring[m]}
				next[from], entered[to] = to, true
				order = append(order, from)
			}
		}
	}
	var lines []Line
	for _, loops := range []bool{false, true} {
		for _, e := range order {
			if _, open := next[e]; !open || entered[e] != loops {
				continue
			}
			var line Line
			for more := true; more; {
				t := (z[e.high.j][e.high.i] - level) / (z[e.high.j][e.high.i] - z[e.low.j][e.low.i])
				line.X = append(line.X, x[e.high.i]+t*(x[e.low.i]-x[e.high.i]))
				line.Y = append(line.Y, y[e.high.j]+t*(y[e.low.j]-y[e.high.j]))
				from := e
				e, more = next[from]
				delete(next, from)
			}
			lines = append(lines, line)
		}
	}
	return lines
}
