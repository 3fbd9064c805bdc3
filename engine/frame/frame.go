// Package frame holds tables: typed columns that can be filtered, joined,
// reshaped, grouped, summarised, plotted and saved.
//
// A table comes from a file (package table), from a study, from a dataset or from
// [New]. It never changes: each method returns a new table, which shares the columns that it
// leaves alone. [Frame.Join] and [Concat] combine tables, [Frame.With] computes a column,
// [Frame.Stack] and [Frame.Unstack] change between wide and long, and [Frame.GroupBy] summarises.
//
// No row is lost or multiplied silently. A method either refuses, and names the option that says
// what to do, or adds to the table's [Frame.Notes].
//
// Every row remembers its [Origin] through all that is done to the table, so
// datasets that were prepared in different ways are still known to hold the same rows.
package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
)

// A Frame is a table, with columns of numbers, text, booleans and ROC curves. It
// never changes: its methods return new tables. Names match in any letter case, with
// any of space, "_", "-" and "." between words. Where a method takes several names,
// one may be a pattern such as "reader*".
//
//cadxlab:type Frame
type Frame struct {
	columns []Column
	title   string
	notes   []string
	seeds   []float64 // nil unless rows may share a seed; it outlasts its column
	origin  origin
}

// New returns a table of the columns, whose values the caller must not change afterwards.
func New(columns ...Column) (*Frame, error) {
	columns = slices.Clone(columns)
	seen := map[string]bool{}
	for j := range columns {
		c, first := &columns[j], &columns[0]
		if seen[c.Name] {
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		}
		seen[c.Name] = true
		if c.Len() != first.Len() {
			return nil, fmt.Errorf("column %q has %d values, but %q has %d", c.Name, c.Len(), first.Name, first.Len())
		}
		if c.IsText() {
			c.Kind = TextKind
		}
	}
	return &Frame{columns: columns, origin: origin{built: columns}}, nil
}

// Columns returns a table's columns without copying them. They are read-only.
//
//cadxlab:hide
func (f *Frame) Columns() []Column {
	if f == nil {
		return nil
	}
	return f.columns
}

// WithColumns returns the same rows with other columns, which it neither checks nor copies.
//
//cadxlab:hide
func (f *Frame) WithColumns(columns []Column) *Frame {
	changed := *f
	changed.columns = columns
	return &changed
}

// Caption returns what Titled and Noted added to a table.
//
//cadxlab:hide
func (f *Frame) Caption() (title string, notes []string) { return f.title, f.notes }

// Clustered returns a table whose standard errors allow for rows that share a seed.
//
//cadxlab:hide
func (f *Frame) Clustered(seeds []float64) *Frame {
	clustered := *f
	clustered.seeds = seeds
	return &clustered
}

// Titled returns the table with a title, which is shown above it.
func (f *Frame) Titled(title string) *Frame {
	titled := *f
	titled.title = title
	return &titled
}

// Noted returns the table with more notes, which are shown below it.
func (f *Frame) Noted(notes ...string) *Frame {
	noted := *f
	noted.notes = slices.Clone(f.notes)
	for _, note := range notes {
		if !slices.Contains(noted.notes, note) {
			noted.notes = append(noted.notes, note)
		}
	}
	return &noted
}

// Notes returns the table's notes, such as what its reader decided and what a join left out.
func (f *Frame) Notes() []string { return slices.Clone(f.notes) }

// Len returns the number of rows.
func (f *Frame) Len() int {
	if len(f.Columns()) == 0 {
		return 0
	}
	return f.columns[0].Len()
}

// Names returns the columns' names.
func (f *Frame) Names() []string { return column.Names(f.Columns()) }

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
	return slices.Clone(column.Texts(c)), nil
}

// Row returns a row, counting from 0. Its numbers are float64.
func (f *Frame) Row(i int) (Row, error) {
	if i < 0 || i >= f.Len() {
		return nil, fmt.Errorf("there is no row %d; the table has %d, counted from 0", i, f.Len())
	}
	row := Row{}
	f.fill(row, i)
	return row, nil
}

func (f *Frame) fill(row Row, i int) {
	for j := range f.columns {
		row[f.columns[j].Name] = f.columns[j].Value(i)
	}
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
	for k := range columns {
		if at := slices.Index(names, columns[k].Name); at >= 0 {
			columns[k].Name = names[at] // a selection knows its names by their address
		}
	}
	return f.derive(columns)
}

// Drop returns the table without the named columns.
func (f *Frame) Drop(names ...string) (*Frame, error) {
	dropped, err := column.MatchAll("column", names, f.Names())
	if err != nil {
		return nil, err
	}
	if len(dropped) == len(f.Columns()) {
		return nil, errors.New("no column would be left")
	}
	return f.derive(f.columnsBut(dropped...))
}

// Rename returns the table with one column renamed.
func (f *Frame) Rename(name, to string) (*Frame, error) {
	j, err := column.FindName("column", name, f.Names())
	if err != nil {
		return nil, err
	}
	if to == "" {
		return nil, errors.New("the new name is empty")
	}
	columns := slices.Clone(f.columns)
	columns[j].Name, columns[j].Unnamed = to, false
	for k := range columns {
		if at := slices.Index(columns[k].From, f.columns[j].Name); at >= 0 {
			columns[k].From = slices.Clone(columns[k].From)
			columns[k].From[at] = to
		}
	}
	return f.derive(columns)
}

// derive returns the same rows with other columns.
func (f *Frame) derive(columns []Column) (*Frame, error) {
	checked, err := New(columns...)
	if err != nil || len(f.columns) == 0 {
		return checked, err
	}
	return f.WithColumns(checked.columns), nil
}

// Find returns the named column without copying it. It is read-only.
//
//cadxlab:hide
func (f *Frame) Find(name string) (*Column, error) { return f.column(name) }

func (f *Frame) column(name string) (*Column, error) {
	j, err := column.FindName("column", name, f.Names())
	if err != nil {
		return nil, err
	}
	return &f.columns[j], nil
}

func (f *Frame) numeric(name string) (*Column, error) {
	c, err := f.column(name)
	if err != nil {
		return nil, err
	}
	numbers := column.Retype(*c)
	if numbers.Kind != TextKind {
		return &numbers, nil
	}
	for row, x := range c.Numbers {
		if !math.IsNaN(x) || c.Missing(row) {
			continue
		}
		cell, remedy := c.Exact(row), "correct it"
		if strings.Contains(cell, ",") && strings.Trim(cell, "0123456789+-., '") == "" {
			remedy = `say which mark is decimal in loadTable's Layout, with Decimal: "." or ","`
		}
		return nil, fmt.Errorf("column %q holds text, not only numbers: %s has %q; %s, "+
			"leave it out with Except(%[1]q, %[3]q), or read the column with Text", c.Name, f.place(row), cell, remedy)
	}
	return nil, fmt.Errorf("column %q holds text, not numbers; read it with Text", c.Name)
}

// find returns the columns that names or patterns stand for.
func (f *Frame) find(names []string) ([]Column, error) {
	var columns []Column
	for _, name := range names {
		found, err := column.Match("column", name, f.Names())
		if err != nil {
			return nil, err
		}
		for _, j := range found {
			isListed := slices.ContainsFunc(columns, func(c Column) bool { return c.Name == f.columns[j].Name })
			if !isListed || !column.IsPattern(name, f.Names()) {
				columns = append(columns, f.columns[j])
			}
		}
	}
	return columns, nil
}

// matchOrAll is find, but no name stands for every column.
func (f *Frame) matchOrAll(names []string) ([]Column, error) {
	if len(names) == 0 {
		return f.Columns(), nil
	}
	return f.find(names)
}

func (f *Frame) columnsBut(positions ...int) (columns []Column) {
	for j, c := range f.columns {
		if !slices.Contains(positions, j) {
			columns = append(columns, c)
		}
	}
	return columns
}
