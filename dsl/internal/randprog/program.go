// Package randprog writes random, well-typed Go programs, so that tests can
// compare what a session prints with what compiled Go prints.
//
// A program's output is fixed by the language or by the gc compiler.
// Expressions may print but never assign or panic; effects and panics come one
// to a statement. No address, grown capacity or map order is ever observed, and
// every loop is bounded.
package randprog

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"strings"
)

// Prelude holds the imports and helpers that every program assumes.
//
//go:embed prelude.txt
var Prelude string

const (
	// mark ends each top-level name. Compiling renumbers it, so that many
	// programs fit in one file.
	mark     = "_P000"
	mainName = "main" + mark
	header   = "package main\n"
)

// A Program is a list of declarations, the last of which is its main function.
type Program struct {
	Seed   uint64
	Source string
}

// Generate returns the program for a seed.
func Generate(seed uint64) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), declared: map[string]bool{}}
	g.declareTypes()
	g.declareGlobals()
	for range 1 + g.IntN(3) {
		g.declareFunction()
	}
	g.frame = frame{floor: anywhere, weight: 1, depth: 3, cost: new(int)}
	var body []string
	for _, t := range g.pool {
		if g.chance(70) {
			value := g.literal(t, 1)
			body = append(body, g.declare(t)+" := "+value)
		}
	}
	body = append(body, g.statements(8+g.IntN(6)), g.observe(0))
	g.emit("func %s() {\n%s\n}", mainName, lines(body...))
	return Program{seed, strings.Join(g.top, "\n\n") + "\n"}
}

// Cells returns the program as a session receives it, after the prelude. By
// its seed, the main function is called, or its statements form one cell, or
// each is a cell of its own.
func (p Program) Cells() ([]string, error) {
	if p.Seed%3 == 0 {
		return []string{p.Source + mainName + "()\n"}, nil
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", header+p.Source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	offset := func(pos token.Pos) int { return files.Position(pos).Offset - len(header) }
	main := file.Decls[len(file.Decls)-1].(*ast.FuncDecl)
	cells := []string{p.Source[:offset(main.Pos())]}
	for _, statement := range main.Body.List {
		cells = append(cells, p.Source[offset(statement.Pos()):offset(statement.End())])
	}
	if p.Seed%3 == 1 {
		return []string{strings.Join(cells, "\n")}, nil
	}
	return cells, nil
}

// A generator holds one program as it is written.
type generator struct {
	*rand.Rand
	frame

	top      []string        // declarations
	declared map[string]bool // idioms whose declarations are in top
	serial   int

	pool      []*typ // the types that this program uses
	signature *typ   // of every function value, and of the method Eval
	evaluator *typ   // the interface with that method
	scope     []*object
}

// A frame is what the code being written may do.
type frame struct {
	floor    int  // code may assign only to scope[floor:], and not through a reference; or anywhere
	leaf     bool // it may not call a function value or an interface, so nothing recurses
	mayPanic bool // a deferred call will recover
	depth    int  // levels of nested statements left
	weight   int  // how often it may run in one call
	cost     *int // statements that one call may run

	function *function // nil where return and defer are not allowed
	loops    []*label  // around it, in this function
	guards   *[]string // conditions for the statement to run, or nil if it cannot have any
}

const (
	anywhere = -1
	maxCost  = 400 // statements that one call site may run in all
)

// An object is a variable or function in scope.
type object struct {
	name     string
	typ      *typ
	readOnly bool
	function *function
}

func (g *generator) emit(format string, arguments ...any) {
	g.top = append(g.top, fmt.Sprintf(format, arguments...))
}

func (g *generator) name(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// tag returns a literal that tells which statement printed a line.
func (g *generator) tag() string { return `"` + g.name("@") + `"` }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) oneOf(choices ...string) string { return pick(g, choices) }

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

// An option writes one construct, or returns "" where it does not apply.
type option struct {
	weight int
	write  func() string
}

// choose tries options at random. One of them must always apply.
func (g *generator) choose(options ...option) string {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	for {
		n := g.IntN(total)
		for _, o := range options {
			if n -= o.weight; n < 0 {
				if text := o.write(); text != "" {
					return text
				}
				break
			}
		}
	}
}

func when(condition bool, weight int) int {
	if condition {
		return weight
	}
	return 0
}

// nested returns a function that restores the scope and frame as they are now.
func (g *generator) nested() (restore func()) {
	saved, size := g.frame, len(g.scope)
	return func() { g.frame, g.scope = saved, g.scope[:size] }
}

func lines(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}

func list(texts []string) string { return strings.Join(texts, ", ") }

func repeat(n int, write func(i int) string) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = write(i)
	}
	return texts
}
