package randprog

import (
	"fmt"
	"slices"
)

type kind int

const (
	boolKind kind = iota
	intKind
	floatKind
	complexKind
	stringKind
	arrayKind
	sliceKind
	mapKind
	pointerKind
	structKind
	funcKind      // func(key) elem
	anyKind       // holds only values that print without an address and hold no other any
	interfaceKind // has the method Eval
)

// A typ is a Go type. Two are identical when their names are.
type typ struct {
	kind      kind
	name      string
	under     string // the underlying type's spelling, if the type is defined
	bits      int
	signed    bool
	parameter bool // a type parameter; its constants fit every type of its kind
	length    int
	key, elem *typ
	fields    []field
	methods   []*function // promoted ones too
}

type field struct {
	name     string
	typ      *typ
	embedded bool
}

func integer(bits int, signed bool) *typ {
	name := fmt.Sprint("int", bits)
	if !signed {
		name = "u" + name
	}
	return &typ{kind: intKind, name: name, bits: bits, signed: signed}
}

func intType() *typ    { return &typ{kind: intKind, name: "int", bits: 64, signed: true} }
func boolType() *typ   { return &typ{kind: boolKind, name: "bool"} }
func stringType() *typ { return &typ{kind: stringKind, name: "string"} }

func floatType(bits int) *typ {
	return &typ{kind: floatKind, name: fmt.Sprint("float", bits), bits: bits}
}

func pointerTo(t *typ) *typ { return &typ{kind: pointerKind, name: "*" + t.name, elem: t} }
func sliceOf(t *typ) *typ   { return &typ{kind: sliceKind, name: "[]" + t.name, elem: t} }

func (t *typ) is(kinds ...kind) bool { return slices.Contains(kinds, t.kind) }
func (t *typ) basic() bool           { return t.kind <= stringKind }
func (t *typ) ordered() bool         { return t.is(intKind, floatKind, stringKind) }
func (t *typ) numeric() bool         { return t.is(intKind, floatKind, complexKind) }
func (t *typ) nilable() bool         { return !t.basic() && !t.is(arrayKind, structKind) }

// builtFrom reports whether t is made of basic types and the given kinds alone.
func (t *typ) builtFrom(kinds ...kind) bool {
	if !t.basic() && !t.is(kinds...) {
		return false
	}
	if t.is(arrayKind, sliceKind, mapKind) {
		return t.elem.builtFrom(kinds...)
	}
	return !slices.ContainsFunc(t.fields, func(f field) bool { return !f.typ.builtFrom(kinds...) })
}

func (t *typ) printable() bool {
	return t.builtFrom(arrayKind, sliceKind, mapKind, structKind, anyKind)
}
func (t *typ) plain() bool      { return t.builtFrom(arrayKind, sliceKind, mapKind, structKind) }
func (t *typ) comparable() bool { return t.builtFrom(arrayKind, structKind, pointerKind) }

// keyable excludes floats, since entries with a NaN key print in any order.
func (t *typ) keyable() bool {
	switch t.kind {
	case arrayKind:
		return t.elem.keyable()
	case structKind:
		return !slices.ContainsFunc(t.fields, func(f field) bool { return !f.typ.keyable() })
	}
	return t.is(intKind, stringKind, boolKind)
}

// convert spells the conversion of text to t.
func (t *typ) convert(text string) string {
	if t.under == "" && t.is(pointerKind, funcKind) {
		return "(" + t.name + ")(" + text + ")"
	}
	return t.name + "(" + text + ")"
}

func (t *typ) method(name string) *function {
	if at := slices.IndexFunc(t.methods, func(m *function) bool { return m.name == name }); at >= 0 {
		return t.methods[at]
	}
	return nil
}

// typeWhere returns a type of the pool that suits, or nil.
func (g *generator) typeWhere(suits func(*typ) bool) *typ {
	for _, i := range g.Perm(len(g.pool)) {
		if suits(g.pool[i]) {
			return g.pool[i]
		}
	}
	return nil
}

func (g *generator) typeOf(kinds ...kind) *typ {
	return g.typeWhere(func(t *typ) bool { return t.is(kinds...) })
}

func (g *generator) anyType() *typ { return pick(g, g.pool) }

func (g *generator) declareTypes() {
	g.pool = []*typ{intType(), boolType(), stringType(), floatType(32 << g.IntN(2))}
	for range 2 {
		g.pool = append(g.pool, g.numericType())
	}
	argument, result := g.anyType(), g.anyType()
	g.signature = &typ{
		kind: funcKind,
		name: fmt.Sprintf("func(%s) %s", argument.name, result.name),
		key:  argument,
		elem: result,
	}
	g.evaluator = &typ{kind: interfaceKind, name: "Evaluator" + mark}
	g.emit("type %s interface{ Eval(%s) %s }", g.evaluator.name, argument.name, result.name)
	for _, t := range []*typ{g.signature, g.evaluator, {kind: anyKind, name: "any"}} {
		if g.chance(50) {
			g.pool = append(g.pool, t)
		}
	}
	for range 4 + g.IntN(4) {
		g.addType()
	}
}

func (g *generator) numericType() *typ {
	switch n := g.IntN(14); {
	case n < 8:
		return integer(8<<(n%4), n < 4)
	case n < 10:
		return &typ{kind: intKind, name: g.oneOf("uint", "uintptr"), bits: 64}
	case n < 12:
		return floatType(32 << (n % 2))
	default:
		bits := 64 << (n % 2)
		return &typ{kind: complexKind, name: fmt.Sprint("complex", bits), bits: bits}
	}
}

func (g *generator) addType() {
	name := g.name("T") + mark
	elem := g.anyType()
	var t *typ
	switch n := g.IntN(13); {
	case n < 2:
		copied := *g.typeWhere(func(t *typ) bool { return t.under == "" && (t.basic() || t.is(funcKind)) })
		g.define(name, &copied)
		return
	case n < 5:
		g.define(name, g.structType(name))
		return
	case n < 6:
		other := g.anyType()
		t = &typ{kind: structKind, name: fmt.Sprintf("pair[%s, %s]", elem.name, other.name),
			fields: []field{{name: "First", typ: elem}, {name: "second", typ: other}}}
		if g.chance(40) {
			t.name = fmt.Sprintf("struct{ First %s; second %s }", elem.name, other.name)
		}
	case n < 8:
		t = sliceOf(elem)
	case n < 10:
		length := 1 + g.IntN(3)
		t = &typ{kind: arrayKind, name: fmt.Sprintf("[%d]%s", length, elem.name), length: length, elem: elem}
	case n < 11:
		key := g.typeWhere((*typ).keyable)
		t = &typ{kind: mapKind, name: fmt.Sprintf("map[%s]%s", key.name, elem.name), key: key, elem: elem}
	default:
		t = pointerTo(elem)
	}
	if t.is(sliceKind, arrayKind, mapKind) && g.chance(35) {
		g.define(name, t)
		return
	}
	g.pool = append(g.pool, t)
}

func (g *generator) structType(name string) *typ {
	t := &typ{kind: structKind, name: name}
	if inner := g.typeWhere(func(t *typ) bool { return t.under != "" }); inner != nil && g.chance(55) {
		t.fields = append(t.fields, field{inner.name, inner, true})
		t.methods = slices.Clone(inner.methods)
	}
	for range 1 + g.IntN(3) {
		t.fields = append(t.fields, field{name: g.name(g.oneOf("F", "f")), typ: g.anyType()})
	}
	var self *typ
	if g.chance(20) {
		self = pointerTo(t)
		if g.chance(30) {
			self = sliceOf(self)
		}
		t.fields = append(t.fields, field{name: g.name("next"), typ: self})
	}
	t.name = "struct {\n" + lines(repeat(len(t.fields), func(i int) string {
		if f := t.fields[i]; !f.embedded {
			return f.name + " " + f.typ.name
		}
		return t.fields[i].name
	})...) + "\n}"
	return t
}

// define declares a named type with t's structure, and its methods.
func (g *generator) define(name string, t *typ) {
	g.emit("type %s %s", name, t.name)
	t.name, t.under = name, t.name
	g.pool = append(g.pool, t)
	if t.is(structKind) && g.chance(50) {
		g.pool = append(g.pool, pointerTo(t))
	}
	g.declareMethods(t)
}
