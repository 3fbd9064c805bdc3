package slips

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// A slip is the first error of a cell that parses.
type slip struct {
	*cell.Cell
	dsl.Problem
	diagnosis
	path []ast.Node // the nodes at the error, innermost first
}

// diagnose finds what may be said and done about a cell's first error.
func diagnose(c *cell.Cell) diagnosis {
	s := &slip{Cell: c, Problem: c.Problems[0]}
	s.path = c.Path(s.Problem.Offset)
	if len(s.path) == 0 {
		return s.diagnosis
	}
	// These go by the place of the error alone.
	if s.rowFunction() || s.rowValue() || s.newColumn() ||
		s.dottedName() || s.arrow() || s.takenName() || s.power() || s.verbOfColumns() {
		return s.diagnosis
	}
	for _, kind := range []struct {
		message string // a part of what go/types says
		treat   func()
	}{
		{"has no field or method", s.unknownMember},
		{"unexported", s.unknownMember},
		{"not exported", s.unknownMember},
		{"undefined: ", s.undefined},
		{"unknown field", s.unknownOption},
		{"invalid field name", s.unknownOption},
		{"few values in struct literal", s.unnamedOptions},
		{"mixture of field:value", s.unnamedOptions},
		{"must be integer", s.fractionalIndex},
		{"cannot be ordered", s.builtIn},
		{"missing type in composite literal", s.missingType},
		{"arguments in call to", s.argumentCount},
		{"cannot use", s.wrongType},
		{"return values", s.resultType},
		{"missing return", s.missingReturn},
		{"assignment mismatch", s.resultCount},
		{"no new variables", s.declaredTwice},
		{"is not called", s.uncalled},
		{"cannot call", s.calledValue},
		{"cannot index", s.indexedTable},
		{"cannot slice", s.indexedTable},
		{"must not be negative", s.negativeIndex},
		{"cannot range over", s.rangedTable},
		{"for built-in", s.builtIn},
		{"is not used", s.unusedValue},
		{"non-boolean condition", s.condition},
		{"cannot convert", s.conversion},
		{"invalid operation", s.operands},
		{"truncated", s.operands},
	} {
		if strings.Contains(s.Message, kind.message) {
			kind.treat()
			break
		}
	}
	return s.diagnosis
}

// innermost returns the innermost node of some type at the error.
func innermost[N ast.Node](s *slip) (node N, ok bool) {
	for _, n := range s.path {
		if node, ok = n.(N); ok {
			break
		}
	}
	return node, ok
}

// operand returns the largest expression that starts at the error, or nil.
func (s *slip) operand() (operand ast.Expr) {
	for _, node := range s.path {
		e, isExpr := node.(ast.Expr)
		if _, isPair := node.(*ast.KeyValueExpr); !isExpr || isPair || s.start(node) != s.Problem.Offset {
			break
		}
		operand = e
	}
	return operand
}

func (s *slip) start(node ast.Node) int { return s.Cell.Offset(node.Pos()) }

func (s *slip) end(node ast.Node) int {
	_, end := s.Span(node)
	return end
}

// swap is the edit that replaces a node.
func (s *slip) swap(node ast.Node, text string) edit { return edit{s.start(node), s.end(node), text} }

// offer adds a fix.
func (s *slip) offer(reason string, edits ...edit) {
	s.fixes = append(s.fixes, fix{apply(s.Text, edits...), []string{reason}})
}

// replace adds the fix that replaces one node.
func (s *slip) replace(node ast.Node, text, reason string) { s.offer(reason, s.swap(node, text)) }

// receiver returns an expression's source, in brackets if a dot could not follow it otherwise.
func (s *slip) receiver(e ast.Expr) string {
	switch e.(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		return "(" + s.Source(e) + ")"
	}
	return s.Source(e)
}

// sources returns the source of each expression.
func (s *slip) sources(list []ast.Expr) (texts []string) {
	for _, e := range list {
		texts = append(texts, s.Source(e))
	}
	return texts
}

// callOf returns the call that calls an expression, or nil.
func (s *slip) callOf(function ast.Expr) *ast.CallExpr {
	if call, ok := s.Parent(function).(*ast.CallExpr); ok && call.Fun == function {
		return call
	}
	return nil
}

// spelling returns a type as a cell writes it, or "" if it is unknown.
func (s *slip) spelling(t types.Type) string {
	if t == nil {
		return ""
	}
	return s.Spell(types.Default(t))
}

// has reports whether an expression has one of some types.
func (s *slip) has(e ast.Expr, spellings ...string) bool {
	return slices.Contains(spellings, s.spelling(s.TypeOf(e)))
}

func (s *slip) isTable(e ast.Expr) bool { return s.has(e, "*Frame", "*Dataset") }

// libraryType returns one of the types that need no import, or a pointer to it for a name such as "*Frame".
func (s *slip) libraryType(name string) types.Type {
	if plain, isPointer := strings.CutPrefix(name, "*"); isPointer {
		return types.NewPointer(s.libraryType(plain))
	}
	return s.Lookup("", name).Type()
}

// isBasic reports whether a type is a basic one with some property.
func isBasic(t types.Type, property types.BasicInfo) bool {
	basic, ok := underlying[*types.Basic](t)
	return ok && basic.Info()&property != 0
}

// underlying returns a type's underlying type if that is a T. The type may be nil.
func underlying[T types.Type](t types.Type) (u T, ok bool) {
	if t != nil {
		u, ok = t.Underlying().(T)
	}
	return u, ok
}

func assignable(have, want types.Type) bool {
	return have != nil && want != nil && types.AssignableTo(have, want)
}

func namesOf(objects []types.Object) (names []string) {
	for _, object := range objects {
		names = append(names, object.Name())
	}
	return names
}

// alike returns the name that differs from another only in letter case and punctuation, or "".
func alike(name string, known []string) string {
	for _, k := range known {
		if cell.Fold(k) == cell.Fold(name) {
			return k
		}
	}
	return ""
}
