//go:build avo

// Command raster writes the vector routines for filtering images.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

const lanes = 8

func main() {
	taps("taps8AVX2", 1)
	taps("taps32AVX2", 4)
	diameter()
	constrain()
	spread()
	margins()
	vec.GenerateAll("raster")
}

// blocks runs body at each multiple of width below n, moving the last block back
// so that it ends at n.
func blocks(width int, body func(i reg.Register)) {
	i, last := GP64(), Load(Param("n"), GP64())
	SUBQ(Imm(uint64(width)), last)
	XORQ(i, i)
	Label("block")
	body(i)
	CMPQ(i, last)
	JEQ(LabelRef("done"))
	ADDQ(Imm(uint64(width)), i)
	CMPQ(i, last)
	CMOVQGT(last, i)
	JMP(LabelRef("block"))
	Label("done")
	VZEROUPPER()
	RET()
}

func taps(name string, vectors int) {
	TEXT(name, NOSPLIT, "func(dst, src *float32, offsets *int32, weights *float32, count, n int)")
	Pragma("noescape")
	dst, src, count := Load(Param("dst"), GP64()), Load(Param("src"), GP64()), Load(Param("count"), GP64())
	offsets, weights := Load(Param("offsets"), GP64()), Load(Param("weights"), GP64())
	blocks(vectors*lanes, func(i reg.Register) {
		sums, k, base, offset, weight := make([]reg.VecVirtual, vectors), GP64(), GP64(), GP64(), YMM()
		for v := range sums {
			sums[v] = YMM()
			VXORPS(sums[v], sums[v], sums[v])
		}
		LEAQ(Mem{Base: src, Index: i, Scale: 4}, base)
		XORQ(k, k)
		Label("tap")
		MOVLQSX(Mem{Base: offsets, Index: k, Scale: 4}, offset)
		VBROADCASTSS(Mem{Base: weights, Index: k, Scale: 4}, weight)
		for v, sum := range sums {
			VFMADD231PS(Mem{Base: base, Index: offset, Scale: 4, Disp: 4 * lanes * v}, weight, sum)
		}
		INCQ(k)
		CMPQ(k, count)
		JLT(LabelRef("tap"))
		for v, sum := range sums {
			VMOVUPS(sum, Mem{Base: dst, Index: i, Scale: 4, Disp: 4 * lanes * v})
		}
	})
}

func diameter() {
	TEXT("diameterAVX2", NOSPLIT, "func(dst, gx, gy *float32, offsets *[3]int, weights *[2]float32, n int)")
	Pragma("noescape")
	dst, gx, gy := Load(Param("dst"), GP64()), Load(Param("gx"), GP64()), Load(Param("gy"), GP64())
	offsets, weights, wx, wy := Load(Param("offsets"), GP64()), Load(Param("weights"), GP64()), YMM(), YMM()
	VBROADCASTSS(Mem{Base: weights}, wx)
	VBROADCASTSS(Mem{Base: weights, Disp: 4}, wy)
	blocks(lanes, func(i reg.Register) {
		extreme := func(move, keep func(...Op)) reg.VecVirtual {
			var best reg.VecVirtual
			for k := range 3 {
				at, value := GP64(), YMM()
				MOVQ(i, at)
				move(Mem{Base: offsets, Disp: 8 * k}, at)
				VMULPS(Mem{Base: gx, Index: at, Scale: 4}, wx, value)
				VFMADD231PS(Mem{Base: gy, Index: at, Scale: 4}, wy, value)
				if k > 0 {
					keep(best, value, value)
				}
				best = value
			}
			return best
		}
		ahead := extreme(func(o ...Op) { ADDQ(o[0], o[1]) }, VMAXPS)
		behind := extreme(func(o ...Op) { SUBQ(o[0], o[1]) }, VMINPS)
		VSUBPS(behind, ahead, ahead)
		VMOVUPS(ahead, Mem{Base: dst, Index: i, Scale: 4})
	})
}
