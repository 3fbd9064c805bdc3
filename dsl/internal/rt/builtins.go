package rt

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// maxAllocation is the size above which compiled Go calls a length out of range.
const maxAllocation = 1 << 48

func reserve(count int, size uintptr, pos token.Pos) {
	if err := memory.Reserve(float64(count) * float64(size)); err != nil {
		panic(runtimeFailure(pos, "%v", err))
	}
}

// Reserve fails unless there is room to join two strings or slices, with elements of this size.
func Reserve(size uintptr, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if total := in[0].Len() + in[1].Len(); in[0].Kind() == reflect.String || total > in[0].Cap() {
			reserve(total, size, pos)
		}
		return nil
	}
}

// Make is the built-in make. Its Op takes a slice's length and capacity, a
// channel's size, or nothing for a map.
func Make(t reflect.Type, pos token.Pos) Op {
	absurd := func(count int) bool { return count < 0 || float64(count)*float64(t.Elem().Size()) > maxAllocation }
	return func(in []reflect.Value) []reflect.Value {
		if t.Kind() == reflect.Map {
			return []reflect.Value{reflect.MakeMap(t)}
		}
		length, capacity := int(in[0].Int()), int(in[len(in)-1].Int())
		switch {
		case t.Kind() == reflect.Chan && absurd(length):
			panic(&Panic{Value: runtimeError("makechan: size out of range"), Pos: pos})
		case absurd(length):
			panic(runtimeFailure(pos, "makeslice: len out of range"))
		case absurd(capacity) || capacity < length:
			panic(runtimeFailure(pos, "makeslice: cap out of range"))
		}
		reserve(capacity, t.Elem().Size(), pos)
		if t.Kind() == reflect.Chan {
			return []reflect.Value{reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), length).Convert(t)}
		}
		return []reflect.Value{reflect.MakeSlice(t, length, capacity)}
	}
}

// Allocate makes a variable that is too large to allocate unchecked.
func Allocate(t reflect.Type, pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value {
		if t.Kind() == reflect.Array && float64(t.Len())*float64(t.Elem().Size()) > maxAllocation {
			panic(runtimeFailure(pos, "makeslice: len out of range"))
		}
		reserve(1, t.Size(), pos)
		return []reflect.Value{reflect.New(t)}
	}
}

// IndexFailure raises the error for an index, given with the length, that is out of range.
func IndexFailure(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].CanInt() && in[0].Int() < 0 {
			panic(runtimeFailure(pos, "index out of range [%d]", in[0].Int()))
		}
		panic(runtimeFailure(pos, "index out of range [%d] with length %d", in[0].Interface(), in[1].Int()))
	}
}

// SliceFailure raises the error for bad bounds. Its Op takes the two or three
// bounds, then their limit, which is the "length" or the "capacity".
func SliceFailure(limit string, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		bounds := make([]string, len(in)-1)
		for i := len(bounds) - 1; ; i-- {
			bound, above, note := in[i].Int(), in[i+1].Int(), ""
			if bound >= 0 && bound <= above {
				continue
			}
			bounds[i] = strconv.FormatInt(bound, 10)
			if bound >= 0 && i == len(bounds)-1 {
				note = fmt.Sprintf(" with %s %d", limit, above)
			} else if bound >= 0 {
				bounds[i+1] = strconv.FormatInt(above, 10)
			}
			panic(runtimeFailure(pos, "slice bounds out of range [%s]%s", strings.Join(bounds, ":"), note))
		}
	}
}

// LateYield raises the error for an iterator that goes on after its loop has
// ended. Its Op takes a pointer to the state that go/ssa keeps for the loop.
func LateYield(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		after, known := map[int64]string{-1: "loop body panic", -2: "whole loop exit"}[in[0].Elem().Int()]
		if !known {
			after = "function for loop body returned false"
		}
		panic(runtimeFailure(pos, "range function continued iteration after %s", after))
	}
}

// ToArrayPointer converts a slice to a pointer to an array.
func ToArrayPointer(t reflect.Type, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		if in[0].Len() < t.Elem().Len() {
			panic(runtimeFailure(pos, "cannot convert slice with length %d to array or pointer to array with length %d", in[0].Len(), t.Elem().Len()))
		}
		return []reflect.Value{in[0].Convert(t)}
	}
}

// Extreme is the built-in max, or min, of two floating-point numbers.
func Extreme(most bool) Op {
	return func(in []reflect.Value) []reflect.Value {
		x := min(in[0].Float(), in[1].Float())
		if most {
			x = max(in[0].Float(), in[1].Float())
		}
		return []reflect.Value{reflect.ValueOf(x).Convert(in[0].Type())}
	}
}

// Complex is the built-in complex, real or imag, with a result of type t.
func Complex(builtin string, t reflect.Type) Op {
	return func(in []reflect.Value) []reflect.Value {
		result := reflect.New(t).Elem()
		switch builtin {
		case "complex":
			result.SetComplex(complex(in[0].Float(), in[1].Float()))
		case "real":
			result.SetFloat(real(in[0].Complex()))
		default:
			result.SetFloat(imag(in[0].Complex()))
		}
		return []reflect.Value{result}
	}
}

// Copy is the built-in copy.
func Copy(in []reflect.Value) []reflect.Value {
	return []reflect.Value{reflect.ValueOf(reflect.Copy(in[0], in[1]))}
}

// Print is the built-in print or println.
func (r *Runtime) Print(line bool) Op {
	return func(in []reflect.Value) []reflect.Value {
		words := make([]string, len(in))
		for i, v := range in {
			switch kind := v.Kind(); {
			case isBasic(kind):
				words[i] = fmt.Sprint(v.Convert(BasicType(kind)))
			case kind == reflect.Slice:
				words[i] = fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
			case kind == reflect.Interface && v.IsNil():
				words[i] = "(0x0,0x0)"
			case kind == reflect.Interface || kind == reflect.Struct || kind == reflect.Array:
				words[i] = fmt.Sprint(v.Interface())
			default:
				words[i] = fmt.Sprintf("%#x", v.Pointer())
			}
		}
		text := strings.Join(words, "")
		if line {
			text = strings.Join(words, " ") + "\n"
		}
		_, _ = io.WriteString(r.Stderr, text) // like the built-in, it reports no error
		return nil
	}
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

func numberConversion[T int64 | uint64 | float64](read func(reflect.Value) T, to reflect.Type) func(source, target reflect.Value) {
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
