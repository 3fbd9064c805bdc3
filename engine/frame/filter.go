package frame

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Where returns the rows whose column holds one of the values. A value that no
// row holds is an error, except true, false and "", which stands for a missing value.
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
	columns, err := f.matchOrAll(names)
	if err != nil {
		return nil, err
	}
	return f.keep(func(row int) bool {
		for j := range columns {
			if columns[j].Missing(row) {
				return false
			}
		}
		return true
	}), nil
}

// Head returns the first n rows, or all if there are fewer.
func (f *Frame) Head(n int) *Frame { return f.Take(column.Sequence(max(min(n, f.Len()), 0))) }

// Sort returns the rows in rising order of the named columns, with missing values last. Ties keep their order.
func (f *Frame) Sort(names ...string) (*Frame, error) {
	keys, err := f.find(names)
	if err != nil {
		return nil, err
	}
	orders := convert(keys, func(key Column) func(i, j int) int { return column.Comparer(&key) })
	rows := column.Sequence(f.Len())
	slices.SortStableFunc(rows, func(i, j int) int {
		for k := range keys {
			if order := orders[k](i, j); order != 0 {
				return order
			}
		}
		return 0
	})
	return f.Take(rows), nil
}

// Reverse returns the rows from last to first.
func (f *Frame) Reverse() *Frame {
	rows := column.Sequence(f.Len())
	slices.Reverse(rows)
	return f.Take(rows)
}

func (f *Frame) filter(name string, values []any, keep bool) (*Frame, error) {
	c, err := f.column(name)
	if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(values))
	for i, value := range values {
		if cells[i], err = CellOf(value); err != nil {
			return nil, err
		}
	}
	rows, err := column.Choose(c, cells, keep)
	if err != nil {
		return nil, err
	}
	return f.Take(rows), nil
}

func (f *Frame) keep(matches func(row int) bool) *Frame {
	marked := make([]bool, f.Len())
	for row := range marked {
		marked[row] = matches(row)
	}
	return f.Take(column.RowsMarked(marked, true))
}

// Take returns the given rows, which keep their identity. It takes over the slice.
//
//cadxlab:hide
func (f *Frame) Take(rows []int) *Frame {
	taken := *f
	taken.keepRows(rows)
	return &taken
}

// keepRows changes a table that is not handed out yet. It leaves Take short enough to be inlined.
func (f *Frame) keepRows(rows []int) {
	f.columns = column.TakeEach(f.columns, rows)
	f.seeds = column.Gather(f.seeds, rows)
	f.origin = f.origin.take(rows)
}
