package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A description is a run-time type, with the type that last gave it its methods.
type description struct {
	*rt.Type
	from types.Type
}

// describe returns the run-time type for t, or nil if reflection describes it truly.
func (u *unit) describe(t types.Type) *rt.Type {
	if t = types.Unalias(t); u.faithful(t) {
		return nil
	}
	key := u.key(t)
	known, ok := u.descriptions[key]
	if ok && types.Identical(known.from, t) {
		return known.Type
	}
	described := known.Type
	if !ok {
		described = &rt.Type{Runtime: u.runtime, Name: u.name(t), Erased: u.erase(t), Kind: u.erase(t).Kind()}
		described.SetMethods(new(rt.MethodSet))
	}
	record(u, u.descriptions, key, description{described, t})
	if !ok {
		u.describeParts(described, t)
	}
	set := &rt.MethodSet{Methods: u.methodsOf(t)}
	u.install = append(u.install, func() { described.SetMethods(set) })
	return described
}

// methodsOf lowers the methods of a concrete type.
func (u *unit) methodsOf(t types.Type) (methods []rt.Method) {
	if types.IsInterface(t) {
		return nil
	}
	for selection := range u.universe.Program.MethodSets.MethodSet(t).Methods() {
		if method := selection.Obj(); method.Exported() || method.Pkg().Path() == "main" {
			methods = append(methods, rt.Method{
				Name:      method.Name(),
				Signature: u.key(selection.Type()),
				Function:  u.function(u.universe.Program.MethodValue(selection)),
			})
		}
	}
	slices.SortFunc(methods, func(a, b rt.Method) int { return strings.Compare(a.Name, b.Name) })
	return methods
}

func (u *unit) describeParts(described *rt.Type, t types.Type) {
	if named, ok := t.(*types.Named); ok {
		_, described.Defined, _ = strings.Cut(described.Name, ".")
		described.Pointer = u.describe(types.NewPointer(named))
	}
	switch t := t.Underlying().(type) {
	case *types.Signature:
		described.Kind = reflect.Func
	case *types.Interface:
		described.Requires = u.signatures(t)
	case *types.Struct:
		for i := range t.NumFields() {
			f := t.Field(i)
			described.Fields = append(described.Fields, rt.Field{
				Name:     f.Name(),
				Tag:      reflect.StructTag(t.Tag(i)),
				Embedded: f.Embedded(),
				Exported: f.Exported(),
				Type:     u.describe(f.Type()),
			})
		}
	case *types.Map:
		described.Key, described.Elem = u.describe(t.Key()), u.describe(t.Elem())
	case interface{ Elem() types.Type }:
		described.Elem = u.describe(t.Elem())
	}
}

// refreshMethods gives the values that already exist their type's new methods.
func (u *unit) refreshMethods(checked *check.Unit) {
	remade := map[int]*types.Named{}
	for _, name := range checked.Package.Scope().Names() {
		named, ok := checked.Package.Scope().Lookup(name).Type().(*types.Named)
		if ok && named.Obj().Pkg() == checked.Package {
			remade[u.identity(named.Obj())] = named.Origin()
		}
	}
	if len(remade) == 0 {
		return
	}
	var outdated []types.Type
	for _, known := range u.descriptions {
		old, ok := known.from.(*types.Named)
		if !ok || remade[u.identity(old.Obj())] == nil {
			continue
		}
		current := types.Type(remade[u.identity(old.Obj())])
		if arguments := check.Parts(old); len(arguments) > 0 {
			current, _ = types.Instantiate(nil, current, arguments, false) // cannot fail without validation
		}
		outdated = append(outdated, current, types.NewPointer(current))
	}
	for _, t := range outdated {
		u.describe(t)
	}
}

// signatures returns a type's methods, in the form of rt.Method.Signature.
func (c *Compiler) signatures(t types.Type) map[string]string {
	methods := map[string]string{}
	for selection := range c.universe.Program.MethodSets.MethodSet(t).Methods() {
		methods[selection.Obj().Name()] = c.key(selection.Type())
	}
	return methods
}
