package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// dotImport starts the key of a dot import in Scope.imports.
const dotImport = ". "

// resolve renames an identifier so that go/types finds what the session means by it.
func (j *job) resolve(f *file, u *use) {
	if u.local {
		return
	}
	v := j.variableFor(f, u)
	switch {
	case v == nil && u.key:
		j.resolveKey(f, u)
	case v == nil:
		j.rename(f, u)
	case u.key:
		j.bound[u] = v // taken as a field, until correct finds that it is not
	default:
		j.bound[u], u.ident.Name = v, v.hidden
	}
}

// resolveKey makes a name available, in case the key turns out not to be a field.
func (j *job) resolveKey(f *file, u *use) {
	if e, ok := j.after.entries[u.name]; ok && e.broken == "" {
		j.rename(f, u)
	}
}

func (j *job) variableFor(f *file, u *use) *variable {
	if u.declarer != nil {
		return j.byIdent[u.declarer]
	}
	if v := j.early[u.name]; v != nil {
		return v
	}
	e, isEntry := j.after.entries[u.name]
	if f.decl != nil && isEntry && (e.decl.Kind == token.TYPE || e.decl.Cell == f.decl.Cell) {
		return nil
	}
	if v := j.late[u.name]; v != nil && f.piece.Kind != token.LBRACE && f.piece.Kind != token.VAR {
		return v
	}
	return j.oldVariable(u.name)
}

// rename gives an identifier the meaning that it has when no variable hides it.
// It reports whether there is one.
func (j *job) rename(f *file, u *use) bool {
	imports := j.after.imports
	if f.decl != nil {
		imports = f.decl.imports
	}
	path, isPackage := imports[u.name]
	if !isPackage {
		path, isPackage = j.implicit[u.name]
	}
	builtIn := j.universe.Lookup("", u.name)
	_, isVerb := builtIn.(*types.Func)
	e, isEntry := j.after.entries[u.name]
	switch {
	case isPackage && u.member != "" && (!isEntry || e.decl.Kind == token.FUNC):
		j.universe.Lookup(path, u.member)
		u.ident.Name = j.packageName(u.name, path)
	case isVerb && (!isEntry || u.called && e.decl.Kind == token.CONST):
		u.ident.Name = j.verb(u.name)
	case isEntry:
		if e.broken != "" {
			j.problems = append(j.problems, problem{u.ident.Pos(), BrokenMessage(u.name, e.broken)})
		}
		u.ident.Name = j.insert(u.name, e.object)
	case builtIn != nil:
		u.ident.Name = j.insert(u.name, builtIn)
	case isPackage:
		u.ident.Name = j.packageName(u.name, path)
	default:
		return j.renameDotImport(u, imports)
	}
	return true
}

func (j *job) renameDotImport(u *use, imports map[string]string) bool {
	var object types.Object
	for key, path := range imports {
		if object == nil && strings.HasPrefix(key, dotImport) {
			object = j.universe.Lookup(path, u.name)
		}
	}
	if object == nil && types.Universe.Lookup(u.name) == nil {
		return false
	}
	u.ident.Name = j.insert(u.name, object)
	return true
}

// insert puts an earlier object in the package. One that is nil is there already.
func (j *job) insert(name string, object types.Object) string {
	if object != nil {
		j.inserted[name] = object
	}
	return name
}

func (j *job) verb(name string) string {
	if j.verbs[name] == nil {
		j.verbs[name] = j.universe.Alias(j.universe.Lookup("", name), name+host.Hidden)
	}
	return j.insert(j.verbs[name].Name(), j.verbs[name])
}

func (j *job) packageName(name, path string) string {
	for name += host.Hidden + host.Hidden; j.packages[name] != "" && j.packages[name] != path; {
		name += host.Hidden
	}
	j.packages[name] = path
	return name
}

// correct revisits the names that were taken as variables. Where a variable
// makes no sense, as in calling a number, what it hides is meant instead. It
// reports whether it changed anything.
func (j *job) correct(problems []problem) (changed bool) {
	for _, f := range j.files {
		needsKeys := func(p problem) bool {
			return strings.HasPrefix(p.message, "implicit assignment to unexported field")
		}
		if slices.ContainsFunc(problems, needsKeys) {
			changed = j.nameFields(f) || changed
		}
		changed = len(problems) > 0 && j.spread(f, problems) || changed
		for _, u := range f.uses {
			if !u.settled && j.correctUse(f, u, problems) {
				u.settled, changed = true, true
			}
		}
	}
	return changed
}

// nameFields turns P{1, 2} into P{x: 1, y: 2}. go/types refuses the first for a
// type from an earlier cell, which it takes for another package.
func (j *job) nameFields(f *file) (changed bool) {
	for node := range ast.Preorder(f.File) {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 || keyOf(literal.Elts[0]) != literal.Elts[0] || j.info.TypeOf(literal) == nil {
			continue
		}
		fields := structOf(j.info.TypeOf(literal))
		if fields == nil || fields.NumFields() != len(literal.Elts) || fields.Field(0).Pkg().Path() != "main" {
			continue
		}
		var keyed []ast.Expr
		for i, value := range literal.Elts {
			if name := fields.Field(i).Name(); name != "_" {
				key := &ast.Ident{NamePos: value.Pos(), Name: name}
				keyed = append(keyed, &ast.KeyValueExpr{Key: key, Colon: value.Pos(), Value: value})
			}
		}
		literal.Elts, changed = keyed, true
	}
	return changed
}

// structOf returns the struct that a type is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

func (j *job) correctUse(f *file, u *use, problems []problem) bool {
	v, object := j.bound[u], j.info.Uses[u.ident]
	seen, isVariable := object.(*types.Var)
	faulty := func(text string) bool {
		return slices.ContainsFunc(problems, func(p problem) bool {
			return p.pos == u.ident.Pos() && strings.Contains(p.message, text)
		})
	}
	switch {
	case u.key:
		if v == nil || isVariable && seen.IsField() || object == nil && !faulty("undefined") {
			return false
		}
		u.ident.Name = v.hidden
		return true
	case v != nil && faulty("is not a type"):
		return j.rename(f, u)
	case !isVariable || !isValid(seen.Type()):
		return false
	case u.called && !callable(seen.Type()):
		if _, isVerb := j.universe.Lookup("", u.name).(*types.Func); u.local && isVerb {
			u.ident.Name = j.verb(u.name)
			return true
		}
		return v != nil && j.rename(f, u)
	case v != nil && u.member != "":
		member, _, _ := types.LookupFieldOrMethod(seen.Type(), true, j.pkg, u.member)
		path := j.after.imports[u.name]
		if path == "" {
			path = j.implicit[u.name]
		}
		return member == nil && path != "" && j.universe.Lookup(path, u.member) != nil && j.rename(f, u)
	}
	return false
}

func callable(t types.Type) bool {
	_, isFunc := t.Underlying().(*types.Signature)
	_, isParameter := t.(*types.TypeParam)
	return isFunc || isParameter
}

func isValid(t types.Type) bool {
	if t == nil || t.Underlying() == types.Typ[types.Invalid] {
		return false
	}
	return !slices.ContainsFunc(Parts(t), func(part types.Type) bool { return !isValid(part) })
}

// quoteHelpTopics turns help(roc) into help("roc"), so that it can name a type or a method too.
func (j *job) quoteHelpTopics() {
	f := j.statements()
	if _, hidden := j.after.entries["help"]; hidden || j.after.variables["help"] != nil || j.late["help"] != nil {
		return
	}
	for _, statement := range f.body().List {
		call, ok := expressionOf(statement).(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || types.ExprString(call.Fun) != "help" {
			continue
		}
		switch topic := call.Args[0].(type) {
		case *ast.Ident, *ast.SelectorExpr:
			quoted := strconv.Quote(types.ExprString(topic))
			call.Args[0] = &ast.BasicLit{ValuePos: topic.Pos(), Kind: token.STRING, Value: quoted}
		}
	}
}

func expressionOf(statement ast.Stmt) ast.Expr {
	if statement, ok := statement.(*ast.ExprStmt); ok {
		return statement.X
	}
	return nil
}

func (j *job) lastStatement() ast.Stmt {
	for _, statement := range slices.Backward(j.statements().body().List) {
		if _, empty := statement.(*ast.EmptyStmt); !empty {
			return statement
		}
	}
	return nil
}

// lastValue returns the cell's last statement if it is an expression worth
// showing. The counts that printing, writing and copying return are not.
func (j *job) lastValue() *ast.ExprStmt {
	last, _ := j.lastStatement().(*ast.ExprStmt)
	if last == nil || !j.info.Types[last.X].IsValue() {
		return nil
	}
	if call, ok := ast.Unparen(last.X).(*ast.CallExpr); ok {
		name := types.ExprString(call.Fun)
		method := name[strings.LastIndexByte(name, '.')+1:]
		counts := strings.HasPrefix(method, "Print") || strings.HasPrefix(method, "Fprint") ||
			strings.HasPrefix(method, "Write") || method == "Copy"
		if results, ok := j.info.TypeOf(call).(*types.Tuple); name == "copy" || ok && counts && results.Len() == 2 {
			return nil
		}
	}
	return last
}

// uncalledMethod refuses a last value such as data.Len, which could be shown only as an address.
func (j *job) uncalledMethod(last *ast.ExprStmt) []problem {
	if last == nil {
		return nil
	}
	selector, _ := ast.Unparen(last.X).(*ast.SelectorExpr)
	if selection := j.info.Selections[selector]; selection == nil || selection.Kind() != types.MethodVal {
		return nil
	}
	return []problem{{selector.Sel.Pos(), types.ExprString(selector) + " is a method, but it is not called"}}
}
