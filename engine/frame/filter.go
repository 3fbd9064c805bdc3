package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Where returns the rows whose column holds one of the values. A value that no
// row holds is an error, except true and false.
//
//	tabulate(Row{"n": 160, "mse": 0.07}, Row{"n": 1000, "mse": 0.01}).Where("n", 160)
func (f *Frame) Where(column string, values ...any) (*Frame, error) {
	return f.filter(column, values, true)
}

// Except returns the rows whose column holds none of the values.
func (f *Frame) Except(column string, values ...any) (*Frame, error) {
	return f.filter(column, values, false)
}

// Between returns the rows whose column is at least low and at most high.
func (f *Frame) Between(column string, low, high float64) (*Frame, error) {
	c, err := f.numeric(column)
	if err != nil {
		return nil, err
	}
	return f.keep(func(row int) bool { return c.Numbers[row] >= low && c.Numbers[row] <= high }), nil
}

// Complete returns the rows with no missing value in the named columns, or in any column.
func (f *Frame) Complete(names ...string) (*Frame, error) {
	if len(names) == 0 {
		names = f.Names()
	}
	columns, err := f.find(names)
	if err != nil {
		return nil, err
	}
	return f.keep(func(row int) bool {
		return !slices.ContainsFunc(columns, func(c Column) bool { return c.Missing(row) })
	}), nil
}

// Head returns the first n rows, or all if there are fewer.
func (f *Frame) Head(n int) *Frame { return f.take(sequence(max(min(n, f.Len()), 0))) }

// Sort returns the rows in rising order of the named columns. Ties keep their order.
func (f *Frame) Sort(names ...string) (*Frame, error) {
	keys, err := f.find(names)
	if err != nil {
		return nil, err
	}
	rows := sequence(f.Len())
	slices.SortStableFunc(rows, func(i, j int) int {
		for k := range keys {
			if order := keys[k].compare(i, j); order != 0 {
				return order
			}
		}
		return 0
	})
	return f.take(rows), nil
}

// Reverse returns the rows from last to first.
func (f *Frame) Reverse() *Frame {
	rows := sequence(f.Len())
	slices.Reverse(rows)
	return f.take(rows)
}

func (f *Frame) filter(column string, values []any, keep bool) (*Frame, error) {
	c, err := f.column(column)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New("give at least one value after the column's name")
	}
	matched := make([]bool, f.Len())
	for _, value := range values {
		rows, err := c.holding(value)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			matched[row] = true
		}
	}
	return f.keep(func(row int) bool { return matched[row] == keep }), nil
}

// holding finds a value's rows. If no number equals it, those that differ only
// by rounding do, so that 0.3 finds the third of ten steps of 0.1.
func (c *Column) holding(value any) ([]int, error) {
	cell, err := CellOf(value)
	if err != nil {
		return nil, err
	}
	var rows []int
	if c.Kind == TextKind || cell.Kind != c.Kind {
		text := cell.String()
		rows = matching(c.Len(), func(row int) bool { return c.Exact(row) == text })
	} else if rows = matching(c.Len(), func(row int) bool { return c.Numbers[row] == cell.Number }); rows == nil {
		rows = matching(c.Len(), func(row int) bool { return math.Abs(c.Numbers[row]/cell.Number-1) < 2e-15 })
	}
	if rows == nil && (c.Kind != BoolKind || cell.Kind != BoolKind) {
		levels := convert(groupRows([]Column{*c}, c.Len()), func(rows []int) string { return c.Exact(rows[0]) })
		return nil, suggest.Unknown(fmt.Sprintf("value of %s:", c.Name), cell.String(), levels)
	}
	return rows, nil
}

func matching(n int, matches func(row int) bool) (rows []int) {
	for row := range n {
		if matches(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (f *Frame) keep(matches func(row int) bool) *Frame { return f.take(matching(f.Len(), matches)) }

func (f *Frame) take(rows []int) *Frame {
	return &Frame{convert(f.columns, func(c Column) Column { return c.take(rows) }), f.title, f.notes, at(f.seeds, rows)}
}
