package lower

import (
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// value returns the text of a value.
func (e *emitter) value(v ssa.Value) string {
	if text, ok := e.values[v]; ok {
		return text
	}
	switch v := v.(type) {
	case *ssa.Const:
		return e.literal(v)
	case *ssa.Global:
		e.values[v] = e.symbol("K", e.global(v))
	case *ssa.Function:
		e.values[v] = e.symbol("K", e.functionValue(v))
	default: // the address of a local variable, or of part of one
		pointer := e.variable(e.erase(v.Type()))
		e.assign(pointer, "&"+e.places[v])
		return pointer
	}
	return e.values[v]
}

func (e *emitter) operand(v ssa.Value) operand { return operand{e.value(v), e.erase(v.Type())} }

func (e *emitter) operands(values ...ssa.Value) []operand {
	list := make([]operand, len(values))
	for i, v := range values {
		list[i] = e.operand(v)
	}
	return list
}

// varying returns a value as a variable, where yaegi must not treat it as a constant.
func (e *emitter) varying(v ssa.Value) string {
	text := e.value(v)
	if !isConstant(text) {
		return text
	}
	return e.copyOf(operand{text, e.erase(v.Type())})
}

// scratch returns a variable that lasts as long as the current instruction's text.
func (e *emitter) scratch(t reflect.Type) string {
	until := e.current.index
	if user, ok := e.current.block.instructions[until].(ssa.Value); ok && e.inline[user] {
		until = e.lastUse[user]
	}
	return e.claim(t, until)
}

func (e *emitter) copyOf(o operand) string {
	copied := e.scratch(o.typ)
	e.linef("%s = %s", copied, o.text)
	return copied
}

func (e *emitter) literal(c *ssa.Const) string {
	t := e.erase(c.Type())
	if c.Value == nil {
		return e.zero(t)
	}
	v := reflect.New(t).Elem()
	toFloat := func(x constant.Value, single bool) float64 {
		if rounded, _ := constant.Float32Val(x); single {
			return float64(rounded) + 0
		}
		rounded, _ := constant.Float64Val(x)
		return rounded + 0 // a constant is never negative zero
	}
	switch {
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(toFloat(constant.ToFloat(c.Value), t.Bits() == 32))
	case v.CanComplex():
		v.SetComplex(complex(toFloat(constant.Real(c.Value), t.Bits() == 64), toFloat(constant.Imag(c.Value), t.Bits() == 64)))
	case t.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	default:
		v.SetString(constant.StringVal(c.Value))
	}
	return e.constant(v)
}

func (e *emitter) global(g *ssa.Global) reflect.Value {
	if pointer, ok := e.universe.Var(g.Object()); ok {
		name := g.Object().Pkg().Name() + "." + g.Name()
		e.code.Variables = append(e.code.Variables, &rt.Variable{Name: name, Pointer: pointer})
		return pointer
	}
	storage := e.unit.variables[g.Object()].Storage
	e.code.Variables = append(e.code.Variables, storage)
	return storage.Pointer
}

// callee returns a function's slot, and notes that this function uses it.
func (e *emitter) callee(fn *ssa.Function) *rt.Function {
	slot := e.function(fn)
	if !slices.Contains(e.code.Callees, slot) {
		e.code.Callees = append(e.code.Callees, slot)
	}
	return slot
}

func (e *emitter) functionValue(fn *ssa.Function) reflect.Value {
	if compiled, ok := e.compiledFunction(fn); ok {
		return e.runtime.HostValue(compiled, e.erase(fn.Type()), e.pos)
	}
	return e.runtime.FuncValue(e.callee(fn), nil, e.erase(fn.Type()))
}

// place returns the text of what an address points to. It checks for nil.
func (e *emitter) place(address ssa.Value) string {
	if text, ok := e.places[address]; ok {
		return text
	}
	return "*" + e.nonNil(address)
}

func (e *emitter) nonNil(pointer ssa.Value) string {
	switch pointer.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return e.value(pointer)
	case *ssa.FreeVar:
		if !isWrapper(e.fn) {
			return e.value(pointer)
		}
	}
	text := e.varying(pointer)
	e.require(text+" == nil", rt.Fail(e.pos, "invalid memory address or nil pointer dereference"))
	return text
}

// require raises a run-time error when a condition holds.
func (e *emitter) require(failing string, raise rt.Op, args ...operand) {
	if !e.checked[failing] {
		e.checked[failing] = true
		e.linef("if %s {", failing)
		e.callHelper(nil, nil, raise, args...)
		e.linef("}")
	}
}

// primary returns an operand in a form that can be indexed or selected from.
func primary(text string) string {
	if strings.HasPrefix(text, "*") {
		return "(" + text + ")"
	}
	return text
}

// target returns the variable that will hold an instruction's result.
func (e *emitter) target(v ssa.Value) string {
	e.values[v] = e.claim(e.erase(v.Type()), e.lastUse[v])
	return e.values[v]
}

func (e *emitter) claim(t reflect.Type, until int) string {
	name := e.temporary(t, until)
	e.forget(name)
	return name
}

// forget drops the passed tests that may depend on a variable that is being assigned.
func (e *emitter) forget(variable string) {
	for test := range e.checked {
		if strings.Contains(test, variable) {
			delete(e.checked, test)
		}
	}
}

// targets is target for an instruction with any number of results.
func (e *emitter) targets(v ssa.Value) (names []string, erased []reflect.Type) {
	tuple, ok := v.Type().(*types.Tuple)
	if !ok {
		return []string{e.target(v)}, []reflect.Type{e.erase(v.Type())}
	}
	erased = e.eraseAll(check.Parts(tuple))
	return e.claimTuple(v, erased), erased
}

func (e *emitter) claimTuple(v ssa.Value, erased []reflect.Type) []string {
	for _, t := range erased {
		e.tuples[v] = append(e.tuples[v], e.claim(t, e.lastUse[v]))
	}
	return e.tuples[v]
}

// compute defines a value by an expression, or spells it inline if the plan says so.
func (e *emitter) compute(v ssa.Value, text string) {
	if e.inline[v] {
		e.values[v] = text
	} else {
		e.assign(e.target(v), text)
	}
}

// help defines an instruction's results by a call of a host helper.
func (e *emitter) help(v ssa.Value, op rt.Op, args ...operand) {
	e.release(e.current.index)
	names, erased := e.targets(v)
	e.callHelper(names, erased, op, args...)
}

func (e *emitter) callHelper(targets []string, results []reflect.Type, op rt.Op, args ...operand) {
	// yaegi loses a variable that receives a lone func result, but not one of two.
	if len(results) == 1 && results[0].Kind() == reflect.Func {
		inner := op
		op = func(in []reflect.Value) []reflect.Value { return append(inner(in), reflect.ValueOf(false)) }
		targets, results = []string{targets[0], "_"}, []reflect.Type{results[0], reflect.TypeFor[bool]()}
	}
	params := make([]reflect.Type, len(args))
	for i, arg := range args {
		params[i] = arg.typ
	}
	e.callNamed(targets, e.symbol("H", reflect.MakeFunc(reflect.FuncOf(params, results, false), op)), args)
}

func (e *emitter) callNamed(targets []string, function string, args []operand) {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	e.lines = append(e.lines, line{target: strings.Join(targets, ", "), text: function + "(" + strings.Join(texts, ", ") + ")", call: true})
}
