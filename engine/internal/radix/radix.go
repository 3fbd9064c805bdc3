// Package radix sorts integers, such as the bits of scores, in linear time.
package radix

import (
	"math/bits"
	"slices"
)

const (
	digitBits  = 11
	digits     = 1 << digitBits
	radixAbove = 256 // shorter slices sort faster by comparison
)

// Sort sorts fewer than 2³² keys, using scratch of at least the same length. Three radix
// passes order the leading 33 bits of the keys' range, which leaves few ties.
func Sort[K ~uint64](keys, scratch []K) {
	if len(keys) <= radixAbove {
		slices.Sort(keys)
		return
	}
	least := slices.Min(keys)
	most := slices.Max(keys)
	if least == most {
		return
	}
	shift := uint(max(bits.Len64(uint64(most-least))-3*digitBits, 0))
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
		lead := (keys[i] - least) >> shift
		from := i - 1
		for from > 0 && (keys[from-1]-least)>>shift == lead {
			from--
		}
		for i+1 < len(keys) && (keys[i+1]-least)>>shift == lead {
			i++
		}
		Sort(keys[from:i+1], scratch)
	}
}

// scatter is one stable pass of a radix sort.
func scatter[K ~uint64](to, from []K, counts *[digits]uint32, least K, shift uint) {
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
