package view

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Cell is part of a table's row. Its numbers are written once the whole column is known.
type Cell struct {
	parts   []string // the text before, between and after the numbers
	numbers []float64
}

// Label is a cell of text.
func Label(text string) Cell { return Cell{parts: []string{text}} }

// Count is a cell with a whole number.
func Count(n int) Cell { return Label(strconv.Itoa(n)) }

// Value is a cell with a number, which is empty for NaN.
func Value(v float64) Cell { return numbersBetween([]string{"", ""}, v) }

// Range is a cell of "low to high", which is empty if either is NaN.
func Range(low, high float64) Cell { return numbersBetween([]string{"", " to ", ""}, low, high) }

// Estimate is a cell of "value (low to high)", or of the value alone if it has no interval.
func Estimate(value, low, high float64) Cell {
	if math.IsNaN(low) || math.IsNaN(high) {
		return Value(value)
	}
	return numbersBetween([]string{"", " (", " to ", ")"}, value, low, high)
}

func numbersBetween(parts []string, numbers ...float64) Cell {
	if slices.ContainsFunc(numbers, math.IsNaN) {
		return Label("")
	}
	return Cell{parts, numbers}
}

// PValue is a cell with a p-value, as by [P]. It is empty for NaN.
func PValue(p float64) Cell {
	if math.IsNaN(p) {
		return Label("")
	}
	return Label(P(p))
}

// Add appends a row, below any in Rows. The numbers of each column get one number of decimals, as by [Column].
func (t *Table) Add(row ...Cell) { t.added = append(t.added, row) }

// written returns rows of cells as text. The two limits of an interval get the same decimals.
func written(header []string, rows [][]Cell) [][]string {
	pool := func(j int) int {
		if j > 0 && j < len(header) && strings.HasSuffix(header[j-1], "low") && strings.HasSuffix(header[j], "high") {
			return j - 1
		}
		return j
	}
	numbers := map[int][]float64{}
	for _, row := range rows {
		for j, cell := range row {
			numbers[pool(j)] = append(numbers[pool(j)], cell.numbers...)
		}
	}
	remaining := map[int][]string{}
	for j, values := range numbers {
		remaining[j] = Column(values)
	}
	text := make([][]string, len(rows))
	for i, row := range rows {
		text[i] = make([]string, len(row))
		for j, cell := range row {
			for k, part := range cell.parts {
				if k > 0 {
					text[i][j] += remaining[pool(j)][0]
					remaining[pool(j)] = remaining[pool(j)][1:]
				}
				text[i][j] += part
			}
		}
	}
	return text
}
