package rt

import (
	"context"
	"go/token"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// OnMachine returns the body of a function that the register machine runs.
func (r *Runtime) OnMachine(code *machine.Code) Op {
	return func(in []reflect.Value) []reflect.Value {
		stack, _ := machine.NewStack(code, nil)
		bind(stack.Frame(), code.Bound, in[1:])
		bind(stack.Frame(), code.Parameters, in[1+len(code.Bound):])
		r.run(stack, code, int(in[0].Int()))
		out := make([]reflect.Value, len(code.Results))
		for i, result := range code.Results {
			out[i] = result.Get(stack.Frame())
		}
		stack.Clear()
		stack.Release()
		return out
	}
}

func bind(f machine.Frame, variables []machine.Value, values []reflect.Value) {
	for i := range variables {
		variables[i].Set(f, values[i])
	}
}

// run runs code until it returns or is interrupted. A Loop instruction holds its position in D.
func (r *Runtime) run(stack *machine.Stack, code *machine.Code, depth int) {
	l := r.life.Load()
	if loop := stack.Run(code, depth, &l.stopped); loop != nil {
		panic(l.failure(token.Pos(loop.D)))
	}
}

// An entry makes a func value by which compiled code calls a closure without reflection.
type entry func(*Closure) (words unsafe.Pointer)

// entries has the signatures that verbs, package sort and gonum call many times.
// One that ends in "!" takes a context first and returns an error last.
var entries = map[string]entry{
	"f>f":   plainEntry[machine.F, machine.None, machine.None, machine.F],
	"i>b":   plainEntry[machine.I, machine.None, machine.None, machine.B],
	"ii>":   plainEntry[machine.I, machine.I, machine.None, machine.None],
	"ii>b":  plainEntry[machine.I, machine.I, machine.None, machine.B],
	"iif>f": plainEntry[machine.I, machine.I, machine.F, machine.F],
	"s>f":   plainEntry[machine.S, machine.None, machine.None, machine.F],
	"ss>":   plainEntry[machine.S, machine.S, machine.None, machine.None],
	"ss>b!": watchedEntry[machine.S, machine.S, machine.None, machine.B],
}

// A funcType is how a closure becomes a value of one func type.
type funcType struct {
	shape host.Shape
	entry entry // nil if there is none
}

func (r *Runtime) funcTypeOf(t reflect.Type) *funcType {
	if known, ok := r.funcTypes.Load(t); ok {
		return known.(*funcType)
	}
	shape := r.ValueShape(t)
	known := &funcType{shape: shape}
	parameters, results := shape.Params(t), shape.Results(t)
	signature := machine.Signature(parameters, results)
	isCompound := func(t reflect.Type) bool { return machine.LayoutOf(t).Members != nil }
	switch {
	case slices.ContainsFunc(slices.Concat(parameters, results), isCompound):
	case !shape.Differs():
		known.entry = entries[signature]
	case shape.Context && shape.Error:
		known.entry = entries[signature+"!"]
	}
	r.funcTypes.Store(t, known)
	return known
}

func plainEntry[X, Y, Z, R any](c *Closure) unsafe.Pointer {
	return wordsOf(func(x X, y Y, z Z) R { return enterMachine[R](c, x, y, z) })
}

func watchedEntry[X, Y, Z, R any](c *Closure) unsafe.Pointer {
	return wordsOf(func(ctx context.Context, x X, y Y, z Z) (result R, err error) {
		err = c.runtime.asError(func() {
			c.runtime.callWatched(ctx, c, func() { result = enterMachine[R](c, x, y, z) })
		})
		return result, err
	})
}

func enterMachine[R, X, Y, Z any](c *Closure, x X, y Y, z Z) (result R) {
	code := c.function.machineCode()
	if code == nil {
		return enterByReflection[R](c, x, y, z)
	}
	stack, stillBound := stackForHost(code, unsafe.Pointer(c))
	f := stack.Frame()
	if !stillBound {
		bind(f, code.Bound, c.captured)
	}
	setParameter(f, code, 0, x)
	setParameter(f, code, 1, y)
	setParameter(f, code, 2, z)
	c.runtime.run(stack, code, code.Step)
	if unsafe.Sizeof(result) > 0 {
		result = *machine.At[R](stack.Frame(), code.Results[0].Operand())
	}
	stack.Release()
	return result
}

// stackForHost is machine.NewStack for a call from compiled code, which may be part of an endless recursion.
func stackForHost(code *machine.Code, owner unsafe.Pointer) (stack *machine.Stack, same bool) {
	stack, same = machine.NewStack(code, owner)
	if !stack.Reused() { // each level of a recursion needs a stack of its own
		refuseDeepHostCalls()
	}
	return stack, same
}

// invokeOnMachine calls a method, with a pointer to each argument and then to each result.
func (r *Runtime) invokeOnMachine(code *machine.Code, receiver any, pointers []any) {
	stack, _ := stackForHost(code, nil)
	f := stack.Frame()
	code.Bound[0].SetHeld(f, receiver)
	for i, parameter := range code.Parameters {
		parameter.Read(f, machine.HeldIn(pointers[i]))
	}
	r.run(stack, code, code.Step)
	for i, result := range code.Results {
		result.Write(stack.Frame(), machine.HeldIn(pointers[len(code.Parameters)+i]))
	}
	stack.Clear()
	stack.Release()
}

func setParameter[T any](f machine.Frame, code *machine.Code, index int, value T) {
	if unsafe.Sizeof(value) > 0 {
		*machine.At[T](f, code.Parameters[index].Operand()) = value
	}
}

func enterByReflection[R, X, Y, Z any](c *Closure, x X, y Y, z Z) (result R) {
	given := []unsafe.Pointer{unsafe.Pointer(&x), unsafe.Pointer(&y), unsafe.Pointer(&z)}
	var args []reflect.Value
	for i, t := range c.shape.Params(c.typ) {
		args = append(args, reflect.NewAt(t, given[i]).Elem())
	}
	out := c.runtime.enter(c.function.Call, c.arguments(args))
	for i, t := range c.shape.Results(c.typ) {
		reflect.NewAt(t, unsafe.Pointer(&result)).Elem().Set(out[i])
	}
	return result
}
