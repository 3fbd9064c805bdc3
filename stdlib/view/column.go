package view

import (
	"math"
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
// four significant digits and the smallest at least two, unless fewer decimals hold
// every value exactly. A value that would read as 0 takes an exponent. A NaN is empty.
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
	wanted := max(decimalsFor(largest, 4), decimalsFor(smallest, 2), 0)
	return min(max(min(wanted, mostDecimals), shortOf1), exact)
}

// decimalsFor returns the decimals that give a size so many significant digits.
func decimalsFor(size float64, digits int) int { return digits - 1 - int(math.Floor(math.Log10(size))) }

// PInColumn writes a p-value for a table: to four decimals, and never as zero. A NaN is empty.
func PInColumn(p float64) string {
	switch {
	case math.IsNaN(p):
		return ""
	case p < 0.0001:
		return "< 0.0001"
	}
	return strconv.FormatFloat(p, 'f', 4, 64)
}

// Intervals writes a column of "low to high" with one number of decimals. Without both ends, a cell is empty.
func Intervals(lows, highs []float64) []string {
	ends := Column(append(append([]float64{}, lows...), highs...))
	cells := make([]string, len(lows))
	for i := range cells {
		if low, high := ends[i], ends[len(lows)+i]; low != "" && high != "" {
			cells[i] = low + " to " + high
		}
	}
	return cells
}

// AddColumn appends a column to the table. Every column must have the same number of cells.
func (t *Table) AddColumn(name string, cells []string) {
	if t.Rows == nil {
		t.Rows = make([][]string, len(cells))
	}
	t.Header = append(t.Header, name)
	for i, cell := range cells {
		t.Rows[i] = append(t.Rows[i], cell)
	}
}
