package host

import (
	"context"
	"reflect"
	"slices"
	"strings"
)

// Conventions say which compiled functions are shown to cells in a simpler form.
type Conventions struct {
	Plain   string         // packages under this path lose a leading context and a trailing error
	Options []reflect.Type // in those packages, a trailing parameter of these types is optional

	Extensions []Extension
}

// A Shape is how a compiled function differs from what a cell sees.
type Shape struct {
	Receiver bool // the first parameter is a method's receiver
	Context  bool // the session supplies the first parameter after any receiver
	Error    bool // the last result fails the cell
	Optional bool // the last parameter appears as variadic
}

// Differs reports whether a call needs more than its arguments passed on.
func (s Shape) Differs() bool { return s.Context || s.Error || s.Optional }

// A Func is a compiled function, or a method with its receiver first.
type Func struct {
	Name  string // such as "strings.Repeat" or "(*sync.Mutex).Lock"
	Label string // starts the message of an error that it returns
	Value reflect.Value
	Shape
}

func (c Conventions) isPlain(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	// The session's stand-ins for files and streams keep the methods of the real ones.
	session, _, _ := strings.Cut(reflect.TypeFor[Shape]().PkgPath(), "internal/host")
	return c.Plain != "" && strings.HasPrefix(t.PkgPath(), c.Plain) && !strings.HasPrefix(t.PkgPath()+"/", session)
}

// PlainShape is the shape of a function that follows the conventions.
func (c Conventions) PlainShape(function reflect.Type, receiver bool) Shape {
	s := Shape{Receiver: receiver}
	if in := function.NumIn(); in > s.ContextIndex() {
		s.Context = function.In(s.ContextIndex()) == reflect.TypeFor[context.Context]()
		s.Optional = slices.Contains(c.Options, function.In(in-1))
	}
	s.Error = function.NumOut() > 0 && function.Out(function.NumOut()-1) == reflect.TypeFor[error]()
	return s
}

// ValueShape is the shape of any value of a function type.
func (c Conventions) ValueShape(function reflect.Type) Shape {
	if function.Kind() != reflect.Func || !c.isPlain(function) {
		return Shape{}
	}
	s := c.PlainShape(function, false)
	s.Optional = false
	return s
}

// MethodShape is the shape of a method of a concrete or interface type.
func (c Conventions) MethodShape(owner reflect.Type, method reflect.Method) Shape {
	receiver := owner.Kind() != reflect.Interface
	if !c.isPlain(owner) || strings.Contains(method.Name, "arshal") { // encoding/json needs its errors
		return Shape{Receiver: receiver}
	}
	return c.PlainShape(method.Type, receiver)
}

// Method finds a method of a concrete type.
func (c Conventions) Method(owner reflect.Type, name string) (Func, bool) {
	method, ok := c.methodByName(owner, name)
	if !ok {
		return Func{}, false
	}
	fullName := "(" + owner.String() + ")." + name
	return Func{Name: fullName, Label: name, Value: method.Func, Shape: c.MethodShape(owner, method)}, true
}

// ContextIndex is the position of the context among the compiled parameters.
func (s Shape) ContextIndex() int {
	if s.Receiver {
		return 1
	}
	return 0
}

// Params lists the parameters that a cell passes, any receiver first.
func (s Shape) Params(function reflect.Type) []reflect.Type {
	params := slices.Collect(function.Ins())
	if s.Optional {
		params[len(params)-1] = reflect.SliceOf(params[len(params)-1])
	}
	if s.Context {
		params = slices.Delete(params, s.ContextIndex(), s.ContextIndex()+1)
	}
	return params
}

// Results lists the results that a cell receives.
func (s Shape) Results(function reflect.Type) []reflect.Type {
	results := slices.Collect(function.Outs())
	if s.Error {
		return results[:len(results)-1]
	}
	return results
}
