package check

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Draft is what a check found out about a cell, which may have errors.
//
// The check renames identifiers and wraps some expressions. Use Walk and Span, which undo that,
// and take a node's name from the cell's text.
type Draft struct {
	Text     string
	Problems []Problem   // the first few, in the order of the text
	Info     *types.Info // nil if the cell does not parse
	files    []*file
}

// A Problem is a compile error at a byte offset.
type Problem struct {
	Offset  int
	Message string
}

// Draft checks a cell that will not be run.
func (c *Checker) Draft(scope Scope, text string) *Draft {
	const mostProblems = 20
	j, err := c.run(scope, text, 0)
	if j == nil || j.info == nil {
		d := &Draft{Text: text}
		if placed, ok := errors.AsType[*source.Error](err); ok {
			d.Problems = []Problem{{max(source.Offset(text, placed.At), 0), placed.Message}}
		}
		return d
	}
	d := j.draft(text)
	slices.SortStableFunc(j.found, j.earlier)
	for _, p := range j.found[:min(len(j.found), mostProblems)] {
		d.Problems = append(d.Problems, Problem{d.Offset(p.pos), j.describe(p).Message})
	}
	return d
}

func (j *job) draft(text string) *Draft {
	own := slices.DeleteFunc(slices.Clone(j.files), func(f *file) bool { return j.stale[f] })
	return &Draft{Text: text, Info: j.info, files: own}
}

// Offset returns the byte offset of a position in the cell's text.
func (d *Draft) Offset(pos token.Pos) int {
	for _, f := range d.files {
		if f.FileStart <= pos && pos <= f.FileEnd {
			return min(max(f.piece.OffsetOf(f.File, pos), 0), len(d.Text))
		}
	}
	return 0
}

// Span returns the byte offsets at which a node starts and ends.
func (d *Draft) Span(node ast.Node) (start, end int) {
	start = d.Offset(node.Pos())
	return start, max(start, d.Offset(endOf(node)))
}

// endOf is a node's End as it was before any name at its end was changed.
func endOf(node ast.Node) token.Pos {
	switch node := unwrap(node).(type) {
	case *ast.Ident:
		return node.Pos() + token.Pos(len(Reveal(node.Name)))
	case *ast.CallExpr, *ast.CompositeLit, *ast.IndexExpr, *ast.SliceExpr, *ast.ParenExpr, *ast.BlockStmt:
		return node.End() // a bracket
	}
	end := node.End()
	ast.Inspect(node, func(child ast.Node) bool {
		if child != nil && child != node && child.End() == node.End() {
			end = endOf(child)
		}
		return child == node
	})
	return end
}

// Walk visits each node of the cell, with the nodes that hold it, outermost first.
func (d *Draft) Walk(visit func(node ast.Node, stack []ast.Node)) {
	var stack []ast.Node
	var enter func(ast.Node) bool
	enter = func(node ast.Node) bool {
		if node == nil {
			stack = stack[:len(stack)-1]
			return false
		}
		if inner := unwrap(node); inner != node {
			ast.Inspect(inner, enter)
			return false
		}
		visit(node, stack)
		stack = append(stack, node)
		return true
	}
	for _, f := range d.files {
		if f.piece.Kind != token.LBRACE {
			ast.Inspect(f.Decls[0], enter)
			continue
		}
		for _, statement := range f.body().List {
			ast.Inspect(statement, enter)
		}
	}
}

// unwrap removes a call that callVerb added.
func unwrap(node ast.Node) ast.Node {
	if call, ok := node.(*ast.CallExpr); ok {
		name, ok := call.Fun.(*ast.Ident)
		if ok && (strings.HasPrefix(name.Name, Result) || strings.HasPrefix(name.Name, Spread)) {
			return call.Args[0]
		}
	}
	return node
}
