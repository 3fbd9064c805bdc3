package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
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
		e.callHelper(nil, nil, rt.Raise(e.pos), e.operand(i.X))
		e.linef("return")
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
	case *ssa.FieldAddr:
		base, ok := e.places[i.X]
		if !ok {
			base = e.nonNil(i.X)
		}
		e.address(i, primary(base)+"."+e.erase(i.X.Type().Underlying().(*types.Pointer).Elem()).Field(i.Field).Name)
	case *ssa.Field:
		e.compute(i, primary(e.value(i.X))+"."+e.erase(i.X.Type()).Field(i.Field).Name)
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

// collection emits the instructions on maps and channels.
func (e *emitter) collection(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.MakeSlice:
		e.help(i, rt.Make(e.erase(i.Type()), e.pos), e.integerOperand(i.Len), e.integerOperand(i.Cap))
	case *ssa.MakeChan:
		e.help(i, rt.Make(e.erase(i.Type()), e.pos), e.integerOperand(i.Size))
	case *ssa.MakeMap:
		e.help(i, rt.Make(e.erase(i.Type()), e.pos))
	case *ssa.Lookup:
		e.help(i, e.runtime.MapLookup(i.CommaOk, holdsInterface(i.Index.Type()), e.pos), e.operands(i.X, i.Index)...)
	case *ssa.MapUpdate:
		e.callHelper(nil, nil, e.runtime.MapUpdate(holdsInterface(i.Key.Type()), e.pos), e.operands(i.Map, i.Key, i.Value)...)
	case *ssa.Range:
		e.help(i, rt.Range, e.operand(i.X))
	case *ssa.Next:
		results := []reflect.Type{reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[rune]()}
		if over := e.erase(i.Iter.(*ssa.Range).X.Type()); !i.IsString {
			results[1], results[2] = over.Key(), over.Elem()
		}
		e.callHelper(e.claimTuple(i, results), results, e.runtime.Next, e.operand(i.Iter))
	case *ssa.Send:
		e.callHelper(nil, nil, e.runtime.Send(e.pos), e.operands(i.Chan, i.X)...)
	case *ssa.Select:
		var sends []bool
		var args []operand
		for _, state := range i.States {
			if sends, args = append(sends, state.Send != nil), append(args, e.operand(state.Chan)); state.Send != nil {
				args = append(args, e.operand(state.Send))
			}
		}
		e.help(i, e.runtime.Select(sends, i.Blocking, e.pos), args...)
	default:
		panic(fmt.Errorf("unknown instruction %T", instruction))
	}
	clear(e.checked)
}

func holdsInterface(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return true
	case *types.Struct, *types.Array:
		return slices.ContainsFunc(check.Parts(t), holdsInterface)
	}
	return false
}

func (e *emitter) allocate(alloc *ssa.Alloc) {
	const large = 1 << 20
	if alloc.Comment == "makeslice" {
		return // the slice instruction that follows makes it
	}
	t := e.erase(alloc.Type().Underlying().(*types.Pointer).Elem())
	switch _, isResult := e.places[alloc]; {
	case t.Size() > large && !isResult:
		e.lastUse[alloc] = forever
		e.help(alloc, rt.Allocate(t, e.pos))
	case alloc.Heap:
		e.lines = append(e.lines, line{target: e.target(alloc), text: "new(" + e.typeName(t) + ")", call: true})
	default:
		if !isResult {
			e.places[alloc] = e.variable(t)
		}
		// A result starts with what the caller's variable held.
		dirty := isResult && alloc.Comment != "" || e.loops && e.current.block.position > 0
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

func (e *emitter) store(store *ssa.Store) {
	value, place := e.value(store.Val), e.place(store.Addr)
	_, computed := store.Val.(ssa.Instruction)
	onlyHere := computed && !e.inline[store.Val] && len(referrers(store.Val)) == 1 && e.lastUse[store.Val] == e.current.index
	if value != place && !(onlyHere && e.redirect(value, place)) {
		e.assign(place, value)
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

// integerOperand returns an integer of any type as an int.
func (e *emitter) integerOperand(v ssa.Value) operand {
	t := reflect.TypeFor[int]()
	if c, ok := v.(*ssa.Const); ok {
		return operand{e.integer(int(c.Int64())), t}
	}
	if e.erase(v.Type()) == t {
		return e.operand(v)
	}
	converted := e.scratch(t)
	e.lines = append(e.lines, line{target: converted, text: e.typeName(t) + "(" + e.varying(v) + ")", call: true})
	return operand{converted, t}
}

// sequence returns what can be indexed or sliced, and its length if that is constant, or else -1.
func (e *emitter) sequence(v ssa.Value) (text string, length int) {
	switch t := v.Type().Underlying().(type) {
	case *types.Pointer:
		return primary(e.place(v)), int(t.Elem().Underlying().(*types.Array).Len())
	case *types.Array:
		return primary(e.value(v)), int(t.Len())
	}
	return primary(e.varying(v)), -1
}

// limit returns the len or cap of a sequence.
func (e *emitter) limit(builtin, sequence string, length int) operand {
	if length >= 0 {
		return operand{e.integer(length), reflect.TypeFor[int]()}
	}
	return operand{builtin + "(" + sequence + ")", reflect.TypeFor[int]()}
}

func (e *emitter) element(over, index ssa.Value) string {
	sequence, length := e.sequence(over)
	at, limit := e.integerOperand(index), e.limit("len", sequence, length)
	constant, isConstant := index.(*ssa.Const)
	if isConstant && length >= 0 && constant.Int64() < int64(length) || isRangeIndex(index) {
		return sequence + "[" + at.text + "]"
	}
	if isConstant && length >= 0 { // only generic code can be out of range like this
		at.text = e.varying(index)
	}
	failing := at.text + " >= " + limit.text
	if unsigned := index.Type().Underlying().(*types.Basic).Info()&types.IsUnsigned != 0; unsigned || !nonNegative(index, map[*ssa.Alloc]bool{}) {
		failing += " || " + at.text + " < " + e.integer(0)
	}
	e.require(failing, rt.IndexFailure(e.pos), e.operand(index), limit)
	return sequence + "[" + at.text + "]"
}

// isRangeIndex reports whether an index is the hidden one of a range loop, which is always in bounds.
func isRangeIndex(index ssa.Value) bool {
	if !isLoad(index) {
		return false
	}
	alloc, ok := index.(*ssa.UnOp).X.(*ssa.Alloc)
	return ok && alloc.Comment == "rangeindex"
}

func (e *emitter) slice(s *ssa.Slice) {
	if alloc, ok := s.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" {
		capacity := operand{e.integer(int(alloc.Type().(*types.Pointer).Elem().(*types.Array).Len())), reflect.TypeFor[int]()}
		e.help(s, rt.Make(e.erase(s.Type()), e.pos), e.integerOperand(s.High), capacity)
		return
	}
	sequence, length := e.sequence(s.X)
	if s.Low == nil && s.High == nil {
		e.compute(s, sequence+"[:]")
		return
	}
	builtin, word := "cap", "capacity"
	if _, isSlice := s.X.Type().Underlying().(*types.Slice); !isSlice {
		builtin, word = "len", "length"
	}
	bounds := []operand{{e.integer(0), reflect.TypeFor[int]()}, e.limit("len", sequence, length)}
	if s.Low != nil {
		bounds[0] = e.integerOperand(s.Low)
	}
	if s.High != nil {
		bounds[1] = e.integerOperand(s.High)
	}
	if s.Max != nil {
		bounds = append(bounds, e.integerOperand(s.Max))
	}
	var texts []string
	for i, bound := range bounds {
		if !token.IsIdentifier(bound.text) || isConstant(bound.text) { // yaegi would check a constant while compiling
			bounds[i].text = e.copyOf(bound)
		}
		texts = append(texts, bounds[i].text)
	}
	bounds = append(bounds, e.limit(builtin, sequence, length))
	failing := texts[0] + " < " + e.integer(0)
	for i, text := range texts {
		failing += " || " + text + " > " + bounds[i+1].text
	}
	e.require(failing, rt.SliceFailure(word, e.pos), bounds...)
	e.compute(s, sequence+"["+strings.Join(texts, ":")+"]")
}
