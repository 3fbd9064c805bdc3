package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
)

// A style is a way of spelling types.
type style int

const (
	printed  style = iota // as %T does
	argument              // as %T does within type arguments, where names are fully qualified
	unique
)

// key spells a type so that two keys are equal exactly when the types are identical.
func (c *Compiler) key(t types.Type) string {
	if _, ok := c.keys[t]; !ok {
		c.keys[t] = c.spell(t, unique)
	}
	return c.keys[t]
}

// name spells a type as %T does.
func (c *Compiler) name(t types.Type) string { return c.spell(t, printed) }

func (c *Compiler) spell(t types.Type, style style) string {
	t = types.Unalias(t)
	var parts []string
	inner := style
	if _, named := t.(*types.Named); named {
		inner = max(style, argument)
	}
	for _, part := range check.Parts(t) {
		parts = append(parts, c.spell(part, inner))
	}
	switch t := t.(type) {
	case *types.Basic:
		return types.Typ[types.Default(t).(*types.Basic).Kind()].Name()
	case *types.Named:
		return c.spellNamed(t, parts, style)
	case *types.Pointer:
		return "*" + parts[0]
	case *types.Slice:
		return "[]" + parts[0]
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), parts[0])
	case *types.Map:
		return "map[" + parts[0] + "]" + parts[1]
	case *types.Chan:
		if t.Dir() != types.RecvOnly && strings.HasPrefix(parts[0], "<-") {
			parts[0] = "(" + parts[0] + ")"
		}
		words := map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}
		return words[t.Dir()] + parts[0]
	case *types.Signature:
		return spellSignature(t, parts, style)
	case *types.Struct:
		for i := range parts {
			if field := t.Field(i); !field.Embedded() {
				parts[i] = style.member(field) + " " + parts[i]
			} else if embedsAlias(field) {
				parts[i] = style.member(field) + " = " + parts[i]
			}
			if t.Tag(i) != "" {
				parts[i] += " " + strconv.Quote(t.Tag(i))
			}
		}
		return braces("struct", parts, style)
	case *types.Interface:
		for i := range parts {
			parts[i] = style.member(t.Method(i)) + strings.TrimPrefix(parts[i], "func")
		}
		return braces("interface", parts, style)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (s style) member(object types.Object) string {
	if s == argument && !object.Exported() {
		return object.Pkg().Path() + "." + object.Name()
	}
	return object.Name()
}

func (c *Compiler) spellNamed(t *types.Named, arguments []string, style style) string {
	compiled, ok := c.universe.Compiled(t)
	switch {
	case ok && style != printed && compiled.PkgPath() != "":
		return compiled.PkgPath() + "." + compiled.Name()
	case ok:
		return compiled.String()
	}
	name := t.Obj().Pkg().Name() + "." + t.Obj().Name()
	if style == unique {
		name += "#" + strconv.Itoa(c.identity(t.Obj()))
	}
	var outer []string
	for _, enclosing := range c.enclosing[t.Obj()] {
		if style != unique {
			outer = append(outer, c.spell(enclosing, argument))
		}
	}
	if all := strings.Trim(strings.Join(outer, ",")+";"+strings.Join(arguments, ","), ";"); all != "" {
		name += "[" + all + "]"
	}
	if number := c.localTypes[t.Obj().Pos()]; style == argument && number > 0 {
		name += "·" + strconv.Itoa(number)
	}
	return name
}

// embedsAlias reports whether an embedded field is named otherwise than its type.
func embedsAlias(field *types.Var) bool {
	t := types.Unalias(field.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	switch t := t.(type) {
	case *types.Named:
		return t.Obj().Name() != field.Name()
	case *types.Basic:
		return types.Typ[t.Kind()].Name() != field.Name()
	}
	return true
}

// numberLocalTypes counts the types that a cell declares in functions, since %T
// prints one with its number where it is a type argument.
func (c *Compiler) numberLocalTypes(checked *check.Unit) {
	count := 0
	for _, file := range checked.Files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok || spec.Assign.IsValid() {
				continue
			}
			if object := checked.Info.Defs[spec.Name]; object != nil && object.Parent() != checked.Package.Scope() {
				count++
				c.localTypes[spec.Name.Pos()] = count
			}
		}
	}
}

// noteLocalTypes finds the types that an instance of a generic function declares,
// since %T prints them with the function's type arguments.
func (c *Compiler) noteLocalTypes(fn *ssa.Function) {
	outermost := fn
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	if outermost.Origin() == nil || outermost.Origin().Syntax() == nil {
		return
	}
	syntax := outermost.Origin().Syntax()
	var visit func(types.Type)
	visit = func(t types.Type) {
		named, ok := t.(*types.Named)
		declaredInside := ok && syntax.Pos() < named.Obj().Pos() && named.Obj().Pos() < syntax.End()
		if declaredInside && c.enclosing[named.Obj()] == nil {
			c.enclosing[named.Obj()] = outermost.TypeArgs()
			visit(named.Underlying())
		}
		for _, part := range check.Parts(t) {
			visit(part)
		}
	}
	for _, b := range fn.Blocks {
		for _, instruction := range b.Instrs {
			for _, operand := range instruction.Operands(nil) {
				if *operand != nil {
					visit((*operand).Type())
				}
			}
		}
	}
}

func spellSignature(t *types.Signature, parts []string, style style) string {
	params, results := parts[:t.Params().Len()], parts[t.Params().Len():]
	if t.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	if style == unique {
		return "func(" + strings.Join(params, ",") + ")(" + strings.Join(results, ",") + ")"
	}
	tail := strings.Join(results, ", ")
	if len(results) > 1 {
		tail = "(" + tail + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(params, ", ") + ") " + tail)
}

func braces(keyword string, parts []string, style style) string {
	switch {
	case style == unique:
		return keyword + "{" + strings.Join(parts, ";") + "}"
	case len(parts) == 0:
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(parts, "; ") + " }"
}
