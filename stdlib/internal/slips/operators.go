package slips

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	aboutPowers = "math.Pow raises a number to a power."
	aboutFloat  = "Whole numbers (int) and other numbers (float64) do not mix. float64(n) converts one."
	aboutInt    = "A whole number is needed. int(x) drops the fraction."
)

// power treats a ** b and a ^ b, and reports whether the error is beside one.
// It works on the text, since Go gives the two signs another precedence.
func (s *slip) power() bool {
	var whole *ast.BinaryExpr
	for _, node := range s.path {
		if operation, ok := node.(*ast.BinaryExpr); ok {
			whole = operation
		} else if _, isExpr := node.(ast.Expr); !isExpr {
			break
		}
	}
	if whole == nil || strings.Contains(s.Message, "undefined") {
		return false
	}
	l := lex(s.Source(whole))
	for i := len(l.list) - 1; i > 0; i-- { // from the right, as a ** b ** c is read
		first := i + 1
		if l.is(i, "*") && l.is(i+1, "*") && l.touches(i+1) {
			first++
		} else if !l.is(i, "^") {
			continue
		}
		if !l.endsOperand(i - 1) {
			continue
		}
		start, end := l.operandStart(i-1), first
		if l.is(end, "-") {
			end++
		}
		for end = l.next(end); l.is(end, ".", "(", "[") || l.is(end-1, "."); {
			end = l.next(end)
		}
		call := "math.Pow(" + l.text(start, i) + ", " + l.text(first, end) + ")"
		s.replace(whole, apply(l.source, l.replace(start, end-1, call)), aboutPowers)
		return true
	}
	return false
}

// operands treats an operator whose operands do not suit it, or each other.
func (s *slip) operands() {
	if statement, ok := innermost[ast.Stmt](s); ok {
		if update, ok := statement.(*ast.AssignStmt); ok && update.Tok != token.ASSIGN && update.Tok != token.DEFINE {
			s.widen(update.Lhs[0], update.Rhs[0])
			s.toFloat(update.Rhs[0], update.Lhs[0])
			if isBasic(s.TypeOf(update.Lhs[0]), types.IsInteger) && s.isFraction(update.Rhs[0]) {
				const hint = "That variable holds only whole numbers. Start it with a decimal point, as in 0.0."
				s.hints = append(s.hints, hint)
			}
		}
	}
	for _, node := range s.path {
		switch e := node.(type) {
		case *ast.UnaryExpr:
			if e.Op == token.TILDE {
				s.replace(e, "!"+s.Source(e.X), aboutLogic)
			}
		case *ast.BinaryExpr:
			s.binary(e)
		}
		if s.fixes != nil || s.hints != nil {
			return
		}
	}
}

func (s *slip) binary(e *ast.BinaryExpr) {
	left, right := s.TypeOf(e.X), s.TypeOf(e.Y)
	_, leftIsList := underlying[*types.Slice](left)
	_, rightIsList := underlying[*types.Slice](right)
	inner, _ := e.X.(*ast.BinaryExpr)
	at := s.Cell.Offset(e.OpPos)
	switch {
	case e.Op == token.AND || e.Op == token.OR:
		s.offer(aboutLogic, edit{at, at, e.Op.String()})
	case leftIsList || rightIsList:
		s.hints = append(s.hints, arithmeticOnLists.String())
	case isComparison(e) && inner != nil && isComparison(inner): // 0 < x < 1
		s.offer("Each comparison stands alone, and && joins them.", edit{at, at, "&& " + s.Source(inner.Y) + " "})
	case e.Op == token.REM && isBasic(left, types.IsString):
		s.replace(e, "fmt.Sprintf("+s.Source(e.X)+", "+s.Source(e.Y)+")", "fmt.Sprintf puts values into text.")
	case e.Op == token.REM:
		s.replace(e, "math.Mod("+s.Source(e.X)+", "+s.Source(e.Y)+")", "% takes whole numbers, and math.Mod any.")
	default:
		for _, pair := range [][2]ast.Expr{{e.X, e.Y}, {e.Y, e.X}} {
			s.toFloat(pair[0], pair[1])
			s.toText(pair[0], pair[1], e.Op)
			if s.Signature(&ast.CallExpr{Fun: pair[0]}) != nil {
				s.replace(pair[0], s.Source(pair[0])+"()", aboutCalling)
			}
		}
	}
}

func isComparison(e *ast.BinaryExpr) bool {
	return slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, e.Op)
}

// isFraction reports whether an expression is a float64, or a constant that is written as one.
func (s *slip) isFraction(e ast.Expr) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Kind == token.FLOAT || isBasic(s.TypeOf(e), types.IsFloat)
}

// toFloat converts an operand that is a whole number, if the other is not.
func (s *slip) toFloat(e, other ast.Expr) {
	if isBasic(s.TypeOf(e), types.IsInteger) && s.isFraction(other) {
		s.replace(e, s.asFloat(e), aboutFloat)
	}
}

// asFloat converts a whole number. A quotient is converted before the division, as Python and R would have it.
func (s *slip) asFloat(e ast.Expr) string {
	if quotient, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && quotient.Op == token.QUO {
		return "(" + s.asFloat(quotient.X) + " / " + s.asFloat(quotient.Y) + ")"
	}
	if _, isLiteral := e.(*ast.BasicLit); isLiteral {
		return s.Source(e) + ".0"
	}
	return "float64(" + s.Source(ast.Unparen(e)) + ")"
}

// toText converts an operand that is added to text, or that is a letter in single quotes.
func (s *slip) toText(e, other ast.Expr, operator token.Token) {
	switch {
	case !isBasic(s.TypeOf(other), types.IsString) || isBasic(s.TypeOf(e), types.IsString):
	case isRune(s.Source(e)):
		s.replace(e, doubleQuoted(s.Source(e)), aboutQuotes)
	case operator == token.ADD:
		s.replace(e, "fmt.Sprint("+s.Source(e)+")", "+ joins only text to text. fmt.Sprint makes text of any value.")
	}
}

// widen treats a variable that the cell made as a whole number, and then gives a fraction.
func (s *slip) widen(target, value ast.Expr) {
	name, ok := target.(*ast.Ident)
	if !ok || !s.isFraction(value) {
		return
	}
	if first, ok := s.Definition(name).(*ast.BasicLit); ok && first.Kind == token.INT {
		s.replace(first, s.asFloat(first), "A variable that starts as "+first.Value+" holds only whole numbers.")
	}
}

// negativeIndex treats x[-1] as Python reads it.
func (s *slip) negativeIndex() {
	e, ok := s.operand().(*ast.UnaryExpr)
	if !ok {
		return
	}
	var list ast.Expr
	switch parent := s.Parent(e).(type) {
	case *ast.IndexExpr:
		list = parent.X
	case *ast.SliceExpr:
		list = parent.X
	default:
		return
	}
	s.replace(e, "len("+s.Source(list)+")"+s.Source(e), "An index counts from 0, and the last element is at len(x)-1.")
}

func (s *slip) fractionalIndex() {
	if e := s.operand(); e != nil && isBasic(s.TypeOf(e), types.IsFloat) {
		s.replace(e, "int("+s.Source(e)+")", aboutInt)
	}
}

// conversion treats a conversion between text and numbers, or else operands that do not convert.
func (s *slip) conversion() {
	e := s.operand()
	if e == nil {
		return
	}
	call, ok := s.Parent(e).(*ast.CallExpr)
	switch {
	case !ok || !s.Info.Types[call.Fun].IsType():
		s.operands()
	case s.Source(call.Fun) == "string":
		s.replace(call.Fun, "fmt.Sprint", "fmt.Sprint makes text of any value.")
	case isBasic(s.TypeOf(e), types.IsString) && isBasic(s.TypeOf(call.Fun), types.IsNumeric):
		const example = `x, err := strconv.ParseFloat("0.5", 64)`
		s.hints = append(s.hints, withExample("strconv reads a number from text:", example))
	case s.Manual.IsOptions(s.Source(call.Fun)):
		s.foreignCall(call, s.Source(call.Fun), call.Args) // ROC(s), for roc(s)
		if s.fixes != nil {
			return
		}
		s.notes = append(s.notes, aboutOptions, s.optionList(s.TypeOf(call.Fun)))
	}
}
