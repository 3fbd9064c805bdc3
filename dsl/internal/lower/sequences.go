package lower

import (
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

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
	e.requireInBounds(failing, rt.IndexFailure(e.pos), e.operand(index), limit)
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
	if e.appendsOne(s.X) {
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
		if !isVariable(bound.text) { // yaegi would check a constant while compiling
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

// reserveJoin checks that there is room before a large sequence is joined to
// another. Doubling outruns the watch that the runtime keeps on memory.
func (e *emitter) reserveJoin(head, tail ssa.Value, size uintptr) {
	const large = 16 << 20
	if _, isConstant := tail.(*ssa.Const); !isConstant && size > 0 {
		e.linef("if len(%s) > %s {", e.value(tail), e.integer(int(large/size)))
		e.callHelper(nil, nil, rt.Reserve(size, e.pos), e.operands(head, tail)...)
		e.linef("}")
	}
}
