package slips

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
)

// Review warns of the few slips that compile, and so give a wrong number without any error. It returns
// "" for almost every cell, after one pass over the syntax that the checker has already made.
func Review(d *dsl.Draft) string {
	var warnings []string
	d.Walk(func(node ast.Node, stack []ast.Node) {
		warning := ""
		switch e := node.(type) {
		case *ast.BinaryExpr:
			warning = reviewOperation(d, e, stack)
		case *ast.CallExpr:
			warning = reviewCall(d, e)
		}
		if warning != "" {
			line := 1 + strings.Count(d.Text[:d.Offset(node.Pos())], "\n")
			warnings = append(warnings, fmt.Sprintf("Warning, line %d: %s", line, warning))
		}
	})
	const mostWarnings = 3
	return strings.Join(warnings[:min(len(warnings), mostWarnings)], "\n")
}

func sourceOf(d *dsl.Draft, node ast.Node) string {
	start, end := d.Span(node)
	return d.Text[start:end]
}

// isLiteral reports whether an expression is written as one of some numbers.
func isLiteral(e ast.Expr, numbers ...string) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && slices.Contains(numbers, literal.Value)
}

func reviewOperation(d *dsl.Draft, e *ast.BinaryExpr, stack []ast.Node) string {
	switch {
	case e.Op == token.XOR && (isLiteral(e.X, "2", "10") || isLiteral(e.Y, "2", "3")) && isPlainInt(d, e):
		return "^ is exclusive or, not a power. " + aboutPowers
	case e.Op == token.QUO && isWhole(d, e.X) && isWhole(d, e.Y) && meansFraction(d, e, stack):
		left, right := sourceOf(d, ast.Unparen(e.X)), sourceOf(d, ast.Unparen(e.Y))
		return fmt.Sprintf("%s divides whole numbers, and drops the fraction. Write float64(%s) / float64(%s).",
			sourceOf(d, e), left, right)
	}
	return ""
}

// isPlainInt leaves out the sized and unsigned types, which code that works on bits uses on purpose.
func isPlainInt(d *dsl.Draft, e ast.Expr) bool {
	basic, ok := d.Info.TypeOf(e).(*types.Basic)
	return !ok || basic.Info()&types.IsInteger == 0 || basic.Kind() == types.Int || basic.Kind() == types.UntypedInt
}

func isWhole(d *dsl.Draft, e ast.Expr) bool {
	if literal, ok := e.(*ast.BasicLit); ok && d.Info.Types[e].Value != nil {
		return literal.Kind == token.INT && d.Info.Types[e].Value.Kind() == constant.Int
	}
	_, isPlain := d.Info.TypeOf(e).(*types.Basic) // not a time.Duration
	return isPlain && isBasic(d.Info.TypeOf(e), types.IsInteger)
}

// meansFraction reports whether a division of whole numbers can hardly be meant as one: its value is
// the constant 0, it is a part over a sum that holds the part, or its value is shown or made a float64.
func meansFraction(d *dsl.Draft, e *ast.BinaryExpr, stack []ast.Node) bool {
	dividend, divisor := d.Info.Types[e.X].Value, d.Info.Types[e.Y].Value
	if dividend != nil && divisor != nil {
		if constant.Sign(constant.BinaryOp(dividend, token.REM, divisor)) == 0 {
			return false
		}
		if constant.Sign(d.Info.Types[e].Value) == 0 || isBasic(d.Info.TypeOf(e), types.IsFloat) {
			return true
		}
	}
	if sum, ok := ast.Unparen(e.Y).(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		if part := sourceOf(d, e.X); part == sourceOf(d, sum.X) || part == sourceOf(d, sum.Y) {
			return true
		}
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ExprStmt:
		return true
	case *ast.CallExpr: // float64(i/2) is a usual way to lay out a grid, so a constant divisor is let be
		return sourceOf(d, parent.Fun) == "float64" && divisor == nil
	}
	return false
}

func reviewCall(d *dsl.Draft, call *ast.CallExpr) string {
	if better := forPrint(d, call); better != "" {
		return "print is Go's tool for debugging, and adds no spaces or new line. Write " + better + " in its place."
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !slices.Contains([]string{"Where", "Except", "With"}, method.Sel.Name) {
		return ""
	}
	for _, argument := range call.Args {
		if letter, ok := argument.(*ast.BasicLit); ok && letter.Kind == token.CHAR {
			return letter.Value + " is the number of a character. As text, write " + doubleQuoted(letter.Value) + "."
		}
	}
	return ""
}

// forPrint returns what to call in place of Go's built-in print, or "" for any other call.
// Whoever pastes a whole Go program knows what print does.
func forPrint(d *dsl.Draft, call *ast.CallExpr) string {
	function, ok := call.Fun.(*ast.Ident)
	switch {
	case !ok || d.Info.Uses[function] != types.Universe.Lookup("print") || strings.Contains(d.Text, "package main"):
		return ""
	case len(call.Args) == 1:
		return "show"
	}
	return "fmt.Println"
}

// withoutPrint replaces each call of the built-in print, in a cell that compiles.
func withoutPrint(d *dsl.Draft) string {
	var edits []edit
	d.Walk(func(node ast.Node, _ []ast.Node) {
		if call, ok := node.(*ast.CallExpr); ok && forPrint(d, call) != "" {
			start, end := d.Span(call.Fun)
			edits = append(edits, edit{start, end, forPrint(d, call)})
		}
	})
	return apply(d.Text, edits...)
}
