package frame

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// A Row is one line of a table, by column name. It holds numbers, strings,
// booleans and ROC curves.
//
//cadxlab:type Row
type Row map[string]any

// Float returns a column's number. A boolean is 0 or 1, and a missing value is NaN.
func (r Row) Float(name string) (float64, error) {
	cell, present, err := r.read(name)
	if !present {
		return math.NaN(), err
	}
	if cell.Kind != TextKind {
		return cell.Number, nil
	}
	x, err := strconv.ParseFloat(cell.Text, 64)
	if err != nil {
		return 0, fmt.Errorf("column %q holds %q, which is not a number; read it with String, "+
			"or list it in loadTable's MissingValues", name, cell.Text)
	}
	return x, nil
}

// Int returns a column's whole number. A missing value is 0.
func (r Row) Int(name string) (int, error) {
	x, err := r.Float(name)
	if err != nil || math.IsNaN(x) {
		return 0, err
	}
	if x != math.Trunc(x) || math.Abs(x) > column.LargestExact {
		return 0, fmt.Errorf("column %q holds %v, which is not a whole number; read it with Float", name, x)
	}
	return int(x), nil
}

// String is Text.
func (r Row) String(name string) (string, error) { return r.Text(name) }

// Text returns a column's value as text, as String does. A missing value is "".
func (r Row) Text(name string) (string, error) {
	cell, present, err := r.read(name)
	if !present {
		return "", err
	}
	return cell.String(), nil
}

// Bool returns whether a column holds true, yes or 1, and not false, no or 0. A missing value is false.
func (r Row) Bool(name string) (bool, error) {
	text, err := r.Text(name)
	switch spelling.Fold(text) {
	case "true", "yes", "y", "1":
		return true, nil
	case "false", "no", "n", "0", "":
		return false, err
	}
	return false, fmt.Errorf("column %q holds %q, which is neither true nor false; read it with String", name, text)
}

// Missing reports whether a column has no value. A function in With or Filter that
// asks this decides for itself what a missing value there means.
func (r Row) Missing(name string) (bool, error) {
	v := visitOf(r)
	key, err := r.key(name, v)
	if err != nil {
		return false, err
	}
	_, present, err := r.cell(key)
	if v != nil {
		v.used[key] = true
		v.tested = append(v.tested, key)
	}
	return !present, err
}

// read returns a column's value, and tells any visit that it was used.
func (r Row) read(name string) (cell Cell, present bool, err error) {
	v := visitOf(r)
	key, err := r.key(name, v)
	if err != nil {
		return Cell{}, false, err
	}
	cell, present, err = r.cell(key)
	if v != nil {
		if v.used[key] = true; !present {
			v.lacked = append(v.lacked, key)
		}
	}
	return cell, present, err
}

func (r Row) cell(key string) (cell Cell, present bool, err error) {
	switch value := r[key].(type) {
	case nil:
		return Cell{}, false, nil
	case float64:
		return Cell{Number: value}, !math.IsNaN(value), nil
	case string:
		return Cell{Kind: TextKind, Text: value}, value != "", nil
	default:
		cell, err = CellOf(value)
		return cell, err == nil, err
	}
}

// key returns the row's own spelling of a name.
func (r Row) key(name string, v *visit) (string, error) {
	if _, exact := r[name]; exact {
		return name, nil
	}
	if v != nil && v.keys[name] != "" {
		return v.keys[name], nil
	}
	known := slices.Sorted(maps.Keys(r))
	j, err := column.FindName("column", name, known)
	if err != nil {
		return "", err
	}
	if v != nil {
		v.keys[name] = known[j]
	}
	return known[j], nil
}

// A visit is one function's pass over a table's rows. It learns what the function reads.
type visit struct {
	frame  *Frame
	row    int
	keys   map[string]string    // each loosely spelt name's column
	orders map[string]dateOrder // of the columns that were read as dates
	used   map[string]bool      // the columns read in any row

	lacked, tested []string // in this row: the missing values that were read, and what Missing was asked
}

// visits holds each running visit by the address of its Row, which as a map has no room for it.
var visits sync.Map

func visitOf(r Row) *visit {
	found, _ := visits.Load(reflect.ValueOf(r).UnsafePointer())
	v, _ := found.(*visit)
	return v
}

// An outcome is what a function read in a table.
type outcome struct {
	used      []string // the columns, in the table's order
	undecided []int    // the rows in which it read a missing value that it had not tested for
	lacking   string   // the column of the first such value
}

// visit calls a function on each row in turn. The Row is reused.
func (f *Frame) visit(function func(r Row, row int) error) (o outcome, err error) {
	r := make(Row, len(f.Columns()))
	v := &visit{frame: f, keys: map[string]string{}, orders: map[string]dateOrder{}, used: map[string]bool{}}
	address := reflect.ValueOf(r).UnsafePointer()
	visits.Store(address, v)
	defer visits.Delete(address)
	for v.row = 0; v.row < f.Len(); v.row++ {
		if len(r) != len(f.columns) { // the function added to it
			clear(r)
		}
		f.fill(r, v.row)
		v.lacked, v.tested = v.lacked[:0], v.tested[:0]
		if err := function(r, v.row); err != nil {
			return o, err
		}
		untested := slices.IndexFunc(v.lacked, func(key string) bool { return !slices.Contains(v.tested, key) })
		if untested < 0 {
			continue
		}
		if o.undecided = append(o.undecided, v.row); o.lacking == "" {
			o.lacking = v.lacked[untested]
		}
	}
	o.used = slices.DeleteFunc(f.Names(), func(name string) bool { return !v.used[name] })
	return o, nil
}
