package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// tabulate makes a table of rows, like the one that sweep returns. Its columns
// stand in the order in which their names were written, and a row that lacks a
// name has a missing value there.
//
//	tabulate(Row{"method": "LDA", "auc": 0.81}, Row{"method": "BANN", "auc": 0.88})
//
//cadxlab:verb tabulate
func (v *verbs) tabulate(rows ...frame.Row) (*frame.Frame, error) {
	table, err := frame.FromRows(rows...)
	if err != nil || len(table.Names()) == 0 {
		return table, err
	}
	return table.Select(v.asWritten(table.Names(), rows)...)
}

// A table of up to shownRows shows whole, and a longer one its first headRows.
const (
	shownRows    = 100
	headRows     = 20
	shownColumns = 40
	shownNotes   = 30
)

//cadxlab:show
func showFrame(_ context.Context, f *frame.Frame) (view.Page, error) {
	columns := frame.ColumnsOf(f)
	if len(columns) == 0 {
		return view.Page{view.Text("an empty table")}, nil
	}
	shown := columns[:min(len(columns), shownColumns)]
	table := view.Table{Header: column.Names(shown), MaxRows: shownRows, Total: f.Len()}
	if table.Rows = make([][]string, min(f.Len(), shownRows)); f.Len() > shownRows {
		table.Rows = table.Rows[:headRows]
	}
	for row := range table.Rows {
		for _, c := range shown {
			table.Rows[row] = append(table.Rows[row], cellText(&c, row))
		}
	}
	title, notes := frame.CaptionOf(f)
	page := view.Page{view.Heading(title), table}
	if len(shown) < len(columns) {
		page = append(page, view.Note(fmt.Sprintf("%d of %d columns are shown; "+
			"Describe lists them, and Select chooses some.",
			len(shown), len(columns))))
	}
	return append(page, firstNotes(notes)...), nil
}

// firstNotes shows the notes of a table or a dataset, or the first of very many.
func firstNotes(notes []string) (page view.Page) {
	for _, note := range notes[:min(len(notes), shownNotes)] {
		page = append(page, view.Note(note))
	}
	if len(notes) > shownNotes {
		page = append(page, view.Note(fmt.Sprintf("And %d more notes, which Notes() returns.", len(notes)-shownNotes)))
	}
	return page
}

func cellText(c *frame.Column, row int) string {
	switch {
	case c.Missing(row):
		return ""
	case c.Role == frame.Parameter || c.Role == frame.Identity:
		return c.Level(row)
	case c.Kind == frame.CurveKind:
		return "AUC " + view.Number(c.Numbers[row])
	case c.Kind == frame.BoolKind || c.Numbers == nil || math.IsNaN(c.Numbers[row]):
		return c.Exact(row)
	case c.Text != nil && (c.Kind == frame.NumberKind || column.NeedsSpelling(c.Text[row])):
		return c.Text[row]
	}
	return view.Number(c.Numbers[row])
}

//cadxlab:save
func saveFrame(ctx context.Context, path string, f *frame.Frame) error {
	return table.Save(ctx, path, f)
}

//cadxlab:show
func showGroups(ctx context.Context, g *frame.Groups) (view.Page, error) {
	counts, err := g.Count()
	if err != nil {
		return nil, err
	}
	return showFrame(ctx, counts.Noted("Mean, SE, SD, Quantile and Summary give each group's figures."))
}

//cadxlab:plot
func plotLines(_ context.Context, l *frame.Lines) (*figure.Chart, error) {
	if l == nil || len(l.Series) == 0 {
		return nil, errors.New("there are no lines; make them with a table's Plot")
	}
	chart := &figure.Chart{X: figure.Axis{Label: l.X.Name, Categories: l.X.Levels}, Y: figure.Axis{Label: l.Y.Name}}
	var positions []float64
	remark := ""
	for i, s := range l.Series {
		if len(s.Mean) != len(s.X) || len(s.SE) != len(s.X) {
			return nil, fmt.Errorf("line %d needs one Mean and one SE for each X", i+1)
		}
		if l.X.Levels != nil { // lines stand side by side at a category, so that their bars do not hide each other
			s.X = slices.Clone(s.X)
			for k := range s.X {
				s.X[k] += (float64(i) - float64(len(l.Series)-1)/2) * min(0.06, 0.5/float64(len(l.Series)))
			}
		}
		bars := figure.ErrorBars{Style: figure.Style{Series: i + 1}}
		for k, se := range s.SE {
			if !math.IsNaN(se) {
				bars.X, bars.Low, bars.High = append(bars.X, s.X[k]), append(bars.Low,
					s.Mean[k]-2*se), append(bars.High, s.Mean[k]+2*se)
			}
		}
		if bars.X != nil {
			chart.Layers, remark = append(chart.Layers, bars), "mean ± 2 SE"
		}
		chart.Layers = append(chart.Layers, figure.Line{X: s.X, Y: s.Mean, Markers: true,
			Style: figure.Style{Series: i + 1, Label: s.Name}})
		positions = append(positions, s.X...)
	}
	chart.Y.Label = remarked(l.Y.Name, remark, l.Note)
	if slices.Sort(positions); l.X.Levels == nil {
		positions = slices.Compact(positions)
		chart.X.Log = spreadByRatios(positions)
		if len(positions) <= 6 && chart.X.Log {
			chart.X.Ticks = positions
		}
	}
	return chart, nil
}

// spreadByRatios reports whether sorted values, such as 20, 100 and 500, are
// far more even on a logarithmic axis.
func spreadByRatios(sorted []float64) bool {
	last := len(sorted) - 1
	if last < 2 || sorted[0] <= 0 || sorted[last] < 10*sorted[0] {
		return false
	}
	middle := (sorted[last/2] + sorted[(last+1)/2]) / 2
	return middle-sorted[0] < (sorted[last]-sorted[0])/4
}

func remarked(label string, remarks ...string) string {
	if remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" }); len(remarks) == 0 {
		return label
	}
	return label + " (" + strings.Join(remarks, ", ") + ")"
}

//cadxlab:show
func showLines(ctx context.Context, l *frame.Lines) (view.Page, error) {
	chart, err := plotLines(ctx, l)
	return view.Page{view.Chart(chart)}, err
}

//cadxlab:plot
func plotHeatMap(_ context.Context, h *frame.HeatMap) (*figure.Chart, error) {
	if h == nil || len(h.Mean) == 0 {
		return nil, errors.New("the heat map is empty; make one with a table's HeatMap")
	}
	return &figure.Chart{
		X:      figure.Axis{Label: h.X.Name, Categories: h.X.Levels},
		Y:      figure.Axis{Label: h.Y.Name, Categories: h.Y.Levels},
		Layers: []figure.Layer{figure.HeatMap{Z: h.Mean, Label: remarked(h.Value, "mean", h.Note), Numbers: true}},
	}, nil
}

//cadxlab:show
func showHeatMap(ctx context.Context, h *frame.HeatMap) (view.Page, error) {
	chart, err := plotHeatMap(ctx, h)
	return view.Page{view.Chart(chart)}, err
}
