package rt

import (
	"reflect"
	"sync/atomic"
)

// A Binding is one meaning of a session's name, such as a variable of one type or
// a constant of one value. Code that was compiled for it fails once it is outdated.
type Binding struct{ why atomic.Pointer[string] }

// Outdate makes the code that uses the binding fail. The reason is a clause, such
// as "x has been declared again". The reason "" puts the binding in force.
func (b *Binding) Outdate(why string) {
	if why == "" {
		b.why.Store(nil)
	} else {
		b.why.Store(&why)
	}
}

// InForce reports whether code may use the binding now.
func (b *Binding) InForce() bool { return b.why.Load() == nil }

// outdated returns why the code cannot run, or "".
func (c *Code) outdated() string {
	for _, b := range c.Bindings {
		if why := b.why.Load(); why != nil {
			return *why
		}
	}
	return ""
}

// Retire takes a variable that no name leads to any more, and frees it when it can.
func (r *Runtime) Retire(v *Variable) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.retired = append(r.retired, v)
}

// FreeRetired lets go of the retired variables' values. Old code still points to
// their storage, so it must be cleared. That waits until no goroutine could be
// in the middle of such code, and is not done if a cell may hold its address.
func (r *Runtime) FreeRetired() {
	if r.life.Load().spawned.Load() > 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, v := range r.retired {
		if v.Addressed {
			v.Pointer = reflect.New(v.Pointer.Type().Elem())
		} else {
			v.Pointer.Elem().SetZero()
		}
	}
	r.retired = nil
}
