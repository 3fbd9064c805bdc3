package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
)

// Questions about go/ssa's values and their types.

func has(t types.Type, property types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&property != 0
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

// pointee returns the type that a pointer points to.
func pointee(pointer ssa.Value) types.Type {
	return pointer.Type().Underlying().(*types.Pointer).Elem()
}

// arrayLength returns the length of an array, or of the array that a pointer points to.
func arrayLength(v ssa.Value) (length int, ok bool) {
	t := v.Type().Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	if array, ok := t.(*types.Array); ok {
		return int(array.Len()), true
	}
	return 0, false
}

// constantIndex returns an index that is known to lie within an array. In generic code a constant may not.
func constantIndex(over, index ssa.Value) (at int, ok bool) {
	length, isArray := arrayLength(over)
	if c, isConstant := index.(*ssa.Const); isConstant && isArray && c.Int64() < int64(length) {
		return int(c.Int64()), true
	}
	return 0, false
}

// slicingLimit names what bounds a slice expression, as its panic does.
func slicingLimit(s *ssa.Slice) string {
	if _, isSlice := s.X.Type().Underlying().(*types.Slice); isSlice {
		return "capacity"
	}
	return "length"
}

// isMade reports whether a value is the array that go/ssa slices, for make with a constant capacity.
func isMade(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	return ok && alloc.Comment == "makeslice"
}

// sliceSize returns the length and capacity of a slice that an instruction makes.
func sliceSize(instruction ssa.Instruction) (length, capacity ssa.Value, ok bool) {
	switch i := instruction.(type) {
	case *ssa.MakeSlice:
		return i.Len, i.Cap, true
	case *ssa.Slice:
		if count, _ := arrayLength(i.X); isMade(i.X) {
			return i.High, integerConstant(int64(count)), true
		}
	}
	return nil, nil, false
}

// shiftMayBeNegative reports whether a shift's count must be tested.
func shiftMayBeNegative(count ssa.Value) bool {
	c, isConstant := count.(*ssa.Const)
	return !has(count.Type(), types.IsUnsigned) && (!isConstant || c.Int64() < 0)
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && (c.IsNil() || c.Type() == types.Typ[types.UntypedNil])
}

func isLoad(value ssa.Value) bool {
	load, ok := value.(*ssa.UnOp)
	return ok && load.Op == token.MUL
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func isLocal(address ssa.Value) bool {
	alloc, ok := address.(*ssa.Alloc)
	return ok && !alloc.Heap
}

// onlyAddresses reports whether an instruction reaches through an address without keeping it.
func onlyAddresses(user ssa.Instruction, address ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.Store:
		return user.Val != address
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.UnOp:
		return user.Op == token.MUL
	}
	return false
}

func builtinName(call *ssa.CallCommon) string {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// isLiteral reports whether an address is that of a composite literal or of a call's variadic arguments.
func isLiteral(address ssa.Value) bool {
	alloc, ok := address.(*ssa.Alloc)
	return ok && slices.Contains([]string{"complit", "slicelit", "varargs"}, alloc.Comment)
}

// baseOf returns the variable, or the pointer or slice, that an address lies in.
func baseOf(address ssa.Value) ssa.Value {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return baseOf(address.X)
	case *ssa.IndexAddr:
		return baseOf(address.X)
	}
	return address
}

func referrers(value ssa.Value) []ssa.Instruction {
	if list := value.Referrers(); list != nil {
		return *list
	}
	return nil
}

// isAssignedOnce reports whether a variable holds a parameter, and is only read after that.
func isAssignedOnce(variable ssa.Value) bool {
	users := referrers(variable)
	if !isLocal(variable) || len(users) == 0 {
		return false
	}
	first, ok := users[0].(*ssa.Store)
	if !ok || first.Block() != variable.Parent().Blocks[0] {
		return false
	}
	_, isParameter := first.Val.(*ssa.Parameter)
	return isParameter && !slices.ContainsFunc(users[1:], func(user ssa.Instruction) bool {
		_, reads := user.(*ssa.UnOp)
		return !reads
	})
}
