//go:build !amd64

package simd

// Only x86 calls this.
func lesserOddsAVX2(_, _ *float64, _ int) {}
