package check

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

type problem struct {
	pos     token.Pos
	message string
}

// problemOf drops what a notebook allows: unused names, and a last expression.
func (j *job) problemOf(err error) (problem, bool) {
	e, _ := errors.AsType[types.Error](err)
	unused := strings.HasSuffix(e.Msg, " is not used")
	last := j.lastStatement()
	inLast := last != nil && e.Pos >= last.Pos() && e.Pos < j.statements().FileEnd
	isResult := unused && inLast && j.isValue(last, e.Pos)
	isUnusedName := e.Soft && strings.Contains(e.Msg, "not used")
	continuesAnother := strings.HasPrefix(e.Msg, "\t")
	if isResult || isUnusedName || continuesAnother {
		return problem{}, false
	}
	return problem{e.Pos, e.Msg}, true
}

// isValue reports whether a complaint at pos is about the statement's whole expression.
func (j *job) isValue(statement ast.Stmt, pos token.Pos) bool {
	expression := expressionOf(statement)
	return expression != nil && (pos == expression.Pos() || pos == ast.Unparen(expression).Pos())
}

// withoutLateNames drops the complaints that a first pass makes of declarations
// that use the statements' variables.
func (j *job) withoutLateNames(problems []problem) []problem {
	real := slices.DeleteFunc(slices.Clone(problems), func(p problem) bool {
		name, undefined := strings.CutPrefix(p.message, "undefined: ")
		return undefined && strings.Contains(name, host.Hidden) && !strings.Contains(name, ".")
	})
	if len(real) > 0 {
		return real
	}
	if len(problems) == 0 {
		return []problem{{j.statements().body().Pos(), "the types of this cell's variables cannot be worked out"}}
	}
	return []problem{{
		problems[0].pos,
		"a type or constant cannot depend on a variable of the same cell; declare the variable in an earlier cell",
	}}
}

func (j *job) earlier(a, b problem) int {
	x, y := j.universe.Program.Fset.Position(a.pos), j.universe.Program.Fset.Position(b.pos)
	return cmp.Or(cmp.Compare(y.Filename, x.Filename), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

// BrokenMessage is the error for using a declaration that a later cell has broken.
func BrokenMessage(name, why string) string {
	return name + " no longer compiles after a later cell's change (" + why + "); declare it again"
}

var hiddenPatterns = sync.OnceValues(func() (qualifier, suffix *regexp.Regexp) {
	return regexp.MustCompile(`(^|[^\pL\d_])(?:` + host.Hidden + `|"[^"]*")\.`), regexp.MustCompile(host.Hidden + `\d*`)
})

// Reveal removes what makes generated names unique.
func Reveal(text string) string {
	if !strings.Contains(text, host.Hidden) {
		return text
	}
	qualifier, suffix := hiddenPatterns()
	return suffix.ReplaceAllString(qualifier.ReplaceAllString(text, "$1"), "")
}

func (j *job) describe(p problem) *source.Error {
	at, message := j.universe.Program.Fset.Position(p.pos), Reveal(p.message)
	message = strings.NewReplacer(
		"argument to result", "the cell's last expression",
		" main.", " ", "*main.", "*", "]main.", "]",
	).Replace(message)
	missingMember := regexp.MustCompile(`type \*?(\w+) has no field or method (\w+)`)
	if match := missingMember.FindStringSubmatch(message); match != nil {
		if why := j.after.entries[match[1]+"."+match[2]].broken; why != "" {
			return &source.Error{At: at, Message: BrokenMessage(match[2], why)}
		}
	}
	isUnknown := strings.Contains(message, "undefined") || strings.HasPrefix(message, "unknown field")
	if f := j.fileAt(p.pos); f != nil && isUnknown {
		message += j.hint(f, p.pos)
	}
	return &source.Error{At: at, Message: message}
}

// hint suggests what an unknown name at pos should have been.
func (j *job) hint(f *file, pos token.Pos) string {
	var ident *ast.Ident
	var known []string
	astutil.Apply(f.File, func(c *astutil.Cursor) bool {
		switch node := c.Node().(type) {
		case *ast.SelectorExpr:
			if node.Sel.Pos() == pos {
				ident, known = node.Sel, names(j.members(node.X))
			}
		case *ast.CompositeLit:
			for _, element := range node.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok && pair.Pos() == pos {
					ident, _ = pair.Key.(*ast.Ident)
					known = names(j.fields(j.info.TypeOf(node)))
				}
			}
		case *ast.Ident:
			if ident == nil && node.Pos() == pos {
				ident = node
			}
		}
		return true
	}, nil)
	if ident == nil {
		return ""
	}
	if known == nil {
		for _, importable := range j.universe.Paths() {
			if path.Base(importable) == ident.Name {
				return fmt.Sprintf("; add import %q", importable)
			}
		}
		known = slices.Concat(j.universe.Names(""),
			slices.Sorted(maps.Keys(j.after.variables)), slices.Sorted(maps.Keys(j.late)),
			slices.Sorted(maps.Keys(j.after.entries)), slices.Sorted(maps.Keys(j.implicit)))
	}
	nearest := suggest.Misspelt(ident.Name, known)
	if nearest != "" && nearest != ident.Name && !strings.Contains(nearest, host.Hidden) {
		return "; did you mean " + nearest + "?"
	}
	return ""
}

func names(objects []types.Object) []string {
	list := []string{}
	for _, object := range objects {
		list = append(list, object.Name())
	}
	return list
}
