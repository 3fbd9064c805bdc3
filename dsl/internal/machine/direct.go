package machine

import (
	"reflect"
	"strings"
	"unsafe"
)

// Go passes values of the same shape in the same way, whatever their types, and passes nothing
// for an empty struct. So one compiled call serves every function of a signature such as "pi>f".

// The shapes, named by their letters in a signature.
type (
	B    = bool
	F    = float64
	I    = int64          // any integer of 64 bits
	P    = unsafe.Pointer // also a map, a channel or a func
	S    = Header
	T    = string
	None = struct{}
)

// Signature spells the shapes of a function's parameters and results. "?" is any other shape.
func Signature(parameters, results []reflect.Type) string {
	return letters(parameters) + ">" + letters(results)
}

func letters(types []reflect.Type) string {
	var text strings.Builder
	for _, t := range types {
		switch t.Kind() {
		case reflect.Bool:
			text.WriteByte('b')
		case reflect.Float64:
			text.WriteByte('f')
		case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64:
			text.WriteByte('i')
		case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
			text.WriteByte('p')
		case reflect.Slice:
			text.WriteByte('s')
		case reflect.String:
			text.WriteByte('t')
		default:
			text.WriteByte('?')
		}
	}
	return text.String()
}

// directCalls has the signatures that loops call most, in math, math/rand, sort, strings and gonum.
var directCalls = map[string]func(function Operand, arguments [4]Operand, result Operand) Action{
	">f":    call[None, None, None, None, F],
	">i":    call[None, None, None, None, I],
	"f>b":   call[F, None, None, None, B],
	"f>f":   call[F, None, None, None, F],
	"f>i":   call[F, None, None, None, I],
	"ff>f":  call[F, F, None, None, F],
	"fff>f": call[F, F, F, None, F],
	"fi>b":  call[F, I, None, None, B],
	"fi>f":  call[F, I, None, None, F],
	"i>f":   call[I, None, None, None, F],
	"i>i":   call[I, None, None, None, I],
	"i>t":   call[I, None, None, None, T],
	"ii>i":  call[I, I, None, None, I],
	"ip>i":  call[I, P, None, None, I],
	"p>":    call[P, None, None, None, None],
	"p>f":   call[P, None, None, None, F],
	"p>i":   call[P, None, None, None, I],
	"pi>f":  call[P, I, None, None, F],
	"pi>i":  call[P, I, None, None, I],
	"pi>s":  call[P, I, None, None, S],
	"pif>":  call[P, I, F, None, None],
	"pii>f": call[P, I, I, None, F],
	"piif>": call[P, I, I, F, None],
	"s>":    call[S, None, None, None, None],
	"s>f":   call[S, None, None, None, F],
	"s>i":   call[S, None, None, None, I],
	"sf>i":  call[S, F, None, None, I],
	"si>i":  call[S, I, None, None, I],
	"ss>":   call[S, S, None, None, None],
	"ss>f":  call[S, S, None, None, F],
	"t>s":   call[T, None, None, None, S],
	"t>t":   call[T, None, None, None, T],
	"tt>b":  call[T, T, None, None, B],
	"tt>s":  call[T, T, None, None, S],
}

// CallDirectly returns an action that calls a compiled func value without reflection,
// or nil if it knows no call of that signature.
func CallDirectly(function Operand, arguments, results []Value) Action {
	known := directCalls[Signature(typesOf(arguments), typesOf(results))]
	if known == nil {
		return nil
	}
	operands := [...]Operand{Depth, Depth, Depth, Depth} // any valid operand serves for None
	for i, argument := range arguments {
		operands[i] = argument.Operand()
	}
	if len(results) == 0 {
		return known(function, operands, Depth)
	}
	return known(function, operands, results[0].Operand())
}

func typesOf(values []Value) []reflect.Type {
	types := make([]reflect.Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

func call[W, X, Y, Z, R any](function Operand, in [4]Operand, result Operand) Action {
	return func(f Frame) {
		compiled := *At[func(W, X, Y, Z) R](f, function)
		*At[R](f, result) = compiled(*At[W](f, in[0]), *At[X](f, in[1]), *At[Y](f, in[2]), *At[Z](f, in[3]))
	}
}
