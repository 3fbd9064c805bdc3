package machine

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// A Class is a kind of part. Parts of one class are copied in the same way.
type Class uint8

const (
	Bytes1 Class = iota
	Bytes2
	Bytes4
	Bytes8
	Pointer // also a map, a channel or a func
	String
	Slice
	Interface
	Array // a long array, held as a pointer to a copy that never changes
)

// A holding is how an interface holds a value of a type.
type holding uint8

const (
	notHeld holding = iota // the type is itself an interface, or the rule is not simple
	heldItself
	heldByAddress
)

// maxArrayParts is the most registers that an array of several elements takes.
const maxArrayParts = 8

// A Layout divides a type into parts.
type Layout struct {
	Type      reflect.Type
	Parts     []Part
	Members   []Member // a struct's fields, a short array's elements, or the halves of a complex number
	HasArrays bool     // some part is of the class Array

	holding    holding
	descriptor unsafe.Pointer // of Type, for the Go runtime
	pointer    any            // a nil pointer to Type
}

// A Part is a piece of a type that fits in one register.
type Part struct {
	*Layout
	Class  Class
	Offset int
}

// A Member is a field or an element, with its place in the whole.
type Member struct {
	*Layout
	firstPart int
}

var layouts sync.Map // of *Layout, by reflect.Type

// LayoutOf returns a type's layout.
func LayoutOf(t reflect.Type) *Layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*Layout)
	}
	l := &Layout{Type: t, descriptor: HeldIn(t), pointer: reflect.Zero(reflect.PointerTo(t)).Interface()}
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			l.addMember(field.Type, int(field.Offset))
		}
	case kind == reflect.Complex64:
		l.addElements(reflect.TypeFor[float32](), 2)
	case kind == reflect.Complex128:
		l.addElements(reflect.TypeFor[float64](), 2)
	case kind == reflect.Array && isShort(t):
		l.addElements(t.Elem(), t.Len())
	default:
		l.Parts = []Part{{Layout: l, Class: classOf(t)}}
	}
	l.HasArrays = slices.ContainsFunc(l.Parts, func(p Part) bool { return p.Class == Array })
	l.holding = holdingOf(l)
	layouts.Store(t, l)
	return l
}

func holdingOf(l *Layout) holding {
	hasPointer := slices.ContainsFunc(l.Parts, func(p Part) bool { return p.Class == Pointer })
	switch {
	case l.Type.Kind() == reflect.Interface:
		return notHeld
	case !hasPointer || l.Type.Size() > unsafe.Sizeof(unsafe.Pointer(nil)):
		return heldByAddress
	case l.Members == nil:
		return heldItself
	}
	return notHeld // a struct or an array around one pointer
}

func isShort(array reflect.Type) bool {
	elementParts := max(1, len(LayoutOf(array.Elem()).Parts))
	return array.Len() == 1 || array.Len() <= maxArrayParts/elementParts
}

func classOf(t reflect.Type) Class {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return Pointer
	case reflect.String:
		return String
	case reflect.Slice:
		return Slice
	case reflect.Interface:
		return Interface
	case reflect.Array:
		return Array
	}
	return [...]Class{1: Bytes1, 2: Bytes2, 4: Bytes4, 8: Bytes8}[t.Size()]
}

func (l *Layout) addMember(t reflect.Type, offset int) {
	member := LayoutOf(t)
	l.Members = append(l.Members, Member{member, len(l.Parts)})
	for _, part := range member.Parts {
		part.Offset += offset
		l.Parts = append(l.Parts, part)
	}
}

func (l *Layout) addElements(t reflect.Type, count int) {
	for i := range count {
		l.addMember(t, i*int(t.Size()))
	}
}

// InRegisters returns a value whose parts lie in consecutive registers.
func (l *Layout) InRegisters(first int) Value {
	v := Value{Layout: l}
	for i, part := range l.Parts {
		v.Operands = append(v.Operands, Register(first+i, part.Class))
	}
	return v
}

// InMemory returns the value at a fixed address. The layout must have no arrays.
func (l *Layout) InMemory(address unsafe.Pointer) Value {
	v := Value{Layout: l}
	for _, part := range l.Parts {
		v.Operands = append(v.Operands, Fixed(address)+Operand(part.Offset))
	}
	return v
}

// View returns the variable at an address. It is reflect.NewAt without the search for the pointer's type.
func (l *Layout) View(address unsafe.Pointer) reflect.Value {
	pointer := l.pointer
	(*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1] = address
	return reflect.ValueOf(pointer).Elem()
}
