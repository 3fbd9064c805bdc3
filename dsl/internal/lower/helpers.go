package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A helper is a call into package rt that does the work of an instruction.
// yaegi and the machine both use it for whatever they do not do themselves.
type helper struct {
	op        rt.Op
	arguments []ssa.Value
}

func calling(op rt.Op, arguments ...ssa.Value) helper { return helper{op, arguments} }

// resultTypes lists the types that an instruction's helper returns.
func (t *translation) resultTypes(instruction ssa.Instruction) []reflect.Type {
	if next, ok := instruction.(*ssa.Next); ok { // go/ssa gives no type to a result that is not used
		if over := t.erase(next.Iter.(*ssa.Range).X.Type()); !next.IsString {
			return []reflect.Type{reflect.TypeFor[bool](), over.Key(), over.Elem()}
		}
		return []reflect.Type{reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[rune]()}
	}
	v, ok := instruction.(ssa.Value)
	if !ok || isNilTest(instruction) {
		return nil
	}
	if tuple, ok := v.Type().(*types.Tuple); ok {
		return t.eraseAll(check.Parts(tuple))
	}
	return []reflect.Type{t.erase(v.Type())}
}

func (t *translation) helperFor(instruction ssa.Instruction) helper {
	if length, capacity, ok := sliceSize(instruction); ok {
		return calling(rt.Make(t.erase(instruction.(ssa.Value).Type()), t.pos), length, capacity)
	}
	switch i := instruction.(type) {
	case *ssa.Alloc:
		return calling(rt.Allocate(t.erase(pointee(i)), t.pos))
	case *ssa.Panic:
		return t.raise(i)
	case *ssa.BinOp:
		return calling(rt.Equal(t.describe(i.X.Type()), i.Op == token.EQL, t.pos), i.X, i.Y)

	case *ssa.Call:
		return t.call(i)
	case *ssa.Go:
		call := t.postponedCall(i.Common())
		call.op = t.requireReceiver(i.Common(), t.runtime.Go(call.op))
		return call
	case *ssa.Defer:
		call := t.postponedCall(i.Common())
		call.op = t.requireReceiver(i.Common(), rt.Defer(call.op))
		call.arguments[0] = i.DeferStack
		return call
	case *ssa.MakeClosure:
		return calling(t.runtime.MakeClosure(t.callee(i.Fn.(*ssa.Function)), t.erase(i.Type())), i.Bindings...)

	case *ssa.Convert:
		return calling(rt.ConvertText(t.erase(i.Type())), i.X)
	case *ssa.SliceToArrayPointer:
		return calling(rt.ToArrayPointer(t.erase(i.Type()), t.pos), i.X)
	case *ssa.ChangeType:
		if types.IsInterface(i.Type()) {
			return calling(t.runtime.ChangeInterface(t.erase(i.Type())), i.X)
		}
		return calling(t.runtime.Convert(t.erase(i.Type()), t.pos), i.X)
	case *ssa.MakeInterface:
		return calling(t.makeInterface(i), i.X)
	case *ssa.ChangeInterface:
		return calling(t.runtime.ChangeInterface(t.erase(i.Type())), i.X)
	case *ssa.TypeAssert:
		return calling(t.assert(i), i.X)

	case *ssa.MakeMap:
		return calling(t.makeMap(i))
	case *ssa.Lookup:
		return calling(t.runtime.MapLookup(i.CommaOk, holdsInterface(i.Index.Type()), t.pos), i.X, i.Index)
	case *ssa.MapUpdate:
		return calling(t.runtime.MapUpdate(holdsInterface(i.Key.Type()), t.pos), i.Map, i.Key, i.Value)
	case *ssa.Range:
		return calling(rt.Range, i.X)
	case *ssa.Next:
		return calling(t.runtime.Next, i.Iter)

	case *ssa.MakeChan:
		return calling(rt.Make(t.erase(i.Type()), t.pos), i.Size)
	case *ssa.Send:
		return calling(t.runtime.Send(t.pos), i.Chan, i.X)
	case *ssa.UnOp:
		return calling(t.runtime.Receive(i.CommaOk, t.pos), i.X)
	case *ssa.Select:
		return t.choose(i)
	}
	panic(fmt.Errorf("unknown instruction %T", instruction))
}

// needsRoom reports whether a variable is so large that its helper must check for room.
func (t *translation) needsRoom(alloc *ssa.Alloc) bool {
	const large = 1 << 20
	return t.erase(pointee(alloc)).Size() > large
}

// raise is a panic. Those that go/ssa makes for a faulty iterator get compiled Go's words.
func (t *translation) raise(p *ssa.Panic) helper {
	switch p.Block().Comment {
	case "yield-invalid":
		state := t.fn.FreeVars[0] // the first thing that a loop's body reads
		return calling(rt.LateYield(t.pos), state)
	case "rangefunc.resume.busy":
		return calling(rt.Fail(t.pos, "range function recovered a loop body panic and did not resume panicking"))
	}
	return calling(rt.Raise(t.pos), p.X)
}

// boxedType returns the type of a value that goes in an interface if it is a cell's own, and else nil.
func (t *translation) boxedType(conversion *ssa.MakeInterface) *rt.Type {
	iface := t.erase(conversion.Type())
	from := conversion.X.Type()
	own := t.describe(from)
	if own == nil && !t.erase(from).Implements(iface) || own != nil && !t.runtime.CanAdapt(iface) {
		refuse(t.pos, "a value of type %s cannot be used as the compiled interface %s in a cell", t.name(from), iface)
	}
	if own != nil {
		t.code.Types = append(t.code.Types, own)
	}
	return own
}

func (t *translation) makeInterface(conversion *ssa.MakeInterface) rt.Op {
	if own := t.boxedType(conversion); own != nil {
		return t.runtime.MakeInterface(own, t.erase(conversion.Type()))
	}
	return func(in []reflect.Value) []reflect.Value { return in }
}

// isNilTest reports whether an assertion is how go/ssa tests an interface whose method is taken.
func isNilTest(instruction ssa.Instruction) bool {
	assertion, ok := instruction.(*ssa.TypeAssert)
	if !ok || len(referrers(assertion)) > 0 {
		return false
	}
	return slices.ContainsFunc(assertion.Block().Instrs, func(other ssa.Instruction) bool {
		_, takesMethod := other.(*ssa.MakeClosure)
		return takesMethod && other.Pos() == assertion.Pos()
	})
}

func (t *translation) assert(assertion *ssa.TypeAssert) rt.Op {
	to := assertion.AssertedType
	switch {
	case isNilTest(assertion):
		return rt.RequireNonNil(0, t.pos, rt.Nothing)
	case types.IsInterface(to):
		target := rt.Interface{Name: t.name(to), Erased: t.erase(to), Methods: t.signatures(to)}
		return t.runtime.AssertInterface(target, assertion.CommaOk, t.pos)
	}
	return rt.AssertType(t.name(assertion.X.Type()), t.describe(to), t.erase(to), assertion.CommaOk, t.pos)
}

// makeMap notes the order of the keys in a literal of one of the engine's map types, such as Row.
func (t *translation) makeMap(m *ssa.MakeMap) rt.Op {
	op := rt.Make(t.erase(m.Type()), t.pos)
	var keys []string
	for _, user := range referrers(m) {
		if update, ok := user.(*ssa.MapUpdate); ok && update.Map == m && t.erase(m.Type()).PkgPath() != "" {
			if key, ok := update.Key.(*ssa.Const); ok && key.Value != nil && key.Value.Kind() == constant.String {
				keys = append(keys, constant.StringVal(key.Value))
			}
		}
	}
	if keys == nil {
		return op
	}
	return t.runtime.NoteKeys(op, keys)
}

func (t *translation) choose(statement *ssa.Select) helper {
	var sends []bool
	var arguments []ssa.Value
	for _, state := range statement.States {
		sends = append(sends, state.Send != nil)
		arguments = append(arguments, state.Chan)
		if state.Send != nil {
			arguments = append(arguments, state.Send)
		}
	}
	return calling(t.runtime.Select(sends, statement.Blocking, t.pos), arguments...)
}
