package randprog

import (
	"fmt"
	"strings"
)

func (g *generator) statements(n int) string {
	return lines(repeat(n, func(int) string { return g.statement() })...)
}

// block writes statements in a scope of their own.
func (g *generator) block(n int) string {
	defer g.nested()()
	g.depth--
	start := len(g.scope)
	return lines(g.statements(n), g.observe(start))
}

func (g *generator) statement() string {
	*g.cost += g.weight
	nests := g.depth > 0
	loops := nests && g.weight < 20 && !g.leaf
	return g.choose(
		option{12, g.declaration},
		option{16, g.guarded(g.assignment)},
		option{10, g.guarded(g.update)},
		option{6, g.guarded(g.tuple)},
		option{8, g.guarded(g.builtin)},
		option{6, g.guarded(g.formatted)},
		option{3, g.commaOK},
		option{8, g.call},
		option{when(nests, 7), g.ifElse},
		option{when(nests, 5), g.switchOn},
		option{when(nests, 3), g.typeSwitch},
		option{when(loops, 11), g.loop},
		option{when(loops, 2), g.gotos},
		option{when(loops, 3), g.closure},
		option{when(loops, 10), g.idiom},
		option{when(nests, 3), g.recovering},
		option{when(g.mayPanic, 10), g.hazard},
		option{when(nests && g.function != nil, 4), g.deferred},
		option{when(len(g.loops) > 0, 10), g.jump},
		option{when(g.function != nil, 3), func() string { return g.onlyIf(g.returning()) }},
	)
}

// guarded lets a simple statement run only if what it follows is there.
func (g *generator) guarded(write func() string) func() string {
	return func() string {
		var guards []string
		g.guards = &guards
		text := write()
		g.guards = nil
		if text == "" || len(guards) == 0 {
			return text
		}
		return "if (" + strings.Join(guards, " && ") + ") {\n" + text + "\n}"
	}
}

// declare brings a new variable into scope.
func (g *generator) declare(t *typ) string {
	name := g.name("v")
	g.scope = append(g.scope, &object{name: name, typ: t})
	return name
}

func (g *generator) declaration() string {
	t := g.anyType()
	switch n := g.IntN(20); {
	case n < 2:
		return "var " + g.declare(t) + " " + t.name
	case n < 6:
		value := g.operand(t, 2)
		return "var " + g.declare(t) + " " + t.name + " = " + value
	case n < 8 && t.basic() && !t.parameter:
		name, value := g.name("k"), g.untyped(t)
		return fmt.Sprintf("const %s = %s\nvar %s %s = %[1]s", name, value, g.declare(t), t.name)
	case n < 10:
		other := g.anyType()
		first, second := g.expression(t, 1), g.expression(other, 1)
		return g.declare(t) + ", " + g.declare(other) + " := " + first + ", " + second
	}
	value := g.expression(t, 2)
	return g.declare(t) + " := " + value
}

// observe prints the variables of scope[start:], which also uses them.
func (g *generator) observe(start int) string {
	var texts []string
	for _, o := range g.scope[start:] {
		if o.typ != nil {
			texts = append(texts, "fmt.Println("+g.tag()+", "+list(visible(o.name, o.typ, 3))+")")
		}
	}
	return lines(texts...)
}

// visible returns expressions that show a value without showing an address.
func visible(text string, t *typ, depth int) (texts []string) {
	switch {
	case t.printable():
		return []string{text}
	case t.is(funcKind), depth <= 0 && t.nilable():
		return []string{text + " == nil"}
	}
	switch t.kind {
	case interfaceKind:
		return []string{"typeName(" + text + ")"}
	case pointerKind:
		return append(visible("(*orNew("+text+"))", t.elem, depth-1), text+" == nil")
	case sliceKind:
		return append(visible("orOne("+text+")[0]", t.elem, depth-1), "len("+text+")")
	case mapKind:
		return []string{"len(" + text + ")"}
	case arrayKind:
		return visible(fmt.Sprintf("%s[%d]", text, t.length-1), t.elem, depth-1)
	}
	for _, f := range t.fields {
		texts = append(texts, visible(text+"."+f.name, f.typ, depth-1)...)
	}
	return texts
}

func (g *generator) formatted() string {
	var verbs, values []string
	for range 1 + g.IntN(3) {
		t := g.typeWhere((*typ).printable)
		verbs = append(
			verbs,
			g.oneOf(
				"%v",
				"%v",
				"%+v",
				"%+v",
				"%#v",
				"%T",
				"%d",
				"%s",
				"%x",
				"%q",
				"%6v",
				"%-7.2f",
				"%08.3g",
				"%t",
				"%+d",
				"%c",
				"%.2s",
				"%b",
			),
		)
		values = append(values, g.expression(t, 2))
	}
	return fmt.Sprintf(`fmt.Printf("%%s %s\n", %s, %s)`, strings.Join(verbs, "|"), g.tag(), list(values))
}

func (g *generator) assignment() string {
	p, ok := g.place(nil, writing, 2)
	if !ok {
		return ""
	}
	if value := g.operand(p.typ, 3); value != p.text {
		return p.text + " = " + value
	}
	return p.text + " = " + g.literal(p.typ, 2)
}

func (g *generator) update() string {
	p, ok := g.placeWhere(func(t *typ) bool { return t.numeric() || t.is(stringKind) }, writing)
	if !ok {
		return ""
	}
	t := p.typ
	if t.is(stringKind) {
		return p.text + " += " + g.untyped(t)
	}
	return p.text + g.choose(
		option{3, func() string { return g.oneOf("++", "--") }},
		option{6, func() string { return g.oneOf(" += ", " -= ") + g.operand(t, 2) }},
		option{
			when(t.is(intKind), 4),
			func() string { return g.oneOf(" *= ", " &= ", " |= ", " ^= ", " &^= ") + g.operand(t, 2) },
		},
		option{when(t.is(intKind), 2), func() string { return g.oneOf(" <<= ", " >>= ") + g.shiftCount(1) }},
		option{when(t.is(intKind), 1), func() string { return " %= " + g.divisor(t, 1) }},
		option{1, func() string { return " /= " + g.divisor(t, 1) }},
	)
}

// tuple assigns to several places at once, often from each other.
func (g *generator) tuple() string {
	first, ok := g.place(nil, writing, 1)
	if !ok {
		return ""
	}
	if second, ok := g.place(first.typ, writing, 1); ok && second != first && g.chance(70) {
		return fmt.Sprintf("%s, %s = %[2]s, %[1]s", first.text, second.text)
	}
	targets, values := []string{first.text}, []string{g.operand(first.typ, 2)}
	for range 1 + g.IntN(2) {
		if p, ok := g.place(nil, writing, 1); ok && (p != first || g.chance(20)) {
			targets, values = append(targets, p.text), append(values, g.operand(p.typ, 1))
		} else {
			targets, values = append(targets, "_"), append(values, g.expression(g.anyType(), 1))
		}
	}
	return list(targets) + " = " + list(values)
}

// builtin changes a slice or a map, and so whatever shares its memory.
func (g *generator) builtin() string {
	p, ok := g.placeWhere(func(t *typ) bool { return t.is(sliceKind, mapKind) }, writing)
	if !ok || g.floor != anywhere {
		return ""
	}
	t := p.typ
	switch n := g.IntN(10); {
	case n == 0:
		return "clear(" + p.text + ")"
	case t.is(mapKind) && n < 4:
		return "delete(" + p.text + ", " + g.key(t.key, 1) + ")"
	case t.is(mapKind):
		return g.present(p.text, t) + "[" + g.key(t.key, 1) + "] = " + g.operand(t.elem, 2)
	case n < 3:
		return "fmt.Println(" + g.tag() + ", copy(" + p.text + ", " + g.expression(t, 1) + "))"
	}
	added := list(repeat(1+g.IntN(2), func(int) string { return g.operand(t.elem, 1) }))
	if g.chance(25) {
		added = "few(" + g.expression(t, 1) + ")..."
	}
	// A path through an index or a pointer may itself be changed by the append.
	target := p.text
	if strings.ContainsAny(target, "[(") || strings.Count(target, ".") > 1 {
		target = "_"
	}
	return fmt.Sprintf(
		"{\nbase := few(%s)\n%s = trim(append(base, %s), cap(base))\n}",
		pick(g, []string{p.text, g.expression(t, 1)}),
		target,
		added,
	)
}

func (g *generator) commaOK() string {
	p, ok := g.placeWhere(func(t *typ) bool { return t.is(mapKind, anyKind, interfaceKind) }, reading)
	if !ok {
		return ""
	}
	var source string
	t := p.typ.elem
	if p.typ.is(mapKind) {
		source = p.text + "[" + g.key(p.typ.key, 1) + "]"
	} else {
		t = pick(g, g.dynamicTypes(p.typ))
		source = p.text + ".(" + t.name + ")"
	}
	value, hasValue := g.place(t, writing, 0)
	if found, hasFound := g.place(boolType(), writing, 0); hasValue && hasFound && g.chance(60) {
		return value.text + ", " + found.text + " = " + source
	}
	return g.declare(t) + ", " + g.declare(boolType()) + " := " + source
}

// dynamicTypes lists distinct types that a value of an interface type may be asserted to have.
func (g *generator) dynamicTypes(of *typ) []*typ {
	types, seen := []*typ{g.evaluator}, map[string]bool{}
	for _, t := range g.pool {
		eval := t.method("Eval")
		switch {
		case seen[t.name] || strings.HasSuffix(t.name, "N"):
		case of.is(anyKind) && t.plain():
			types = append(types, t)
		case of.is(interfaceKind) && eval != nil:
			types = append(types, pointerTo(t))
			if !eval.byPointer {
				types = append(types, t)
			}
		}
		seen[t.name] = true
	}
	return types
}
