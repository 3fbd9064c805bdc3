package column

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Take returns a column of the given rows. Row -1 gives a missing value.
func Take(c Column, rows []int) Column {
	c.Numbers = GatherOr(c.Numbers, rows, math.NaN())
	c.Text = Gather(c.Text, rows)
	c.Curves = Gather(c.Curves, rows)
	if c.Coded == nil {
		return c
	}
	c.Coded = c.Coded.withCodes(gatherOr(c.Coded.codes, rows, -1))
	// Work on coded text takes time in proportion to its dictionary, which a few rows should not pay.
	const mostValuesPerRow = 8
	if c.Coded.values.Len() > mostValuesPerRow*len(rows) {
		c.Text, c.Coded = c.Coded.texts(), nil
	}
	return c
}

// Head returns a column's first n rows, or all if there are fewer.
func Head(c Column, n int) Column { return Take(c, Sequence(min(n, c.Len()))) }

// Sequence returns the positions 0 to n-1.
func Sequence(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// TakeEach is Take for each of the columns, and nil for nil. Every fold of a
// cross-validation takes all features, so short columns of numbers share their allocations.
func TakeEach(columns []Column, rows []int) []Column {
	const blockValues = 1 << 12
	taken := slices.Clone(columns)
	hasAll := len(rows) > 0 && !slices.Contains(rows, -1)
	var block []float64
	for j := range taken {
		c := &taken[j]
		if !hasAll || c.HasText() || c.Curves != nil {
			*c = Take(*c, rows)
			continue
		}
		if len(block) == 0 {
			block = make([]float64, len(rows)*min(max(1, blockValues/len(rows)), len(taken)-j))
		}
		from, to := c.Numbers, block[:len(rows):len(rows)]
		for i, row := range rows {
			to[i] = from[row]
		}
		c.Numbers, block = to, block[len(rows):]
	}
	return taken
}

// Gather returns the values at the given positions, and nil for nil. Position -1 gives the zero value.
func Gather[T any](values []T, positions []int) []T {
	var zero T
	return GatherOr(values, positions, zero)
}

// GatherOr is Gather with another value for position -1.
func GatherOr[T any](values []T, positions []int, absent T) []T {
	if values == nil {
		return nil
	}
	return gatherOr(values, positions, absent)
}

func gatherOr[T any, P int | int32](values []T, positions []P, absent T) []T {
	gathered := make([]T, len(positions))
	for i, position := range positions {
		if position >= 0 {
			gathered[i] = values[position]
		} else {
			gathered[i] = absent
		}
	}
	return gathered
}

// Absent returns n missing numbers.
func Absent(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// CountMissing returns the number of rows that have no value.
func CountMissing(c *Column) (count int) {
	for row := range c.Len() {
		if c.Missing(row) {
			count++
		}
	}
	return count
}

// Choose returns the rows that hold one of the values or, unless keep is set, the
// other rows. Text may be in another spelling, as for Find. A value that no row
// holds is an error, except true, false and the missing value.
func Choose(c *Column, values []Cell, keep bool) ([]int, error) {
	if len(values) == 0 {
		return nil, errors.New("give at least one value after the column's name")
	}
	mark := markNumbers
	if c.HasText() {
		mark = markLabels
	}
	marked := make([]bool, c.Len())
	if err := mark(marked, c, values); err != nil {
		return nil, err
	}
	return RowsMarked(marked, keep), nil
}

// RowsMarked returns the positions at which marked is wanted.
func RowsMarked(marked []bool, wanted bool) []int {
	count := 0
	for _, mark := range marked {
		if mark == wanted {
			count++
		}
	}
	rows, next := make([]int, count+1), 0
	for row, mark := range marked {
		rows[next] = row // a store that is then overwritten costs less than a mispredicted branch
		if mark == wanted {
			next++
		}
	}
	return rows[:count]
}

func markLabels(marked []bool, c *Column, values []Cell) error {
	levels := LevelsOf(c)
	named := make([]bool, 1+len(levels.Names)) // the missing value, then each level
	for _, value := range values {
		label := value.String()
		if label == "" || value.Kind == NumberKind && math.IsNaN(value.Number) {
			named[0] = true
			continue
		}
		level, err := Find("value of "+c.Name, label, levels.Names)
		if err == nil {
			named[1+level] = true
		} else if value.Kind != BoolKind || c.Kind != BoolKind {
			return err
		}
	}
	for row, level := range levels.Of {
		marked[row] = named[1+level]
	}
	return nil
}

func markNumbers(marked []bool, c *Column, values []Cell) error {
	for _, value := range values {
		x, isNumber := numberIn(value, c.Kind)
		if !isNumber || !markNumber(marked, c.Numbers, x) && c.Kind != BoolKind {
			return suggest.Unknown(fmt.Sprint("value of ", c.Name), value.String(), LevelsOf(c).Names)
		}
	}
	return nil
}

// numberIn returns the number that stands for a value in a column of a kind.
func numberIn(value Cell, kind Kind) (float64, bool) {
	label := spelling.Fold(value.String())
	switch {
	case label == "":
		return math.NaN(), true
	case kind == BoolKind:
		truth, err := strconv.ParseBool(label)
		return Indicator(truth), err == nil
	}
	x, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
	return x, err == nil
}

// markNumber marks the rows that hold x, and reports whether x is known. If no number equals
// x, those that differ only by rounding do, so that 0.3 finds the third of ten steps of 0.1.
func markNumber(marked []bool, numbers []float64, x float64) (known bool) {
	if math.IsNaN(x) {
		for row, number := range numbers {
			marked[row] = marked[row] || math.IsNaN(number)
		}
		return true
	}
	for row, number := range numbers {
		if number == x {
			marked[row], known = true, true
		}
	}
	if known {
		return true
	}
	const rounding = 2e-15 // about ten steps between neighbouring float64 values
	for row, number := range numbers {
		if math.Abs(number/x-1) < rounding {
			marked[row], known = true, true
		}
	}
	return known
}

// Indicator returns 1 for true and 0 for false.
func Indicator(b bool) float64 { return float64(bit(b)) }
