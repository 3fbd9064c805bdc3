package check

import (
	"fmt"
	"go/types"
	"slices"
)

// hides reports whether a member of a type is a method that the library keeps from cells.
// The method stays in the type, so the type still satisfies the interfaces that need it.
func (c *Checker) hides(owner types.Type, member types.Object) bool {
	method, ok := member.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return false
	}
	// An interface's method does not name its interface, and an embedded one belongs to another type than its owner.
	return slices.ContainsFunc([]types.Type{owner, method.Signature().Recv().Type()}, func(t types.Type) bool {
		if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		compiled, ok := c.universe.Compiled(types.Unalias(t))
		return ok && slices.Contains(c.hidden, compiled.PkgPath()+"."+compiled.Name()+"."+method.Name())
	})
}

// hiddenSelections refuses each use of a hidden method, in the words that go/types has for a missing one.
func (j *job) hiddenSelections() (problems []problem) {
	for selector, selection := range j.info.Selections {
		if j.hides(selection.Recv(), selection.Obj()) {
			owner := types.TypeString(selection.Recv(), (*types.Package).Name)
			message := fmt.Sprintf("%s undefined (type %s has no field or method %s)",
				types.ExprString(selector), owner, selector.Sel.Name)
			problems = append(problems, problem{selector.Sel.Pos(), message})
		}
	}
	return problems
}
