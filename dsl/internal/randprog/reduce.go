package randprog

import (
	"cmp"
	"errors"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// batchSize is how many smaller programs are tried at once.
const batchSize = 16

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	with       string
}

// A Checker type-checks programs.
type Checker struct{ importer types.Importer }

// NewChecker returns a Checker, which needs the go tool.
func NewChecker() Checker { return Checker{importer.Default()} }

// Check returns a program's first compile error.
func (c Checker) Check(p Program) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", preamble()+p.Source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	_, err = (&types.Config{Importer: c.importer}).Check("main", files, []*ast.File{file}, nil)
	return err
}

// repair blanks the names that an edit left unused, and reports whether p then compiles.
func (c Checker) repair(p Program) (Program, bool) {
	for {
		err := c.Check(p)
		var problem types.Error
		if !errors.As(err, &problem) {
			return p, err == nil
		}
		at := problem.Fset.PositionFor(problem.Pos, false).Offset - len(preamble())
		name, unused := strings.CutPrefix(problem.Msg, "declared and not used: ")
		switch {
		case unused && name != "_":
			p = p.apply(edit{at, at + len(name), "_"})
		case strings.HasPrefix(problem.Msg, "no new variables") && strings.HasPrefix(p.Source[at:], ":="):
			p = p.apply(edit{at, at + 1, ""})
		case strings.HasPrefix(problem.Msg, "label ") && strings.HasSuffix(problem.Msg, "not used"):
			p = p.apply(edit{at, at + strings.Index(p.Source[at:], ":") + 1, ""})
		default:
			return p, false
		}
	}
}

func preamble() string { return header + Prelude + "\n//line program:1\n" }

// Reduce returns a smaller program that still shows a fault. Since compiling is
// slow, faulty judges many well-typed candidates at once.
func Reduce(p Program, faulty func([]Program) []bool) Program {
	checker := NewChecker()
	kept := map[string]bool{} // texts that could not be removed
	for {
		var edits []edit
		var candidates []Program
		for _, e := range p.edits() {
			overlaps := func(other edit) bool { return e.start < other.end && other.start < e.end }
			if len(edits) == batchSize || kept[p.key(e)] || slices.ContainsFunc(edits, overlaps) {
				continue
			}
			if candidate, ok := checker.repair(p.apply(e)); ok {
				edits, candidates = append(edits, e), append(candidates, candidate)
			}
		}
		if len(edits) == 0 {
			return p.formatted()
		}
		var harmless []edit
		for i, stillFaulty := range faulty(candidates) {
			if stillFaulty {
				harmless = append(harmless, edits[i])
			} else {
				kept[p.key(edits[i])] = true
			}
		}
		// Edits that are harmless alone nearly always are together.
		for ; len(harmless) > 0; harmless = harmless[:len(harmless)/2] {
			together, ok := checker.repair(p.apply(harmless...))
			if len(harmless) == 1 || ok && faulty([]Program{together})[0] {
				p = together
				break
			}
		}
	}
}

func (p Program) key(e edit) string { return p.Source[e.start:e.end] + "\x00" + e.with }

func (p Program) apply(edits ...edit) Program {
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return b.start - a.start }) {
		p.Source = p.Source[:e.start] + e.with + p.Source[e.end:]
	}
	return p
}

func (p Program) formatted() Program {
	if text, err := format.Source([]byte(p.Source)); err == nil {
		p.Source = strings.Join(
			slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" }),
			"\n",
		) + "\n"
	}
	return p
}

// edits lists ways to shorten a program, the largest first.
func (p Program) edits() (edits []edit) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", header+p.Source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	offset := func(pos token.Pos) int { return files.PositionFor(pos, false).Offset - len(header) }
	replace := func(n ast.Node, with string) { edits = append(edits, edit{offset(n.Pos()), offset(n.End()), with}) }
	text := func(n ast.Node) string { return p.Source[offset(n.Pos()):offset(n.End())] }
	remove := func(statements []ast.Stmt) {
		for _, s := range statements {
			if _, empty := s.(*ast.EmptyStmt); !empty {
				replace(s, "")
			}
		}
	}
	for _, declaration := range file.Decls[:len(file.Decls)-1] {
		replace(declaration, "")
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			remove(n.List)
		case *ast.CaseClause:
			remove(n.Body)
		case *ast.CompositeLit:
			if len(n.Elts) > 0 {
				edits = append(edits, edit{offset(n.Lbrace) + 1, offset(n.Rbrace), ""})
			}
		case *ast.ExprStmt:
			if call, ok := n.X.(*ast.CallExpr); ok && text(call.Fun) == "fmt.Println" && len(call.Args) == 2 {
				replace(n, "_ = "+text(call.Args[1]))
			}
		}
		return true
	})
	gain := func(e edit) int { return e.end - e.start - len(e.with) }
	edits = slices.DeleteFunc(edits, func(e edit) bool { return gain(e) <= 0 })
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(gain(b), gain(a)) })
	return edits
}
