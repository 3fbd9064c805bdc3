package rt

import (
	"context"
	"go/token"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// A Function is a slot for code. Calls go through it, so that callers see a redefinition.
type Function struct {
	Name string
	code atomic.Pointer[Code]
}

// Code is one definition of a function, with what it reaches.
type Code struct {
	Call Op // takes the depth word, any captured variables, then the arguments

	Digest    string // changes with the function's meaning; empty for compiled code
	Captures  []Variable
	Callees   []*Function
	Variables []*Variable
	Types     []*Type // that it puts in interfaces

	Bindings []*Binding
	Remedy   func() string // what to do once one of them is outdated
	Pos      token.Pos

	Write         *Write // to a session's variable
	CapturedWrite *Write // to a captured one
}

// A Write is an assignment that would race if its function ran in parallel.
type Write struct {
	Variable string
	Pos      token.Pos
}

// A Variable is a session's variable, or one that a closure captures.
type Variable struct {
	Name    string
	Type    *Type
	Pointer reflect.Value // invalid in Code.Captures

	Binding   *Binding // nil unless it is a session's
	Addressed bool     // code takes its address, or that of a part of it
}

// Define sets the function's code, and returns the code that it replaces.
func (f *Function) Define(code *Code) *Code { return f.code.Swap(code) }

// Call runs the function's present code.
func (f *Function) Call(in []reflect.Value) []reflect.Value {
	code := f.code.Load()
	if why := code.outdated(); why != "" {
		panic(refusal("%s; %s", why, code.Remedy()).at(code.Pos))
	}
	return code.Call(in)
}

// Refuse returns code that only fails.
func Refuse(message string) *Code {
	return &Code{Call: func([]reflect.Value) []reflect.Value { panic(refusal("%s", message)) }}
}

// A Closure is a function value made by a cell. Where compiled code could call
// it, it is held as a real func value; otherwise as a *Closure.
type Closure struct {
	runtime  *Runtime
	function *Function
	captured []reflect.Value
	typ      reflect.Type // of the func value
	shape    host.Shape   // of typ
}

// arguments returns the input of the closure's code, less the depth word's value.
func (c *Closure) arguments(args []reflect.Value) []reflect.Value {
	in := make([]reflect.Value, 1, 1+len(c.captured)+len(args))
	return append(append(in, c.captured...), args...)
}

// enter is how compiled code calls a closure.
func (c *Closure) enter(args []reflect.Value) []reflect.Value {
	if !c.shape.Differs() {
		return c.runtime.enter(c.function.Call, c.arguments(args))
	}
	return c.runtime.enterPlain(c.shape, c.typ, args, func(passed []reflect.Value) []reflect.Value {
		if c.shape.Context {
			return c.runtime.callWatched(args[0].Interface().(context.Context), c, passed)
		}
		return c.runtime.enter(c.function.Call, c.arguments(passed))
	})
}

// enterPlain calls a cell's function in place of one that takes a context and
// returns an error. A panic becomes that error.
func (r *Runtime) enterPlain(shape host.Shape, function reflect.Type, args []reflect.Value, call Op) (out []reflect.Value) {
	if shape.Context {
		args = args[1:]
	}
	if !shape.Error {
		return call(args)
	}
	var err error
	if p := catch(func() { out = call(args) }); p != nil {
		r.explain(p)
		err = p
		for _, t := range shape.Results(function) {
			out = append(out, reflect.Zero(t))
		}
	}
	return append(slices.Clip(out), reflect.ValueOf(&err).Elem())
}

// FuncValue returns a function with its captured variables, as a value of type t.
func (r *Runtime) FuncValue(f *Function, captured []reflect.Value, t reflect.Type) reflect.Value {
	c := &Closure{runtime: r, function: f, captured: captured, typ: t}
	if t.Kind() != reflect.Func {
		return reflect.ValueOf(c)
	}
	c.shape = r.ValueShape(t)
	return reflect.MakeFunc(t, c.enter)
}

// CallValue calls a function value. Its Op takes the depth word, the value and the arguments.
func (r *Runtime) CallValue(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[1].IsNil() {
			panic(nilDereference(pos))
		}
		c := closureOf(in[1])
		if c == nil {
			return r.callHost(r.funcOf(in[1]), pos, in[2:])
		}
		args := c.arguments(in[2:])
		args[0] = in[0]
		out := c.function.Call(args)
		r.afterCall(pos)
		return out
	}
}

func (r *Runtime) funcOf(function reflect.Value) host.Func {
	return host.Func{Label: function.Type().Name(), Value: function, Shape: r.ValueShape(function.Type())}
}

// HostFunction gives a compiled function the form of a cell's.
func (r *Runtime) HostFunction(f host.Func, pos token.Pos) *Function {
	call, function := r.HostCall(f, pos), &Function{Name: f.Label}
	function.Define(&Code{Call: func(in []reflect.Value) []reflect.Value { return call(in[1:]) }})
	return function
}

// HostValue returns a compiled function as a cell's value of type t.
func (r *Runtime) HostValue(f host.Func, t reflect.Type, pos token.Pos) reflect.Value {
	_, replaced := r.overrides()[f.Name]
	if !replaced && !Inspects(f.Name) && r.outsideCheck(f) == nil && f.Value.Type() == t {
		return f.Value
	}
	return r.FuncValue(r.HostFunction(f, pos), nil, t)
}

// Convert changes a value to a type with the same underlying type.
func (r *Runtime) Convert(to reflect.Type, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		v := in[0]
		if v.Kind() != reflect.Func || r.ValueShape(v.Type()) == r.ValueShape(to) {
			return []reflect.Value{reinterpret(v, to)}
		}
		if v.IsNil() {
			return []reflect.Value{reflect.Zero(to)}
		}
		c := closureOf(v)
		if c == nil {
			c = &Closure{function: r.HostFunction(r.funcOf(v), pos)}
		}
		converted := r.FuncValue(c.function, c.captured, to)
		if r.ValueShape(to).Context {
			refuseWrites(c, pos)
			r.share()
		}
		return []reflect.Value{converted}
	}
}

func contextValue(ctx context.Context) reflect.Value { return reflect.ValueOf(&ctx).Elem() }
