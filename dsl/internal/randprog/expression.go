package randprog

import (
	"fmt"
)

// operand returns something assignable to t, which may be an untyped constant.
func (g *generator) operand(t *typ, depth int) string {
	if t.basic() && g.chance(30-30*depth) {
		return g.untyped(t)
	}
	return g.expression(t, depth)
}

// expression returns a primary expression of exactly the type t. It is not a
// constant, assigns to nothing and cannot panic.
func (g *generator) expression(t *typ, depth int) string {
	deep := depth > 0
	return g.choose(
		option{when(depth > -2, 30), func() string {
			p, _ := g.place(t, reading, depth)
			return p.text
		}},
		option{when(t.numeric() && depth == 0, 4), func() string { return g.conversion(t, depth-1) }},
		option{3 + when(!t.basic(), 15), func() string { return g.literal(t, depth) }},
		option{when(deep, 60), func() string { return g.operation(t, depth-1) }},
		option{when(deep, 12), func() string { return g.pureCall(t, depth-1) }},
		option{
			when(deep && !g.leaf && t.name == g.signature.elem.name, 10),
			func() string { return g.dynamicCall(depth - 1) },
		},
		option{when(deep, 3), func() string { return "note(" + g.tag() + ", " + g.expression(t, depth-1) + ")" }},
		option{when(deep && t.plain(), 2), func() string {
			return "any(" + g.expression(t, depth-1) + ").(" + t.name + ")"
		}},
	)
}

func (g *generator) operation(t *typ, depth int) string {
	switch t.kind {
	case boolKind:
		return g.asType(t, "bool", g.condition(depth))
	case intKind, floatKind, complexKind:
		return g.arithmetic(t, depth)
	case stringKind:
		return g.asType(t, "string", g.text(depth))
	case sliceKind:
		return g.slicing(t, depth)
	case funcKind:
		return g.methodValue(t, depth)
	}
	return ""
}

func (g *generator) asType(t *typ, has, text string) string {
	if t.name == has {
		return text
	}
	return t.convert(text)
}

// binary joins two operands, of which at most one is a constant.
func (g *generator) binary(t *typ, operator string, depth int) string {
	if g.chance(25) {
		return "(" + g.operand(t, depth) + " " + operator + " " + g.expression(t, depth) + ")"
	}
	return "(" + g.expression(t, depth) + " " + operator + " " + g.operand(t, depth) + ")"
}

func (g *generator) condition(depth int) string {
	return "bool(" + g.choose(
		option{10, func() string {
			return g.binary(g.typeWhere((*typ).ordered), g.oneOf("<", "<=", ">", ">=", "==", "!="), depth)
		}},
		option{4, func() string { return g.binary(g.typeWhere((*typ).comparable), g.oneOf("==", "!="), depth) }},
		option{4, func() string { return g.binary(boolType(), g.oneOf("&&", "||"), depth+g.IntN(2)) }},
		option{2, func() string { return "!" + g.expression(boolType(), depth) }},
		option{2, func() string {
			if p, ok := g.placeWhere((*typ).nilable, reading); ok {
				return p.text + g.oneOf(" == nil", " != nil")
			}
			return ""
		}},
		option{1, func() string {
			t := g.typeWhere(func(t *typ) bool { return t.plain() && t.comparable() })
			return "any(" + g.expression(t, depth) + ") == " + g.expression(pick(g, []*typ{t, intType()}), depth)
		}},
	) + ")"
}

func (g *generator) arithmetic(t *typ, depth int) string {
	whole := t.is(intKind)
	x := func() string { return g.expression(t, depth) }
	return g.choose(
		option{10, func() string { return g.binary(t, g.oneOf("+", "-"), depth) }},
		option{5, func() string { return t.convert(g.binary(t, "*", depth)) }}, // the conversion forbids fusing
		option{4, func() string { return "(" + x() + " / " + g.divisor(t, depth) + ")" }},
		option{when(whole, 3), func() string { return "(" + x() + " % " + g.divisor(t, depth) + ")" }},
		option{when(whole, 5), func() string { return g.binary(t, g.oneOf("&", "|", "^", "&^"), depth) }},
		option{
			when(whole, 4),
			func() string { return "(" + x() + g.oneOf(" << ", " >> ") + g.shiftCount(depth) + ")" },
		},
		option{when(whole, 1), func() string { // the constant takes its type from the conversion
			return t.convert(g.oneOf("1", "3", "100") + " << (" + g.expression(g.typeOf(intKind), depth) + " & 15)")
		}},
		option{2, func() string { return "(" + g.oneOf("-", "+", "-") + x() + ")" }},
		option{when(whole, 1), func() string { return "(^" + x() + ")" }},
		option{when(t.ordered(), 3), func() string { return g.extreme(t, depth) }},
		option{7, func() string { return g.conversion(t, depth) }},
		option{when(whole, 3), func() string { return t.convert(g.measure(depth)) }},
		option{when(t.is(floatKind), 2), func() string {
			return t.convert("math." + g.oneOf("Abs", "Floor", "Sqrt", "Trunc", "Round") + "(float64(" + x() + "))")
		}},
	)
}

func (g *generator) extreme(t *typ, depth int) string {
	return g.oneOf(
		"min",
		"max",
	) + "(" + g.expression(
		t,
		depth,
	) + ", " + list(
		repeat(1+g.IntN(2), func(int) string { return g.operand(t, depth) }),
	) + ")"
}

func (g *generator) divisor(t *typ, depth int) string {
	switch {
	case g.chance(50):
		return g.nonZero(t)
	case t.is(intKind):
		return "(" + g.expression(t, depth) + " | 1)"
	}
	return g.expression(t, depth)
}

func (g *generator) shiftCount(depth int) string {
	if g.chance(40) {
		return g.oneOf("0", "1", "3", "7", "8", "31", "33", "64")
	}
	return "(" + g.expression(g.typeOf(intKind), depth) + " & " + g.oneOf("7", "31", "127") + ")"
}

func (g *generator) conversion(t *typ, depth int) string {
	from := g.typeWhere((*typ).numeric)
	if g.chance(30) {
		from = g.numericType()
	}
	text := g.expression(from, depth)
	switch {
	case t.is(complexKind) && from.is(complexKind):
	case t.is(complexKind):
		part := floatType(t.bits / 2)
		text = "complex(" + g.expression(part, depth) + ", " + g.operand(part, depth) + ")"
	case from.is(complexKind):
		text = g.oneOf("real", "imag") + "(" + text + ")"
	}
	if t.is(intKind) && !from.is(intKind) { // out of range, the result would depend on the processor
		text = fmt.Sprintf("clamp(%s, %d)", text, when(t.signed, -100))
	}
	return t.convert(text)
}

// measure returns an integer that describes a string, slice or map.
func (g *generator) measure(depth int) string {
	t := g.typeOf(stringKind, sliceKind, mapKind)
	x := g.expression(t, depth)
	switch {
	case t.is(sliceKind) && g.chance(50):
		return "cap(" + x + ")"
	case t.is(stringKind) && g.chance(50):
		return "(" + x + ` + "é!")[` + fmt.Sprint(g.IntN(3)) + "]"
	}
	return "len(" + x + ")"
}

// text returns a string of bounded length.
func (g *generator) text(depth int) string {
	t := g.typeOf(stringKind)
	x := func() string { return g.expression(t, depth) }
	return "short(string(" + g.choose(
		option{6, func() string { return g.binary(t, "+", depth) }},
		option{2, func() string { return g.extreme(t, depth) }},
		option{2, func() string { return "(" + x() + ` + "xyz")[` + g.oneOf("1:", ":2", "1:3", ":", "3:") + "]" }},
		option{2, func() string { return "rune(" + g.expression(g.typeOf(intKind), depth) + ")" }},
		option{2, func() string { return g.oneOf("[]rune(", "[]byte(") + x() + ` + "ñ")[1:]` }},
		option{3, func() string { return "fmt.Sprint(" + g.expression(g.typeWhere((*typ).printable), depth) + ")" }},
		option{1, func() string { return "strings." + g.oneOf("ToUpper", "TrimSpace") + "(string(" + x() + "))" }},
	) + "))"
}

func (g *generator) slicing(t *typ, depth int) string {
	return g.choose(
		option{4, func() string {
			p, ok := g.place(t, reading, depth)
			if !ok {
				return ""
			}
			return p.text + fmt.Sprintf(
				g.oneOf(
					"[len(%[1]s)/2:]",
					"[:len(%[1]s)/2]",
					"[:cap(%[1]s)]",
					"[min(1, len(%[1]s)):len(%[1]s):len(%[1]s)]",
				),
				p.text,
			)
		}},
		option{4, func() string {
			p, ok := g.placeWhere(
				func(a *typ) bool { return a.is(arrayKind) && a.elem.name == t.elem.name },
				addressing,
			)
			if !ok {
				return ""
			}
			return t.convert(p.text + g.oneOf("[:]", "[1:]", "[:1]", "[0:1:1]"))
		}},
		option{2, func() string {
			return "clip(append(clip(few(" + g.expression(t, depth) + ")), " + g.operand(t.elem, depth) + "))"
		}},
		option{1, func() string { return "clip(slices.Clone(" + g.expression(t, depth) + "))" }},
	)
}
