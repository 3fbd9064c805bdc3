package host

import (
	"context"
	"reflect"
	"slices"
)

// An Extension is a function that cells call as a method of its first parameter, which is a
// pointer and may follow a context. It lets a type offer what a package above its own computes.
type Extension struct {
	Name string
	Func any
}

// method returns the extension as a method, with its receiver first.
func (e Extension) method() reflect.Method {
	function := reflect.ValueOf(e.Func)
	t := function.Type()
	if t.In(0) != reflect.TypeFor[context.Context]() {
		return reflect.Method{Name: e.Name, Type: t, Func: function}
	}
	params := slices.Collect(t.Ins())
	params[0], params[1] = params[1], params[0]
	swapped := reflect.FuncOf(params, slices.Collect(t.Outs()), false)
	call := func(args []reflect.Value) []reflect.Value {
		return function.Call(append([]reflect.Value{args[1], args[0]}, args[2:]...))
	}
	return reflect.Method{Name: e.Name, Type: swapped, Func: reflect.MakeFunc(swapped, call)}
}

// extensionsOf returns the methods that extensions add to a pointer type.
func (c Conventions) extensionsOf(owner reflect.Type) (methods []reflect.Method) {
	if !c.isPlain(owner) {
		return nil
	}
	for _, e := range c.Extensions {
		if method := e.method(); method.Type.In(0) == owner {
			methods = append(methods, method)
		}
	}
	return methods
}

// methodByName finds a type's own method, or else an extension.
func (c Conventions) methodByName(owner reflect.Type, name string) (reflect.Method, bool) {
	if method, ok := owner.MethodByName(name); ok {
		return method, true
	}
	for _, method := range c.extensionsOf(owner) {
		if method.Name == name {
			return method, true
		}
	}
	return reflect.Method{}, false
}
