package roc

import "math"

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
