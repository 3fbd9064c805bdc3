package host

import (
	"embed"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

// GoVersion is the version of the language in cells, whichever toolchain built the program.
const GoVersion = "go1.26"

// Generic code cannot be reached by reflection, so cells get versions from source.
//
//go:embed _generic/*.go
var genericSource embed.FS

// A Universe converts compiled names on demand, so that start-up converts none.
// It is not safe for concurrent use, except for its Conventions.
type Universe struct {
	Conventions
	Program *ssa.Program

	packages  map[string]*importable // by path; "" holds the verbs
	owners    map[string]*types.Package
	generics  map[string]*types.Package
	cellNames map[reflect.Type]string
	types     map[reflect.Type]types.Type
	compiled  map[types.Type]reflect.Type
	funcs     map[types.Object]Func
	vars      map[types.Object]reflect.Value
	concrete  []reflect.Type
	sealed    []sealedMethod
	results   map[reflect.Type]bool // see isResult
}

type importable struct {
	Package
	symbols *Symbols
	facade  *types.Package // holds the names converted so far
}

// NewUniverse offers packages to import, and verbs and types that need no import.
func NewUniverse(
	conventions Conventions, packages []Package, verbs map[string]any, named map[string]reflect.Type,
) *Universe {
	const mode = ssa.NaiveForm | ssa.InstantiateGenerics | ssa.BareInits | ssa.BuildSerially
	u := &Universe{
		Conventions: conventions,
		Program:     ssa.NewProgram(token.NewFileSet(), mode),
		packages:    map[string]*importable{},
		owners:      map[string]*types.Package{},
		generics:    map[string]*types.Package{},
		cellNames:   map[reflect.Type]string{},
		types:       map[reflect.Type]types.Type{},
		compiled:    map[types.Type]reflect.Type{},
		funcs:       map[types.Object]Func{},
		vars:        map[types.Object]reflect.Value{},
	}
	builtIn := Symbols{Funcs: verbs, Types: map[string]any{}}
	for name, t := range named {
		u.cellNames[t], builtIn.Types[name] = name, reflect.Zero(reflect.PointerTo(t)).Interface()
	}
	for _, p := range append(packages, Package{Name: Hidden, Load: func() Symbols { return builtIn }}) {
		u.packages[p.Path] = &importable{Package: p, facade: types.NewPackage(p.Path, p.Name)}
	}
	return u
}

// Paths lists what may be imported.
func (u *Universe) Paths() []string { return slices.Sorted(maps.Keys(u.packages))[1:] }

// Implicit maps the names of the packages that need no import to their paths.
func (u *Universe) Implicit() map[string]string {
	paths := map[string]string{}
	for path, p := range u.packages {
		if p.Implicit {
			paths[p.Name] = path
		}
	}
	return paths
}

// Import returns a package that holds only the names given to Lookup so far.
func (u *Universe) Import(path string) (*types.Package, error) {
	if p, ok := u.packages[path]; ok && path != "" {
		p.facade.MarkComplete()
		return p.facade, nil
	}
	if path == "unsafe" || path == "C" {
		return nil, fmt.Errorf("import %q is refused: cells cannot use unsafe or cgo", path)
	}
	hint := ""
	if nearest := suggest.Nearest(path, u.Paths()); nearest != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	available := strings.Join(u.Paths(), ", ")
	return nil, fmt.Errorf("package %q is not available%s; cells can import %s", path, hint, available)
}

// Names lists a package's exported names, or the verbs and their types for "".
func (u *Universe) Names(path string) []string {
	s := u.packages[path].load()
	var names []string
	for _, group := range []map[string]any{s.Funcs, s.Vars, s.Types, s.Consts, s.Untyped} {
		names = slices.AppendSeq(names, maps.Keys(group))
	}
	if generic := u.generic(path); generic != nil {
		unexported := func(name string) bool { return !token.IsExported(name) }
		names = append(names, slices.DeleteFunc(generic.Scope().Names(), unexported)...)
	}
	slices.Sort(names)
	return names
}

func (p *importable) load() *Symbols {
	if p.symbols == nil {
		p.symbols = new(p.Load())
	}
	return p.symbols
}

// Lookup returns a name in a package, or a verb or its type for the path "".
// It returns nil if there is none.
func (u *Universe) Lookup(path, name string) types.Object {
	p := u.packages[path]
	if object := p.facade.Scope().Lookup(name); object != nil {
		return object
	}
	object := u.convert(p, name)
	if object == nil && token.IsExported(name) {
		if generic := u.generic(path); generic != nil {
			object = generic.Scope().Lookup(name)
		}
	}
	if object != nil {
		p.facade.Scope().Insert(object)
	}
	return object
}

// Func returns the compiled function behind an object from Lookup.
func (u *Universe) Func(object types.Object) (Func, bool) {
	f, ok := u.funcs[object]
	return f, ok
}

// Var returns a pointer to the compiled variable behind an object from Lookup.
func (u *Universe) Var(object types.Object) (reflect.Value, bool) {
	pointer, ok := u.vars[object]
	return pointer, ok
}

// Alias returns a function of another name that calls the same compiled code.
func (u *Universe) Alias(function types.Object, name string) types.Object {
	return u.newFunc(function.Pkg(), name, u.funcs[function])
}

func (u *Universe) convert(p *importable, name string) types.Object {
	s := p.load()
	if function, ok := s.Funcs[name]; ok {
		f := Func{Name: p.Path + "." + name, Label: name, Value: reflect.ValueOf(function)}
		if p.Path == "" {
			f.Shape = u.PlainShape(f.Value.Type(), false)
		}
		return u.newFunc(p.facade, name, f)
	}
	if pointer, ok := s.Vars[name]; ok {
		t := u.TypeOf(reflect.TypeOf(pointer).Elem())
		variable := types.NewVar(token.NoPos, types.NewPackage(p.Path, p.Name), name, t)
		u.vars[variable] = reflect.ValueOf(pointer)
		return u.publish(variable)
	}
	if pointer, ok := s.Types[name]; ok {
		return types.NewTypeName(token.NoPos, p.facade, name, u.TypeOf(reflect.TypeOf(pointer).Elem()))
	}
	if value, ok := s.Consts[name]; ok {
		t := u.TypeOf(reflect.TypeOf(value))
		return types.NewConst(token.NoPos, p.facade, name, t, constantOf(reflect.ValueOf(value)))
	}
	if value, ok := s.Untyped[name]; ok {
		kind, exact := untypedConstant(value)
		return types.NewConst(token.NoPos, p.facade, name, types.Typ[kind], exact)
	}
	return nil
}

func (u *Universe) newFunc(like *types.Package, name string, f Func) types.Object {
	signature := u.signature(f.Value.Type(), f.Shape, nil)
	function := types.NewFunc(token.NoPos, types.NewPackage(like.Path(), like.Name()), name, signature)
	u.funcs[function] = f
	return u.publish(function)
}

// publish makes an object known to go/ssa. Each has a package to itself,
// because go/ssa lists a package's members only once.
func (u *Universe) publish(object types.Object) types.Object {
	object.Pkg().Scope().Insert(object)
	u.Program.CreatePackage(object.Pkg(), nil, nil, false)
	return object
}

func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	case v.CanFloat():
		return constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.Bool:
		return constant.MakeBool(v.Bool())
	}
	return constant.MakeString(v.String())
}

func untypedConstant(value any) (types.BasicKind, constant.Value) {
	switch value := value.(type) {
	case Number:
		numerator, denominator, fraction := strings.Cut(string(value), "/")
		whole := constant.MakeFromLiteral(numerator, token.INT, 0)
		if !fraction {
			return types.UntypedInt, whole
		}
		divisor := constant.MakeFromLiteral(denominator, token.INT, 0)
		return types.UntypedFloat, constant.ToFloat(constant.BinaryOp(whole, token.QUO, divisor))
	case rune:
		return types.UntypedRune, constant.MakeInt64(int64(value))
	case bool:
		return types.UntypedBool, constant.MakeBool(value)
	}
	return types.UntypedString, constantOf(reflect.ValueOf(value))
}

// generic returns the generic part of a package, or nil if it has none.
func (u *Universe) generic(path string) *types.Package {
	if pkg, ok := u.generics[path]; ok {
		return pkg
	}
	text, err := genericSource.ReadFile("_generic/" + strings.ReplaceAll(path, "/", "_") + ".go")
	if err != nil {
		u.generics[path] = nil
		return nil
	}
	pkg, err := u.buildGeneric(path, text)
	if err != nil {
		panic(fmt.Errorf("the generic part of package %s: %w", path, err))
	}
	return pkg
}

func (u *Universe) buildGeneric(path string, text []byte) (*types.Package, error) {
	file, err := parser.ParseFile(u.Program.Fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		ast.Inspect(file, func(node ast.Node) bool {
			selector, ok := node.(*ast.SelectorExpr)
			if ok && types.ExprString(selector.X) == u.packages[imported].Name {
				u.Lookup(imported, selector.Sel.Name)
			}
			return true
		})
	}
	files, info := []*ast.File{file}, NewInfo()
	pkg, err := (&types.Config{GoVersion: GoVersion, Importer: u}).Check(path, u.Program.Fset, files, info)
	if err == nil {
		u.generics[path] = pkg
		u.Program.CreatePackage(pkg, files, info, false).Build()
	}
	return pkg, err
}

// NewInfo returns the type information that go/ssa needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}
