// Package lower turns a checked cell into code that runs.
//
// The cell goes through go/ssa, and its types are erased to ones that package reflect
// can build. Each function then takes one of two paths:
//
//   - A cell's statements, unless they loop, are written out for yaegi (yaegi_*.go).
//     yaegi miscomputes much ordinary Go, so it gets only assignments and gotos.
//   - Functions and loops are assembled for the register machine (machine_*.go).
//
// Either path can run any function. Both follow one plan, and call the same helpers
// in package rt for what they do not do themselves.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Compiler lowers the cells of one session. It is not safe for concurrent use.
type Compiler struct {
	YaegiAlone bool // nothing goes to the register machine

	universe *host.Universe
	runtime  *rt.Runtime
	identity func(*types.TypeName) int

	keys         map[types.Type]string
	erased       map[string]reflect.Type // by key
	descriptions map[string]description  // by key
	functions    map[*ssa.Function]*rt.Function
	slots        map[string]*rt.Function // of declared functions, by name and signature
	latest       map[string]*rt.Function // the same, by name alone
	variables    map[types.Object]*check.Variable
	writes       map[*ssa.Function]writes
	enclosing    map[*types.TypeName][]types.Type // see noteLocalTypes
	localTypes   map[token.Pos]int                // see numberLocalTypes
	meanings     map[string]string                // by key
	definitions  map[string]definition            // by name
	bindings     map[ast.Node][]*rt.Binding       // by a function's syntax
}

// New returns a Compiler. identity numbers the cells' defined types.
func New(universe *host.Universe, runtime *rt.Runtime, identity func(*types.TypeName) int) *Compiler {
	return &Compiler{
		universe:     universe,
		runtime:      runtime,
		identity:     identity,
		keys:         map[types.Type]string{},
		erased:       map[string]reflect.Type{},
		descriptions: map[string]description{},
		functions:    map[*ssa.Function]*rt.Function{},
		slots:        map[string]*rt.Function{},
		latest:       map[string]*rt.Function{},
		variables:    map[types.Object]*check.Variable{},
		writes:       map[*ssa.Function]writes{},
		enclosing:    map[*types.TypeName][]types.Type{},
		localTypes:   map[token.Pos]int{},
		meanings:     map[string]string{},
		definitions:  map[string]definition{},
		bindings:     map[ast.Node][]*rt.Binding{},
	}
}

// Signatures returns a compiled type's methods as cells see them.
func (c *Compiler) Signatures(t reflect.Type) map[string]string {
	return c.signatures(c.universe.TypeOf(t))
}

// A unit is the lowering of one cell.
type unit struct {
	*Compiler
	yaegi    *module
	queue    []*ssa.Function
	lastCall *token.Pos // see Program.LastCall
	discard  []func()   // forget what a refused cell has added
	install  []func()   // put the cell's code in force

	declarations map[*check.Variable]*declaration
}

// record sets a map's entry, until the cell is refused.
func record[K comparable, V any](u *unit, m map[K]V, key K, value V) {
	before, had := m[key]
	m[key] = value
	u.discard = append(u.discard, func() {
		if m[key] = before; !had {
			delete(m, key)
		}
	})
}

type refusal struct {
	pos     token.Pos
	message string
}

func refuse(pos token.Pos, format string, args ...any) {
	panic(&refusal{pos, fmt.Sprintf(format, args...)})
}

// Compile lowers a cell. Any error is a *source.Error, and leaves nothing behind.
func (c *Compiler) Compile(checked *check.Unit) (program *Program, err error) {
	u := &unit{Compiler: c, yaegi: newModule(), lastCall: new(token.Pos)}
	u.declarations = map[*check.Variable]*declaration{}
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		for _, discard := range slices.Backward(u.discard) {
			discard()
		}
		err = source.Fault(failure)
		if refused, ok := failure.(*refusal); ok {
			at := c.universe.Program.Fset.Position(refused.pos)
			err = &source.Error{At: at, Message: check.Reveal(refused.message)}
		}
	}()
	return u.compile(checked), nil
}

func (u *unit) compile(checked *check.Unit) *Program {
	countArrays(checked)
	u.numberLocalTypes(checked)
	pkg := u.universe.Program.CreatePackage(checked.Package, checked.Files, checked.Info, false)
	pkg.Build()
	u.allocateVariables(checked)
	u.outdateDefinitions(checked)
	u.noteBindings(checked)
	program := &Program{runtime: u.runtime, declarations: u.declareVariables(checked), lastCall: u.lastCall}
	u.refreshMethods(checked)
	for _, name := range checked.Package.Scope().Names() {
		u.lowerMember(pkg.Members[name])
	}
	if initialiser := pkg.Func("init"); len(initialiser.Blocks[0].Instrs) > 1 {
		program.initialiser = u.function(initialiser)
	}
	program.entries = append(program.entries, u.function(pkg.Func(source.Body)))
	if main := pkg.Func("main"); checked.RunsMain {
		program.entries = append(program.entries, u.function(main))
	}
	for i := 0; i < len(u.queue); i++ {
		u.translate(u.queue[i])
	}
	for name, why := range checked.Broken {
		u.retire(name, check.BrokenMessage(name, why))
	}

	u.yaegi.load()
	for _, fn := range u.queue {
		if fn.Parent() != nil || isTopLevel(fn) {
			delete(u.functions, fn) // no later cell can name it, so its code may be freed
		}
	}
	for _, install := range u.install {
		install()
	}
	return program
}

// lowerMember lowers a declared function, or a declared type's methods, now, so
// that callers see the new code and refusals come with the declaration.
func (u *unit) lowerMember(member ssa.Member) {
	switch member := member.(type) {
	case *ssa.Function:
		if member.TypeParams().Len() == 0 {
			u.function(member)
		}
	case *ssa.Type:
		if named, ok := member.Type().(*types.Named); ok && named.TypeParams().Len() == 0 {
			for method := range named.Methods() {
				u.function(u.universe.Program.FuncValue(method))
			}
		}
	}
}
