package machine

import (
	"reflect"
	"unsafe"
)

// A Value says where each part of a Go value is.
type Value struct {
	*Layout
	Operands []Operand // one for each part
}

// Operand returns the operand of a value that has one part.
func (v Value) Operand() Operand { return v.Operands[0] }

// Member returns a field, an element or one half of a complex number.
func (v Value) Member(i int) Value {
	member := v.Members[i]
	return Value{member.Layout, v.Operands[member.firstPart:][:len(member.Parts)]}
}

// Part returns one part, as a value.
func (v Value) Part(i int) Value { return Value{v.Parts[i].Layout, v.Operands[i : i+1]} }

// Read copies the value from memory.
func (v Value) Read(f Frame, from unsafe.Pointer) {
	for i, part := range v.Parts {
		source := unsafe.Add(from, part.Offset)
		if part.Class == Array {
			copied := part.New()
			part.copy(copied, source)
			*At[unsafe.Pointer](f, v.Operands[i]) = copied
		} else {
			part.copy(unsafe.Pointer(At[byte](f, v.Operands[i])), source)
		}
	}
}

// Write copies the value to memory.
func (v Value) Write(f Frame, to unsafe.Pointer) {
	for i, part := range v.Parts {
		part.copy(unsafe.Add(to, part.Offset), v.partAddress(f, i))
	}
}

func (p Part) copy(to, from unsafe.Pointer) {
	switch p.Class {
	case Bytes8:
		*(*uint64)(to) = *(*uint64)(from)
	case Bytes1:
		*(*uint8)(to) = *(*uint8)(from)
	default:
		typedmemmove(p.descriptor, to, from)
	}
}

func (v Value) partAddress(f Frame, i int) unsafe.Pointer {
	if v.Parts[i].Class == Array {
		return *At[unsafe.Pointer](f, v.Operands[i])
	}
	return unsafe.Pointer(At[byte](f, v.Operands[i]))
}

// Copy returns the address of a new copy of the value.
func (v Value) Copy(f Frame) unsafe.Pointer {
	copied := v.New()
	v.Write(f, copied)
	return copied
}

// Address returns memory that holds the value, for reading before the next instruction.
func (v Value) Address(f Frame) unsafe.Pointer {
	if len(v.Parts) == 1 && v.Parts[0].Layout == v.Layout {
		return v.partAddress(f, 0)
	}
	return v.Copy(f)
}

// Get returns a copy of the value.
func (v Value) Get(f Frame) reflect.Value { return v.View(v.Copy(f)) }

// Set assigns to the value.
func (v Value) Set(f Frame, x reflect.Value) {
	switch {
	case v.holding == heldItself && x.Kind() == reflect.Pointer:
		*f.pointer(v.Operand()) = x.UnsafePointer()
	case v.holding == heldByAddress:
		v.Read(f, HeldIn(x.Interface()))
	default:
		v.Fill(f, func(variable reflect.Value) { variable.Set(x) })
	}
}

// SetHeld assigns to the value what an interface holds.
func (v Value) SetHeld(f Frame, x any) {
	switch v.holding {
	case heldItself:
		*f.pointer(v.Operand()) = HeldIn(x)
	case heldByAddress:
		v.Read(f, HeldIn(x))
	default:
		v.Set(f, reflect.ValueOf(x))
	}
}

// Fill assigns to the value what set assigns to a variable of its type.
func (v Value) Fill(f Frame, set func(variable reflect.Value)) {
	if len(v.Parts) == 1 && v.Members == nil && !v.HasArrays {
		set(v.View(v.partAddress(f, 0)))
		return
	}
	variable := v.New()
	set(v.View(variable))
	v.Read(f, variable)
}

// Pointee returns a copy of what a pointer points to. Unlike package reflect, this and
// SetPointee leave the variable on its stack, so it must hold no pointer to a stack.
func Pointee(pointer any) reflect.Value {
	layout := LayoutOf(reflect.TypeOf(pointer).Elem())
	copied := layout.New()
	typedmemmove(layout.descriptor, copied, HeldIn(pointer))
	return layout.View(copied)
}

// SetPointee assigns to what a pointer points to.
func SetPointee(pointer any, x reflect.Value) {
	layout := LayoutOf(reflect.TypeOf(pointer).Elem())
	converted := layout.New()
	layout.View(converted).Set(x)
	typedmemmove(layout.descriptor, HeldIn(pointer), converted)
}
