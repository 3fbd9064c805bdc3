package stdlib

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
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
	columns := f.Columns()
	if len(columns) == 0 {
		return view.Page{view.Text("an empty table")}, nil
	}
	shown := columns[:min(len(columns), shownColumns)]
	rows := f.Len()
	if rows > shownRows {
		rows = headRows
	}
	table := tableOf(shown, rows, f.Len())
	title, notes := f.Caption()
	page := view.Page{view.Heading(title), table}
	if len(shown) < len(columns) {
		page = append(page, view.Note(fmt.Sprintf("%d of %d columns are shown; "+
			"Describe lists them, and Select chooses some.",
			len(shown), len(columns))))
	}
	return append(page, firstNotes(notes)...), nil
}

// firstRows shows the start of a table.
func firstRows(f *frame.Frame, rows int) view.Table {
	return tableOf(f.Columns(), min(rows, f.Len()), f.Len())
}

// tableOf shows the first rows of columns that have total rows.
func tableOf(columns []frame.Column, rows, total int) view.Table {
	table := view.Table{Header: column.Names(columns), MaxRows: shownRows, Total: total}
	for row := range rows {
		cells := make([]view.Cell, len(columns))
		for j := range columns {
			cells[j] = cellOf(&columns[j], row)
		}
		table.Add(cells...)
	}
	return table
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

func cellOf(c *frame.Column, row int) view.Cell {
	switch {
	case c.Missing(row):
		return view.Label("")
	case c.Role == frame.Parameter && c.Kind == frame.NumberKind:
		return view.Value(c.Numbers[row])
	case c.Role == frame.Parameter || c.Role == frame.Identity:
		return view.Label(c.Level(row))
	case c.Kind == frame.CurveKind:
		return view.Label("AUC " + view.Number(c.Numbers[row]))
	case c.Kind == frame.BoolKind || c.Numbers == nil || math.IsNaN(c.Numbers[row]):
		return view.Label(c.Exact(row))
	case c.HasText() && (c.Kind == frame.NumberKind || column.NeedsSpelling(c.Exact(row))):
		return view.Label(c.Exact(row))
	case isPValue(c.Name) && c.Numbers[row] >= 0 && c.Numbers[row] <= 1:
		return view.PValue(c.Numbers[row])
	}
	return view.Value(c.Numbers[row])
}

// isPValue knows a column of p-values by its name, such as "p", "p, two-sided" or "adjusted p".
func isPValue(name string) bool {
	return name == "p" || strings.HasPrefix(name, "p, ") || strings.HasSuffix(name, " p")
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
