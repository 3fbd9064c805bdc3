package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A file is a parsed piece, with the identifiers whose meaning the session decides.
type file struct {
	*ast.File
	piece   source.Piece
	decl    *declaration // nil for variables and statements
	names   []defined    // what it declares at its top level
	uses    []*use
	aliases map[string]string
}

// A defined is a name declared at the top level of a cell.
type defined struct {
	ident      *ast.Ident
	name       string
	start, end token.Pos // of its own value; both invalid if it has none and cannot be given one
}

// A use is an identifier that refers to something.
type use struct {
	ident    *ast.Ident
	name     string
	declarer *ast.Ident // the name in a top-level statement that declares it, if any
	local    bool       // it is declared in a function or block
	called   bool
	member   string // what is selected from it, or ""
	key      bool   // it stands before the colon in a composite literal, so it may be a field
	settled  bool   // its meaning has been corrected, and will not change again
}

func parse(piece source.Piece, fset *token.FileSet) (*file, error) {
	syntax, err := piece.Parse(fset)
	if err != nil {
		return nil, err
	}
	f := &file{File: syntax, piece: piece, aliases: map[string]string{}}
	switch decl := f.Decls[0].(type) {
	case *ast.GenDecl:
		f.addSpecs(decl)
	case *ast.FuncDecl:
		if piece.Kind == token.FUNC {
			f.names = []defined{{ident: decl.Name, name: decl.Name.Name}}
			break
		}
		for _, statement := range decl.Body.List {
			f.addStatement(statement)
		}
	}
	if piece.Kind != token.IMPORT {
		f.findUses()
	}
	return f, nil
}

func (f *file) body() *ast.BlockStmt { return f.Decls[0].(*ast.FuncDecl).Body }

func (f *file) addStatement(statement ast.Stmt) {
	switch statement := statement.(type) {
	case *ast.DeclStmt:
		if decl := statement.Decl.(*ast.GenDecl); decl.Tok == token.VAR {
			f.addSpecs(decl)
		}
	case *ast.AssignStmt:
		for i, target := range statement.Lhs {
			ident, ok := target.(*ast.Ident)
			if ok && statement.Tok == token.DEFINE && declarerOf(ident) == ident.Pos() {
				f.addName(ident, i, len(statement.Lhs), statement.Rhs, nil)
			}
		}
	}
}

func (f *file) addSpecs(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if f.addName(spec.Name, 0, 0, nil, nil); spec.Assign.IsValid() {
				f.aliases[spec.Name.Name] = strings.Trim(types.ExprString(spec.Type), "*()")
			}
		case *ast.ValueSpec:
			for i, ident := range spec.Names {
				f.addName(ident, i, len(spec.Names), spec.Values, spec.Type)
			}
		}
	}
}

func (f *file) addName(ident *ast.Ident, i, count int, values []ast.Expr, typ ast.Expr) {
	d := defined{ident: ident, name: ident.Name}
	if count > 0 && len(values) == count {
		d.start, d.end = values[i].Pos(), values[i].End()
	} else if count == 1 && typ != nil {
		d.start, d.end = typ.End(), typ.End()
	}
	if d.name != "_" {
		f.names = append(f.names, d)
	}
}

// declarerOf returns where the parser found an identifier declared in its own
// file. That resolution needs no types, so it also works on faulty code.
func declarerOf(ident *ast.Ident) token.Pos {
	if ident.Obj == nil {
		return token.NoPos
	}
	return max(ident.Obj.Pos(), 1)
}

func (f *file) findUses() {
	declarers := map[token.Pos]*ast.Ident{}
	for _, d := range f.names {
		declarers[d.ident.Pos()] = d.ident
	}
	byIdent := map[*ast.Ident]*use{}
	// All are found before any is renamed, since the parser's objects go by name.
	astutil.Apply(f.Decls[0], func(c *astutil.Cursor) bool {
		ident, ok := c.Node().(*ast.Ident)
		if !ok || ident.Name == "_" || slices.Contains([]string{"Sel", "Name", "Names", "Label"}, c.Name()) {
			return true
		}
		u, declared := &use{ident: ident, name: ident.Name}, declarerOf(ident)
		switch declarer := declarers[declared]; {
		case declarer == ident:
			return true
		case declarer == nil:
			u.local = declared.IsValid()
		case f.piece.Kind == token.LBRACE:
			u.declarer = declarer
		}
		switch parent := c.Parent().(type) {
		case *ast.CallExpr:
			u.called = c.Name() == "Fun"
		case *ast.SelectorExpr:
			u.member = parent.Sel.Name
		case *ast.KeyValueExpr:
			u.key = c.Name() == "Key"
		}
		f.uses, byIdent[ident] = append(f.uses, u), u
		return true
	}, nil)
	f.findReceiverTypeParameters(byIdent)
}

// findReceiverTypeParameters marks them and their uses as local, which the parser does not.
func (f *file) findReceiverTypeParameters(byIdent map[*ast.Ident]*use) {
	_, parameters := f.receiver()
	for _, parameter := range parameters {
		for ident, u := range byIdent {
			if declared, ok := parameter.(*ast.Ident); ok && ident.Name == declared.Name {
				u.local = true
			}
		}
	}
}

// receiver returns the name of a method's type, or nil, and its type parameters.
func (f *file) receiver() (name *ast.Ident, parameters []ast.Expr) {
	decl, ok := f.Decls[0].(*ast.FuncDecl)
	if !ok || decl.Recv.NumFields() == 0 {
		return nil, nil
	}
	typ := ast.Unparen(decl.Recv.List[0].Type)
	if star, ok := typ.(*ast.StarExpr); ok {
		typ = ast.Unparen(star.X)
	}
	switch index := typ.(type) {
	case *ast.IndexExpr:
		typ, parameters = index.X, []ast.Expr{index.Index}
	case *ast.IndexListExpr:
		typ, parameters = index.X, index.Indices
	}
	if name, ok = typ.(*ast.Ident); !ok {
		name = &ast.Ident{NamePos: typ.Pos(), Name: "this type"}
	}
	return name, parameters
}

// keyOf returns the key of the entry for one of the file's names.
func (f *file) keyOf(d defined) string {
	if receiver, _ := f.receiver(); receiver != nil {
		return receiver.Name + "." + d.name
	}
	return d.name
}

// assignTopLevel turns the statements that declare variables into assignments,
// once those variables are declared in the package.
func (f *file) assignTopLevel() {
	for i, statement := range f.body().List {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if statement.Tok == token.DEFINE {
				statement.Tok = token.ASSIGN
			}
		case *ast.DeclStmt:
			if decl := statement.Decl.(*ast.GenDecl); decl.Tok == token.VAR {
				f.body().List[i] = assignSpecs(decl)
			}
		}
	}
}

// assignSpecs rewrites "var x T = v" as "{ var x' T = v; x = x' }".
func assignSpecs(decl *ast.GenDecl) ast.Stmt {
	block := &ast.BlockStmt{Lbrace: decl.Pos(), Rbrace: decl.End()}
	for _, spec := range decl.Specs {
		local := *spec.(*ast.ValueSpec)
		local.Names = slices.Clone(local.Names)
		declaration := &ast.GenDecl{TokPos: decl.Pos(), Tok: token.VAR, Specs: []ast.Spec{&local}}
		block.List = append(block.List, &ast.DeclStmt{Decl: declaration})
		for i, name := range local.Names {
			if name.Name == "_" {
				continue
			}
			local.Names[i] = &ast.Ident{NamePos: name.Pos(), Name: name.Name + host.Hidden}
			value := *local.Names[i]
			block.List = append(block.List, &ast.AssignStmt{
				Lhs: []ast.Expr{name}, TokPos: name.Pos(), Tok: token.ASSIGN, Rhs: []ast.Expr{&value},
			})
		}
	}
	return block
}
