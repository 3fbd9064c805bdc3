package roc

import (
	"math"
	"math/bits"
	"slices"
)

// keyOf maps a score to an integer that falls as the score rises. Both zeros
// share a key.
func keyOf(x float64) uint64 {
	b := math.Float64bits(x + 0)
	return b ^ (^uint64(int64(b)>>63) >> 1)
}

// scoreOf undoes keyOf.
func scoreOf(key uint64) float64 {
	return math.Float64frombits(key ^ (^uint64(int64(key)>>63) >> 1))
}

const (
	digitBits  = 11
	digits     = 1 << digitBits
	radixAbove = 256 // shorter slices sort faster by comparison
)

// sortKeys sorts keys, using scratch of at least the same length. Three radix
// passes order the leading 33 bits of the keys' range, which leaves few ties.
func sortKeys(keys, scratch []uint64) {
	if len(keys) <= radixAbove {
		slices.Sort(keys)
		return
	}
	least, most := slices.Min(keys), slices.Max(keys)
	if least == most {
		return
	}
	shift := uint(max(bits.Len64(most-least)-3*digitBits, 0))
	scratch = scratch[:len(keys)]
	var counts [3][digits]uint32
	for i, key := range keys {
		lead := (key - least) >> (shift & 63)
		counts[0][lead%digits]++
		counts[1][lead>>digitBits%digits]++
		counts[2][lead>>(2*digitBits)%digits]++
		scratch[i] = key
	}
	scatter(keys, scratch, &counts[0], least, shift)
	scatter(scratch, keys, &counts[1], least, shift+digitBits)
	scatter(keys, scratch, &counts[2], least, shift+2*digitBits)
	for i := 1; i < len(keys); i++ {
		if keys[i] >= keys[i-1] {
			continue
		}
		lead, from := (keys[i]-least)>>shift, i-1
		for from > 0 && (keys[from-1]-least)>>shift == lead {
			from--
		}
		for i+1 < len(keys) && (keys[i+1]-least)>>shift == lead {
			i++
		}
		sortKeys(keys[from:i+1], scratch)
	}
}

// scatter is one stable pass of a radix sort.
func scatter(to, from []uint64, counts *[digits]uint32, least uint64, shift uint) {
	var start uint32
	for digit, count := range counts {
		counts[digit], start = start, start+count
	}
	for _, key := range from {
		digit := (key - least) >> (shift & 63) % digits
		to[counts[digit]] = key
		counts[digit]++
	}
}
