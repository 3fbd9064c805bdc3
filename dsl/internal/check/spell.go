package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// A speller writes a type as source for the pass that is about to run. That pass
// makes some defined types anew, so they go by name; all else goes by an alias.
type speller struct {
	*job
	aliases int
}

// declareVariables returns a file that declares the variables whose types are known.
func (j *job) declareVariables() *ast.File {
	s, text := &speller{job: j}, "package main\n"
	for _, v := range j.variables {
		if v.typ != nil {
			text += "var " + v.hidden + " " + s.spell(v.typ) + "\n"
		}
	}
	syntax, err := parser.ParseFile(j.universe.Program.Fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		panic(fmt.Errorf("spelling the variables' types: %w", err))
	}
	return syntax
}

func (s *speller) remade(name *types.TypeName) bool {
	return s.passes[name.Pkg()] || s.unchanged[name.Name()] && s.before.isCurrent(name)
}

func (s *speller) alias(t types.Type) string {
	s.aliases++
	name := host.Hidden + "type" + strconv.Itoa(s.aliases)
	s.pkg.Scope().Insert(types.NewTypeName(token.NoPos, s.pkg, name, t))
	return name
}

func (s *speller) list(parts []types.Type) []string {
	spelt := make([]string, len(parts))
	for i, part := range parts {
		spelt[i] = s.spell(part)
	}
	return spelt
}

func (s *speller) spell(t types.Type) string {
	if t = types.Unalias(t); !mentionsType(t, s.remade) {
		return s.alias(t)
	}
	parts := s.list(Parts(t))
	switch t := t.(type) {
	case *types.Named:
		name := t.Obj().Name()
		if !s.remade(t.Obj()) {
			name = s.alias(t.Origin())
		}
		if len(parts) > 0 {
			name += "[" + strings.Join(parts, ", ") + "]"
		}
		return name
	case *types.Pointer:
		return "*" + parts[0]
	case *types.Slice:
		return "[]" + parts[0]
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), parts[0])
	case *types.Map:
		return "map[" + parts[0] + "]" + parts[1]
	case *types.Chan:
		keywords := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return keywords[t.Dir()] + " (" + parts[0] + ")"
	case *types.Signature:
		return s.spellSignature(t)
	case *types.Struct:
		for i := range parts {
			parts[i] = s.field(t.Field(i), parts[i]) + " " + strconv.Quote(t.Tag(i))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case *types.Interface:
		for i := range parts {
			parts[i] = t.Method(i).Name() + strings.TrimPrefix(s.spellSignature(t.Method(i).Signature()), "func")
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	}
	panic(fmt.Errorf("cannot spell the type %s", t))
}

// spellSignature spells a function type in full, never by an alias.
func (s *speller) spellSignature(t *types.Signature) string {
	params := s.list(Parts(t.Params()))
	if n := len(params); t.Variadic() {
		params[n-1] = "..." + s.spell(t.Params().At(n-1).Type().(*types.Slice).Elem())
	}
	return "func(" + strings.Join(params, ", ") + ") (" + strings.Join(s.list(Parts(t.Results())), ", ") + ")"
}

// field spells a struct's field. An embedded one takes its name from its type,
// so an alias for it lives in a package of its own.
func (s *speller) field(field *types.Var, spelt string) string {
	switch {
	case !field.Embedded():
		return field.Name() + " " + spelt
	case mentionsType(field.Type(), s.remade):
		return spelt
	}
	t, star := field.Type(), ""
	if pointer, ok := t.(*types.Pointer); ok {
		t, star = pointer.Elem(), "*"
	}
	if !field.Exported() {
		s.pkg.Scope().Insert(types.NewTypeName(token.NoPos, s.pkg, field.Name(), t))
		return star + field.Name()
	}
	s.aliases++
	holder := types.NewPackage("holder", host.Hidden+"package"+strconv.Itoa(s.aliases))
	holder.Scope().Insert(types.NewTypeName(token.NoPos, holder, field.Name(), t))
	s.pkg.Scope().Insert(types.NewPkgName(token.NoPos, s.pkg, holder.Name(), holder))
	return star + holder.Name() + "." + field.Name()
}
