package mrmc

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A factor is a column with few values, such as the readers.
type factor struct {
	of    []int    // each row's level
	names []string // of the levels, by first appearance
}

func factorOf[T comparable](values []T, name func(row int) string) factor {
	f := factor{of: make([]int, len(values))}
	known := map[T]int{}
	for i, value := range values {
		if i > 0 && value == values[i-1] { // a reading's rows are often together
			f.of[i] = f.of[i-1]
			continue
		}
		level, seen := known[value]
		if !seen {
			level = f.add(name(i))
			known[value] = level
		}
		f.of[i] = level
	}
	return f
}

func factorOfText(text []string) factor {
	return factorOf(text, func(row int) string { return text[row] })
}

// readFactor names the levels of a column as Dataset.Text does.
func readFactor(d *data.Dataset, column string) (factor, error) {
	for _, c := range data.PartsOf(d).Kept { // which saves spelling out every row
		if c.Name == column && c.Text != nil {
			return factorOfText(c.Text), nil
		}
		if c.Name == column && !slices.ContainsFunc(c.Numbers, math.IsNaN) {
			return factorOf(c.Numbers, func(row int) string {
				return strconv.FormatFloat(c.Numbers[row]+0, 'f', -1, 64)
			}), nil
		}
	}
	text, err := d.Text(column)
	return factorOfText(text), err
}

func (f *factor) name(row int) string { return f.names[f.of[row]] }

// add returns a new level.
func (f *factor) add(name string) int {
	f.names = append(f.names, name)
	return len(f.names) - 1
}

// extend appends rows of a new level.
func (f *factor) extend(name string, rows int) {
	f.of = append(f.of, slices.Repeat([]int{f.add(name)}, rows)...)
}

// sortedIn lists the levels of some rows in order, numbers by their size. It
// gives each of those levels its position in the list.
func (f *factor) sortedIn(rows []int) (names []string, position []int) {
	used, number := make([]bool, len(f.names)), make([]float64, len(f.names))
	for _, i := range rows {
		used[f.of[i]] = true
	}
	var levels []int
	for level, name := range f.names {
		var err error
		if number[level], err = strconv.ParseFloat(name, 64); err != nil {
			number[level] = math.Inf(1)
		}
		if used[level] {
			levels = append(levels, level)
		}
	}
	slices.SortFunc(levels, func(a, b int) int {
		return cmp.Or(cmp.Compare(number[a], number[b]), cmp.Compare(f.names[a], f.names[b]))
	})
	position = make([]int, len(f.names))
	for k, level := range levels {
		position[level] = k
		names = append(names, f.names[level])
	}
	return names, position
}
