//go:build avo

// Package vec is what the assembly generators share. A generator writes each
// routine once against an ISA, which keeps AVX2 and AVX-512 alike to the bit,
// and package neon translates the AVX2 version.
// The avo build tag keeps all of this out of the product.
package vec

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/cadxlab/cadxlab/engine/internal/simd/tanh"
)

// An ISA emits float32 arithmetic at one vector width. Each method returns a
// new register, and the last operand of each may be in memory.
type ISA struct {
	Name  string // ends the routines' names
	Lanes int
}

// ISAs lists the instruction sets.
func ISAs() []ISA { return []ISA{{"AVX2", 8}, {"AVX512", 16}} }

// Wide reports whether this is AVX-512.
func (v ISA) Wide() bool { return v.Lanes == 16 }

// Bytes is the size of a vector.
func (v ISA) Bytes() int { return 4 * v.Lanes }

// Func starts a routine whose pointer arguments do not escape.
func (v ISA) Func(name, signature string) {
	TEXT(name+v.Name, NOSPLIT, signature)
	Pragma("noescape")
}

// End ends a routine.
func End() {
	VZEROUPPER()
	RET()
}

// Arg loads an integer or pointer argument.
func Arg(name string) reg.Register { return Load(Param(name), GP64()) }

// Reg returns a new vector register.
func (v ISA) Reg() reg.VecVirtual {
	if v.Wide() {
		return ZMM()
	}
	return YMM()
}

var constants = map[uint32]operand.Mem{}

// Bits returns a memory operand with the same 32 bits in every lane.
func Bits(bits uint32) operand.Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = GLOBL(fmt.Sprintf("lanes%08x", bits), RODATA|NOPTR)
		for i := range 8 {
			DATA(8*i, operand.U64(uint64(bits)<<32|uint64(bits)))
		}
	}
	return constants[bits]
}

// Const returns a memory operand with x in every lane.
func Const(x float64) operand.Mem { return Bits(math.Float32bits(float32(x))) }

// Number is Const for the last operand of arithmetic. The linker aligns data to
// only 32 bytes, so AVX-512 broadcasts it instead of loading across cache lines.
func (v ISA) Number(x float64) operand.Op {
	if v.Wide() {
		return v.Broadcast(Const(x))
	}
	return Const(x)
}

// Fill returns a register with x in every lane.
func (v ISA) Fill(x float64) reg.VecVirtual { return v.Broadcast(Const(x)) }

// Load copies a vector from memory or from a register.
func (v ISA) Load(from operand.Op) reg.VecVirtual {
	r := v.Reg()
	VMOVUPS(from, r)
	return r
}

// Zero returns a register of zeros.
func (v ISA) Zero() reg.VecVirtual { return v.Fill(0) }

// Broadcast loads one float32 into every lane.
func (v ISA) Broadcast(from operand.Mem) reg.VecVirtual {
	r := v.Reg()
	VBROADCASTSS(from, r)
	return r
}

// Apply returns a op b, for an instruction such as VADDPS.
func (v ISA) Apply(op func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	r := v.Reg()
	op(b, a, r)
	return r
}

// Add returns a + b.
func (v ISA) Add(a, b operand.Op) reg.VecVirtual { return v.Apply(VADDPS, a, b) }

// Sub returns a - b.
func (v ISA) Sub(a, b operand.Op) reg.VecVirtual { return v.Apply(VSUBPS, a, b) }

// Mul returns a * b.
func (v ISA) Mul(a, b operand.Op) reg.VecVirtual { return v.Apply(VMULPS, a, b) }

// Div returns a / b, correctly rounded.
func (v ISA) Div(a, b operand.Op) reg.VecVirtual { return v.Apply(VDIVPS, a, b) }

// Min returns the lesser of a and b, or b if either is NaN.
func (v ISA) Min(a, b operand.Op) reg.VecVirtual { return v.Apply(VMINPS, a, b) }

// Max returns the greater of a and b, or b if either is NaN.
func (v ISA) Max(a, b operand.Op) reg.VecVirtual { return v.Apply(VMAXPS, a, b) }

// AddProduct adds a * b to a sum in place, and returns it. A nil sum starts at the product.
func (v ISA) AddProduct(sum reg.VecVirtual, a, b operand.Op) reg.VecVirtual {
	if sum == nil {
		return v.Mul(a, b)
	}
	VFMADD231PS(b, a, sum)
	return sum
}

// Sqrt returns the square root of a, correctly rounded.
func (v ISA) Sqrt(a operand.Op) reg.VecVirtual {
	r := v.Reg()
	VSQRTPS(a, r)
	return r
}

// Clamp limits x to the range from -limit to limit.
func (v ISA) Clamp(x operand.Op, limit float64) reg.VecVirtual {
	return v.Min(v.Max(x, v.Number(-limit)), v.Number(limit))
}

// Polynomial evaluates coefficients, the constant term first, at x.
func (v ISA) Polynomial(x operand.Op, coefficients ...float64) reg.VecVirtual {
	r := v.Fill(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		VFMADD213PS(v.Number(coefficients[i]), x, r)
	}
	return r
}

// Exp returns exp(scale*x), which must lie between exp(-87) and exp(87). It splits the
// power of 2 into a whole number, which goes into the exponent's bits, and a fraction.
func (v ISA) Exp(x operand.Op, scale float64) reg.VecVirtual {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	shifted := v.Fill(rounder)
	VFMADD231PS(v.Number(scale*math.Log2E), x, shifted)
	fraction := v.Sub(shifted, v.Number(rounder))
	VFMSUB231PS(v.Number(scale*math.Log2E), x, fraction)
	taylor := []float64{1}
	for i := 1.0; i <= 6; i++ {
		taylor = append(taylor, taylor[len(taylor)-1]*math.Ln2/i)
	}
	return v.Apply(VPADDD, v.Polynomial(fraction, taylor...), v.Apply(VPSLLD, shifted, operand.U8(23)))
}

// Log returns the natural logarithm of a positive, normal x. For the mantissa m, which it
// takes between √½ and √2, it sums the series of 2 artanh((m-1)/(m+1)).
func (v ISA) Log(x operand.Op) reg.VecVirtual {
	exponent := v.Apply(VPSRAD, v.Apply(VPSUBD, x, v.Number(math.Sqrt2/2)), operand.U8(23))
	mantissa := v.Apply(VPSUBD, x, v.Apply(VPSLLD, exponent, operand.U8(23)))
	s := v.Div(v.Sub(mantissa, v.Number(1)), v.Add(mantissa, v.Number(1)))
	r := v.Mul(s, v.Polynomial(v.Mul(s, s), 2, 2.0/3, 2.0/5, 2.0/7))
	VCVTDQ2PS(exponent, exponent)
	VFMADD231PS(v.Number(math.Ln2), exponent, r)
	return r
}

// Sigmoid returns 1/(1+exp(-x)) within a few units in the last place, down to x = -80.
func (v ISA) Sigmoid(x operand.Op) reg.VecVirtual {
	return v.Div(v.Fill(1), v.Add(v.Exp(v.Clamp(x, 80), -1), v.Number(1)))
}

// Tanh returns tanh(x) within 5e-7.
func (v ISA) Tanh(x operand.Op) reg.VecVirtual {
	x = v.Clamp(x, tanh.Limit)
	square := v.Mul(x, x)
	above := v.Polynomial(square, 1, tanh.P1, tanh.P2, tanh.P3, tanh.P4)
	below := v.Polynomial(square, 1, tanh.Q1, tanh.Q2, tanh.Q3, tanh.Q4)
	return v.Div(v.Mul(above, x), below)
}

// Counter returns a general register that holds 0.
func Counter() reg.Register {
	index := GP64()
	XORL(index.As32(), index.As32())
	return index
}

// Loop emits body for an index from 0 up to limit, which must be positive.
func Loop(label string, limit operand.Op, step int, body func(index reg.Register)) {
	continueLoop(label, Counter(), limit, step, body)
}

// PeeledLoop is Loop with a separate copy of body for index 0, in which AddProduct can start its sums.
// That saves clearing them, which on NEON takes an instruction for every four lanes.
func PeeledLoop(label string, limit operand.Op, step int, body func(index reg.Register)) {
	index := Counter()
	body(index)
	ADDQ(operand.U32(step), index)
	CMPQ(index, limit)
	JGE(operand.LabelRef(label + "Done"))
	continueLoop(label, index, limit, step, body)
	Label(label + "Done")
}

func continueLoop(label string, index reg.Register, limit operand.Op, step int, body func(index reg.Register)) {
	Label(label)
	body(index)
	ADDQ(operand.U32(step), index)
	CMPQ(index, limit)
	JLT(operand.LabelRef(label))
}

// At addresses the float32 at base[index+offset].
func At(base, index reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: 4, Disp: 4 * offset}
}

// Copy returns a new general register with the same value.
func Copy(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}
