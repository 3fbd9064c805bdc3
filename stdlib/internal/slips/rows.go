package slips

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// rowFunction treats an expression of whole columns in With or Filter, and reports whether the error is in one.
func (s *slip) rowFunction() bool {
	for _, node := range s.path {
		e, isExpr := node.(ast.Expr)
		if _, isFunction := node.(*ast.FuncLit); !isExpr || isFunction {
			return false
		}
		doc := s.SlotOf(e).Doc.Name
		if _, isCondition := e.(*ast.BinaryExpr); isCondition && strings.HasSuffix(doc, ".Where") {
			if call, ok := s.Parent(e).(*ast.CallExpr); ok && len(call.Args) == 1 {
				const reason = "Where takes a column and its values, and Filter a condition."
				s.replace(call.Fun.(*ast.SelectorExpr).Sel, "Filter", reason)
				return true
			}
		}
		if s.wantedSignature(e) == nil || doc != "Frame.With" && !strings.HasSuffix(doc, ".Filter") {
			continue
		}
		method, ok := s.Parent(e).(*ast.CallExpr)
		if !ok {
			return false
		}
		if query, isText := s.TextOf(e); isText && doc != "Frame.With" { // as in pandas's query
			s.replace(e, query, "")
			return true
		}
		body, reads := s.rowBody(e, method.Fun.(*ast.SelectorExpr).X)
		if reads {
			head, _ := s.head(s.wantedSignature(e), []string{"r"})
			s.replace(e, head+" { "+body+" }", "With and Filter take a function of one row.")
		}
		return reads
	}
	return false
}

// rowBody writes the statements that compute an expression for one row, and reports whether they read a column.
func (s *slip) rowBody(e, table ast.Expr) (body string, reads bool) {
	if call, ok := e.(*ast.CallExpr); ok {
		method, isMethod := call.Fun.(*ast.SelectorExpr)
		switch {
		case len(call.Args) == 3 && slices.Contains([]string{"ifelse", "if_else", "np.where"}, s.Source(call.Fun)):
			condition, reads := s.perRow(call.Args[0], table)
			then, _ := s.rowBody(call.Args[1], table)
			otherwise, _ := s.rowBody(call.Args[2], table)
			return "if " + condition + " { " + then + " }; " + otherwise, reads
		case isMethod && method.Sel.Name == "astype" && strings.Join(s.sources(call.Args), "") == "int":
			if test, ok := method.X.(*ast.ParenExpr); ok { // it compiles only if this is a condition
				condition, reads := s.perRow(test.X, table)
				return "if " + condition + " { return 1 }; return 0", reads
			}
		}
	}
	value, reads := s.perRow(e, table)
	return "return " + value, reads
}

// perRow rewrites an expression of a table's columns for one row r, and reports whether it reads any.
func (s *slip) perRow(e, table ast.Expr) (text string, reads bool) {
	var edits []edit
	ast.Inspect(e, func(node ast.Node) bool {
		part, _ := node.(ast.Expr)
		if operation, ok := node.(*ast.BinaryExpr); ok && (operation.Op == token.AND || operation.Op == token.OR) {
			at := s.Cell.Offset(operation.OpPos)
			edits = append(edits, edit{at, at, operation.Op.String()})
		}
		if test, ok := node.(*ast.CallExpr); ok {
			if name, negation, ok := s.missingTest(test, table); ok {
				edits, reads = append(edits, s.swap(test, fmt.Sprintf("%sr.Missing(%q)", negation, name))), true
				return false
			}
		}
		if ident, ok := node.(*ast.Ident); ok && s.Source(ident) == "r" && s.TypeOf(ident) == nil {
			reads = true // r.Float("age"), without its function
		}
		name, ok := s.columnIn(part, table)
		if ok {
			method := readerOf(s.kindOf(table, name))
			edits, reads = append(edits, s.swap(part, "r."+method+"("+strconv.Quote(name)+")")), true
		}
		return !ok
	})
	edited := apply(s.Text, edits...)
	return edited[s.start(e) : len(edited)-len(s.Text)+s.end(e)], reads
}

// columnIn recognises a column of one table, also by its bare name as in dplyr.
func (s *slip) columnIn(e, table ast.Expr) (name string, ok bool) {
	if ident, isIdent := e.(*ast.Ident); isIdent {
		selector, _ := s.Parent(e).(*ast.SelectorExpr)
		found, known := s.Column(table, s.Source(ident))
		return found.Name, known && s.TypeOf(e) == nil && s.callOf(e) == nil && (selector == nil || selector.X == e)
	}
	if e == nil {
		return "", false
	}
	// "age" > 50 can mean only the column.
	if comparison, ok := s.Parent(e).(*ast.BinaryExpr); ok && comparison.X == e {
		text, isText := s.TextOf(e)
		compares := comparison.Op.Precedence() == token.EQL.Precedence()
		if found, known := s.Column(table, text); isText && known && compares {
			return found.Name, true
		}
	}
	owner, name, ok := s.columnOf(e)
	return name, ok && strings.HasPrefix(s.Source(table)+".", s.Source(owner)+".")
}

// missingTest recognises is.na(column) and column.isna(), and the opposite of the second.
func (s *slip) missingTest(call *ast.CallExpr, table ast.Expr) (name, negation string, ok bool) {
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	switch {
	case s.Source(call.Fun) == "is.na" && len(call.Args) == 1:
		name, ok = s.columnIn(call.Args[0], table)
	case isMethod && slices.Contains([]string{"isna", "isnull", "notna", "notnull"}, method.Sel.Name):
		name, ok = s.columnIn(method.X, table)
		if strings.HasPrefix(method.Sel.Name, "not") {
			negation = "!"
		}
	}
	return name, negation, ok
}

// rowValue treats r.age and r["age"] for a Row, and reports whether the error is at one.
func (s *slip) rowValue() bool {
	const reason = "Float, Text and Bool read a row's value."
	operation, inOperation := innermost[*ast.BinaryExpr](s)
	candidates := slices.Clone(s.path)
	if inOperation {
		candidates = append(candidates, operation.X, operation.Y)
	}
	for _, node := range candidates {
		var row ast.Expr
		name := ""
		switch e := node.(type) {
		case *ast.SelectorExpr:
			if s.callOf(e) == nil && s.TypeOf(e) == nil {
				row, name = e.X, e.Sel.Name
			}
		case *ast.IndexExpr:
			if strings.Contains(s.Message, s.Source(e)) {
				row = e.X
				name, _ = s.TextOf(e.Index)
			}
		}
		if name == "" || !s.has(row, "Row") {
			continue
		}
		kind := column.NumberKind
		for _, c := range s.Around(row) {
			if cell.Fold(c.Name) == cell.Fold(name) {
				name, kind = c.Name, c.Kind
			}
		}
		s.replace(node, s.Source(row)+"."+readerOf(kind)+"("+strconv.Quote(name)+")", reason)
		return true
	}
	return false
}

// readerOf returns the method of Row that reads a kind of column.
func readerOf(kind column.Kind) string {
	switch kind {
	case column.TextKind:
		return "Text"
	case column.BoolKind:
		return "Bool"
	}
	return "Float"
}
