package lower

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// function returns the slot for a function, and lowers it if that has not been done.
func (u *unit) function(fn *ssa.Function) *rt.Function {
	if slot, ok := u.functions[fn]; ok {
		return slot
	}
	if compiled, ok := u.compiledFunction(fn); ok {
		return u.runtime.HostFunction(compiled, token.NoPos)
	}
	slot := &rt.Function{Name: displayName(fn)}
	if name := u.declaredName(fn); name != "" {
		key := name + u.key(fn.Signature)
		if u.slots[key] == nil {
			u.slots[key] = slot
		}
		slot = u.slots[key]
		if u.latest[name] != slot {
			u.retire(name, slot.Name+" has been declared again with another signature; "+
				"run the cell that made this function value again")
			u.install = append(u.install, func() { u.latest[name] = slot })
		}
	}
	record(u, u.functions, fn, slot)
	u.queue = append(u.queue, fn)
	return slot
}

// retire makes calls of a function's earlier definition fail.
func (u *unit) retire(name, message string) {
	if slot := u.latest[name]; slot != nil {
		u.define(slot, rt.Refuse(message))
	}
}

func (u *unit) define(slot *rt.Function, code *rt.Code) {
	u.install = append(u.install, func() { slot.Define(code) })
}

// declaredName identifies a function or method that a later cell could declare again, or is "".
func (u *unit) declaredName(fn *ssa.Function) string {
	object := fn.Object()
	if object == nil || isWrapper(fn) || fn.Parent() != nil || object.Pkg().Path() != "main" {
		return ""
	}
	name := object.Name()
	if slices.Contains([]string{"init", "_", source.Body}, name) {
		return ""
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		return u.key(receiver.Type()) + "." + name
	}
	for _, argument := range fn.TypeArgs() {
		name += "," + u.key(argument)
	}
	return name
}

// isWrapper reports whether go/ssa made a function only to pass a call on.
func isWrapper(fn *ssa.Function) bool {
	return slices.ContainsFunc([]string{"wrapper", "bound", "thunk"}, func(kind string) bool {
		return strings.HasPrefix(fn.Synthetic, kind)
	})
}

func displayName(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() == nil || fn.Name() == source.Body {
		return "literal"
	}
	return check.Reveal(fn.Object().Name())
}

// compiledFunction returns the compiled code behind a function that has no body.
func (c *Compiler) compiledFunction(fn *ssa.Function) (host.Func, bool) {
	if fn.Blocks != nil {
		return host.Func{}, false
	}
	if f, ok := c.universe.Func(fn.Object()); ok {
		return f, true
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		if f, ok := c.universe.Method(c.erase(receiver.Type()), fn.Name()); ok {
			return f, true
		}
	}
	refuse(fn.Pos(), "%s has no body", fn.Name())
	return host.Func{}, false
}
