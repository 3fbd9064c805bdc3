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

func (c Code) swapFrom(bit int, a, b []uint16) {
	cut := bit / c.Bits
	differ := (a[cut] ^ b[cut]) & uint16(1<<(c.Bits-bit%c.Bits)-1)
	a[cut], b[cut] = a[cut]^differ, b[cut]^differ
	for i := cut + 1; i < len(a); i++ {
		a[i], b[i] = b[i], a[i]
	}
}

// Mutation returns the operator that flips each bit with the given probability.
func (c Code) Mutation(rate float64) func(r *Rand, genes []uint16) {
	length, perLog := float64(c.Genes*c.Bits), 1/math.Log1p(-rate)
	return func(r *Rand, genes []uint16) {
		if rate == 0 {
			return
		}
		// The gaps between flips are geometric, which saves a draw a bit.
		for at := -1.0; ; {
			if at += 1 + math.Floor(math.Log(1-r.Float64())*perLog); at >= length {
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
