package table

// The reader tests eight bytes of text at once, as the bytes of a uint64 in which the first is the lowest.

const (
	wordBytes  = 8
	eachByte   = 0x0101010101010101 // times a byte, it gives eight copies
	highBits   = 0x80 * eachByte
	asciiZeros = '0' * eachByte
	lowerCase  = 0x20 // the bit that an ASCII capital lacks
)

// eightBytes returns the first eight bytes of a text. It compiles to one load.
func eightBytes(b string) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// equalBytes sets the high bit of each byte that equals b, and no other bit.
func equalBytes(word uint64, b byte) uint64 {
	const lowBits = 0x7f * eachByte
	difference := word ^ eachByte*uint64(b)
	// Adding 0x7f to the low seven bits carries into the eighth unless they are all 0.
	return ^(difference&lowBits + lowBits | difference) & highBits
}

// nonDigits sets the high bit of each byte that is over 9. It may set more after a byte that is not ASCII.
func nonDigits(digits uint64) uint64 { return (digits + (0x80-10)*eachByte | digits) & highBits }

// eightDigits returns the number that has a decimal digit in each byte. Each multiplication
// joins neighbours: first into numbers of two digits, then of four, then of eight.
func eightDigits(digits uint64) uint64 {
	pairs := digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	fours := pairs * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return fours * (10000<<32 + 1) >> 32
}

// bit is 1 for true and 0 for false. It compiles without a branch, which random signs would mispredict.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
