package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Probe is what is known of one identifier in a cell that may have errors.
type Probe struct {
	Object  types.Object   // what it means, or nil
	Owner   types.Type     // the type that it is selected from or is a key of, or nil
	Members []types.Object // what could be selected or be a key there
	Member  bool           // it follows a dot
	Locals  []types.Object // the cell's own names that are in scope
}

// Probe looks at the identifier that starts at a byte offset. It reports false
// if the cell does not parse, or no identifier starts there.
func (c *Checker) Probe(scope Scope, text string, offset int) (probe Probe, found bool) {
	j, _ := c.run(scope, text, 0) // errors are expected
	if j == nil || j.info == nil {
		return Probe{}, false
	}
	fset := c.universe.Program.Fset
	isTarget := func(node ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		return ok && source.Offset(text, fset.Position(ident.Pos())) == offset
	}
	for _, f := range slices.DeleteFunc(j.files, func(f *file) bool { return j.stale[f] }) {
		for node := range ast.Preorder(f.Decls[0]) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				if isTarget(node.Sel) {
					probe.Member = true
					probe.Owner, probe.Members = j.info.TypeOf(node.X), j.members(node.X)
				}
			case *ast.CompositeLit:
				if slices.ContainsFunc(node.Elts, func(e ast.Expr) bool { return isTarget(keyOf(e)) }) {
					probe.Owner = j.info.TypeOf(node)
					probe.Members = c.fields(probe.Owner)
				}
			case *ast.Ident:
				if isTarget(node) {
					found = true
					probe.Object, probe.Locals = j.info.ObjectOf(node), j.locals(node.Pos())
					if j.hides(probe.Owner, probe.Object) {
						probe.Object = nil
					}
				}
			}
		}
	}
	return probe, found
}

func keyOf(element ast.Expr) ast.Expr {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Key
	}
	return element
}

func (j *job) locals(pos token.Pos) (objects []types.Object) {
	for scope := j.pkg.Scope().Innermost(pos); scope != nil && scope != types.Universe; scope = scope.Parent() {
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Pos().IsValid() {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// members lists what can be selected from an expression or a package.
func (j *job) members(x ast.Expr) (members []types.Object) {
	if ident, ok := x.(*ast.Ident); ok && j.packages[ident.Name] != "" {
		for _, name := range j.universe.Names(j.packages[ident.Name]) {
			members = append(members, j.universe.Lookup(j.packages[ident.Name], name))
		}
		return members
	}
	return j.Members(j.info.TypeOf(x))
}

// Members lists the fields and methods of a type that a cell may use.
func (c *Checker) Members(t types.Type) (members []types.Object) {
	if t == nil {
		return nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		members = append(members, method.Obj())
	}
	for queue := []types.Type{t}; len(queue) > 0 && len(members) < 1000; queue = queue[1:] {
		if fields := structOf(queue[0]); fields != nil {
			for field := range fields.Fields() {
				if members = append(members, field); field.Embedded() {
					queue = append(queue, field.Type())
				}
			}
		}
	}
	return slices.DeleteFunc(members, func(member types.Object) bool {
		return !member.Exported() && member.Pkg().Path() != "main" || c.hides(t, member)
	})
}

// fields lists the members of a type that are not methods.
func (c *Checker) fields(t types.Type) []types.Object {
	return slices.DeleteFunc(c.Members(t), func(member types.Object) bool {
		_, isMethod := member.(*types.Func)
		return isMethod
	})
}
