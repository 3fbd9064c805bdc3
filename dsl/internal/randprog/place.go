package randprog

import (
	"fmt"
	"slices"
)

// A use is what code does with a place.
type use int

const (
	reading use = iota
	addressing
	writing
	mutating // writing through its address
)

// A place is a variable, or a part of one that is certain to exist.
type place struct {
	text        string
	short       string // text less a last step that a selector may leave out, or ""
	typ         *typ
	addressable bool
	mapEntry    bool
	own         bool // a pure function may write it
}

const maxSteps = 3

// place finds a place of type want, or of any type if want is nil.
func (g *generator) place(want *typ, u use, depth int) (place, bool) {
	var roots []int
	for i, o := range g.scope {
		if o.typ != nil && reaches(o.typ, want, maxSteps) {
			roots = append(roots, i)
		}
	}
	for try := 0; try < 4 && len(roots) > 0; try++ {
		at := roots[max(g.IntN(len(roots)), g.IntN(len(roots)))] // inner scopes are likelier
		o := g.scope[at]
		p := place{text: o.name, typ: o.typ, addressable: !o.readOnly, own: at >= g.floor}
		for steps := maxSteps; steps > 0; steps-- {
			arrived := want == nil || p.typ.name == want.name
			if arrived && (want != nil || len(parts(p.typ)) == 0 || g.chance(45)) {
				break
			}
			p = g.descend(p, want, steps-1, u, depth)
		}
		if g.permits(p, u) {
			return p, true
		}
	}
	return place{}, false
}

func (g *generator) permits(p place, u use) bool {
	writable := g.floor == anywhere || p.own
	switch u {
	case addressing:
		return p.addressable
	case writing:
		return writable && (p.addressable || p.mapEntry)
	case mutating:
		return writable && p.addressable
	}
	return true
}

// placeWhere finds a place whose type suits.
func (g *generator) placeWhere(suits func(*typ) bool, u use) (place, bool) {
	for range 3 {
		if t := g.typeWhere(suits); t != nil {
			if p, ok := g.place(t, u, 1); ok {
				return p, true
			}
		}
	}
	return place{}, false
}

func parts(t *typ) (types []*typ) {
	if t.is(arrayKind, sliceKind, mapKind, pointerKind) {
		return []*typ{t.elem}
	}
	for _, f := range t.fields {
		types = append(types, f.typ)
	}
	return types
}

func reaches(t, want *typ, steps int) bool {
	return want == nil || t.name == want.name ||
		steps > 0 && slices.ContainsFunc(parts(t), func(part *typ) bool { return reaches(part, want, steps-1) })
}

// descend takes one step from p towards want.
func (g *generator) descend(p place, want *typ, steps int, u use, depth int) place {
	t := p.typ
	switch t.kind {
	case arrayKind:
		text := p.text + "[" + g.index(fmt.Sprint(t.length), g.IntN(t.length), depth) + "]"
		return place{text: text, typ: t.elem, addressable: p.addressable, own: p.own}
	case sliceKind:
		s := g.present(p.text, t)
		return place{text: s + "[" + g.index("len("+s+")", 0, depth) + "]", typ: t.elem, addressable: true}
	case mapKind:
		if u >= writing {
			p.text = g.present(p.text, t)
		}
		return place{text: p.text + "[" + g.key(t.key, depth-1) + "]", typ: t.elem, mapEntry: true}
	case pointerKind:
		pointer := g.present(p.text, t)
		return place{text: "(*" + pointer + ")", short: pointer, typ: t.elem, addressable: true}
	}
	f := pick(g, slices.DeleteFunc(slices.Clone(t.fields), func(f field) bool { return !reaches(f.typ, want, steps) }))
	if p.short != "" && g.chance(75) {
		p.text = p.short
	}
	part := place{text: p.text + "." + f.name, typ: f.typ, addressable: p.addressable, own: p.own}
	if f.embedded {
		part.short = p.text
	}
	return part
}

func (g *generator) index(length string, fixed, depth int) string {
	switch {
	case depth > 0 && g.chance(40):
		return "wrap(" + g.operand(intType(), depth-1) + ", " + length + ")"
	case g.chance(30):
		return length + "-1"
	}
	return fmt.Sprint(fixed)
}

// key returns a key that is likely to be in a map.
func (g *generator) key(t *typ, depth int) string {
	if t.is(intKind, stringKind) && g.chance(60) {
		return g.distinct(t)[0]
	}
	return g.operand(t, depth)
}

// present returns text, made safe to index, call or follow: by a guard on the
// statement if it can have one, or else by a helper that stands in for nil.
func (g *generator) present(text string, t *typ) string {
	if g.guards != nil && g.chance(80) {
		guard := text + " != nil"
		if t.is(sliceKind) {
			guard = "len(" + text + ") > 0"
		}
		if !slices.Contains(*g.guards, guard) {
			*g.guards = append(*g.guards, guard)
		}
		return text
	}
	if t.is(interfaceKind) {
		return fmt.Sprintf(
			"orElse[%s](%s, constantly[%s, %s]{})",
			t.name,
			text,
			g.signature.key.name,
			g.signature.elem.name,
		)
	}
	fallbacks := map[kind]string{sliceKind: "orOne", mapKind: "orMap", pointerKind: "orNew", funcKind: "orFunc"}
	return fallbacks[t.kind] + "(" + text + ")"
}
