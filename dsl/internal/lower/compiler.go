// Package lower turns a checked cell into code that yaegi runs correctly.
//
// yaegi miscomputes much ordinary Go, so it never sees a cell as typed. The cell
// goes through go/ssa and comes out as flat functions of assignments and gotos,
// over erased types. Whatever yaegi is not trusted with is a call into package rt.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Compiler lowers the cells of one session. It is not safe for concurrent use.
type Compiler struct {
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
		universe: universe, runtime: runtime, identity: identity,
		keys: map[types.Type]string{}, erased: map[string]reflect.Type{}, descriptions: map[string]description{},
		functions: map[*ssa.Function]*rt.Function{}, slots: map[string]*rt.Function{}, latest: map[string]*rt.Function{},
		variables: map[types.Object]*check.Variable{}, writes: map[*ssa.Function]writes{}, meanings: map[string]string{},
		enclosing:  map[*types.TypeName][]types.Type{},
		localTypes: map[token.Pos]int{}, definitions: map[string]definition{}, bindings: map[ast.Node][]*rt.Binding{},
	}
}

// Signatures returns a compiled type's methods as cells see them.
func (c *Compiler) Signatures(t reflect.Type) map[string]string {
	return c.signatures(c.universe.TypeOf(t))
}

// A unit is the lowering of one cell.
type unit struct {
	*Compiler
	*module
	queue   []*ssa.Function
	copies  int
	local   map[*ssa.Function]*lowered
	discard []func() // forget what a refused cell has added
	install []func() // put the cell's code in force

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
	u := &unit{Compiler: c, module: newModule(), local: map[*ssa.Function]*lowered{}}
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
			err = &source.Error{At: c.universe.Program.Fset.Position(refused.pos), Message: check.Reveal(refused.message)}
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
	program := &Program{runtime: u.runtime, declarations: u.declareVariables(checked)}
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
		u.emit(u.queue[i])
	}
	for name, why := range checked.Broken {
		u.retire(name, check.BrokenMessage(name, why))
	}

	loaded := u.load()
	for _, fn := range u.queue {
		*u.local[fn].body = loaded.function(u.local[fn].name)
		if fn.Parent() != nil || isTopLevel(fn) {
			delete(u.functions, fn) // no later cell can name it, so its interpreter may be freed
		}
	}
	u.runtime.Control(loaded.switches)
	program.at = loaded.at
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

// A lowered is a function of the unit.
type lowered struct {
	name   string // in the module
	slot   *rt.Function
	body   *rt.Op // set once the module is loaded
	copied bool   // from an earlier cell, for direct calls; it has no slot here
}

// function returns the slot for a function, and lowers it if that has not been done.
func (u *unit) function(fn *ssa.Function) *rt.Function {
	if slot, ok := u.functions[fn]; ok {
		return slot
	}
	if compiled, ok := u.compiledFunction(fn); ok {
		return u.runtime.HostFunction(compiled, token.NoPos)
	}
	slot := &rt.Function{Name: displayName(fn)}
	if name := u.declaredName(fn); name != "" {
		key := name + u.key(fn.Signature)
		if u.slots[key] == nil {
			u.slots[key] = slot
		}
		if slot = u.slots[key]; u.latest[name] != slot {
			u.retire(name, slot.Name+" has been declared again with another signature; run the cell that made this function value again")
			u.install = append(u.install, func() { u.latest[name] = slot })
		}
	}
	record(u, u.functions, fn, slot)
	u.queue, u.local[fn] = append(u.queue, fn), &lowered{name: u.fresh("F"), slot: slot, body: new(rt.Op)}
	return slot
}

// retire makes calls of a function's earlier definition fail.
func (u *unit) retire(name, message string) {
	if slot := u.latest[name]; slot != nil {
		u.define(slot, rt.Refuse(message))
	}
}

func (u *unit) define(slot *rt.Function, code *rt.Code) {
	u.install = append(u.install, func() { slot.Define(code) })
}

// declaredName identifies a function or method that a later cell could declare again, or is "".
func (u *unit) declaredName(fn *ssa.Function) string {
	object := fn.Object()
	if object == nil || isWrapper(fn) || fn.Parent() != nil || object.Pkg().Path() != "main" || slices.Contains([]string{"init", "_", source.Body}, object.Name()) {
		return ""
	}
	name := object.Name()
	if receiver := fn.Signature.Recv(); receiver != nil {
		return u.key(receiver.Type()) + "." + name
	}
	for _, argument := range fn.TypeArgs() {
		name += "," + u.key(argument)
	}
	return name
}

// isWrapper reports whether go/ssa made a function only to pass a call on.
func isWrapper(fn *ssa.Function) bool {
	return slices.ContainsFunc([]string{"wrapper", "bound", "thunk"}, func(kind string) bool { return strings.HasPrefix(fn.Synthetic, kind) })
}

func displayName(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() == nil || fn.Name() == source.Body {
		return "literal"
	}
	return check.Reveal(fn.Object().Name())
}

// compiledFunction returns the compiled code behind a function that has no body.
func (c *Compiler) compiledFunction(fn *ssa.Function) (host.Func, bool) {
	if fn.Blocks != nil {
		return host.Func{}, false
	}
	if f, ok := c.universe.Func(fn.Object()); ok {
		return f, true
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		if f, ok := c.universe.Method(c.erase(receiver.Type()), fn.Name()); ok {
			return f, true
		}
	}
	refuse(fn.Pos(), "%s has no body", fn.Name())
	return host.Func{}, false
}
