//go:build avo

package neon

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vector is an AVX2 register. Both halves of a broadcast that never changes are one register.
type vector struct {
	halves [2]*register
	block  int  // in which it was first set
	scalar bool // only its first lane is set, which is enough for a factor
}

func newVector() *register { return &register{vector: true} }

// halvesIn returns 1 for an XMM register and 2 for a YMM one.
func halvesIn(op operand.Op) int { return int(op.(reg.Register).Size()) / halfBytes }

func (r *routine) vectorOf(op operand.Op) *vector {
	id := op.(reg.Register).ID()
	if r.vector[id] == nil {
		r.vector[id] = &vector{block: r.block}
	}
	return r.vector[id]
}

// half returns the register that holds half of an operand.
func (r *routine) half(op operand.Op, k int) *register {
	v := r.vectorOf(op)
	if v.halves[k] == nil {
		v.halves[k] = newVector()
	}
	return v.halves[k]
}

// assign makes a result half of an operand. It needs no copy if no earlier block can read the operand.
func (r *routine) assign(op operand.Op, k int, result *register) {
	if v := r.vectorOf(op); v.block == r.block {
		v.halves[k] = result
	} else {
		r.copy(result, r.half(op, k))
	}
}

func (r *routine) copy(from, to *register) { r.emit("VMOV %v.B16, %v.B16", from, to) }

// read returns the registers that hold an operand, and loads it if it is in memory.
func (r *routine) read(op operand.Op, halves int) []*register {
	m, inMemory := op.(operand.Mem)
	registers := make([]*register, halves)
	for k := range registers {
		if registers[k] = newVector(); !inMemory {
			registers[k] = r.half(op, k)
		}
	}
	if _, uniform := r.pool.uniform(op); uniform {
		r.transfer(true, m, registers[:1])
		return []*register{registers[0], registers[0]}[:halves]
	}
	if inMemory {
		r.transfer(true, m, registers)
	}
	return registers
}

// transfer loads or stores one or two halves.
func (r *routine) transfer(load bool, m operand.Mem, halves []*register) {
	const pairReach = 1008
	base, offset := r.address(m)
	if len(halves) == 2 && offset%halfBytes == 0 && max(offset, -offset) <= pairReach {
		text := map[bool]string{true: "FLDPQ %v(%v), (%v, %v)", false: "FSTPQ (%[3]v, %[4]v), %[1]v(%[2]v)"}[load]
		r.emit(text, offset, base, float{halves[0]}, float{halves[1]})
		return
	}
	for k, half := range halves {
		text := map[bool]string{true: "FMOVQ %v(%v), %v", false: "FMOVQ %[3]v, %[1]v(%[2]v)"}[load]
		r.emit(text, offset+halfBytes*k, base, float{half})
	}
}

// all returns the registers of every half of a register operand.
func (r *routine) all(op operand.Op) []*register { return r.read(op, halvesIn(op)) }

// vectorMove translates loads, stores, broadcasts and moves between lanes.
func (r *routine) vectorMove(in *ir.Instruction) bool {
	ops := in.Operands
	switch in.Opcode {
	case "VMOVUPS", "VMOVUPD", "VMOVDQU":
		r.moveVector(ops[0], ops[1])
	case "MOVSD", "VMOVSD":
		r.moveDouble(ops[0], ops[1])
	case "VMOVQ", "VMOVD":
		if ops[0].(reg.Register).Kind() == reg.KindGP {
			r.emit("FMOVD %v, %v", r.integer(ops[0]), float{r.half(ops[1], 0)})
		} else {
			r.emit("FMOVD %v, %v", float{r.half(ops[0], 0)}, r.integer(ops[1]))
		}
	case "VPEXTRQ":
		r.emit("VMOV %v.D[%v], %v", r.half(ops[1], 0), immediate(ops[0]), r.integer(ops[2]))
	case "VBROADCASTSS", "VPBROADCASTD":
		r.broadcast(ops[0], ops[1], "S", "S4")
	case "VBROADCASTSD", "VPBROADCASTQ":
		r.broadcast(ops[0], ops[1], "D", "D2")
	case "VEXTRACTF128", "VEXTRACTI128":
		r.copy(r.half(ops[1], int(immediate(ops[0]))), r.half(ops[2], 0))
	case "VBLENDPS":
		r.blend(immediate(ops[0]), ops[1], ops[2], ops[3])
	case "VMASKMOVPD":
		r.maskedMove(ops[0], ops[1], ops[2])
	default:
		return false
	}
	return true
}

func (r *routine) moveVector(from, to operand.Op) {
	if at, ok := to.(operand.Mem); ok {
		r.transfer(false, at, r.all(from))
	} else if at, ok := from.(operand.Mem); ok {
		r.transfer(true, at, r.all(to))
	} else {
		for k, half := range r.all(from) {
			r.copy(half, r.half(to, k))
		}
	}
}

func (r *routine) moveDouble(from, to operand.Op) {
	if at, ok := to.(operand.Mem); ok {
		place, operands := r.memory(at, 0)
		r.emit("FMOVD %v, "+place, append([]any{float{r.half(from, 0)}}, operands...)...)
		return
	}
	r.loadScalar("D", from.(operand.Mem), r.half(to, 0))
}

// loadScalar loads the first lane, whose size is S or D.
func (r *routine) loadScalar(size string, m operand.Mem, to *register) {
	place, operands := r.memory(m, 0)
	r.emit("FMOV"+size+" "+place+", %v", append(operands, float{to})...)
}

func (r *routine) broadcast(from, to operand.Op, size, lanes string) {
	id := to.(reg.Register).ID()
	m, inMemory := from.(operand.Mem)
	_, uniform := r.pool.uniform(from)
	if uniform && r.writes[id] > 1 {
		r.transfer(true, m, r.all(to))
		return
	}
	low := r.half(to, 0)
	switch {
	case uniform:
		r.transfer(true, m, []*register{low})
	case inMemory && size == "S" && !r.spread[id] && r.writes[id] == 1:
		r.loadScalar(size, m, low)
		r.vectorOf(to).scalar = true
	case inMemory && m.Base == reg.FramePointer:
		r.loadScalar(size, m, low)
		r.emit("VDUP %v."+size+"[0], %[1]v."+lanes, low)
	case inMemory:
		r.emit("VLD1R (%v), [%v."+lanes+"]", r.pointer(m), low)
	default:
		r.emit("VDUP %v."+size+"[0], %v."+lanes, r.half(from, 0), low)
	}
	if r.writes[id] == 1 {
		r.vectorOf(to).halves[1] = low
	} else {
		r.copy(low, r.half(to, 1))
	}
}

// blend takes the float32 lanes whose bits are set from one operand, and the rest from another.
func (r *routine) blend(bits int64, chosen, rest, to operand.Op) {
	const lanes = 4
	for k := range halvesIn(to) {
		result := newVector()
		r.copy(r.half(rest, k), result)
		for lane := range lanes {
			if bits>>(lanes*k+lane)&1 != 0 {
				r.emit("VMOV %v.S[%v], %v.S[%[2]v]", r.half(chosen, k), lane, result)
			}
		}
		r.assign(to, k, result)
	}
}

// maskedMove loads or stores the float64 lanes whose mask is set, and touches no others' memory.
func (r *routine) maskedMove(from, mask, to operand.Op) {
	for lane := range 4 {
		set, k := new(register), lane/2
		r.emit("VMOV %v.D[%v], %v", r.half(mask, k), lane%2, set)
		if at, store := to.(operand.Mem); store {
			pointer := r.pointer(at.Offset(8 * lane))
			r.emit("CBZ %v, 2(PC)", set)
			r.emit("VST1 %v.D[%v], (%v)", r.half(from, k), lane%2, pointer)
			continue
		}
		if lane%2 == 0 {
			r.emit("VMOVI $0, %v.B16", r.half(to, k))
		}
		pointer := r.pointer(from.(operand.Mem).Offset(8 * lane))
		r.emit("CBZ %v, 2(PC)", set)
		r.emit("VLD1 (%v), %v.D[%v]", pointer, r.half(to, k), lane%2)
	}
}
