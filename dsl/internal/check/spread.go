package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// Spread names the verb that turns any slice into a []any.
const Spread = "spread" + host.Hidden

// spread lets a verb's ...any take a slice of any type, as in plot(curves...).
func (j *job) spread(f *file, problems []problem) (changed bool) {
	for _, u := range f.uses {
		if verb := j.verbs[u.name]; !u.called || verb == nil || verb.Name() != u.ident.Name {
			continue
		}
		changed = j.spreadCall(f, u.ident, problems) || changed
	}
	return changed
}

func (j *job) spreadCall(f *file, verb *ast.Ident, problems []problem) bool {
	for node := range ast.Preorder(f.File) {
		call, ok := node.(*ast.CallExpr)
		if !ok || call.Fun != verb || !call.Ellipsis.IsValid() {
			continue
		}
		last := &call.Args[len(call.Args)-1]
		refused := slices.ContainsFunc(problems, func(p problem) bool {
			return p.pos == (*last).Pos() && strings.Contains(p.message, "as []any value")
		})
		if !refused {
			return false
		}
		_, isSlice := j.info.TypeOf(*last).Underlying().(*types.Slice)
		if isSlice {
			*last = j.callVerb(Spread, *last)
		}
		return isSlice
	}
	return false
}

func (j *job) callVerb(name string, argument ast.Expr) ast.Expr {
	verb := &ast.Ident{NamePos: argument.Pos(), Name: j.verb(name)}
	return &ast.CallExpr{Fun: verb, Lparen: argument.Pos(), Args: []ast.Expr{argument}, Rparen: argument.End()}
}
