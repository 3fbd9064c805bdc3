// Package check type-checks a cell against what earlier cells declared.
//
// Each cell is a package of its own, in which earlier names appear as objects.
// When a cell changes a name, the declarations that depend on it are stale, and
// are checked again from their source, in the cell's package.
package check

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Scope is what a session has declared. A check leaves it unchanged, and
// returns the scope that holds after the cell. The zero Scope is empty.
type Scope struct {
	entries   map[string]entry     // functions, types and constants by name, and methods as "T.m"
	variables map[string]*Variable // these hide entries, wherever a variable makes sense
	imports   map[string]string    // paths by name; a dot import is under its own path
	withdrawn map[string]bool      // see Withdraw
}

// A Variable is a name for storage that outlives its cell.
type Variable struct {
	Name    string
	Type    types.Type
	Storage *rt.Variable
}

type entry struct {
	decl   *declaration
	object types.Object // nil while it is broken
	broken string       // why it no longer compiles
}

// A declaration is the source of one or more entries.
type declaration struct {
	source.Piece
	keys     []string
	mentions map[string]bool   // its own names, and those that it takes from outside
	imports  map[string]string // as they were when it was declared
	aliases  map[string]string // what each of its aliases stands for, less any star
	order    int
}

// owner returns a key's name, or for a method the name of its type.
func owner(key string) string {
	name, _, _ := strings.Cut(key, ".")
	return name
}

func cloned[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return maps.Clone(m)
}

// Has reports whether a cell has declared a name.
func (s Scope) Has(name string) bool { return s.variables[name] != nil || s.entries[name].decl != nil }

// Object returns a function, type or constant by its name, or a method as "T.m", or nil.
func (s Scope) Object(key string) types.Object { return s.entries[key].object }

// Text returns the source that declares an Object, without its comments and layout.
func (s Scope) Text(key string) string { return source.Normal(s.entries[key].decl.Text) }

// Withdraw returns the scope without declarations that a cell did not finish. If
// stale is true, functions may have been compiled for them, and checking any cell
// in the returned scope compiles those again.
func (s Scope) Withdraw(unfinished []Declaration) (scope Scope, stale bool) {
	s.variables, s.withdrawn = cloned(s.variables), map[string]bool{}
	for _, d := range slices.Backward(unfinished) {
		if s.variables[d.Name] = d.Earlier; d.Earlier == nil {
			delete(s.variables, d.Name)
		}
		if d.Earlier == nil || d.Earlier.Storage != d.Storage {
			s.withdrawn[d.Name] = true
		}
	}
	return s, len(s.withdrawn) > 0
}

// Variables lists the variables, by name.
func (s Scope) Variables() []*Variable {
	byName := func(a, b *Variable) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(s.variables), byName)
}

// Objects lists the functions, types and constants, by name.
func (s Scope) Objects() (objects []types.Object) {
	for _, key := range slices.Sorted(maps.Keys(s.entries)) {
		if e := s.entries[key]; e.object != nil && key == owner(key) {
			objects = append(objects, e.object)
		}
	}
	return objects
}

// Imports maps the names of imported packages to their paths.
func (s Scope) Imports() map[string]string { return maps.Clone(s.imports) }

// dependents returns the declarations that depend on the changed names, in their
// order, and adds their names to those.
func (s Scope) dependents(changed map[string]bool) (stale []*declaration) {
	seen := map[*declaration]bool{}
	for before := 0; before != len(changed); {
		before = len(changed)
		for _, e := range s.entries {
			if !seen[e.decl] && overlap(e.decl.mentions, changed) {
				seen[e.decl], stale = true, append(stale, e.decl)
				for _, key := range e.decl.keys {
					changed[owner(key)] = true
				}
			}
		}
		for _, v := range s.variables {
			hasChanged := func(name *types.TypeName) bool { return changed[name.Name()] && s.isCurrent(name) }
			if mentionsType(v.Type, hasChanged) {
				changed[v.Name] = true
			}
		}
	}
	slices.SortFunc(stale, func(a, b *declaration) int { return a.order - b.order })
	return stale
}

func (s Scope) isCurrent(name *types.TypeName) bool { return s.entries[name.Name()].object == name }

func overlap(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for name := range a {
		if b[name] {
			return true
		}
	}
	return false
}

// unchanged returns the types and constants among decls that mean what they
// meant before. Such a type keeps its identity, so its values stay usable.
func (s Scope) unchanged(decls []*declaration, changed map[string]bool) map[string]bool {
	same := map[*declaration]bool{}
	for _, d := range decls {
		same[d] = d.Kind != token.FUNC && !slices.ContainsFunc(d.keys, func(key string) bool {
			old := s.entries[key]
			return old.object == nil || !d.repeats(old.decl)
		})
	}
	for {
		names, settled := map[string]bool{}, true
		for d, ok := range same {
			for _, key := range d.keys {
				names[key] = ok
			}
		}
		for d, ok := range same {
			for name := range d.mentions {
				if ok && changed[name] && !names[name] {
					same[d], settled = false, false
				}
			}
		}
		if settled {
			return names
		}
	}
}

func (d *declaration) repeats(old *declaration) bool {
	for name := range d.mentions {
		if now, before := d.imports[name], old.imports[name]; now != before && before != "" {
			return false
		}
	}
	return d == old || source.Normal(d.Text) == source.Normal(old.Text)
}

// mentionsType reports whether spelling t takes a defined type that matches.
func mentionsType(t types.Type, match func(*types.TypeName) bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && match(named.Obj()) {
		return true
	}
	return slices.ContainsFunc(Parts(t), func(part types.Type) bool { return mentionsType(part, match) })
}

// Parts lists the types that spelling t takes: for a defined type, its type arguments.
func Parts(t types.Type) (parts []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Signature:
		return append(Parts(t.Params()), Parts(t.Results())...)
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}
