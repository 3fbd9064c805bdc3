package rt

import (
	"context"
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
	f = r.withGenerator(r.override(f))
	if f.Error && f.Value.Type().NumOut() == 2 && r.ValueShape(f.Value.Type().Out(0)).Context {
		return func(in []reflect.Value) []reflect.Value {
			given := slices.Clone(in)
			return []reflect.Value{r.showingArguments(f, given, r.callHost(f, pos, in)[0], pos)}
		}
	}
	if check := r.outsideCheck(f); check != nil {
		return func(in []reflect.Value) []reflect.Value {
			if p := catch(func() { check(in) }); p != nil {
				panic(p.at(pos))
			}
			return r.callHost(f, pos, in)
		}
	}
	if !Inspects(f.Name) {
		return func(in []reflect.Value) []reflect.Value { return r.callHost(f, pos, in) }
	}
	return func(in []reflect.Value) []reflect.Value {
		for _, v := range in {
			if t := findOwnType(view{v, nil}); t != nil {
				panic(refusal("%s", ReflectionRefusal(f.Name, t.Name)).at(pos))
			}
		}
		return r.callHost(f, pos, in)
	}
}

// showingArguments wraps a function that a verb made, such as a trainer, as a closure
// of the verb's arguments. A journal and a watch can then see what it depends on.
func (r *Runtime) showingArguments(
	verb host.Func, given []reflect.Value, made reflect.Value, pos token.Pos,
) reflect.Value {
	if made.IsNil() {
		return made
	}
	inner := r.funcOf(made)
	inner.Label = verb.Label
	code := &Code{Digest: verb.Name, Call: func(in []reflect.Value) []reflect.Value {
		return r.callHost(inner, pos, in[1+len(given):])
	}}
	for i := range given {
		given[i] = clone(given[i])
		code.Captures = append(code.Captures, Variable{Name: "an argument of " + verb.Label})
	}
	function := &Function{Name: verb.Label}
	function.Define(code)
	return r.FuncValue(function, given, made.Type())
}

func (r *Runtime) override(f host.Func) host.Func {
	if replacement, ok := r.overrides()[f.Name]; ok {
		f.Value = reflect.ValueOf(replacement)
	}
	return f
}

func (r *Runtime) callHost(f host.Func, pos token.Pos, args []reflect.Value) (out []reflect.Value) {
	l := r.life.Load()
	var call *verbCall
	p := catch(func() {
		args = r.hostArguments(f, args)
		if f.Context {
			call = new(verbCall)
			ctx := context.WithValue(r.Context(), verbCallKey{}, call)
			args = slices.Insert(slices.Clip(args), f.ContextIndex(), contextValue(ctx))
		}
		if f.Value.Type().IsVariadic() {
			out = f.Value.CallSlice(args)
		} else {
			out = f.Value.Call(args)
		}
	})
	var change *Panic
	if call != nil {
		change = call.end()
	}
	if p != nil && p.fatal {
		panic(p.at(pos))
	}
	l.check(pos)
	if change != nil {
		panic(verbFailure(f.Label, change).at(pos))
	}
	r.afterCall(pos)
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
		if t := arg.Type(); t == reflect.TypeFor[[]io.Writer]() || t == reflect.TypeFor[[]io.Reader]() {
			args[i] = reflect.MakeSlice(t, arg.Len(), arg.Len())
			for j := range arg.Len() {
				args[i].Index(j).Set(r.redirect(arg.Index(j)))
			}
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
	return args
}

// redirect replaces one of the process's standard streams with the cell's.
func (r *Runtime) redirect(arg reflect.Value) reflect.Value {
	file, ok := arg.Interface().(*os.File)
	switch {
	case ok && arg.Type() == reflect.TypeFor[io.Writer]():
		return reflect.ValueOf(r.writer(file))
	case ok && arg.Type() == reflect.TypeFor[io.Reader]():
		return reflect.ValueOf(r.reader(file))
	}
	return arg
}

func (r *Runtime) reader(file *os.File) io.Reader {
	if file == os.Stdin {
		return r.Stdin
	}
	return file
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
	return function + " is refused: it uses reflection on " + typeName +
		", a type of the cell's own; pass maps, slices and basic values instead"
}

// findOwnType returns a cell's type that is held anywhere in a compiled value.
func findOwnType(v view) *Type {
	seen := map[reference]bool{}
	for queue := []view{v}; len(queue) > 0; queue = queue[1:] {
		if v = queue[0].dynamic(); v.t != nil {
			return v.t
		}
		if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
			if seen[referenceOf(v.Value)] {
				continue
			}
			seen[referenceOf(v.Value)] = true
		}
		queue = slices.AppendSeq(queue, v.parts())
	}
	return nil
}
