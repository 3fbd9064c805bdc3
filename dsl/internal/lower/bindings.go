package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// When a name changes its meaning, the declared functions that use it are compiled
// again. A stored closure cannot be, and nor can an instance of a generic function.
// They keep a binding for each name that they use, and fail once one is outdated.

// A definition is the binding of a constant, a type or a function.
type definition struct {
	*rt.Binding
	object  types.Object
	meaning string
}

// meaningOf spells what code that is compiled against an object depends on.
func (u *unit) meaningOf(object types.Object, scope check.Scope) string {
	switch object := object.(type) {
	case *types.Const:
		return u.key(object.Type()) + " = " + object.Val().ExactString()
	case *types.TypeName:
		if object.IsAlias() {
			return "type = " + u.key(object.Type())
		}
		return "type " + strconv.Itoa(u.identity(object))
	}
	if isGeneric(object) {
		return scope.Text(entryKey(object))
	}
	return anyCode
}

// anyCode is the meaning of a plain function, whose callers go through its slot.
const anyCode = "func"

func isGeneric(object types.Object) bool {
	function, ok := object.(*types.Func)
	return ok && function.Signature().TypeParams().Len()+function.Signature().RecvTypeParams().Len() > 0
}

// entryKey is an object's name, or "T.m" for a method of a generic type.
func entryKey(object types.Object) string {
	function, ok := object.(*types.Func)
	if !ok || function.Signature().RecvTypeParams().Len() == 0 {
		return object.Name()
	}
	receiver := function.Signature().Recv().Type()
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	return types.Unalias(receiver).(*types.Named).Obj().Name() + "." + object.Name()
}

// definitionOf returns the binding for a name's present meaning.
func (u *unit) definitionOf(object types.Object, scope check.Scope) *rt.Binding {
	key := entryKey(object)
	if known, ok := u.definitions[key]; !ok || !known.InForce() {
		record(u, u.definitions, key, definition{new(rt.Binding), object, u.meaningOf(object, scope)})
	}
	return u.definitions[key].Binding
}

// outdateDefinitions outdates the names to which the cell gives another meaning.
func (u *unit) outdateDefinitions(checked *check.Unit) {
	for key, known := range u.definitions {
		why := declaredAgain(key, "")
		switch object := checked.Scope.Object(key); {
		case checked.Broken[key] != "" && known.meaning != anyCode:
			why = check.BrokenMessage(key, checked.Broken[key])
		case object == nil || object.Pkg() != checked.Package || u.meaningOf(object, checked.Scope) == known.meaning:
			continue
		}
		u.discard = append(u.discard, func() { u.definitions[key] = known })
		delete(u.definitions, key)
		u.install = append(u.install, func() { known.Outdate(why) })
	}
}

func declaredAgain(name, how string) string {
	return name + " has been declared again" + how + " since this function was made"
}

// noteBindings finds the bindings of each of the cell's functions. A function has
// those of the literals within it too, so that it fails before it has done half its work.
func (u *unit) noteBindings(checked *check.Unit) {
	for _, file := range checked.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncLit:
				u.bindings[node] = u.bindingsIn(node, checked)
			case *ast.FuncDecl:
				if node.Name.Name != source.Body {
					u.bindings[node] = u.bindingsIn(node, checked)
				}
			}
		}
	}
}

// bindingsIn lists the bindings of the session's variables that a function uses
// and, if it is never compiled again, those of the other names too.
func (u *unit) bindingsIn(function ast.Node, checked *check.Unit) (bindings []*rt.Binding) {
	add := func(binding *rt.Binding) {
		if !slices.Contains(bindings, binding) {
			bindings = append(bindings, binding)
		}
	}
	fixed, isMethod := true, false
	if declared, ok := function.(*ast.FuncDecl); ok {
		object := checked.Info.Defs[declared.Name]
		fixed, isMethod = isGeneric(object) && object.Name() != "_", declared.Recv != nil
		if fixed {
			add(u.definitionOf(object, checked.Scope))
		}
	}
	for node := range ast.Preorder(function) {
		ident, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		object := checked.Info.Uses[ident]
		_, isType := object.(*types.TypeName)
		switch variable := u.variables[object]; {
		case variable != nil:
			add(variable.Storage.Binding)
		case isType && isMethod: // the values of a changed type keep their methods
		case fixed && isSessionName(object):
			add(u.definitionOf(object, checked.Scope))
		}
	}
	return bindings
}

func isSessionName(object types.Object) bool {
	if _, imported := object.(*types.PkgName); imported || object == nil || object.Pkg() == nil {
		return false
	}
	return object.Pkg().Path() == "main" && object.Parent() == object.Pkg().Scope()
}

// remedy returns the advice for a call of a function that has an outdated binding.
func (c *Compiler) remedy(fn *ssa.Function) func() string {
	cellAt, pos := c.runtime.CellAt, token.NoPos
	if parent := fn.Parent(); parent != nil && parent.Parent() == nil && isTopLevel(parent) {
		pos = fn.Pos()
	}
	return func() string {
		if pos.IsValid() {
			return fmt.Sprintf("run %s again, and any cell that stored the function elsewhere", cellAt(pos))
		}
		return "run the cell that stored this function or its value again"
	}
}

// isTopLevel reports whether a function is a cell's statements or its initialisers.
func isTopLevel(fn *ssa.Function) bool {
	return fn.Name() == source.Body || fn.Synthetic == "package initializer"
}
