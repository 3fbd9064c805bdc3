package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// changeType converts between types with one underlying type. Only func values and interfaces change.
func (a *assembler) changeType(change *ssa.ChangeType) {
	to, from := a.erase(change.Type()), a.erase(change.X.Type())
	if to != from && (to.Kind() == reflect.Func || to.Kind() == reflect.Interface) {
		a.help(change)
		return
	}
	a.alias(change, machine.Value{Layout: machine.LayoutOf(to), Operands: a.value(change.X).Operands})
}

// isErasedToAny reports whether a value is of an interface type that is empty or is a cell's own.
func (a *assembler) isErasedToAny(v ssa.Value) bool { return a.erase(v.Type()).NumMethod() == 0 }

func (a *assembler) hold(conversion *ssa.MakeInterface) {
	if !a.isErasedToAny(conversion) {
		a.help(conversion)
		return
	}
	own := a.boxedType(conversion)
	a.run(rt.Hold(a.target(conversion).Operand(), a.value(conversion.X), own))
}

func (a *assembler) unhold(assertion *ssa.TypeAssert) {
	if types.IsInterface(assertion.AssertedType) || !a.isErasedToAny(assertion.X) {
		a.help(assertion)
		return
	}
	iface := a.value(assertion.X)
	results := a.targets(assertion)
	ok := a.okOf(results)
	otherwise := rt.Action(a.helperFor(assertion).op, []machine.Value{iface}, results)
	a.run(rt.Unhold(results[0], ok, iface.Operand(), a.describe(assertion.AssertedType), otherwise))
}

// okOf returns the second of an instruction's results, or a stand-in if it has only one.
func (a *assembler) okOf(results []machine.Value) machine.Operand {
	if len(results) == 1 {
		return a.scratch(reflect.TypeFor[bool]()).Operand()
	}
	return results[1].Operand()
}
