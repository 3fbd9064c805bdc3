package machine

import "unsafe"

// Package reflect would allocate on each of these operations, so the machine calls the Go
// runtime as reflect does. Go keeps these names and signatures: see go.dev/issue/67401.

//go:linkname unsafeNew reflect.unsafe_New
func unsafeNew(t unsafe.Pointer) unsafe.Pointer

//go:linkname unsafeNewArray reflect.unsafe_NewArray
func unsafeNewArray(t unsafe.Pointer, count int) unsafe.Pointer

//go:linkname typedmemmove reflect.typedmemmove
//go:noescape
func typedmemmove(t, to, from unsafe.Pointer)

//go:linkname typedslicecopy reflect.typedslicecopy
//go:noescape
func typedslicecopy(element unsafe.Pointer, to, from Header) int

//go:linkname growslice reflect.growslice
func growslice(element unsafe.Pointer, old Header, more int) Header

//go:linkname mapaccess2 runtime.mapaccess2
//go:noescape
func mapaccess2(t, m, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname mapaccess64 runtime.mapaccess2_fast64
func mapaccess64(t, m unsafe.Pointer, key uint64) (unsafe.Pointer, bool)

//go:linkname mapassign64 runtime.mapassign_fast64
func mapassign64(t, m unsafe.Pointer, key uint64) unsafe.Pointer

//go:linkname mapassign runtime.mapassign
//go:noescape
func mapassign(t, m, key unsafe.Pointer) unsafe.Pointer

// HeldIn returns the second word of an interface: the value if it is a pointer, and else its address.
func HeldIn(value any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] }

// New allocates a zeroed variable of the type.
func (l *Layout) New() unsafe.Pointer { return unsafeNew(l.descriptor) }

// MakeSlice allocates a slice with elements of the type.
func (l *Layout) MakeSlice(length, capacity int) Header {
	return Header{unsafeNewArray(l.descriptor, capacity), length, capacity}
}

// CopySlice is the built-in copy, for elements of the type.
func (l *Layout) CopySlice(to, from Header) int { return typedslicecopy(l.descriptor, to, from) }

// GrowSlice moves a slice that lacks room for more elements, with the capacity that append gives.
func (l *Layout) GrowSlice(s Header, more int) Header { return growslice(l.descriptor, s, more) }
