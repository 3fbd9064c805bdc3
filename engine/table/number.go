package table

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A form is a set of facts on how numbers were written.
type form uint16

const (
	bare        form = 1 << iota // no decimal mark
	zeroPadded                   // like 007
	fractional                   // a value that is not whole
	surePoint                    // like 1.5 or 0.125
	unsurePoint                  // like 1.234, which could group thousands
	sureComma
	unsureComma
	infinite
	exponential // like 1e3
	dressed     // like 1 234 or 12%
)

// pointForm is the form of a number with a decimal point, by its counts of digits and its first byte.
func pointForm(whole, decimals int, first byte) form {
	if decimals != 3 {
		return surePoint
	}
	mayGroupThousands := bit(uint(whole-1) < 3) & bit(first != '0')
	return surePoint + form(mayGroupThousands)*(unsurePoint-surePoint)
}

// withMark turns what the form says of points into the same of commas, if the mark is one.
func (f form) withMark(mark byte) form {
	const points = surePoint | unsurePoint
	if mark != ',' {
		return f
	}
	return f&^points | f&points*(sureComma/surePoint)
}

// A notation says which bytes may be the decimal mark.
type notation struct{ point, comma bool }

var anyNotation = notation{point: true, comma: true}

// So many digits, and 5 to this power, fit in 64 bits.
const (
	maxDigits = 19
	maxFives  = 27
)

var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
	1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
	1e17, 1e18, 1e19}

// scan reads a decimal number at a position and returns it, correctly rounded,
// with the position after it. The form is 0 if no number starts there.
func (n notation) scan(text string, at int) (value float64, end int, f form) {
	if at >= len(text) {
		return 0, at, 0
	}
	var sign uint64
	start := at
	if text[at] == '-' {
		sign = 1
	}
	if start += int(sign); text[at] == '+' {
		start++
	}
	var mantissa uint64
	for end = start; end < len(text) && text[end]-'0' <= 9; end++ {
		mantissa = mantissa*10 + uint64(text[end]-'0')
	}
	whole, decimals := end-start, 0
	f = bare
	if end < len(text) && (text[end] == '.' && n.point || text[end] == ',' && n.comma) {
		mark := end
		mantissa, end = appendDigits(mantissa, text, end+1)
		decimals = end - mark - 1
		f = pointForm(whole, decimals, text[start]).withMark(text[mark])
	} else if whole > 1 && text[start] == '0' {
		f |= zeroPadded
	}
	digits, exponent := whole+decimals, 0
	if digits == 0 {
		return 0, at, 0
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		exponent, end = scanExponent(text, end)
		f |= exponential
	}
	if digits > maxDigits {
		digits -= leadingZeros(text[start:end])
	}
	exact := digits <= maxDigits
	if k := uint(decimals - exponent); mantissa < 1<<53 && k < uint(len(exactPowers)) {
		value = float64(int64(mantissa)) / exactPowers[k] // both are exact, so this rounds once
	} else if exact = exact && k <= maxFives && mantissa > 0; exact {
		value = divided(mantissa, k)
	}
	if !exact {
		if value, _ = strconv.ParseFloat(strings.Replace(text[start:end], ",", ".", 1), 64); math.IsInf(value, 0) {
			f |= infinite
		}
	}
	if value != math.Trunc(value) {
		f |= fractional
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), end, f
}

// appendDigits extends a number by the digits at a position, eight at a time.
func appendDigits(number uint64, text string, at int) (uint64, int) {
	for at+8 <= len(text) {
		word := eightBytes(text[at:at+8]) ^ 0x3030303030303030
		if others := (word + 0x7676767676767676 | word) & 0x8080808080808080; others != 0 {
			count := bits.TrailingZeros64(others) >> 3 & 7
			return number*powersOfTen[count] + eightDigits(word<<8<<(56-8*count)), at + count
		}
		number, at = number*1e8+eightDigits(word), at+8
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		number = number*10 + uint64(text[at]-'0')
	}
	return number, at
}

// scanExponent reads "e-5" at a position, or else stays there.
func scanExponent(text string, at int) (exponent, end int) {
	start, sign := at+1, 1
	if start < len(text) && (text[start] == '-' || text[start] == '+') {
		sign = int(',') - int(text[start])
		start++
	}
	for end = start; end < len(text) && end < start+4 && text[end]-'0' <= 9; end++ {
		exponent = exponent*10 + int(text[end]-'0')
	}
	if end == start {
		return 0, at
	}
	return sign * exponent, end
}

func leadingZeros(number string) (count int) {
	for i := 0; i < len(number) && number[i] <= '0'; i++ {
		if number[i] == '0' {
			count++
		}
	}
	return count
}

// divided returns mantissa / 10^k, correctly rounded.
func divided(mantissa uint64, k uint) float64 {
	// Divide by 5^k to 62 bits or more, and keep in the last whether any were lost.
	half := k / 2
	divisor := (powersOfTen[half] >> half) * (powersOfTen[k-half] >> (k - half))
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	mantissa <<= up
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, divisor<<down)
	if remainder != 0 {
		quotient |= 1
	}
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023-62-up+down-int(k))<<52)
}

// parse reads a whole tidied cell as a number. It also takes infinities,
// typographic signs and digits and, if only one mark can be decimal, groups of thousands.
func (n notation) parse(cell string) (float64, form) {
	if value, end, f := n.scan(cell, 0); end == len(cell) {
		return value, f
	}
	if first := cell[0] | 0x20; first >= 'a' && first <= 'z' && first != 'i' {
		return 0, 0
	}
	cell = strings.ReplaceAll(strings.Replace(cell, "\u2212", "-", 1), "’", "'")
	if !strings.ContainsFunc(cell, func(r rune) bool { return r > '~' && (r < '\uff0b' || r > '\uff19') }) {
		cell = norm.NFKC.String(cell) // full-width digits, but never "10³"
	}
	if unsigned := strings.TrimLeft(cell, "+-"); strings.EqualFold(unsigned, "inf") ||
		strings.EqualFold(unsigned, "infinity") {
		if value, err := strconv.ParseFloat(cell, 64); err == nil {
			return value, infinite
		}
	}
	if n.point != n.comma {
		cell = n.ungrouped(cell)
	}
	if value, end, f := n.scan(cell, 0); end == len(cell) && f != 0 {
		return value, f | dressed
	}
	return 0, 0
}

// ungrouped drops the marks between a number's thousands, if they are well placed.
func (n notation) ungrouped(cell string) string {
	decimal, marks := ".", ", '"
	if n.comma {
		decimal, marks = ",", ". '"
	}
	whole, _, _ := strings.Cut(cell, decimal)
	at := strings.IndexAny(whole, marks)
	if at < 0 {
		return cell
	}
	groups := strings.Split(whole, whole[at:at+1])
	first := strings.TrimLeft(groups[0], "+-")
	if first == "" || len(first) > 3 || first[0] == '0' || slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
		return cell
	}
	return strings.Join(groups, "") + cell[len(whole):]
}

// isNumber reports whether a tidied cell is a number in some notation.
func isNumber(cell string) bool {
	_, withPoint := notation{point: true}.parse(cell)
	if withPoint != 0 {
		return true
	}
	_, withComma := notation{comma: true}.parse(cell)
	return withComma != 0
}
