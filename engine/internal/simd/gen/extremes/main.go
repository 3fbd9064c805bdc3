//go:build avo

// Command extremes generates the vector routine behind simd.Extremes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

func main() {
	const lanes = 4
	isa := vec.ISAs()[0]
	isa.Func("extremes", "func(lows, highs *[4]float64, values *float64, n int)")
	lows, highs := operand.Mem{Base: vec.Arg("lows")}, operand.Mem{Base: vec.Arg("highs")}
	values, n := vec.Arg("values"), vec.Arg("n")
	low, high := isa.Load(lows), isa.Load(highs)
	vec.Loop("values", n, lanes, func(i reg.Register) {
		x := isa.Load(operand.Mem{Base: values, Index: i, Scale: 8})
		// If either operand is NaN, these give the one that is written first.
		VMINPD(low, x, low)
		VMAXPD(high, x, high)
	})
	VMOVUPD(low, lows)
	VMOVUPD(high, highs)
	vec.End()
	Generate()
}
