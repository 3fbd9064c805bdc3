package rt

import (
	"context"
	"go/token"
	"reflect"
	"slices"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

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
	return c.runtime.enterPlain(c.shape, c.typ, args, func(passed []reflect.Value) (out []reflect.Value) {
		call := func() { out = c.runtime.enter(c.function.Call, c.arguments(passed)) }
		if c.shape.Context {
			c.runtime.callWatched(args[0].Interface().(context.Context), c, call)
		} else {
			call()
		}
		return out
	})
}

// enterPlain calls a cell's function in place of one that takes a context and
// returns an error. A panic becomes that error.
func (r *Runtime) enterPlain(
	shape host.Shape, function reflect.Type, args []reflect.Value, call Op,
) (out []reflect.Value) {
	if shape.Context {
		args = args[1:]
	}
	if !shape.Error {
		return call(args)
	}
	err := r.asError(func() { out = call(args) })
	if err != nil {
		for _, t := range shape.Results(function) {
			out = append(out, reflect.Zero(t))
		}
	}
	return append(slices.Clip(out), reflect.ValueOf(&err).Elem())
}

// asError returns the panic of a call, or nil.
func (r *Runtime) asError(call func()) error {
	p := catch(call)
	if p == nil {
		return nil
	}
	r.explain(p)
	return p
}

// FuncValue returns a function with its captured variables, as a value of type t.
func (r *Runtime) FuncValue(f *Function, captured []reflect.Value, t reflect.Type) reflect.Value {
	c := &Closure{runtime: r, function: f, captured: captured, typ: t}
	if t.Kind() != reflect.Func {
		return reflect.ValueOf(c)
	}
	known := r.funcTypeOf(t)
	c.shape = known.shape
	if known.entry == nil {
		return reflect.MakeFunc(t, c.enter)
	}
	return funcAt(t, known.entry(c))
}

// MakeClosure makes a function value. Its Op takes the captured variables.
func (r *Runtime) MakeClosure(f *Function, t reflect.Type) Op {
	return func(in []reflect.Value) []reflect.Value { return []reflect.Value{r.FuncValue(f, in, t)} }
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
