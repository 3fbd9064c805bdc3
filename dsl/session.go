// Package dsl runs cells of Go in a session that keeps their names.
//
// A cell is split (internal/source), type-checked (internal/check) against the
// compiled packages (internal/host), lowered (internal/lower) for yaegi or for a
// register machine (internal/machine), and run (internal/rt).
package dsl

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/lower"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// maxCellSize is the most source, in bytes, that one cell may have.
const maxCellSize = 8 << 20

// interpreterVariable set to "yaegi" turns the register machine off, so that a result can be checked on both.
const interpreterVariable = "CADXLAB_INTERPRETER"

// A Session holds the variables, functions and types that its cells declared.
// It runs one cell at a time. Its other methods are safe while a cell runs.
type Session struct {
	library Library
	ledger  inputs.Ledger
	gate    gate
	runtime *rt.Runtime

	mu       sync.Mutex // a running cell takes it too, to look up compiled types
	universe *host.Universe
	checker  *check.Checker
	compiler *lower.Compiler
	scope    check.Scope
	cells    []Cell // a position's file name is its cell's index here, plus 1
	result   *Display
}

// A Cell is source to run.
type Cell struct {
	Name   string // as errors show it, such as "In [3]" or "cell 3"
	Source string
}

// NewSession returns an empty session.
func NewSession(library Library) *Session {
	s := &Session{library: library}
	verbs := map[string]any{check.Result: s.showResult, check.Spread: rt.Elements}
	maps.Copy(verbs, library.Verbs)
	conventions := host.Conventions{Plain: library.Plain, Options: library.Options, Extensions: library.Methods}
	s.universe = host.NewUniverse(conventions, library.Packages, verbs, library.Types)
	s.checker = check.New(s.universe, library.Hidden)
	var signatures sync.Map
	s.runtime = rt.New(rt.Config{
		Conventions: conventions, Adapters: library.Adapters,
		Stdin: &stdin{session: s}, Stdout: s.gate.Stdout(), Stderr: s.gate.Stderr(),
		Signatures: func(t reflect.Type) map[string]string {
			known, ok := signatures.Load(t)
			if !ok {
				s.mu.Lock()
				defer s.mu.Unlock()
				known, _ = signatures.LoadOrStore(t, s.compiler.Signatures(t))
			}
			return known.(map[string]string)
		},
		FieldHelp: library.fieldHelp,
		CellAt:    s.cellAt,
		Orphaned: func(p *rt.Panic) {
			fmt.Fprintln(s.gate.Stderr(), "A goroutine of an earlier cell failed:", s.failure(p, token.NoPos))
		},
	})
	s.compiler = lower.New(s.universe, s.runtime, s.checker.Identity)
	s.compiler.YaegiAlone = os.Getenv(interpreterVariable) == "yaegi"
	return s
}

// Frontend returns the running cell's front end. Between cells it shows nothing.
func (s *Session) Frontend() Frontend { return &s.gate }

// Inputs lists the files that the session's cells have read. The context that
// verbs receive carries the same ledger.
func (s *Session) Inputs() *inputs.Ledger { return &s.ledger }

// Hold makes an interrupt wait a few seconds for the running cell, until release
// is called. It is for a verb that saves its finished work when it is cancelled.
func (s *Session) Hold() (release func()) { return s.runtime.Hold() }

// KeyOrder returns the keys of a map of one of the library's types, in the order
// of the literal that made it. It leaves out keys that were not constants there.
func (s *Session) KeyOrder(m any) []string { return s.runtime.KeyOrder(m) }

// Watch observes a cell's function until the running verb, whose context is ctx,
// returns. The session does so for every verb, but one that stores results on the
// way can ask sooner: unchanged fails, and names the variable, once the function
// has changed anything that was declared outside it.
func (s *Session) Watch(ctx context.Context, function any) (unchanged func() error) {
	return s.runtime.Watch(ctx, function)
}

// Fingerprint hashes all that a cell's function reaches. Its keys name the parts
// for the user, such as "function trial" and "variable model". It refuses a
// value that cannot be hashed, by name.
func (s *Session) Fingerprint(function any) (map[string]string, error) {
	return rt.Fingerprint(function)
}

// Run runs a cell, and returns the display of its last expression, or nil.
// Cancelling ctx interrupts it. Any error is an *Error. A cell that does not
// compile leaves nothing. One that fails later keeps its functions, types and
// constants, and what its finished statements assigned.
func (s *Session) Run(ctx context.Context, cell Cell, front Frontend) (*Display, error) {
	if len(cell.Source) > maxCellSize {
		message := fmt.Sprintf("the cell is larger than %d MB; put data in a file and load it", maxCellSize>>20)
		return nil, &Error{Kind: CompileError, Message: message}
	}
	s.gate.open(front)
	defer s.gate.open(nil)
	ctx = parallel.WithWorkers(inputs.WithLedger(ctx, &s.ledger), runtime.GOMAXPROCS(0))
	cell.Source = strings.TrimPrefix(cell.Source, "\uFEFF")
	s.mu.Lock()
	s.cells = append(s.cells, cell)
	s.mu.Unlock()
	return s.runMagics(parallel.WithProgress(ctx, s.gate.Progress), cell.Source)
}

// runGo runs the latest cell's Go. Its text has the rest of the cell blanked out.
func (s *Session) runGo(ctx context.Context, text string) (*Display, error) {
	checked, program, err := s.compile(text)
	if err != nil {
		return nil, s.refusal(text, err)
	}
	s.warn(checked.Draft)
	p := s.runtime.Run(ctx, program.Run)
	s.settle(checked.Scope, program.Settle())
	if p != nil && !p.Success {
		return nil, s.failure(p, program.LastCall())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.result, nil
}

// settle puts a cell's scope in force, less the variables that it did not get to.
func (s *Session) settle(scope check.Scope, unfinished []check.Declaration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scope, stale := scope.Withdraw(unfinished)
	s.scope, _ = scope.Withdraw(nil)
	if !stale {
		return
	}
	// If this fails, the functions that use a withdrawn variable fail when they are called.
	if checked, err := s.checker.Check(scope, "", len(s.cells)); err == nil {
		if _, err := s.compiler.Compile(checked); err == nil {
			s.scope = checked.Scope
		}
	}
}

func (s *Session) compile(text string) (*check.Unit, *lower.Program, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result = nil
	checked, err := s.checker.Check(s.scope, text, len(s.cells))
	if err != nil {
		return nil, nil, err
	}
	program, err := s.compiler.Compile(checked)
	return checked, program, err
}

func (s *Session) cellAt(pos token.Pos) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if number, ok := source.CellOf(s.universe.Program.Fset.Position(pos)); ok && s.cells[number-1].Name != "" {
		return s.cells[number-1].Name
	}
	return "its cell"
}

func compileError(err error, cells []Cell) *Error {
	failure := &Error{Kind: CompileError, Message: err.Error()}
	if placed, ok := errors.AsType[*source.Error](err); ok {
		failure.addPlace(placed.At, cells)
	}
	return failure
}

func (s *Session) failure(p *rt.Panic, lastCall token.Pos) *Error {
	message := check.Reveal(strings.TrimPrefix(p.Message, check.Result+": "))
	failure := &Error{Kind: RuntimeError, Message: message, Cause: p.Cause}
	if p.Interrupt {
		failure.Kind = Interrupted
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fset := s.universe.Program.Fset
	failure.addPlace(fset.Position(p.Pos), s.cells)
	failure.addPlace(fset.Position(lastCall), s.cells)
	return failure
}
