package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// The engine takes an option that is 0 for one that was left out. Only here can
// the two be told apart, because a cell stores just the fields that it names.

// An optionField is a field of a compiled struct, with its rule for 0.
type optionField struct {
	reflect.StructField
	owner types.Type
	rule  host.ZeroRule
}

func (t *translation) optionField(owner types.Type, index int) optionField {
	compiled, ok := t.universe.Compiled(types.Unalias(owner))
	if !ok {
		return optionField{}
	}
	field := compiled.Field(index)
	return optionField{field, owner, t.universe.ZeroRuleOf(compiled, field)}
}

func (t *translation) optionAt(address ssa.Value) optionField {
	if selected, ok := address.(*ssa.FieldAddr); ok {
		return t.optionField(pointee(selected.X), selected.Field)
	}
	return optionField{}
}

// storeFilter returns the Op through which a value passes on its way to an address, or nil.
func (t *translation) storeFilter(address ssa.Value) rt.Op {
	switch field := t.optionAt(address); field.rule {
	case host.ZeroStored:
		return nil
	case host.ZeroHonoured:
		return rt.HonourZero
	default:
		name := types.Unalias(field.owner).(*types.Named).Obj().Name()
		return t.runtime.RefuseZero(name, t.erase(field.owner), field.Name, t.pos)
	}
}

// readFilter returns the Op through which the result of a load or of a field selection passes, or nil.
func (t *translation) readFilter(read ssa.Value) rt.Op {
	var field optionField
	switch read := read.(type) {
	case *ssa.UnOp:
		field = t.optionAt(read.X)
	case *ssa.Field:
		field = t.optionField(read.X.Type(), read.Field)
	}
	if field.rule == host.ZeroHonoured {
		return rt.RevealZero
	}
	return nil
}
