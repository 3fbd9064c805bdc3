//go:build avo

// Command search generates the vector routines of Pareto training and feature
// selection. Their contracts are on the plain Go twins in package simd.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/gen/vec"
)

const (
	lanes       = 32 // simd.MemberLanes
	memberBytes = 4 * lanes
)

func main() {
	for _, v := range vec.ISAs() {
		linearMargins(v)
		networkMargins(v)
	}
	avx2 := vec.ISAs()[0]
	countPositive(avx2)
	dot(avx2)
	threeDots(avx2)
	addScaled(avx2)
	countPairs(avx2)
	vec.GenerateAll("search")
}

// parts addresses the vectors of one simd.Members.
func parts(v vec.ISA, base reg.Register) (all []operand.Mem) {
	for offset := 0; offset < memberBytes; offset += v.Bytes() {
		all = append(all, operand.Mem{Base: base, Disp: offset})
	}
	return all
}

// weigh returns a unit's sums for a row, and moves unit on to the next one.
func weigh(v vec.ISA, unit, row, inputs reg.Register) (sums []reg.VecVirtual) {
	bias := GP64()
	IMUL3Q(operand.U32(memberBytes), inputs, bias)
	ADDQ(unit, bias)
	for _, at := range parts(v, bias) {
		sums = append(sums, v.Load(at))
	}
	vec.Loop("inputs", inputs, 1, func(j reg.Register) {
		x := v.Broadcast(vec.At(row, j, 0))
		for k, at := range parts(v, unit) {
			VFMADD231PS(at, x, sums[k])
		}
		ADDQ(operand.U32(memberBytes), unit)
	})
	ADDQ(operand.U32(memberBytes), unit)
	return sums
}

// eachRow stores what margins returns for each row.
func eachRow(v vec.ISA, margins func(row, inputs reg.Register) []reg.VecVirtual) {
	dst := vec.Arg("dst")
	row := vec.Arg("rows")
	n := vec.Arg("n")
	inputs := vec.Arg("inputs")
	vec.Loop("rows", n, 1, func(reg.Register) {
		for k, margin := range margins(row, inputs) {
			VMOVUPS(margin, parts(v, dst)[k])
		}
		ADDQ(operand.U32(memberBytes), dst)
		LEAQ(vec.At(row, inputs, 0), row)
	})
	vec.End()
}

func linearMargins(v vec.ISA) {
	v.Func("linearMargins", "func(dst, rows, output *float32, n, inputs int)")
	output := vec.Arg("output")
	eachRow(v, func(row, inputs reg.Register) []reg.VecVirtual { return weigh(v, vec.Copy(output), row, inputs) })
}

func networkMargins(v vec.ISA) {
	v.Func("networkMargins", "func(dst, rows, hidden, output *float32, n, inputs, units int)")
	hidden := vec.Arg("hidden")
	output := vec.Arg("output")
	units := vec.Arg("units")
	eachRow(v, func(row, inputs reg.Register) (margins []reg.VecVirtual) {
		unit, weight := vec.Copy(hidden), vec.Copy(output)
		for range parts(v, weight) {
			margins = append(margins, v.Zero())
		}
		vec.Loop("units", units, 1, func(reg.Register) {
			for k, a := range weigh(v, unit, row, inputs) {
				odds := v.Exp(v.Clamp(a, 40), -1)
				VADDPS(v.Div(v.Load(parts(v, weight)[k]), v.Add(odds, vec.Const(1))), margins[k], margins[k])
			}
			ADDQ(operand.U32(memberBytes), weight)
		})
		for k, bias := range parts(v, weight) {
			VADDPS(bias, margins[k], margins[k])
		}
		return margins
	})
}

// The predicates of VCMPPS and VCMPPD that are false for NaN.
const (
	less        = operand.U8(0x11)
	lessOrEqual = operand.U8(0x12)
)

func countPositive(v vec.ISA) {
	v.Func("countPositive", "func(counts *int32, a, b *float32, n int)")
	counts := vec.Arg("counts")
	a := vec.Arg("a")
	b := vec.Arg("b")
	n := vec.Arg("n")
	zero := v.Zero()
	var totals []reg.VecVirtual
	for _, at := range parts(v, counts) {
		totals = append(totals, v.Load(at))
	}
	vec.Loop("rows", n, lanes, func(i reg.Register) {
		for k, total := range totals {
			positive := v.Min(v.Load(vec.At(a, i, k*v.Lanes)), vec.At(b, i, k*v.Lanes))
			VCMPPS(less, positive, zero, positive)
			VPSUBD(positive, total, total)
		}
	})
	for k, at := range parts(v, counts) {
		VMOVUPS(totals[k], at)
	}
	vec.End()
}

// double addresses the float64 at base[index+offset].
func double(base, index reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 8, Disp: 8 * offset}
}

// whileLeft emits body for as long as step elements are left before n.
func whileLeft(label string, i, n reg.Register, step int, body func()) {
	end := GP64()
	Label(label)
	LEAQ(operand.Mem{Base: i, Disp: step}, end)
	CMPQ(end, n)
	JGT(operand.LabelRef(label + "Done"))
	body()
	MOVQ(end, i)
	JMP(operand.LabelRef(label))
	Label(label + "Done")
}

func dot(v vec.ISA) {
	v.Func("dot", "func(x, y *float64, n int) float64")
	dots(v, vec.Arg("x"))
}

func threeDots(v vec.ISA) {
	v.Func("threeDots", "func(a, b, c, y *float64, n int) (ay, by, cy float64)")
	dots(v, vec.Arg("a"), vec.Arg("b"), vec.Arg("c"))
}

// dots returns the dot product of each x with the argument y.
func dots(v vec.ISA, xs ...reg.Register) {
	y := vec.Arg("y")
	n := vec.Arg("n")
	i := vec.Counter()
	var sums [][]reg.VecVirtual
	for range xs {
		sums = append(sums, []reg.VecVirtual{v.Zero(), v.Zero(), v.Zero(), v.Zero()})
	}
	multiply := func(vectors int) func() {
		return func() {
			for k := range vectors {
				shared := v.Load(double(y, i, 4*k))
				for j, x := range xs {
					VFMADD231PD(double(x, i, 4*k), shared, sums[j][k])
				}
			}
		}
	}
	whileLeft("sixteens", i, n, 16, multiply(4))
	whileLeft("fours", i, n, 4, multiply(1))
	var totals []reg.VecVirtual
	for _, s := range sums {
		all, total := v.Apply(VADDPD, v.Apply(VADDPD, s[0], s[1]), v.Apply(VADDPD, s[2], s[3])), XMM()
		VEXTRACTF128(operand.U8(1), all, total)
		VADDPD(all.AsX(), total, total)
		VHADDPD(total, total, total)
		totals = append(totals, total)
	}
	whileLeft("ones", i, n, 1, func() {
		one := XMM()
		VMOVSD(double(y, i, 0), one)
		for j, x := range xs {
			VFMADD231SD(double(x, i, 0), one, totals[j])
		}
	})
	VZEROUPPER()
	for j, total := range totals {
		Store(total, ReturnIndex(j))
	}
	RET()
}

func addScaled(v vec.ISA) {
	v.Func("addScaled", "func(dst, x *float64, scale float64, n int)")
	dst := vec.Arg("dst")
	x := vec.Arg("x")
	n := vec.Arg("n")
	i := vec.Counter()
	scale := YMM()
	VBROADCASTSD(Load(Param("scale"), XMM()), scale)
	add := func(vectors int) func() {
		return func() {
			for k := range vectors {
				sum := v.Load(double(dst, i, 4*k))
				VFMADD231PD(double(x, i, 4*k), scale, sum)
				VMOVUPD(sum, double(dst, i, 4*k))
			}
		}
	}
	whileLeft("sixteens", i, n, 16, add(4))
	whileLeft("fours", i, n, 4, add(1))
	whileLeft("ones", i, n, 1, func() {
		sum := XMM()
		VMOVSD(double(dst, i, 0), sum)
		VFMADD231SD(double(x, i, 0), scale.AsX(), sum)
		VMOVSD(sum, double(dst, i, 0))
	})
	vec.End()
}

func countPairs(v vec.ISA) {
	v.Func("countPairs", "func(low, high *float64, lows, highs int) int")
	low := vec.Arg("low")
	high := vec.Arg("high")
	lows := vec.Arg("lows")
	highs := vec.Arg("highs")
	counts := []reg.VecVirtual{v.Zero(), v.Zero(), v.Zero(), v.Zero()}
	vec.Loop("lows", lows, 8, func(i reg.Register) {
		held := []reg.VecVirtual{v.Load(double(low, i, 0)), v.Load(double(low, i, 4))}
		vec.Loop("highs", highs, 1, func(j reg.Register) {
			y := YMM()
			VBROADCASTSD(double(high, j, 0), y)
			for k, count := range counts {
				holds := YMM()
				VCMPPD([]operand.U8{less, lessOrEqual}[k%2], y, held[k/2], holds)
				VPSUBQ(holds, count, count)
			}
		})
	})
	all := v.Apply(VPADDQ, v.Apply(VPADDQ, counts[0], counts[1]), v.Apply(VPADDQ, counts[2], counts[3]))
	pair := XMM()
	first := GP64()
	second := GP64()
	VEXTRACTI128(operand.U8(1), all, pair)
	VPADDQ(all.AsX(), pair, pair)
	VMOVQ(pair, first)
	VPEXTRQ(operand.U8(1), pair, second)
	ADDQ(second, first)
	Store(first, ReturnIndex(0))
	vec.End()
}
