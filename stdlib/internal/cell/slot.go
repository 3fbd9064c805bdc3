package cell

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/cadxlab/cadxlab/dsl"
)

// A Slot is the place that an expression fills, such as a parameter or a field.
type Slot struct {
	Type     types.Type // nil if any type will do, or if it is unknown
	Name     string     // of the parameter or the field
	Doc      dsl.Doc    // of the function or the field
	Variadic bool       // it is one of any number of arguments
	Key      bool       // it is a key of a map
}

// SlotOf returns the place that an expression fills. An element of a list has the name and help of its list.
func (c *Cell) SlotOf(e ast.Expr) Slot {
	switch parent := c.Parent(e).(type) {
	case *ast.ParenExpr:
		return c.SlotOf(parent)
	case *ast.CallExpr:
		return c.argumentSlot(parent, slices.Index(parent.Args, e))
	case *ast.KeyValueExpr:
		return c.elementSlot(c.Parent(parent).(*ast.CompositeLit), parent, e)
	case *ast.CompositeLit:
		if e != parent.Type {
			return c.elementSlot(parent, nil, e)
		}
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); i >= 0 && len(parent.Lhs) == len(parent.Rhs) && !c.Declares(parent) {
			return c.targetSlot(parent.Lhs[i])
		}
	case *ast.ValueSpec:
		if parent.Type != nil && e != parent.Type {
			return Slot{Type: c.TypeOf(parent.Type)}
		}
	case *ast.ReturnStmt:
		return c.resultSlot(parent, slices.Index(parent.Results, e))
	}
	return Slot{}
}

// Declares reports whether an assignment is written with :=. The check changes its Tok.
func (c *Cell) Declares(assignment *ast.AssignStmt) bool {
	offset := c.Offset(assignment.TokPos)
	return offset < len(c.Text) && c.Text[offset] == ':'
}

func (c *Cell) argumentSlot(call *ast.CallExpr, i int) Slot {
	signature := c.Signature(call)
	if signature == nil || i < 0 || i >= signature.Params().Len() && !signature.Variadic() {
		return Slot{}
	}
	last := signature.Params().Len() - 1
	i = min(i, last)
	slot := Slot{Type: signature.Params().At(i).Type(), Doc: c.Callee(call)}
	if names := Parameters(slot.Doc); i < len(names) {
		slot.Name = names[i]
	}
	if list, ok := slot.Type.(*types.Slice); ok && i == last && signature.Variadic() && !call.Ellipsis.IsValid() {
		slot.Type, slot.Variadic = list.Elem(), true
	}
	return slot
}

func (c *Cell) elementSlot(literal *ast.CompositeLit, pair *ast.KeyValueExpr, e ast.Expr) Slot {
	t := c.TypeOf(literal)
	if t == nil && literal.Type != nil {
		t = c.TypeOf(literal.Type)
	}
	if t == nil {
		return Slot{}
	}
	slot := c.SlotOf(literal)
	slot.Variadic, slot.Key = false, false
	isKey := pair != nil && pair.Key == e
	switch container := t.Underlying().(type) {
	case *types.Map:
		if slot.Type = container.Elem(); isKey {
			slot.Type, slot.Key = container.Key(), true
		}
		return slot
	case interface{ Elem() types.Type }:
		slot.Type = container.Elem()
		return slot
	}
	if pair == nil || isKey {
		return Slot{}
	}
	return c.fieldSlot(t, c.Source(pair.Key))
}

func (c *Cell) fieldSlot(owner types.Type, name string) Slot {
	field := c.Member(owner, name)
	if field == nil {
		return Slot{}
	}
	return Slot{Type: field.Type(), Name: name, Doc: c.MemberDoc(owner, name)}
}

func (c *Cell) targetSlot(target ast.Expr) Slot {
	if selector, ok := target.(*ast.SelectorExpr); ok {
		return c.fieldSlot(c.TypeOf(selector.X), selector.Sel.Name)
	}
	return Slot{Type: c.TypeOf(target)}
}

func (c *Cell) resultSlot(statement *ast.ReturnStmt, i int) Slot {
	function, _ := c.Function(statement)
	if function == nil || function.Results == nil || len(function.Results.List) != len(statement.Results) {
		return Slot{}
	}
	return Slot{Type: c.TypeOf(function.Results.List[i].Type)}
}

// Function returns the signature and the body of the innermost function that holds a node, or nil.
func (c *Cell) Function(node ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	for ; node != nil; node = c.Parent(node) {
		switch function := node.(type) {
		case *ast.FuncLit:
			return function.Type, function.Body
		case *ast.FuncDecl:
			return function.Type, function.Body
		}
	}
	return nil, nil
}
