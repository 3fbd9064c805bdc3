package simd

func vectorTaps(dst, src []float32, offsets []int32, weights []float32) {
	if len(dst) < 4*Lanes {
		taps8AVX2(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
		return
	}
	taps32AVX2(&dst[0], &src[0], &offsets[0], &weights[0], len(weights), len(dst))
}
