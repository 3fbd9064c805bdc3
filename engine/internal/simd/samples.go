package simd

//go:generate go run -tags avo ./gen/samples -out samples_gen_amd64.s -stubs samples_gen_amd64.go -pkg simd

// vectorSamples returns how many of n samples the vector routines take.
func (p Path) vectorSamples(n int) int {
	if !p.x86() {
		return 0
	}
	return n &^ 15
}

// Widen8 fills samples from one byte each.
func (p Path) Widen8(samples []uint16, stored []byte) {
	stored = stored[:len(samples)]
	x := p.vectorSamples(len(samples))
	if x > 0 {
		widenBytesAVX2(&samples[0], &stored[0], x)
	}
	for ; x < len(samples); x++ {
		samples[x] = uint16(stored[x])
	}
}

// Widen16 fills samples from two bytes each.
func (p Path) Widen16(samples []uint16, stored []byte, bigEndian bool) {
	stored = stored[:2*len(samples)]
	x, high, vector := p.vectorSamples(len(samples)), 1, widenLittleAVX2
	if bigEndian {
		high, vector = 0, widenBigAVX2
	}
	if x > 0 {
		vector(&samples[0], &stored[0], x)
	}
	for ; x < len(samples); x++ {
		samples[x] = uint16(stored[2*x+high])<<8 | uint16(stored[2*x+1-high])
	}
}

// Field replaces each sample by sample>>shift&mask ^ flip.
func (p Path) Field(samples []uint16, shift, mask, flip uint16) {
	x := p.vectorSamples(len(samples))
	if x > 0 {
		fieldAVX2(&samples[0], uint64(shift), uint64(mask), uint64(flip), x)
	}
	for ; x < len(samples); x++ {
		samples[x] = samples[x]>>shift&mask ^ flip
	}
}

// Values sets each of dst to offset + scale*sample, worked out in float64.
func (p Path) Values(dst []float32, samples []uint16, offset, scale float64) {
	dst = dst[:len(samples)]
	x := p.vectorSamples(len(samples))
	if x > 0 && offset == float64(float32(int32(offset))) && scale == float64(int8(scale)) { // either way rounds once
		wholeValuesAVX2(&dst[0], &samples[0], float32(offset), float32(scale), x)
	} else if x > 0 {
		valuesAVX2(&dst[0], &samples[0], &[2]float64{offset, scale}, x)
	}
	for ; x < len(samples); x++ {
		dst[x] = float32(offset + float64(scale*float64(samples[x])))
	}
}
