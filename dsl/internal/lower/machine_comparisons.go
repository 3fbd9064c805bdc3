package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// compare defines a comparison's value, unless it only decides the branch that follows.
func (a *assembler) compare(op *ssa.BinOp) {
	if !a.inline[op] {
		a.compute(op, a.comparison(op))
	}
}

// test returns an instruction that computes a condition, less its A.
func (a *assembler) test(condition ssa.Value) machine.Instruction {
	if op, ok := condition.(*ssa.BinOp); ok && a.inline[op] {
		return a.comparison(op)
	}
	return machine.Instruction{Op: machine.True, B: a.value(condition).Operand(), When: true}
}

// comparison returns an instruction that computes a comparison, less its A.
func (a *assembler) comparison(op *ssa.BinOp) machine.Instruction {
	in := machine.Instruction{Op: machine.Equal, When: op.Op != token.NEQ}
	t := op.X.Type()
	switch {
	case isNil(op.X) || isNil(op.Y):
		in.B, in.C = a.firstWord(op.X), a.firstWord(op.Y)
		return in
	case has(t, types.IsComplex) || isComposite(t):
		return a.wholeComparison(op)
	}
	in.B, in.C = a.widened(a.value(op.X)), a.widened(a.value(op.Y))
	if has(t, types.IsString) {
		in.B = a.intermediate(machine.Instruction{Op: machine.CompareStrings, B: in.B, C: in.C})
		in.C = a.integer(0)
	}
	if op.Op == token.GTR || op.Op == token.GEQ {
		in.B, in.C = in.C, in.B
	}
	switch strict := op.Op == token.LSS || op.Op == token.GTR; {
	case op.Op == token.EQL || op.Op == token.NEQ:
		if has(t, types.IsFloat) {
			in.Op = machine.EqualFloat
		}
	case has(t, types.IsFloat) && strict:
		in.Op = machine.LessFloat
	case has(t, types.IsFloat):
		in.Op = machine.AtMostFloat
	default:
		in.Op = machine.Less
		if has(t, types.IsUnsigned) {
			in.Op = machine.LessUnsigned
		}
		if !strict { // b <= c is !(c < b), where there is no NaN
			in.B, in.C = in.C, in.B
			in.When = false
		}
	}
	return in
}

// firstWord returns what is 0 exactly when a value is nil.
func (a *assembler) firstWord(v ssa.Value) machine.Operand {
	if isNil(v) {
		return a.integer(0)
	}
	return a.value(v).Operand()
}

func isComposite(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Interface, *types.Struct, *types.Array:
		return true
	}
	return false
}

// wholeComparison is comparison for values that are not one number, string or pointer.
func (a *assembler) wholeComparison(op *ssa.BinOp) machine.Instruction {
	x, y := a.value(op.X), a.value(op.Y)
	outcome := a.scratch(reflect.TypeFor[bool]())
	if a.comparesByParts(op.X.Type()) {
		a.run(rt.EqualParts(outcome.Operand(), x, y))
		return machine.Instruction{Op: machine.True, B: outcome.Operand(), When: op.Op == token.EQL}
	}
	a.run(rt.Action(a.helperFor(op).op, []machine.Value{x, y}, []machine.Value{outcome}))
	return machine.Instruction{Op: machine.True, B: outcome.Operand(), When: true}
}

// comparesByParts reports whether a type has no interface, no blank field and no field that cells cannot see.
func (a *assembler) comparesByParts(t types.Type) bool {
	if !isComposite(t) {
		return true
	}
	if _, compiled := a.universe.Compiled(types.Unalias(t)); compiled || types.IsInterface(t) {
		return false
	}
	if structure, ok := t.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			if field.Name() == "_" {
				return false
			}
		}
	}
	needsHelper := func(part types.Type) bool { return !a.comparesByParts(part) }
	return !slices.ContainsFunc(check.Parts(t.Underlying()), needsHelper)
}
