package genetic

import (
	"math/bits"
)

// A Rand is a SplitMix64 stream. Breeding draws about ten numbers per child and
// starts a stream per block, so both must cost next to nothing.
type Rand struct{ state uint64 }

// NewRand returns the stream for a seed, which should come from seed.Mix.
func NewRand(seed uint64) *Rand { return &Rand{seed} }

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	x := (r.state ^ r.state>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// IntN returns a number from 0 to n-1.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 { return float64(int64(r.Uint64()>>11)) / (1 << 53) }

// Chance is true with probability p.
func (r *Rand) Chance(p float64) bool { return r.Float64() < p }

// Triangular returns a number in (-1, 1) from a triangular density.
func (r *Rand) Triangular() float64 {
	x := r.Uint64()
	return float64(int64(x>>32)-int64(uint32(x))) / (1 << 32)
}
