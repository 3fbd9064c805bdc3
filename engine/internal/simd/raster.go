package simd

//go:generate go run -tags avo ./gen/raster -out raster_gen_amd64.s

// The raster and flood routines are bound by memory, so AVX-512 runs the AVX2 code.

// Taps sets dst[i] to the sum over k of weights[k]*src[offsets[k]+i]: a filter
// along rows or down columns. dst must not overlap src.
func (p Path) Taps(dst, src []float32, offsets []int32, weights []float32) {
	if p == Plain || len(dst) < Lanes || len(weights) == 0 {
		clear(dst)
		for k, w := range weights {
			for i, v := range src[offsets[k]:][:len(dst)] {
				dst[i] += w * v
			}
		}
		return
	}
	for k := range weights {
		_ = src[offsets[k]:][len(dst)-1]
	}
	if len(dst) < 4*Lanes {
		p.taps8Routine(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
		return
	}
	p.taps32Routine(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
}

// Diameter looks both ways from each pixel, at start+i, of a field of vectors.
// It sets dst[i] to the largest component along w at the offsets, plus the
// largest component against w at their opposites.
func (p Path) Diameter(dst, gx, gy []float32, start int, offsets [3]int, w [2]float32) {
	if p == Plain || len(dst) < Lanes {
		a, b, c := offsets[0], offsets[1], offsets[2]
		along := func(at int) float32 { return w[0]*gx[at] + w[1]*gy[at] }
		for i := range dst {
			at := start + i
			dst[i] = max(along(at+a), along(at+b), along(at+c)) - min(along(at-a), along(at-b), along(at-c))
		}
		return
	}
	reach := 0
	for _, o := range offsets {
		reach = max(reach, o, -o)
	}
	_, _, _ = gx[start-reach], gx[start+reach+len(dst)-1], gy[start+reach+len(dst)-1]
	p.diameterRoutine(&dst[0], &gx[start], &gy[start], &offsets, &w, len(dst))
}
