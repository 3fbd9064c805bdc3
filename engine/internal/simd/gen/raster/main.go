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

func avx2() vec.ISA { return vec.ISAs()[0] }

func main() {
	taps("taps8AVX2", 1)
	taps("taps32AVX2", 4)
	taps("taps64AVX2", 8)
	normalize()
	ring()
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

// taps keeps several vectors of sums, so that one multiplication need not wait for the one before.
func taps(name string, vectors int) {
	TEXT(name, NOSPLIT, "func(dst, src *float32, offsets *int32, weights *float32, count, n int)")
	Pragma("noescape")
	dst, src := vec.Arg("dst"), vec.Arg("src")
	offsets, weights := vec.Arg("offsets"), vec.Arg("weights")
	count := vec.Arg("count")
	blocks(vectors*lanes, func(i reg.Register) {
		sums := make([]reg.VecVirtual, vectors)
		for v := range sums {
			sums[v] = YMM()
			VXORPS(sums[v], sums[v], sums[v])
		}
		base := GP64()
		LEAQ(vec.At(src, i, 0), base)
		vec.Loop("tap", count, 1, func(k reg.Register) {
			offset := GP64()
			MOVLQSX(vec.At(offsets, k, 0), offset)
			weight := avx2().Broadcast(vec.At(weights, k, 0))
			for v, sum := range sums {
				VFMADD231PS(vec.At(base, offset, lanes*v), weight, sum)
			}
		})
		for v, sum := range sums {
			VMOVUPS(sum, vec.At(dst, i, lanes*v))
		}
	})
}

// normalize works in place, so its blocks cannot overlap: n is a multiple of lanes.
func normalize() {
	v := avx2()
	v.Func("normalize", "func(x, y, size, least *float32, n int)")
	xs, ys := vec.Arg("x"), vec.Arg("y")
	sizes := vec.Arg("size")
	least := v.Broadcast(Mem{Base: vec.Arg("least")})
	blocks(lanes, func(i reg.Register) {
		x, y := v.Load(vec.At(xs, i, 0)), v.Load(vec.At(ys, i, 0))
		size := v.Add(v.Sqrt(v.Add(v.Mul(x, x), v.Mul(y, y))), least)
		VMOVUPS(v.Div(x, size), vec.At(xs, i, 0))
		VMOVUPS(v.Div(y, size), vec.At(ys, i, 0))
		VMOVUPS(size, vec.At(sizes, i, 0))
	})
}

// The layout of simd.Diameter, in bytes.
const inwardAt, diameterBytes = 24, 32

func ring() {
	v := avx2()
	v.Func("ring", "func(dst, gx, gy *float32, diameters *int, bytes int, share *float32, n int)")
	dst := vec.Arg("dst")
	gx, gy := vec.Arg("gx"), vec.Arg("gy")
	diameters, bytes := vec.Arg("diameters"), vec.Arg("bytes")
	share := v.Broadcast(Mem{Base: vec.Arg("share")})
	blocks(lanes, func(i reg.Register) {
		sum, squares := v.Zero(), v.Zero()
		vec.Loop("diameter", bytes, diameterBytes, func(d reg.Register) {
			diameter := vec.Copy(diameters)
			ADDQ(d, diameter)
			inwardX := v.Broadcast(Mem{Base: diameter, Disp: inwardAt})
			inwardY := v.Broadcast(Mem{Base: diameter, Disp: inwardAt + 4})
			extreme := func(move func(offset, at Op), keep func(a, b Op) reg.VecVirtual) (best reg.VecVirtual) {
				for k := range 3 {
					at := vec.Copy(i)
					move(Mem{Base: diameter, Disp: 8 * k}, at)
					component := v.Mul(inwardX, vec.At(gx, at, 0))
					VFMADD231PS(vec.At(gy, at, 0), inwardY, component)
					if k > 0 {
						component = keep(component, best)
					}
					best = component
				}
				return best
			}
			agreement := v.Sub(extreme(ADDQ, v.Max), extreme(SUBQ, v.Min))
			VADDPS(agreement, sum, sum)
			VFMADD231PS(agreement, agreement, squares)
		})
		mean := v.Mul(sum, share)
		variance := v.Max(v.Sub(v.Mul(squares, share), v.Mul(mean, mean)), v.Zero())
		VMOVUPS(v.Sub(mean, v.Sqrt(variance)), vec.At(dst, i, 0))
	})
}
