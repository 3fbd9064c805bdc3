package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

func (e *emitter) unary(op *ssa.UnOp) {
	switch op.Op {
	case token.MUL:
		e.read(op, e.place(op.X))
	case token.ARROW:
		e.help(op)
	default:
		e.compute(op, op.Op.String()+primary(e.varying(op.X)))
	}
}

func (e *emitter) binary(op *ssa.BinOp) {
	if isComparison(op.Op) {
		e.compare(op)
		return
	}
	left, right := e.value(op.X), e.value(op.Y)
	divisor, known := op.Y.(*ssa.Const)
	if isConstant(left) && known {
		left = e.varying(op.X)
	}
	zero := func() string { return e.constant(reflect.Zero(e.erase(op.Y.Type()))) }
	switch op.Op {
	case token.ADD:
		if has(op.Type(), types.IsString) && !known && !isConstant(left) {
			e.reserveJoin(op.X, op.Y, 1)
		}
	case token.QUO, token.REM:
		if has(op.Y.Type(), types.IsInteger) && (!known || divisor.Int64() == 0) {
			right = e.varying(op.Y)
			e.require(right+" == "+zero(), rt.DivisionFailure(e.pos))
		}
	case token.SHL, token.SHR:
		left = e.varying(op.X)
		if shiftMayBeNegative(op.Y) {
			right = e.varying(op.Y)
			e.require(right+" < "+zero(), rt.ShiftFailure(e.pos))
		}
	}
	e.compute(op, left+" "+op.Op.String()+" "+right)
}

// comparands returns the two sides of a comparison that yaegi can make itself.
func (e *emitter) comparands(op *ssa.BinOp) (left, right string, ok bool) {
	switch {
	case isNil(op.X) && isNil(op.Y):
		return e.zero(reflect.TypeFor[*byte]()), "nil", true
	case isNil(op.Y):
		return e.varying(op.X), "nil", true
	case isNil(op.X):
		return e.varying(op.Y), "nil", true
	}
	switch op.X.Type().Underlying().(type) {
	case *types.Interface, *types.Struct, *types.Array:
		return "", "", false
	}
	left, right = e.value(op.X), e.value(op.Y)
	if isConstant(left) && isConstant(right) {
		left = e.varying(op.X)
	}
	// One side need only be assignable to the other, as a channel is to a one-way channel.
	switch x, y := e.erase(op.X.Type()), e.erase(op.Y.Type()); {
	case x == y:
	case x.AssignableTo(y):
		left = e.copyOf(operand{left, y})
	default:
		right = e.copyOf(operand{right, x})
	}
	return left, right, true
}

func (e *emitter) compare(op *ssa.BinOp) {
	if left, right, ok := e.comparands(op); ok {
		e.assign(e.target(op), left+" "+op.Op.String()+" "+right)
	} else {
		e.help(op)
	}
}

func (e *emitter) convert(result, x ssa.Value) {
	e.compute(result, e.typeName(e.erase(result.Type()))+"("+e.varying(x)+")")
}

func (e *emitter) changeType(change *ssa.ChangeType) {
	switch {
	case e.erase(change.Type()) == e.erase(change.X.Type()):
		e.compute(change, e.value(change.X))
	case has(change.Type(), types.IsNumeric|types.IsString|types.IsBoolean):
		e.convert(change, change.X)
	default:
		e.help(change)
	}
}

func (e *emitter) makeInterface(conversion *ssa.MakeInterface) {
	from := conversion.X.Type()
	if e.faithful(from) && e.erase(from).Implements(e.erase(conversion.Type())) {
		e.compute(conversion, e.varying(conversion.X))
	} else {
		e.help(conversion)
	}
}
