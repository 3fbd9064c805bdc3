package simd

func (p Path) memberMargins(dst []Members, rows []float32, inputs int, hidden, output []Members) {
	if len(hidden) == 0 {
		p.linearMarginsRoutine(&dst[0][0], &rows[0], &output[0][0], len(dst), inputs)
		return
	}
	p.networkMarginsRoutine(&dst[0][0], &rows[0], &hidden[0][0], &output[0][0], len(dst), inputs, len(output)-1)
}

func (p Path) countPositive(counts *[MemberLanes]int32, a, b []Members) {
	p.countPositiveRoutine(&counts[0], &a[0][0], &b[0][0], len(a)*MemberLanes)
}

func (p Path) dot(x, y []float64) float64 { return p.dotRoutine(&x[0], &y[0], len(x)) }

func (p Path) threeDots(a, b, c, y []float64) (ay, by, cy float64) {
	return p.threeDotsRoutine(&a[0], &b[0], &c[0], &y[0], len(y))
}

func (p Path) addScaled(dst []float64, scale float64, x []float64) {
	p.addScaledRoutine(&dst[0], &x[0], scale, len(x))
}

func (p Path) countPairs(low, high []float64) int {
	return p.countPairsRoutine(&low[0], &high[0], len(low), len(high))
}
