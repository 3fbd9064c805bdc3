package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// Result names the verb that receives the values of a cell's last expression.
const Result = "result" + host.Hidden

// A Checker checks the cells of one session.
type Checker struct {
	universe   *host.Universe
	implicit   map[string]string
	verbs      map[string]types.Object // under hidden names, which nothing can shadow
	identities map[*types.TypeName]int
	counter    int
}

// New returns a Checker.
func New(universe *host.Universe) *Checker {
	return &Checker{universe: universe, implicit: universe.Implicit(), verbs: map[string]types.Object{}, identities: map[*types.TypeName]int{}}
}

func (c *Checker) next() int {
	c.counter++
	return c.counter
}

// Identity numbers a defined type. A type that was checked again unchanged keeps its number.
func (c *Checker) Identity(name *types.TypeName) int {
	if c.identities[name] == 0 {
		c.identities[name] = c.next()
	}
	return c.identities[name]
}

// A Unit is a cell that passed its check, with the declarations that were stale.
type Unit struct {
	Package *types.Package
	Files   []*ast.File
	Info    *types.Info
	Scope   Scope // the session's, if the cell succeeds

	Variables map[string]*Variable // those that it names, by their names in Package
	Declared  []*Variable          // those that it declares
	Zeroed    []*Variable          // those of them that are initialised before any statement
	Broken    map[string]string    // stale functions and methods that no longer compile, and why
	RunsMain  bool
	Bindings  []Binding
}

// A Binding is a variable or constant of the cell that has, or could be given, a value of its own.
type Binding struct {
	Name       string
	Type       types.Type
	Start, End token.Position
}

// A job is the check of one cell.
type job struct {
	*Checker
	before, after Scope
	broken        map[*declaration]string

	files     []*file // the cell's declarations, the stale ones, then the statements
	stale     map[*file]bool
	unchanged map[string]bool
	variables []*variable
	early     map[string]*variable // declared by var before any statement
	late      map[string]*variable // declared by statements
	old       map[string]*variable
	byIdent   map[*ast.Ident]*variable // late ones, by the name that declares them
	bound     map[*use]*variable
	packages  map[string]string // paths, by hidden name
	inserted  map[string]types.Object
	problems  []problem // found without go/types

	passes map[*types.Package]bool // one for each run of go/types
	pkg    *types.Package
	info   *types.Info
	syntax []*ast.File
}

// A variable is one of the session's, under a name that is unique in this check.
type variable struct {
	name, hidden string
	typ          types.Type // nil while the cell's own syntax declares it
	old          *Variable
	ident        *ast.Ident
}

// Check checks a cell. Any error is a *source.Error.
func (c *Checker) Check(scope Scope, text string, cell int) (*Unit, error) {
	j, err := c.run(scope, text, cell)
	if err != nil {
		return nil, err
	}
	return j.unit(), nil
}

// run checks a cell, again each time that it finds a stale declaration broken.
func (c *Checker) run(scope Scope, text string, cell int) (_ *job, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = source.Fault(failure)
		}
	}()
	pieces, err := source.Split(text, cell)
	if err != nil {
		return nil, err
	}
	broken := map[*declaration]string{}
	for {
		j := &job{
			Checker: c, before: scope, broken: broken, stale: map[*file]bool{},
			after: Scope{cloned(scope.entries), cloned(scope.variables), cloned(scope.imports)},
			early: map[string]*variable{}, late: map[string]*variable{}, old: map[string]*variable{},
			byIdent: map[*ast.Ident]*variable{}, bound: map[*use]*variable{},
			packages: map[string]string{}, inserted: map[string]types.Object{}, passes: map[*types.Package]bool{},
		}
		if err := j.load(pieces); err != nil {
			return nil, err
		}
		problems, known := j.check(), len(broken)
		for _, p := range problems {
			if f := j.fileAt(p.pos); j.stale[f] && broken[f.decl] == "" {
				broken[f.decl] = j.describe(p).Message
			}
		}
		if len(problems) == 0 {
			return j, nil
		}
		if len(broken) == known {
			return j, j.describe(slices.MinFunc(problems, j.earlier))
		}
	}
}

func (j *job) fileAt(pos token.Pos) *file {
	for _, f := range j.files {
		if f.FileStart <= pos && pos <= f.FileEnd {
			return f
		}
	}
	return nil
}

func (j *job) statements() *file { return j.files[len(j.files)-1] }

// load parses the cell and what it makes stale, and resolves their names.
func (j *job) load(pieces []source.Piece) error {
	changed := map[string]bool{}
	var decls []*declaration
	for _, piece := range pieces {
		f, err := parse(piece, j.universe.Program.Fset)
		if err != nil {
			return err
		}
		if piece.Kind == token.IMPORT {
			j.addImports(f)
			continue
		}
		j.files = append(j.files, f)
		if j.declare(f); f.decl != nil {
			decls = append(decls, f.decl)
		}
		for _, d := range f.names {
			changed[owner(f.keyOf(d))] = true
		}
	}
	for _, f := range j.files {
		if receiver, _ := f.receiver(); receiver != nil {
			changed[j.definedType(receiver.Name)] = true
		}
	}
	statements := j.statements()
	j.files = j.files[:len(j.files)-1]
	for _, d := range j.before.dependents(changed) {
		if f := j.reload(d); f != nil {
			j.files, j.stale[f], decls = append(j.files, f), true, append(decls, d)
		}
	}
	j.files = append(j.files, statements)
	j.unchanged = j.before.unchanged(decls, changed)
	for name := range changed {
		j.oldVariable(name) // its type may be checked again, or its storage reused
	}
	j.quoteHelpTopics()
	for _, f := range j.files {
		j.checkReceiver(f)
		for _, u := range f.uses {
			j.resolve(f, u)
		}
	}
	return nil
}

func (j *job) addImports(f *file) {
	for _, spec := range f.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		pkg, err := j.universe.Import(path)
		switch {
		case err != nil:
			j.problems = append(j.problems, problem{spec.Path.Pos(), err.Error()})
		case spec.Name == nil:
			j.after.imports[pkg.Name()] = path
		case spec.Name.Name == ".":
			j.after.imports[dotImport+path] = path
		default:
			j.after.imports[spec.Name.Name] = path
		}
	}
}

// declare enters the names of one of the cell's own pieces.
func (j *job) declare(f *file) {
	if kind := f.piece.Kind; kind == token.VAR || kind == token.LBRACE {
		for _, d := range f.names {
			v := j.addVariable(d.name)
			group := j.late
			if kind == token.VAR {
				group = j.early
			}
			if group[d.name] != nil {
				j.problems = append(j.problems, problem{d.ident.Pos(), d.name + " redeclared in this cell"})
			}
			v.ident, group[d.name], j.byIdent[d.ident], d.ident.Name = d.ident, v, v, v.hidden
		}
		return
	}
	f.decl = &declaration{Piece: f.piece, mentions: map[string]bool{}, aliases: f.aliases, imports: j.after.imports, order: j.next()}
	for _, u := range f.uses {
		if !u.local {
			f.decl.mentions[u.name] = true
		}
	}
	for _, d := range f.names {
		if key := f.keyOf(d); key != "init" && d.name != "_" {
			f.decl.keys, f.decl.mentions[owner(key)], j.after.entries[key] = append(f.decl.keys, key), true, entry{decl: f.decl}
			delete(j.after.variables, key)
		}
	}
}

// reload parses a stale declaration, without the names that have been redefined
// since. It returns nil if none is left, or if it is broken.
func (j *job) reload(d *declaration) *file {
	live := false
	for _, key := range d.keys {
		if j.after.entries[key].decl == d {
			live, j.after.entries[key] = true, entry{decl: d, broken: j.broken[d]}
		}
	}
	if !live || j.broken[d] != "" {
		return nil
	}
	f, _ := parse(d.Piece, j.universe.Program.Fset) // it has parsed before
	f.decl = d
	for _, name := range f.names {
		if j.after.entries[f.keyOf(name)].decl != d {
			name.ident.Name = "_"
		}
	}
	return f
}

// definedType follows aliases to a type that a cell declares, or returns "".
func (j *job) definedType(name string) string {
	for range len(j.after.entries) { // ends a cycle of aliases
		e, ok := j.after.entries[name]
		if !ok || e.decl.Kind != token.TYPE || e.broken != "" {
			break
		}
		target, isAlias := e.decl.aliases[name]
		if !isAlias {
			return name
		}
		name = target
	}
	return ""
}

func (j *job) checkReceiver(f *file) {
	receiver, _ := f.receiver()
	if receiver != nil && j.definedType(receiver.Name) == "" {
		j.problems = append(j.problems, problem{receiver.Pos(), "cannot define methods on " + receiver.Name + ": no cell declares it as a type"})
	}
}

func (j *job) addVariable(name string) *variable {
	v := &variable{name: name, hidden: name + host.Hidden + strconv.Itoa(len(j.variables))}
	j.variables = append(j.variables, v)
	return v
}

// oldVariable returns an earlier cell's variable, or nil.
func (j *job) oldVariable(name string) *variable {
	if old := j.after.variables[name]; old != nil && j.old[name] == nil {
		j.old[name] = j.addVariable(name)
		j.old[name].old, j.old[name].typ = old, old.Type
	}
	return j.old[name]
}

// check runs go/types twice: first to learn the types of the variables that
// statements declare, then with those variables moved to the package.
func (j *job) check() []problem {
	if len(j.problems) > 0 {
		return j.problems
	}
	problems := j.settle()
	statements, last := j.statements(), j.lastValue()
	if len(j.late) == 0 && last == nil {
		return problems
	}
	for _, v := range j.late {
		object := j.info.Defs[v.ident]
		if object == nil || !isValid(object.Type()) {
			return j.withoutLateNames(problems)
		}
		v.typ = object.Type()
	}
	if slices.ContainsFunc(problems, func(p problem) bool { return p.message == "no new variables on left side of :=" }) {
		return j.withoutLateNames(problems)
	}
	statements.assignTopLevel()
	if last != nil {
		last.X = &ast.CallExpr{Fun: &ast.Ident{NamePos: last.Pos(), Name: j.verb(Result)}, Lparen: last.Pos(), Args: []ast.Expr{last.X}, Rparen: last.End()}
	}
	return j.settle()
}

// settle runs go/types until no name needs correcting.
func (j *job) settle() []problem {
	for {
		if problems := j.pass(); !j.correct(problems) {
			return append(problems, j.problems...)
		}
	}
}

func (j *job) pass() (problems []problem) {
	j.pkg, j.info, j.syntax = types.NewPackage("main", "main"), host.NewInfo(), nil
	j.passes[j.pkg] = true
	for name, path := range j.packages {
		imported, _ := j.universe.Import(path) // it was checked when it was imported
		j.pkg.Scope().Insert(types.NewPkgName(token.NoPos, j.pkg, name, imported))
	}
	for _, object := range j.inserted {
		j.pkg.Scope().Insert(object)
	}
	j.syntax = append(j.syntax, j.declareVariables())
	for _, f := range j.files {
		j.syntax = append(j.syntax, f.File)
	}
	config := types.Config{Error: func(err error) {
		if p, ok := j.problemOf(err); ok {
			problems = append(problems, p)
		}
	}}
	_ = types.NewChecker(&config, j.universe.Program.Fset, j.pkg, j.info).Files(j.syntax) // Error has seen them all
	return problems
}

// unit completes the scope that follows the cell.
func (j *job) unit() *Unit {
	u := &Unit{Package: j.pkg, Files: j.syntax, Info: j.info, Scope: j.after, Variables: map[string]*Variable{}, Broken: map[string]string{}}
	for _, f := range j.files {
		for _, d := range f.names {
			j.enter(u, f, d)
		}
	}
	for d, why := range j.broken {
		for _, key := range d.keys {
			u.Broken[key] = why
		}
	}
	for _, group := range []map[string]*variable{j.old, j.early, j.late} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			v := group[name]
			declared := &Variable{Name: name, Type: j.pkg.Scope().Lookup(v.hidden).Type(), Storage: &rt.Variable{Name: name}}
			// Functions see a variable that is declared again with the same type.
			if previous := j.after.variables[name]; v.old != nil || previous != nil && types.Identical(previous.Type, declared.Type) {
				declared.Storage = previous.Storage
			}
			j.after.variables[name], u.Variables[v.hidden] = declared, declared
			if v.old == nil {
				u.Declared = append(u.Declared, declared)
			}
			if v == j.early[name] {
				u.Zeroed = append(u.Zeroed, declared)
			}
		}
	}
	return u
}

func (j *job) enter(u *Unit, f *file, d defined) {
	object, key := j.pkg.Scope().Lookup(d.ident.Name), f.keyOf(d)
	if f.decl != nil && j.after.entries[key].decl == f.decl {
		object = j.info.Defs[d.ident]
		j.after.entries[key] = entry{decl: f.decl, object: object}
		if name, ok := object.(*types.TypeName); ok && j.unchanged[key] {
			j.identities[name] = j.Identity(j.before.entries[key].object.(*types.TypeName))
		}
		if key == "main" && f.piece.Kind == token.FUNC && !j.stale[f] {
			u.RunsMain = !slices.ContainsFunc(j.statements().uses, func(u *use) bool { return u.name == "main" })
		}
	}
	if fset := j.universe.Program.Fset; d.start.IsValid() && !j.stale[f] {
		u.Bindings = append(u.Bindings, Binding{d.name, types.Default(object.Type()), fset.Position(d.start), fset.Position(d.end)})
	}
}
