package mrmc

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// A factor is a column with few values, such as the readers.
type factor struct {
	of    []int    // each row's level
	names []string // of the levels
}

// factorOf makes missing values one more level, named "".
func factorOf(c column.Column) factor {
	levels := column.LevelsOf(&c)
	f := factor{of: make([]int, len(levels.Of)), names: levels.Names}
	missing := -1
	for i, level := range levels.Of {
		f.of[i] = int(level)
		if level >= 0 {
			continue
		}
		if missing < 0 {
			missing = f.add("")
		}
		f.of[i] = missing
	}
	return f
}

func factorOfText(text []string) factor { return factorOf(frame.Text("", text)) }

func readFactor(d *data.Dataset, name string) (factor, error) {
	for _, c := range d.Parts().Kept { // which saves spelling out every row
		if c.Name == name {
			return factorOf(c), nil
		}
	}
	text, err := d.Text(name)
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
	used := make([]bool, len(f.names))
	number := make([]float64, len(f.names))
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
