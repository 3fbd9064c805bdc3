//go:build avo

// Command network generates the vector routines of neural networks. Their
// contracts are on the plain Go twins in package simd.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

// stride is simd.Stride, which cannot be imported while its assembly is stale.
const stride = 272

// expLimit is simd.ExpLimit.
const expLimit = 30

func main() {
	for _, v := range vec.ISAs() {
		for outs := 1; outs <= 6; outs++ {
			combine(v, outs)
		}
		for lines := 1; lines <= 3*v.Lanes/8; lines++ {
			products(v, lines)
		}
		units(v, "tanh", func(a reg.VecVirtual) (z, slope reg.VecVirtual) {
			z, slope = v.Tanh(a), v.Fill(1)
			VFNMADD231PS(z, z, slope)
			return z, slope
		})
		units(v, "hyperbola", func(a reg.VecVirtual) (z, slope reg.VecVirtual) {
			square := v.Fill(1)
			VFMADD231PS(a, a, square)
			root := v.Sqrt(square)
			return v.Sub(root, v.Number(1)), v.Div(a, root)
		})
		multiply(v)
		exp(v)
		sumProducts(v)
		rotate(v)
		logistic(v)
		softmax(v, "softmax", 80, false)
		softmax(v, "softmaxLoss", 40, true)
	}
	vec.GenerateAll("network")
}

func combine(v vec.ISA, outs int) {
	v.Func(fmt.Sprint("combine", outs), "func(dst, w, src *float32, step, ins, n, mode int)")
	dst, w, src, step := vec.Arg("dst"), vec.Arg("w"), vec.Arg("src"), vec.Arg("step")
	ins, n, mode := vec.Arg("ins"), vec.Arg("n"), vec.Arg("mode")
	vec.Loop("cases", n, 2*v.Lanes, func(i reg.Register) {
		sums := make([][2]reg.VecVirtual, outs)
		zero := v.Zero()
		for o := range sums {
			sums[o] = [2]reg.VecVirtual{v.Load(zero), v.Load(zero)}
		}
		weights, line := vec.Copy(w), GP64()
		LEAQ(vec.At(src, i, 0), line)
		vec.Loop("inputs", ins, 1, func(reg.Register) {
			x0, x1 := v.Load(operand.Mem{Base: line}), v.Load(operand.Mem{Base: line, Disp: v.Bytes()})
			for o, sum := range sums {
				weight := v.Broadcast(operand.Mem{Base: weights, Disp: 4 * o})
				VFMADD231PS(x0, weight, sum[0])
				VFMADD231PS(x1, weight, sum[1])
			}
			ADDQ(operand.U32(4*stride), line)
			LEAQ(vec.At(weights, step, 0), weights)
		})
		each := func(emit func(at operand.Mem, sum reg.VecVirtual)) {
			for o, pair := range sums {
				for half, sum := range pair {
					emit(vec.At(dst, i, o*stride+half*v.Lanes), sum)
				}
			}
		}
		CMPQ(mode, operand.U8(1))
		JLT(operand.LabelRef("store"))
		JEQ(operand.LabelRef("add"))
		each(func(at operand.Mem, sum reg.VecVirtual) { VMULPS(at, sum, sum) })
		JMP(operand.LabelRef("store"))
		Label("add")
		each(func(at operand.Mem, sum reg.VecVirtual) { VADDPS(at, sum, sum) })
		Label("store")
		each(func(at operand.Mem, sum reg.VecVirtual) { VMOVUPS(sum, at) })
	})
	vec.End()
}

// products sums in 16 lanes on both ISAs: AVX2 takes the low eight, then the high.
func products(v vec.ISA, lines int) {
	v.Func(fmt.Sprint("products", lines), "func(dst *float64, a, b *float32, step, columns, n int)")
	a, columns, n := vec.Arg("a"), vec.Arg("columns"), vec.Arg("n")
	b := [4]reg.Register{vec.Arg("b")}
	for j := 1; j < 4; j++ { // a column past the last repeats it, and is masked off below
		b[j] = GP64()
		LEAQ(operand.Mem{Base: b[j-1], Disp: 4 * stride}, b[j])
		CMPQ(columns, operand.U8(j))
		CMOVQLE(b[j-1], b[j])
	}
	totals := make([]reg.VecVirtual, lines)
	if v.Wide() {
		for i, sum := range laneSums(v, "cases", a, b, n, lines, 0) {
			totals[i] = YMM()
			VEXTRACTF32X8(operand.U8(1), sum, totals[i])
			VADDPS(sum.AsY(), totals[i], totals[i])
		}
	} else {
		low := AllocLocal(32 * lines)
		for i, sum := range laneSums(v, "low", a, b, n, lines, 0) {
			VMOVUPS(sum, low.Offset(32*i))
		}
		for i, sum := range laneSums(v, "high", a, b, n, lines, 8) {
			totals[i] = v.Add(sum, low.Offset(32*i))
		}
	}
	addToDoubles(v, totals, columns)
	vec.End()
}

// laneSums returns a vector for each line of a, whose every four lanes hold
// partial sums of its products with the four lines of b.
func laneSums(v vec.ISA, label string, a reg.Register, b [4]reg.Register, n reg.Register, lines, lane int) []reg.VecVirtual {
	sums, zero := make([][4]reg.VecVirtual, lines), v.Zero()
	for i := range sums {
		for j := range b {
			sums[i][j] = v.Load(zero)
		}
	}
	vec.Loop(label, n, 16, func(c reg.Register) {
		left := make([]reg.VecVirtual, lines)
		for i := range left {
			left[i] = v.Load(vec.At(a, c, i*stride+lane))
		}
		for j := range b {
			right := v.Load(vec.At(b[j], c, lane))
			for i := range left {
				VFMADD231PS(right, left[i], sums[i][j])
			}
		}
	})
	folded := make([]reg.VecVirtual, lines)
	for i, s := range sums {
		first := v.Add(v.Apply(VUNPCKLPS, s[0], s[1]), v.Apply(VUNPCKHPS, s[0], s[1]))
		second := v.Add(v.Apply(VUNPCKLPS, s[2], s[3]), v.Apply(VUNPCKHPS, s[2], s[3]))
		folded[i] = v.Add(v.Apply(VUNPCKLPD, first, second), v.Apply(VUNPCKHPD, first, second))
	}
	return folded
}

// addToDoubles folds each total to four lanes, and adds the first few to a row of dst.
func addToDoubles(v vec.ISA, totals []reg.VecVirtual, columns reg.Register) {
	dst, step := vec.Arg("dst"), vec.Arg("step")
	order := GLOBL(fmt.Sprint("order", v.Name, len(totals)), RODATA|NOPTR)
	for j := range 4 {
		DATA(8*j, operand.U64(j))
	}
	mask, k := YMM(), K()
	VMOVQ(columns, mask.AsX())
	VPBROADCASTQ(mask.AsX(), mask)
	if v.Wide() {
		VPCMPGTQ(order, mask, k)
	} else {
		VPCMPGTQ(order, mask, mask)
	}
	for _, total := range totals {
		four, old, at := YMM(), YMM(), operand.Mem{Base: dst}
		if v.Wide() {
			VEXTRACTF32X4(operand.U8(1), total, four.AsX())
			VMOVUPD_Z(at, k, old)
		} else {
			VEXTRACTF128(operand.U8(1), total, four.AsX())
			VMASKMOVPD(at, mask, old)
		}
		VADDPS(total.AsX(), four.AsX(), four.AsX())
		VCVTPS2PD(four.AsX(), four)
		VADDPD(old, four, four)
		if v.Wide() {
			VMOVUPD(four, k, at)
		} else {
			VMASKMOVPD(four, mask, at)
		}
		LEAQ(operand.Mem{Base: dst, Index: step, Scale: 8}, dst)
	}
}

// eachLine emits body for every vector of several lines, and moves the pointers on.
func eachLine(v vec.ISA, body func(i reg.Register), pointers ...reg.Register) {
	lines, n := vec.Arg("lines"), vec.Arg("n")
	vec.Loop("lines", lines, 1, func(reg.Register) {
		vec.Loop("cases", n, v.Lanes, body)
		for _, p := range pointers {
			ADDQ(operand.U32(4*stride), p)
		}
	})
	vec.End()
}

func units(v vec.ISA, name string, activate func(a reg.VecVirtual) (z, slope reg.VecVirtual)) {
	v.Func(name, "func(a, slopes *float32, lines, n int)")
	a, slopes := vec.Arg("a"), vec.Arg("slopes")
	eachLine(v, func(i reg.Register) {
		z, slope := activate(v.Load(vec.At(a, i, 0)))
		VMOVUPS(z, vec.At(a, i, 0))
		VMOVUPS(slope, vec.At(slopes, i, 0))
	}, a, slopes)
}

func multiply(v vec.ISA) {
	v.Func("multiply", "func(dst, src, by *float32, lines, n int)")
	dst, src, by := vec.Arg("dst"), vec.Arg("src"), vec.Arg("by")
	eachLine(v, func(i reg.Register) {
		VMOVUPS(v.Mul(v.Load(vec.At(src, i, 0)), vec.At(by, i, 0)), vec.At(dst, i, 0))
	}, dst, src)
}

func exp(v vec.ISA) {
	v.Func("exp", "func(dst, src *float32, scale float32, lines, n int)")
	dst, src := vec.Arg("dst"), vec.Arg("src")
	scale := scalar(v, "scale")
	eachLine(v, func(i reg.Register) {
		x := v.Mul(scale, vec.At(src, i, 0))
		VMOVUPS(v.Exp(v.Clamp(x, expLimit), 1), vec.At(dst, i, 0))
	}, dst, src)
}

func sumProducts(v vec.ISA) {
	v.Func("sumProducts", "func(dst, a, b *float32, lines, n int)")
	dst, a, b := vec.Arg("dst"), vec.Arg("a"), vec.Arg("b")
	eachLine(v, func(i reg.Register) {
		sum := v.Load(vec.At(dst, i, 0))
		VFMADD231PS(vec.At(b, i, 0), v.Load(vec.At(a, i, 0)), sum)
		VMOVUPS(sum, vec.At(dst, i, 0))
	}, a, b)
}

func rotate(v vec.ISA) {
	v.Func("rotate", "func(position, momentum, gradient *float32, kick, cos, sin float32, lines, n int)")
	position, momentum, gradient := vec.Arg("position"), vec.Arg("momentum"), vec.Arg("gradient")
	kick, cos, sin := scalar(v, "kick"), scalar(v, "cos"), scalar(v, "sin")
	eachLine(v, func(i reg.Register) {
		q := v.Load(vec.At(position, i, 0))
		p := v.Sub(v.Load(vec.At(momentum, i, 0)), v.Mul(kick, vec.At(gradient, i, 0)))
		VMOVUPS(v.Add(v.Mul(cos, q), v.Mul(sin, p)), vec.At(position, i, 0))
		VMOVUPS(v.Sub(v.Mul(cos, p), v.Mul(sin, q)), vec.At(momentum, i, 0))
	}, position, momentum, gradient)
}

// scalar loads a float32 argument into every lane.
func scalar(v vec.ISA, name string) reg.VecVirtual {
	address, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return v.Broadcast(address.Addr)
}

func logistic(v vec.ISA) {
	v.Func("logisticLoss", "func(a, signs, loss *float32, lines, n int)")
	a, signs, loss := vec.Arg("a"), vec.Arg("signs"), vec.Arg("loss")
	eachLine(v, func(i reg.Register) {
		sign := v.Load(vec.At(signs, i, 0))
		wrong := v.Mul(sign, vec.At(a, i, 0))
		odds := v.Exp(v.Clamp(wrong, 40), 1)
		sum := v.Add(odds, v.Number(1))
		VMOVUPS(v.Mul(sign, v.Div(odds, sum)), vec.At(a, i, 0))
		VMOVUPS(v.Add(v.Log(sum), v.Max(v.Zero(), v.Sub(wrong, v.Number(40)))), vec.At(loss, i, 0))
	}, a, signs, loss)
}

func softmax(v vec.ISA, name string, floor float64, withLoss bool) {
	var targets, loss reg.Register
	if withLoss {
		v.Func(name, "func(a, targets, loss *float32, lines, n int)")
		targets, loss = vec.Arg("targets"), vec.Arg("loss")
	} else {
		v.Func(name, "func(a *float32, lines, n int)")
	}
	a, lines := vec.Arg("a"), vec.Arg("lines")
	vec.Loop("cases", vec.Arg("n"), v.Lanes, func(i reg.Register) {
		classes := func(label string, body func(logit, target operand.Mem)) {
			at := vec.Copy(i)
			vec.Loop(label, lines, 1, func(reg.Register) {
				body(vec.At(a, at, 0), vec.At(targets, at, 0))
				ADDQ(operand.U32(stride), at)
			})
		}
		top, sum := v.Load(vec.At(a, i, 0)), v.Zero()
		classes("top", func(logit, _ operand.Mem) { VMAXPS(logit, top, top) })
		present, picked := v.Fill(1), v.Zero()
		if withLoss {
			present = v.Zero()
		}
		classes("sum", func(logit, target operand.Mem) {
			below := v.Sub(v.Load(logit), top)
			if withLoss {
				VFMADD231PS(target, below, picked)
				VADDPS(target, present, present)
			}
			e := v.Exp(v.Max(below, v.Number(-floor)), 1)
			VADDPS(e, sum, sum)
			VMOVUPS(e, logit)
		})
		scale := v.Div(present, sum)
		classes("share", func(logit, target operand.Mem) {
			p := v.Mul(scale, logit)
			if withLoss {
				p = v.Sub(p, target)
			}
			VMOVUPS(p, logit)
		})
		if withLoss {
			VMOVUPS(v.Sub(v.Log(sum), picked), vec.At(loss, i, 0))
		}
	})
	vec.End()
}
