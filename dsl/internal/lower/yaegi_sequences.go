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
	e.assign(converted, e.typeName(t)+"("+e.varying(v)+")")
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
	at := e.integerOperand(index).text
	if _, inRange := constantIndex(over, index); inRange {
		return sequence + "[" + at + "]"
	}
	if isConstant(at) {
		at = e.copyOf(operand{at, reflect.TypeFor[int]()})
	}
	limit := e.limit("len", sequence, length)
	e.require(at+" >= "+limit.text+" || "+at+" < "+e.integer(0), rt.IndexFailure(e.pos), e.operand(index), limit)
	return sequence + "[" + at + "]"
}

func (e *emitter) slice(s *ssa.Slice) {
	if isMade(s.X) {
		e.help(s)
		return
	}
	sequence, length := e.sequence(s.X)
	if s.Low == nil && s.High == nil {
		e.compute(s, sequence+"[:]")
		return
	}
	builtin := "len"
	if slicingLimit(s) == "capacity" {
		builtin = "cap"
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
	e.require(failing, rt.SliceFailure(slicingLimit(s), e.pos), bounds...)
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
