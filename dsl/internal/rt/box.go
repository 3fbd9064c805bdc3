package rt

import (
	"reflect"
	"slices"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// A Box is a value of a Type, as an empty interface holds it. An interface of
// the host's with methods holds an adapter, which embeds the Box.
type Box struct {
	t     *Type
	value any
}

type boxer interface{ box() Box }

func (b Box) box() Box { return b }

// canonical takes a Box out of its adapter.
func canonical(value any) any {
	if adapter, ok := value.(boxer); ok {
		return adapter.box()
	}
	return value
}

// Underlying returns the value without its type's name and methods.
func (b Box) Underlying() any { return b.value }

// Elements puts each element of a slice in an interface.
func Elements(slice any) []any {
	v := viewOf(slice)
	elements := make([]any, v.Len())
	for i := range elements {
		element := v.element(v.Index(i))
		if elements[i] = canonical(element.Interface()); element.t != nil && element.Kind() != reflect.Interface {
			elements[i] = Box{element.t, elements[i]}
		}
	}
	return elements
}

// call runs a method from compiled code.
func (b Box) call(method *Function, args ...reflect.Value) []reflect.Value {
	return b.t.Runtime.enter(method.Call, append([]reflect.Value{{}, reflect.ValueOf(b.value)}, args...))
}

// An Adapter makes a Box satisfy one compiled interface.
type Adapter struct {
	Interface reflect.Type
	Wrap      func(Box) any
}

// Invoke calls one of the value's methods for an adapter, which passes a nil
// pointer to its interface, then a pointer to each argument and each result.
func (b Box) Invoke(iface any, name string, pointers ...any) {
	method := b.t.methodNamed(name)
	if method == nil {
		panic(refusal("%s no longer has a method %s", b.t.Name, name))
	}
	r := b.t.Runtime
	if code := method.Function.machineCode(); code != nil && code.Takes(pointers) {
		r.invokeOnMachine(code, b.value, pointers)
		return
	}
	owner := reflect.TypeOf(iface).Elem()
	declared, _ := owner.MethodByName(name)
	args := make([]reflect.Value, declared.Type.NumIn())
	for i := range args {
		args[i] = machine.Pointee(pointers[i])
	}
	call := func(args []reflect.Value) []reflect.Value { return b.call(method.Function, args...) }
	for i, result := range r.enterPlain(r.MethodShape(owner, declared), declared.Type, args, call) {
		machine.SetPointee(pointers[len(args)+i], result)
	}
}

type errorAdapter struct{ Box }

func (a errorAdapter) Error() (text string) {
	a.Invoke((*error)(nil), "Error", &text)
	return text
}

// adapt returns a value as the compiled interface holds it. The value's type
// must have the interface's methods.
func (r *Runtime) adapt(value any, iface reflect.Type) reflect.Value {
	held := reflect.New(iface).Elem()
	value = canonical(value)
	if box, ok := value.(Box); ok && iface.NumMethod() > 0 {
		value = r.adapter(box.t, iface)(box)
	}
	if value != nil {
		held.Set(reflect.ValueOf(value))
	}
	return held
}

// adapter chooses the adapter that passes on the most of a type's methods, since
// compiled code may look for more than it asks for.
func (r *Runtime) adapter(t *Type, iface reflect.Type) func(Box) any {
	if iface == reflect.TypeFor[error]() {
		return func(b Box) any { return errorAdapter{b} }
	}
	set := t.methods.Load()
	if known, ok := set.adapters.Load(iface); ok {
		return known.(func(Box) any)
	}
	var best func(Box) any
	most := 0
	for _, adapter := range r.Adapters {
		candidate := adapter.Interface
		if candidate.NumMethod() > most && candidate.Implements(iface) && r.hasMethodsOf(t, candidate) {
			best, most = adapter.Wrap, candidate.NumMethod()
		}
	}
	if best == nil {
		panic(refusal("%s is a type of the cell's own, and cannot be used as the compiled interface %s", t.Name, iface))
	}
	set.adapters.Store(iface, best)
	return best
}

func (r *Runtime) hasMethodsOf(t *Type, iface reflect.Type) bool {
	for name, signature := range r.Signatures(iface) {
		if t.method(name, signature) == nil {
			return false
		}
	}
	return true
}

// CanAdapt reports whether a cell's type can satisfy a compiled interface.
func (r *Runtime) CanAdapt(iface reflect.Type) bool {
	return iface.NumMethod() == 0 || iface == reflect.TypeFor[error]() ||
		slices.ContainsFunc(r.Adapters, func(a Adapter) bool { return a.Interface.Implements(iface) })
}
