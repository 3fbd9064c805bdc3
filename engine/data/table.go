package data

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table returns the dataset's columns as a table: the case, the kept columns, the features
// and the truth. Text stands in for its indicators. Rows keep their identity and columns
// their roles, so the table's Dataset needs no options to give the dataset back.
//
//	t := example("wdbc").Table()
//	t.With("ratio", func(r Row) any { return r.Float("mean area") / r.Float("mean radius") }).Dataset()
func (d *Dataset) Table() (*frame.Frame, error) {
	if d == nil || d.Len() == 0 {
		return nil, errors.New("the dataset is empty")
	}
	table, err := frame.New(d.withRoles()...)
	if err != nil {
		return nil, err
	}
	origin := d.table.Origin()
	origin.Lineages = []any{d.lineage}
	return table.WithOrigin(origin), nil
}

// withRoles lists the columns of Table.
func (d *Dataset) withRoles() []Column {
	var columns, categories []Column
	indicated := make([]bool, len(d.names))
	for _, c := range d.kept() {
		if c.Role != column.Truth && c.Role != column.Case {
			c.Role = column.Kept
		}
		for j, name := range d.names {
			if strings.Contains(name, "=") && (Category{Column: c.Name}).owns(name) {
				indicated[j], c.Role = true, column.Category
			}
		}
		if c.Role == column.Category {
			c.Impute = d.impute
			categories = append(categories, c)
		} else {
			columns = append(columns, c)
		}
	}
	columns = append(columns, categories...)
	for j, name := range d.names {
		if !indicated[j] {
			feature := Column{Name: name, Numbers: d.features[j], Role: column.Feature, Impute: d.impute}
			columns = append(columns, feature)
		}
	}
	if d.cases != nil {
		rest, cases := takeRole(columns, Column{Name: "case", Text: d.cases, Role: column.Case})
		columns = append([]Column{cases}, rest...)
	}
	if !IsUnlabelled(d.classes) {
		rest, truth := takeRole(columns, classColumn("truth", d.classes, d.truth))
		truth.Order = d.classes
		columns = append(rest, truth)
	}
	return columns
}

// takeRole removes and returns the kept column that holds the wanted values, in that
// column's role. If there is none, it returns the wanted column under an unused name.
func takeRole(columns []Column, wanted Column) (rest []Column, taken Column) {
	for j := range columns {
		c := &columns[j]
		if c.Role != wanted.Role && (c.Role != column.Kept || wanted.Role != column.Case) {
			continue
		}
		if sameLabels(c, &wanted) {
			taken = *c
			taken.Role = wanted.Role
			return slices.Delete(columns, j, j+1), taken
		}
		c.Role = column.Kept
	}
	wanted.Name = column.Unused(wanted.Name, column.Names(columns))
	return columns, wanted
}

func sameLabels(a, b *Column) bool {
	if a.HasText() && b.HasText() && slices.Equal(column.Texts(a), column.Texts(b)) {
		return true
	}
	for _, row := range column.Group(a.Len(), *a, *b).First {
		if x, y := a.Exact(row), b.Exact(row); x != y && column.LabelKey(x) != column.LabelKey(y) {
			return false
		}
	}
	return true
}

// classColumn holds each row's class by name, as a number if all the names are numbers.
func classColumn(name string, classes []string, truth []int) Column {
	c := Column{Name: name, Role: column.Truth, Order: classes}
	numbers := make([]float64, len(classes))
	for k, class := range classes {
		var err error
		if numbers[k], err = strconv.ParseFloat(class, 64); err != nil || column.Spell(numbers[k]) != class {
			c.Kind, c.Text = column.TextKind, gather(classes, truth)
			return c
		}
	}
	c.Numbers = gather(numbers, truth)
	return c
}

// Place gives parts the identity of a table's rows, and what the datasets behind it knew of leakage.
func (p *Parts) Place(o frame.Origin) {
	p.Source, p.Sources = o.Source, o.Sources
	p.Row = o.Row
	for k, held := range o.Lineages {
		lineage, _ := held.(Lineage)
		if k == 0 {
			p.Lineage = lineage
			continue
		}
		p.Lineage.origin = nil // the rows no longer come from one table
		p.Lineage.chosenWith = p.Lineage.chosenWith.Join(lineage.chosenWith)
		p.Lineage.heldOut = p.Lineage.heldOut || lineage.heldOut
	}
}

// Head returns the first n rows as a table, or all if there are fewer.
//
//	example("wdbc").Select("mean radius", "mean texture").Head(3)
func (d *Dataset) Head(n int) (*frame.Frame, error) {
	table, err := d.Table()
	if err != nil {
		return nil, err
	}
	return table.Head(n), nil
}

// Describe returns a row for each column, or each named one, as a table's Describe does, and adds its role.
//
//	example("wdbc").Describe("worst*")
func (d *Dataset) Describe(names ...string) (*frame.Frame, error) {
	table, err := d.Table()
	if err == nil && names != nil {
		table, err = table.Select(names...)
	}
	if err != nil {
		return nil, err
	}
	words := map[column.Role]string{
		column.Truth: "truth", column.Case: "case", column.Kept: "kept",
		column.Feature: "feature", column.Category: "category",
	}
	var roles []string
	for _, c := range table.Columns() {
		roles = append(roles, words[c.Role])
	}
	described, err := table.Describe()
	if err != nil {
		return nil, err
	}
	return frame.New(slices.Insert(slices.Clone(described.Columns()), 1, frame.Text("role", roles))...)
}
