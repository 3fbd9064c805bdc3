package rt

import (
	"go/token"
	"reflect"
	"sync"
	"unicode/utf8"
	"unsafe"
)

// Go cannot recover from concurrent writes to a map, so every
// operation here takes a lock that the map's address chooses.
func (r *Runtime) lock(m reflect.Value) *sync.Mutex { return r.lockAt(m.UnsafePointer()) }

func (r *Runtime) lockAt(m unsafe.Pointer) *sync.Mutex {
	mu := &r.mapLocks[uintptr(m)%uintptr(len(r.mapLocks))]
	mu.Lock()
	return mu
}

func nilMapFailure(pos token.Pos) *Panic {
	return &Panic{Value: runtimeError("assignment to entry in nil map"), Pos: pos}
}

// keyed checks the key of a map operation, which is its second argument.
func keyed(mayFail bool, pos token.Pos, op Op) Op {
	if !mayFail {
		return op
	}
	return func(in []reflect.Value) []reflect.Value {
		checkHashable(view{in[1], nil}, pos)
		return op(in)
	}
}

// MapLookup is m[k]. dynamicKey says that the key is or holds an interface.
func (r *Runtime) MapLookup(commaOK, dynamicKey bool, pos token.Pos) Op {
	return keyed(dynamicKey, pos, func(in []reflect.Value) []reflect.Value {
		defer r.lock(in[0]).Unlock()
		if v := in[0].MapIndex(in[1]); v.IsValid() {
			return asserted(v, true, commaOK)
		}
		return asserted(reflect.Zero(in[0].Type().Elem()), false, commaOK)
	})
}

// MapUpdate is m[k] = v.
func (r *Runtime) MapUpdate(dynamicKey bool, pos token.Pos) Op {
	return keyed(dynamicKey, pos, func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(nilMapFailure(pos))
		}
		defer r.lock(in[0]).Unlock()
		in[0].SetMapIndex(in[1], in[2])
		return nil
	})
}

// MapDelete is the built-in delete.
func (r *Runtime) MapDelete(dynamicKey bool, pos token.Pos) Op {
	return keyed(dynamicKey, pos, func(in []reflect.Value) []reflect.Value {
		defer r.lock(in[0]).Unlock()
		in[0].SetMapIndex(in[1], reflect.Value{})
		return nil
	})
}

// Clear is the built-in clear.
func (r *Runtime) Clear(in []reflect.Value) []reflect.Value {
	defer r.lock(in[0]).Unlock()
	in[0].Clear()
	return nil
}

// An Iterator is the state of a range over a map or a string.
type Iterator struct {
	over    reflect.Value
	entries *reflect.MapIter
	offset  int
}

// Range starts a range over a map or a string.
func Range(in []reflect.Value) []reflect.Value {
	it := &Iterator{over: in[0]}
	if in[0].Kind() == reflect.Map {
		it.entries = in[0].MapRange()
	}
	return []reflect.Value{reflect.ValueOf(it)}
}

// Next returns whether there is another key and element, and the two.
func (r *Runtime) Next(in []reflect.Value) []reflect.Value {
	it := in[0].Interface().(*Iterator)
	if it.entries == nil {
		more, at, c := it.nextRune()
		return []reflect.Value{reflect.ValueOf(more), reflect.ValueOf(at), reflect.ValueOf(c)}
	}
	defer r.lock(it.over).Unlock()
	if !it.entries.Next() {
		t := it.over.Type()
		return []reflect.Value{reflect.ValueOf(false), reflect.Zero(t.Key()), reflect.Zero(t.Elem())}
	}
	return []reflect.Value{reflect.ValueOf(true), it.entries.Key(), it.entries.Value()}
}

func (it *Iterator) nextRune() (more bool, at int, c rune) {
	at = it.offset
	c, size := utf8.DecodeRuneInString(it.over.String()[at:])
	it.offset += size
	return size > 0, at, c
}

// A mapEntry is a copy of a key and its element.
type mapEntry struct{ key, element view }

func (r *Runtime) entriesOf(m view) []mapEntry {
	defer r.lock(m.Value).Unlock()
	entries := make([]mapEntry, 0, m.Len())
	for key, element := range m.Seq2() {
		entries = append(entries, mapEntry{m.key(key), m.element(element)})
	}
	return entries
}
