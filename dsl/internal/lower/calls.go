package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

func (e *emitter) call(call *ssa.Call) {
	common := call.Common()
	if builtinName(common) != "" {
		e.builtin(call)
		return
	}
	defer clear(e.checked)
	callee, static := common.Value.(*ssa.Function)
	if static && callee.Blocks == nil {
		compiled, _ := e.compiledFunction(callee)
		e.callCompiled(call, compiled)
		return
	}
	if e.fn.Name() == source.Body || e.fn.Name() == "main" {
		e.linef("At = %s", e.integer(int(e.pos)))
		defer e.linef("At = %s", e.integer(int(token.NoPos)))
	}
	op, args := e.callOp(common)
	switch {
	case static && e.canInline(callee):
		e.inlineCall(call, callee, args[1:])
	case static && e.direct(callee) != "":
		e.callDirectly(call, e.direct(callee), op, args)
	default:
		e.help(call, op, args...)
	}
}

// callDirectly has yaegi call a function of the module. op makes the same call through its slot.
func (e *emitter) callDirectly(call *ssa.Call, name string, op rt.Op, args []operand) {
	// yaegi does not pass an argument that equals zero, and so drops the sign of -0.
	var zeros []string
	for i, arg := range args[1:] {
		if path, t := firstFloat(arg.typ); t != nil && !isConstant(arg.text) && !isZero(call.Call.Args[i]) {
			zeros = append(zeros, primary(arg.text)+path+" == "+e.constant(reflect.Zero(t)))
		}
	}
	e.release(e.current.index)
	targets, results := e.targets(call)
	if zeros == nil {
		e.callNamed(targets, name, args)
		return
	}
	e.linef("if %s {", strings.Join(zeros, " || "))
	e.callHelper(targets, results, op, args...)
	e.linef("} else {")
	e.callNamed(targets, name, args)
	e.linef("}")
}

func isZero(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == nil
}

// firstFloat returns the selectors that lead to a floating-point part of a value, and its type.
func firstFloat(t reflect.Type) (string, reflect.Type) {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return "", t
	case reflect.Array:
		if path, leaf := firstFloat(t.Elem()); leaf != nil && t.Len() > 0 {
			return "[0]" + path, leaf
		}
	case reflect.Struct:
		for field := range t.Fields() {
			if path, leaf := firstFloat(field.Type); leaf != nil && field.IsExported() {
				return "." + field.Name + path, leaf
			}
		}
	}
	return "", nil
}

func (e *emitter) callCompiled(call *ssa.Call, f host.Func) {
	args := e.operands(call.Call.Args...)
	if strings.HasPrefix(f.Name, "math.") { // these cannot fail, so they need no guard
		e.release(e.current.index)
		targets, _ := e.targets(call)
		e.callNamed(targets, e.symbol("H", f.Value), args)
		return
	}
	for _, arg := range call.Call.Args {
		if boxed, ok := arg.(*ssa.MakeInterface); ok && rt.Inspects(f.Name) && !e.faithful(boxed.X.Type()) && boxed.Type().Underlying().(*types.Interface).Empty() {
			refuse(e.pos, "%s", rt.ReflectionRefusal(f.Name, e.name(boxed.X.Type())))
		}
	}
	e.help(call, e.runtime.HostCall(f, e.pos), args...)
}

// callOp returns a helper that makes any call, and its arguments, the depth word first.
func (e *emitter) callOp(call *ssa.CallCommon) (rt.Op, []operand) {
	args := append([]operand{depth()}, e.operands(call.Args...)...)
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		op := e.builtinOp(call, nil)
		return func(in []reflect.Value) []reflect.Value { return op(in[1:]) }, args
	case *ssa.Function:
		if compiled, ok := e.compiledFunction(callee); ok {
			return e.runtime.HostFunction(compiled, e.pos).Call, args
		}
		return e.callee(callee).Call, args
	}
	args = slices.Insert(args, 1, e.operand(call.Value))
	if !call.IsInvoke() {
		return e.runtime.CallValue(e.pos), args
	}
	if _, now := e.current.block.instructions[e.current.index].(*ssa.Call); !now {
		e.require(args[1].text+" == nil", rt.Fail(e.pos, "invalid memory address or nil pointer dereference"))
	}
	return e.runtime.Invoke(call.Method.Name(), e.key(call.Signature()), e.pos), args
}

// deferred returns the list that a defer statement adds to.
func (e *emitter) deferred(statement *ssa.Defer) operand {
	if statement.DeferStack != nil {
		return e.operand(statement.DeferStack)
	}
	return e.ownDefers()
}

func (e *emitter) ownDefers() operand { return e.params[1+len(e.fn.FreeVars)+len(e.fn.Params)] }

func (e *emitter) builtin(call *ssa.Call) {
	args := call.Call.Args
	define := func(text string) {
		e.release(e.current.index)
		e.lines = append(e.lines, line{target: e.target(call), text: text, call: true})
	}
	switch name := builtinName(call.Common()); name {
	case "len", "cap":
		t := args[0].Type().Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if array, ok := t.(*types.Array); ok {
			e.compute(call, e.integer(int(array.Len())))
		} else {
			define(name + "(" + e.varying(args[0]) + ")")
		}
	case "append":
		if slice, ok := args[1].(*ssa.Slice); ok && e.appendsOne(slice.X) {
			define("append(" + e.value(args[0]) + ", " + e.values[slice.X] + ")")
		} else if isNil(args[1]) {
			e.compute(call, e.value(args[0]))
		} else {
			e.reserveJoin(args[0], args[1], e.erase(call.Type()).Elem().Size())
			define("append(" + e.value(args[0]) + ", " + e.varying(args[1]) + "...)")
		}
		clear(e.checked)
	case "min", "max":
		e.extreme(call, name == "max")
	case "recover":
		e.help(call, e.runtime.Recover, depth())
	case "ssa:deferstack":
		e.compute(call, e.ownDefers().text)
	case "ssa:wrapnilchk":
		e.compute(call, e.nonNil(args[0]))
	default:
		e.help(call, e.builtinOp(call.Common(), call.Type()), e.operands(args...)...)
		clear(e.checked)
	}
}

// builtinOp returns the helper for a built-in that yaegi does not run.
func (e *emitter) builtinOp(call *ssa.CallCommon, result types.Type) rt.Op {
	switch name := builtinName(call); name {
	case "copy":
		return rt.Copy
	case "clear":
		return e.runtime.Clear
	case "close":
		return e.runtime.Close(e.pos)
	case "delete":
		return e.runtime.MapDelete(holdsInterface(check.Parts(call.Args[0].Type().Underlying())[0]), e.pos)
	case "panic":
		return rt.Raise(e.pos)
	case "print", "println":
		return e.runtime.Print(name == "println")
	case "complex", "real", "imag":
		return rt.Complex(name, e.erase(result))
	case "recover": // deferred or started directly, it recovers nothing
		return func([]reflect.Value) []reflect.Value { return nil }
	default:
		panic(fmt.Errorf("unknown built-in %s", name))
	}
}

func (e *emitter) extreme(call *ssa.Call, most bool) {
	args := e.operands(call.Call.Args...)
	best, beats := e.target(call), " < "
	if most {
		beats = " > "
	}
	e.linef("%s = %s", best, args[0].text)
	for _, arg := range args[1:] {
		e.linef("if %s { %s = %s }", arg.text+beats+best, best, arg.text)
		if has(call.Type(), types.IsFloat) { // only NaN and the two zeros need more than a comparison
			e.linef("if %s {} else if %s != %s || %[2]s == %[4]s {", best+beats+arg.text, best, arg.text, e.constant(reflect.Zero(arg.typ)))
			e.callHelper([]string{best}, []reflect.Type{arg.typ}, rt.Extreme(most), operand{best, arg.typ}, arg)
			e.linef("}")
		}
	}
}
