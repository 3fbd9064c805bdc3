package slips

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/suggest"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// unknownOption treats a key that a struct does not have.
func (s *slip) unknownOption() {
	pair, ok := innermost[*ast.KeyValueExpr](s)
	if !ok {
		return
	}
	literal := s.Parent(pair).(*ast.CompositeLit)
	owner := s.TypeOf(literal)
	key, fields := strings.Trim(s.Source(pair.Key), `"`), namesOf(s.Fields(owner))
	if right := foreignSettings[cell.Fold(key)+" "+s.Source(pair.Value)]; right != "" {
		s.replace(pair, right, "")
		s.notes = append(s.notes, s.optionList(owner))
		return
	}
	if right := alike(key, fields); right != "" {
		s.respell(pair.Key, right)
		return
	}
	if slices.Contains([]string{"name", "label", "labels"}, cell.Fold(key)) && s.named(literal, pair) {
		return
	}
	s.notes = append(s.notes, s.optionList(owner))
	for _, right := range append(strings.Fields(foreignOptions[cell.Fold(key)]), suggest.Misspelt(key, fields)) {
		if slices.Contains(fields, right) {
			s.replace(pair.Key, right, "")
		}
	}
	var takers []string
	for _, doc := range s.Manual.Docs {
		if options := cell.OptionsOf(doc); options != "" && s.Manual.Doc(options+"."+key).Name != "" {
			takers = append(takers, doc.Name)
		}
	}
	if takers != nil && len(takers) <= mostMakers {
		s.hints = append(s.hints, fmt.Sprintf("%s is an option of %s.", key, listed(takers)))
	}
}

// named treats a name that is given as an option of a curve or a chart. It reports whether it has a fix.
func (s *slip) named(literal *ast.CompositeLit, pair *ast.KeyValueExpr) bool {
	const reason = `A curve's name in a legend comes from Named, as in curve.Named("Model").`
	call, ok := s.Parent(literal).(*ast.CallExpr)
	hasLabel := s.Member(s.TypeOf(literal), "Label") != nil
	if !ok || len(call.Args) < 2 || s.Member(s.TypeOf(call), "Named") == nil || hasLabel {
		return false
	}
	if !isBasic(s.TypeOf(pair.Value), types.IsString) || len(literal.Elts) > 1 {
		s.hints = append(s.hints, reason)
		return false
	}
	s.offer(reason, edit{s.end(call.Args[len(call.Args)-2]), s.end(call), ").Named(" + s.Source(pair.Value) + ")"})
	return true
}

// optionList names a struct's fields.
func (s *slip) optionList(t types.Type) string {
	name, kind := s.spelling(t), "fields"
	if s.Manual.IsOptions(name) {
		kind = "options"
	}
	text := fmt.Sprintf("The %s of %s are %s.", kind, name, listed(namesOf(s.Fields(t))))
	if s.IsLibrary(t) {
		text += fmt.Sprintf(" help(%s) describes them.", name)
	}
	return text
}
