package machine

import (
	"strings"
	"sync/atomic"
	"unsafe"
)

// Run runs code in the stack's first frame, and leaves its results there. If a loop
// finds stop set, Run gives up and returns that loop's instruction.
func (s *Stack) Run(code *Code, depth int, stop *atomic.Bool) (stoppedAt *Instruction) {
	f := s.Frame()
	*At[int](f, Depth) = depth
	for in := &code.Instructions[0]; ; {
		in = in.skip(1)
		switch in.Op {
		case Move + Opcode(Bytes1):
			move[uint8](f, in)
		case Move + Opcode(Bytes2):
			move[uint16](f, in)
		case Move + Opcode(Bytes4):
			move[uint32](f, in)
		case Move + Opcode(Bytes8):
			move[uint64](f, in)
		case Move + Opcode(Pointer):
			move[unsafe.Pointer](f, in)
		case Move + Opcode(String):
			move[string](f, in)
		case Move + Opcode(Slice):
			move[Header](f, in)
		case Move + Opcode(Interface):
			move[[2]unsafe.Pointer](f, in)

		case Load + Opcode(Bytes1):
			load[uint8](f, in)
		case Load + Opcode(Bytes2):
			load[uint16](f, in)
		case Load + Opcode(Bytes4):
			load[uint32](f, in)
		case Load + Opcode(Bytes8):
			load[uint64](f, in)
		case Load + Opcode(Pointer):
			load[unsafe.Pointer](f, in)
		case Load + Opcode(String):
			load[string](f, in)
		case Load + Opcode(Slice):
			load[Header](f, in)
		case Load + Opcode(Interface):
			load[[2]unsafe.Pointer](f, in)

		case Store + Opcode(Bytes1):
			store[uint8](f, in)
		case Store + Opcode(Bytes2):
			store[uint16](f, in)
		case Store + Opcode(Bytes4):
			store[uint32](f, in)
		case Store + Opcode(Bytes8):
			store[uint64](f, in)
		case Store + Opcode(Pointer):
			store[unsafe.Pointer](f, in)
		case Store + Opcode(String):
			store[string](f, in)
		case Store + Opcode(Slice):
			store[Header](f, in)
		case Store + Opcode(Interface):
			store[[2]unsafe.Pointer](f, in)

		case Run:
			in.Do(f)
		case Offset:
			*f.pointer(in.A) = unsafe.Add(*f.pointer(in.B), in.K)
		case RequireNonNil:
			if *f.pointer(in.B) == nil {
				in.Do(f)
			}
		case ElementAddress:
			if index := *f.unsigned(in.C); index < *f.unsigned(in.D) {
				*f.pointer(in.A) = element(f, in, index)
			} else {
				in.Do(f)
			}
		case ElementBytes8:
			if index := *f.unsigned(in.C); index < *f.unsigned(in.D) {
				*f.unsigned(in.A) = *(*uint64)(element(f, in, index))
			} else {
				in.Do(f)
			}
		case ElementSlice:
			if index := *f.unsigned(in.C); index < *f.unsigned(in.D) {
				*At[Header](f, in.A) = *(*Header)(element(f, in, index))
			} else {
				in.Do(f)
			}
		case SetElement8:
			if index := *f.unsigned(in.C); index < *f.unsigned(in.D) {
				*(*uint64)(element(f, in, index)) = *f.unsigned(in.A)
			} else {
				in.Do(f)
			}
		case Append:
			appendOne(f, in)

		case Add:
			*f.signed(in.A) = *f.signed(in.B) + *f.signed(in.C)
		case Subtract:
			*f.signed(in.A) = *f.signed(in.B) - *f.signed(in.C)
		case Multiply:
			*f.signed(in.A) = *f.signed(in.B) * *f.signed(in.C)
		case Divide:
			if divisor := *f.signed(in.C); divisor != 0 {
				*f.signed(in.A) = *f.signed(in.B) / divisor
			} else {
				in.Do(f)
			}
		case Remainder:
			if divisor := *f.signed(in.C); divisor != 0 {
				*f.signed(in.A) = *f.signed(in.B) % divisor
			} else {
				in.Do(f)
			}
		case DivideUnsigned:
			if divisor := *f.unsigned(in.C); divisor != 0 {
				*f.unsigned(in.A) = *f.unsigned(in.B) / divisor
			} else {
				in.Do(f)
			}
		case RemainderUnsigned:
			if divisor := *f.unsigned(in.C); divisor != 0 {
				*f.unsigned(in.A) = *f.unsigned(in.B) % divisor
			} else {
				in.Do(f)
			}
		case And:
			*f.signed(in.A) = *f.signed(in.B) & *f.signed(in.C)
		case Or:
			*f.signed(in.A) = *f.signed(in.B) | *f.signed(in.C)
		case Xor:
			*f.signed(in.A) = *f.signed(in.B) ^ *f.signed(in.C)
		case AndNot:
			*f.signed(in.A) = *f.signed(in.B) &^ *f.signed(in.C)
		case ShiftLeft:
			*f.signed(in.A) = *f.signed(in.B) << *f.unsigned(in.C)
		case ShiftRight:
			*f.signed(in.A) = *f.signed(in.B) >> *f.unsigned(in.C)
		case ShiftRightUnsigned:
			*f.unsigned(in.A) = *f.unsigned(in.B) >> *f.unsigned(in.C)
		case Min:
			*f.signed(in.A) = min(*f.signed(in.B), *f.signed(in.C))
		case Max:
			*f.signed(in.A) = max(*f.signed(in.B), *f.signed(in.C))

		case AddFloat:
			*f.float(in.A) = *f.float(in.B) + *f.float(in.C)
		case SubtractFloat:
			*f.float(in.A) = *f.float(in.B) - *f.float(in.C)
		case MultiplyFloat:
			*f.float(in.A) = *f.float(in.B) * *f.float(in.C)
		case DivideFloat:
			*f.float(in.A) = *f.float(in.B) / *f.float(in.C)
		case NegateFloat:
			*f.float(in.A) = -*f.float(in.B)
		case MinFloat:
			*f.float(in.A) = min(*f.float(in.B), *f.float(in.C))
		case MaxFloat:
			*f.float(in.A) = max(*f.float(in.B), *f.float(in.C))
		case ApplyFloat:
			*f.float(in.A) = (*At[func(float64) float64](f, in.C))(*f.float(in.B))

		case CompareStrings:
			*At[int](f, in.A) = strings.Compare(*At[string](f, in.B), *At[string](f, in.C))

		case WidenInt8:
			*f.signed(in.A) = int64(*At[int8](f, in.B))
		case WidenInt16:
			*f.signed(in.A) = int64(*At[int16](f, in.B))
		case WidenInt32:
			*f.signed(in.A) = int64(*At[int32](f, in.B))
		case WidenUint8:
			*f.signed(in.A) = int64(*At[uint8](f, in.B))
		case WidenUint16:
			*f.signed(in.A) = int64(*At[uint16](f, in.B))
		case WidenUint32:
			*f.signed(in.A) = int64(*At[uint32](f, in.B))
		case WidenFloat32:
			*f.float(in.A) = float64(*At[float32](f, in.B))
		case Narrow8:
			*At[int8](f, in.A) = int8(*f.signed(in.B))
		case Narrow16:
			*At[int16](f, in.A) = int16(*f.signed(in.B))
		case Narrow32:
			*At[int32](f, in.A) = int32(*f.signed(in.B))
		case NarrowFloat32:
			*At[float32](f, in.A) = float32(*f.float(in.B))
		case IntToFloat:
			*f.float(in.A) = float64(*f.signed(in.B))
		case FloatToInt:
			*f.signed(in.A) = int64(*f.float(in.B))
		case FloatToInt32:
			*f.signed(in.A) = int64(int32(*f.float(in.B)))

		case True:
			*At[bool](f, in.A) = *At[bool](f, in.B) == in.When
		case Equal:
			*At[bool](f, in.A) = (*f.signed(in.B) == *f.signed(in.C)) == in.When
		case Less:
			*At[bool](f, in.A) = (*f.signed(in.B) < *f.signed(in.C)) == in.When
		case LessUnsigned:
			*At[bool](f, in.A) = (*f.unsigned(in.B) < *f.unsigned(in.C)) == in.When
		case EqualFloat:
			*At[bool](f, in.A) = (*f.float(in.B) == *f.float(in.C)) == in.When
		case LessFloat:
			*At[bool](f, in.A) = (*f.float(in.B) < *f.float(in.C)) == in.When
		case AtMostFloat:
			*At[bool](f, in.A) = (*f.float(in.B) <= *f.float(in.C)) == in.When

		case IfTrue:
			if *At[bool](f, in.B) == in.When {
				in = in.skip(in.K)
			}
		case IfEqual:
			if (*f.signed(in.B) == *f.signed(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case IfLess:
			if (*f.signed(in.B) < *f.signed(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case IfLessUnsigned:
			if (*f.unsigned(in.B) < *f.unsigned(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case IfEqualFloat:
			if (*f.float(in.B) == *f.float(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case IfLessFloat:
			if (*f.float(in.B) < *f.float(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case IfAtMostFloat:
			if (*f.float(in.B) <= *f.float(in.C)) == in.When {
				in = in.skip(in.K)
			}
		case Jump:
			in = in.skip(in.K)
		case LoopIfLess:
			if (*f.signed(in.B) < *f.signed(in.C)) != in.When {
				break
			}
			fallthrough
		case Loop:
			if stop.Load() {
				return in
			}
			in = in.skip(in.K)

		case Call:
			frame := f.advance(in.K)
			callee := in.Callee(f, frame)
			depth := *At[int](f, Depth)
			if callee == nil || depth >= MaxCalls*Step || stop.Load() {
				in.Do(f)
				break
			}
			if frame.advance(callee.Registers) > s.end {
				frame = s.extend(frame, callee.Registers)
			}
			*At[*Instruction](frame, caller) = in
			*At[int](frame, Depth) = depth + callee.Step
			f = frame
			in = &callee.Instructions[0]
		case Return:
			in = *At[*Instruction](f, caller)
			if in == nil {
				return nil
			}
			f = f.advance(-in.K)
		}
	}
}

func (in *Instruction) skip(count int) *Instruction {
	return (*Instruction)(unsafe.Add(unsafe.Pointer(in), count*instructionSize))
}

func (f Frame) signed(o Operand) *int64           { return At[int64](f, o) }
func (f Frame) unsigned(o Operand) *uint64        { return At[uint64](f, o) }
func (f Frame) float(o Operand) *float64          { return At[float64](f, o) }
func (f Frame) pointer(o Operand) *unsafe.Pointer { return At[unsafe.Pointer](f, o) }

func move[T any](f Frame, in *Instruction) { *At[T](f, in.A) = *At[T](f, in.B) }

func load[T any](f Frame, in *Instruction) {
	*At[T](f, in.A) = *(*T)(unsafe.Add(*f.pointer(in.B), in.K))
}

func store[T any](f Frame, in *Instruction) {
	*(*T)(unsafe.Add(*f.pointer(in.A), in.K)) = *At[T](f, in.B)
}

func element(f Frame, in *Instruction, index uint64) unsafe.Pointer {
	return unsafe.Add(*f.pointer(in.B), int(index)*in.K+int(in.Field))
}

func appendOne(f Frame, in *Instruction) {
	s := *At[Header](f, in.B)
	if s.Length == s.Capacity {
		in.Do(f)
		s = *At[Header](f, in.A)
	}
	*f.pointer(in.C) = unsafe.Add(s.Data, s.Length*in.K)
	s.Length++
	*At[Header](f, in.A) = s
}
