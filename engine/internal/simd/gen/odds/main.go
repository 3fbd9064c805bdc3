//go:build avo

// Command odds generates the vector routine behind simd.LesserOdds.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

// The logarithm of 2, split so that a whole multiple of the first part is exact.
const (
	ln2High = 0.69314718055966295651160180568695068359375
	ln2Low  = math.Ln2 - ln2High
)

func constant(x float64) reg.VecVirtual {
	bits, v := GP64(), YMM()
	MOVQ(operand.U64(math.Float64bits(x)), bits)
	VMOVQ(bits, v.AsX())
	VBROADCASTSD(v.AsX(), v)
	return v
}

// The method is that of Shibata (2010), which math.Exp uses too: take out a power
// of two, sum the series of exp(r)-1 at a sixteenth of the rest, and square four times.
func main() {
	vec.ISAs()[0].Func("lesserOdds", "func(dst, logits *float64, n int)")
	dst := vec.Arg("dst")
	logits := vec.Arg("logits")
	n := vec.Arg("n")
	var series []operand.Mem
	for k, factorial := 1.0, 1.0; k <= 8; k++ {
		factorial *= k
		series = append(series, AllocLocal(32))
		VMOVUPD(constant(1/factorial), series[len(series)-1])
	}
	sign := constant(math.Copysign(0, -1))
	log2e := constant(math.Log2E)
	high := constant(ln2High)
	low := constant(ln2Low)
	sixteenth := constant(1.0 / 16)
	one := constant(1)
	two := constant(2)
	vec.Loop("logits", n, 4, func(i reg.Register) {
		r := YMM()
		t := YMM()
		power := YMM()
		VORPD(operand.Mem{Base: logits, Index: i, Scale: 8}, sign, r)
		VMULPD(log2e, r, t)
		VCVTPD2DQY(t, power.AsX())
		VCVTDQ2PD(power.AsX(), t)
		VFNMADD231PD(high, t, r)
		VFNMADD231PD(low, t, r)
		VMULPD(sixteenth, r, r)
		VMOVUPD(series[len(series)-1], t)
		for k := len(series) - 2; k >= 0; k-- {
			VFMADD213PD(series[k], r, t)
		}
		for range 4 {
			VMULPD(t, r, r)
			VADDPD(two, r, t)
		}
		VFMADD213PD(one, t, r)
		VPMOVSXDQ(power.AsX(), t)
		VPSLLQ(operand.U8(52), t, t)
		VPADDQ(t, r, r)
		VMOVUPD(r, operand.Mem{Base: dst, Index: i, Scale: 8})
	})
	vec.End()
	Generate()
}
