package rt

import (
	"reflect"
	"runtime"
	"weak"
)

// A map forgets the order of its literal's keys, but a table made from such maps
// should have its columns as the cell wrote them.

// NoteKeys wraps the Op that makes a map, so that KeyOrder knows these keys for it.
func (r *Runtime) NoteKeys(makeMap Op, keys []string) Op {
	return func(in []reflect.Value) []reflect.Value {
		out := makeMap(in)
		if !r.inParallel() { // a study makes millions, and sorts its columns
			m := (*byte)(out[0].UnsafePointer())
			identity := weak.Make(m)
			r.keyOrders.Store(identity, keys)
			runtime.AddCleanup(m, r.keyOrders.Delete, any(identity))
		}
		return out
	}
}

// KeyOrder returns the constant keys of the literal that made a map, or nil.
func (r *Runtime) KeyOrder(m any) []string {
	keys, _ := r.keyOrders.Load(weak.Make((*byte)(reflect.ValueOf(m).UnsafePointer())))
	order, _ := keys.([]string)
	return order
}
