package simd

// built says whether this architecture has vector routines.
const built = true

var (
	combiners = [...][]func(dst, w, src *float32, step, ins, n, mode int){
		AVX2:   {combine1AVX2, combine2AVX2, combine3AVX2, combine4AVX2, combine5AVX2, combine6AVX2},
		AVX512: {combine1AVX512, combine2AVX512, combine3AVX512, combine4AVX512, combine5AVX512, combine6AVX512},
	}
	producers = [...][]func(dst *float64, a, b *float32, step, columns, n int){
		AVX2:   {products1AVX2, products2AVX2, products3AVX2},
		AVX512: {products1AVX512, products2AVX512, products3AVX512, products4AVX512, products5AVX512, products6AVX512},
	}
)

// portion returns how many of the lines left to take next, so as not to end on
// too few to keep the processor busy.
func portion(left, most int) int {
	if left > most && left < 2*most {
		return (left + 1) / 2
	}
	return min(left, most)
}

func (p Path) combine(dst Tile, mode Mode, w []float32, step int, src Tile, n int) {
	routines := combiners[p]
	for o, outs := 0, dst.Lines(); o < outs; {
		lines := portion(outs-o, len(routines))
		routines[lines-1](&dst[o*Stride], &w[o], &src[0], step, src.Lines(), n, int(mode))
		o += lines
	}
}

func (p Path) products(dst []float64, step int, a, b Tile, n int) {
	routines, rows, columns := producers[p], a.Lines(), b.Lines()
	for i := 0; i < rows; {
		lines := portion(rows-i, len(routines))
		for j := 0; j < columns; j += 4 {
			routines[lines-1](&dst[i*step+j], &a[i*Stride], &b[j*Stride], step, columns-j, n)
		}
		i += lines
	}
}

// pick returns this path's version of a routine.
func pick[F any](p Path, avx2, avx512 F) F {
	if p == AVX512 {
		return avx512
	}
	return avx2
}

func (p Path) multiply(dst, src, by Tile, n int) {
	pick(p, multiplyAVX2, multiplyAVX512)(&dst[0], &src[0], &by[0], src.Lines(), n)
}

func (p Path) exp(dst, src Tile, scale float32, n int) {
	pick(p, expAVX2, expAVX512)(&dst[0], &src[0], scale, src.Lines(), n)
}

func (p Path) sumProducts(dst, a, b Tile, n int) {
	pick(p, sumProductsAVX2, sumProductsAVX512)(&dst[0], &a[0], &b[0], a.Lines(), n)
}

func (p Path) rotate(position, momentum, gradient Tile, kick, cos, sin float32, n int) {
	pick(p, rotateAVX2, rotateAVX512)(&position[0], &momentum[0], &gradient[0], kick, cos, sin, position.Lines(), n)
}

func (p Path) tanh(a, slopes Tile, n int) {
	pick(p, tanhAVX2, tanhAVX512)(&a[0], &slopes[0], a.Lines(), n)
}

func (p Path) hyperbola(a, slopes Tile, n int) {
	pick(p, hyperbolaAVX2, hyperbolaAVX512)(&a[0], &slopes[0], a.Lines(), n)
}

func (p Path) logisticLoss(a, signs, loss Tile, n int) {
	pick(p, logisticLossAVX2, logisticLossAVX512)(&a[0], &signs[0], &loss[0], a.Lines(), n)
}

func (p Path) softmax(a Tile, n int) {
	pick(p, softmaxAVX2, softmaxAVX512)(&a[0], a.Lines(), n)
}

func (p Path) softmaxLoss(a, targets, loss Tile, n int) {
	pick(p, softmaxLossAVX2, softmaxLossAVX512)(&a[0], &targets[0], &loss[0], a.Lines(), n)
}
