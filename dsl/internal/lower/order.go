package lower

import (
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// order describes a function whose whole body is like return s[i].x < s[j].x, or is nil.
func (t *translation) order() *rt.Order {
	comparison := t.soleComparison()
	if comparison == nil || len(t.fn.Params) != 2 {
		return nil
	}
	left, leftParameter := t.sortKey(comparison.X)
	right, rightParameter := t.sortKey(comparison.Y)
	if left == nil || !slices.Equal(left, right) || leftParameter == rightParameter {
		return nil
	}
	kind := t.erase(comparison.X.Type()).Kind()
	if kind != reflect.Float64 && kind != reflect.Int && kind != reflect.String {
		return nil
	}
	descending := (comparison.Op == token.GTR) == (leftParameter == t.fn.Params[0])
	return &rt.Order{Key: left, Kind: kind, Descending: descending}
}

// soleComparison returns the < or > that a function returns, if it does nothing else but read the operands.
func (t *translation) soleComparison() (comparison *ssa.BinOp) {
	if len(t.blocks) != 1 || t.defers() {
		return nil
	}
	var stored []ssa.Value
	for _, instruction := range t.blocks[0].instructions {
		switch i := instruction.(type) {
		case *ssa.Alloc, *ssa.Return:
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.BinOp:
			if len(referrers(i.(ssa.Value))) == 0 {
				return nil
			}
		case *ssa.Store:
			if !isAssignedOnce(i.Addr) {
				stored = append(stored, i.Addr, i.Val)
			}
		default:
			return nil
		}
	}
	exit, returns := lastOf(t.fn.Blocks[0]).(*ssa.Return)
	if !returns || len(exit.Results) != 1 || !isLoad(exit.Results[0]) || len(stored) != 2 {
		return nil
	}
	result := exit.Results[0].(*ssa.UnOp).X
	comparison, ok := stored[1].(*ssa.BinOp)
	if !ok || stored[0] != result || !isLocal(result) || comparison.Op != token.LSS && comparison.Op != token.GTR {
		return nil
	}
	return comparison
}

// sortKey describes an expression such as v[s[i]].x, and returns the parameter i. The steps are nil for any other.
func (t *translation) sortKey(v ssa.Value) (steps []rt.KeyStep, parameter ssa.Value) {
	if !isLoad(v) || t.readFilter(v) != nil {
		return nil, nil
	}
	var step rt.KeyStep
	address := v.(*ssa.UnOp).X
	for field, ok := address.(*ssa.FieldAddr); ok; field, ok = address.(*ssa.FieldAddr) {
		step.Offset += t.erase(pointee(field.X)).Field(field.Field).Offset
		address = field.X
	}
	element, ok := address.(*ssa.IndexAddr)
	if !ok || !isLoad(element.X) || t.erase(element.X.Type()).Kind() != reflect.Slice {
		return nil, nil
	}
	step.Size = t.erase(pointee(element)).Size()
	switch variable := element.X.(*ssa.UnOp).X.(type) {
	case *ssa.Global:
		step.Variable = t.global(variable).UnsafePointer()
	case *ssa.FreeVar:
		step.Captured = slices.Index(t.fn.FreeVars, variable)
	default:
		return nil, nil
	}
	if t.erase(element.Index.Type()).Kind() != reflect.Int || !isLoad(element.Index) {
		return nil, nil
	}
	if index := element.Index.(*ssa.UnOp).X; isAssignedOnce(index) {
		return []rt.KeyStep{step}, referrers(index)[0].(*ssa.Store).Val
	}
	if steps, parameter = t.sortKey(element.Index); steps == nil {
		return nil, nil
	}
	return append(steps, step), parameter
}
