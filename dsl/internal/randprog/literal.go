package randprog

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"
)

// untyped returns an untyped constant that the basic type t can hold.
func (g *generator) untyped(t *typ) string {
	switch {
	case t.is(boolKind):
		return g.oneOf("true", "false")
	case t.is(stringKind):
		return g.oneOf(
			`""`,
			`"a"`,
			`"go"`,
			`"abc"`,
			`"Zebra"`,
			`"héllo"`,
			`"日本"`,
			`"a\xffb"`,
			"`x\\n`",
			`"1 2"`,
			`"%d"`,
		)
	case t.parameter:
		return strconv.Itoa(g.IntN(100))
	case g.chance(15):
		return g.folded(t)
	case t.is(floatKind):
		return g.oneOf(
			"0",
			"1",
			"2",
			"-3",
			"0.1",
			"0.5",
			"-2.5",
			"1e-3",
			"3.14159",
			"1e10",
			"16777217",
			"1e38",
			"1e-40",
			"0x1p-2",
		)
	case t.is(complexKind):
		return g.oneOf("0", "2", "1i", "(1 + 2i)", "(0.1 - 3.5i)")
	case g.chance(25):
		high := uint64(math.MaxUint64) >> (64 - t.bits)
		if !t.signed {
			return fmt.Sprintf(g.oneOf("%d", "%#x"), high>>g.IntN(2)-g.Uint64N(2))
		}
		return fmt.Sprint(pick(g, []int64{int64(high >> 1), -int64(high>>1) - 1, int64(g.Uint64N(high >> 1))}))
	case t.signed && g.chance(30):
		return strconv.Itoa(-1 - g.IntN(9))
	}
	return strconv.Itoa(g.IntN(12))
}

// folded returns a constant expression that mixes integers, runes and floats.
func (g *generator) folded(t *typ) string {
	var build func(depth int) string
	build = func(depth int) string {
		if depth == 0 || g.chance(20) {
			return g.oneOf(
				"1",
				"2",
				"3",
				"7",
				"10",
				"2.0",
				"0.5",
				"1e2",
				"'a'",
				"0b101",
				"0o17",
				"(1 << 70)",
				"(1 << 68)",
				"(-5)",
			)
		}
		return "(" + build(
			depth-1,
		) + " " + g.oneOf(
			"+",
			"-",
			"*",
			"/",
			"/",
			"%",
			"<<",
			">>",
			"&",
			"|",
			"&^",
		) + " " + build(
			depth-1,
		) + ")"
	}
	for {
		if text := build(2); evaluate(t, text) != nil {
			return text
		}
	}
}

// evaluate returns the value of a constant of the basic type t, or nil if it is invalid.
func evaluate(t *typ, text string) constant.Value {
	name := cmp.Or(t.under, t.name)
	if t.parameter {
		name = "int8"
	}
	result, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, name+"("+text+")")
	return result.Value
}

func (g *generator) nonZero(t *typ) string {
	for {
		if text := g.untyped(t); constant.Sign(evaluate(t, text)) != 0 {
			return text
		}
	}
}

// literal builds a value of t from its parts. It is never a constant.
func (g *generator) literal(t *typ, depth int) string {
	if t.nilable() && (depth < -1 || g.chance(8)) {
		return t.convert("nil")
	}
	part := func(t *typ) string { return g.operand(t, depth-1) }
	switch t.kind {
	case arrayKind, sliceKind:
		return g.sequence(t, depth)
	case mapKind:
		return g.mapLiteral(t, depth)
	case structKind:
		if g.chance(50) {
			return t.name + "{" + list(repeat(len(t.fields), func(i int) string { return part(t.fields[i].typ) })) + "}"
		}
		order := g.Perm(len(t.fields))
		return t.name + "{" + list(repeat(g.IntN(len(order)+1), func(i int) string {
			return t.fields[order[i]].name + ": " + part(t.fields[order[i]].typ)
		})) + "}"
	case pointerKind:
		return g.pointer(t.elem, depth)
	case funcKind:
		return t.convert(g.functionLiteral(depth))
	case anyKind:
		return t.convert(g.expression(g.typeWhere((*typ).plain), depth-1))
	case interfaceKind:
		return t.convert(g.implementation(depth - 1))
	}
	return "id[" + t.name + "](" + g.untyped(t) + ")"
}

func (g *generator) sequence(t *typ, depth int) string {
	n := t.length
	if t.is(sliceKind) {
		if n = g.IntN(5); g.chance(20) {
			return fmt.Sprintf("make(%s, %d, %d)", t.name, n, n+g.IntN(4))
		}
	}
	if n > 1 && g.chance(20) {
		return fmt.Sprintf("%s{%d: %s, 0: %s}", t.name, n-1, g.operand(t.elem, depth-1), g.operand(t.elem, depth-1))
	}
	if !t.elem.basic() {
		n = min(n, 2)
	}
	return t.name + "{" + list(repeat(n, func(int) string { return g.operand(t.elem, depth-1) })) + "}"
}

// mapLiteral keeps its keys distinct, since the order of its stores is not specified.
func (g *generator) mapLiteral(t *typ, depth int) string {
	if !t.key.is(intKind, stringKind) || g.chance(30) {
		return fmt.Sprintf("%s{%s: %s}", t.name, g.operand(t.key, depth-1), g.operand(t.elem, depth-1))
	}
	if g.chance(15) {
		return "make(" + t.name + ")"
	}
	keys := g.distinct(t.key)
	return t.name + "{" + list(
		repeat(g.IntN(4), func(i int) string { return keys[i] + ": " + g.operand(t.elem, depth-1) }),
	) + "}"
}

// distinct returns eight unequal constants of an integer or string type.
func (g *generator) distinct(t *typ) []string {
	order := g.Perm(8)
	return repeat(len(order), func(i int) string {
		if t.is(stringKind) {
			return strconv.Quote([]string{"", "a", "go", "abc", "Zebra", "héllo", "日本", "b"}[order[i]])
		}
		return strconv.Itoa(order[i])
	})
}

// pointer returns a pointer to t that is not nil.
func (g *generator) pointer(t *typ, depth int) string {
	return g.choose(
		option{6, func() string {
			if p, ok := g.place(t, addressing, depth); ok {
				return "(&" + p.text + ")"
			}
			return ""
		}},
		option{when(t.is(structKind, arrayKind), 4), func() string { return "(&" + g.literal(t, depth-1) + ")" }},
		option{1, func() string { return "new(" + t.name + ")" }},
		option{1, func() string { return g.oneOf("new", "ref") + "(" + g.expression(t, depth-1) + ")" }},
	)
}

// implementation returns a value that has the method Eval, or nil.
func (g *generator) implementation(depth int) string {
	t := g.typeWhere(func(t *typ) bool { return t.method("Eval") != nil })
	switch {
	case t == nil:
		return "nil"
	case t.method("Eval").byPointer || g.chance(30):
		return g.pointer(t, depth)
	}
	return g.expression(t, depth)
}
