//go:build avo

package neon

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// An encoding is a vector instruction with all its registers 0, from the Arm Architecture Reference Manual.
// Go 1.26's assembler has almost none of them.
type encoding struct {
	name, lanes string
	opcode      uint32
}

var (
	fmla   = encoding{"fmla", "4s", 0x4e20cc00}
	fmul   = encoding{"fmul", "4s", 0x6e20dc00}
	fneg   = encoding{"fneg", "4s", 0x6ea0f800}
	fcmgt  = encoding{"fcmgt", "4s", 0x6ea0e400}
	fminnm = encoding{"fminnm", "4s", 0x4ea0c400}
	fmaxnm = encoding{"fmaxnm", "4s", 0x4e20c400}
	bsl    = encoding{"bsl", "16b", 0x6e601c00}
	orr    = encoding{"orr", "16b", 0x4ea01c00}
	eor    = encoding{"eor", "16b", 0x6e201c00}
)

// binary instructions set a result from two operands, in the order of Intel's syntax.
var binary = map[string]encoding{
	"VADDPS":    {"fadd", "4s", 0x4e20d400},
	"VADDPD":    {"fadd", "2d", 0x4e60d400},
	"VHADDPS":   {"faddp", "4s", 0x6e20d400},
	"VHADDPD":   {"faddp", "2d", 0x6e60d400},
	"VSUBPS":    {"fsub", "4s", 0x4ea0d400},
	"VMULPS":    fmul,
	"VDIVPS":    {"fdiv", "4s", 0x6e20fc00},
	"VPADDD":    {"add", "4s", 0x4ea08400},
	"VPADDQ":    {"add", "2d", 0x4ee08400},
	"VPSUBD":    {"sub", "4s", 0x6ea08400},
	"VPSUBQ":    {"sub", "2d", 0x6ee08400},
	"VPMAXSD":   {"smax", "4s", 0x4ea06400},
	"VPMINSD":   {"smin", "4s", 0x4ea06c00},
	"VPMINUD":   {"umin", "4s", 0x6ea06c00},
	"VPCMPGTD":  {"cmgt", "4s", 0x4ea03400},
	"VPCMPGTQ":  {"cmgt", "2d", 0x4ee03400},
	"VUNPCKLPS": {"zip1", "4s", 0x4e803800},
	"VUNPCKHPS": {"zip2", "4s", 0x4e807800},
	"VUNPCKLPD": {"zip1", "2d", 0x4ec03800},
	"VUNPCKHPD": {"zip2", "2d", 0x4ec07800},
	"VANDPS":    {"and", "16b", 0x4e201c00},
	"VPOR":      orr,
	"VPXOR":     eor,
	"VXORPS":    eor,
}

// accumulating instructions add a product to their result, or subtract it, and round once.
var accumulating = map[string]encoding{
	"VFMADD231PS":  fmla,
	"VFMADD231PD":  {"fmla", "2d", 0x4e60cc00},
	"VFNMADD231PS": {"fmls", "4s", 0x4ea0cc00},
}

// byElement has the opcodes of the forms whose second factor is the first lane of a register.
var byElement = map[encoding]uint32{fmla: 0x4f801000, fmul: 0x4f809000}

var unary = map[string]encoding{
	"VSQRTPS":    {"fsqrt", "4s", 0x6ea1f800},
	"VCVTDQ2PS":  {"scvtf", "4s", 0x4e21d800},
	"VCVTTPS2DQ": {"fcvtzs", "4s", 0x4ea1b800},
}

// comparisons are by instruction and predicate. NEON has only "greater", so the operands change places.
var comparisons = map[string]encoding{
	"VCMPPS 17": fcmgt,
	"VCMPPD 17": {"fcmgt", "2d", 0x6ee0e400},
	"VCMPPD 18": {"fcmge", "2d", 0x6e60e400},
}

// encode emits an instruction on whole registers, the result first.
func (r *routine) encode(e encoding, registers ...any) {
	text := e.name + " %v." + e.lanes
	for range registers[1:] {
		text += ", %v." + e.lanes
	}
	r.word(e.opcode, text, registers...)
}

func (r *routine) word(opcode uint32, text string, registers ...any) {
	r.code = append(r.code, instruction{opcode: opcode, text: text, operands: registers})
}

// vectorArithmetic translates an instruction whose last operand is its result.
func (r *routine) vectorArithmetic(in *ir.Instruction) bool {
	ops := in.Operands
	to := ops[len(ops)-1]
	if e, ok := binary[in.Opcode]; ok {
		r.apply(e, to, ops[1], ops[0])
	} else if e, ok := accumulating[in.Opcode]; ok {
		r.apply(e, to, ops[1], ops[0])
	} else if e, ok := unary[in.Opcode]; ok {
		r.apply(e, to, ops[0])
	} else {
		return r.compoundArithmetic(in.Opcode, ops, to)
	}
	return true
}

func (r *routine) apply(e encoding, to operand.Op, operands ...operand.Op) {
	var sources [][]*register
	for _, op := range operands {
		sources = append(sources, r.read(op, halvesIn(to)))
	}
	for k, result := range r.all(to) {
		if opcode, ok := byElement[e]; ok && r.vectorOf(operands[0]).scalar {
			r.word(opcode, e.name+" %v.4s, %v.4s, %v.s[0]", result, sources[1][k], sources[0][k])
			continue
		}
		registers := []any{result}
		for _, source := range sources {
			registers = append(registers, source[k])
		}
		r.encode(e, registers...)
	}
}

// compoundArithmetic translates the instructions that NEON has in another form.
func (r *routine) compoundArithmetic(opcode string, ops []operand.Op, to operand.Op) bool {
	switch opcode {
	case "VMINPS", "VMAXPS":
		r.extreme(opcode == "VMAXPS", ops[1], ops[0], to)
	case "VCMPPS", "VCMPPD":
		e, ok := comparisons[fmt.Sprint(opcode, " ", immediate(ops[0]))]
		if ok {
			r.apply(e, to, ops[1], ops[2])
		}
		return ok
	case "VFMSUB231PS":
		r.apply(fneg, to, to)
		r.apply(fmla, to, ops[1], ops[0])
	case "VFMADD213PS":
		m, inMemory := ops[0].(operand.Mem)
		if !inMemory {
			return false
		}
		sums := []*register{newVector(), newVector()}[:halvesIn(to)]
		r.transfer(true, m, sums)
		for k, sum := range sums {
			r.encode(fmla, sum, r.half(to, k), r.half(ops[1], k))
			r.assign(to, k, sum)
		}
	case "VFMADD231SD":
		factor, sum := newVector(), float{r.half(to, 0)}
		r.loadScalar("D", ops[0].(operand.Mem), factor)
		r.emit("FMADDD %v, %v, %v, %[2]v", float{factor}, sum, float{r.half(ops[1], 0)})
	case "VPSLLD", "VPSRAD":
		shift := uint32(immediate(ops[0]))
		word, name := 0x4f005400|(32+shift)<<16, "shl"
		if opcode == "VPSRAD" {
			word, name = 0x4f000400|(64-shift)<<16, "sshr"
		}
		for k, source := range r.all(ops[1]) {
			r.word(word, fmt.Sprint(name, " %v.4s, %v.4s, #", shift), r.half(to, k), source)
		}
	case "VCVTPS2PD":
		source := r.half(ops[0], 0)
		r.word(0x4e617800, "fcvtl2 %v.2d, %v.4s", r.half(to, 1), source)
		r.word(0x0e617800, "fcvtl %v.2d, %v.2s", r.half(to, 0), source)
	case "VPTEST":
		if ops[0] != ops[1] {
			return false
		}
		r.compareWithZero(to)
	default:
		return false
	}
	return true
}

// extreme gives the greater or the lesser of a and b. As on x86, that is b if they tie or either is NaN.
func (r *routine) extreme(greater bool, a, b, to operand.Op) {
	bits, uniform := r.pool.uniform(b)
	if limit := math.Float32frombits(bits); uniform && (limit < 0 || limit > 0) {
		r.apply(map[bool]encoding{true: fmaxnm, false: fminnm}[greater], to, a, b)
		return
	}
	first, second := r.all(a), r.read(b, halvesIn(to))
	for k := range first {
		result := newVector()
		if greater {
			r.encode(fcmgt, result, first[k], second[k])
		} else {
			r.encode(fcmgt, result, second[k], first[k])
		}
		r.encode(bsl, result, first[k], second[k])
		r.assign(to, k, result)
	}
}

// compareWithZero sets the flags by whether any bit of a YMM register is set.
func (r *routine) compareWithZero(op operand.Op) {
	both := newVector()
	low := new(register)
	high := new(register)
	r.encode(orr, both, r.half(op, 0), r.half(op, 1))
	r.emit("VMOV %v.D[0], %v", both, low)
	r.emit("VMOV %v.D[1], %v", both, high)
	r.emit("ORR %v, %v", high, low)
	r.emit("CMP $0, %v", low)
}
