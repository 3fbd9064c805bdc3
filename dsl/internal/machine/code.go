package machine

import (
	"reflect"
	"slices"
	"unsafe"
)

// Code is a function. Its registers start with the machine's own, its results, its
// parameters, and then what is bound to it: a receiver, or captured variables.
type Code struct {
	Instructions []Instruction // the first never runs
	Registers    int
	Results      []Value
	Parameters   []Value
	Bound        []Value
	Step         int // what a call adds to the Depth
}

// Takes reports whether these are pointers to the types of the code's parameters, and then of its results.
func (c *Code) Takes(pointers []any) bool {
	pointsTo := func(pointer any, v Value) bool { return reflect.TypeOf(pointer) == reflect.TypeOf(v.pointer) }
	count := len(c.Parameters)
	return len(pointers) >= count &&
		slices.EqualFunc(pointers[:count], c.Parameters, pointsTo) &&
		slices.EqualFunc(pointers[count:], c.Results, pointsTo)
}

const (
	// Step is the unit in which the Depth counts calls. The lower bits are the caller's to use.
	Step = 1 << 44
	// MaxCalls is how deep the machine nests calls.
	MaxCalls = 200_000
	// MaxBound is how many registers a Callee may fill with bound values.
	MaxBound = 32
)

// An Action is an operation written in Go.
type Action func(Frame)

// A Callee finds the code for a call, and fills in its bound values at the callee's frame.
// It returns nil if the machine cannot make the call itself.
type Callee func(caller, callee Frame) *Code

// An Instruction computes A from B, C and D, unless its Opcode says otherwise.
type Instruction struct {
	Op         Opcode
	When       bool  // the outcome of a comparison for which it jumps, or gives true
	Field      int32 // an offset within an element
	A, B, C, D Operand
	K          int // a size or an offset in bytes, or how many instructions a jump skips
	Do         Action
	Callee     Callee
}

const instructionSize = int(unsafe.Sizeof(Instruction{}))

// An Opcode is what an instruction does. Arithmetic is on 64 bits; a smaller number is widened first.
type Opcode uint8

// Moves, loads and stores have an opcode for each Class before Array, in the same order.
const (
	Move  Opcode = iota * Opcode(Array) // A = B
	Load                                // A = *(B + K)
	Store                               // *(A + K) = B
	Run                                 // Do
)

const (
	Offset        Opcode = Run + 1 + iota // A = B + K, for a pointer
	RequireNonNil                         // Do if B is nil

	// These take the Field of element C, among D elements of K bytes at B. They Do if C is out of range.
	ElementAddress // A = &element
	ElementBytes8  // A = element
	ElementSlice   // A = element
	SetElement8    // element = A

	// Append sets A to the slice B with one more element of K bytes, and C to the element's address.
	// If B is full, Do must first set A to a copy with room.
	Append

	Add
	Subtract
	Multiply
	Divide // this and the next three Do if C is 0
	Remainder
	DivideUnsigned
	RemainderUnsigned
	And
	Or
	Xor
	AndNot
	ShiftLeft
	ShiftRight
	ShiftRightUnsigned
	Min
	Max

	AddFloat
	SubtractFloat
	MultiplyFloat
	DivideFloat
	NegateFloat
	MinFloat
	MaxFloat
	ApplyFloat // A = C(B), for a func(float64) float64 that cannot fail

	CompareStrings // A is -1, 0 or 1

	WidenInt8
	WidenInt16
	WidenInt32
	WidenUint8
	WidenUint16
	WidenUint32
	WidenFloat32
	Narrow8
	Narrow16
	Narrow32
	NarrowFloat32
	IntToFloat
	FloatToInt
	FloatToInt32 // A has 64 bits

	// These test B, or B against C. A is whether the outcome is When.
	True
	Equal
	Less
	LessUnsigned
	EqualFloat
	LessFloat
	AtMostFloat

	// These make the same tests, in the same order, and jump by K if the outcome is When.
	IfTrue
	IfEqual
	IfLess
	IfLessUnsigned
	IfEqualFloat
	IfLessFloat
	IfAtMostFloat

	Jump // by K

	// These are Jump and IfLess for going back, where the machine stops if it is told to.
	Loop
	LoopIfLess

	// Call calls the Callee, with a frame that starts at register K.
	// If there is none, or the calls are too deep, or the machine is told to stop, Do makes the call.
	Call
	Return
)
