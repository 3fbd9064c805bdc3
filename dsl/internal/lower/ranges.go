package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
)

// countArrays turns a range over an array's indices into a range over its length.
// Go does not evaluate such an array, but go/ssa would, and so fail on a nil pointer.
func countArrays(checked *check.Unit) {
	for _, file := range checked.Files {
		for node := range ast.Preorder(file) {
			loop, ok := node.(*ast.RangeStmt)
			if !ok || loop.Value != nil {
				continue
			}
			t := checked.Info.TypeOf(loop.X).Underlying()
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem().Underlying()
			}
			if array, ok := t.(*types.Array); ok && !hasEffects(loop.X, checked.Info) {
				loop.X = &ast.BasicLit{ValuePos: loop.X.Pos(), Kind: token.INT}
				length := constant.MakeInt64(array.Len())
				checked.Info.Types[loop.X] = types.TypeAndValue{Type: types.Typ[types.Int], Value: length}
			}
		}
	}
}

// hasEffects reports whether an expression receives from a channel, or makes a call that is not constant.
func hasEffects(x ast.Expr, info *types.Info) bool {
	for node := range ast.Preorder(x) {
		switch node := node.(type) {
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return true
			}
		case *ast.CallExpr:
			if info.Types[node].Value == nil && !info.Types[node.Fun].IsType() {
				return true
			}
		}
	}
	return false
}
