package rt

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// The register machine's operations on slices, strings and maps, without reflection.

// Action runs an Op for the machine. The Op gets copies of its arguments, which it may keep.
func Action(op Op, arguments, results []machine.Value) machine.Action {
	return func(f machine.Frame) {
		in := make([]reflect.Value, len(arguments))
		for i, argument := range arguments {
			in[i] = argument.Get(f)
		}
		bind(f, results, op(in))
	}
}

// MakeSlice is make, for elements of a layout.
func MakeSlice(element *machine.Layout, result, length, capacity machine.Operand, pos token.Pos) machine.Action {
	size := element.Type.Size()
	return func(f machine.Frame) {
		length, capacity := *machine.At[int](f, length), *machine.At[int](f, capacity)
		reserveSlice(length, capacity, size, pos)
		*machine.At[machine.Header](f, result) = element.MakeSlice(length, capacity)
	}
}

// Grow sets result to a copy of a full slice, with room for another element.
func Grow(element *machine.Layout, result, slice machine.Operand, pos token.Pos) machine.Action {
	return func(f machine.Frame) {
		*machine.At[machine.Header](f, result) = withRoom(element, *machine.At[machine.Header](f, slice), 1, pos)
	}
}

func withRoom(element *machine.Layout, s machine.Header, more int, pos token.Pos) machine.Header {
	if more <= s.Capacity-s.Length {
		return s
	}
	if s.Length+more < 0 {
		panic(runtimeFailure(pos, "growslice: len out of range"))
	}
	reserve(s.Length+more, element.Type.Size(), pos)
	return element.GrowSlice(s, more)
}

// elementsAt reads a slice or a string.
func elementsAt(f machine.Frame, sequence machine.Operand) machine.Header {
	length := *machine.At[int](f, sequence.Length())
	return machine.Header{Data: *machine.At[unsafe.Pointer](f, sequence), Length: length, Capacity: length}
}

// AppendSlice is append(head, tail...), where tail is a slice or a string.
func AppendSlice(element *machine.Layout, result, head, tail machine.Operand, pos token.Pos) machine.Action {
	size := int(element.Type.Size())
	return func(f machine.Frame) {
		added := elementsAt(f, tail)
		s := withRoom(element, *machine.At[machine.Header](f, head), added.Length, pos)
		if added.Length > 0 {
			room := added
			room.Data = unsafe.Add(s.Data, s.Length*size)
			s.Length += element.CopySlice(room, added)
		}
		*machine.At[machine.Header](f, result) = s
	}
}

// CopySlice is the built-in copy, from a slice or a string.
func CopySlice(element *machine.Layout, count, to, from machine.Operand) machine.Action {
	return func(f machine.Frame) {
		*machine.At[int](f, count) = element.CopySlice(elementsAt(f, to), elementsAt(f, from))
	}
}

// Concatenate is + on strings.
func Concatenate(result, head, tail machine.Operand, pos token.Pos) machine.Action {
	return func(f machine.Frame) {
		head, tail := *machine.At[string](f, head), *machine.At[string](f, tail)
		reserve(len(head)+len(tail), 1, pos)
		*machine.At[string](f, result) = head + tail
	}
}

// A Slicing is the expression Data[Low:High:Max], where Data points to Limit elements of a size.
type Slicing struct {
	Data, Low, High, Max, Limit machine.Operand
	Size                        int
}

// Slice sets a slice or a string to a slicing, or runs outOfRange.
func Slice(result machine.Value, s Slicing, outOfRange machine.Action) machine.Action {
	to := result.Operand()
	isString := result.Type.Kind() == reflect.String
	return func(f machine.Frame) {
		low, high := *machine.At[uint](f, s.Low), *machine.At[uint](f, s.High)
		most := *machine.At[uint](f, s.Max)
		if low > high || high > most || most > *machine.At[uint](f, s.Limit) {
			outOfRange(f)
		}
		data := *machine.At[unsafe.Pointer](f, s.Data)
		if low < most { // a pointer must not pass the end of its memory
			data = unsafe.Add(data, int(low)*s.Size)
		}
		*machine.At[unsafe.Pointer](f, to) = data
		*machine.At[uint](f, to.Length()) = high - low
		if !isString {
			*machine.At[uint](f, to.Capacity()) = most - low
		}
	}
}

// Measure is the built-in len or cap of a map or a channel.
func Measure(result machine.Operand, v machine.Value, isCapacity bool) machine.Action {
	measure := reflect.Value.Len
	if isCapacity {
		measure = reflect.Value.Cap
	}
	return func(f machine.Frame) { *machine.At[int](f, result) = measure(v.View(v.Address(f))) }
}

// EqualParts is == for values that hold no interface and no blank field.
func EqualParts(result machine.Operand, x, y machine.Value) machine.Action {
	return func(f machine.Frame) {
		equal := true
		for i := 0; equal && i < len(x.Parts); i++ {
			left, right := x.Part(i), y.Part(i)
			equal = left.View(left.Address(f)).Equal(left.View(right.Address(f)))
		}
		*machine.At[bool](f, result) = equal
	}
}

// Lookup reads an entry of a map.
func (r *Runtime) Lookup(entry *machine.Entry, element machine.Value, found machine.Operand) machine.Action {
	return func(f machine.Frame) {
		if r.concurrent.Load() {
			defer r.lockAt(entry.Map(f)).Unlock()
		}
		address, ok := entry.Find(f)
		element.Read(f, address)
		*machine.At[bool](f, found) = ok
	}
}

// Update assigns to an entry of a map.
func (r *Runtime) Update(entry *machine.Entry, element machine.Value, pos token.Pos) machine.Action {
	return func(f machine.Frame) {
		if entry.Map(f) == nil {
			panic(nilMapFailure(pos))
		}
		if r.concurrent.Load() {
			defer r.lockAt(entry.Map(f)).Unlock()
		}
		element.Write(f, entry.Add(f))
	}
}

// NextRune is Next for the machine, over a string.
func NextRune(iterator, more, offset, char machine.Operand) machine.Action {
	return func(f machine.Frame) {
		it := *machine.At[*Iterator](f, iterator)
		*machine.At[bool](f, more), *machine.At[int](f, offset), *machine.At[rune](f, char) = it.nextRune()
	}
}

// NextEntry is Next for the machine, over a map.
func (r *Runtime) NextEntry(iterator, more machine.Operand, key, element machine.Value) machine.Action {
	return func(f machine.Frame) {
		it := *machine.At[*Iterator](f, iterator)
		if r.concurrent.Load() {
			defer r.lock(it.over).Unlock()
		}
		found := it.entries.Next()
		*machine.At[bool](f, more) = found
		if found {
			key.Fill(f, func(variable reflect.Value) { variable.SetIterKey(it.entries) })
			element.Fill(f, func(variable reflect.Value) { variable.SetIterValue(it.entries) })
		}
	}
}

// Hold puts a value in an empty interface. t is its type if that is a cell's own.
func Hold(iface machine.Operand, v machine.Value, t *Type) machine.Action {
	return func(f machine.Frame) {
		held := v.View(v.Address(f)).Interface()
		if t != nil {
			held = Box{t, held}
		}
		*machine.At[any](f, iface) = held
	}
}

// Unhold asserts that an empty interface holds a concrete type, or else runs otherwise.
func Unhold(result machine.Value, ok, iface machine.Operand, t *Type, otherwise machine.Action) machine.Action {
	return func(f machine.Frame) {
		held := *machine.At[any](f, iface)
		box, isBox := held.(Box)
		if isBox {
			held = box.value
		}
		if box.t != t || reflect.TypeOf(held) != result.Type {
			otherwise(f)
			return
		}
		result.SetHeld(f, held)
		*machine.At[bool](f, ok) = true
	}
}
