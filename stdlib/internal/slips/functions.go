package slips

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// wantedSignature returns the type of function that an expression's place takes, or nil.
func (s *slip) wantedSignature(e ast.Expr) *types.Signature {
	slot := s.SlotOf(e)
	if slot.Doc.Name == "Frame.With" && slot.Name == "values" {
		row := types.NewParam(0, nil, "", s.libraryType("Row"))
		value := types.NewParam(0, nil, "", types.Universe.Lookup("any").Type())
		return types.NewSignatureType(nil, nil, nil, types.NewTuple(row), types.NewTuple(value), false)
	}
	signature, _ := underlying[*types.Signature](slot.Type)
	return signature
}

// head writes a signature with names for its parameters. Those that are not given are the initials of their types.
func (s *slip) head(signature *types.Signature, names []string) (head string, parameters []string) {
	var list []string
	for i := range signature.Params().Len() {
		spelling := s.spelling(signature.Params().At(i).Type())
		name := cell.Fold(spelling)[:1] + strings.Repeat("2", min(i, 1))
		if i < len(names) {
			name = names[i]
		}
		parameters, list = append(parameters, name), append(list, name+" "+spelling)
	}
	head = "func(" + strings.Join(list, ", ") + ")"
	if signature.Results().Len() == 1 {
		head += " " + s.spelling(signature.Results().At(0).Type())
	}
	return head, parameters
}

// functionSignature gives a function literal the types that its place needs.
func (s *slip) functionSignature() {
	function, ok := innermost[*ast.FuncLit](s)
	if !ok || s.wantedSignature(function) == nil {
		return
	}
	var names []string
	for _, field := range function.Type.Params.List {
		if field.Names == nil { // func(d)
			names = append(names, s.Source(field.Type))
		}
		for _, name := range field.Names {
			names = append(names, s.Source(name))
		}
	}
	head, _ := s.head(s.wantedSignature(function), names)
	s.offer(aboutFuncs, edit{s.start(function), s.start(function.Body), head + " "})
}

// parameterType guesses the type of a parameter or a result from its use.
func (s *slip) parameterType(placeholder *ast.Ident) {
	field, ok := s.Parent(placeholder).(*ast.Field)
	_, body := s.Function(placeholder)
	if !ok || body == nil || s.fixes != nil {
		return
	}
	var guesses []string
	for node := range ast.Preorder(body) {
		if result, ok := node.(*ast.ReturnStmt); ok && field.Names == nil && len(result.Results) == 1 {
			t := s.TypeOf(result.Results[0])
			if classifier := s.libraryType("Classifier"); assignable(t, classifier) {
				t = classifier
			}
			guesses = append(guesses, s.spelling(t))
		}
		if use, ok := node.(*ast.Ident); ok && field.Names != nil && s.Source(use) == s.Source(field.Names[0]) {
			if t := s.SlotOf(use).Type; t != nil && !types.IsInterface(t) {
				guesses = append(guesses, s.spelling(t))
			}
		}
	}
	for _, guess := range append(guesses, "float64", "[]float64", "Row", "*Dataset", "*Frame", "string") {
		if guess != "" {
			s.replace(placeholder, guess, "")
		}
	}
}

// resultType treats a function that returns a value, but does not state its type.
func (s *slip) resultType() {
	s.functionSignature()
	if signature, body := s.Function(s.path[0]); s.fixes == nil && body != nil && signature.Results == nil {
		s.offer(aboutFuncs, edit{s.start(body), s.start(body), someType + " "})
	}
}

// missingReturn treats a function whose last statement is its value.
func (s *slip) missingReturn() {
	if _, body := s.Function(s.path[0]); body != nil && len(body.List) > 0 {
		if last, ok := body.List[len(body.List)-1].(*ast.ExprStmt); ok {
			s.replace(last, "return "+s.Source(last), "A function gives its result with return.")
		}
	}
}
