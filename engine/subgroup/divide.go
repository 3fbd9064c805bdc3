package subgroup

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
)

const (
	mostNumbers = 20  // a column with more different numbers is a measurement
	mostValues  = 100 // and one with more different texts is an ID
)

// A division is the rows that have each value of a column.
type division struct {
	column  string
	values  []string
	rows    [][]int
	missing int // the position of the rows that have no value, or -1
}

func divide(s data.Scores, names []string) ([]division, error) {
	if len(names) == 0 {
		return nil, errors.New(`name at least one column, as in subgroups(s, "site")`)
	}
	rows := s.Rows()
	if rows == nil {
		return nil, errors.New("these scores have no columns; take them from a table, " +
			"as in data.Scores(name) or net.Score(data)")
	}
	p := rows.Parts()
	columns := slices.Clone(p.Kept)
	for j, name := range p.Names {
		columns = append(columns, column.Column{Name: name, Numbers: p.Features[j]})
	}
	var divisions []division
	for _, name := range names {
		j, err := column.FindName("column", name, column.Names(columns))
		if err != nil {
			return nil, fmt.Errorf("%w; a column that is no feature must be loaded with Keep", err)
		}
		if slices.ContainsFunc(divisions, func(d division) bool { return d.column == columns[j].Name }) {
			return nil, fmt.Errorf("column %q is named twice", columns[j].Name)
		}
		d, err := divisionOf(&columns[j])
		if err != nil {
			return nil, err
		}
		divisions = append(divisions, d)
	}
	return divisions, nil
}

func divisionOf(c *column.Column) (division, error) {
	var levels column.Levels
	if !c.IsText() && len(distinctNumbers(c)) > mostNumbers {
		levels = quartiles(c.Numbers)
	} else {
		levels = column.SortedLevels(c)
	}
	if len(levels.Names) > mostValues {
		return division{}, fmt.Errorf("column %q has %d different values, and the limit is %d; merge some first",
			c.Name, len(levels.Names), mostValues)
	}
	all := make([][]int, len(levels.Names)+1) // the missing values first
	for i, level := range levels.Of {
		all[level+1] = append(all[level+1], i)
	}
	d := division{column: c.Name, missing: -1}
	for level, name := range levels.Names {
		if rows := all[level+1]; rows != nil {
			d.values = append(d.values, name)
			d.rows = append(d.rows, rows)
		}
	}
	if all[0] != nil {
		d.missing = len(d.values)
		d.values = append(d.values, "(missing)")
		d.rows = append(d.rows, all[0])
	}
	return d, nil
}

func sortedNumbers(numbers []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	slices.Sort(sorted)
	return sorted
}

func distinctNumbers(c *column.Column) []float64 { return slices.Compact(sortedNumbers(c.Numbers)) }

// quartiles cuts numbers into up to four ranges of about equal size. Ties stay together.
func quartiles(numbers []float64) column.Levels {
	const parts = 4
	sorted := sortedNumbers(numbers)
	var tops []float64
	for part := 1; part <= parts; part++ {
		tops = append(tops, sorted[part*len(sorted)/parts-1])
	}
	tops = slices.Compact(tops)
	levels := column.Levels{Of: make([]int32, len(numbers))}
	first := 0
	for _, top := range tops {
		levels.Names = append(levels.Names, fmt.Sprintf("%.5g to %.5g", sorted[first], top))
		first = sort.Search(len(sorted), func(k int) bool { return sorted[k] > top })
	}
	for i, x := range numbers {
		levels.Of[i] = int32(sort.SearchFloat64s(tops, x))
		if math.IsNaN(x) {
			levels.Of[i] = -1
		}
	}
	return levels
}
