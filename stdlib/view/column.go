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
// four significant digits, the smallest at least two, and a fraction three decimals, unless
// fewer hold every value exactly. A value that would read as 0 takes an exponent, and one that would
// wrongly read as 1 is written as in "> 0.9999". A NaN is empty.
func Column(values []float64) []string {
	decimals := columnDecimals(values)
	cells := make([]string, len(values))
	for i, v := range values {
		size := math.Abs(v)
		switch {
		case math.IsNaN(v):
		case v == 0, isRoundingError(size):
			cells[i] = strconv.FormatFloat(0, 'f', decimals, 64) // never a negative zero
		case size >= largestPlain, size < math.Pow10(-decimals)/2, takesExponent(size):
			cells[i] = strconv.FormatFloat(v, 'e', 2, 64)
		case v > 0 && decimalsShortOf1(v) > decimals:
			cells[i] = "> " + strconv.FormatFloat(1-math.Pow10(-decimals), 'f', decimals, 64)
		default:
			cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		}
	}
	return cells
}

// isRoundingError reports whether a size is what subtracting two equal fractions can leave:
// a few units in their last place. A truly small value, such as a p-value, has more digits.
func isRoundingError(size float64) bool {
	units := math.Ldexp(size, 56)
	return units <= 64 && units == math.Trunc(units)
}

// takesExponent reports whether mostDecimals would leave a size fewer than two significant digits.
func takesExponent(size float64) bool { return size < math.Pow10(1-mostDecimals) }

func columnDecimals(values []float64) int {
	largest, smallest := 0.0, math.Inf(1)
	exact := 0    // the decimals that hold every value exactly
	shortOf1 := 0 // the decimals that keep values from reading as 1
	for _, v := range values {
		size := math.Abs(v)
		if !(size < largestPlain) || takesExponent(size) {
			continue
		}
		largest, smallest = max(largest, size), min(smallest, size)
		exact = max(exact, exactDecimals(size))
		if needed := decimalsShortOf1(size); needed < mostDecimals {
			shortOf1 = max(shortOf1, needed)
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

// decimalsShortOf1 returns the decimals that keep a size just below 1, such as an AUC, from reading as 1.
func decimalsShortOf1(size float64) int {
	if 1-size < 1e-12 {
		return 0
	}
	return int(math.Ceil(-math.Log10(2 * (1 - size))))
}

// exactDecimals returns the decimals that hold a size, but for a float's own error: 1 for 0.1 + 0.2.
func exactDecimals(size float64) int {
	const reliableDigits = 14
	text := strconv.FormatFloat(size, 'f', max(decimalsFor(size, reliableDigits), 0), 64)
	_, fraction, _ := strings.Cut(text, ".")
	return len(strings.TrimRight(fraction, "0"))
}

// decimalsFor returns the decimals that give a size so many significant digits.
func decimalsFor(size float64, digits int) int { return digits - 1 - int(math.Floor(math.Log10(size))) }
