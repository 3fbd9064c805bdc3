//go:build !amd64

package simd

// Only x86 calls this.
func extremesAVX2(_, _ *[4]float64, _ *float64, _ int) {}
