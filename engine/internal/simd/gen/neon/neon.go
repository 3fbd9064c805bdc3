//go:build avo

// Package neon translates AVX2 routines into NEON, so that each routine is described once.
//
// It reads avo's instructions before their registers are allocated. A 256-bit register
// becomes two NEON registers, and each instruction becomes the same operation on each half.
// The lanes and the order of all sums stay as they are, so the two give identical bits.
// An instruction that the tables here lack stops the generator.
package neon

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Translate returns the arm64 assembly of a file's routines whose names end in AVX2.
func Translate(file *ir.File) string {
	pool := newConstantPool(file)
	var text strings.Builder
	for _, f := range file.Functions() {
		if name, ok := strings.CutSuffix(f.Name, "AVX2"); ok {
			text.WriteString(newRoutine(f, pool).translate(name + "NEON"))
		}
	}
	return "#include \"textflag.h\"\n" + text.String() + pool.assembly()
}

// A routine is the state of one function's translation.
type routine struct {
	source *ir.Function
	pool   *constantPool
	code   []instruction

	general map[reg.ID]*register
	vector  map[reg.ID]*vector
	writes  map[reg.ID]int  // how many instructions write each register
	spread  map[reg.ID]bool // whether it is read as anything but the first factor of a product

	block     int                       // counts labels and branches
	addresses map[operand.Mem]*register // sums of a base and an index, known in this block
	constants *register                 // points at the pool
}

func newRoutine(f *ir.Function, pool *constantPool) *routine {
	r := &routine{
		source:    f,
		pool:      pool,
		general:   map[reg.ID]*register{},
		vector:    map[reg.ID]*vector{},
		writes:    map[reg.ID]int{},
		spread:    map[reg.ID]bool{},
		addresses: map[operand.Mem]*register{},
	}
	for _, in := range f.Instructions() {
		for _, written := range in.OutputRegisters() {
			r.writes[written.ID()]++
		}
		for k, op := range in.Operands {
			read, isRegister := op.(reg.Register)
			isFactor := (in.Opcode == "VFMADD231PS" || in.Opcode == "VMULPS") && k == 1
			isBroadcast := in.Opcode == "VBROADCASTSS"
			if isRegister && !isFactor && !isBroadcast {
				r.spread[read.ID()] = true
			}
		}
	}
	return r
}

// localsStart leaves room for the link register below a routine's locals, and aligns them.
const localsStart = 16

func (r *routine) translate(name string) string {
	for _, node := range r.source.Nodes {
		switch node := node.(type) {
		case ir.Label:
			r.endBlock()
			r.code = append(r.code, instruction{label: string(node)})
		case *ir.Instruction:
			r.instruction(node)
		}
	}
	if r.constants != nil {
		r.code = append([]instruction{{text: "MOVD $constants<>(SB), %v", operands: []any{r.constants}}}, r.code...)
	}
	allocate(r.code)
	frame := r.source.FrameBytes()
	if frame > 0 {
		frame += localsStart
	}
	text := fmt.Sprintf("\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $%[3]d-%d\n",
		name, r.source.Signature, frame, r.source.ArgumentBytes())
	for _, in := range r.code {
		text += in.String() + "\n"
	}
	return text
}

func (r *routine) instruction(in *ir.Instruction) {
	if !r.generalInstruction(in) && !r.vectorMove(in) && !r.vectorArithmetic(in) {
		panic(fmt.Sprintf("%s has %s, which has no translation into NEON", r.source.Name, in.Opcode))
	}
	for _, written := range in.OutputRegisters() {
		for sum := range r.addresses {
			if sum.Base.ID() == written.ID() || sum.Index.ID() == written.ID() {
				delete(r.addresses, sum)
			}
		}
	}
}

func (r *routine) endBlock() {
	r.block++
	clear(r.addresses)
}

// emit adds an instruction in Go's assembly language, with a %v for each operand.
func (r *routine) emit(text string, operands ...any) {
	r.code = append(r.code, instruction{text: text, operands: operands})
}
