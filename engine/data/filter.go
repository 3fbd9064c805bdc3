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
	chosen.table = *chosen.table.Noted(notes...)
	return chosen.withoutEmptyClasses(), nil
}

// withoutEmptyClasses numbers the classes that have rows anew, in their order, unless fewer than two do.
func (d *Dataset) withoutEmptyClasses() *Dataset {
	var left, emptied []string
	numbers := make([]int, len(d.classes))
	for class, count := range d.Counts() {
		if numbers[class] = len(left); count > 0 {
			left = append(left, d.classes[class])
		} else {
			emptied = append(emptied, d.classes[class])
		}
	}
	if emptied == nil || len(left) < 2 {
		return d
	}
	note := fmt.Sprintf("No row of %s is left, so the classes are now %s.",
		suggest.Listed(emptied), suggest.Listed(left))
	fewer := d.renumbered(left, numbers)
	fewer.table = *d.table.Noted(note)
	return fewer
}

// renumbered returns d with other classes, in which class k has become numbers[k].
func (d *Dataset) renumbered(classes []string, numbers []int) *Dataset {
	changed := *d
	changed.classes, changed.truth = classes, gather(numbers, d.truth)
	return &changed
}

// Subset returns the given rows, which keep their identity.
//
//cadxlab:hide
func (d *Dataset) Subset(rows []int) *Dataset {
	table := d.table.Take(rows)
	if whole := d.table.Origin(); whole.Sources != nil {
		// The parts of a dataset share its Source, even one whose rows all came from one of its files.
		origin := table.Origin()
		origin.Source, origin.Sources = whole.Source, gather(whole.Sources, rows)
		table = table.WithOrigin(origin)
	}
	subset := d.over(table)
	subset.truth, subset.cases = gather(d.truth, rows), gather(d.cases, rows)
	return subset
}

// WithClassesOf undoes the renumbering that follows when a class is emptied: if d's classes are
// some of the trained ones, in their order, it returns d with the trained numbers. Otherwise it returns d.
//
//cadxlab:hide
func (d *Dataset) WithClassesOf(trained []string) *Dataset {
	if len(d.classes) >= len(trained) {
		return d
	}
	numbers := make([]int, len(d.classes))
	for k, name := range d.classes {
		number, err := Find("class", name, trained)
		if err != nil || k > 0 && number <= numbers[k-1] {
			return d
		}
		numbers[k] = number
	}
	return d.renumbered(slices.Clone(trained), numbers)
}
