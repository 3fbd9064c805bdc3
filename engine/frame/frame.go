// Package frame holds tables of results: typed columns that can be filtered,
// grouped, summarised, plotted and saved.
package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A Frame is a table of results, with columns of numbers, text, booleans and
// ROC curves. It never changes: its methods return new tables.
//
//cadxlab:type Frame
type Frame struct {
	columns []Column
	title   string
	notes   []string
	seeds   []float64 // nil unless rows may share a seed; it outlasts its column
}

// New returns a table of the columns, which the caller must not change afterwards.
func New(columns ...Column) (*Frame, error) {
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[c.Name] {
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		}
		seen[c.Name] = true
		if first := columns[0]; c.Len() != first.Len() {
			return nil, fmt.Errorf("column %q has %d values, but %q has %d", c.Name, c.Len(), first.Name, first.Len())
		}
	}
	return &Frame{columns: columns}, nil
}

// ColumnsOf returns a table's columns without copying them. They are read-only.
func ColumnsOf(f *Frame) []Column {
	if f == nil {
		return nil
	}
	return f.columns
}

// CaptionOf returns what Titled and Noted added to a table.
func CaptionOf(f *Frame) (title string, notes []string) { return f.title, f.notes }

// Clustered returns a table whose standard errors allow for rows that share a seed.
func Clustered(f *Frame, seeds []float64) *Frame { return &Frame{f.columns, f.title, f.notes, seeds} }

// Titled returns the table with a title, which is shown above it.
func (f *Frame) Titled(title string) *Frame { return &Frame{f.columns, title, f.notes, f.seeds} }

// Noted returns the table with more notes, which are shown below it.
func (f *Frame) Noted(notes ...string) *Frame {
	return &Frame{f.columns, f.title, slices.Concat(f.notes, notes), f.seeds}
}

// Len returns the number of rows.
func (f *Frame) Len() int {
	if len(ColumnsOf(f)) == 0 {
		return 0
	}
	return f.columns[0].Len()
}

// Names returns the columns' names.
func (f *Frame) Names() []string {
	return convert(ColumnsOf(f), func(c Column) string { return c.Name })
}

// Column returns a column of numbers. Booleans read as 0 and 1, curves as their
// areas, and a missing value as NaN.
func (f *Frame) Column(name string) ([]float64, error) {
	c, err := f.numeric(name)
	if err != nil {
		return nil, err
	}
	return slices.Clone(c.Numbers), nil
}

// Text returns any column as text, with every digit of its numbers.
func (f *Frame) Text(name string) ([]string, error) {
	c, err := f.column(name)
	if err != nil {
		return nil, err
	}
	return convert(sequence(f.Len()), c.Exact), nil
}

// Curves returns a column of ROC curves.
func (f *Frame) Curves(name string) ([]*roc.Curve, error) {
	c, err := f.column(name)
	if err != nil {
		return nil, err
	}
	if c.Kind != CurveKind {
		return nil, fmt.Errorf("column %q holds %v, not ROC curves", c.Name, c.Kind)
	}
	return slices.Clone(c.Curves), nil
}

// Row returns a row, counting from 0. Its numbers are float64.
func (f *Frame) Row(i int) (Row, error) {
	if i < 0 || i >= f.Len() {
		return nil, fmt.Errorf("there is no row %d; the table has %d, counted from 0", i, f.Len())
	}
	row := Row{}
	for _, c := range f.columns {
		row[c.Name] = c.Value(i)
	}
	return row, nil
}

// Select returns the named columns, in that order.
func (f *Frame) Select(names ...string) (*Frame, error) {
	if len(names) == 0 {
		return nil, errors.New("name at least one column")
	}
	columns, err := f.find(names)
	if err != nil {
		return nil, err
	}
	return f.derive(columns)
}

// Rename returns the table with one column renamed.
func (f *Frame) Rename(name, to string) (*Frame, error) {
	j, err := data.Find("column", name, f.Names())
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(f.columns)
	columns[j].Name = to
	return f.derive(columns)
}

// With returns the table with one more column of numbers.
func (f *Frame) With(name string, values []float64) (*Frame, error) {
	return f.derive(append(slices.Clone(f.columns), Numbers(name, slices.Clone(values))))
}

func (f *Frame) derive(columns []Column) (*Frame, error) {
	derived, err := New(columns...)
	if err == nil {
		derived.title, derived.notes, derived.seeds = f.title, f.notes, f.seeds
	}
	return derived, err
}

func (f *Frame) column(name string) (*Column, error) {
	j, err := data.Find("column", name, f.Names())
	if err != nil {
		return nil, err
	}
	return &f.columns[j], nil
}

func (f *Frame) numeric(name string) (*Column, error) {
	c, err := f.column(name)
	if err == nil && c.Kind == TextKind {
		return nil, fmt.Errorf("column %q holds text, not numbers; read it with Text", c.Name)
	}
	return c, err
}

func (f *Frame) find(names []string) ([]Column, error) {
	columns := make([]Column, len(names))
	for j, name := range names {
		c, err := f.column(name)
		if err != nil {
			return nil, err
		}
		columns[j] = *c
	}
	return columns, nil
}

// Unused returns name, or if a column has it already, name with underscores added.
func Unused(name string, taken []string) string {
	for slices.Contains(taken, name) {
		name += "_"
	}
	return name
}

func sequence(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}
