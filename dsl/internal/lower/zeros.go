package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/engine/option"
)

// The engine takes an option that is 0 for one that was left out. Only here can
// the two be told apart, because a cell stores just the fields that it names.

// An optionField is a field of a compiled struct, with its rule for 0.
type optionField struct {
	reflect.StructField
	owner types.Type
	rule  host.ZeroRule
}

func (e *emitter) optionField(owner types.Type, index int) optionField {
	compiled, ok := e.universe.Compiled(types.Unalias(owner))
	if !ok {
		return optionField{}
	}
	field := compiled.Field(index)
	return optionField{field, owner, e.universe.ZeroRuleOf(compiled, field)}
}

func (e *emitter) optionAt(address ssa.Value) optionField {
	selected, ok := address.(*ssa.FieldAddr)
	if !ok {
		return optionField{}
	}
	return e.optionField(selected.X.Type().Underlying().(*types.Pointer).Elem(), selected.Field)
}

// spellings returns the constants 0 and option.Zero, of the field's type.
func (e *emitter) spellings(field optionField) (zero, honoured string) {
	return e.constant(reflect.Zero(field.Type)), e.constant(reflect.ValueOf(option.Zero).Convert(field.Type))
}

// storeOption stores a value in a field whose rule is not host.ZeroStored.
func (e *emitter) storeOption(store *ssa.Store, field optionField) {
	value := e.copyOf(e.operand(store.Val))
	zero, honoured := e.spellings(field)
	e.linef("if %s == %s {", value, zero)
	if field.rule == host.ZeroHonoured {
		e.linef("%s = %s", value, honoured)
	} else {
		name := types.Unalias(field.owner).(*types.Named).Obj().Name()
		e.callHelper(nil, nil, e.runtime.RefuseZero(name, e.erase(field.owner), field.Name, e.pos))
	}
	e.linef("}")
	e.assign(e.place(store.Addr), value)
}

// read defines v as the text of a field, in which a cell sees option.Zero as 0.
func (e *emitter) read(v ssa.Value, text string, field optionField) {
	if field.rule != host.ZeroHonoured {
		e.compute(v, text)
		return
	}
	e.inline[v] = false
	target := e.target(v)
	zero, honoured := e.spellings(field)
	e.assign(target, text)
	e.linef("if %s == %s { %[1]s = %[3]s }", target, honoured, zero)
}
