package slips

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// constants gives Go's spellings of the constants of Python and R.
var constants = map[string][]string{
	"True": {"true"}, "TRUE": {"true"}, "T": {"true"}, "False": {"false"}, "FALSE": {"false"}, "F": {"false"},
	"None": {"nil"}, "NULL": {"nil"}, "null": {"nil"},
	"NA": {"math.NaN()", `""`}, "NaN": {"math.NaN()"}, "np.nan": {"math.NaN()"}, "math.nan": {"math.NaN()"},
	"Inf": {"math.Inf(1)"}, "np.inf": {"math.Inf(1)"}, "math.inf": {"math.Inf(1)"},
	"pi": {"math.Pi"}, "np.pi": {"math.Pi"},
}

// undefined treats a name that nothing declares.
func (s *slip) undefined() {
	ident, ok := s.path[0].(*ast.Ident)
	if selector, isSelector := s.Parent(s.path[0]).(*ast.SelectorExpr); isSelector && selector.Sel == ident {
		s.unknownMember() // of a package
		return
	}
	if !ok || s.placeholder(ident) || s.firstAssignment(ident) {
		return
	}
	if _, isType := s.Parent(ident).(*ast.Field); isType {
		s.typeName(ident)
		return
	}
	if literal, ok := s.Parent(ident).(*ast.CompositeLit); ok && literal.Type == ident {
		if want := s.spelling(s.SlotOf(literal).Type); s.Manual.IsOptions(want) {
			s.replace(ident, want, fmt.Sprintf("These options have the type %s.", want))
			return
		}
	}
	// A name of R, or one in a Python module, has dots.
	var dotted ast.Expr = ident
	for {
		selector, ok := s.Parent(dotted).(*ast.SelectorExpr)
		if !ok {
			break
		}
		dotted = selector
	}
	name := s.Source(ident)
	if s.constant(dotted) || s.unquoted(dotted) {
		return
	}
	if call := s.callOf(dotted); call != nil {
		if _, known := phraseFor(s.Source(dotted)); known || dotted == ident {
			s.foreignCall(call, s.Source(dotted), call.Args)
		} else if slices.Contains(modules, name) {
			s.foreignCall(call, dotted.(*ast.SelectorExpr).Sel.Name, call.Args)
		}
	}
	if _, path, ok := strings.Cut(s.Message, "; add import "); ok && s.hints == nil {
		s.offer("", edit{0, 0, "import " + path + "\n"})
	}
	switch {
	case s.hints != nil:
	case slices.Contains(modules, name):
		s.hints = append(s.hints, aboutImports+` help("words") searches the verbs.`)
	case s.guess(ident):
	case s.callOf(ident) != nil:
		s.hints = append(s.hints, fmt.Sprintf("There is no such verb. help(%q) searches the help.", name))
	default:
		s.hints = append(s.hints, "Run the cell that makes "+name+" first. %who lists the variables.")
	}
}

// guess offers the spelling that the checker suggested, if it did.
func (s *slip) guess(name *ast.Ident) bool {
	_, guess, ok := strings.Cut(s.Message, "; did you mean ")
	guess = strings.TrimSuffix(guess, "?")
	_, isMember := s.Parent(name).(*ast.SelectorExpr)
	if _, isVerb := s.Lookup("", guess).(*types.Func); isVerb && !isMember {
		ok = s.callOf(name) != nil || s.wantedSignature(name) != nil // held is a variable, not help
	}
	if ok {
		s.respell(name, guess)
	}
	return ok
}

func (s *slip) respell(name ast.Expr, right string) {
	reason := ""
	if typed := s.Source(name); capitalised(typed) == right {
		reason = "Methods, fields and options start with a capital letter."
	} else if strings.EqualFold(typed, right) {
		reason = "A name must match in letter case."
	}
	s.replace(name, right, reason)
}

func (s *slip) constant(name ast.Expr) bool {
	spellings := constants[s.Source(name)]
	for _, spelling := range spellings {
		s.replace(name, spelling, fmt.Sprintf("Go writes %s as %s.", s.Source(name), spelling))
	}
	return spellings != nil
}

// unquoted treats a column, a file or an option's value that is written as a name.
func (s *slip) unquoted(name ast.Expr) bool {
	text, slot := s.Source(name), s.SlotOf(name)
	isFile := cell.IsPath(slot) && strings.Contains(text, ".")
	known := s.Manual.Values(slot.Doc, slot.Name)
	if cell.NamesColumn(slot) {
		known = append(s.ColumnNames(name), known...)
	}
	if match := alike(text, append(s.Labels(name), known...)); match != "" {
		text = match
	} else if !isFile {
		return false
	}
	s.replace(name, strconv.Quote(text), aboutQuotes)
	return true
}

// typeName treats an unknown name where a parameter's type belongs.
func (s *slip) typeName(name *ast.Ident) {
	foreign := map[string]string{"float": "float64", "double": "float64", "str": "string", "DataFrame": "*Frame"}
	if right := foreign[s.Source(name)]; right != "" {
		s.replace(name, right, fmt.Sprintf("Go calls that type %s.", right))
	}
	s.functionSignature()
	s.guess(name)
	if s.fixes == nil && s.Parent(name).(*ast.Field).Names == nil { // func f(a)
		s.replace(name, s.Source(name)+" "+someType, aboutFuncs)
	}
}

// unknownMember treats a field or a method that a value does not have.
func (s *slip) unknownMember() {
	selector, ok := innermost[*ast.SelectorExpr](s)
	if !ok || s.constant(selector) {
		return
	}
	name := selector.Sel.Name
	owner, call := s.TypeOf(selector.X), s.callOf(selector)
	if owner == nil { // a package
		s.guess(selector.Sel)
		return
	}
	if _, known := phraseFor(s.Source(selector)); known && call != nil { // data.frame(...), beside a variable data
		s.foreignCall(call, s.Source(selector), call.Args)
		return
	}
	if _, isColumn := s.Column(selector.X, name); isColumn && call == nil && s.isTable(selector.X) {
		s.readColumn(selector)
		return
	}
	members := namesOf(s.Members(owner))
	if right := alike(name, members); right != "" {
		s.respell(selector.Sel, right)
	}
	if call != nil {
		s.foreignCall(call, name, append([]ast.Expr{selector.X}, call.Args...))
	} else {
		s.translate(selector, name, []ast.Expr{selector.X})
	}
	s.memberOfAnother(selector)
	isCertain := s.fixes != nil
	if s.hints == nil {
		s.guess(selector.Sel)
	}
	if call == nil && s.isTable(selector.X) && s.fixes == nil && s.hints == nil {
		s.readColumn(selector)
	}
	if s.hints == nil && members != nil && !isCertain {
		typeName := strings.TrimPrefix(s.spelling(owner), "*")
		s.hints = append(s.hints, fmt.Sprintf("A %s has %s.", typeName, listed(members)))
	}
}

// memberOfAnother treats a member that belongs to the table, the dataset or the curve that a value gives.
func (s *slip) memberOfAnother(selector *ast.SelectorExpr) {
	owner := s.TypeOf(selector.X)
	for _, step := range []struct {
		applies      bool
		form, result string
	}{
		{s.Member(owner, "Table") != nil, "%s.Table()", "*Frame"},
		{s.has(selector.X, "*Frame"), "%s.Dataset()", "*Dataset"},
		{s.has(selector.X, "Scores"), "roc(%s)", "*Curve"},
	} {
		right := alike(selector.Sel.Name, namesOf(s.Members(s.libraryType(step.result))))
		if step.applies && right != "" {
			made := fmt.Sprintf(step.form, s.receiver(selector.X))
			s.replace(selector, made+"."+right, fmt.Sprintf("%s belongs to a %s.", right, step.result[1:]))
		}
	}
}

// foreignCall treats a call of a function or a method that does not exist. A receiver is the first argument.
func (s *slip) foreignCall(call *ast.CallExpr, name string, arguments []ast.Expr) {
	s.translate(call, name, arguments)
	texts := s.sources(arguments)
	_, isMethod := call.Fun.(*ast.SelectorExpr)
	isMethod = isMethod && len(arguments) > len(call.Args)
	if verb := alike(name, slices.DeleteFunc(s.Names(""), token.IsExported)); verb != "" && isMethod {
		s.replace(call, verb+"("+strings.Join(texts, ", ")+")", verb+" is a verb, not a method.")
	} else if verb != "" {
		s.respell(call.Fun, verb)
	}
	if len(arguments) == 0 {
		return
	}
	first := s.TypeOf(arguments[0])
	if method := alike(name, namesOf(s.Members(first))); method != "" && !isMethod {
		text := s.receiver(arguments[0]) + "." + method + "(" + strings.Join(texts[1:], ", ") + ")"
		s.replace(call, text, method+" is a method, so it follows its value and a dot.")
	}
	for _, path := range []string{"math", "strings", "slices"} {
		_, isList := underlying[*types.Slice](first)
		suits := path == "slices" && isList || path == "strings" && isBasic(first, types.IsString) ||
			path == "math" && (first == nil || isBasic(first, types.IsNumeric))
		if function := alike(name, s.Names(path)); function != "" && suits {
			text := path + "." + function + "(" + strings.Join(texts, ", ") + ")"
			s.replace(call, text, fmt.Sprintf("%s is in Go's package %s.", function, path))
		}
	}
}
