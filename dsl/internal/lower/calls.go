package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// compiledCallee returns the compiled function that a call names.
func (t *translation) compiledCallee(call *ssa.CallCommon) (host.Func, bool) {
	if callee, ok := call.Value.(*ssa.Function); ok {
		return t.compiledFunction(callee)
	}
	return host.Func{}, false
}

// call returns the helper for a call that is made at once.
func (t *translation) call(call *ssa.Call) helper {
	common := call.Common()
	switch name := builtinName(common); name {
	case "":
	case "recover":
		return calling(t.runtime.Recover, t.depth)
	case "min", "max":
		return calling(rt.Extreme(name == "max"), common.Args...)
	case "complex", "real", "imag":
		return calling(rt.Complex(name, t.erase(call.Type())), common.Args...)
	default:
		return calling(t.statementBuiltin(common), common.Args...)
	}
	if compiled, ok := t.compiledCallee(common); ok {
		t.refuseReflection(compiled, common.Args)
		return calling(t.runtime.HostCall(compiled, t.pos), common.Args...)
	}
	return t.postponedCall(common)
}

// refuseReflection refuses to pass a cell's own type to a function that would see it wrongly.
func (t *translation) refuseReflection(f host.Func, arguments []ssa.Value) {
	if !rt.Inspects(f.Name) {
		return
	}
	for _, argument := range arguments {
		boxed, ok := argument.(*ssa.MakeInterface)
		if ok && !t.faithful(boxed.X.Type()) && boxed.Type().Underlying().(*types.Interface).Empty() {
			refuse(t.pos, "%s", rt.ReflectionRefusal(f.Name, t.name(boxed.X.Type())))
		}
	}
}

// postponedCall returns a helper that makes any call, even for defer or go.
// It takes the depth word, any function value or interface, and then the arguments.
func (t *translation) postponedCall(call *ssa.CallCommon) helper {
	arguments := append([]ssa.Value{t.depth}, call.Args...)
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		op := t.statementBuiltin(call)
		return calling(func(in []reflect.Value) []reflect.Value { return op(in[1:]) }, arguments...)
	case *ssa.Function:
		if compiled, ok := t.compiledFunction(callee); ok {
			return calling(t.runtime.HostFunction(compiled, t.pos).Call, arguments...)
		}
		return calling(t.callee(callee).Call, arguments...)
	}
	arguments = slices.Insert(arguments, 1, call.Value)
	if call.IsInvoke() {
		return calling(t.runtime.Invoke(call.Method.Name(), t.key(call.Signature()), t.pos), arguments...)
	}
	return calling(t.runtime.CallValue(t.pos), arguments...)
}

// requireReceiver makes a defer or go statement fail at once if it calls a method of a nil interface.
func (t *translation) requireReceiver(call *ssa.CallCommon, statement rt.Op) rt.Op {
	if call.IsInvoke() {
		return rt.RequireNonNil(1, t.pos, statement)
	}
	return statement
}

// statementBuiltin returns the Op for a built-in that may stand as a statement.
func (t *translation) statementBuiltin(call *ssa.CallCommon) rt.Op {
	switch name := builtinName(call); name {
	case "copy":
		return rt.Copy
	case "clear":
		return t.runtime.Clear
	case "close":
		return t.runtime.Close(t.pos)
	case "delete":
		key := check.Parts(call.Args[0].Type().Underlying())[0]
		return t.runtime.MapDelete(holdsInterface(key), t.pos)
	case "panic":
		return rt.Raise(t.pos)
	case "print", "println":
		return t.runtime.Print(name == "println")
	case "recover": // deferred or started directly, it recovers nothing
		return rt.Nothing
	default:
		panic(fmt.Errorf("unknown built-in %s", name))
	}
}
