package simd

// These take one more line each. Only AVX-512 has registers for the products of over three.
var (
	combiners = []func(p Path, dst, w, src *float32, step, ins, n, mode int){
		Path.combine1Routine, Path.combine2Routine, Path.combine3Routine,
		Path.combine4Routine, Path.combine5Routine, Path.combine6Routine,
	}
	producers = []func(p Path, dst *float64, a, b *float32, step, columns, n int){
		Path.products1Routine, Path.products2Routine, Path.products3Routine,
		Path.products4Routine, Path.products5Routine, Path.products6Routine,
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
	for o, outs := 0, dst.Lines(); o < outs; {
		lines := portion(outs-o, len(combiners))
		combiners[lines-1](p, &dst[o*Stride], &w[o], &src[0], step, src.Lines(), n, int(mode))
		o += lines
	}
}

func (p Path) products(dst []float64, step int, a, b Tile, n int) {
	routines := producers
	if p != AVX512 {
		routines = routines[:3]
	}
	rows, columns := a.Lines(), b.Lines()
	for i := 0; i < rows; {
		lines := portion(rows-i, len(routines))
		for j := 0; j < columns; j += 4 {
			routines[lines-1](p, &dst[i*step+j], &a[i*Stride], &b[j*Stride], step, columns-j, n)
		}
		i += lines
	}
}

func (p Path) multiply(dst, src, by Tile, n int) {
	p.multiplyRoutine(&dst[0], &src[0], &by[0], src.Lines(), n)
}

func (p Path) exp(dst, src Tile, scale float32, n int) {
	p.expRoutine(&dst[0], &src[0], scale, src.Lines(), n)
}

func (p Path) sumProducts(dst, a, b Tile, n int) {
	p.sumProductsRoutine(&dst[0], &a[0], &b[0], a.Lines(), n)
}

func (p Path) rotate(position, momentum, gradient Tile, kick, cos, sin float32, n int) {
	p.rotateRoutine(&position[0], &momentum[0], &gradient[0], kick, cos, sin, position.Lines(), n)
}

func (p Path) tanh(a, slopes Tile, n int) {
	p.tanhRoutine(&a[0], &slopes[0], a.Lines(), n)
}

func (p Path) hyperbola(a, slopes Tile, n int) {
	p.hyperbolaRoutine(&a[0], &slopes[0], a.Lines(), n)
}

func (p Path) logisticLoss(a, signs, loss Tile, n int) {
	p.logisticLossRoutine(&a[0], &signs[0], &loss[0], a.Lines(), n)
}

func (p Path) softmax(a Tile, n int) {
	p.softmaxRoutine(&a[0], a.Lines(), n)
}

func (p Path) softmaxLoss(a, targets, loss Tile, n int) {
	p.softmaxLossRoutine(&a[0], &targets[0], &loss[0], a.Lines(), n)
}
