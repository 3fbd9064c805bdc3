package lower

import (
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// value returns the text of a value.
func (e *emitter) value(v ssa.Value) string {
	if text, ok := e.values[v]; ok {
		return text
	}
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value == nil {
			return e.zero(e.erase(v.Type()))
		}
		return e.constant(e.literal(v))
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
	return e.temporaries.take(t, until, e.variable)
}

func (e *emitter) copyOf(o operand) string {
	copied := e.scratch(o.typ)
	e.assign(copied, o.text)
	return copied
}

// place returns the text of what an address points to. It checks for nil.
func (e *emitter) place(address ssa.Value) string {
	if text, ok := e.places[address]; ok {
		return text
	}
	return "*" + e.nonNil(address)
}

func (e *emitter) nonNil(pointer ssa.Value) string {
	if !e.mayBeNil(pointer) {
		return e.value(pointer)
	}
	text := e.varying(pointer)
	e.require(text+" == nil", rt.NilFailure(e.pos))
	return text
}

// require raises a run-time error when a condition holds.
func (e *emitter) require(failing string, raise rt.Op, args ...operand) {
	e.linef("if %s {", failing)
	e.callHelper(nil, nil, raise, args...)
	e.linef("}")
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
	e.values[v] = e.temporaries.take(e.erase(v.Type()), e.lastUse[v], e.variable)
	return e.values[v]
}

// compute defines a value by an expression, or spells it inline if the plan says so.
func (e *emitter) compute(v ssa.Value, text string) {
	if e.inline[v] {
		e.values[v] = text
	} else {
		e.assign(e.target(v), text)
	}
}

// help has package rt do an instruction's work.
func (e *emitter) help(instruction ssa.Instruction) {
	h := e.helperFor(instruction)
	args := e.operands(h.arguments...)
	results := e.resultTypes(instruction)
	v, _ := instruction.(ssa.Value)
	for _, t := range results {
		e.tuples[v] = append(e.tuples[v], e.temporaries.take(t, e.lastUse[v], e.variable))
		e.values[v] = e.tuples[v][0]
	}
	e.callHelper(e.tuples[v], results, h.op, args...)
}

func (e *emitter) callHelper(targets []string, results []reflect.Type, op rt.Op, args ...operand) {
	// yaegi loses a variable that receives a lone func result, but not one of two.
	if len(results) == 1 && results[0].Kind() == reflect.Func {
		inner := op
		op = func(in []reflect.Value) []reflect.Value { return append(inner(in), reflect.ValueOf(false)) }
		targets = []string{targets[0], "_"}
		results = []reflect.Type{results[0], reflect.TypeFor[bool]()}
	}
	params := make([]reflect.Type, len(args))
	texts := make([]string, len(args))
	for i, arg := range args {
		params[i], texts[i] = arg.typ, arg.text
	}
	function := e.symbol("H", reflect.MakeFunc(reflect.FuncOf(params, results, false), op))
	call := function + "(" + strings.Join(texts, ", ") + ")"
	if len(targets) == 0 {
		e.linef("%s", call)
	} else {
		e.assign(strings.Join(targets, ", "), call)
	}
}
