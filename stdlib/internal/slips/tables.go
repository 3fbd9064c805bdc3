package slips

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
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
				last, ok := call.Args[len(call.Args)-1].(*ast.CompositeLit)
				if ok && last.Type != nil && s.Source(last.Type) == someOptions {
					s.namedValues(last)
				}
				return true
			}
		}
	}
	return false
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
