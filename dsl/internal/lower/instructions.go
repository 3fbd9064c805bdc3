package lower

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

func (e *emitter) instruction(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Jump:
		if e.passInputs(); !e.follows(i.Block().Succs[0]) {
			e.jump(i.Block().Succs[0])
		}
	case *ssa.If:
		e.branch(i)
	case *ssa.Return:
		e.exit(i)
	case *ssa.Panic:
		e.raise(i)
	case *ssa.Phi:
		if e.values[i] = e.input(i); e.isLoopHead(e.current.block) {
			e.assign(e.target(i), e.input(i))
		}
	case *ssa.Extract:
		e.compute(i, e.tuples[i.Tuple][i.Index])

	case *ssa.Alloc:
		e.allocate(i)
	case *ssa.Store:
		e.store(i)
		e.finishDeclaration(i)
	case *ssa.FieldAddr:
		base, ok := e.places[i.X]
		if !ok {
			base = e.nonNil(i.X)
		}
		e.address(i, primary(base)+"."+e.erase(i.X.Type().Underlying().(*types.Pointer).Elem()).Field(i.Field).Name)
	case *ssa.Field:
		e.read(i, primary(e.value(i.X))+"."+e.erase(i.X.Type()).Field(i.Field).Name, e.optionField(i.X.Type(), i.Field))
	case *ssa.IndexAddr:
		if e.appendsOne(i.X) {
			e.places[i] = e.values[i.X]
		} else {
			e.address(i, e.element(i.X, i.Index))
		}
	case *ssa.Index:
		e.compute(i, e.element(i.X, i.Index))
	case *ssa.Slice:
		e.slice(i)

	case *ssa.UnOp:
		e.unary(i)
	case *ssa.BinOp:
		e.binary(i)
	case *ssa.Convert:
		e.convert(i, i.X)
	case *ssa.MultiConvert:
		e.convert(i, i.X)
	case *ssa.ChangeType:
		e.changeType(i)
	case *ssa.SliceToArrayPointer:
		e.help(i, rt.ToArrayPointer(e.erase(i.Type()), e.pos), e.operand(i.X))

	case *ssa.Call:
		e.call(i)
	case *ssa.Go:
		op, args := e.callOp(i.Common())
		e.callHelper(nil, nil, e.runtime.Go(op), args...)
	case *ssa.Defer:
		op, args := e.callOp(i.Common())
		args[0] = e.deferred(i)
		e.callHelper(nil, nil, rt.Defer(op), args...)
	case *ssa.MakeClosure:
		function, t := e.callee(i.Fn.(*ssa.Function)), e.erase(i.Type())
		runtime := e.runtime
		e.help(i, func(in []reflect.Value) []reflect.Value {
			return []reflect.Value{runtime.FuncValue(function, in, t)}
		}, e.operands(i.Bindings...)...)

	case *ssa.MakeInterface:
		e.makeInterface(i)
	case *ssa.ChangeInterface:
		e.help(i, e.runtime.ChangeInterface(e.erase(i.Type())), e.operand(i.X))
	case *ssa.TypeAssert:
		e.assert(i)
	default:
		e.collection(instruction)
	}
}

// raise emits a panic. Those that go/ssa makes for a faulty iterator get compiled Go's words.
func (e *emitter) raise(p *ssa.Panic) {
	switch p.Block().Comment {
	case "yield-invalid":
		state := e.fn.FreeVars[0] // the first thing that a loop's body reads
		e.callHelper(nil, nil, rt.LateYield(e.pos), e.operand(state))
	case "rangefunc.resume.busy":
		e.callHelper(nil, nil, rt.Fail(e.pos, "range function recovered a loop body panic and did not resume panicking"))
	default:
		e.callHelper(nil, nil, rt.Raise(e.pos), e.operand(p.X))
	}
	e.linef("return")
}

func (e *emitter) allocate(alloc *ssa.Alloc) {
	const large = 1 << 20
	if alloc.Comment == "makeslice" {
		return // the slice instruction that follows makes it
	}
	t := e.erase(alloc.Type().Underlying().(*types.Pointer).Elem())
	switch _, isResult := e.places[alloc]; {
	case e.appendsOne(alloc):
		e.values[alloc] = e.variable(t.Elem())
	case t.Size() > large && !isResult:
		e.lastUse[alloc] = forever
		e.help(alloc, rt.Allocate(t, e.pos))
	case alloc.Heap:
		e.lines = append(e.lines, line{target: e.target(alloc), text: "new(" + e.typeName(t) + ")", call: true})
	default:
		if !isResult {
			e.places[alloc] = e.variable(t)
		}
		// A result starts with what the caller's variable held, and code that repeats with what it left.
		dirty := alloc.Comment != "" && isResult || !isResult && e.caller != nil || e.loops && e.current.block.position > 0
		if dirty && !e.assignedFirst(alloc) {
			e.assign(e.places[alloc], e.zero(t))
		}
		e.forget(e.places[alloc])
	}
}

// assignedFirst reports whether a variable is assigned whole before anything else uses it.
func (e *emitter) assignedFirst(alloc *ssa.Alloc) bool {
	for _, instruction := range e.current.block.instructions[e.current.index+1:] {
		if slices.Contains(referrers(alloc), instruction) {
			store, ok := instruction.(*ssa.Store)
			return ok && store.Addr == alloc
		}
	}
	return false
}

// onlyUsedHere reports whether a value is in a temporary that only the current instruction reads.
func (e *emitter) onlyUsedHere(v ssa.Value) bool {
	_, computed := v.(ssa.Instruction)
	return computed && !e.inline[v] && len(referrers(v)) == 1 && e.lastUse[v] == e.current.index
}

func (e *emitter) store(store *ssa.Store) {
	if field := e.optionAt(store.Addr); field.rule != host.ZeroStored {
		e.storeOption(store, field)
	} else {
		value, place := e.value(store.Val), e.place(store.Addr)
		if !e.onlyUsedHere(store.Val) || !e.redirect(value, place) {
			e.assign(place, value)
		}
	}
	if base := baseOf(store.Addr); isLocal(base) && e.places[base] != "" {
		e.forget(e.places[base])
	} else {
		clear(e.checked)
	}
}

func (e *emitter) address(v ssa.Value, place string) {
	if e.inline[v] {
		e.places[v] = place
	} else {
		e.assign(e.target(v), "&"+place)
	}
}
