package frame

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// With returns the table with a new column, or with new values in one that it has.
// The values are a function of each Row, a slice with one value per row, or one value
// for all rows. The function returns a number, text or a boolean, or nil for a missing
// value. If it reads a missing value, its result is missing too, unless it has asked
// the row's Missing about that column. In Go it may return an error as well.
//
//	t := tabulate(Row{"patient": "A", "days": 400}, Row{"patient": "B", "days": 900})
//	t.With("early", func(r Row) any { return r.Float("days") < 730 }).With("site", "North")
func (f *Frame) With(name string, values any) (*Frame, error) {
	switch values := Underlying(values).(type) {
	case nil:
		return nil, errors.New("the values are nil; give a function of a Row, a slice or one value")
	case []float64:
		return f.withColumn(Numbers(name, slices.Clone(values)))
	case []string:
		return f.withColumn(Text(name, slices.Clone(values)))
	case func(Row) any:
		return f.withComputed(name, func(r Row) (any, error) { return values(r), nil })
	}
	v := reflect.ValueOf(Underlying(values))
	switch v.Kind() {
	case reflect.Func:
		function, err := rowFunction(v)
		if err != nil {
			return nil, err
		}
		return f.withComputed(name, function)
	case reflect.Slice:
		return f.withEach(name, v.Len(), func(row int) any { return v.Index(row).Interface() })
	case reflect.Pointer: // as a cell's function is, if its signature has one of the cell's own types
		if _, isCurve := values.(column.Curve); !isCurve {
			return nil, errors.New("give a slice, one value, or a function that is declared as func(r Row) any")
		}
	}
	return f.withEach(name, f.Len(), func(int) any { return values })
}

// rowFunction adapts a function of a Row with any type of result, and perhaps an error.
func rowFunction(v reflect.Value) (func(Row) (any, error), error) {
	t := v.Type()
	hasError := t.NumOut() == 2 && t.Out(1) == reflect.TypeFor[error]()
	if v.IsNil() || t.NumIn() != 1 || !reflect.TypeFor[Row]().AssignableTo(t.In(0)) || t.NumOut() != 1 && !hasError {
		return nil, errors.New("the function must take a Row and return one value, as func(r Row) any does")
	}
	return func(r Row) (value any, err error) {
		results := v.Call([]reflect.Value{reflect.ValueOf(r)})
		if hasError {
			err, _ = results[1].Interface().(error)
		}
		return results[0].Interface(), err
	}, nil
}

// set gives a row a Go value. Nil, NaN and "" leave it missing, whatever the column's kind.
func (b *Builder) set(row int, value any) error {
	if value == nil {
		return nil
	}
	cell, err := CellOf(value)
	if err == nil && !math.IsNaN(cell.Number) && (cell.Kind != TextKind || cell.Text != "") {
		b.Set(row, cell)
	}
	return err
}

func (f *Frame) withEach(name string, rows int, value func(row int) any) (*Frame, error) {
	b := NewBuilder(name, rows)
	for row := range rows {
		if err := b.set(row, value(row)); err != nil {
			return nil, fmt.Errorf("row %d: %w", row+1, err)
		}
	}
	c, err := b.Column()
	if err != nil {
		return nil, err
	}
	return f.withColumn(c)
}

func (f *Frame) withComputed(name string, function func(Row) (any, error)) (*Frame, error) {
	b := NewBuilder(name, f.Len())
	read, err := f.visit(func(r Row, row int) error {
		value, err := function(r)
		if err == nil {
			err = b.set(row, value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.place(row), err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c, err := b.Column()
	if err != nil {
		return nil, err
	}
	if read.undecided != nil {
		c = column.Blank(c, marksOf(read.undecided, f.Len()))
		f = f.Noted(fmt.Sprintf("Column %q is missing in %s.", name, f.explain(read)))
	}
	c.From = f.sourcesOf(read.used...)
	return f.withColumn(c)
}

func marksOf(rows []int, n int) []bool {
	marked := make([]bool, n)
	for _, row := range rows {
		marked[row] = true
	}
	return marked
}

// explain describes the rows for which a function lacked a value.
func (f *Frame) explain(read outcome) string {
	return fmt.Sprintf("%s for which the function read a missing value (first in %s, column %q); "+
		"to decide such rows yourself, test r.Missing(%[3]q) in the function",
		suggest.Counted(len(read.undecided), "row"), f.place(read.undecided[0]), read.lacking)
}

// sourcesOf lists some columns, and all that they were computed from.
func (f *Frame) sourcesOf(names ...string) []string {
	sources := slices.Clone(names)
	for j := range f.columns {
		if slices.Contains(names, f.columns[j].Name) {
			sources = append(sources, f.columns[j].From...)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// withColumn adds a column, or puts it in the place of the one with its name.
func (f *Frame) withColumn(c Column) (*Frame, error) {
	if f == nil {
		return nil, errors.New("the table is nil")
	}
	if c.Name == "" {
		return nil, errors.New("the column's name is empty")
	}
	if len(f.columns) > 0 && c.Len() != f.Len() {
		return nil, fmt.Errorf("column %q has %d values, but the table has %d rows", c.Name, c.Len(), f.Len())
	}
	columns := slices.Clone(f.columns)
	j := slices.Index(f.Names(), c.Name)
	if j < 0 {
		if alike := column.Named(c.Name, f.Names()); len(alike) == 1 &&
			slices.Contains(c.From, columns[alike[0]].Name) {
			j = alike[0] // read and written under one loose spelling
		}
	}
	if j < 0 {
		return f.derive(append(columns, c))
	}
	old := &columns[j]
	c.From = slices.DeleteFunc(c.From, func(name string) bool { return name == old.Name })
	if c.Leading = old.Leading; old.Role != column.Feature && old.Role != column.Category {
		c.Role = old.Role
	}
	columns[j] = c
	return f.derive(columns)
}

// A Condition says whether to keep a row.
type Condition func(r Row) (bool, error)

// Filter returns the rows for which a function is true. A row in which it reads a missing
// value is left out, with a note, unless it has asked the row's Missing about that column.
//
//	t := tabulate(Row{"age": 44, "size": 12.5}, Row{"age": 67, "size": 8})
//	t.Filter(func(r Row) bool { return r.Float("age") >= 50 && r.Float("size") < 20 })
func (f *Frame) Filter(keep Condition) (*Frame, error) {
	rows, notes, err := f.RowsWhere(keep)
	if err != nil {
		return nil, err
	}
	return f.Take(rows).Noted(notes...), nil
}

// RowsWhere returns the positions of the rows that Filter keeps, and its notes.
//
//cadxlab:hide
func (f *Frame) RowsWhere(keep Condition) (rows []int, notes []string, err error) {
	if f == nil || keep == nil {
		return nil, nil, errors.New("the table or the function is nil")
	}
	marked := make([]bool, f.Len())
	read, err := f.visit(func(r Row, row int) (err error) {
		if marked[row], err = keep(r); err != nil {
			return fmt.Errorf("%s: %w", f.place(row), err)
		}
		return nil
	})
	for _, row := range read.undecided {
		marked[row] = false
	}
	if read.undecided != nil {
		notes = []string{fmt.Sprintf("Filter left out %s.", f.explain(read))}
	}
	return column.RowsMarked(marked, true), notes, err
}

// Cut returns the table with a new column that puts another's numbers into bands.
// Each edge starts a band. The bands keep their order in Sort, plots and datasets.
//
//	tabulate(Row{"age": 44}, Row{"age": 50}, Row{"age": 81}).Cut("age group", "age", 50, 70)
func (f *Frame) Cut(name, numbers string, edges ...float64) (*Frame, error) {
	c, err := f.numeric(numbers)
	if err != nil {
		return nil, fmt.Errorf(`%w (the new name comes first, as in Cut("age group", "age", 50, 70))`, err)
	}
	if len(edges) == 0 {
		return nil, errors.New("give at least one edge after the column's name")
	}
	bands := []string{"under " + column.Spell(edges[0])}
	for k, edge := range edges {
		if math.IsNaN(edge) || k > 0 && edge <= edges[k-1] {
			return nil, fmt.Errorf("the edges are %v, but each must be greater than the one before", edges)
		}
		if k+1 < len(edges) {
			bands = append(bands, column.Spell(edge)+" to under "+column.Spell(edges[k+1]))
		}
	}
	bands = append(bands, column.Spell(edges[len(edges)-1])+" or more")
	banded := Text(name, convert(c.Numbers, func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return bands[sort.Search(len(edges), func(k int) bool { return edges[k] > x })]
	}))
	banded.Order, banded.From = bands, f.sourcesOf(c.Name)
	return f.withColumn(banded)
}
