package simd

import (
	"math"
	"unsafe"

	"github.com/cadxlab/cadxlab/engine/internal/simd/tanh"
)

//go:generate go run -tags avo ./gen/network -out network_gen_amd64.s

// The network routines work on tiles. A tile has one line per variable, and a line
// has one value per case. They take n cases: a multiple of Step, up to Cases.
const (
	Cases  = 256
	Step   = 32
	Stride = Cases + 16 // from line to line; a power of two would crowd the cache
)

// A Tile is a run of lines, Stride apart.
type Tile []float32

// NewTile returns lines of zeros, aligned to the cache's lines.
func NewTile(lines int) Tile {
	t := make(Tile, lines*Stride+15)
	skip := int(-uintptr(unsafe.Pointer(&t[0])) % 64 / 4)
	return t[skip:][: lines*Stride : lines*Stride]
}

// Lines returns the number of lines.
func (t Tile) Lines() int { return len(t) / Stride }

// Line returns one line.
func (t Tile) Line(i int) Tile { return t.Slice(i, i+1) }

// Slice returns the lines from i up to j.
func (t Tile) Slice(i, j int) Tile { return t[i*Stride : j*Stride] }

// A Mode says how Combine stores its sums.
type Mode int

// The modes.
const (
	Set Mode = iota
	Add
	Scale
)

// Combine stores in line o of dst the sum over i of w[i*step+o] times line i of src.
func (p Path) Combine(dst Tile, mode Mode, w []float32, step int, src Tile, n int) {
	outs, ins := dst.Lines(), src.Lines()
	if outs == 0 || ins == 0 {
		return
	}
	_ = w[(ins-1)*step+outs-1]
	if p.vector(n) {
		p.combine(dst, mode, w, step, src, n)
		return
	}
	for o := range outs {
		for c := 0; c < n; c += 8 { // eight sums stay in registers
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for i := range ins {
				weight, x := w[i*step+o], (*[8]float32)(src[i*Stride+c:])
				s0 = s0 + weight*x[0]
				s1 = s1 + weight*x[1]
				s2 = s2 + weight*x[2]
				s3 = s3 + weight*x[3]
				s4 = s4 + weight*x[4]
				s5 = s5 + weight*x[5]
				s6 = s6 + weight*x[6]
				s7 = s7 + weight*x[7]
			}
			switch d := (*[8]float32)(dst[o*Stride+c:]); mode {
			case Set:
				d[0] = s0
				d[1] = s1
				d[2] = s2
				d[3] = s3
				d[4] = s4
				d[5] = s5
				d[6] = s6
				d[7] = s7
			case Add:
				d[0] = d[0] + s0
				d[1] = d[1] + s1
				d[2] = d[2] + s2
				d[3] = d[3] + s3
				d[4] = d[4] + s4
				d[5] = d[5] + s5
				d[6] = d[6] + s6
				d[7] = d[7] + s7
			case Scale:
				d[0] = d[0] * s0
				d[1] = d[1] * s1
				d[2] = d[2] * s2
				d[3] = d[3] * s3
				d[4] = d[4] * s4
				d[5] = d[5] * s5
				d[6] = d[6] * s6
				d[7] = d[7] * s7
			}
		}
	}
}

// Products adds to dst[i*step+j] the dot product of line i of a and line j of b.
func (p Path) Products(dst []float64, step int, a, b Tile, n int) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	_ = dst[(a.Lines()-1)*step+b.Lines()-1]
	if p.vector(n) {
		p.products(dst, step, a, b, n)
		return
	}
	for i := range a.Lines() {
		for j := range b.Lines() {
			var s0, s1, s2, s3 float32
			for first, second, c := a.Line(i), b.Line(j), 0; c < n; c += 8 {
				x, y := (*[8]float32)(first[c:]), (*[8]float32)(second[c:])
				s0 = s0 + x[0]*y[0]
				s1 = s1 + x[1]*y[1]
				s2 = s2 + x[2]*y[2]
				s3 = s3 + x[3]*y[3]
				s0 = s0 + x[4]*y[4]
				s1 = s1 + x[5]*y[5]
				s2 = s2 + x[6]*y[6]
				s3 = s3 + x[7]*y[7]
			}
			dst[i*step+j] += float64((s0 + s1) + (s2 + s3))
		}
	}
}

// Multiply sets each line of dst to that line of src times the one line by.
func (p Path) Multiply(dst, src, by Tile, n int) {
	dst, by = dst[:len(src)], by.Line(0)
	if len(src) > 0 && p.vector(n) {
		p.multiply(dst, src, by, n)
		return
	}
	for line := 0; line < len(src); line += Stride {
		for c, x := range src[line:][:n] {
			dst[line+c] = x * by[c]
		}
	}
}

// ExpLimit is the size to which Exp limits its exponents. Products of two of its
// results are thus never subnormal.
const ExpLimit = 30

// Exp sets each value of dst to exp(scale*x) of that value of src.
func (p Path) Exp(dst, src Tile, scale float32, n int) {
	dst = dst[:len(src)]
	if len(src) > 0 && p.vector(n) {
		p.exp(dst, src, scale, n)
		return
	}
	for line := 0; line < len(src); line += Stride {
		for c, x := range src[line:][:n] {
			dst[line+c] = float32(math.Exp(float64(min(max(scale*x, -ExpLimit), ExpLimit))))
		}
	}
}

// SumProducts adds to the one line dst each line of a times that line of b.
func (p Path) SumProducts(dst, a, b Tile, n int) {
	dst, b = dst.Line(0), b[:len(a)]
	if len(a) > 0 && p.vector(n) {
		p.sumProducts(dst, a, b, n)
		return
	}
	for line := 0; line < len(a); line += Stride {
		for c, x := range a[line:][:n] {
			dst[c] += x * b[line+c]
		}
	}
}

// Rotate takes kick times the gradient from each momentum, and then follows a unit
// oscillator for the given time, which turns position and momentum by that angle.
func (p Path) Rotate(position, momentum, gradient Tile, kick float32, time float64, n int) {
	momentum, gradient = momentum[:len(position)], gradient[:len(position)]
	cos, sin := float32(math.Cos(time)), float32(math.Sin(time))
	if len(position) > 0 && p.vector(n) {
		p.rotate(position, momentum, gradient, kick, cos, sin, n)
		return
	}
	for line := 0; line < len(position); line += Stride {
		for c := line; c < line+n; c++ {
			pushed := momentum[c] - kick*gradient[c]
			momentum[c] = cos*pushed - sin*position[c]
			position[c] = cos*position[c] + sin*pushed
		}
	}
}

// Tanh replaces each value by its hyperbolic tangent, and stores the derivative.
func (p Path) Tanh(a, slopes Tile, n int) {
	slopes = slopes[:len(a)]
	if len(a) > 0 && p.vector(n) {
		p.tanh(a, slopes, n)
		return
	}
	for line := 0; line < len(a); line += Stride {
		values, derivatives := a[line:][:n], slopes[line:][:n]
		for c, x := range values {
			if x*x > tanh.Limit*tanh.Limit {
				x = float32(math.Copysign(tanh.Limit, float64(x)))
			}
			s := x * x
			numerator := 1 + s*(tanh.P1+s*(tanh.P2+s*(tanh.P3+s*tanh.P4)))
			denominator := 1 + s*(tanh.Q1+s*(tanh.Q2+s*(tanh.Q3+s*tanh.Q4)))
			z := x * numerator / denominator
			values[c], derivatives[c] = z, 1-z*z
		}
	}
}

// Hyperbola replaces each value a by sqrt(1+a²)-1, and stores the derivative.
func (p Path) Hyperbola(a, slopes Tile, n int) {
	slopes = slopes[:len(a)]
	if len(a) > 0 && p.vector(n) {
		p.hyperbola(a, slopes, n)
		return
	}
	for line := 0; line < len(a); line += Stride {
		for c := line; c < line+n; c++ {
			root := float32(math.Sqrt(float64(1 + a[c]*a[c])))
			a[c], slopes[c] = root-1, a[c]/root
		}
	}
}

// lossLogitSpan limits the logits of a loss, so that its derivatives and their products are not subnormal.
const lossLogitSpan = 40

// LogisticLoss stores each logit's cross-entropy, and replaces the logit by that
// loss's derivative. A sign is -1 where the output should be 1, +1 where it
// should be 0, and 0 for padding.
func (p Path) LogisticLoss(a, signs, loss Tile, n int) {
	signs, loss = signs[:len(a)], loss[:len(a)]
	if len(a) > 0 && p.vector(n) {
		p.logisticLoss(a, signs, loss, n)
		return
	}
	for line := 0; line < len(a); line += Stride {
		for c := line; c < line+n; c++ {
			wrong := float64(signs[c] * a[c])
			odds := math.Exp(min(max(wrong, -lossLogitSpan), lossLogitSpan))
			a[c] = signs[c] * float32(odds/(1+odds))
			loss[c] = float32(math.Log(1+odds) + max(wrong-lossLogitSpan, 0))
		}
	}
}

// SoftmaxFloor is how far below a case's top logit Softmax lets the others be.
const SoftmaxFloor = 80

// Softmax replaces each case's logits, one line per class, by probabilities.
func (p Path) Softmax(a Tile, n int) {
	_ = a.Line(0)
	if p.vector(n) {
		p.softmax(a, n)
		return
	}
	for c := range n {
		softmaxCase(a[c:], SoftmaxFloor)
	}
}

// SoftmaxLoss stores each case's cross-entropy in the one line loss, and replaces
// the logits by its derivatives. A target is 1 for the case's class and otherwise
// 0; padding has no class.
func (p Path) SoftmaxLoss(a, targets, loss Tile, n int) {
	_ = a.Line(0)
	targets = targets[:len(a)]
	loss = loss.Line(0)
	if p.vector(n) {
		p.softmaxLoss(a, targets, loss, n)
		return
	}
	for c := range n {
		var present, picked float32
		for k := c; k < len(a); k += Stride {
			present, picked = present+targets[k], picked+targets[k]*a[k]
		}
		loss[c] = float32(softmaxCase(a[c:], lossLogitSpan) - float64(picked))
		for k := c; k < len(a); k += Stride {
			a[k] = present*a[k] - targets[k]
		}
	}
}

// softmaxCase treats the first case of a, and returns the log of its normaliser.
func softmaxCase(a Tile, floor float32) float64 {
	top, sum := a[0], float32(0)
	for k := 0; k < len(a); k += Stride {
		top = max(top, a[k])
	}
	for k := 0; k < len(a); k += Stride {
		a[k] = float32(math.Exp(float64(max(a[k]-top, -floor))))
		sum += a[k]
	}
	for k := 0; k < len(a); k += Stride {
		a[k] /= sum
	}
	return float64(top) + math.Log(float64(sum))
}

// vector reports whether the path is a vector one, and guards its memory accesses.
func (p Path) vector(n int) bool {
	if n <= 0 || n > Cases || n%Step != 0 {
		panic("simd: the number of cases does not fit a tile")
	}
	return p != Plain
}
