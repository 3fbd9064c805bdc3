//go:build avo

package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

// factors are the lines that one call multiplies: a few from a on, by each of the four of b.
type factors struct {
	a, n  reg.Register
	lines int
	b     [4]reg.Register
}

// products sums in 16 lanes on both ISAs: AVX2 takes the low eight, then the high.
func products(v vec.ISA, lines int) {
	v.Func(fmt.Sprint("products", lines), "func(dst *float64, a, b *float32, step, columns, n int)")
	f := factors{a: vec.Arg("a"), n: vec.Arg("n"), lines: lines}
	columns := vec.Arg("columns")
	f.b[0] = vec.Arg("b")
	for j := 1; j < len(f.b); j++ { // a column past the last repeats it, and is masked off below
		f.b[j] = GP64()
		LEAQ(operand.Mem{Base: f.b[j-1], Disp: 4 * stride}, f.b[j])
		CMPQ(columns, operand.U8(j))
		CMOVQLE(f.b[j-1], f.b[j])
	}
	totals := make([]reg.VecVirtual, lines)
	if v.Wide() {
		for i, sum := range f.laneSums(v, "cases", 0) {
			totals[i] = YMM()
			VEXTRACTF32X8(operand.U8(1), sum, totals[i])
			VADDPS(sum.AsY(), totals[i], totals[i])
		}
	} else {
		low := AllocLocal(v.Bytes() * lines)
		for i, sum := range f.laneSums(v, "low", 0) {
			VMOVUPS(sum, low.Offset(v.Bytes()*i))
		}
		for i, sum := range f.laneSums(v, "high", v.Lanes) {
			totals[i] = v.Add(sum, low.Offset(v.Bytes()*i))
		}
	}
	addToRows(v, totals, columns)
}

// laneSums returns a vector for each line of a, whose every four lanes hold
// partial sums of its products with the four lines of b.
func (f factors) laneSums(v vec.ISA, label string, firstLane int) []reg.VecVirtual {
	sums := make([][4]reg.VecVirtual, f.lines)
	vec.PeeledLoop(label, f.n, 16, func(c reg.Register) {
		left := make([]reg.VecVirtual, f.lines)
		for i := range left {
			left[i] = v.Load(vec.At(f.a, c, i*stride+firstLane))
		}
		for j, line := range f.b {
			right := v.Load(vec.At(line, c, firstLane))
			for i := range left {
				sums[i][j] = v.AddProduct(sums[i][j], left[i], right)
			}
		}
	})
	folded := make([]reg.VecVirtual, f.lines)
	for i, s := range sums {
		folded[i] = fold(v, s)
	}
	return folded
}

// fold puts (x[0]+x[2]) + (x[1]+x[3]) of vector j into lane j, for every four lanes x.
func fold(v vec.ISA, s [4]reg.VecVirtual) reg.VecVirtual {
	first := v.Add(v.Apply(VUNPCKLPD, s[0], s[1]), v.Apply(VUNPCKHPD, s[0], s[1]))
	second := v.Add(v.Apply(VUNPCKLPD, s[2], s[3]), v.Apply(VUNPCKHPD, s[2], s[3]))
	pairs := v.Reg()
	if !v.Wide() {
		VHADDPS(second, first, pairs)
		return pairs
	}
	// AVX-512 has no horizontal addition.
	const evenLanes, oddLanes = 0b10_00_10_00, 0b11_01_11_01
	VSHUFPS(operand.U8(evenLanes), second, first, pairs)
	VSHUFPS(operand.U8(oddLanes), second, first, first)
	return v.Add(pairs, first)
}

// addToRows adds the first few columns of each total to a row of dst, and ends the routine.
func addToRows(v vec.ISA, totals []reg.VecVirtual, columns reg.Register) {
	dst, step := vec.Arg("dst"), vec.Arg("step")
	row := operand.Mem{Base: dst}
	addAll := func(load, store func(four reg.VecVirtual)) {
		for _, total := range totals {
			four, old := YMM(), YMM()
			if v.Wide() {
				VEXTRACTF32X4(operand.U8(1), total, four.AsX())
			} else {
				VEXTRACTF128(operand.U8(1), total, four.AsX())
			}
			load(old)
			VADDPS(total.AsX(), four.AsX(), four.AsX())
			VCVTPS2PD(four.AsX(), four)
			VADDPD(old, four, four)
			store(four)
			LEAQ(operand.Mem{Base: dst, Index: step, Scale: 8}, dst)
		}
		vec.End()
	}
	// NEON has no masks, and moves masked lanes one by one. So whole rows do without them.
	CMPQ(columns, operand.U8(4))
	JLT(operand.LabelRef("masked"))
	addAll(func(r reg.VecVirtual) { VMOVUPD(row, r) }, func(r reg.VecVirtual) { VMOVUPD(r, row) })

	Label("masked")
	order := GLOBL(fmt.Sprint("order", v.Name, len(totals)), RODATA|NOPTR)
	for j := range 4 {
		DATA(8*j, operand.U64(j))
	}
	mask := YMM()
	VMOVQ(columns, mask.AsX())
	VPBROADCASTQ(mask.AsX(), mask)
	if v.Wide() {
		k := K()
		VPCMPGTQ(order, mask, k)
		addAll(func(r reg.VecVirtual) { VMOVUPD_Z(row, k, r) }, func(r reg.VecVirtual) { VMOVUPD(r, k, row) })
		return
	}
	VPCMPGTQ(order, mask, mask)
	addAll(func(r reg.VecVirtual) { VMASKMOVPD(row, mask, r) }, func(r reg.VecVirtual) { VMASKMOVPD(r, mask, row) })
}
