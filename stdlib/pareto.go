package stdlib

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/engine/modelfile"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotPerformance(_ context.Context, p *npga.Performance) (*figure.Chart, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if len(p.Classes) > 2 {
		return plotThreeClasses(p), nil
	}
	side := "apparent"
	if !p.Apparent {
		side = "test"
	}
	label := fmt.Sprintf("%s: %s area %.3f", p.Name, side, p.Area)
	marks := figure.Points{Style: figure.Style{Series: 1, Label: label, Width: 0.8}}
	for _, point := range p.Points {
		marks.X, marks.Y = append(marks.X, point.FPF), append(marks.Y, point.TPF)
	}
	faint := figure.Style{Series: 1, Faint: true}
	path := figure.Line{X: []float64{0}, Y: []float64{0}, Steps: !p.HeldOut, Style: faint}
	for _, i := range p.Joined {
		path.X, path.Y = append(path.X, marks.X[i]), append(path.Y, marks.Y[i])
	}
	end := path.Y[len(path.Y)-1]
	if p.HeldOut {
		end = 1
	}
	path.X, path.Y = append(path.X, 1), append(path.Y, end)
	return rocChart(path, marks), nil
}

// plotThreeClasses draws the accuracies of classes 1 and 2, with a series for each
// quarter of the accuracy of class 0.
func plotThreeClasses(p *npga.Performance) *figure.Chart {
	const bands = 4
	chart := unitChart("Accuracy in class "+p.Classes[1], "Accuracy in class "+p.Classes[2])
	chart.Title, chart.Legend = p.Name, "below"
	if p.Apparent {
		chart.Title += " (apparent)"
	}
	var series [bands]figure.Points
	for _, point := range p.Points {
		s := &series[min(max(int(point.Accuracy[0]*bands), 0), bands-1)]
		s.X, s.Y = append(s.X, point.Accuracy[1]), append(s.Y, point.Accuracy[2])
	}
	for band, s := range series {
		if s.X != nil {
			label := fmt.Sprintf("%g to %g in class %s", float64(band)/bands, float64(band+1)/bands, p.Classes[0])
			s.Style = figure.Style{Series: band + 1, Width: 0.5, Label: label}
			chart.Layers = append(chart.Layers, s)
		}
	}
	return chart
}

//cadxlab:plot
func plotFront(ctx context.Context, f *npga.Front) (*figure.Chart, error) {
	p, err := f.Training()
	if err != nil {
		return nil, err
	}
	return plotPerformance(ctx, p)
}

// listedMembers is how many members of a front show in its table.
const listedMembers = 12

//cadxlab:show
func showFront(ctx context.Context, f *npga.Front) (view.Page, error) {
	chart, err := plotFront(ctx, f)
	if err != nil {
		return nil, err
	}
	measure := "apparent area"
	if len(f.Members[0].Point.Accuracy) > 2 {
		measure = "apparent volume"
	}
	figures := view.Figures{{measure, view.Number(f.Area)}, {"members", fmt.Sprint(len(f.Members))}}
	page := view.Page{view.Chart(chart), figures}
	if f.Members[0].Rules != nil {
		table := view.Table{Header: []string{"sensitivity", "specificity", "rules"}}
		listed := min(len(f.Members), listedMembers)
		for i := range listed {
			m := f.Members[i*(len(f.Members)-1)/max(listed-1, 1)]
			table.Add(view.Value(m.Point.Sensitivity), view.Value(m.Point.Specificity), view.Label(m.String()))
		}
		page = append(page, table)
	}
	return append(page, view.Note("These points are optimistic, since the same rows chose the members. "+
		"Test scores them on other rows, and Table lists them all.")), nil
}

//cadxlab:show
func showPerformance(ctx context.Context, p *npga.Performance) (view.Page, error) {
	chart, err := plotPerformance(ctx, p)
	if err != nil {
		return nil, err
	}
	figures := view.Figures{{"area", view.Number(p.Area)}, {"members", fmt.Sprint(len(p.Points))}}
	if len(p.Classes) > 2 {
		figures[0][0] = "volume"
	}
	figures[0][0] = roc.Labelled(figures[0][0], p.Apparent)
	for k, class := range p.Classes {
		figures = append(figures, [2]string{"rows of class " + class, fmt.Sprint(p.Counts[k])})
	}
	return view.Page{view.Chart(chart), figures, notesOf(p.Notes)}, nil
}

//cadxlab:show
func showParetoPoints(ctx context.Context, points []npga.Point) (view.Page, error) {
	table, err := npga.PointTable(points)
	if err != nil {
		return nil, err
	}
	return showFrame(ctx, table)
}

//cadxlab:show
func showMember(_ context.Context, m *npga.Member) (view.Page, error) {
	var figures view.Figures
	for k, accuracy := range m.Point.Accuracy {
		name := fmt.Sprint("apparent accuracy in class ", k)
		if len(m.Point.Accuracy) == 2 {
			name = []string{"apparent specificity", "apparent sensitivity"}[k]
		}
		figures = append(figures, [2]string{name, view.Number(accuracy)})
	}
	text := m.String()
	if len(m.Rules) > 0 {
		verdict, _, _ := strings.Cut(text, " if "+m.Rules[0].String())
		text = verdict + " if all of these hold:"
		for _, rule := range m.Rules {
			text += "\n  " + rule.String()
		}
		return view.Page{view.Code(text), figures}, nil
	}
	return view.Page{view.Text(text), figures}, nil
}

//cadxlab:plot
func plotMember(_ context.Context, m *npga.Member) (*figure.Chart, error) {
	if len(m.Point.Accuracy) != 2 {
		return nil, errors.New("only a member for two classes has a point to plot")
	}
	large := figure.Style{Series: 1, Width: 1.8}
	return rocChart(figure.Points{X: []float64{m.Point.FPF}, Y: []float64{m.Point.TPF}, Style: large}), nil
}

//cadxlab:plot
func plotGenerations(_ context.Context, history []npga.Generation) (*figure.Chart, error) {
	line := figure.Line{Style: figure.Style{Series: 1}}
	for _, g := range history {
		line.X, line.Y = append(line.X, float64(g.Number)), append(line.Y, g.Area)
	}
	if line.X == nil {
		return nil, errors.New("the history is empty")
	}
	return newChart(figure.Chart{X: figure.Axis{Label: "Generation"}, Y: figure.Axis{Label: "Training area"}}, line)
}

//cadxlab:plot
func plotRegion(_ context.Context, r *npga.Region) (*figure.Chart, error) {
	if len(r.FPF) == 0 {
		return nil, errors.New("the region is empty; make one with linearRegion")
	}
	style := figure.Style{Color: "grey", Label: fmt.Sprintf("All linear classifiers: area %.3f", r.Area)}
	return rocChart(figure.Band{X: r.FPF, Low: r.Low, High: r.High, Style: style}), nil
}

//cadxlab:save
func saveFront(ctx context.Context, path string, f *npga.Front) error {
	if isModelFile(path) {
		return modelfile.Save(path, f)
	}
	return saveTableOf(ctx, path, f.Table)
}

//cadxlab:save
func savePerformance(ctx context.Context, path string, p *npga.Performance) error {
	return saveTableOf(ctx, path, p.Table)
}

//cadxlab:save
func saveMember(_ context.Context, path string, m *npga.Member) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return fmt.Errorf("cannot save a member as %q; end the name in .json, or in .txt to read it", path)
	}
	return modelfile.Save(path, m)
}
