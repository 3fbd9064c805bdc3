package lower

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/ssa"
)

func (e *emitter) instruction(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.Jump:
		e.passInputs()
		if to := i.Block().Succs[0]; !e.follows(to) {
			e.jump(to)
		}
	case *ssa.If:
		e.branch(i)
	case *ssa.Return:
		e.exit(i)
	case *ssa.Panic:
		e.help(i)
		e.linef("return")
	case *ssa.Phi:
		e.values[i] = e.phiInput(i)
		if e.isLoopHead(e.current.block) {
			e.assign(e.target(i), e.phiInput(i))
		}
	case *ssa.Extract:
		e.compute(i, e.tuples[i.Tuple][i.Index])

	case *ssa.Alloc:
		e.allocate(i)
	case *ssa.Store:
		e.store(i)
	case *ssa.FieldAddr:
		base, ok := e.places[i.X]
		if !ok {
			base = e.nonNil(i.X)
		}
		e.address(i, primary(base)+"."+e.erase(pointee(i.X)).Field(i.Field).Name)
	case *ssa.Field:
		e.read(i, primary(e.value(i.X))+"."+e.erase(i.X.Type()).Field(i.Field).Name)
	case *ssa.IndexAddr:
		e.address(i, e.element(i.X, i.Index))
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
	case *ssa.ChangeType:
		e.changeType(i)
	case *ssa.MakeInterface:
		e.makeInterface(i)
	case *ssa.Call:
		e.call(i)
	default:
		e.help(i)
	}
}

func (e *emitter) allocate(alloc *ssa.Alloc) {
	t := e.erase(pointee(alloc))
	switch {
	case isMade(alloc): // the slice instruction that follows makes it
	case e.needsRoom(alloc):
		e.lastUse[alloc] = forever
		e.help(alloc)
	case alloc.Heap:
		e.assign(e.target(alloc), "new("+e.typeName(t)+")")
	default:
		e.places[alloc] = e.variable(t)
		if e.loops && e.current.block.position > 0 { // it may hold what an earlier turn left
			e.assign(e.places[alloc], e.zero(t))
		}
	}
}

func (e *emitter) store(store *ssa.Store) {
	value := e.operand(store.Val)
	if filter := e.storeFilter(store.Addr); filter != nil {
		filtered := e.scratch(value.typ)
		e.callHelper([]string{filtered}, []reflect.Type{value.typ}, filter, value)
		value.text = filtered
	}
	e.assign(e.place(store.Addr), value.text)
	if finish := e.finishDeclaration(store); finish != nil {
		e.callHelper(nil, nil, finish)
	}
}

// read defines a load or a field selection by its text.
func (e *emitter) read(v ssa.Value, text string) {
	filter := e.readFilter(v)
	if filter == nil {
		e.compute(v, text)
		return
	}
	t := e.erase(v.Type())
	e.callHelper([]string{e.target(v)}, []reflect.Type{t}, filter, operand{text, t})
}

func (e *emitter) address(v ssa.Value, place string) {
	if e.inline[v] {
		e.places[v] = place
	} else {
		e.assign(e.target(v), "&"+place)
	}
}

func (e *emitter) call(call *ssa.Call) {
	args := call.Call.Args
	switch name := builtinName(call.Common()); name {
	case "len", "cap":
		if length, ok := arrayLength(args[0]); ok {
			e.assign(e.target(call), e.integer(length))
		} else {
			e.assign(e.target(call), name+"("+e.varying(args[0])+")")
		}
	case "append":
		if isNil(args[1]) {
			e.compute(call, e.value(args[0]))
			return
		}
		e.reserveJoin(args[0], args[1], e.erase(call.Type()).Elem().Size())
		e.compute(call, "append("+e.value(args[0])+", "+e.varying(args[1])+"...)")
	case "ssa:wrapnilchk":
		e.compute(call, e.nonNil(args[0]))
	default:
		if _, compiled := e.compiledCallee(call.Common()); name == "" && !compiled && e.notesCalls() {
			e.noteCall(e.pos)
			defer e.noteCall(token.NoPos)
		}
		e.help(call)
	}
}

func (e *emitter) noteCall(pos token.Pos) {
	e.assign("*"+e.constant(reflect.ValueOf(e.lastCall)), e.constant(reflect.ValueOf(pos)))
}
