package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// A function is one that code may call by name.
type function struct {
	name      string
	params    []*typ
	results   []*typ
	variadic  bool // its last parameter, a slice, is spelt with dots
	pure      bool // it assigns only to its own variables, so expressions may call it
	leaf      bool
	byPointer bool
	generic   *typ // its type parameter, which is the type of every parameter and result
	named     bool // its results have names
	cost      int
}

func (g *generator) declareGlobals() {
	g.frame = frame{leaf: true, cost: new(int)}
	for range 1 + g.IntN(2) {
		t, name := g.anyType(), g.name("g")+mark
		if t.basic() { // nothing that prints, since a compiled file initialises all of its programs at once
			g.emit("var %s %s = %s", name, t.name, g.untyped(t))
		} else {
			g.emit("var %s %s", name, t.name)
		}
		g.scope = append(g.scope, &object{name: name, typ: t})
	}
}

func (g *generator) randomSignature(name string) *function {
	f := &function{name: name, pure: g.chance(40)}
	for range g.IntN(4) {
		f.params = append(f.params, g.anyType())
	}
	if f.variadic = g.chance(25); f.variadic {
		f.params = append(f.params, sliceOf(g.anyType()))
	}
	for range g.IntN(4) {
		f.results = append(f.results, g.anyType())
	}
	if f.pure {
		f.results = []*typ{g.anyType()}
	}
	return f
}

func (g *generator) declareFunction() {
	f := g.randomSignature(g.name("f") + mark)
	typeParameters, pool := "", g.pool
	if g.chance(25) {
		n, constraint := &typ{kind: intKind, name: "N", parameter: true}, "integer"
		if g.chance(35) {
			n.kind, constraint = floatKind, "~float32 | ~float64"
		}
		f = &function{name: f.name, params: []*typ{n, n}, results: []*typ{n}, pure: true, generic: n}
		typeParameters, g.pool = "[N "+constraint+"]", append(slices.Clone(pool), n, n, n, sliceOf(n))
	}
	g.frame = frame{floor: anywhere, depth: 2}
	g.emit("func %s%s%s", f.name, typeParameters, g.definition(f, 2+g.IntN(3)))
	g.pool = pool
	g.scope = append(g.scope, &object{function: f})
}

func (g *generator) declareMethods(t *typ) {
	var methods []*function
	if g.chance(60) {
		methods = append(
			methods,
			&function{name: "Eval", params: []*typ{g.signature.key}, results: []*typ{g.signature.elem},
				pure: true, leaf: true, byPointer: g.chance(35)},
		)
	}
	if g.chance(50) {
		methods = append(
			methods,
			&function{name: "Set", params: []*typ{g.anyType()}, leaf: true, byPointer: g.chance(75)},
		)
	}
	for _, m := range methods {
		restore := g.nested()
		g.frame = frame{floor: anywhere, depth: 1}
		receiver := t
		if m.byPointer {
			receiver = pointerTo(t)
		}
		g.scope = append(g.scope, &object{name: "r", typ: receiver})
		t.methods = slices.DeleteFunc(t.methods, func(promoted *function) bool { return promoted.name == m.name })
		g.emit("func (r %s) %s%s", receiver.name, m.name, g.definition(m, 1+g.IntN(2)))
		t.methods = append(t.methods, m)
		restore()
	}
	if t.plain() && g.chance(35) {
		g.emit(
			"func (r %s) %s() string { return fmt.Sprint(%s, (%s)(r)) }",
			t.name,
			g.oneOf("String", "String", "Error"),
			g.tag(),
			t.under,
		)
	}
}

// definition writes f from its parameters on, and measures its cost.
func (g *generator) definition(f *function, statements int) string {
	defer g.nested()()
	start := len(g.scope)
	g.frame = frame{
		floor:    g.floor,
		leaf:     g.leaf || f.leaf,
		depth:    g.depth - when(g.function != nil, 1),
		weight:   1,
		cost:     &f.cost,
		function: f,
	}
	if f.pure {
		g.floor = start
	}
	params := repeat(len(f.params), func(i int) string {
		t := f.params[i]
		if f.variadic && i == len(f.params)-1 {
			return g.declare(t) + " ..." + t.elem.name
		}
		return g.declare(t) + " " + t.name
	})
	f.named = len(f.results) > 0 && g.chance(50)
	results := repeat(len(f.results), func(i int) string {
		if f.named {
			return g.declare(f.results[i]) + " " + f.results[i].name
		}
		return f.results[i].name
	})
	var recovery, ending string
	if statements > 1 && g.chance(25) {
		recovery = "defer func() {\nif e := recover(); e != nil {\nreport(" + g.tag() + ", e)\n" + g.inline(
			1,
		) + "\n}\n}()"
		g.mayPanic = true
	}
	body := g.statements(statements)
	if statements > 0 {
		body = lines(body, g.observe(start))
	}
	if len(f.results) > 0 {
		ending = g.returning()
	}
	return fmt.Sprintf("(%s) (%s) {\n%s\n}", list(params), list(results), lines(recovery, body, ending))
}

func (g *generator) returning() string {
	f := g.function
	if f.named && g.chance(30) {
		return "return"
	}
	return "return " + list(repeat(len(f.results), func(i int) string { return g.operand(f.results[i], 2) }))
}

// inline writes the body of a function literal that is called where it stands.
func (g *generator) inline(statements int) string {
	defer g.nested()()
	g.function, g.loops = &function{}, nil
	return g.block(statements)
}

// functionLiteral returns a pure function value, which may capture variables.
func (g *generator) functionLiteral(depth int) string {
	f := &function{params: []*typ{g.signature.key}, results: []*typ{g.signature.elem}, pure: true, leaf: true}
	if depth <= 0 || g.leaf {
		defer g.nested()()
		g.leaf, g.guards = true, nil
		return fmt.Sprintf(
			"func(%s %s) %s { return %s }",
			g.declare(f.params[0]),
			f.params[0].name,
			f.results[0].name,
			g.operand(f.results[0], 1),
		)
	}
	return "func" + g.definition(f, g.IntN(2))
}

// afford counts a call of f, unless it would make the program slow or recursive.
func (g *generator) afford(f *function) bool {
	if g.leaf && !f.leaf || g.weight*f.cost > maxCost {
		return false
	}
	*g.cost += g.weight * f.cost
	return true
}

func (g *generator) arguments(f *function, depth int) string {
	texts := repeat(len(f.params), func(i int) string {
		t := f.params[i]
		switch {
		case !f.variadic || i < len(f.params)-1:
			return g.operand(t, depth)
		case g.chance(35):
			return g.expression(t, depth) + "..."
		}
		return list(repeat(g.IntN(3), func(int) string { return g.operand(t.elem, depth) }))
	})
	return "(" + strings.TrimSuffix(list(texts), ", ") + ")"
}

func (g *generator) pureCall(t *typ, depth int) string {
	if t.name == g.signature.elem.name && g.chance(50) {
		return g.methodCall(depth)
	}
	for _, i := range g.Perm(len(g.scope)) {
		switch f := g.scope[i].function; {
		case f == nil || !f.pure:
		case f.generic != nil:
			if f.generic.kind == t.kind && g.afford(f) {
				return f.name + g.oneOf(
					"",
					"["+t.name+"]",
				) + "(" + g.expression(
					t,
					depth,
				) + ", " + g.operand(
					t,
					depth,
				) + ")"
			}
		case f.results[0].name == t.name && g.afford(f):
			return f.name + g.arguments(f, depth)
		}
	}
	return ""
}

// receiver returns something on which a method can be selected, and its type.
func (g *generator) receiver(name string, u use, depth int) (string, *typ) {
	t := g.typeWhere(func(t *typ) bool { return t.method(name) != nil })
	if t == nil || !g.afford(t.method(name)) {
		return "", nil
	}
	if p, ok := g.place(t, u, depth); ok && g.chance(70) {
		return p.text, t
	}
	if t.method(name).byPointer || g.chance(30) {
		return g.pointer(t, depth), t
	}
	return g.expression(t, depth), t
}

func (g *generator) methodCall(depth int) string {
	receiver, t := g.receiver("Eval", addressing, depth)
	if t == nil {
		return ""
	}
	argument := g.operand(g.signature.key, depth)
	switch {
	case g.chance(80):
		return receiver + ".Eval(" + argument + ")"
	case t.method("Eval").byPointer || g.chance(50):
		return "(*" + t.name + ").Eval(" + g.pointer(t, depth) + ", " + argument + ")"
	}
	return t.name + ".Eval(" + g.expression(t, depth) + ", " + argument + ")"
}

func (g *generator) methodValue(t *typ, depth int) string {
	if g.chance(30) {
		return t.convert(g.present(g.expression(g.evaluator, depth), g.evaluator) + ".Eval")
	}
	if receiver, has := g.receiver("Eval", addressing, depth); has != nil {
		return t.convert(receiver + ".Eval")
	}
	return ""
}

func (g *generator) dynamicCall(depth int) string {
	if !g.afford(&function{cost: 10}) {
		return ""
	}
	t, method := g.signature, ""
	if g.chance(50) {
		t, method = g.evaluator, ".Eval"
	} else if named := g.typeOf(funcKind); named != nil {
		t = named
	}
	return g.present(g.expression(t, depth), t) + method + "(" + g.operand(g.signature.key, depth) + ")"
}

// closure declares a local function, which may assign to what it captures.
func (g *generator) closure() string {
	f := g.randomSignature(g.name("c"))
	restore := g.nested()
	g.function = f
	text := f.name + " := func" + g.definition(f, 1+g.IntN(2))
	restore()
	g.scope = append(g.scope, &object{function: f})
	return lines(text, "_ = "+f.name, g.callOf(f))
}

// call is a statement that calls a function or method for its effects.
func (g *generator) call() string {
	if g.floor != anywhere {
		return ""
	}
	if g.chance(35) {
		if receiver, t := g.receiver("Set", mutating, 1); t != nil {
			return g.maybeDeferred() + receiver + ".Set" + g.arguments(t.method("Set"), 1)
		}
	}
	for _, i := range g.Perm(len(g.scope)) {
		if f := g.scope[i].function; f != nil && f.generic == nil {
			return g.callOf(f)
		}
	}
	return ""
}

func (g *generator) callOf(f *function) string {
	if !g.afford(f) {
		return ""
	}
	call := f.name + g.arguments(f, 1)
	switch {
	case len(f.results) == 0:
		return g.maybeDeferred() + call
	case g.chance(25) && !slices.ContainsFunc(f.results, func(t *typ) bool { return !t.printable() }):
		return "fmt.Println(" + call + ")"
	}
	return list(repeat(len(f.results), func(i int) string { return g.declare(f.results[i]) })) + " := " + call
}

func (g *generator) maybeDeferred() string {
	if g.function != nil && g.chance(25) {
		return "defer "
	}
	return ""
}
