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
	unmarked    form = 1 << iota // no decimal mark
	zeroPadded                   // like 007
	fractional                   // a value that is not whole
	surePoint                    // like 1.5 or 0.125
	unsurePoint                  // like 1.234, which could group thousands
	sureComma
	unsureComma
	infinite
	exponential // like 1e3
	decorated   // like 1 234 or 12%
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

const (
	maxDigits = 19 // so many fit in 64 bits
	maxFives  = 27 // 5 to this power fits in 64 bits
)

// exactPowers are the powers of ten that a float64 holds exactly.
var exactPowers = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// scan reads a decimal number at a position and returns it, correctly rounded, with the position after
// it. The form is 0 if no number starts there. Only unusual numbers go to strconv, which would read
// their digits again: a table with all 17 digits of each number would take 2.5 times as long to load.
func (n notation) scan(text string, at int) (value float64, end int, f form) {
	if at >= len(text) {
		return 0, at, 0
	}
	negative := bit(text[at] == '-')
	start := at + negative + bit(text[at] == '+')
	var mantissa uint64
	for end = start; end < len(text) && text[end]-'0' <= 9; end++ {
		mantissa = mantissa*10 + uint64(text[end]-'0')
	}
	whole, decimals := end-start, 0
	f = unmarked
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
	if end < len(text) && text[end]|lowerCase == 'e' {
		exponent, end = scanExponent(text, end)
		f |= exponential
	}
	if digits > maxDigits {
		digits -= leadingZeros(text[start:end])
	}
	fits := digits <= maxDigits
	places := uint(decimals - exponent) // huge if it is negative
	switch {
	case fits && mantissa < 1<<53 && places < uint(len(exactPowers)):
		value = float64(int64(mantissa)) / exactPowers[places] // both are exact, so this rounds once
	case fits && mantissa > 0 && places <= maxFives:
		value = divided(mantissa, places)
	default:
		value, _ = strconv.ParseFloat(strings.Replace(text[start:end], ",", ".", 1), 64)
		if math.IsInf(value, 0) {
			f |= infinite
		}
	}
	if value != math.Trunc(value) {
		f |= fractional
	}
	const signBit = 63
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<signBit), end, f
}

// appendDigits extends a number by the digits at a position, eight at a time.
func appendDigits(number uint64, text string, at int) (uint64, int) {
	for ; at+wordBytes <= len(text); at += wordBytes {
		digits := eightBytes(text[at:at+wordBytes]) ^ asciiZeros
		if others := nonDigits(digits); others != 0 {
			count := bits.TrailingZeros64(others) / 8 & 7
			digits = digits << 8 << (56 - 8*count) // drops the others, and puts zeros in front
			return number*powersOfTen[count] + eightDigits(digits), at + count
		}
		number = number*1e8 + eightDigits(digits)
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		number = number*10 + uint64(text[at]-'0')
	}
	return number, at
}

// scanExponent reads "e-5" at a position, or else stays there.
func scanExponent(text string, at int) (exponent, end int) {
	const mostDigits = 4
	start, sign := at+1, 1
	if start < len(text) && text[start] == '-' {
		sign = -1
		start++
	} else if start < len(text) && text[start] == '+' {
		start++
	}
	for end = start; end < min(len(text), start+mostDigits) && text[end]-'0' <= 9; end++ {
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

// divided returns mantissa / 10^places, correctly rounded. It divides by 5^places in
// integers, to 62 bits or more, and leaves the power of two to the exponent.
func divided(mantissa uint64, places uint) float64 {
	const quotientBits, exponentBias, fractionBits = 62, 1023, 52
	powerOfFive := func(k uint) uint64 { return powersOfTen[k] >> k }
	divisor := powerOfFive(places/2) * powerOfFive(places-places/2)
	mantissaShift, divisorShift := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	mantissa <<= mantissaShift
	divisor <<= divisorShift
	quotient, remainder := bits.Div64(mantissa>>(64-quotientBits), mantissa<<quotientBits, divisor)
	if remainder != 0 {
		quotient |= 1 // so that the conversion does not take it for a tie
	}
	exponent := divisorShift - mantissaShift - quotientBits - int(places)
	return float64(int64(quotient)) * math.Float64frombits(uint64(exponentBias+exponent)<<fractionBits)
}

// parse reads a whole tidied cell as a number. It also takes infinities,
// typographic signs and digits and, if only one mark can be decimal, groups of thousands.
func (n notation) parse(cell string) (float64, form) {
	if value, end, f := n.scan(cell, 0); end == len(cell) {
		return value, f
	}
	if first := cell[0] | lowerCase; first >= 'a' && first <= 'z' && first != 'i' {
		return 0, 0
	}
	cell = strings.ReplaceAll(strings.Replace(cell, "\u2212", "-", 1), "’", "'")
	if !strings.ContainsFunc(cell, func(r rune) bool { return r > '~' && (r < '\uff0b' || r > '\uff19') }) {
		cell = norm.NFKC.String(cell) // full-width digits, but never "10³"
	}
	unsigned := strings.TrimLeft(cell, "+-")
	if strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity") {
		if value, err := strconv.ParseFloat(cell, 64); err == nil {
			return value, infinite
		}
	}
	if n.point != n.comma {
		cell = n.ungrouped(cell)
	}
	if value, end, f := n.scan(cell, 0); end == len(cell) && f != 0 {
		return value, f | decorated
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
	isUneven := slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
	if first == "" || len(first) > 3 || first[0] == '0' || isUneven {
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
