package rt

import (
	"reflect"
	"sync"
	"unsafe"
)

// This file holds all that rt assumes about Go's memory layout.

// wordsOf returns what a func value points to: its code, then what it captures.
func wordsOf(f Op) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f)) }

// madeLayout describes a function made by reflect.MakeFunc: the code that all
// of them share, and the word that holds the Op. Probing finds both.
var madeLayout = sync.OnceValues(func() (code unsafe.Pointer, word int) {
	op := Copy
	made := reflect.MakeFunc(reflect.TypeFor[func()](), op).Interface().(func())
	words := *(*unsafe.Pointer)(unsafe.Pointer(&made))
	for word := 0; ; word++ {
		if *(*uintptr)(unsafe.Add(words, word*8)) == uintptr(wordsOf(op)) {
			return *(*unsafe.Pointer)(words), word
		}
	}
})

// OpOf returns the Op behind a function made by reflect.MakeFunc, or else nil.
// Calling it directly saves two conversions between registers and reflect.Values.
func OpOf(function reflect.Value) Op {
	held := function.Interface()
	words := (*[2]unsafe.Pointer)(unsafe.Pointer(&held))[1]
	code, word := madeLayout()
	if words == nil || *(*unsafe.Pointer)(words) != code {
		return nil
	}
	return *(*Op)(unsafe.Add(words, word*8))
}

// closureOf returns the Closure behind a function value, or nil if it is compiled code.
func closureOf(function reflect.Value) *Closure {
	if function.Kind() == reflect.Pointer {
		return (*Closure)(function.UnsafePointer())
	}
	op := OpOf(function)
	if op == nil {
		return nil
	}
	// A method value is its code, then its receiver.
	if *(*unsafe.Pointer)(wordsOf(op)) != *(*unsafe.Pointer)(wordsOf((*Closure)(nil).enter)) {
		return nil
	}
	return *(**Closure)(unsafe.Add(wordsOf(op), 8))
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
	descriptor := func(t reflect.Type) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&t))[1] }
	const header = 48 // the part that all type descriptors share
	slot := unsafe.Add(descriptor(holder), header)
	switch holder.Kind() {
	case reflect.Struct: // a package path, then a slice of {name, type, offset}
		slot = unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(slot, 8)), field*24+8)
	case reflect.Map: // the key, then the element
		slot = unsafe.Add(slot, 8)
	}
	if *(*unsafe.Pointer)(slot) != descriptor(placeholder) {
		panic("this build's type descriptors have an unknown layout, so recursive types cannot be made")
	}
	*(*unsafe.Pointer)(slot) = descriptor(actual)
}
