package slips

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const aboutDeclaring = ":= makes a variable, and = changes one that exists."

// assignment returns the statement at the error if it gives one target one value, with = or with R's arrow.
func (s *slip) assignment() (statement ast.Stmt, target, value ast.Expr) {
	statement, _ = innermost[ast.Stmt](s)
	switch statement := statement.(type) {
	case *ast.SendStmt:
		return statement, statement.Chan, statement.Value
	case *ast.AssignStmt:
		if len(statement.Lhs) == 1 && statement.Tok == token.ASSIGN {
			return statement, statement.Lhs[0], statement.Rhs[0]
		}
	}
	return nil, nil, nil
}

// arrow treats x <- value, and reports whether the error is in the target or the arrow of one.
func (s *slip) arrow() bool {
	send, ok := innermost[*ast.SendStmt](s)
	if !ok || s.Problem.Offset >= s.start(send.Value) {
		return false
	}
	if _, isChannel := underlying[*types.Chan](s.TypeOf(send.Chan)); isChannel {
		return false
	}
	s.offer(aboutDeclaring, edit{s.end(send.Chan), s.start(send.Value), " = "})
	return true
}

// dottedName treats R's my.data <- value, and reports whether the error is in such a target.
func (s *slip) dottedName() bool {
	_, target, _ := s.assignment()
	name, ok := target.(*ast.SelectorExpr)
	if !ok || s.Problem.Offset >= s.end(name) || s.TypeOf(name.X) != nil || !token.IsIdentifier(s.Source(name.X)) {
		return false
	}
	var edits []edit
	for _, node := range s.Nodes() {
		if _, ok := node.(*ast.SelectorExpr); ok && s.Source(node) == s.Source(name) {
			edits = append(edits, s.swap(node, s.Source(name.X)+capitalised(name.Sel.Name)))
		}
	}
	_, isArrow := s.Parent(name).(*ast.SendStmt)
	if isArrow {
		s.offer("A name has no dot.", edits...)
	}
	return isArrow
}

// takenName treats scores = value, where the name is that of a verb, a built-in or a package.
// It reports whether the error is at such a target.
func (s *slip) takenName() bool {
	name, ok := s.path[0].(*ast.Ident)
	if !ok {
		return false
	}
	switch s.Info.Uses[name].(type) {
	case *types.Func, *types.Builtin, *types.PkgName:
		return s.firstAssignment(name)
	}
	return false
}

// firstAssignment treats = for a name that is new, and reports whether the name is the target of one.
func (s *slip) firstAssignment(name *ast.Ident) bool {
	statement, ok := s.Parent(name).(*ast.AssignStmt)
	if !ok || statement.Tok != token.ASSIGN || !slices.Contains(statement.Lhs, ast.Expr(name)) {
		return false
	}
	// In Python and R, a variable outlives the block that makes it.
	if block := s.Parent(statement); block != nil && s.outlives(name, block) {
		outermost := s.outermostBlock(statement)
		if t := s.spelling(s.TypeOf(statement.Rhs[0])); t != "" && outermost != nil && len(statement.Lhs) == 1 {
			line := strings.LastIndexByte(s.Text[:s.start(outermost)], '\n') + 1
			declaration := s.Text[line:s.start(outermost)] + "var " + s.Source(name) + " " + t + "\n"
			const reason = "A variable that is made in a block ends with it, so var makes it before."
			s.offer(reason, edit{line, line, declaration})
			return true
		}
	}
	s.setSign(statement, ":=")
	return true
}

// outlives reports whether a name that a block assigns is used after the block, or not in it.
func (s *slip) outlives(name *ast.Ident, block ast.Node) bool {
	inside, after := false, false
	for _, node := range s.Nodes() {
		if use, ok := node.(*ast.Ident); ok && s.start(use) > s.start(name) && s.Source(use) == s.Source(name) {
			inside = inside || s.start(use) < s.end(block)
			after = after || s.start(use) >= s.end(block)
		}
	}
	return after || !inside
}

// outermostBlock returns the outermost if or loop that holds a statement within its function, or nil.
func (s *slip) outermostBlock(statement ast.Node) (outermost ast.Node) {
	for node := s.Parent(statement); node != nil; node = s.Parent(node) {
		switch node.(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return outermost
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt:
			outermost = node
		}
	}
	return outermost
}

// setSign offers an assignment with another sign.
func (s *slip) setSign(statement *ast.AssignStmt, sign string) {
	at, old := s.Cell.Offset(statement.TokPos), "="
	if s.Declares(statement) {
		old = ":="
	}
	s.offer(aboutDeclaring, edit{at, at + len(old), sign})
}

func (s *slip) declaredTwice() {
	if statement, ok := innermost[*ast.AssignStmt](s); ok {
		s.setSign(statement, "=")
	}
}

// resultCount treats an assignment with too many or too few variables for a call's results.
func (s *slip) resultCount() {
	statement, ok := innermost[*ast.AssignStmt](s)
	if !ok || len(statement.Rhs) != 1 {
		return
	}
	call, ok := statement.Rhs[0].(*ast.CallExpr)
	if !ok || s.Signature(call) == nil {
		return
	}
	targets := statement.Lhs
	switch last, results := targets[len(targets)-1], s.Signature(call).Results().Len(); {
	case results > len(targets):
		blanks := strings.Repeat(", _", results-len(targets))
		s.replace(last, s.Source(last)+blanks, "Each result needs a variable, or _.")
	case results == len(targets)-1 && results > 0 && (s.Source(last) == "err" || s.Source(last) == "_"):
		const reason = "A verb returns no error. If it fails, the cell stops."
		s.offer(reason, edit{s.end(targets[results-1]), s.end(last), ""})
	}
	if doc := s.Callee(call); doc.Name != "" {
		s.hints = append(s.hints, usage(doc))
	}
}

// unusedValue treats a value that stands alone before the end of the cell.
func (s *slip) unusedValue() {
	statement, ok := innermost[*ast.ExprStmt](s)
	if !ok {
		return
	}
	if _, body := s.Function(statement); body != nil && body.List[len(body.List)-1] == statement {
		s.missingReturn()
	}
	if call, ok := statement.X.(*ast.CallExpr); ok && s.Source(call.Fun) == "append" && len(call.Args) > 0 {
		s.replace(statement, s.Source(call.Args[0])+" = "+s.Source(call), "append returns the longer list.")
		return
	}
	s.replace(statement, "show("+s.Source(statement)+")", "Only a cell's last value is shown. show displays any other.")
}

// condition treats a condition that is not true or false.
func (s *slip) condition() {
	const reason = "A condition must be true or false."
	e := s.operand()
	if e == nil {
		return
	}
	_, isList := underlying[*types.Slice](s.TypeOf(e))
	switch t := s.TypeOf(e); {
	case isBasic(t, types.IsNumeric):
		s.replace(e, s.Source(e)+" != 0", reason)
	case isBasic(t, types.IsString):
		s.replace(e, s.Source(e)+` != ""`, reason)
	case isList:
		s.replace(e, "len("+s.Source(e)+") > 0", reason)
	default:
		s.uncalled()
	}
}
