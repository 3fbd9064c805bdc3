package slips

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// placeholder gives a type to what a rewriting left without one. It reports whether a name is a placeholder.
func (s *slip) placeholder(name *ast.Ident) bool {
	literal, _ := innermost[*ast.CompositeLit](s)
	switch s.Source(name) {
	case someOptions:
		s.namedValues(literal)
	case someElement:
		s.elements(literal)
	case someType:
		s.functionSignature()
		s.parameterType(name)
	default:
		return false
	}
	return true
}

// namedValues treats named arguments, which are options or else the function's own parameters.
func (s *slip) namedValues(literal *ast.CompositeLit) {
	call, ok := s.Parent(literal).(*ast.CallExpr)
	if !ok {
		return
	}
	if s.Info.Types[call.Fun].IsType() && len(call.Args) == 1 { // Table(Truth="x")
		s.replace(call, s.Source(call.Fun)+strings.TrimPrefix(s.Source(literal), someOptions), aboutOptions)
		return
	}
	slot := s.SlotOf(literal)
	for i, element := range literal.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			continue
		}
		key, value := cell.Fold(s.Source(pair.Key)), s.Source(pair.Value)
		others := slices.Delete(s.sources(literal.Elts), i, i+1)
		isDescending := slot.Doc.Name == "Frame.Sort" && strings.EqualFold(value, "false")
		switch {
		case slot.Doc.Name == "Frame.Rename" && len(literal.Elts) == 1:
			s.renamed(call, pair)
		case key == "ascending" && isDescending && len(others) == 0 && len(call.Args) == 2:
			const reason = "Reverse turns the sorted rows over, so any missing values come first."
			s.offer(reason, edit{s.end(call.Args[0]), s.end(literal), ").Reverse("})
		case key == "inplace":
			s.hints = append(s.hints, "A table never changes. Leave inplace out, and assign the result.")
		case key == "axis" && slot.Doc.Name != "Frame.Drop":
			continue
		case slices.Contains(needless, key) || slices.Contains(needless, key+" "+strings.ToLower(value)):
			s.withoutNames(call, literal, nil, others, s.Source(pair.Key)+" is not needed.")
		case key == cell.Fold(slot.Name) || slices.Contains(strings.Fields(foreignOptions[key]), slot.Name):
			s.withoutNames(call, literal, []string{value}, others, "An argument that is not an option has no name.")
		case slot.Doc.Name == "Frame.With" && len(others) == 0:
			s.replace(literal, strconv.Quote(s.Source(pair.Key))+", "+value, "")
		default:
			continue
		}
		return
	}
	_, isStruct := underlying[*types.Struct](slot.Type)
	switch {
	case isStruct:
		s.replace(literal.Type, s.spelling(slot.Type), aboutOptions)
	case slot.Doc.Name == "plot":
		s.replace(literal.Type, "Figure", aboutOptions)
	case s.Callee(call).Name != "":
		s.hints = append(s.hints, "Its arguments have no names. "+usage(s.Callee(call)))
	}
}

// renamed treats pandas's rename(columns={"old": "new"}) and dplyr's rename(new = old).
func (s *slip) renamed(call *ast.CallExpr, argument *ast.KeyValueExpr) {
	calls := []string{"(" + s.Source(argument.Value) + ", " + strconv.Quote(s.Source(argument.Key)) + ")"}
	if names, ok := argument.Value.(*ast.CompositeLit); ok {
		calls = nil
		for _, element := range names.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				calls = append(calls, "("+s.Source(pair.Key)+", "+s.Source(pair.Value)+")")
			}
		}
	}
	const reason = "Rename takes the old name and then the new one."
	s.replace(call, s.Source(call.Fun)+strings.Join(calls, ".Rename"), reason)
}

// withoutNames rewrites a call's named arguments as some plain ones, followed by those that stay named.
func (s *slip) withoutNames(call *ast.CallExpr, literal *ast.CompositeLit, plain, named []string, reason string) {
	arguments := append(s.sources(call.Args[:slices.Index(call.Args, ast.Expr(literal))]), plain...)
	if len(named) > 0 {
		arguments = append(arguments, someOptions+"{"+strings.Join(named, ", ")+"}")
	}
	s.offer(reason, edit{s.start(call.Args[0]), s.end(literal), strings.Join(arguments, ", ")})
}

// elements gives a list or a dictionary the type that its place needs, or else that of its elements.
func (s *slip) elements(literal *ast.CompositeLit) {
	slot := s.SlotOf(literal)
	_, isList := literal.Type.(*ast.ArrayType)
	if _, isMap := underlying[*types.Map](slot.Type); slot.Variadic && isList && !isMap {
		s.replace(literal, strings.Join(s.sources(literal.Elts), ", "), "")
		return
	}
	if slot.Type != nil && !types.IsInterface(slot.Type) {
		if isBasic(slot.Type, types.IsString) && len(literal.Elts) == 1 {
			s.replace(literal, s.Source(literal.Elts[0]), "")
		}
		s.replace(literal.Type, s.spelling(slot.Type), "")
		return
	}
	for _, element := range s.elementTypes(literal) {
		s.replace(literal.Type, strings.Replace(s.Source(literal.Type), someElement, element, 1), "")
	}
}

// elementTypes lists the types that may hold all the elements of a list or a dictionary.
func (s *slip) elementTypes(literal *ast.CompositeLit) (spellings []string) {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		if inner, ok := element.(*ast.CompositeLit); ok && s.Source(inner.Type) == "[]"+someElement {
			spellings = append(spellings, "[]"+s.elementTypes(inner)[0])
		} else if t := s.TypeOf(element); t != nil {
			spellings = append(spellings, s.spelling(t))
		}
	}
	slices.Sort(spellings)
	spellings = slices.Compact(spellings)
	switch strings.ReplaceAll(strings.Join(spellings, " "), "[]", "") {
	case "":
		return []string{"float64", "string", "bool", "*Curve", "any"}
	case "int": // whole numbers would divide as such
		return []string{strings.Replace(spellings[0], "int", "float64", 1), spellings[0]}
	case "float64 int":
		return spellings[:1]
	case "rune":
		return []string{"string"}
	}
	if len(spellings) > 1 {
		return []string{"any"}
	}
	return spellings
}

// missingType treats Keep: {"a"}.
func (s *slip) missingType() {
	if literal, ok := innermost[*ast.CompositeLit](s); ok && s.SlotOf(literal).Type != nil {
		s.replace(literal, s.spelling(s.SlotOf(literal).Type)+s.Source(literal), aboutLists)
	}
}

// unnamedOptions treats Table{"x"}, and Table{Keep: "a", "b"}.
func (s *slip) unnamedOptions() {
	for _, node := range s.path {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || literal.Type == nil || !s.IsLibrary(s.TypeOf(literal.Type)) {
			continue
		}
		options := s.TypeOf(literal.Type)
		if fields := s.Fields(options); len(literal.Elts) == 1 && fields != nil {
			s.replace(literal.Elts[0], fields[0].Name()+": "+s.Source(literal.Elts[0]), "")
		}
		s.notes = append(s.notes, `Each option has a name. Several values for one stand in a list: []string{"a", "b"}.`)
		s.notes = append(s.notes, s.optionList(options))
		return
	}
}
