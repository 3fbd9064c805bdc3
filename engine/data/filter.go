package data

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Where returns the rows whose column holds one of the values; "" is a missing value.
// Choosing by the truth column also drops the other classes, if two or more are left.
func (d *Dataset) Where(name string, values ...string) (*Dataset, error) {
	chosen, c, err := d.filter(name, values, true)
	if err == nil && c.Role == column.Truth {
		chosen = chosen.withoutEmptyClasses()
	}
	return chosen, err
}

// Except returns the rows whose column holds none of the values; "" is a missing value.
// A class that has no row left is dropped, if two or more remain.
func (d *Dataset) Except(name string, values ...string) (*Dataset, error) {
	chosen, _, err := d.filter(name, values, false)
	if err == nil && chosen.Len() < d.Len() {
		chosen = chosen.withoutEmptyClasses()
	}
	return chosen, err
}

func (d *Dataset) filter(name string, values []string, keep bool) (*Dataset, Column, error) {
	c, err := d.column(name)
	if err != nil {
		return nil, c, err
	}
	rows, err := rowsHolding(&c, values, keep)
	if err != nil {
		return nil, c, err
	}
	return d.Subset(rows), c, nil
}

// rowsHolding is column.Choose for values given as text. It is an error if no row is left.
func rowsHolding(c *Column, values []string, keep bool) ([]int, error) {
	cells := make([]column.Cell, len(values))
	for i, value := range values {
		cells[i] = column.Cell{Kind: column.TextKind, Text: value}
	}
	rows, err := column.Choose(c, cells, keep)
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("no row is left after choosing by %s", c.Name)
	}
	return rows, err
}

// Filter returns the rows for which a function is true, as a table's Filter does.
//
//	example("wdbc").Filter(func(r Row) bool { return r.Float("mean radius") < 15 })
func (d *Dataset) Filter(keep frame.Condition) (*Dataset, error) {
	table, err := d.Table()
	if err != nil {
		return nil, err
	}
	rows, notes, err := table.RowsWhere(keep)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the function is true for no row")
	}
	chosen := d.Subset(rows)
	chosen.parts.Notes = slices.Concat(d.parts.Notes, notes)
	return chosen.withoutEmptyClasses(), nil
}

// withoutEmptyClasses numbers the classes that have rows anew, in their order, unless fewer than two do.
func (d *Dataset) withoutEmptyClasses() *Dataset {
	p := d.parts
	var left, emptied []string
	numbers := make([]int, len(p.Classes))
	for class, count := range d.Counts() {
		if numbers[class] = len(left); count > 0 {
			left = append(left, p.Classes[class])
		} else {
			emptied = append(emptied, p.Classes[class])
		}
	}
	if emptied == nil || len(left) < 2 {
		return d
	}
	p.Classes, p.Truth = left, gather(numbers, p.Truth)
	note := fmt.Sprintf("No row of %s is left, so the classes are now %s.",
		suggest.Listed(emptied), suggest.Listed(left))
	p.Notes = append(slices.Clip(p.Notes), note)
	return &Dataset{p}
}

// Subset returns the given rows, which keep their identity.
//
//cadxlab:hide
func (d *Dataset) Subset(rows []int) *Dataset {
	p := d.parts
	p.Truth = gather(p.Truth, rows)
	p.Case = gather(p.Case, rows)
	p.Row = gather(p.Row, rows)
	p.Sources = gather(p.Sources, rows)
	p.Kept = column.TakeEach(p.Kept, rows)
	p.Features = slices.Clone(p.Features)
	for j, feature := range p.Features {
		p.Features[j] = gather(feature, rows)
	}
	return &Dataset{p}
}

// WithClassesOf undoes the renumbering that follows when a class is emptied: if d's classes are
// some of the trained ones, in their order, it returns d with the trained numbers. Otherwise it returns d.
//
//cadxlab:hide
func (d *Dataset) WithClassesOf(trained []string) *Dataset {
	p := d.parts
	if len(p.Classes) >= len(trained) {
		return d
	}
	numbers := make([]int, len(p.Classes))
	for k, name := range p.Classes {
		number, err := Find("class", name, trained)
		if err != nil || k > 0 && number <= numbers[k-1] {
			return d
		}
		numbers[k] = number
	}
	p.Classes, p.Truth = slices.Clone(trained), gather(numbers, p.Truth)
	return &Dataset{p}
}
