package simd

import "math"

//go:generate go run -tags avo ./gen/odds -out odds_gen_amd64.s -stubs odds_gen_amd64.go -pkg simd

// LesserOdds stores exp(-|logit|) for each logit: the odds of the less likely of
// two classes. The slices must not overlap.
func (p Path) LesserOdds(dst, logits []float64) {
	const lanes, normal = 4, 700 // the vector routine gives no subnormal numbers
	dst, done := dst[:len(logits)], 0
	if p.x86() && len(logits) >= lanes {
		done = len(logits) &^ (lanes - 1)
		lesserOddsAVX2(&dst[0], &logits[0], done)
	}
	for i, logit := range logits {
		if i >= done || !(logit*logit < normal*normal) {
			dst[i] = math.Exp(-math.Abs(logit))
		}
	}
}
