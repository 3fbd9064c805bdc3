// Package seed turns a user's seed into independent random streams.
package seed

import (
	"hash/fnv"
	"math/rand/v2"
)

// Mix derives a seed from a user's seed, the name of what it is for and any
// indices, such as a chain or a fold. Changing any of them gives an unrelated one.
func Mix(seed int, name string, indices ...int) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // a hash never fails
	state := scramble(scramble(h.Sum64()) + uint64(seed))
	for _, i := range indices {
		state = scramble(state + uint64(i))
	}
	return state
}

// New returns the stream for Mix's seed.
func New(seed int, name string, indices ...int) *rand.Rand {
	state := Mix(seed, name, indices...)
	return rand.New(rand.NewPCG(state, scramble(state)))
}

// scramble is one step of SplitMix64 (Steele, Lea and Flood, 2014).
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
