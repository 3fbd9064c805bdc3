package view

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// mostDecimals is the longest fraction that a column shows. Smaller values take an exponent.
	mostDecimals = 6
	// largestPlain is where a float stops holding every whole number, and so takes an exponent.
	largestPlain = 1e15
)

// Column writes a table's column with one number of decimals. The largest value has
// four significant digits, the smallest at least two, and a fraction three decimals, unless
// fewer hold every value exactly. A value that would read as 0 takes an exponent. A NaN is empty.
func Column(values []float64) []string {
	decimals := columnDecimals(values)
	cells := make([]string, len(values))
	for i, v := range values {
		size := math.Abs(v)
		switch {
		case math.IsNaN(v):
		case v == 0:
			cells[i] = strconv.FormatFloat(0, 'f', decimals, 64) // never a negative zero
		case size >= largestPlain, size < math.Pow10(-decimals)/2, takesExponent(size):
			cells[i] = strconv.FormatFloat(v, 'e', 2, 64)
		default:
			cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		}
	}
	return cells
}

// takesExponent reports whether mostDecimals would leave a size fewer than two significant digits.
func takesExponent(size float64) bool { return size < math.Pow10(1-mostDecimals) }

func columnDecimals(values []float64) int {
	largest, smallest := 0.0, math.Inf(1)
	exact := 0    // the decimals that hold every value exactly
	shortOf1 := 0 // the decimals that keep a value just below 1, such as an AUC, from reading as 1
	for _, v := range values {
		size := math.Abs(v)
		if !(size < largestPlain) || takesExponent(size) {
			continue
		}
		largest, smallest = max(largest, size), min(smallest, size)
		_, fraction, _ := strings.Cut(strconv.FormatFloat(size, 'f', -1, 64), ".")
		exact = max(exact, len(fraction))
		if size < 1 && 1-size > 1e-12 {
			shortOf1 = max(shortOf1, int(math.Ceil(-math.Log10(2*(1-size)))))
		}
	}
	if largest == 0 {
		return 0
	}
	const ofFraction = 3 // a sensitivity keeps these in a column with a likelihood ratio of 12
	wanted := max(decimalsFor(largest, 4), decimalsFor(smallest, 2), 0)
	if smallest < 1 && largest < 100 {
		wanted = max(wanted, ofFraction)
	}
	return min(max(min(wanted, mostDecimals), shortOf1), exact)
}

// decimalsFor returns the decimals that give a size so many significant digits.
func decimalsFor(size float64, digits int) int { return digits - 1 - int(math.Floor(math.Log10(size))) }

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

// PValue is a cell with a p-value: to four decimals, and never zero. It is empty for NaN.
func PValue(p float64) Cell {
	switch {
	case math.IsNaN(p):
		return Label("")
	case p < 0.0001:
		return Label("< 0.0001")
	}
	return Label(strconv.FormatFloat(p, 'f', 4, 64))
}

// Add appends a row, below any in Rows. The numbers of each column get one number of decimals, as by [Column].
func (t *Table) Add(row ...Cell) { t.added = append(t.added, row) }

// written returns rows of cells as text.
func written(rows [][]Cell) [][]string {
	numbers := map[int][]float64{}
	for _, row := range rows {
		for j, cell := range row {
			numbers[j] = append(numbers[j], cell.numbers...)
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
					text[i][j] += remaining[j][0]
					remaining[j] = remaining[j][1:]
				}
				text[i][j] += part
			}
		}
	}
	return text
}
