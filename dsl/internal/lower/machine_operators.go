package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

var (
	integerOps = map[token.Token]machine.Opcode{
		token.ADD: machine.Add, token.SUB: machine.Subtract, token.MUL: machine.Multiply,
		token.QUO: machine.Divide, token.REM: machine.Remainder,
		token.AND: machine.And, token.OR: machine.Or, token.XOR: machine.Xor, token.AND_NOT: machine.AndNot,
		token.SHL: machine.ShiftLeft, token.SHR: machine.ShiftRight,
	}
	unsignedOps = map[token.Token]machine.Opcode{
		token.QUO: machine.DivideUnsigned, token.REM: machine.RemainderUnsigned, token.SHR: machine.ShiftRightUnsigned,
	}
	floatOps = map[token.Token]machine.Opcode{
		token.ADD: machine.AddFloat, token.SUB: machine.SubtractFloat,
		token.MUL: machine.MultiplyFloat, token.QUO: machine.DivideFloat,
	}
	complexOps = map[token.Token]func(x, y complex128) complex128{
		token.ADD: func(x, y complex128) complex128 { return x + y },
		token.SUB: func(x, y complex128) complex128 { return x - y },
		token.MUL: func(x, y complex128) complex128 { return x * y },
		token.QUO: func(x, y complex128) complex128 { return x / y },
	}
)

// A resizing takes a small number to 64 bits and back. One operation on widened float32s,
// rounded again, gives the float32 result exactly, as a float64 has over twice the digits.
type resizing struct{ widen, narrow machine.Opcode }

var resizings = map[reflect.Kind]resizing{
	reflect.Bool:    {machine.WidenUint8, machine.Narrow8},
	reflect.Int8:    {machine.WidenInt8, machine.Narrow8},
	reflect.Int16:   {machine.WidenInt16, machine.Narrow16},
	reflect.Int32:   {machine.WidenInt32, machine.Narrow32},
	reflect.Uint8:   {machine.WidenUint8, machine.Narrow8},
	reflect.Uint16:  {machine.WidenUint16, machine.Narrow16},
	reflect.Uint32:  {machine.WidenUint32, machine.Narrow32},
	reflect.Float32: {machine.WidenFloat32, machine.NarrowFloat32},
}

// widened returns a value of one part, with 64 bits if it is a number.
func (a *assembler) widened(v machine.Value) machine.Operand {
	if small, ok := resizings[v.Type.Kind()]; ok {
		return a.intermediate(machine.Instruction{Op: small.widen, B: v.Operand()})
	}
	return v.Operand()
}

// intermediate emits an instruction that computes 64 bits, and returns them.
func (a *assembler) intermediate(in machine.Instruction) machine.Operand {
	in.A = a.scratch(reflect.TypeFor[int64]()).Operand()
	a.emit(in)
	return in.A
}

// narrowed extends an instruction that computes 64 bits into one that computes a number of a type.
func (a *assembler) narrowed(t reflect.Type, in machine.Instruction) machine.Instruction {
	small, ok := resizings[t.Kind()]
	switch {
	case !ok:
		return in
	case in.Op == moveBytes8:
		return machine.Instruction{Op: small.narrow, B: in.B}
	}
	return machine.Instruction{Op: small.narrow, B: a.intermediate(in)}
}

const moveBytes8 = machine.Move + machine.Opcode(machine.Bytes8)

func (a *assembler) computeNumber(v ssa.Value, in machine.Instruction) {
	a.compute(v, a.narrowed(a.erase(v.Type()), in))
}

// setNumber is computeNumber for one half of a complex number.
func (a *assembler) setNumber(to machine.Value, in machine.Instruction) {
	in = a.narrowed(to.Type, in)
	in.A = to.Operand()
	a.emit(in)
}

func (a *assembler) unary(op *ssa.UnOp) {
	switch {
	case op.Op == token.MUL:
		a.load(op)
	case op.Op == token.ARROW:
		a.help(op)
	case op.Op == token.NOT:
		a.compute(op, machine.Instruction{Op: machine.True, B: a.value(op.X).Operand(), When: false})
	case op.Op == token.XOR:
		a.computeNumber(op, machine.Instruction{Op: machine.Xor, B: a.integer(-1), C: a.widened(a.value(op.X))})
	case has(op.Type(), types.IsInteger):
		a.computeNumber(op, machine.Instruction{Op: machine.Subtract, B: a.integer(0), C: a.widened(a.value(op.X))})
	case has(op.Type(), types.IsFloat):
		a.computeNumber(op, machine.Instruction{Op: machine.NegateFloat, B: a.widened(a.value(op.X))})
	default:
		a.eachHalf(op, op.X, machine.NegateFloat)
	}
}

// eachHalf defines a complex number by an operation on each half of another.
func (a *assembler) eachHalf(v, x ssa.Value, op machine.Opcode) {
	from, to := a.value(x), a.target(v)
	for half := range 2 {
		a.setNumber(to.Member(half), machine.Instruction{Op: op, B: a.widened(from.Member(half))})
	}
}

func (a *assembler) binary(op *ssa.BinOp) {
	switch {
	case isComparison(op.Op):
		a.compare(op)
	case has(op.Type(), types.IsString):
		a.run(rt.Concatenate(a.target(op).Operand(), a.value(op.X).Operand(), a.value(op.Y).Operand(), a.pos))
	case has(op.Type(), types.IsComplex):
		a.complexArithmetic(op)
	case has(op.Type(), types.IsFloat):
		in := machine.Instruction{Op: floatOps[op.Op], B: a.widened(a.value(op.X)), C: a.widened(a.value(op.Y))}
		a.computeNumber(op, in)
	default:
		a.integerArithmetic(op)
	}
}

func (a *assembler) integerArithmetic(op *ssa.BinOp) {
	in := machine.Instruction{Op: integerOps[op.Op], B: a.widened(a.value(op.X)), C: a.widened(a.value(op.Y))}
	if unsigned, differs := unsignedOps[op.Op]; differs && has(op.Type(), types.IsUnsigned) {
		in.Op = unsigned
	}
	switch op.Op {
	case token.QUO, token.REM:
		in.Do = failure(rt.DivisionFailure(a.pos))
	case token.SHL, token.SHR:
		if shiftMayBeNegative(op.Y) {
			valid := a.emit(machine.Instruction{Op: machine.IfLess, B: in.C, C: a.integer(0), When: false})
			a.run(failure(rt.ShiftFailure(a.pos)))
			a.landHere(valid)
		}
	}
	a.computeNumber(op, in)
}

// complexArithmetic works in complex128, as compiled Go does for products and quotients.
func (a *assembler) complexArithmetic(op *ssa.BinOp) {
	halves := func(v machine.Value) [2]machine.Operand {
		return [2]machine.Operand{a.widened(v.Member(0)), a.widened(v.Member(1))}
	}
	x, y := halves(a.value(op.X)), halves(a.value(op.Y))
	wide := a.scratch(reflect.TypeFor[complex128]())
	apply := complexOps[op.Op]
	a.run(func(f machine.Frame) {
		at := func(o machine.Operand) *float64 { return machine.At[float64](f, o) }
		z := apply(complex(*at(x[0]), *at(x[1])), complex(*at(y[0]), *at(y[1])))
		*at(wide.Operands[0]), *at(wide.Operands[1]) = real(z), imag(z)
	})
	target := a.target(op)
	for half, operand := range wide.Operands {
		a.setNumber(target.Member(half), machine.Instruction{Op: moveBytes8, B: operand})
	}
}

// isUint64 reports whether a type has values that an int64 cannot hold.
func isUint64(t reflect.Type) bool { return t.Size() == 8 && reflect.Zero(t).CanUint() }

// extreme is the built-in max, or min.
func (a *assembler) extreme(call *ssa.Call, most bool) {
	if has(call.Type(), types.IsString) || isUint64(a.erase(call.Type())) {
		a.help(call)
		return
	}
	op, floatOp := machine.Min, machine.MinFloat
	if most {
		op, floatOp = machine.Max, machine.MaxFloat
	}
	if has(call.Type(), types.IsFloat) {
		op = floatOp
	}
	arguments := a.valuesOf(call.Call.Args)
	in := machine.Instruction{Op: moveBytes8, B: a.widened(arguments[0])}
	for i, argument := range arguments[1:] {
		best := in.B
		if i > 0 {
			best = a.intermediate(in)
		}
		in = machine.Instruction{Op: op, B: best, C: a.widened(argument)}
	}
	a.computeNumber(call, in)
}

func (a *assembler) convert(conversion *ssa.Convert) {
	to, from := conversion.Type(), conversion.X.Type()
	if !has(to, types.IsNumeric) || !has(from, types.IsNumeric) {
		a.help(conversion)
		return
	}
	if has(to, types.IsComplex) {
		a.eachHalf(conversion, conversion.X, moveBytes8)
		return
	}
	x := a.value(conversion.X)
	in := machine.Instruction{Op: moveBytes8, B: a.widened(x)}
	switch toFloat := has(to, types.IsFloat); {
	case toFloat == has(from, types.IsFloat):
	case toFloat:
		in = a.toFloat(in.B, x.Type, a.erase(to))
	default:
		in = a.toInteger(in.B, a.erase(to))
	}
	a.computeNumber(conversion, in)
}

// toFloat converts a widened integer. One of 64 bits must be rounded only once on its way to a float32.
func (a *assembler) toFloat(x machine.Operand, from, to reflect.Type) machine.Instruction {
	switch single := to.Kind() == reflect.Float32; {
	case isUint64(from) && single:
		return applying(a, x, func(x uint64) float64 { return float64(float32(x)) })
	case isUint64(from):
		return applying(a, x, func(x uint64) float64 { return float64(x) })
	case single:
		return applying(a, x, func(x int64) float64 { return float64(float32(x)) })
	}
	return machine.Instruction{Op: machine.IntToFloat, B: x}
}

// toInteger converts a widened float by the steps of compiled Go, which show when it is out of range.
func (a *assembler) toInteger(x machine.Operand, to reflect.Type) machine.Instruction {
	switch {
	case isUint64(to):
		return applying(a, x, func(x float64) uint64 { return uint64(x) })
	case to.Kind() == reflect.Uint32:
		return applying(a, x, func(x float64) uint64 { return uint64(uint32(x)) })
	case to.Size() < 8:
		return machine.Instruction{Op: machine.FloatToInt32, B: x}
	}
	return machine.Instruction{Op: machine.FloatToInt, B: x}
}

// applying runs a function of 64 bits, and returns the instruction that fetches its result.
func applying[X, R int64 | uint64 | float64](a *assembler, x machine.Operand, function func(X) R) machine.Instruction {
	result := a.scratch(reflect.TypeFor[R]()).Operand()
	a.run(func(f machine.Frame) { *machine.At[R](f, result) = function(*machine.At[X](f, x)) })
	return machine.Instruction{Op: moveBytes8, B: result}
}
