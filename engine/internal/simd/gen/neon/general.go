//go:build avo

package neon

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// conditions are the signed ones, which follow a comparison or a count down to 0.
var conditions = map[string]string{"EQ": "EQ", "NE": "NE", "NZ": "NE", "LT": "LT", "LE": "LE", "GT": "GT", "GE": "GE"}

// generalInstruction translates arithmetic on integers and addresses, and branches.
func (r *routine) generalInstruction(in *ir.Instruction) bool {
	ops := in.Operands
	switch in.Opcode {
	case "VZEROUPPER":
	case "RET":
		r.emit("RET")
	case "MOVQ":
		r.move("MOVD", ops[0], ops[1])
	case "MOVL":
		r.move("MOVWU", ops[0], ops[1])
	case "MOVLQSX":
		r.move("MOVW", ops[0], ops[1])
	case "XORL", "XORQ":
		if ops[0] != ops[1] {
			return false
		}
		r.emit("MOVD $0, %v", r.integer(ops[1]))
	case "ADDQ", "SUBQ":
		r.emit(in.Opcode[:3]+" %v, %v", r.integerOperand(ops[0]), r.integer(ops[1]))
	case "INCQ":
		r.emit("ADD $1, %v", r.integer(ops[0]))
	case "DECQ":
		r.emit("SUBS $1, %v", r.integer(ops[0]))
	case "NEGQ":
		r.emit("NEG %v, %[1]v", r.integer(ops[0]))
	case "IMUL3Q":
		factor := new(register)
		r.emit("MOVD %v, %v", r.integerOperand(ops[0]), factor)
		r.emit("MUL %v, %v, %v", factor, r.integer(ops[1]), r.integer(ops[2]))
	case "LEAQ":
		if m := ops[0].(operand.Mem); m.Index != nil && m.Disp == 0 {
			r.addIndex(m, r.integer(ops[1]))
		} else {
			base, offset := r.address(m)
			r.emit("ADD $%v, %v, %v", offset, base, r.integer(ops[1]))
		}
	case "CMPQ":
		r.emit("CMP %v, %v", r.integerOperand(ops[1]), r.integer(ops[0]))
	case "SETNE":
		r.emit("CSET NE, %v", r.integer(ops[0]))
	case "JMP":
		r.branch("B", ops[0])
	default:
		if condition := conditions[strings.TrimPrefix(in.Opcode, "J")]; condition != "" {
			r.branch("B"+condition, ops[0])
		} else if condition := conditions[strings.TrimPrefix(in.Opcode, "CMOVQ")]; condition != "" {
			r.emit("CSEL "+condition+", %v, %v, %[2]v", r.integer(ops[0]), r.integer(ops[1]))
		} else {
			return false
		}
	}
	return true
}

func (r *routine) branch(mnemonic string, to operand.Op) {
	r.code = append(r.code, instruction{text: mnemonic + " " + to.Asm(), target: to.Asm()})
	r.endBlock()
}

func (r *routine) move(mnemonic string, from, to operand.Op) {
	if at, ok := to.(operand.Mem); ok {
		place, operands := r.memory(at, 0)
		r.emit(mnemonic+" %v, "+place, append([]any{r.integer(from)}, operands...)...)
	} else if at, ok := from.(operand.Mem); ok {
		place, operands := r.memory(at, 0)
		r.emit(mnemonic+" "+place+", %v", append(operands, r.integer(to))...)
	} else {
		r.emit("MOVD %v, %v", r.integerOperand(from), r.integer(to))
	}
}

func (r *routine) integer(op operand.Op) *register {
	id := op.(reg.Register).ID()
	if r.general[id] == nil {
		r.general[id] = new(register)
	}
	return r.general[id]
}

// integerOperand returns a constant's text, or a register that holds the operand.
func (r *routine) integerOperand(op operand.Op) any {
	switch op := op.(type) {
	case operand.Constant:
		return fmt.Sprint("$", immediate(op))
	case operand.Mem:
		loaded := new(register)
		place, operands := r.memory(op, 0)
		r.emit("MOVD "+place+", %v", append(operands, loaded)...)
		return loaded
	}
	return r.integer(op)
}

func immediate(op operand.Op) int64 {
	value, err := strconv.ParseInt(strings.TrimPrefix(op.Asm(), "$"), 0, 64)
	if err != nil {
		panic(err)
	}
	return value
}

// address returns a base and an offset. arm64 has no mode with both an index and an offset.
func (r *routine) address(m operand.Mem) (base any, offset int) {
	switch {
	case m.Base == reg.StackPointer:
		return "RSP", localsStart + m.Disp
	case m.Base == reg.StaticBase:
		if r.constants == nil {
			r.constants = new(register)
		}
		return r.constants, r.pool.offset(m.Symbol.Name) + m.Disp
	case m.Index == nil:
		return r.integer(m.Base), m.Disp
	}
	sum := operand.Mem{Base: m.Base, Index: m.Index, Scale: m.Scale}
	if r.addresses[sum] == nil {
		r.addresses[sum] = new(register)
		r.addIndex(m, r.addresses[sum])
	}
	return r.addresses[sum], m.Disp
}

func (r *routine) addIndex(m operand.Mem, sum *register) {
	r.emit("ADD %v<<%v, %v, %v", r.integer(m.Index), bits.TrailingZeros8(m.Scale), r.integer(m.Base), sum)
}

// memory returns the text and the operands of a place, some bytes on from m.
func (r *routine) memory(m operand.Mem, further int) (place string, operands []any) {
	if m.Base == reg.FramePointer {
		return m.Offset(further).Asm(), nil
	}
	base, offset := r.address(m)
	return "%v(%v)", []any{offset + further, base}
}

// pointer returns a register that points at m, for instructions that take no offset.
func (r *routine) pointer(m operand.Mem) any {
	base, offset := r.address(m)
	if offset == 0 {
		return base
	}
	sum := new(register)
	r.emit("ADD $%v, %v, %v", offset, base, sum)
	return sum
}
