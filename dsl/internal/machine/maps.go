package machine

import (
	"slices"
	"unsafe"
)

// MaxMapElement is the largest element that a map holds in place, in bytes.
const MaxMapElement = 128

// An Entry is the expression m[key], where the key holds no interface and the element is within MaxMapElement.
type Entry struct {
	m, key  Value
	integer bool // the key is an integer of 64 bits
	numbers bool // the key fits in a keyBuffer
}

// A keyBuffer holds a key without pointers, so that a struct of numbers needs no allocation.
type keyBuffer [4]uint64

// NewEntry returns the expression m[key].
func NewEntry(m, key Value) *Entry {
	holdsPointer := slices.ContainsFunc(key.Parts, func(p Part) bool { return p.Class >= Pointer })
	return &Entry{
		m:       m,
		key:     key,
		integer: key.Members == nil && key.shapes() == "i",
		numbers: !holdsPointer && key.Type.Size() <= unsafe.Sizeof(keyBuffer{}),
	}
}

// Map returns the map.
func (e *Entry) Map(f Frame) unsafe.Pointer { return *f.pointer(e.m.Operand()) }

// Find returns the address of the element, or of zeros.
func (e *Entry) Find(f Frame) (element unsafe.Pointer, found bool) {
	if e.integer {
		return mapaccess64(e.m.descriptor, e.Map(f), *f.unsigned(e.key.Operand()))
	}
	return mapaccess2(e.m.descriptor, e.Map(f), e.keyAddress(f, new(keyBuffer)))
}

// Add returns the address of the element, and adds the key if it is missing.
func (e *Entry) Add(f Frame) unsafe.Pointer {
	if e.integer {
		return mapassign64(e.m.descriptor, e.Map(f), *f.unsigned(e.key.Operand()))
	}
	return mapassign(e.m.descriptor, e.Map(f), e.keyAddress(f, new(keyBuffer)))
}

func (e *Entry) keyAddress(f Frame, buffer *keyBuffer) unsafe.Pointer {
	if !e.numbers {
		return e.key.Address(f)
	}
	e.key.Write(f, unsafe.Pointer(buffer))
	return unsafe.Pointer(buffer)
}
