package stdlib

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showLinear(_ context.Context, l *classify.Linear) (view.Page, error) {
	if l.Names() == nil {
		return nil, data.ErrUntrained
	}
	terms := slices.Concat([]string{"intercept"}, l.Names())
	table, classes := view.Table{Header: []string{"term"}}, l.Classes()
	rows := make([][]view.Cell, len(terms))
	for j, term := range terms {
		rows[j] = []view.Cell{view.Label(term)}
	}
	for class := 1; class < len(classes); class++ {
		coefficients, err := l.Coefficients(class)
		if err != nil {
			return nil, err
		}
		table.Header = append(table.Header, fmt.Sprintf("log-odds of %s against %s", classes[class], classes[0]))
		for j, c := range coefficients {
			rows[j] = append(rows[j], view.Value(c))
		}
	}
	var figures view.Figures
	if l.Shrinkage > 0 {
		figures = view.Figures{{"Shrinkage", view.Number(l.Shrinkage)}}
	} else if l.Penalty != "" {
		figures = view.Figures{{"Penalty", l.Penalty}, {"Lambda", view.Number(l.Lambda)}}
	}
	used := l.Features()
	if l.Alpha > 0 {
		figures = append(figures, [2]string{"Features used", fmt.Sprintf("%d of %d", len(used), len(l.Names()))})
	}
	for j, row := range rows {
		if j == 0 || l.Alpha == 0 || slices.Contains(used, terms[j]) {
			table.Add(row...)
		}
	}
	return view.Page{view.Heading(classifierName(l)), figures, table, view.Note(l.Note)}, nil
}

// plotLinear draws a penalised fit's path, and any other fit's largest weights.
//
//cadxlab:plot
func plotLinear(ctx context.Context, l *classify.Linear) (*figure.Chart, error) {
	if path, err := l.Path(); err == nil {
		return plotPath(ctx, path)
	}
	weights, err := l.Standardised(1)
	if err != nil {
		return nil, err
	}
	return largestBars(l.Names(), weights, "Log-odds of "+l.Classes()[1]+" per standard deviation")
}

// plotPath draws the weights of class 1 against the penalty, beside the inner folds' loss.
//
//cadxlab:plot
func plotPath(_ context.Context, p *classify.Path) (*figure.Chart, error) {
	const named, drawn = 6, 100
	chosen, err := p.At(p.Chosen)
	if err != nil {
		return nil, err
	}
	names := chosen.Names()
	traces, sizes := make([][]float64, len(names)), make([]float64, len(names))
	for step := range p.Lambda {
		l, err := p.At(step)
		if err != nil {
			return nil, err
		}
		weights, _ := l.Standardised(1)
		for j, w := range weights {
			traces[j] = append(traces[j], w)
			sizes[j] += 1e-9 * math.Abs(w) // the other steps only settle ties
			if step == p.Chosen {
				sizes[j] += math.Abs(w)
			}
		}
	}
	axis, mark := figure.Axis{Label: "Penalty (lambda)", Log: true}, figure.Vertical(chosen.Lambda, "")
	weights := &figure.Chart{X: axis, Y: figure.Axis{Label: "Log-odds per standard deviation"}, Legend: "below"}
	var front []figure.Layer
	for rank, j := range largest(sizes, drawn) {
		line := figure.Line{X: p.Lambda, Y: traces[j], Style: figure.Style{Color: "grey", Faint: true}}
		if rank < named && traces[j][p.Chosen] != 0 {
			line.Style = figure.Style{Label: shortened(names[j]), Series: rank + 1}
			front = append(front, line)
		} else if sizes[j] > 0 {
			weights.Layers = append(weights.Layers, line)
		}
	}
	weights.Layers = append(append(weights.Layers, front...), mark)
	if len(p.Loss) != len(p.Lambda) || len(p.SE) != len(p.Loss) || math.IsNaN(p.Loss[0]) {
		return weights, nil
	}
	band := figure.Band{Style: figure.Style{Series: 1}}
	for step := 0; step < len(p.Loss) && !math.IsNaN(p.Loss[step]); step++ {
		band.X = append(band.X, p.Lambda[step])
		band.Low, band.High = append(band.Low, p.Loss[step]-p.SE[step]), append(band.High, p.Loss[step]+p.SE[step])
	}
	loss := figure.Line{X: band.X, Y: p.Loss[:len(band.X)], Style: band.Style}
	return figure.Panels(weights, &figure.Chart{
		X: axis, Y: figure.Axis{Label: "Log loss in inner folds"}, Layers: []figure.Layer{band, loss, mark},
	})
}

//cadxlab:save
func savePath(ctx context.Context, path string, p *classify.Path) error {
	return saveTableOf(ctx, path, p.Table)
}

//cadxlab:show
func showPerceptron(_ context.Context, p *classify.Perceptron) (view.Page, error) {
	if p.Names() == nil {
		return nil, data.ErrUntrained
	}
	steps := fmt.Sprintf("%d, to a minimum", p.Iterations)
	if !p.Converged {
		steps = fmt.Sprintf("%d, stopped short of a minimum", p.Iterations)
	}
	return view.Page{view.Heading("Network trained by backpropagation"), view.Figures{
		{"Size", fmt.Sprintf("%d features, %d hidden units", len(p.Names()), p.Hidden)},
		{"Training loss", view.Number(p.Loss)},
		{"Steps", steps},
	}}, nil
}
