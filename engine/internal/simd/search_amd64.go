package simd

func (p Path) memberMargins(dst []Members, rows []float32, inputs int, hidden, output []Members) {
	if len(hidden) == 0 {
		pick(p, linearMarginsAVX2, linearMarginsAVX512)(&dst[0][0], &rows[0], &output[0][0], len(dst), inputs)
		return
	}
	pick(p, networkMarginsAVX2, networkMarginsAVX512)(&dst[0][0], &rows[0], &hidden[0][0], &output[0][0], len(dst), inputs, len(output)-1)
}

func (Path) countPositive(counts *[MemberLanes]int32, a, b []Members) {
	countPositiveAVX2(&counts[0], &a[0][0], &b[0][0], len(a)*MemberLanes)
}

func (Path) dot(x, y []float64) float64 { return dotAVX2(&x[0], &y[0], len(x)) }

func (Path) threeDots(a, b, c, y []float64) (ay, by, cy float64) {
	return threeDotsAVX2(&a[0], &b[0], &c[0], &y[0], len(y))
}

func (Path) addScaled(dst []float64, scale float64, x []float64) {
	addScaledAVX2(&dst[0], &x[0], scale, len(x))
}

func (Path) countPairs(low, high []float64) int {
	return countPairsAVX2(&low[0], &high[0], len(low), len(high))
}
