package lower

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// Package rt observes what a parallel function changes, but may miss a change that
// the function undoes before it returns. So plain assignments, and gonum's
// arithmetic in place, are found here too.

// writes lists the globals, captured variables and parameters through which a
// function changes memory that it did not make, with a place where it does.
type writes map[ssa.Value]token.Pos

func (c *Compiler) writesOf(fn *ssa.Function) writes {
	if known, ok := c.writes[fn]; ok {
		return known
	}
	found := writes{}
	c.writes[fn] = found
	note := func(target ssa.Value, pos token.Pos) {
		if root := originOf(target, map[*ssa.Alloc]bool{}); root != nil && !found[root].IsValid() {
			found[root] = max(pos, 1)
		}
	}
	for _, b := range fn.Blocks {
		for _, instruction := range b.Instrs {
			switch i := instruction.(type) {
			case *ssa.Store:
				note(i.Addr, i.Pos())
			case *ssa.MapUpdate:
				note(i.Map, i.Pos())
			case *ssa.MakeClosure:
				inner := i.Fn.(*ssa.Function)
				for j, captured := range inner.FreeVars {
					if pos, ok := c.writesOf(inner)[captured]; ok {
						note(i.Bindings[j], pos)
					}
				}
			case ssa.CallInstruction:
				for j, arg := range i.Common().Args {
					if c.changesArgument(i.Common(), j) {
						note(arg, i.Pos())
					}
				}
			}
		}
	}
	return found
}

func (c *Compiler) changesArgument(call *ssa.CallCommon, index int) bool {
	callee, ok := call.Value.(*ssa.Function)
	if !ok {
		return index == 0 && slices.Contains([]string{"copy", "delete", "clear"}, builtinName(call))
	}
	if compiled, ok := c.compiledFunction(callee); ok {
		name := path.Base(compiled.Name)
		return index == 0 && inPlace().MatchString(name) ||
			index == 1 && (name == "floats.AddConst" || name == "floats.Scale")
	}
	if callee.Blocks == nil {
		return false
	}
	_, changes := c.writesOf(callee)[callee.Params[index]]
	return changes
}

// inPlace matches the compiled functions whose change to their first argument a later call can undo.
var inPlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(floats\.(Add|AddScaled|Div|Mul|Reverse|Sub)|` +
		`\(\*mat\.(Vec|Sym)?Dense\)\.(Add|Copy|Div|Inverse|Mul|Scale|Set|Sub)\w*)$`)
})

// originOf returns the global, captured variable or parameter that a reference
// certainly comes from, or nil.
func originOf(v ssa.Value, visiting map[*ssa.Alloc]bool) ssa.Value {
	switch v := v.(type) {
	case *ssa.Global, *ssa.FreeVar, *ssa.Parameter:
		return v
	case *ssa.UnOp:
		if local, ok := baseOf(v.X).(*ssa.Alloc); ok && v.Op == token.MUL {
			return originOfContents(local, visiting)
		}
		if v.Op == token.MUL {
			return originOf(v.X, visiting)
		}
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Index, *ssa.Lookup, *ssa.Slice,
		*ssa.ChangeType, *ssa.MakeInterface, *ssa.TypeAssert, *ssa.Extract, *ssa.Next, *ssa.Range:
		return originOf(*v.(ssa.Instruction).Operands(nil)[0], visiting)
	}
	return nil
}

// originOfContents is the origin of a local variable's value, if all that is assigned to it has one.
func originOfContents(local *ssa.Alloc, visiting map[*ssa.Alloc]bool) (origin ssa.Value) {
	if visiting[local] {
		return nil
	}
	visiting[local] = true
	defer delete(visiting, local)
	for addresses := []ssa.Value{local}; len(addresses) > 0; addresses = addresses[1:] {
		for _, user := range referrers(addresses[0]) {
			switch user := user.(type) {
			case *ssa.FieldAddr, *ssa.IndexAddr:
				addresses = append(addresses, user.(ssa.Value))
			case *ssa.Store:
				if user.Addr == addresses[0] && !has(user.Val.Type(), ^0) {
					if origin = originOf(user.Val, visiting); origin == nil {
						return nil
					}
				}
			}
		}
	}
	return origin
}

// outerWrites returns a function's first write to a session's variable, and to a captured one.
func (c *Compiler) outerWrites(fn *ssa.Function) (global, captured *rt.Write) {
	for root, pos := range c.writesOf(fn) {
		first := &global
		switch root.(type) {
		case *ssa.Parameter:
			continue
		case *ssa.FreeVar:
			first = &captured
		}
		if *first == nil || pos < (*first).Pos {
			*first = &rt.Write{Variable: check.Reveal(root.Name()), Pos: pos}
		}
	}
	return global, captured
}
