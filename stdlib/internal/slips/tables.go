package slips

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// columnOf recognises t.age, t["age"] and t.Column("age"), and returns the table and the column's name.
func (s *slip) columnOf(e ast.Expr) (table ast.Expr, name string, ok bool) {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		table, name = e.X, e.Sel.Name
		ok = s.callOf(e) == nil
	case *ast.IndexExpr:
		table = e.X
		name, ok = s.TextOf(e.Index)
	case *ast.CallExpr:
		if method, isMethod := e.Fun.(*ast.SelectorExpr); isMethod && len(e.Args) == 1 {
			table = method.X
			name, ok = s.TextOf(e.Args[0])
			ok = ok && (method.Sel.Name == "Column" || method.Sel.Name == "Text")
		}
	}
	if !ok || !s.isTable(table) {
		return nil, "", false
	}
	if found, known := s.Column(table, name); known {
		name = found.Name
	}
	return table, name, true
}

func (s *slip) kindOf(table ast.Expr, name string) column.Kind {
	found, _ := s.Column(table, name)
	return found.Kind
}

// readColumn corrects t.age and t["age"].
func (s *slip) readColumn(e ast.Expr) {
	table, name, _ := s.columnOf(e)
	if _, known := s.Column(table, name); !known && s.Columns(table) != nil {
		var names []string
		for _, c := range s.Columns(table) {
			names = append(names, c.Name)
		}
		s.hints = append(s.hints, "Column and Text read a column: "+suggest.Unknown("column", name, names).Error())
		return
	}
	method := "Column"
	if s.kindOf(table, name) == column.TextKind {
		method = "Text"
	}
	if s.spelling(s.SlotOf(e).Type) == "Scores" {
		method = "Scores"
	}
	reason := "Column reads a column of numbers, and Text reads any column as text."
	if method == "Scores" {
		reason = "Scores takes a column of a dataset as its scores."
	}
	s.replace(e, fmt.Sprintf("%s.%s(%q)", s.receiver(table), method, name), reason)
}

// indexedTable treats square brackets after a table.
func (s *slip) indexedTable() {
	for _, node := range s.path {
		switch e := node.(type) {
		case *ast.SliceExpr:
			if s.isTable(e.X) && e.Low == nil && e.High != nil {
				s.replace(e, s.Source(e.X)+".Head("+s.Source(e.High)+")", "Head returns the first rows.")
			}
		case *ast.IndexExpr:
			if s.TypeOf(e.X) != nil {
				s.index(e)
				return
			}
		}
	}
}

func (s *slip) index(e *ast.IndexExpr) {
	table, index := s.Source(e.X), s.Source(e.Index)
	name, isName := s.TextOf(e.Index)
	_, isList := e.Index.(*ast.CompositeLit)
	isList = isList || strings.HasPrefix(index, "c(") || s.has(e.Index, "[]string")
	summary, isSelected := s.Parent(e).(*ast.SelectorExpr)
	switch {
	case s.has(e.X, "*Groups") && isSelected && s.callOf(summary) != nil: // groups["age"].mean()
		s.replace(s.callOf(summary), table+"."+summary.Sel.Name+"("+index+")", "")
	case isName && alike(name, namesOf(s.Fields(s.TypeOf(e.X)))) != "":
		s.replace(e, table+"."+alike(name, namesOf(s.Fields(s.TypeOf(e.X)))), "A field follows a dot.")
	case !s.isTable(e.X):
		if s.Signature(&ast.CallExpr{Fun: e.X}) != nil {
			s.replace(e, table+"("+index+")", "Arguments stand in round brackets.")
		}
	case isName:
		s.readColumn(e)
	case s.has(e.Index, "string"):
		s.replace(e, table+".Column("+index+")", "Column reads a column of numbers.")
	case isList:
		s.replace(e, table+".Select("+index+")", "Select chooses columns.")
	case s.has(e.Index, "int"):
		s.hints = append(s.hints, "Row(i) returns a table's row, counting from 0, and Column(name) its column.")
	default:
		s.replace(e, table+".Filter("+index+")", "Filter chooses rows.")
	}
}

// newColumn treats an assignment to a column, and reports whether the error is in one.
func (s *slip) newColumn() bool {
	statement, target, value := s.assignment()
	if statement == nil || s.Problem.Offset >= s.end(target) {
		return false
	}
	table, name, ok := s.columnOf(target)
	if !ok || !s.has(table, "*Frame") {
		return false
	}
	text := fmt.Sprintf("%[1]s = %[1]s.With(%[2]q, %[3]s)", s.Source(table), name, s.Source(value))
	s.replace(statement, text, "A table never changes. With returns a new one that has the column.")
	return true
}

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
				s.replace(call.Fun.(*ast.SelectorExpr).Sel, "Filter", "Where takes a column and its values, and Filter a condition.")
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
		if found, known := s.Column(table, text); isText && known && comparison.Op.Precedence() == token.EQL.Precedence() {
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

// verbOfColumns treats R's roc(t$truth, t$score) and summary(t$age), whose names are verbs of ours too.
// It reports whether the error is in such a call.
func (s *slip) verbOfColumns() bool {
	for _, node := range s.path {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		verb := s.Callee(call).Name
		if columns, ok := map[string]int{"roc": 2, "summary": 1}[verb]; ok && len(call.Args) >= columns {
			if _, _, isColumn := s.columnOf(call.Args[columns-1]); isColumn {
				s.translate(call, verb, call.Args)
				if last, ok := call.Args[len(call.Args)-1].(*ast.CompositeLit); ok && last.Type != nil && s.Source(last.Type) == someOptions {
					s.namedValues(last)
				}
				return true
			}
		}
	}
	return false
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

// rangedTable treats a loop over a table, or over a number that is not whole.
func (s *slip) rangedTable() {
	switch e := s.operand(); {
	case e == nil:
	case s.isTable(e):
		s.hints = append(s.hints, "Range over Names() for the columns, or over Len() for the numbers of the rows.")
	case isBasic(s.TypeOf(e), types.IsFloat):
		s.replace(e, "int("+s.Source(e)+")", aboutInt)
	default:
		s.uncalled()
	}
}
