package randprog

import (
	"fmt"
	"slices"
)

// A label names a loop, and is written only if a jump uses it.
type label struct {
	name string
	used bool
}

// test is a condition in parentheses, which a composite literal needs in a header.
func (g *generator) test() string { return "(" + g.condition(1) + ")" }

func (g *generator) onlyIf(statement string) string {
	return "if " + g.test() + " {\n" + statement + "\n}"
}

func (g *generator) ifElse() string {
	defer g.nested()()
	text := "if "
	if g.chance(25) {
		text += g.initialiser()
	}
	text += g.test() + " {\n" + g.block(1+g.IntN(2)) + "\n}"
	if g.chance(25) {
		text += " else if " + g.test() + " {\n" + g.block(1) + "\n}"
	}
	if g.chance(50) {
		text += " else {\n" + g.block(1) + "\n}"
	}
	return text
}

// initialiser starts a header by shadowing a variable with a value made from it.
func (g *generator) initialiser() string {
	o := pick(g, append(slices.Clone(g.scope), &object{}))
	if o.typ == nil || g.function != nil && g.function.named { // a bare return refuses a shadowed result
		return "fmt.Println(" + g.tag() + "); "
	}
	value := g.expression(o.typ, 1)
	g.scope = append(g.scope, &object{name: o.name, typ: o.typ, readOnly: o.readOnly})
	return fmt.Sprintf("%s := (%s); used(%[1]s) && ", o.name, value)
}

func (g *generator) switchOn() string {
	t := g.typeOf(intKind, stringKind)
	constants := g.distinct(t)
	head, match := "("+g.expression(t, 1)+")", func(i int) string {
		if g.chance(30) {
			return g.expression(t, 1)
		}
		return list(constants[2*i : 2*i+1+g.IntN(2)])
	}
	switch n := g.IntN(10); {
	case n < 3:
		head, match = g.oneOf("", "true", "false", "fmt.Println("+g.tag()+");"), func(int) string { return g.test() }
	case n < 4:
		t = g.typeWhere((*typ).comparable)
		head, match = "("+g.expression(t, 1)+")", func(int) string { return g.expression(t, 0) }
	case t.is(intKind):
		head += " & " + g.oneOf("3", "7")
	}
	clauses := repeat(1+g.IntN(3), func(i int) string { return "case " + match(i) + ":" })
	if g.chance(70) {
		clauses = slices.Insert(clauses, g.IntN(len(clauses)+1), "default:")
	}
	for i := range clauses {
		clauses[i] = lines(clauses[i], "fmt.Println("+g.tag()+")")
		if g.chance(15) {
			clauses[i] = lines(clauses[i], g.onlyIf("break"))
		}
		clauses[i] = lines(clauses[i], g.block(g.IntN(2)))
		if i < len(clauses)-1 && g.chance(25) {
			clauses[i] += "\nfallthrough"
		}
	}
	return "switch " + head + " {\n" + lines(clauses...) + "\n}"
}

func (g *generator) typeSwitch() string {
	of := pick(g, []*typ{g.evaluator, {kind: anyKind, name: "any"}})
	subject, name := g.expression(of, 1), g.name("v")
	types := g.dynamicTypes(of)
	g.Shuffle(len(types), func(i, j int) { types[i], types[j] = types[j], types[i] })
	clause := func(head string, t *typ) string {
		defer g.nested()()
		g.scope = append(g.scope, &object{name: name, typ: t})
		return lines(head, g.observe(len(g.scope)-1), g.block(g.IntN(2)))
	}
	clauses := []string{clause("default:", of)}
	for i, t := range types[:min(len(types), 3)] {
		if i == 1 && g.chance(50) {
			clauses = append(clauses, clause("case nil, "+t.name+":", of))
		} else {
			clauses = append(clauses, clause("case "+t.name+":", t))
		}
	}
	g.Shuffle(len(clauses), func(i, j int) { clauses[i], clauses[j] = clauses[j], clauses[i] })
	return fmt.Sprintf("switch %s := (%s).(type) {\n%s\n}", name, subject, lines(clauses...))
}

func (g *generator) loop() string {
	defer g.nested()()
	start := len(g.scope)
	head := g.loopHeader()
	l := &label{name: g.name("L")}
	g.weight *= 4
	g.loops = append(slices.Clone(g.loops), l)
	text := "for " + head + " {\n" + lines(g.observe(start), g.block(1+g.IntN(3))) + "\n}"
	if l.used {
		return l.name + ":\n" + text
	}
	return text
}

func (g *generator) counter(t *typ) string {
	name := g.declare(t)
	g.scope[len(g.scope)-1].readOnly = true
	return name
}

func (g *generator) loopHeader() string {
	n, whole := 1+g.IntN(4), g.typeOf(intKind)
	// over ranges over source with none, one or both of its variables.
	over := func(source string, types ...*typ) string {
		names := repeat(g.IntN(len(types)+1), func(i int) string { return g.declare(types[i]) })
		if len(names) == 0 {
			return "range (" + source + ")"
		}
		return list(names) + " := range (" + source + ")"
	}
	return g.choose(
		option{4, func() string {
			return fmt.Sprintf(
				g.oneOf(
					"%[1]s := %[2]s(0); %[1]s < %[3]d; %[1]s++",
					"%[1]s := %[2]s(%[3]d); %[1]s > 0; %[1]s--",
					"%[1]s := %[2]s(1); %[1]s <= 2*%[3]d; %[1]s *= 2",
				),
				g.counter(whole),
				whole.name,
				n,
			)
		}},
		option{2, func() string {
			t := g.anyType()
			first := g.expression(t, 1)
			i, v := g.counter(intType()), g.declare(t)
			return fmt.Sprintf(
				"%s, %s := 0, (%s); %[1]s < %[4]d; %[1]s, %[2]s = %[1]s+1, (%[5]s)",
				i,
				v,
				first,
				n,
				g.operand(t, 2),
			)
		}},
		option{when(!whole.parameter, 3), func() string { return over(g.expression(whole, 1)+" % 4", whole) }},
		option{2, func() string {
			return over("fewBytes("+g.expression(g.typeOf(stringKind), 1)+")", intType(), integer(32, true))
		}},
		option{6, func() string {
			t := g.typeOf(arrayKind, sliceKind)
			if t == nil {
				return ""
			}
			source := g.expression(t, 1)
			switch {
			case t.is(arrayKind) && g.chance(30):
				source = g.pointer(t, 1)
			case t.is(sliceKind) && g.chance(30):
				source = g.oneOf("slices.All", "slices.Backward") + "(" + source + ")"
			}
			return over(source, intType(), t.elem)
		}},
		option{2, func() string {
			t := g.typeWhere(func(t *typ) bool { return t.is(mapKind) && t.key.ordered() })
			if t == nil {
				return ""
			}
			return over("sorted("+g.expression(t, 1)+")", t.key, t.elem)
		}},
		option{3, func() string { return over(fmt.Sprintf("upTo(%s, %d)", g.tag(), n), intType()) }},
		option{1, func() string {
			t := g.anyType()
			return over("filled("+g.expression(t, 1)+", "+g.operand(t, 1)+")", t)
		}},
	)
}

func (g *generator) jump() string {
	jump := g.oneOf("break", "continue")
	if g.chance(50) {
		l := pick(g, g.loops)
		l.used = true
		jump += " " + l.name
	}
	return g.onlyIf(jump)
}

// gotos writes a jump forwards out of a loop, or a loop made of a jump backwards.
func (g *generator) gotos() string {
	defer g.nested()()
	name := g.name("L")
	g.weight *= 3
	if g.chance(50) {
		return fmt.Sprintf("{\nfor range %s {\n%s\n%s\n}\nfmt.Println(%s)\n%s:\n}",
			g.oneOf("2", "upTo("+g.tag()+", 2)"), g.onlyIf("goto "+name), g.block(1), g.tag(), name)
	}
	i := g.counter(intType())
	return fmt.Sprintf("{\n%s := 0\n%s:\n{\n%s\n}\nif %[1]s++; %[1]s < 3 {\ngoto %[2]s\n}\n}", i, name, g.block(2))
}

func (g *generator) deferred() string {
	if g.chance(30) {
		return "defer fmt.Println(" + g.tag() + ", " + g.expression(g.typeWhere((*typ).printable), 1) + ")"
	}
	defer g.nested()()
	t := g.anyType()
	argument := g.operand(t, 1)
	name := g.declare(t)
	return fmt.Sprintf(
		"defer func(%s %s) {\n%s\n}(%s)",
		name,
		t.name,
		lines(g.observe(len(g.scope)-1), g.inline(1+g.IntN(2))),
		argument,
	)
}

// recovering runs statements that may panic.
func (g *generator) recovering() string {
	defer g.nested()()
	g.mayPanic = true
	return "func() {\ndefer rescue(" + g.tag() + ")\n{\n" + g.inline(g.IntN(3)) + "\n}\n" + g.hazard() + "\n}()"
}
