// Package machine is a register machine for cells' functions and loops.
//
// A function is a list of three-address instructions, which package lower assembles.
// An instruction's operand is a register of the running call, or a fixed address:
// that of a constant, or of a session's variable. So a loop reads all three alike.
//
// A register holds one part of a value, laid out as compiled Go lays it out: a
// number, a pointer, a string, a slice or an interface. A struct or a short array
// takes one register for each of its parts.
//
// The machine does the commonest operations itself. For any other, and for every
// failure, an instruction carries an Action written in Go. So the machine knows
// nothing of types, messages or source positions.
package machine

import (
	"math"
	"unsafe"
)

// A register has room for any part, with pointers only where the collector expects them.
// An interface fills the pointers. A string or a slice starts at the second pointer.
type register struct {
	pointers [2]unsafe.Pointer
	words    [2]uint64
}

const (
	registerSize  = int(unsafe.Sizeof(register{}))
	pointerOffset = int(unsafe.Sizeof(unsafe.Pointer(nil)))
	wordOffset    = int(unsafe.Offsetof(register{}.words))
)

// An Operand is an address or, with its sign bit set, an offset in the frame.
type Operand int64

// A Frame is the address of a call's first register, with its sign bit set.
// Adding an operand's offset clears the bit.
type Frame int64

// The first register of a frame is the machine's own.
const (
	caller = Operand(math.MinInt64 + pointerOffset) // the instruction that made the call, or nil
	// Depth is an int that each call passes on to the next, after adding the callee's Step.
	Depth = Operand(math.MinInt64 + wordOffset)
)

// At returns an operand's memory. It does not branch on the kind of operand.
// All such memory is on the heap or static, so it never moves, and the stack or the code keeps it alive.
//
//go:nocheckptr
func At[T any](f Frame, o Operand) *T {
	return (*T)(unsafe.Add(nil, int64(o)+int64(f)&int64(o>>63)))
}

// Register returns the operand for a part that is held in a register.
func Register(number int, class Class) Operand {
	offset := wordOffset
	switch class {
	case Interface:
		offset = 0
	case Pointer, String, Slice, Array:
		offset = pointerOffset
	}
	return Operand(math.MinInt64 + number*registerSize + offset)
}

// Fixed returns the operand for heap or static memory, which the caller must keep alive.
func Fixed(address unsafe.Pointer) Operand { return Operand(uintptr(address)) }

// Length is the operand for the length of a string or a slice.
func (o Operand) Length() Operand { return o + Operand(unsafe.Offsetof(Header{}.Length)) }

// Capacity is the operand for the capacity of a slice.
func (o Operand) Capacity() Operand { return o + Operand(unsafe.Offsetof(Header{}.Capacity)) }

// A Header is a slice of any type.
type Header struct {
	Data             unsafe.Pointer
	Length, Capacity int
}
