package froc

import (
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/table"
)

// A reader takes columns from a table. It keeps the first error, and gives
// nothing after it.
type reader struct {
	*table.Sheet
	path string
	err  error
}

// find returns the column that an option names or, if it is empty, the one with a
// usual name. Without such a column it returns -1, which is an error if option is not "".
func (r *reader) find(option, name string, usual ...string) int {
	if r.err != nil {
		return -1
	}
	column, err := r.Find(name, usual...)
	if r.err = err; err == nil && column < 0 && option != "" {
		r.err = fmt.Errorf("%s: no column is named %q; set %s to one of %q", r.path, usual[0], option, r.Names())
	}
	return column
}

func (r *reader) numbers(column int) (values []float64) {
	if r.err == nil && column >= 0 {
		values, r.err = r.Numbers(column)
	}
	return values
}

// filledNumbers is numbers for a column that may have no missing value.
func (r *reader) filledNumbers(column int) []float64 {
	values := r.numbers(column)
	r.refuseMissing(slices.IndexFunc(values, math.IsNaN), column)
	return values
}

// text reads a column that may have no missing value, by Sheet.Text or Sheet.Labels.
func (r *reader) text(column int, read func(int) ([]string, error)) (values []string) {
	if r.err == nil && column >= 0 {
		values, r.err = read(column)
	}
	r.refuseMissing(slices.Index(values, ""), column)
	return values
}

func (r *reader) refuseMissing(row, column int) {
	if r.err == nil && row >= 0 {
		r.err = r.CellError(row, column, "is missing; fill it in, or delete the row")
	}
}
