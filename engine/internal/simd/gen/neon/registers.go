//go:build avo

package neon

import (
	"cmp"
	"fmt"
	"slices"
)

// A register is one of arm64's. It gets its number once the whole routine is known.
type register struct {
	vector      bool
	number      int
	first, last int // the positions in the code between which it holds a value
}

func (r *register) String() string {
	if r.vector {
		return fmt.Sprint("V", r.number)
	}
	return fmt.Sprint("R", r.number)
}

// A float is a vector register under the name that loads, stores and scalar arithmetic use.
type float struct{ *register }

func (f float) String() string { return fmt.Sprint("F", f.number) }

// An instruction is a label, a line of assembly, or a word that Go's assembler cannot spell.
type instruction struct {
	label    string
	target   string // of a branch
	text     string
	opcode   uint32 // if not 0, the operands are Rd, Rn and perhaps Rm, and text is in Arm's syntax
	operands []any
}

func (in instruction) registers() (registers []*register) {
	for _, op := range in.operands {
		switch op := op.(type) {
		case *register:
			registers = append(registers, op)
		case float:
			registers = append(registers, op.register)
		}
	}
	return registers
}

func (in instruction) String() string {
	if in.label != "" {
		return "\n" + in.label + ":"
	}
	text := fmt.Sprintf(in.text, in.operands...)
	if in.opcode == 0 {
		return "\t" + text
	}
	word := in.opcode
	for k, r := range in.registers() {
		word |= uint32(r.number) << [...]int{0, 5, 16}[k]
	}
	return fmt.Sprintf("\tWORD $0x%08x // %s", word, text)
}

// Go and the platforms reserve general registers from R18 on, and the linker may use R16 and R17.
const (
	generalRegisters = 16
	vectorRegisters  = 32
)

// allocate numbers the registers by a linear scan (Poletto and Sarkar, 1999). It never spills.
func allocate(code []instruction) {
	registers := liveIntervals(code)
	slices.SortStableFunc(registers, func(a, b *register) int { return cmp.Compare(a.first, b.first) })
	holders := map[bool][]*register{ // by whether they are vector registers
		false: make([]*register, generalRegisters),
		true:  make([]*register, vectorRegisters),
	}
	for _, r := range registers {
		// An instruction reads before it writes, so its result may take the place of an operand.
		free := func(holder *register) bool {
			return holder == nil || holder.last <= r.first && holder.first < r.first
		}
		if r.number = slices.IndexFunc(holders[r.vector], free); r.number < 0 {
			panic("a routine needs more registers than arm64 has")
		}
		holders[r.vector][r.number] = r
	}
}

// liveIntervals sets each register's first and last. One that is set before a loop and used in it lasts the loop.
func liveIntervals(code []instruction) (registers []*register) {
	labels := map[string]int{}
	for at, in := range code {
		labels[in.label] = at
		for _, r := range in.registers() {
			if !slices.Contains(registers, r) {
				r.first, registers = at, append(registers, r)
			}
			r.last = at
		}
		if start, backwards := labels[in.target]; backwards && in.target != "" {
			for _, r := range registers {
				if r.first < start && r.last > start {
					r.last = at + 1
				}
			}
		}
	}
	return registers
}
