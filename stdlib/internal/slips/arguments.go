package slips

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

const aboutCalling = "A method is called with round brackets, and a field has none."

// uncalled treats a method that is named but not called.
func (s *slip) uncalled() {
	if method, ok := s.operand().(*ast.SelectorExpr); ok {
		s.call(method)
	} else if method, ok := innermost[*ast.SelectorExpr](s); ok {
		s.call(method)
	}
}

func (s *slip) call(method ast.Expr) {
	if s.Signature(&ast.CallExpr{Fun: method}) != nil {
		s.replace(method, s.Source(method)+"()", aboutCalling)
	}
}

// calledValue treats a call of something that is no function.
func (s *slip) calledValue() {
	for _, node := range s.path {
		call, ok := node.(*ast.CallExpr)
		if !ok || s.Signature(call) != nil {
			continue
		}
		if len(call.Args) == 0 {
			s.replace(call, s.Source(call.Fun), aboutCalling)
		} else if _, isName := call.Fun.(*ast.Ident); isName { // c(1, 2), beside a variable c
			s.foreignCall(call, s.Source(call.Fun), call.Args)
		}
		return
	}
}

// builtIn treats len, min and max of something that they do not take.
func (s *slip) builtIn() {
	e := s.operand()
	call, ok := s.Parent(e).(*ast.CallExpr)
	switch {
	case !ok:
	case s.Source(call.Fun) == "len" && s.Member(s.TypeOf(e), "Len") != nil:
		s.replace(call, s.receiver(e)+".Len()", "Len counts the rows.")
	case s.Source(call.Fun) == "max" || s.Source(call.Fun) == "min":
		s.foreignCall(call, s.Source(call.Fun), call.Args)
	default:
		s.uncalled()
	}
}

// usualValues are given to parameters that a call leaves out.
var usualValues = map[string]string{"Head n": "5", "Split seed": "1", "simulate seed": "1", "Bootstrap seed": "1"}

// argumentCount treats a call with too many or too few arguments.
func (s *slip) argumentCount() {
	_, name, _ := strings.Cut(s.Message, "in call to ")
	name, _, _ = strings.Cut(name, "\n")
	name = name[strings.LastIndexByte(name, '.')+1:]
	for _, node := range s.path {
		call, ok := node.(*ast.CallExpr)
		if !ok || !strings.HasSuffix(s.Source(call.Fun), name) {
			continue
		}
		doc := s.Callee(call)
		if parameters := cell.Parameters(doc); len(call.Args) < len(parameters) {
			parameter := parameters[len(call.Args)]
			if value := usualValues[name+" "+parameter]; value != "" {
				arguments := strings.Join(append(s.sources(call.Args), value), ", ")
				s.replace(call, s.Source(call.Fun)+"("+arguments+")", fmt.Sprintf("%s needs its %s.", name, parameter))
			}
		}
		if _, isVerb := call.Fun.(*ast.Ident); isVerb {
			s.translate(call, name, call.Args)
		}
		if doc.Name != "" {
			s.hints = []string{usage(doc)}
		}
		return
	}
}

// wrongType treats a value that its place does not take.
func (s *slip) wrongType() {
	e := s.operand()
	if e == nil {
		return
	}
	if operation, ok := e.(*ast.UnaryExpr); ok && operation.Op == token.TILDE || s.TypeOf(e) == nil {
		s.operands()
		return
	}
	slot := s.SlotOf(e)
	if statement, target, value := s.assignment(); value == e {
		s.widen(target, value)
		widens := isBasic(slot.Type, types.IsFloat) && isBasic(s.TypeOf(e), types.IsInteger)
		if assignment, ok := statement.(*ast.AssignStmt); ok && s.Parent(statement) == nil && !s.Declares(assignment) {
			if name, ok := target.(*ast.Ident); ok && s.Definition(name) == nil && !widens {
				s.setSign(assignment, ":=")
				s.fixes[len(s.fixes)-1].reasons = []string{"= keeps a variable's type, and := makes the variable anew."}
				return
			}
		}
	}
	isSwapped := false
	if call, ok := s.Parent(e).(*ast.CallExpr); ok {
		if s.Source(call.Fun) == "append" && len(call.Args) > 0 {
			if list, ok := underlying[*types.Slice](s.TypeOf(call.Args[0])); ok {
				slot.Type = list.Elem()
			}
		}
		isSwapped = s.swappedArguments(call, e)
		if _, isVerb := call.Fun.(*ast.Ident); isVerb && len(call.Args) > 1 && s.Callee(call).Name == "roc" {
			s.translate(call, "roc", call.Args)
			s.hints = nil
		}
	}
	if slot.Type == nil || isSwapped {
		return
	}
	s.asFunction(e)
	s.asBasic(e, slot)
	s.asCollection(e, slot)
	s.asResult(e, slot)
}

// swappedArguments treats two arguments that each suit the other's place, and reports whether there are such.
func (s *slip) swappedArguments(call *ast.CallExpr, e ast.Expr) bool {
	for _, other := range call.Args {
		fitsThere := assignable(s.TypeOf(e), s.SlotOf(other).Type)
		if other != e && fitsThere && assignable(s.TypeOf(other), s.SlotOf(e).Type) {
			reason := "The arguments go in another order."
			s.offer(reason, s.swap(e, s.Source(other)), s.swap(other, s.Source(e)))
			return true
		}
	}
	return false
}

// asFunction treats a value where a function belongs, and the reverse.
func (s *slip) asFunction(e ast.Expr) {
	want := s.wantedSignature(e)
	if want == nil {
		if have, ok := underlying[*types.Signature](s.TypeOf(e)); ok && required(have) == 0 {
			s.call(e)
		}
		return
	}
	head, parameters := s.head(want, nil)
	reason := fmt.Sprintf("This takes a %s.", head)
	_, isFunction := underlying[*types.Signature](s.TypeOf(e))
	call, isCall := e.(*ast.CallExpr)
	switch _, isLiteral := e.(*ast.FuncLit); {
	case isLiteral:
		s.functionSignature()
	case isFunction:
		s.replace(e, fmt.Sprintf("%s { return %s(%s) }", head, s.Source(e), strings.Join(parameters, ", ")), reason)
	case isCall && len(call.Args) > 0 && len(parameters) == 1: // trainLDA(data), for a trainer
		arguments := append(parameters, s.sources(call.Args[1:])...)
		value := s.Source(call.Fun) + "(" + strings.Join(arguments, ", ") + ")"
		s.replace(e, head+" { return "+value+" }", reason)
	}
	if call, ok := s.Parent(e).(*ast.CallExpr); ok && s.Callee(call).Name != "" {
		s.hints = append(s.hints, reason+" "+usage(s.Callee(call)))
	}
}

// required counts the parameters that a call must give.
func required(signature *types.Signature) int {
	if signature.Variadic() {
		return signature.Params().Len() - 1
	}
	return signature.Params().Len()
}

// asBasic treats one kind of number or text where another belongs.
func (s *slip) asBasic(e ast.Expr, slot cell.Slot) {
	have, source := s.TypeOf(e), s.Source(e)
	text, isText := s.TextOf(e)
	_, notNumber := strconv.ParseFloat(text, 64)
	switch want := slot.Type; {
	case isBasic(want, types.IsFloat) && isBasic(have, types.IsInteger):
		s.replace(e, s.asFloat(e), aboutFloat)
	case isBasic(want, types.IsInteger) && isBasic(have, types.IsFloat) && s.Info.Types[e].Value == nil:
		if _, _, value := s.assignment(); value != e { // a variable should not lose a fraction unasked
			s.replace(e, "int("+source+")", aboutInt)
		}
	case isBasic(want, types.IsInteger) && s.isFraction(e):
		s.hints = append(s.hints, "This takes a whole number.")
	case isBasic(want, types.IsBoolean) && (source == "0" || source == "1"):
		s.replace(e, strconv.FormatBool(source == "1"), "This takes true or false.")
	case isBasic(want, types.IsNumeric) && isText && notNumber == nil:
		s.replace(e, text, "A number has no quotes.")
	case isBasic(want, types.IsBoolean) && isText:
		s.replace(e, strings.ToLower(text), "true and false have no quotes.")
	case isBasic(want, types.IsString) && isRune(source):
		s.replace(e, doubleQuoted(source), aboutQuotes)
	case isBasic(want, types.IsString) && cell.NamesColumn(slot):
		if _, name, ok := s.columnOf(e); ok {
			s.replace(e, strconv.Quote(name), "This takes the name of a column.")
		}
		s.hints = append(s.hints, "This takes the name of a column, in double quotes.")
	case isBasic(want, types.IsString) && slot.Doc.Name != "" && s.Info.Types[e].Value != nil:
		s.replace(e, strconv.Quote(source), "This takes text, which stands in double quotes.")
	case isBasic(want, types.IsString) && slot.Doc.Name != "" && isBasic(have, types.IsNumeric):
		s.replace(e, "fmt.Sprint("+source+")", "fmt.Sprint makes text of any value.")
	}
	if values := s.Manual.Values(slot.Doc, slot.Name); values != nil {
		s.notes = append(s.notes, fmt.Sprintf("%s takes %s.", slot.Name, strings.Trim(fmt.Sprintf("%q", values), "[]")))
	}
}

// asCollection treats one value where a list or options belong, and a list or options of another type.
func (s *slip) asCollection(e ast.Expr, slot cell.Slot) {
	have, want := s.TypeOf(e), s.spelling(slot.Type)
	haveList, isList := underlying[*types.Slice](have)
	wantList, takesList := underlying[*types.Slice](slot.Type)
	literal, isLiteral := e.(*ast.CompositeLit)
	takesOptions := s.Manual.IsOptions(want)
	switch address, isAddress := e.(*ast.UnaryExpr); {
	case slot.Variadic && isList && assignable(haveList.Elem(), slot.Type):
		s.replace(e, s.Source(e)+"...", "Three dots pass a list as separate arguments.")
	case takesList && assignable(have, wantList.Elem()):
		s.replace(e, want+"{"+s.Source(e)+"}", "This takes a list, even of one. "+aboutLists)
	case isAddress && address.Op == token.AND:
		s.replace(e, s.Source(address.X), "")
	case isLiteral && (takesList && isList || takesOptions && !isList):
		s.replace(literal.Type, want, fmt.Sprintf("This takes a %s.", want))
	case takesOptions:
		s.notes = append(s.notes, aboutOptions, s.optionList(slot.Type))
		if first := s.Fields(slot.Type)[0]; assignable(have, first.Type()) {
			s.replace(e, fmt.Sprintf("%s{%s: %s}", want, first.Name(), s.Source(e)), "")
		}
	case takesList && isList:
		s.hints = append(s.hints, fmt.Sprintf("This takes a %s. Make one in a loop, with append.", want))
	}
}
