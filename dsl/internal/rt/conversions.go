package rt

import (
	"go/token"
	"reflect"
)

// ToArrayPointer converts a slice to a pointer to an array.
func ToArrayPointer(t reflect.Type, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].Len() < t.Elem().Len() {
			const format = "cannot convert slice with length %d to array or pointer to array with length %d"
			panic(runtimeFailure(pos, format, in[0].Len(), t.Elem().Len()))
		}
		return []reflect.Value{in[0].Convert(t)}
	}
}

// ConvertText converts to or from a string.
func ConvertText(to reflect.Type) Op {
	return func(in []reflect.Value) []reflect.Value { return []reflect.Value{in[0].Convert(to)} }
}

// NumberConversion returns a conversion between numeric types that, unlike
// reflect's, allocates nothing and rounds once. It returns nil for other types.
func NumberConversion(from, to reflect.Type) func(source, target reflect.Value) {
	source := reflect.Zero(from)
	switch {
	case source.CanInt():
		return numberConversion(reflect.Value.Int, to)
	case source.CanUint():
		return numberConversion(reflect.Value.Uint, to)
	case source.CanFloat():
		return numberConversion(reflect.Value.Float, to)
	}
	return nil
}

func numberConversion[T int64 | uint64 | float64](
	read func(reflect.Value) T, to reflect.Type,
) func(source, target reflect.Value) {
	switch kind := to.Kind(); {
	case kind == reflect.Float32:
		return func(s, t reflect.Value) { t.SetFloat(float64(float32(read(s)))) }
	case kind == reflect.Float64:
		return func(s, t reflect.Value) { t.SetFloat(float64(read(s))) }
	case kind == reflect.Uint8 || kind == reflect.Uint16:
		return func(s, t reflect.Value) { t.SetUint(uint64(int32(read(s)))) }
	case kind == reflect.Uint32:
		return func(s, t reflect.Value) { t.SetUint(uint64(uint32(read(s)))) }
	case kind >= reflect.Int8 && kind <= reflect.Int32:
		return func(s, t reflect.Value) { t.SetInt(int64(int32(read(s)))) }
	case kind == reflect.Int || kind == reflect.Int64:
		return func(s, t reflect.Value) { t.SetInt(int64(read(s))) }
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		return func(s, t reflect.Value) { t.SetUint(uint64(read(s))) }
	}
	return nil
}
