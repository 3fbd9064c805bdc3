package rt

import (
	"reflect"
	"unsafe"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// This file holds what rt assumes about Go's memory layout.

// wordsOf returns what a func value points to: its code, then what it captures.
func wordsOf[F any](function F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&function)) }

// funcAt is the opposite of wordsOf.
func funcAt(t reflect.Type, words unsafe.Pointer) reflect.Value {
	function := reflect.Zero(t).Interface()
	(*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1] = words
	return reflect.ValueOf(function)
}

// A capture describes the func values that share one piece of code, and where each holds a pointer.
type capture struct {
	code   unsafe.Pointer
	offset uintptr
}

// findCapture probes a func value that is known to hold a pointer.
func findCapture(words, held unsafe.Pointer) capture {
	c := capture{code: *(*unsafe.Pointer)(words)}
	for *(*uintptr)(unsafe.Add(words, c.offset)) != uintptr(held) {
		c.offset += unsafe.Sizeof(held)
	}
	return c
}

// in returns the pointer that a func value holds, or nil if it has other code.
func (c capture) in(words unsafe.Pointer) unsafe.Pointer {
	if words == nil || *(*unsafe.Pointer)(words) != c.code {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Add(words, c.offset))
}

var (
	madeOp        capture   // in a function made by reflect.MakeFunc
	enterReceiver capture   // in the method value Closure.enter
	entryClosures []capture // in the functions that entries make
)

func init() {
	c := new(Closure)
	op := c.enter
	madeOp = findCapture(machine.HeldIn(reflect.MakeFunc(reflect.TypeFor[func()](), op).Interface()), wordsOf(op))
	enterReceiver = findCapture(wordsOf(op), unsafe.Pointer(c))
	for _, entry := range entries {
		entryClosures = append(entryClosures, findCapture(entry(c), unsafe.Pointer(c)))
	}
}

// OpOf returns the Op behind a function made by reflect.MakeFunc, or else nil.
// Calling it directly saves two conversions between registers and reflect.Values.
func OpOf(function reflect.Value) Op {
	words := madeOp.in(machine.HeldIn(function.Interface()))
	return *(*Op)(unsafe.Pointer(&words))
}

// closureOf returns the Closure behind a function value, or nil if it is compiled code.
func closureOf(function reflect.Value) *Closure {
	if function.Kind() == reflect.Pointer {
		return (*Closure)(function.UnsafePointer())
	}
	return closureAt(machine.HeldIn(function.Interface()))
}

// closureAt is closureOf for the words of a real func value.
func closureAt(words unsafe.Pointer) *Closure {
	if op := madeOp.in(words); op != nil {
		return (*Closure)(enterReceiver.in(op))
	}
	for _, entry := range entryClosures {
		if c := entry.in(words); c != nil {
			return (*Closure)(c)
		}
	}
	return nil
}

// reinterpret views a value as another type of the same layout.
func reinterpret(v reflect.Value, t reflect.Type) reflect.Value {
	if v.Type().AssignableTo(t) {
		return v
	}
	return reflect.NewAt(t, addressable(v).Addr().UnsafePointer()).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	return clone(v)
}

func clone(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// openField returns a struct's field, exported or not, without restrictions.
func openField(v reflect.Value, i int) reflect.Value {
	field := addressable(v).Field(i)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// Tie closes a cycle of types, which package reflect cannot build. Where holder
// refers to placeholder as a field or an element, it will refer to actual. The
// two must have one layout, and holder must be a type that nothing else uses.
func Tie(holder reflect.Type, field int, placeholder, actual reflect.Type) {
	const header = 48 // the part that all type descriptors share
	slot := unsafe.Add(machine.HeldIn(holder), header)
	switch holder.Kind() {
	case reflect.Struct: // a package path, then a slice of {name, type, offset}
		slot = unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(slot, 8)), field*24+8)
	case reflect.Map: // the key, then the element
		slot = unsafe.Add(slot, 8)
	}
	if *(*unsafe.Pointer)(slot) != machine.HeldIn(placeholder) {
		panic("this build's type descriptors have an unknown layout, so recursive types cannot be made")
	}
	*(*unsafe.Pointer)(slot) = machine.HeldIn(actual)
}
