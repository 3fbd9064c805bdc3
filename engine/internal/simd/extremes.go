package simd

import "math"

//go:generate go run -tags avo ./gen/extremes -out extremes_gen_amd64.s -stubs extremes_gen_amd64.go -pkg simd

// Extremes returns the least and the greatest value, skipping NaN. With no other
// value, they are +Inf and -Inf.
func (p Path) Extremes(values []float64) (low, high float64) {
	const lanes = 4
	low, high = math.Inf(1), math.Inf(-1)
	if whole := len(values) &^ (lanes - 1); p.x86() && whole > 0 {
		lows, highs := [lanes]float64{low, low, low, low}, [lanes]float64{high, high, high, high}
		extremesAVX2(&lows, &highs, &values[0], whole)
		low = min(lows[0], lows[1], lows[2], lows[3])
		high = max(highs[0], highs[1], highs[2], highs[3])
		values = values[whole:]
	}
	for _, x := range values {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
	}
	return low, high
}
