package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showLinear(_ context.Context, l *classify.Linear) (view.Page, error) {
	if l.Names() == nil {
		return nil, data.ErrUntrained
	}
	table, classes := view.Table{Header: []string{"term"}, Rows: [][]string{{"intercept"}}}, l.Classes()
	for _, name := range l.Names() {
		table.Rows = append(table.Rows, []string{name})
	}
	for class := 1; class < len(classes); class++ {
		coefficients, err := l.Coefficients(class)
		if err != nil {
			return nil, err
		}
		table.Header = append(table.Header, fmt.Sprintf("log-odds of %s against %s", classes[class], classes[0]))
		for j, c := range coefficients {
			table.Rows[j] = append(table.Rows[j], view.Number(c))
		}
	}
	return view.Page{view.Heading(classifierName(l)), table, view.Note(l.Note)}, nil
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
