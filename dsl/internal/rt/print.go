package rt

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
)

// Package fmt keeps %T and %p to itself, so formats are rewritten to use these.
const (
	typeVerb    = 'Ｔ'
	pointerVerb = 'ｐ'
)

// Format prints the value as fmt would if it knew the value's type.
func (b Box) Format(state fmt.State, verb rune) {
	b.t.Runtime.format(view{reflect.ValueOf(b.value), b.t}, state, verb)
}

func (r *Runtime) format(v view, state fmt.State, verb rune) {
	switch verb {
	case typeVerb:
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, 's'), v.typeName()) // a State never fails
	case pointerVerb:
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, 'p'), v.Interface())
	default:
		p := printer{r, state, verb, fmt.FormatString(state, verb), verb == 'v' && state.Flag('#')}
		// Package fmt would swallow a panic, so a fatal one stops the cell from here.
		if failure := catch(func() { p.print(v, 0, false) }); failure != nil {
			r.explain(failure)
			r.life.Load().stop(failure)
		}
	}
}

// A printer walks a value by fmt's rules, and leaves each basic value to fmt.
type printer struct {
	*Runtime
	state    fmt.State
	verb     rune
	format   string
	goSyntax bool
}

func (p printer) write(text string) { _, _ = io.WriteString(p.state, text) }

func (p printer) leave(value any) { _, _ = fmt.Fprintf(p.state, p.format, value) }

// print prints a value. One reached through an unexported field is hidden, and
// its methods are not used.
func (p printer) print(v view, depth int, hidden bool) {
	const deepest = 1000
	if depth > deepest {
		panic(refusal("stack overflow: a value that contains itself cannot be printed"))
	}
	if v.Kind() == reflect.Interface && v.IsNil() {
		p.write(p.choose("<nil>", v.typeName()+"(nil)"))
		return
	}
	if v = v.dynamic(); !hidden && p.byMethod(v) {
		return
	}
	switch kind := v.Kind(); {
	case isBasic(kind):
		p.basic(v, v.Convert(BasicType(kind)).Interface())
	case kind == reflect.Struct:
		p.structure(v, depth, hidden)
	case p.goSyntax && (kind == reflect.Map || kind == reflect.Slice) && v.IsNil():
		p.write(v.typeName() + "(nil)")
	case kind == reflect.Map:
		entries := p.entriesOf(v)
		slices.SortStableFunc(entries, func(a, b mapEntry) int { return compareKeys(a.key, b.key) })
		p.list(v, "map[", "]", len(entries), func(i int) {
			p.print(entries[i].key, depth+1, hidden)
			p.write(":")
			p.print(entries[i].element, depth+1, hidden)
		})
	case kind == reflect.Slice || kind == reflect.Array:
		if v.Type().Elem().Kind() == reflect.Uint8 && strings.ContainsRune("sqxX", p.verb) {
			p.leave(addressable(v.Value).Bytes())
			return
		}
		p.list(v, "[", "]", v.Len(), func(i int) { p.print(v.element(v.Index(i)), depth+1, hidden) })
	case kind == reflect.Pointer && depth == 0 && !v.IsNil() && !v.isFunc() &&
		slices.Contains([]reflect.Kind{reflect.Struct, reflect.Map, reflect.Slice, reflect.Array}, v.Elem().Kind()):
		p.write("&")
		p.print(v.element(v.Elem()), depth+1, hidden)
	case p.goSyntax && v.IsZero():
		p.write("(" + v.typeName() + ")(nil)")
	case p.goSyntax:
		p.write(fmt.Sprintf("(%s)(%#x)", v.typeName(), v.Pointer()))
	default:
		p.basic(v, v.UnsafePointer())
	}
}

func (p printer) choose(plain, goSyntax string) string {
	if p.goSyntax {
		return goSyntax
	}
	return plain
}

// basic prints a value of a predeclared type under the name of v's.
func (p printer) basic(v view, value any) {
	text := fmt.Sprintf(p.format, value)
	badVerb := "%!" + string(p.verb) + "("
	if rest, ok := strings.CutPrefix(text, badVerb+reflect.TypeOf(value).String()+"="); ok {
		text = badVerb + v.typeName() + "=" + rest
	}
	p.write(text)
}

func (p printer) list(v view, open, end string, n int, item func(int)) {
	p.write(p.choose(open, v.typeName()+"{"))
	for i := range n {
		if i > 0 {
			p.write(p.choose(" ", ", "))
		}
		item(i)
	}
	p.write(p.choose(end, "}"))
}

func (p printer) structure(v view, depth int, hidden bool) {
	v.Value = addressable(v.Value)
	p.list(v, "{", "}", v.NumField(), func(i int) {
		value, field := v.field(i)
		if v.t == nil && isHonouredZero(value.Value, field.Tag) {
			value.Value = reflect.Zero(value.Type())
		}
		if p.goSyntax || p.verb == 'v' && p.state.Flag('+') {
			p.write(field.Name + ":")
		}
		p.print(value, depth+1, hidden || !field.Exported)
	})
}

// byMethod prints a value by its Format, GoString, Error or String method, if one applies.
func (p printer) byMethod(v view) bool {
	names := []string{"GoString"}
	if !p.goSyntax {
		names = nil
		if strings.ContainsRune("vsxXq", p.verb) {
			names = []string{"Error", "String"}
		}
	}
	if v.t == nil {
		_, formats := v.Interface().(fmt.Formatter)
		applies := formats || slices.ContainsFunc(names, func(name string) bool {
			method := v.MethodByName(name)
			return method.IsValid() && method.Type() == reflect.TypeFor[func() string]()
		})
		if applies {
			p.leave(v.Interface())
		}
		return applies
	}
	box := Box{v.t, v.Interface()}
	if method := v.t.method("Format", "func(fmt.State,int32)()"); method != nil {
		p.guard(v, "Format", func() { box.call(method, reflect.ValueOf(&p.state).Elem(), reflect.ValueOf(p.verb)) })
		return true
	}
	for _, name := range names {
		if method := v.t.method(name, "func()(string)"); method != nil {
			format := p.choose(p.format, strings.NewReplacer("#", "", "v", "s").Replace(p.format))
			p.guard(v, name, func() { p.write(fmt.Sprintf(format, box.call(method)[0].String())) })
			return true
		}
	}
	return false
}

// guard prints a method's panic, as fmt does.
func (p printer) guard(v view, method string, call func()) {
	switch failure := catch(call); {
	case failure == nil:
	case failure.fatal:
		panic(failure)
	case v.Kind() == reflect.Pointer && v.IsNil():
		p.write("<nil>")
	default:
		p.write(fmt.Sprintf("%%!%c(PANIC=%s method: %v)", p.verb, method, failure.Value))
	}
}

// compareKeys orders a map's keys as fmt does.
func compareKeys(a, b view) int {
	if a, b = a.dynamic(), b.dynamic(); !a.IsValid() || !b.IsValid() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	switch {
	case a.t != b.t || a.Type() != b.Type():
		return cmp.Compare(a.typeName(), b.typeName())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		x, y := a.Complex(), b.Complex()
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Bool:
		return cmp.Compare(fmt.Sprint(a.Bool()), fmt.Sprint(b.Bool()))
	case a.Kind() == reflect.Struct:
		for i := range a.NumField() {
			x, _ := a.field(i)
			if y, _ := b.field(i); compareKeys(x, y) != 0 {
				return compareKeys(x, y)
			}
		}
		return 0
	case a.Kind() == reflect.Array:
		for i := range a.Len() {
			if order := compareKeys(a.element(a.Index(i)), b.element(b.Index(i))); order != 0 {
				return order
			}
		}
		return 0
	}
	return cmp.Compare(a.Pointer(), b.Pointer())
}
