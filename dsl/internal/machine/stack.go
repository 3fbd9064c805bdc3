package machine

import (
	"math"
	"sync"
	"unsafe"
)

// A Stack holds the frames of the calls that follow from one call of Run.
type Stack struct {
	registers []register // at least MaxBound more than are used
	used      int        // the most so far
	end       Frame      // of the used registers
	reused    bool

	code  *Code // that it last ran, unless it has been cleared
	owner unsafe.Pointer
}

var stacks = sync.Pool{New: func() any { return new(Stack) }}

// NewStack returns a stack with a frame for the code. The caller fills in its parameters,
// and its bound values unless the stack last served the same code for the same owner.
func NewStack(code *Code, owner unsafe.Pointer) (s *Stack, same bool) {
	s = stacks.Get().(*Stack)
	if s.code == code && s.owner == owner {
		return s, true
	}
	s.Clear()
	s.use(code.Registers)
	s.code, s.owner = code, owner
	return s, false
}

// Reused reports whether the stack has served an earlier call, which has returned.
func (s *Stack) Reused() bool { return s.reused }

// Frame returns the first frame. Run may move it.
func (s *Stack) Frame() Frame {
	return Frame(uintptr(unsafe.Pointer(unsafe.SliceData(s.registers)))) + math.MinInt64
}

// Clear lets the collector free what the stack points to.
func (s *Stack) Clear() {
	clear(s.registers[:s.used])
	s.used = 0
	s.code, s.owner = nil, nil
}

// Release lets a later call use the stack. Unless it is cleared first, it holds
// its values until it serves other code, or has lain idle for two collections.
func (s *Stack) Release() {
	const mostKept = 1 << 14 // registers
	if len(s.registers) <= mostKept {
		s.reused = true
		stacks.Put(s)
	}
}

func (s *Stack) use(registers int) {
	if needed := registers + MaxBound; needed > len(s.registers) {
		larger := make([]register, 2*needed)
		copy(larger, s.registers)
		s.registers = larger
	}
	s.used = registers
	s.end = s.Frame().advance(registers)
}

// extend makes room for a frame with this many registers, and returns where the frame is then.
func (s *Stack) extend(f Frame, registers int) Frame {
	first := int(f-s.Frame()) / registerSize
	s.use(first + registers)
	return s.Frame().advance(first)
}

func (f Frame) advance(registers int) Frame { return f + Frame(registers*registerSize) }
