package lower

import (
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// collection emits the instructions on maps and channels.
func (e *emitter) collection(instruction ssa.Instruction) {
	switch i := instruction.(type) {
	case *ssa.MakeSlice:
		e.help(i, rt.Make(e.erase(i.Type()), e.pos), e.integerOperand(i.Len), e.integerOperand(i.Cap))
	case *ssa.MakeChan:
		e.help(i, rt.Make(e.erase(i.Type()), e.pos), e.integerOperand(i.Size))
	case *ssa.MakeMap:
		e.makeMap(i)
	case *ssa.Lookup:
		e.lookup(i)
	case *ssa.MapUpdate:
		e.update(i)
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

// makeMap notes the order of the keys in a literal of one of the engine's map types, such as Row.
func (e *emitter) makeMap(m *ssa.MakeMap) {
	op := rt.Make(e.erase(m.Type()), e.pos)
	var keys []string
	for _, user := range referrers(m) {
		if update, ok := user.(*ssa.MapUpdate); ok && update.Map == m && e.erase(m.Type()).PkgPath() != "" {
			if key, ok := update.Key.(*ssa.Const); ok && key.Value != nil && key.Value.Kind() == constant.String {
				keys = append(keys, constant.StringVal(key.Value))
			}
		}
	}
	if keys != nil {
		op = e.runtime.NoteKeys(op, keys)
	}
	e.help(m, op)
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

// mapAccess reports whether yaegi may use a map itself while no goroutine has been started.
func (e *emitter) mapAccess(m ssa.Value) bool {
	t := e.erase(m.Type())
	simple := t.Key().Kind() <= reflect.Float64 || t.Key().Kind() == reflect.String
	return simple && t.Elem().Kind() != reflect.Func && (e.loops || e.caller != nil)
}

func (e *emitter) lookup(lookup *ssa.Lookup) {
	op, args := e.runtime.MapLookup(lookup.CommaOk, holdsInterface(lookup.Index.Type()), e.pos), e.operands(lookup.X, lookup.Index)
	if !e.mapAccess(lookup.X) {
		e.help(lookup, op, args...)
		return
	}
	targets, results := e.targets(lookup)
	e.linef("if Alone {")
	if entry := primary(args[0].text) + "[" + args[1].text + "]"; lookup.CommaOk {
		e.linef("%s = %s", targets[0], e.zero(results[0])) // yaegi leaves it as it was on a miss
		e.linef("%s, %s = %s", targets[0], targets[1], entry)
	} else {
		e.linef("%s = %s", targets[0], entry)
	}
	e.linef("} else {")
	e.callHelper(targets, results, op, args...)
	e.linef("}")
}

func (e *emitter) update(update *ssa.MapUpdate) {
	op, args := e.runtime.MapUpdate(holdsInterface(update.Key.Type()), e.pos), e.operands(update.Map, update.Key, update.Value)
	if !e.mapAccess(update.Map) {
		e.callHelper(nil, nil, op, args...)
		return
	}
	if !isVariable(args[2].text) {
		args[2].text = e.copyOf(args[2])
	}
	e.linef("if Alone && %s != nil {", args[0].text)
	e.linef("%s[%s] = %s", primary(args[0].text), args[1].text, args[2].text)
	e.linef("} else {")
	e.callHelper(nil, nil, op, args...)
	e.linef("}")
}

// appendsOne reports whether an array only carries the x of append(s, x), so that it need not be made.
func (c *Compiler) appendsOne(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "varargs" || len(referrers(alloc)) != 2 {
		return false
	}
	slice, ok := referrers(alloc)[1].(*ssa.Slice)
	if !ok || len(referrers(slice)) != 1 {
		return false
	}
	call, ok := referrers(slice)[0].(*ssa.Call)
	if !ok || builtinName(call.Common()) != "append" {
		return false
	}
	// With some kinds of element, yaegi takes append(s, x) for append(s, x...).
	kind := c.erase(slice.Type()).Elem().Kind()
	return kind <= reflect.Complex128 || kind == reflect.String || kind == reflect.Struct || kind == reflect.Pointer
}
