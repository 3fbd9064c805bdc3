package frame

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
)

// Underlying gives a value of a cell's own type, such as type Size int, as plain Go.
func Underlying(value any) any {
	if named, ok := value.(interface{ Underlying() any }); ok {
		return named.Underlying()
	}
	return value
}

// CellOf converts a Go value, and refuses one that a table cannot hold exactly.
func CellOf(value any) (Cell, error) {
	value = Underlying(value)
	v := reflect.ValueOf(value)
	switch curve, isCurve := value.(column.Curve); {
	case value == nil || isCurve && v.Kind() == reflect.Pointer && v.IsNil():
		return Cell{}, errors.New("the value is nil")
	case isCurve:
		return Cell{Kind: CurveKind, Number: curve.Outline().AUC, Curve: curve}, nil
	case v.CanFloat():
		return Cell{Number: v.Float()}, nil
	case v.CanInt() && v.Int() >= -column.LargestExact && v.Int() <= column.LargestExact:
		return Cell{Number: float64(v.Int())}, nil
	case v.CanUint() && v.Uint() <= column.LargestExact:
		return Cell{Number: float64(v.Uint())}, nil
	case v.CanInt() || v.CanUint():
		return Cell{}, fmt.Errorf("%d is too large for a table to hold exactly; store it as text, with fmt.Sprint",
			value)
	case v.Kind() == reflect.String:
		return Cell{Kind: TextKind, Text: v.String()}, nil
	case v.Kind() == reflect.Bool:
		return Cell{Kind: BoolKind, Number: column.Indicator(v.Bool())}, nil
	}
	return Cell{}, fmt.Errorf("a table holds numbers, strings, booleans and ROC curves, not a %T", value)
}

// A Builder fills a column in any order. Rows that are never set are missing.
// Numbers, booleans and text in one column all become text, whatever the order.
type Builder struct {
	column Column
	rows   int
	kinds  []uint8 // for each row, 1 more than its Kind, or 0 while it is unset
	seen   [CurveKind + 1]bool
}

// NewBuilder starts a column with the given number of rows.
func NewBuilder(name string, rows int) *Builder {
	return &Builder{column: Numbers(name, column.Absent(rows)), rows: rows, kinds: make([]uint8, rows)}
}

// Set gives a row its value.
func (b *Builder) Set(row int, cell Cell) {
	c := &b.column
	b.kinds[row], b.seen[cell.Kind] = uint8(cell.Kind)+1, true
	c.Numbers[row] = cell.Number
	switch cell.Kind {
	case TextKind:
		if c.Text == nil {
			c.Text = make([]string, b.rows)
		}
		c.Text[row] = cell.Text
	case CurveKind:
		if c.Curves == nil {
			c.Curves = make([]column.Curve, b.rows)
		}
		c.Curves[row] = cell.Curve
	default:
	}
}

// Get returns a row's value, if it was set.
func (b *Builder) Get(row int) (cell Cell, ok bool) {
	if b.kinds[row] == 0 {
		return Cell{}, false
	}
	cell = Cell{Kind: Kind(b.kinds[row] - 1), Number: b.column.Numbers[row]}
	switch cell.Kind {
	case TextKind:
		cell.Text = b.column.Text[row]
	case CurveKind:
		cell.Curve = b.column.Curves[row]
	default:
	}
	return cell, true
}

// Column ends the building.
func (b *Builder) Column() (Column, error) {
	c := b.column
	kinds := column.RowsMarked(b.seen[:], true)
	switch {
	case len(kinds) == 0:
		return c, nil
	case len(kinds) == 1 && !b.seen[TextKind]:
		c.Kind = Kind(kinds[0])
		return c, nil
	case b.seen[CurveKind]:
		return Column{}, fmt.Errorf("column %q mixes ROC curves with %v", c.Name, Kind(kinds[0]))
	}
	if c.Text == nil {
		c.Text = make([]string, b.rows)
	}
	for row := range b.kinds {
		cell, ok := b.Get(row)
		if ok {
			c.Text[row] = cell.String()
		}
		if cell.Kind != NumberKind {
			c.Numbers[row] = math.NaN()
		}
	}
	if c.Kind = TextKind; !b.seen[NumberKind] {
		c.Numbers = nil
	}
	return c, nil
}

// FromRows makes a table with a column for every name in the rows, in
// alphabetical order. A row that lacks a name has a missing value there.
func FromRows(rows ...Row) (*Frame, error) {
	builders := map[string]*Builder{}
	var shape []*Builder // the last row's columns, which the next one most often has too
	for i, row := range rows {
		lacks := func(b *Builder) bool { _, has := row[b.column.Name]; return !has }
		if len(row) != len(shape) || slices.ContainsFunc(shape, lacks) {
			shape = shape[:0]
			for _, name := range slices.Sorted(maps.Keys(row)) {
				if builders[name] == nil {
					builders[name] = NewBuilder(name, len(rows))
				}
				shape = append(shape, builders[name])
			}
		}
		for _, b := range shape {
			if value := row[b.column.Name]; value != nil {
				cell, err := CellOf(value)
				if err != nil {
					return nil, fmt.Errorf("row %d, column %q: %w", i+1, b.column.Name, err)
				}
				b.Set(i, cell)
			}
		}
	}
	columns, err := Finish(builders)
	if err != nil {
		return nil, err
	}
	return New(columns...)
}

// Finish returns the builders' columns in alphabetical order.
func Finish(builders map[string]*Builder) ([]Column, error) {
	var columns []Column
	for _, name := range slices.Sorted(maps.Keys(builders)) {
		c, err := builders[name].Column()
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}
