//go:build avo

// Command moments generates the vector routine behind simd.Deviations.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

func main() {
	const registers, lanes = 4, 4
	isa := vec.ISAs()[0]
	isa.Func("deviations", "func(totals *[2][16]float64, values *float64, n int, from float64)")
	totals, values, n, from := vec.Arg("totals"), vec.Arg("values"), vec.Arg("n"), YMM()
	VBROADCASTSD(Load(Param("from"), XMM()), from)
	var sums [2 * registers]reg.VecVirtual
	for k := range sums {
		sums[k] = YMM()
		VMOVUPD(operand.Mem{Base: totals, Disp: 8 * lanes * k}, sums[k])
	}
	vec.Loop("values", n, registers*lanes, func(i reg.Register) {
		for k := range registers {
			d := isa.Apply(VSUBPD, isa.Load(operand.Mem{Base: values, Index: i, Scale: 8, Disp: 8 * lanes * k}), from)
			VADDPD(d, sums[k], sums[k])
			VADDPD(isa.Apply(VMULPD, d, d), sums[registers+k], sums[registers+k])
		}
	})
	for k, sum := range sums {
		VMOVUPD(sum, operand.Mem{Base: totals, Disp: 8 * lanes * k})
	}
	vec.End()
	Generate()
}
