package frame

import (
	"cmp"
	"fmt"
)

// A CurveSummary is one curve's line in a journal's table.
type CurveSummary struct {
	Name, Method string // the name is "curve 1" and so on by default
	Figures      []float64
	Notes        []string
}

// OfCurves returns a table of each curve's name, figures and method, with their notes.
func OfCurves(figures []string, curves []CurveSummary) (*Frame, error) {
	names := make([]string, len(curves))
	var notes []string
	for i, c := range curves {
		names[i] = cmp.Or(c.Name, fmt.Sprint("curve ", i+1))
		if len(c.Figures) != len(figures) {
			return nil, fmt.Errorf("%s has %d figures for %d columns", names[i], len(c.Figures), len(figures))
		}
		for _, note := range c.Notes {
			notes = append(notes, names[i]+": "+note)
		}
	}
	columns := []Column{Text("curve", names)}
	for j, figure := range figures {
		columns = append(columns, Numbers(figure, convert(curves, func(c CurveSummary) float64 {
			return c.Figures[j]
		})))
	}
	methods := convert(curves, func(c CurveSummary) string { return c.Method })
	table, err := New(append(columns, Text("method", methods))...)
	if err != nil {
		return nil, err
	}
	return table.Noted(notes...), nil
}
