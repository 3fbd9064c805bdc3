package npga

import (
	"context"
	"errors"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A Performance is a set of operating points: a front's on other data, or at an
// earlier generation.
//
//cadxlab:type Performance
type Performance struct {
	Name     string
	Area     float64
	Points   []Point
	Classes  []string
	Counts   []int    // the rows in each class
	Joined   []int    // the Points that the curve passes through, in order
	HeldOut  bool     // for two classes, Area is under straight lines through Joined, not under a staircase
	Apparent bool     // the points were measured on the training rows
	Notes    []string // on the rows, such as a category that training never saw
}

// objectives say how to read a cost.
type objectives struct {
	classes []string
	counts  []int
	unit    float64 // of complexity, or 0 unless that is an objective
}

func (o objectives) point(cost genetic.Point) Point {
	complexity := 0.0
	if o.unit > 0 {
		complexity = float64(cost[len(o.counts)]) / (1 / o.unit)
	}
	p := newPoint(cost[:], o.counts, complexity)
	p.Apparent = true
	return p
}

// performance describes training costs, which are in lexicographic order.
func (o objectives) performance(name string, costs []genetic.Point) *Performance {
	p := &Performance{
		Name:    name,
		Area:    staircase(costs, o.counts),
		Classes: slices.Clone(o.classes),
		Counts:  slices.Clone(o.counts),
	}
	for _, cost := range costs {
		p.Points = append(p.Points, o.point(cost))
	}
	p.Joined, p.Apparent = o.steps(costs), true
	return p
}

// steps lists the costs that no other beats when complexity is left aside. With
// three classes it lists all.
func (o objectives) steps(costs []genetic.Point) (steps []int) {
	for i, cost := range costs {
		if i == 0 || len(o.counts) > 2 || cost[1] < costs[steps[len(steps)-1]][1] {
			steps = append(steps, i)
		}
	}
	return steps
}

func clonePoints(points []Point) []Point {
	points = slices.Clone(points)
	for i := range points {
		points[i].Accuracy = slices.Clone(points[i].Accuracy)
	}
	return points
}

// Named returns a copy with a name for legends.
func (p Performance) Named(name string) *Performance {
	p.Name = name
	p.Points = clonePoints(p.Points)
	p.Joined = slices.Clone(p.Joined)
	p.Classes = slices.Clone(p.Classes)
	p.Counts = slices.Clone(p.Counts)
	p.Notes = slices.Clone(p.Notes)
	return &p
}

// Binormal fits a binormal curve to the joined points, as fitPoints does.
func (p *Performance) Binormal(ctx context.Context) (*roc.Curve, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if len(p.Counts) > 2 {
		return nil, errors.New("a binormal curve is for two classes, but the front has three")
	}
	var fpf, tpf []float64
	for _, point := range p.path() {
		fpf = append(fpf, point.FPF)
		tpf = append(tpf, point.TPF)
	}
	curve, err := roc.FitPoints(ctx, fpf, tpf, p.Counts[0], p.Counts[1])
	if err != nil {
		return nil, err
	}
	curve.Name, curve.Apparent = p.Name, p.Apparent
	if p.Apparent {
		curve.Notes = append(curve.Notes, "The points are from the training rows, "+
			"so the curve and its interval are optimistic; fit those of Test instead.")
	}
	return curve, nil
}

func (p *Performance) path() []Point {
	path := make([]Point, len(p.Joined))
	for i, at := range p.Joined {
		path[i] = p.Points[at]
	}
	return path
}
