package rt

import (
	"reflect"
)

// A reach walks the code that a function value can run: the functions that it
// calls, and the methods of the types that it puts in interfaces. It hands the
// variables that they use to its owner, which passes back any closures in them.
type reach struct {
	seen     map[any]bool
	code     func(f *Function, code *Code)
	variable func(name string, v view)
}

func (w *reach) first(key any) bool {
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

func (w *reach) visitFunction(f *Function) {
	if !w.first(f) {
		return
	}
	code := f.code.Load()
	w.code(f, code)
	for _, callee := range code.Callees {
		w.visitFunction(callee)
	}
	for _, t := range code.Types {
		w.visitMethods(t)
	}
	for _, v := range code.Variables {
		if w.first(v.Pointer) {
			w.variable(v.Name, view{v.Pointer.Elem(), v.Type})
		}
	}
}

// visitMethods visits the methods of a type and of its parts, which fmt and json may call.
func (w *reach) visitMethods(t *Type) {
	if t == nil || !w.first(t) {
		return
	}
	for _, method := range t.methods.Load().Methods {
		w.visitFunction(method.Function)
	}
	w.visitMethods(t.Pointer)
	w.visitMethods(t.Elem)
	w.visitMethods(t.Key)
	for _, f := range t.Fields {
		w.visitMethods(f.Type)
	}
}

// findWrite returns a plain assignment to an outer variable, in a closure or in
// the functions that it names.
func findWrite(c *Closure) (found *Write) {
	note := func(w *Write) {
		if found == nil {
			found = w
		}
	}
	type held struct {
		*Closure
		holder string // the variable by which the user knows it, or "" for c
	}
	closures := []held{{c, ""}}
	w := &reach{seen: map[any]bool{c: true}, code: func(_ *Function, code *Code) { note(code.Write) }}
	w.variable = func(name string, v view) {
		if v.Kind() == reflect.Pointer && !v.isFunc() && !v.IsNil() { // a captured variable
			v = v.element(v.Elem())
		}
		if !v.isFunc() {
			return
		}
		if inner := closureOf(v.Value); inner != nil && w.first(inner) {
			closures = append(closures, held{inner, name})
		}
	}
	for ; len(closures) > 0; closures = closures[1:] {
		next := closures[0]
		code := next.function.code.Load()
		if write := code.CapturedWrite; write != nil {
			note(&Write{describeHeld(write.Variable, next.holder), write.Pos})
		}
		w.visitFunction(next.function)
		for i, captured := range code.Captures {
			w.variable(captured.Name, view{next.captured[i], captured.Type})
		}
	}
	return found
}

// describeHeld names a captured variable. go/ssa calls that of a method value recv.
func describeHeld(captured, holder string) string {
	if captured == "recv" && holder != "" {
		return holder
	}
	return captured
}
