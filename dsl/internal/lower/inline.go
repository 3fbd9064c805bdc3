package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A call costs yaegi as much as forty operations, and one through a slot twice
// that. So where a call repeats, a small function is written out in place, and a
// larger one from an earlier cell is copied into the module.
const (
	maxInlineSize  = 80 // instructions
	maxInlineDepth = 2
	maxCopySize    = 600
	maxCopies      = 16
)

func size(fn *ssa.Function) (instructions int) {
	for _, b := range fn.Blocks {
		instructions += len(b.Instrs)
	}
	return instructions
}

// binds reports whether this function may hold on to a callee's present code. A
// declared function is lowered again when its callee is redefined; a closure is not.
func (e *emitter) binds(callee *ssa.Function) bool {
	outermost := e
	for outermost.caller != nil {
		outermost = outermost.caller
	}
	stored := outermost.fn.Parent() != nil || isWrapper(outermost.fn) || len(outermost.fn.TypeArgs()) > 0
	return callee.Recover == nil && e.inForce(callee) && (!stored || e.declaredName(callee) == "")
}

// repeats reports whether the current call is likely to run many times.
func (e *emitter) repeats(callee *ssa.Function) bool {
	return callee == e.fn || e.loops && e.current.block.position > 0 || e.caller != nil || e.local[e.fn].copied
}

// direct returns the name by which yaegi can call a function itself, or "".
func (e *emitter) direct(callee *ssa.Function) string {
	if !e.binds(callee) {
		return ""
	}
	if e.local[callee] == nil && e.repeats(callee) && size(callee) <= maxCopySize && e.copies < maxCopies {
		e.copies++
		e.queue, e.local[callee] = append(e.queue, callee), &lowered{name: e.fresh("F"), body: new(rt.Op), copied: true}
	}
	if e.local[callee] == nil {
		return ""
	}
	return e.local[callee].name
}

func (e *emitter) canInline(callee *ssa.Function) bool {
	depth := 0
	for outer := e; outer.caller != nil; outer = outer.caller {
		depth++
	}
	return depth < maxInlineDepth && e.binds(callee) && e.repeats(callee) && size(callee) <= maxInlineSize &&
		!slices.ContainsFunc(callee.Blocks, func(b *ssa.BasicBlock) bool {
			return slices.ContainsFunc(b.Instrs, func(instruction ssa.Instruction) bool {
				call, ok := instruction.(*ssa.Call)
				return ok && builtinName(call.Common()) == "recover"
			})
		})
}

func (e *emitter) inlineCall(call *ssa.Call, callee *ssa.Function, args []operand) {
	inner := e.newEmitter(callee, e.frame)
	inner.caller, inner.end = e, e.fresh("L")
	for i, param := range callee.Params {
		text := args[i].text
		if !isVariable(text) || isAssigned(param) {
			text = e.copyOf(args[i])
		}
		inner.bind(param, text)
	}
	inner.results, _ = e.targets(call)
	inner.bindResults()

	outer := e.busy
	e.busy = map[int][]operand{}
	inner.body()
	e.busy = outer
	e.lines = append(e.lines, line{label: inner.end})
	e.hindsight.open = false
}

// isAssigned reports whether a function may change a parameter, or any part of it.
func isAssigned(param *ssa.Parameter) bool {
	spill := spillOf(param)
	return spill != nil && slices.ContainsFunc(referrers(spill.Addr), func(user ssa.Instruction) bool {
		value, _ := user.(ssa.Value)
		return user != spill && !isLoad(value)
	})
}
