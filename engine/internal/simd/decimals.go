package simd

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -tags avo ./gen/decimals -out decimals_gen_amd64.s -stubs decimals_gen_amd64.go -pkg simd

// A Shape is how a number was written. From its highest bits: the count of whole
// digits (4), whether it is whole (1), whether it starts with 0 (1), and the count of its mark and decimals (4).
type Shape uint16

// Shapes is one more than the greatest Shape.
const Shapes = 1 << 10

// Example returns a number of the shape.
func (s Shape) Example(mark byte) string {
	wholeDigits, places := int(s>>6), int(s&0xf)
	first, decimal := "1", "1"
	if startsWithZero := s&(1<<4) != 0; startsWithZero {
		first = "0"
	}
	if isWhole := s&(1<<5) != 0; isWhole {
		decimal = "0"
	}
	text := first + strings.Repeat("1", wholeDigits-1)
	if places > 0 {
		text += string(mark) + strings.Repeat(decimal, places-1)
	}
	return text
}

// Decimals reads numbers such as -12.5 from the start of text, correctly rounded,
// for as long as each has at most 15 bytes and a separator after it. It returns their
// count and the bytes read. It is a shortcut that may stop early: Plain reads none.
func (p Path) Decimals(values []float64, shapes []Shape, text string, separator, mark byte) (count, read int) {
	const reach = 32 // bytes that the routine reads from the start of a cell
	if !p.x86() || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 || len(values) == 0 {
		return 0, 0
	}
	shapes = shapes[:len(values)]
	return decimalsAVX2(&values[0], (*uint16)(&shapes[0]), len(values),
		unsafe.StringData(text), len(text)-reach, uint32(separator), uint32(mark))
}
