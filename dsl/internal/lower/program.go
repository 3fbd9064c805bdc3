package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sync/atomic"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A Program is a cell that is ready to run. Its functions, types and constants are
// already in force. Each of its variables is from the moment that it is assigned.
type Program struct {
	runtime      *rt.Runtime
	initialiser  *rt.Function // nil if there is none
	entries      []*rt.Function
	declarations []*declaration
	lastCall     *token.Pos
}

// A declaration is that of one of the cell's variables, as the cell runs.
type declaration struct {
	check.Declaration
	initialised bool          // it is early, and has an initial value to compute
	hides       *rt.Binding   // of a constant or function of the same name, or nil
	earlier     reflect.Value // what the storage held before an early declaration cleared it
	marked      bool          // the code that finishes it has been written
	finished    atomic.Bool
}

// retypes reports whether the variable takes the place of one of another type.
func (d *declaration) retypes() bool { return d.Earlier != nil && d.Earlier.Storage != d.Storage }

func (d *declaration) finish() {
	if d.finished.Swap(true) {
		return
	}
	d.Storage.Binding.Outdate("")
	if d.retypes() {
		d.Earlier.Storage.Binding.Outdate(declaredAgain(d.Name, " with another type"))
	}
	if d.hides != nil {
		d.hides.Outdate(declaredAgain(d.Name, " as a variable"))
	}
}

// Run runs the cell's initialisers and statements.
func (p *Program) Run() {
	call := func(f *rt.Function) { f.Call([]reflect.Value{reflect.ValueOf(0)}) }
	for _, d := range p.declarations {
		if !d.Early {
			continue
		}
		storage := d.Storage.Pointer.Elem()
		if d.initialised && d.Earlier != nil && !d.retypes() {
			d.earlier = reflect.New(storage.Type()).Elem()
			d.earlier.Set(storage)
		}
		if storage.SetZero(); !d.initialised {
			d.finish()
		}
	}
	if p.initialiser != nil {
		call(p.initialiser)
	}
	for _, d := range p.declarations {
		if d.Early {
			d.finish()
			d.earlier = reflect.Value{}
		}
	}
	for _, entry := range p.entries {
		call(entry)
	}
}

// LastCall is the place of any call that the cell's own statements had made and that had not returned.
func (p *Program) LastCall() token.Pos { return *p.lastCall }

// Settle ends a run, however far it got. It returns the declarations that the run
// did not finish, whose names must keep their earlier meanings.
func (p *Program) Settle() (unfinished []check.Declaration) {
	for _, d := range p.declarations {
		if d.finished.Load() {
			if d.retypes() {
				p.runtime.Retire(d.Earlier.Storage)
			}
			continue
		}
		unfinished = append(unfinished, d.Declaration)
		if d.earlier.IsValid() {
			d.Storage.Pointer.Elem().Set(d.earlier)
		}
		if d.Earlier == nil || d.retypes() {
			d.Storage.Binding.Outdate("the cell that declares " + d.Name + " ended before giving it a value")
			p.runtime.Retire(d.Storage)
		}
	}
	p.runtime.FreeRetired()
	return unfinished
}

// allocateVariables gives storage to the cell's new variables.
func (u *unit) allocateVariables(checked *check.Unit) {
	for hidden, v := range checked.Variables {
		u.variables[checked.Package.Scope().Lookup(hidden)] = v
		if !v.Storage.Pointer.IsValid() {
			v.Storage.Pointer = reflect.New(u.erase(v.Type))
			v.Storage.Type = u.describe(v.Type)
			v.Storage.Binding = new(rt.Binding)
		}
	}
	for _, v := range checked.Dropped {
		u.install = append(u.install, func() {
			v.Storage.Binding.Outdate(declaredAgain(v.Name, ""))
			u.runtime.Retire(v.Storage)
		})
	}
}

// declareVariables lists the cell's declarations. It follows noteBindings.
func (u *unit) declareVariables(checked *check.Unit) (declarations []*declaration) {
	for _, declared := range checked.Declared {
		d := &declaration{Declaration: declared}
		d.initialised = slices.ContainsFunc(checked.Info.InitOrder, func(i *types.Initializer) bool {
			return slices.ContainsFunc(i.Lhs, func(v *types.Var) bool { return u.variables[v] == d.Variable })
		})
		if d.retypes() {
			why := "this function uses " + d.Name + " before the statement that declares it with a new type"
			d.Storage.Binding.Outdate(why + ", so give the new variable another name")
		}
		if hidden, ok := u.definitions[d.Name]; ok && hides(d.Type, hidden.object) {
			d.hides = hidden.Binding
		}
		u.declarations[d.Variable] = d
		declarations = append(declarations, d)
	}
	return declarations
}

// hides reports whether a variable of a type takes the place of an object of the same name.
func hides(variable types.Type, object types.Object) bool {
	_, isConstant := object.(*types.Const)
	_, isFunction := object.(*types.Func)
	_, callable := variable.Underlying().(*types.Signature)
	return isConstant || isFunction && callable
}

// finishDeclaration returns the Op that must follow a store, or nil. The first store
// that a cell's statements make to one of its variables is the one that declares it.
func (t *translation) finishDeclaration(store *ssa.Store) rt.Op {
	global, ok := baseOf(store.Addr).(*ssa.Global)
	if !ok || !isTopLevel(t.fn) {
		return nil
	}
	d := t.declarations[t.variables[global.Object()]]
	if d == nil || d.marked {
		return nil
	}
	d.marked = true
	return func([]reflect.Value) []reflect.Value {
		d.finish()
		return nil
	}
}

// noteAddresses marks the session's variables of which an instruction may keep an address.
func (t *translation) noteAddresses(instruction ssa.Instruction) {
	for _, operand := range instruction.Operands(nil) {
		if global, ok := baseOf(*operand).(*ssa.Global); ok && !onlyAddresses(instruction, *operand) {
			if variable := t.variables[global.Object()]; variable != nil {
				variable.Storage.Addressed = true
			}
		}
	}
}
