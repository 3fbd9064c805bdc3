package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

func has(t types.Type, property types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&property != 0
}

func (e *emitter) unary(op *ssa.UnOp) {
	switch op.Op {
	case token.MUL:
		e.read(op, e.place(op.X), e.optionAt(op.X))
	case token.ARROW:
		e.help(op, e.runtime.Receive(op.CommaOk, e.pos), e.operand(op.X))
		clear(e.checked)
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
			e.require(right+" == "+zero(), rt.Fail(e.pos, "integer divide by zero"))
		}
	case token.SHL, token.SHR:
		if left = e.varying(op.X); !has(op.Y.Type(), types.IsUnsigned) && (!known || divisor.Int64() < 0) {
			right = e.varying(op.Y)
			e.require(right+" < "+zero(), rt.Fail(e.pos, "negative shift amount"))
		}
	}
	text := left + " " + op.Op.String() + " " + right
	// In a loop, s += a * b is quicker in one piece.
	if last := e.lines[len(e.lines)-1]; e.loops && op.Op == token.ADD && last.op == token.MUL && last.target == right && e.onlyUsedHere(op.Y) {
		e.lines, right, text = e.lines[:len(e.lines)-1], last.text, left+" + "+last.text
		e.uses[last.target]--
	}
	e.release(e.current.index)
	e.lines = append(e.lines, line{target: e.target(op), text: text, left: left, op: op.Op, right: right})
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && (c.IsNil() || c.Type() == types.Typ[types.UntypedNil])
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
	if left, right = e.value(op.X), e.value(op.Y); isConstant(left) && isConstant(right) {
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
	left, right, ok := e.comparands(op)
	switch {
	case !ok:
		e.inline[op] = false
		e.help(op, rt.Equal(e.describe(op.X.Type()), op.Op == token.EQL, e.pos), e.operands(op.X, op.Y)...)
	case e.inline[op]:
		e.tuples[op] = []string{left, right}
	default:
		e.assign(e.target(op), left+" "+op.Op.String()+" "+right)
	}
}

// condition returns the text of a branch's condition, and that of its opposite if there is a simple one.
func (e *emitter) condition(v ssa.Value) (text, opposite string) {
	op, ok := v.(*ssa.BinOp)
	if !ok || !e.inline[op] {
		if text = e.varying(v); !token.IsIdentifier(text) {
			text = e.copyOf(e.operand(v))
		}
		return text, ""
	}
	with := func(operator token.Token) string {
		return e.tuples[op][0] + " " + operator.String() + " " + e.tuples[op][1]
	}
	if has(op.X.Type(), types.IsFloat) && op.Op != token.EQL && op.Op != token.NEQ {
		return with(op.Op), "" // NaN is neither less nor greater
	}
	return with(op.Op), with(map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}[op.Op])
}

func (e *emitter) convert(result, x ssa.Value) {
	text := e.typeName(e.erase(result.Type())) + "(" + e.varying(x) + ")"
	e.lines = append(e.lines, line{target: e.target(result), text: text, call: true})
}

func (e *emitter) changeType(change *ssa.ChangeType) {
	switch to := e.erase(change.Type()); {
	case to == e.erase(change.X.Type()):
		e.compute(change, e.value(change.X))
	case types.IsInterface(change.Type()):
		e.help(change, e.runtime.ChangeInterface(to), e.operand(change.X))
	case has(change.Type(), types.IsNumeric|types.IsString|types.IsBoolean):
		e.convert(change, change.X)
	default:
		e.help(change, e.runtime.Convert(to, e.pos), e.operand(change.X))
	}
}

func (e *emitter) makeInterface(conversion *ssa.MakeInterface) {
	iface, t := e.erase(conversion.Type()), e.describe(conversion.X.Type())
	switch {
	case t == nil && !e.erase(conversion.X.Type()).Implements(iface), t != nil && !e.runtime.CanAdapt(iface):
		refuse(e.pos, "a value of type %s cannot be used as the compiled interface %s in a cell", e.name(conversion.X.Type()), iface)
	case t == nil:
		e.compute(conversion, e.varying(conversion.X))
	default:
		e.code.Types = append(e.code.Types, t)
		e.help(conversion, e.runtime.MakeInterface(t, iface), e.operand(conversion.X))
	}
}

func (e *emitter) assert(assertion *ssa.TypeAssert) {
	to := assertion.AssertedType
	takesMethod := func(i ssa.Instruction) bool { _, ok := i.(*ssa.MakeClosure); return ok && i.Pos() == assertion.Pos() }
	if len(referrers(assertion)) == 0 && slices.ContainsFunc(assertion.Block().Instrs, takesMethod) { // go/ssa's test for nil
		e.nonNil(assertion.X)
		return
	}
	if types.IsInterface(to) {
		target := rt.Interface{Name: e.name(to), Erased: e.erase(to), Methods: e.signatures(to)}
		e.help(assertion, e.runtime.AssertInterface(target, assertion.CommaOk, e.pos), e.operand(assertion.X))
		return
	}
	e.help(assertion, rt.AssertType(e.name(assertion.X.Type()), e.describe(to), e.erase(to), assertion.CommaOk, e.pos), e.operand(assertion.X))
}
