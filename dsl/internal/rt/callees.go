package rt

import (
	"go/token"
	"reflect"
	"strings"
	"unsafe"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// These make the register machine's calls without reflection. Where one finds
// that it cannot, the machine falls back on the Op that yaegi would have used.

// Callee finds the code for a call of a declared function.
func (f *Function) Callee(_, _ machine.Frame) *machine.Code { return f.machineCode() }

// ValueCallee finds the code for a call of a function value.
func (r *Runtime) ValueCallee(function machine.Value, pos token.Pos) machine.Callee {
	operand := function.Operand()
	isFunc := function.Type.Kind() == reflect.Func
	return func(caller, callee machine.Frame) *machine.Code {
		words := *machine.At[unsafe.Pointer](caller, operand)
		var c *Closure
		if isFunc {
			c = closureAt(words)
		} else {
			c = (*Closure)(words)
		}
		if c == nil {
			return nil
		}
		r.afterCall(pos) // for the call before this one
		code := c.function.machineCode()
		if code != nil {
			bind(callee, code.Bound, c.captured)
		}
		return code
	}
}

// MethodCallee finds the code for a call of a method of one of the cells' interfaces.
func (r *Runtime) MethodCallee(receiver machine.Value, name, signature string, pos token.Pos) machine.Callee {
	if receiver.Type.NumMethod() > 0 { // a compiled interface
		return func(_, _ machine.Frame) *machine.Code { return nil }
	}
	operand, wanted := receiver.Operand(), selectorOf(name, signature)
	return func(caller, callee machine.Frame) *machine.Code {
		box, isOwn := (*machine.At[any](caller, operand)).(Box)
		if !isOwn {
			return nil
		}
		method := box.t.selected(wanted)
		if method == nil {
			return nil
		}
		r.afterCall(pos) // for the call before this one
		code := method.machineCode()
		if code != nil {
			code.Bound[0].SetHeld(callee, box.value)
		}
		return code
	}
}

// DirectFunction returns what a call of a compiled function runs, if HostCall would only pass its arguments on.
func (r *Runtime) DirectFunction(f host.Func) (function reflect.Value, ok bool) {
	f = r.withGenerator(r.override(f))
	return f.Value, !f.Differs() && !Inspects(f.Name) && r.outsideCheck(f) == nil
}

// CannotFail reports whether a compiled function needs no Guard.
func CannotFail(f host.Func) bool { return strings.HasPrefix(f.Name, "math.") }

// Guard wraps a direct call of compiled code, as HostCall does one by reflection.
func (r *Runtime) Guard(call machine.Action, pos token.Pos) machine.Action {
	return func(f machine.Frame) {
		l := r.life.Load()
		p := catch(func() { call(f) })
		if l.ctx.Err() != nil && (p == nil || !p.fatal) {
			p = l.failure(pos)
		}
		if p != nil {
			panic(p.at(pos))
		}
		r.afterCall(pos)
	}
}

// CompiledOr returns an action that is compiled if a func value is compiled code, and otherwise other.
func CompiledOr(function machine.Operand, compiled, other machine.Action) machine.Action {
	return func(f machine.Frame) {
		if words := *machine.At[unsafe.Pointer](f, function); words != nil && closureAt(words) == nil {
			compiled(f)
		} else {
			other(f)
		}
	}
}
