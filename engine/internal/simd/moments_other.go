//go:build !amd64

package simd

// Only x86 calls this.
func deviationsAVX2(*[2][16]float64, *float64, int, float64) {}
