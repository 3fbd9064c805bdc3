//go:build avo

// Command network generates the vector routines of neural networks. Their
// contracts are on the plain Go twins in package simd.
package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

// These repeat constants of package simd, which cannot be imported while its assembly is stale.
const (
	caseStep      = 32 // Step
	stride        = 272
	modeAdd       = 1 // Set is below it, and Scale above
	expLimit      = 30
	softmaxFloor  = 80
	lossLogitSpan = 40
)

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
		softmax(v, "softmax", softmaxFloor, false)
		softmax(v, "softmaxLoss", lossLogitSpan, true)
	}
	vec.GenerateAll("network")
}

func combine(v vec.ISA, outs int) {
	v.Func(fmt.Sprint("combine", outs), "func(dst, w, src *float32, step, ins, n, mode int)")
	dst := vec.Arg("dst")
	w := vec.Arg("w")
	src := vec.Arg("src")
	step := vec.Arg("step")
	ins := vec.Arg("ins")
	n := vec.Arg("n")
	mode := vec.Arg("mode")
	// With few outputs, more cases at a time hide the latency of the sums. Their order is the same.
	vectors := 2
	if outs <= 2 {
		vectors = caseStep / v.Lanes
	}
	vec.Loop("cases", n, vectors*v.Lanes, func(i reg.Register) {
		sums := slices.Collect(slices.Chunk(make([]reg.VecVirtual, outs*vectors), vectors))
		weights, line := vec.Copy(w), GP64()
		LEAQ(vec.At(src, i, 0), line)
		vec.PeeledLoop("inputs", ins, 1, func(reg.Register) {
			inputs := make([]reg.VecVirtual, vectors)
			for k := range inputs {
				inputs[k] = v.Load(operand.Mem{Base: line, Disp: k * v.Bytes()})
			}
			for o := range sums {
				weight := v.Broadcast(operand.Mem{Base: weights, Disp: 4 * o})
				for k, x := range inputs {
					sums[o][k] = v.AddProduct(sums[o][k], weight, x)
				}
			}
			ADDQ(operand.U32(4*stride), line)
			LEAQ(vec.At(weights, step, 0), weights)
		})
		each := func(emit func(at operand.Mem, sum reg.VecVirtual)) {
			for o := range sums {
				for k, sum := range sums[o] {
					emit(vec.At(dst, i, o*stride+k*v.Lanes), sum)
				}
			}
		}
		CMPQ(mode, operand.U8(modeAdd))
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
	dst := vec.Arg("dst")
	src := vec.Arg("src")
	by := vec.Arg("by")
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
	dst := vec.Arg("dst")
	a := vec.Arg("a")
	b := vec.Arg("b")
	eachLine(v, func(i reg.Register) {
		sum := v.Load(vec.At(dst, i, 0))
		VFMADD231PS(vec.At(b, i, 0), v.Load(vec.At(a, i, 0)), sum)
		VMOVUPS(sum, vec.At(dst, i, 0))
	}, a, b)
}

func rotate(v vec.ISA) {
	v.Func("rotate", "func(position, momentum, gradient *float32, kick, cos, sin float32, lines, n int)")
	position := vec.Arg("position")
	momentum := vec.Arg("momentum")
	gradient := vec.Arg("gradient")
	kick := scalar(v, "kick")
	cos := scalar(v, "cos")
	sin := scalar(v, "sin")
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
	a := vec.Arg("a")
	signs := vec.Arg("signs")
	loss := vec.Arg("loss")
	eachLine(v, func(i reg.Register) {
		sign := v.Load(vec.At(signs, i, 0))
		wrong := v.Mul(sign, vec.At(a, i, 0))
		odds := v.Exp(v.Clamp(wrong, lossLogitSpan), 1)
		sum := v.Add(odds, v.Number(1))
		VMOVUPS(v.Mul(sign, v.Div(odds, sum)), vec.At(a, i, 0))
		clampedLoss := v.Log(sum)
		excess := v.Max(v.Zero(), v.Sub(wrong, v.Number(lossLogitSpan)))
		VMOVUPS(v.Add(clampedLoss, excess), vec.At(loss, i, 0))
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
