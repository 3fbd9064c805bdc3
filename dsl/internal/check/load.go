package check

import (
	"go/token"
	"strconv"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// load parses the cell and what it makes stale, and resolves their names.
func (j *job) load(pieces []source.Piece) error {
	changed := cloned(j.before.withdrawn)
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
			j.stale[f] = true
			j.files, decls = append(j.files, f), append(decls, d)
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
			v.ident, d.ident.Name = d.ident, v.hidden
			group[d.name], j.byIdent[d.ident] = v, v
		}
		return
	}
	f.decl = &declaration{
		Piece: f.piece, mentions: map[string]bool{}, aliases: f.aliases, imports: j.after.imports, order: j.next(),
	}
	for _, u := range f.uses {
		if !u.local {
			f.decl.mentions[u.name] = true
		}
	}
	for _, d := range f.names {
		if key := f.keyOf(d); key != "init" && d.name != "_" {
			f.decl.keys = append(f.decl.keys, key)
			f.decl.mentions[owner(key)] = true
			j.after.entries[key] = entry{decl: f.decl}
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
		message := "cannot define methods on " + receiver.Name + ": no cell declares it as a type"
		j.problems = append(j.problems, problem{receiver.Pos(), message})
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
