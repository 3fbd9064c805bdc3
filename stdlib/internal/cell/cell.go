// Package cell answers questions about a cell that was checked but not run: what stands at a
// place, what the verb there expects, and which tables it is about. The advice on slips and the
// completion of values both rest on it.
package cell

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/cadxlab/cadxlab/dsl"
)

// A Cell is a draft, with its session and the manual.
type Cell struct {
	*dsl.Draft
	*dsl.Workspace
	Manual  *Manual
	nodes   []ast.Node
	parents map[ast.Node]ast.Node
}

// New prepares a draft for questions.
func New(w *dsl.Workspace, manual *Manual, draft *dsl.Draft) *Cell {
	c := &Cell{Draft: draft, Workspace: w, Manual: manual, parents: map[ast.Node]ast.Node{}}
	draft.Walk(func(node ast.Node, stack []ast.Node) {
		c.nodes = append(c.nodes, node)
		if len(stack) > 0 {
			c.parents[node] = stack[len(stack)-1]
		}
	})
	return c
}

// Nodes lists the cell's syntax, each node before those that it holds.
func (c *Cell) Nodes() []ast.Node { return c.nodes }

// Parent returns the node that holds another, or nil at the top level.
func (c *Cell) Parent(node ast.Node) ast.Node { return c.parents[node] }

// Source returns a node as the user typed it.
func (c *Cell) Source(node ast.Node) string {
	start, end := c.Span(node)
	return c.Text[start:end]
}

// Path lists the nodes at a byte offset, innermost first.
func (c *Cell) Path(offset int) (path []ast.Node) {
	var innermost ast.Node
	for _, node := range c.nodes {
		if c.Offset(node.Pos()) > offset || c.Parent(node) != innermost {
			continue
		}
		if _, end := c.Span(node); offset < end {
			innermost = node
			path = append(path, node)
		}
	}
	slices.Reverse(path)
	return path
}

// TypeOf returns the type of an expression, or nil if an error hides it.
func (c *Cell) TypeOf(e ast.Expr) types.Type {
	if t := c.Info.TypeOf(e); t != nil && t.Underlying() != types.Typ[types.Invalid] {
		return t
	}
	return nil
}

// TextOf returns the value of an expression that is a constant string.
func (c *Cell) TextOf(e ast.Expr) (text string, ok bool) {
	value := c.Info.Types[e].Value
	if literal, isLiteral := e.(*ast.BasicLit); isLiteral {
		value = constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
	}
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

// Signature returns the type of the function that a call calls, or nil.
func (c *Cell) Signature(call *ast.CallExpr) *types.Signature {
	if t := c.TypeOf(call.Fun); t != nil && !c.Info.Types[call.Fun].IsType() {
		signature, _ := t.Underlying().(*types.Signature)
		return signature
	}
	return nil
}

// Callee returns the help on the verb or the method that a call calls, or the zero Doc.
func (c *Cell) Callee(call *ast.CallExpr) dsl.Doc {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		if verb, ok := c.Info.Uses[function].(*types.Func); ok && verb.Pkg().Path() == "" {
			return c.Manual.Doc(c.Source(function))
		}
	case *ast.SelectorExpr:
		return c.MemberDoc(c.TypeOf(function.X), function.Sel.Name)
	}
	return dsl.Doc{}
}

// MemberDoc returns the help on a field or a method, or the zero Doc.
func (c *Cell) MemberDoc(owner types.Type, name string) dsl.Doc {
	return c.Manual.Doc(c.DocKey(owner) + "." + name)
}

// IsLibrary reports whether a type is one of those that verbs take and return.
func (c *Cell) IsLibrary(t types.Type) bool { return c.Manual.Doc(c.DocKey(t)).Key != "" }

// Member returns a type's field or method, or nil.
func (c *Cell) Member(owner types.Type, name string) types.Object {
	for _, member := range c.Members(owner) {
		if member.Name() == name {
			return member
		}
	}
	return nil
}

// Fields lists the members of a type that are not methods.
func (c *Cell) Fields(owner types.Type) []types.Object {
	return slices.DeleteFunc(c.Members(owner), func(member types.Object) bool {
		_, isMethod := member.(*types.Func)
		return isMethod
	})
}
