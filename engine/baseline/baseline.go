// Package baseline makes a paper's Table 1: who the patients were, overall and in each group.
//
// It counts patients as well as rows. A column that never differs between the rows of
// a case, such as age, describes the patient and counts each case once. Any other, such
// as a lesion's size, counts each row.
package baseline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
)

// Options are the options of describe.
//
//cadxlab:options Describe
type Options struct {
	By         string   // the column whose values are the groups; the class by default
	Columns    []string // to describe, in this order, with * for any text; all by default
	Categories []string // columns of numbers to count by value; those of up to 6 whole numbers always are
}

// A Description is a dataset's columns, summarised overall and in groups.
// Every slice of counts or summaries has one entry for each of Groups.
//
//cadxlab:type Description
type Description struct {
	By          string
	Groups      []string // "All", and then the values of By
	Rows, Cases []int
	Variables   []Variable
	Notes       []string
}

// A Variable is one column's summary. It has either Summaries or Levels.
type Variable struct {
	Name      string
	PerCase   bool  // it counts cases, and not rows
	Known     []int // how many have a value
	Missing   []int
	Summaries []Summary
	Levels    []Level
	// Difference is the largest standardised difference between two groups. Above
	// about 0.1, they are unlike. Unlike a p-value, it does not grow with their size.
	Difference float64
}

// A Summary describes some numbers. The quartiles interpolate, as R's do by default.
type Summary struct{ Mean, SD, Median, Q1, Q3 float64 }

// A Level counts one value of a column.
type Level struct {
	Value string
	Count []int
}

const (
	mostGroups = 50
	mostLevels = 30 // text with more different values is an ID or a remark
	mostCodes  = 6  // numbers with no more different whole values are codes
)

// Describe returns a paper's Table 1: the numbers of cases and rows, and each column's
// mean, median or counts, overall and by class or by another column. A column that
// never differs within a case counts each case once. Its plot shows the standardised
// differences between the groups.
//
//	describe(example("wdbc"), Describe{Columns: []string{"mean r*", "mean texture"}})
//
//cadxlab:verb describe
func Describe(d *data.Dataset, options Options) (*Description, error) {
	table, err := d.Table()
	if err != nil {
		return nil, err
	}
	columns := table.Columns()
	by, err := groupingColumn(columns, options.By)
	if err != nil {
		return nil, err
	}
	p := d.Parts()
	g, err := newGrouping(by, data.GroupCases(p.Case, p.Truth))
	if err != nil {
		return nil, err
	}
	chosen, err := column.MatchAll("column", options.Columns, table.Names())
	counted, errCategories := column.MatchAll("column", options.Categories, table.Names())
	if err = errors.Join(err, errCategories); err != nil {
		return nil, err
	}
	for j := range columns {
		if options.Columns == nil && columns[j].Role != column.Case && &columns[j] != by {
			chosen = append(chosen, j)
		}
	}
	description := g.description()
	for _, j := range chosen {
		description.add(g, &columns[j], slices.Contains(counted, j), options.Columns != nil)
	}
	return description, nil
}

// groupingColumn returns nil for a dataset with no classes, unless a column is named.
func groupingColumn(columns []column.Column, name string) (*column.Column, error) {
	j := slices.IndexFunc(columns, func(c column.Column) bool { return c.Role == column.Truth })
	if name != "" {
		var err error
		if j, err = column.FindName("column", name, column.Names(columns)); err != nil {
			return nil, err
		}
	}
	if j < 0 {
		return nil, nil
	}
	return &columns[j], nil
}

// A grouping lists the units of all the data, and then of each group.
type grouping struct {
	by     *column.Column
	names  []string
	cases  data.Cases
	rows   [][]int
	ofCase [][]int // one row for each case
}

func newGrouping(by *column.Column, cases data.Cases) (*grouping, error) {
	g := &grouping{by: by, names: []string{"All"}, cases: cases, rows: make([][]int, 1)}
	for i := range cases.Of {
		g.rows[0] = append(g.rows[0], i)
	}
	if by != nil {
		levels := column.SortedLevels(by)
		if len(levels.Names) > mostGroups {
			return nil, fmt.Errorf("column %q has %d different values, and the limit for By is %d; "+
				"make groups of them first",
				by.Name, len(levels.Names), mostGroups)
		}
		g.names = append(g.names, levels.Names...)
		if slices.Contains(levels.Of, -1) {
			g.names = append(g.names, "(missing)")
		}
		g.rows = append(g.rows, make([][]int, len(g.names)-1)...)
		for i, level := range levels.Of {
			group := int(level) + 1
			if level < 0 {
				group = len(g.names) - 1
			}
			g.rows[group] = append(g.rows[group], i)
		}
	}
	for group := range g.rows {
		g.ofCase = append(g.ofCase, g.firstRows(group))
	}
	return g, nil
}

// firstRows returns a row for each case of a group. By class, a case is in that of its highest row alone.
func (g *grouping) firstRows(group int) (rows []int) {
	counted := make([]bool, len(g.cases.Class))
	for _, i := range g.rows[group] {
		number := g.cases.Of[i]
		if group > 0 && g.by.Role == column.Truth && g.by.Order[g.cases.Class[number]] != g.names[group] {
			continue
		}
		if !counted[number] {
			counted[number] = true
			rows = append(rows, i)
		}
	}
	return rows
}

func (g *grouping) description() *Description {
	d := &Description{Groups: g.names}
	inGroups := 0
	for group := range g.names {
		d.Rows = append(d.Rows, len(g.rows[group]))
		d.Cases = append(d.Cases, len(g.ofCase[group]))
		inGroups += min(group, 1) * d.Cases[group]
	}
	if g.by == nil {
		return d
	}
	d.By = g.by.Name
	switch {
	case inGroups > d.Cases[0]:
		d.Notes = append(d.Notes, "A case with rows in several groups counts in each of them.")
	case g.by.Role == column.Truth && !g.constantWithinCases(g.by):
		d.Notes = append(d.Notes, "A case with rows of several classes counts as a case of the highest.")
	}
	return d
}

// constantWithinCases reports whether all the rows of each case hold the same value.
func (g *grouping) constantWithinCases(c *column.Column) bool {
	first := g.ofCase[0]
	differ := column.Comparer(c)
	for i, number := range g.cases.Of {
		if first[number] != i && differ(first[number], i) != 0 {
			return false
		}
	}
	return true
}

// add summarises a column. Text of very many values is left out, unless it was asked for.
func (d *Description) add(g *grouping, c *column.Column, asCategory, asked bool) {
	v, units := Variable{Name: c.Name}, g.rows
	v.PerCase = g.constantWithinCases(c)
	if v.PerCase {
		units = g.ofCase
	}
	for _, rows := range units {
		missing := 0
		for _, i := range rows {
			if c.Missing(i) {
				missing++
			}
		}
		v.Missing = append(v.Missing, missing)
		v.Known = append(v.Known, len(rows)-missing)
	}
	if asCategory || c.IsText() || c.Kind == column.BoolKind || column.IsOrdered(c) || holdsCodes(c.Numbers) {
		levels := column.SortedLevels(c)
		if len(levels.Names) > mostLevels && !asked && !asCategory {
			d.Notes = append(d.Notes, fmt.Sprintf("Left out %q, which has %d different values.", c.Name,
				len(levels.Names)))
			return
		}
		v.Levels = countLevels(levels, units)
	} else {
		for _, rows := range units {
			v.Summaries = append(v.Summaries, summarise(column.Gather(c.Numbers, rows)))
		}
	}
	v.Difference = v.largestDifference()
	d.Variables = append(d.Variables, v)
}

func holdsCodes(numbers []float64) bool {
	var codes []float64
	for _, x := range numbers {
		if !math.IsNaN(x) && !slices.Contains(codes, x) {
			codes = append(codes, x)
			if x != math.Trunc(x) || len(codes) > mostCodes {
				return false
			}
		}
	}
	return true
}

func countLevels(levels column.Levels, units [][]int) []Level {
	counted := make([]Level, len(levels.Names))
	for k, name := range levels.Names {
		counted[k] = Level{Value: name, Count: make([]int, len(units))}
	}
	for group, rows := range units {
		for _, i := range rows {
			if level := levels.Of[i]; level >= 0 {
				counted[level].Count[group]++
			}
		}
	}
	return counted
}
