package npga

import (
	"errors"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table lists the members: each one's training point, and what it computes.
func (f *Front) Table() (*frame.Frame, error) {
	p, err := f.Training()
	if err != nil {
		return nil, err
	}
	members := make([]string, len(f.Members))
	for i, m := range f.Members {
		members[i] = m.String()
	}
	return frame.New(append(p.columns(), frame.Text("member", members))...)
}

// Table lists the points.
func (p *Performance) Table() (*frame.Frame, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	return frame.New(p.columns()...)
}

// PointTable lists points whose classes have only numbers.
func PointTable(points []Point) (*frame.Frame, error) {
	if len(points) == 0 {
		return frame.New()
	}
	p := &Performance{Points: points, Joined: []int{0}, Counts: make([]int, len(points[0].Accuracy))}
	for class := range p.Counts {
		p.Classes = append(p.Classes, strconv.Itoa(class))
	}
	return p.Table()
}

// Check reports a Performance that is empty, or whose fields no longer fit together.
//
//cadxlab:hide
func (p *Performance) Check() error {
	inconsistent := errors.New("these operating points are empty or inconsistent; take them from a front's Test")
	if p == nil || len(p.Classes) < 2 || len(p.Counts) != len(p.Classes) {
		return inconsistent
	}
	if len(p.Joined) == 0 || slices.Min(p.Joined) < 0 || slices.Max(p.Joined) >= len(p.Points) {
		return inconsistent
	}
	if slices.ContainsFunc(p.Points, func(point Point) bool { return len(point.Accuracy) != len(p.Classes) }) {
		return inconsistent
	}
	return nil
}

func (p *Performance) columns() (columns []frame.Column) {
	add := func(name string, value func(Point) float64) {
		values := make([]float64, len(p.Points))
		for i, point := range p.Points {
			values[i] = value(point)
		}
		columns = append(columns, frame.Numbers(name, values))
	}
	if len(p.Classes) == 2 {
		add("sensitivity", func(point Point) float64 { return point.Sensitivity })
		add("specificity", func(point Point) float64 { return point.Specificity })
	} else {
		for k, class := range p.Classes {
			add("accuracy "+class, func(point Point) float64 { return point.Accuracy[k] })
		}
	}
	if slices.ContainsFunc(p.Points, func(point Point) bool { return point.Complexity > 0 }) {
		add("complexity", func(point Point) float64 { return point.Complexity })
	}
	if slices.ContainsFunc(p.Points, func(point Point) bool { return point.Apparent }) {
		estimates := make([]string, len(p.Points))
		for i, point := range p.Points {
			estimates[i] = "test"
			if point.Apparent {
				estimates[i] = "apparent"
			}
		}
		columns = append(columns, frame.Text("estimate", estimates))
	}
	return columns
}
