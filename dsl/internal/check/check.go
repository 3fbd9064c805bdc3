package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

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
	hidden     []string // see hides
}

// New returns a Checker that refuses the hidden methods, each named as "import/path.Type.Method".
func New(universe *host.Universe, hidden []string) *Checker {
	return &Checker{
		universe: universe, implicit: universe.Implicit(), hidden: hidden,
		verbs: map[string]types.Object{}, identities: map[*types.TypeName]int{},
	}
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
	Scope   Scope // the session's, if the cell runs to its end
	Draft   *Draft

	Variables map[string]*Variable // those that it names, by their names in Package
	Declared  []Declaration        // of those that it declares
	Dropped   []*Variable          // whose names it gives to a function, type or constant
	Broken    map[string]string    // stale functions and methods that no longer compile, and why
	RunsMain  bool
	Bindings  []Binding
}

// A Declaration is that of a variable.
type Declaration struct {
	*Variable
	Earlier *Variable // what the name meant before, or nil
	Early   bool      // it is initialised before any statement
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
	found     []problem // all that the check found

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
	unit := j.unit()
	unit.Draft = j.draft(text)
	return unit, nil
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
			after: Scope{
				entries: cloned(scope.entries), variables: cloned(scope.variables), imports: cloned(scope.imports),
			},
			early: map[string]*variable{}, late: map[string]*variable{}, old: map[string]*variable{},
			byIdent: map[*ast.Ident]*variable{}, bound: map[*use]*variable{},
			packages: map[string]string{}, inserted: map[string]types.Object{}, passes: map[*types.Package]bool{},
		}
		if err := j.load(pieces); err != nil {
			return nil, err
		}
		problems, known := j.check(), len(broken)
		j.found = problems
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
	declaresNothing := func(p problem) bool { return p.message == "no new variables on left side of :=" }
	if slices.ContainsFunc(problems, declaresNothing) {
		return j.withoutLateNames(problems)
	}
	if uncalled := j.uncalledMethod(last); uncalled != nil {
		return append(problems, uncalled...)
	}
	statements.assignTopLevel()
	if last != nil {
		last.X = j.callVerb(Result, last.X)
	}
	return j.settle()
}

// settle runs go/types until no name needs correcting.
func (j *job) settle() []problem {
	for {
		if problems := j.pass(); !j.correct(problems) {
			return slices.Concat(j.hiddenSelections(), problems, j.problems)
		}
	}
}

func (j *job) pass() (problems []problem) {
	j.pkg, j.info = types.NewPackage("main", "main"), host.NewInfo()
	j.syntax = nil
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
	config := types.Config{GoVersion: host.GoVersion, Error: func(err error) {
		if p, ok := j.problemOf(err); ok {
			problems = append(problems, p)
		}
	}}
	_ = types.NewChecker(&config, j.universe.Program.Fset, j.pkg, j.info).Files(j.syntax) // Error has seen them all
	return problems
}

// unit completes the scope that follows the cell.
func (j *job) unit() *Unit {
	u := &Unit{
		Package: j.pkg, Files: j.syntax, Info: j.info, Scope: j.after,
		Variables: map[string]*Variable{}, Broken: map[string]string{},
	}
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
			typ := j.pkg.Scope().Lookup(v.hidden).Type()
			declared := &Variable{Name: name, Type: typ, Storage: &rt.Variable{Name: name}}
			// Functions see a variable that is declared again with the same type.
			previous := j.after.variables[name]
			if v.old != nil || previous != nil && types.Identical(previous.Type, declared.Type) {
				declared.Storage = previous.Storage
			}
			j.after.variables[name], u.Variables[v.hidden] = declared, declared
			if v.old == nil {
				u.Declared = append(u.Declared, Declaration{declared, previous, v == j.early[name]})
			}
		}
	}
	for name, v := range j.before.variables {
		if now := j.after.variables[name]; now == nil || j.old[name] == nil && now.Storage != v.Storage {
			u.Dropped = append(u.Dropped, v)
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
		start, end := fset.Position(d.start), fset.Position(d.end)
		u.Bindings = append(u.Bindings, Binding{d.name, types.Default(object.Type()), start, end})
	}
}
