package simd

//go:generate go run -tags avo ./gen/moments -out moments_gen_amd64.s -stubs moments_gen_amd64.go -pkg simd

// Deviations returns the sum of value-from over the values, and the sum of its
// squares. Every path gives the same bits, at any alignment.
func (p Path) Deviations(values []float64, from float64) (sum, squares float64) {
	const lanes = 16
	if whole := len(values) &^ (lanes - 1); whole > 0 {
		var totals [2][lanes]float64
		if p.x86() {
			deviationsAVX2(&totals, &values[0], whole, from)
		} else {
			for i, x := range values[:whole] {
				totals[0][i%lanes] += x - from
				totals[1][i%lanes] += float64((x - from) * (x - from)) // the conversion forbids fusing
			}
		}
		for lane := range lanes {
			sum, squares = sum+totals[0][lane], squares+totals[1][lane]
		}
		values = values[whole:]
	}
	for _, x := range values {
		sum, squares = sum+(x-from), squares+float64((x-from)*(x-from))
	}
	return sum, squares
}

// FirstNonFinite returns the position of the first NaN or infinity, or -1.
func (p Path) FirstNonFinite(values []float64) int {
	if sum, _ := p.Deviations(values, 0); sum-sum != 0 {
		for i, x := range values {
			if x-x != 0 {
				return i
			}
		}
	}
	return -1
}
