package rt

import (
	"go/token"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// HostCall calls a compiled function for a cell. Its Op takes no depth word.
func (r *Runtime) HostCall(f host.Func, pos token.Pos) Op {
	f = r.override(f)
	if !Inspects(f.Name) {
		return func(in []reflect.Value) []reflect.Value { return r.callHost(f, pos, in) }
	}
	return func(in []reflect.Value) []reflect.Value {
		for _, v := range in {
			if t := findOwnType(view{v, nil}, map[any]bool{}); t != nil {
				panic(refusal("%s", ReflectionRefusal(f.Name, t.Name)).at(pos))
			}
		}
		return r.callHost(f, pos, in)
	}
}

func (r *Runtime) override(f host.Func) host.Func {
	if replacement, ok := r.overrides()[f.Name]; ok {
		f.Value = reflect.ValueOf(replacement)
	}
	return f
}

func (r *Runtime) callHost(f host.Func, pos token.Pos, args []reflect.Value) (out []reflect.Value) {
	l := r.life.Load()
	p := catch(func() {
		args = r.hostArguments(f, args)
		if f.Value.Type().IsVariadic() {
			out = f.Value.CallSlice(args)
		} else {
			out = f.Value.Call(args)
		}
	})
	if p != nil && p.fatal {
		panic(p.at(pos))
	}
	l.check(pos)
	if p != nil {
		panic(p.at(pos))
	}
	if !f.Error {
		return out
	}
	if err := out[len(out)-1]; !err.IsNil() {
		panic(verbFailure(f.Label, err.Interface().(error)).at(pos))
	}
	return out[:len(out)-1]
}

func (r *Runtime) hostArguments(f host.Func, args []reflect.Value) []reflect.Value {
	for i, arg := range args {
		if arg.Kind() == reflect.Interface && arg.NumMethod() == 1 {
			args[i] = r.redirect(arg)
		}
	}
	if f.Optional {
		last := len(args) - 1
		switch options := args[last]; options.Len() {
		case 0:
			args[last] = reflect.Zero(options.Type().Elem())
		case 1:
			args[last] = options.Index(0)
		default:
			panic(refusal("%s: it takes one struct of options, but was given %d", f.Label, options.Len()))
		}
	}
	if f.Context {
		args = slices.Insert(slices.Clip(args), f.ContextIndex(), contextValue(r.Context()))
	}
	return args
}

// redirect replaces one of the process's standard streams with the cell's.
func (r *Runtime) redirect(arg reflect.Value) reflect.Value {
	file, ok := arg.Interface().(*os.File)
	switch {
	case ok && arg.Type() == reflect.TypeFor[io.Writer]():
		return reflect.ValueOf(r.writer(file))
	case ok && arg.Type() == reflect.TypeFor[io.Reader]() && file == os.Stdin:
		return reflect.ValueOf(r.Stdin)
	}
	return arg
}

func (r *Runtime) writer(w io.Writer) io.Writer {
	switch w {
	case os.Stdout:
		return r.Stdout
	case os.Stderr:
		return r.Stderr
	}
	return w
}

// Inspects reports whether a compiled function would look into its arguments by
// reflection, and so see a cell's own types wrongly.
func Inspects(name string) bool {
	return name == "reflect.ValueOf" || strings.HasPrefix(name, "(*template.Template).Execute")
}

// ReflectionRefusal is the message for passing a cell's own type to a function that Inspects.
func ReflectionRefusal(function, typeName string) string {
	return function + " is refused: it uses reflection on " + typeName + ", a type of the cell's own; pass maps, slices and basic values instead"
}

// findOwnType returns a cell's type that is held anywhere in a compiled value.
func findOwnType(v view, seen map[any]bool) (found *Type) {
	if v = v.dynamic(); v.t != nil || !v.IsValid() {
		return v.t
	}
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Map {
		if seen[v.UnsafePointer()] {
			return nil
		}
		seen[v.UnsafePointer()] = true
	}
	for part := range v.parts() {
		if found = findOwnType(part, seen); found != nil {
			break
		}
	}
	return found
}
