//go:build !amd64

package simd

// Best is Plain here, so nothing calls this.
func lesserOddsAVX2(_, _ *float64, _ int) {}
