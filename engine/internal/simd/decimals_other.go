//go:build !amd64

package simd

// Only x86 calls this.
func decimalsAVX2(_ *float64, _ *uint16, _ int, _ *byte, _ int, _, _ uint32) (count, read int) {
	return 0, 0
}
