package rt

import (
	"cmp"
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

// isAbsurd reports whether compiled Go would call a number of elements out of range.
func isAbsurd(count int, size uintptr) bool {
	return count < 0 || float64(count)*float64(size) > maxAllocation
}

// reserveSlice fails unless a slice with elements of this size can be made.
func reserveSlice(length, capacity int, size uintptr, pos token.Pos) {
	if isAbsurd(length, size) {
		panic(runtimeFailure(pos, "makeslice: len out of range"))
	}
	if isAbsurd(capacity, size) || capacity < length {
		panic(runtimeFailure(pos, "makeslice: cap out of range"))
	}
	reserve(capacity, size, pos)
}

// toInt converts an integer of any type.
func toInt(v reflect.Value) int {
	if v.CanInt() {
		return int(v.Int())
	}
	return int(v.Uint())
}

// Make is the built-in make. Its Op takes a slice's length and capacity, a
// channel's size, or nothing for a map.
func Make(t reflect.Type, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		switch t.Kind() {
		case reflect.Map:
			return []reflect.Value{reflect.MakeMap(t)}
		case reflect.Chan:
			size := toInt(in[0])
			if isAbsurd(size, t.Elem().Size()) {
				panic(&Panic{Value: runtimeError("makechan: size out of range"), Pos: pos})
			}
			reserve(size, t.Elem().Size(), pos)
			return []reflect.Value{reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), size).Convert(t)}
		}
		length, capacity := toInt(in[0]), toInt(in[1])
		reserveSlice(length, capacity, t.Elem().Size(), pos)
		return []reflect.Value{reflect.MakeSlice(t, length, capacity)}
	}
}

// Allocate makes a variable that is too large to allocate unchecked.
func Allocate(t reflect.Type, pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value {
		if t.Kind() == reflect.Array && isAbsurd(t.Len(), t.Elem().Size()) {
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
			bound, above := in[i].Int(), in[i+1].Int()
			if bound >= 0 && bound <= above {
				continue
			}
			bounds[i] = strconv.FormatInt(bound, 10)
			note := ""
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

// Extreme is the built-in max, or min.
func Extreme(most bool) Op {
	return func(in []reflect.Value) []reflect.Value {
		var best any
		switch {
		case in[0].CanInt():
			best = extreme(most, in, reflect.Value.Int)
		case in[0].CanUint():
			best = extreme(most, in, reflect.Value.Uint)
		case in[0].CanFloat():
			best = extreme(most, in, reflect.Value.Float)
		default:
			best = extreme(most, in, reflect.Value.String)
		}
		return []reflect.Value{reflect.ValueOf(best).Convert(in[0].Type())}
	}
}

func extreme[T cmp.Ordered](most bool, values []reflect.Value, read func(reflect.Value) T) T {
	best := read(values[0])
	for _, v := range values[1:] {
		if most {
			best = max(best, read(v))
		} else {
			best = min(best, read(v))
		}
	}
	return best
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
