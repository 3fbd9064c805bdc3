//go:build !amd64

package simd

// Best is Plain here, so nothing calls this.
func deviationsAVX2(*[2][16]float64, *float64, int, float64) {}
