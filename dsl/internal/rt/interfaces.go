package rt

import (
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// An Interface describes an interface type as the target of an assertion.
type Interface struct {
	Name    string
	Erased  reflect.Type
	Methods map[string]string // signatures by name
}

// MakeInterface puts a value of type t in an interface.
func (r *Runtime) MakeInterface(t *Type, iface reflect.Type) Op {
	if iface.NumMethod() == 0 {
		return func(in []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(Box{t, in[0].Interface()})}
		}
	}
	return func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{r.adapt(Box{t, in[0].Interface()}, iface)}
	}
}

// ChangeInterface moves a value to an interface that it is known to satisfy.
func (r *Runtime) ChangeInterface(iface reflect.Type) Op {
	return func(in []reflect.Value) []reflect.Value { return []reflect.Value{r.adapt(in[0].Interface(), iface)} }
}

// AssertType asserts that an interface, of the type named from, holds a concrete type.
func AssertType(from string, t *Type, erased reflect.Type, commaOK bool, pos token.Pos) Op {
	wanted := view{reflect.Zero(erased), t}
	return func(in []reflect.Value) []reflect.Value {
		v := viewOf(in[0].Interface())
		if v.IsValid() && v.t == t && v.Type() == erased {
			return asserted(v.Value, true, commaOK)
		}
		if commaOK {
			return asserted(wanted.Value, false, true)
		}
		held, note := "nil", ""
		if v.IsValid() {
			held = v.typeName()
		}
		if held == wanted.typeName() {
			note = " (types from different scopes)"
		}
		panic(conversionFailure(pos, "%s is %s, not %s%s", from, held, wanted.typeName(), note))
	}
}

// AssertInterface asserts that an interface holds a value that satisfies another.
func (r *Runtime) AssertInterface(to Interface, commaOK bool, pos token.Pos) Op {
	names := slices.Sorted(maps.Keys(to.Methods))
	return func(in []reflect.Value) []reflect.Value {
		v := viewOf(in[0].Interface())
		missing := ""
		if v.IsValid() {
			if missing = r.missingMethod(v, names, to); missing == "" {
				return asserted(r.adapt(in[0].Interface(), to.Erased), true, commaOK)
			}
		}
		switch {
		case commaOK:
			return asserted(reflect.Zero(to.Erased), false, true)
		case !v.IsValid():
			panic(conversionFailure(pos, "interface is nil, not %s", to.Name))
		}
		panic(conversionFailure(pos, "%s is not %s: missing method %s", v.typeName(), to.Name, missing))
	}
}

func (r *Runtime) missingMethod(v view, names []string, to Interface) string {
	if v.t == nil && to.Erased.NumMethod() > 0 && v.Type().Implements(to.Erased) {
		return ""
	}
	for _, name := range names {
		wanted := to.Methods[name]
		if v.t == nil && r.Signatures(v.Type())[name] != wanted || v.t != nil && v.t.method(name, wanted) == nil {
			return name
		}
	}
	if v.t == nil && to.Erased.NumMethod() > 0 { // the same methods, but under other conventions
		return names[0]
	}
	return ""
}

func asserted(v reflect.Value, ok, commaOK bool) []reflect.Value {
	if commaOK {
		return []reflect.Value{v, reflect.ValueOf(ok)}
	}
	return []reflect.Value{v}
}

func conversionFailure(pos token.Pos, format string, args ...any) *Panic {
	return &Panic{Value: runtimeError("interface conversion: " + fmt.Sprintf(format, args...)), Pos: pos}
}

// Invoke calls an interface's method. Its Op takes the depth word, the interface and the arguments.
func (r *Runtime) Invoke(name, signature string, pos token.Pos) Op {
	var hostCalls sync.Map // of Op, by the receiver's type
	return func(in []reflect.Value) []reflect.Value {
		v := viewOf(in[1].Interface())
		if !v.IsValid() {
			panic(nilDereference(pos))
		}
		in[1] = v.Value
		if v.t != nil {
			method := v.t.method(name, signature)
			if method == nil {
				panic(refusal("the method %s of %s has changed since this value was stored; "+
					"run the cell that stored it again", name, v.t.Name).at(pos))
			}
			out := method.Call(in)
			r.afterCall(pos)
			return out
		}
		call, ok := hostCalls.Load(v.Type())
		if !ok {
			if _, own := v.Interface().(ownType); own && !slices.Contains(ownTypeMethods(), name) {
				panic(refusal("%s", ReflectionRefusal("reflect.Type."+name, v.Interface().(ownType).String())).at(pos))
			}
			method, _ := r.Method(v.Type(), name)
			call = r.HostCall(method, pos)
			hostCalls.Store(v.Type(), call)
		}
		return call.(Op)(in[1:])
	}
}

// Equal compares two values that are or contain interfaces. With want false, it is !=.
func Equal(t *Type, want bool, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(equal(view{in[0], t}, view{in[1], t}, pos) == want)}
	}
}

func equal(a, b view, pos token.Pos) bool {
	if a.Kind() == reflect.Interface {
		a, b = a.dynamic(), b.dynamic()
		if !a.IsValid() || !b.IsValid() || a.t != b.t || a.Type() != b.Type() {
			return a.IsValid() == b.IsValid() && !a.IsValid()
		}
		if !a.comparable() {
			panic(runtimeFailure(pos, "comparing uncomparable type %s", a.typeName()))
		}
	}
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			x, field := a.field(i)
			if y, _ := b.field(i); field.Name != "_" && !equal(x, y, pos) {
				return false
			}
		}
		return true
	case reflect.Array:
		for i := range a.Len() {
			if !equal(a.element(a.Index(i)), b.element(b.Index(i)), pos) {
				return false
			}
		}
		return true
	}
	return a.Equal(b.Value)
}

// comparable reports whether the value's type supports ==.
func (v view) comparable() bool { return v.Type().Comparable() && !v.t.holdsFunc() }

// holdsFunc finds what erasure hides from reflect: a func stored as a *Closure.
func (t *Type) holdsFunc() bool {
	return t != nil && (t.Kind == reflect.Func || t.Kind == reflect.Array && t.Elem.holdsFunc() ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.holdsFunc() }))
}

// checkHashable panics as a map would on a key that is or holds an uncomparable value.
func checkHashable(key view, pos token.Pos) {
	if key.Kind() == reflect.Interface {
		if key = key.dynamic(); key.IsValid() && !key.comparable() {
			panic(runtimeFailure(pos, "hash of unhashable type %s", key.typeName()))
		}
	}
	if key.Kind() == reflect.Struct || key.Kind() == reflect.Array {
		for part := range key.parts() {
			checkHashable(part, pos)
		}
	}
}
