package genetic

import "math"

// A Code says how a chromosome's bits are laid out: Genes numbers of Bits bits
// each, the most significant first. Bits is between 1 and 16.
type Code struct{ Genes, Bits int }

// Randomise sets every bit at random.
func (c Code) Randomise(r *Rand, genes []uint16) {
	for i := range genes {
		genes[i] = uint16(r.Uint64() >> (64 - c.Bits))
	}
}

// Cross is single-point crossover: a and b swap every bit after a random cut.
func (c Code) Cross(r *Rand, a, b []uint16) {
	if length := c.Genes * c.Bits; length > 1 {
		c.swapFrom(1+r.IntN(length-1), a, b)
	}
}

// swapFrom exchanges the bits of a and b from the given one on.
func (c Code) swapFrom(bit int, a, b []uint16) {
	gene := bit / c.Bits
	afterCut := uint16(1<<(c.Bits-bit%c.Bits) - 1) // a mask of that gene's bits
	differing := (a[gene] ^ b[gene]) & afterCut
	a[gene] ^= differing
	b[gene] ^= differing
	for i := gene + 1; i < len(a); i++ {
		a[i], b[i] = b[i], a[i]
	}
}

// Mutation returns the operator that flips each bit with the given probability.
func (c Code) Mutation(rate float64) func(r *Rand, genes []uint16) {
	length := float64(c.Genes * c.Bits)
	scale := 1 / math.Log1p(-rate)
	return func(r *Rand, genes []uint16) {
		if rate == 0 {
			return
		}
		// The gaps between flips are geometric, so one draw per flip replaces one per bit.
		for at := -1.0; ; {
			gap := math.Floor(math.Log(1-r.Float64()) * scale)
			at += 1 + gap
			if at >= length {
				return
			}
			genes[int(at)/c.Bits] ^= 1 << (c.Bits - 1 - int(at)%c.Bits)
		}
	}
}

// Standard returns the textbook operators: single-point crossover of a pair with
// one probability, then mutation of each bit with the other.
func (c Code) Standard(crossover, mutation float64) func(r *Rand, a, b []uint16) {
	mutate := c.Mutation(mutation)
	return func(r *Rand, a, b []uint16) {
		if r.Chance(crossover) {
			c.Cross(r, a, b)
		}
		mutate(r, a)
		mutate(r, b)
	}
}
