//go:build !amd64

package simd

// Best is Plain here, so nothing calls this.
func extremesAVX2(_, _ *[4]float64, _ *float64, _ int) {}
