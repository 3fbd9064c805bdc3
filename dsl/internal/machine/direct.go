package machine

import (
	"reflect"
	"strings"
	"unsafe"
)

// Go passes values of the same shape in the same way, whatever their types. It passes a small
// struct as it would its fields, and nothing for an empty one (see cmd/compile/abi-internal.md).
// So one compiled call serves every function of a signature such as "pi>f".

// The shapes, named by their letters in a signature.
type (
	B    = uint8 // also a bool
	E    = any   // an interface, such as an error
	F    = float64
	G    = float32
	I    = int64          // any integer of 64 bits
	P    = unsafe.Pointer // also a map, a channel or a func
	S    = Header
	T    = string
	W    = int32 // also a uint32
	None = struct{}
)

// Signature spells the shapes of a function's parameters and results. "?" is any other shape.
func Signature(parameters, results []reflect.Type) string {
	var text strings.Builder
	for _, t := range parameters {
		if t.Kind() == reflect.Interface { // package rt may have to replace a stream
			text.WriteByte('?')
		}
		text.WriteString(LayoutOf(t).shapes())
	}
	text.WriteByte('>')
	for _, t := range results {
		text.WriteString(LayoutOf(t).shapes())
	}
	return text.String()
}

func (l *Layout) shapes() (letters string) {
	switch kind := l.Type.Kind(); {
	case kind == reflect.Array || l.Type.Size() == 0:
		return "?"
	case kind == reflect.Float32:
		return "g"
	case kind == reflect.Float64:
		return "f"
	case l.Members == nil:
		return string("b?wiptse"[l.Parts[0].Class])
	}
	for _, member := range l.Members {
		letters += member.shapes()
	}
	return letters
}

// directCalls has the signatures that loops call most, in math, math/rand, sort, strings and gonum.
var directCalls = map[string]func(function Operand, arguments [4]Operand, results [2]Operand) Action{
	">f":     call[None, None, None, None, F, None],
	">g":     call[None, None, None, None, G, None],
	">i":     call[None, None, None, None, I, None],
	">w":     call[None, None, None, None, W, None],
	"f>b":    call[F, None, None, None, B, None],
	"f>f":    call[F, None, None, None, F, None],
	"f>ff":   call[F, None, None, None, F, F],
	"f>fi":   call[F, None, None, None, F, I],
	"f>i":    call[F, None, None, None, I, None],
	"ff>f":   call[F, F, None, None, F, None],
	"ff>ff":  call[F, F, None, None, F, F],
	"fff>f":  call[F, F, F, None, F, None],
	"ffe>f":  call[F, F, E, None, F, None],
	"ffef>f": call[F, F, E, F, F, None],
	"fi>b":   call[F, I, None, None, B, None],
	"fi>f":   call[F, I, None, None, F, None],
	"i>f":    call[I, None, None, None, F, None],
	"i>i":    call[I, None, None, None, I, None],
	"i>s":    call[I, None, None, None, S, None],
	"i>t":    call[I, None, None, None, T, None],
	"if>f":   call[I, F, None, None, F, None],
	"ii>i":   call[I, I, None, None, I, None],
	"ii>ii":  call[I, I, None, None, I, I],
	"ip>":    call[I, P, None, None, None, None],
	"ip>i":   call[I, P, None, None, I, None],
	"p>":     call[P, None, None, None, None, None],
	"p>f":    call[P, None, None, None, F, None],
	"p>g":    call[P, None, None, None, G, None],
	"p>i":    call[P, None, None, None, I, None],
	"p>t":    call[P, None, None, None, T, None],
	"p>w":    call[P, None, None, None, W, None],
	"pb>e":   call[P, B, None, None, E, None],
	"pi>f":   call[P, I, None, None, F, None],
	"pi>i":   call[P, I, None, None, I, None],
	"pi>s":   call[P, I, None, None, S, None],
	"pif>":   call[P, I, F, None, None, None],
	"pii>f":  call[P, I, I, None, F, None],
	"piif>":  call[P, I, I, F, None, None],
	"pip>":   call[P, I, P, None, None, None],
	"pt>ie":  call[P, T, None, None, I, E],
	"pw>ie":  call[P, W, None, None, I, E],
	"pw>w":   call[P, W, None, None, W, None],
	"s>":     call[S, None, None, None, None, None],
	"s>f":    call[S, None, None, None, F, None],
	"s>i":    call[S, None, None, None, I, None],
	"sf>i":   call[S, F, None, None, I, None],
	"si>i":   call[S, I, None, None, I, None],
	"ss>":    call[S, S, None, None, None, None],
	"ss>f":   call[S, S, None, None, F, None],
	"t>s":    call[T, None, None, None, S, None],
	"t>t":    call[T, None, None, None, T, None],
	"tt>b":   call[T, T, None, None, B, None],
	"tt>s":   call[T, T, None, None, S, None],
	"w>b":    call[W, None, None, None, B, None],
	"w>w":    call[W, None, None, None, W, None],
}

// CallDirectly returns an action that calls a compiled func value without reflection,
// or nil if it knows no call of that signature.
func CallDirectly(function Operand, arguments, results []Value) Action {
	argumentTypes, in := flatten(arguments)
	resultTypes, out := flatten(results)
	known := directCalls[Signature(argumentTypes, resultTypes)]
	if known == nil {
		return nil
	}
	return known(function, [4]Operand(in), [2]Operand(out))
}

// flatten lists the values' types, and their operands with a valid one for each None that may follow.
func flatten(values []Value) (types []reflect.Type, operands []Operand) {
	for _, v := range values {
		types = append(types, v.Type)
		operands = append(operands, v.Operands...)
	}
	return types, append(operands, Depth, Depth, Depth, Depth)
}

func call[V, X, Y, Z, Q, R any](function Operand, in [4]Operand, out [2]Operand) Action {
	return func(f Frame) {
		compiled := *At[func(V, X, Y, Z) (Q, R)](f, function)
		first, second := compiled(*At[V](f, in[0]), *At[X](f, in[1]), *At[Y](f, in[2]), *At[Z](f, in[3]))
		*At[Q](f, out[0]), *At[R](f, out[1]) = first, second
	}
}
