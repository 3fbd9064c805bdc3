package dsl

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// An Assistant helps users to write cells, with what only the library knows. The session calls
// it only where the library has one.
type Assistant interface {
	// Advise adds advice to the failure of a cell that does not compile.
	Advise(w *Workspace, text string, failure *Error)
	// Review looks at a cell that compiles. It may return a warning, which the cell then prints.
	Review(cell *Draft) string
	// Complete offers values, such as file names, for a byte offset.
	// It returns false to leave the offer to the session.
	Complete(w *Workspace, text string, offset int) (Completion, bool)
	// Search returns help on words that are not a name, or "". With no words, it returns an overview.
	Search(words string) string
}

type (
	// A Draft is the syntax, types and errors of a cell that was checked but not run.
	Draft = check.Draft
	// A Problem is one of a Draft's errors.
	Problem = check.Problem
)

// A Workspace is a read-only view of a session. It is valid only during the call that receives it.
type Workspace struct {
	session *Session
	scope   check.Scope
	idle    bool // no cell is changing the variables
}

// A Variable is one that an earlier cell declared.
type Variable struct {
	Name  string
	Type  types.Type
	Value any // nil while a cell runs, and unless the type is a compiled one or a string
}

// Check checks a cell without running it.
func (w *Workspace) Check(text string) *Draft { return w.session.checker.Draft(w.scope, text) }

// CheckUnfinished checks a cell that is still being typed, after closing its brackets.
// If the lines above do not parse, it checks the last line alone.
func (w *Workspace) CheckUnfinished(text string) (draft *Draft) {
	text = withoutMagics(text)
	lastLine := strings.LastIndexByte(text, '\n') + 1
	for _, cut := range []string{text, source.Blank(text[:lastLine]) + text[lastLine:]} {
		for _, ending := range []string{"", " {}"} {
			if draft = w.Check(cut + closers(cut) + ending); draft.Info != nil {
				return draft
			}
		}
	}
	return draft
}

// Variables lists the session's variables, by name.
func (w *Workspace) Variables() (variables []Variable) {
	for _, v := range w.scope.Variables() {
		variable := Variable{Name: v.Name, Type: v.Type}
		if w.idle && v.Storage.Pointer.IsValid() && (w.DocKey(v.Type) != "" || v.Type == types.Typ[types.String]) {
			variable.Value = v.Storage.Pointer.Elem().Interface()
		}
		variables = append(variables, variable)
	}
	return variables
}

// Packages lists the paths that cells may import.
func (w *Workspace) Packages() []string { return w.session.universe.Paths() }

// Names lists a package's names, or the verbs and their types for the path "".
func (w *Workspace) Names(path string) []string {
	generated := func(name string) bool { return strings.Contains(name, host.Hidden) }
	return slices.DeleteFunc(w.session.universe.Names(path), generated)
}

// Lookup returns one of a package's Names, or nil.
func (w *Workspace) Lookup(path, name string) types.Object {
	return w.session.universe.Lookup(path, name)
}

// Members lists the fields and methods of a type that a cell may use.
func (w *Workspace) Members(t types.Type) []types.Object { return w.session.checker.Members(t) }

// DocKey returns the Doc.Key of a compiled type, or of the type that it points to, or "".
func (w *Workspace) DocKey(t types.Type) string { return w.session.docKey(t) }

// Spell writes a type as a cell would.
func (w *Workspace) Spell(t types.Type) string { return spell(t) }

// assist calls the library's assistant, if it has one, with the session locked.
// A fault in the assistant is returned, since it must not end the session.
func (s *Session) assist(scope check.Scope, idle bool, call func(Assistant, *Workspace)) (fault string) {
	defer func() {
		if failure := recover(); failure != nil {
			fault = source.Fault(failure).Message
		}
	}()
	if s.library.Assistant != nil {
		call(s.library.Assistant, &Workspace{s, scope, idle})
	}
	return ""
}

// advise adds the assistant's advice to the failure of a cell that does not compile. The session is locked.
func (s *Session) advise(scope check.Scope, text string, failure *Error) *Error {
	if fault := s.assist(scope, true, func(a Assistant, w *Workspace) { a.Advise(w, text, failure) }); fault != "" {
		failure.Advice = fault
	}
	return failure
}

// refusal is the failure of the latest cell, which does not compile.
func (s *Session) refusal(text string, err error) *Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.advise(s.scope, text, compileError(err, s.cells))
}

// warn prints any warning that the assistant has about a cell that is about to run.
func (s *Session) warn(cell *Draft) {
	var warning string
	s.mu.Lock()
	fault := s.assist(s.scope, true, func(a Assistant, _ *Workspace) { warning = a.Review(cell) })
	s.mu.Unlock()
	if warning += fault; warning != "" {
		fmt.Fprintln(s.gate.Stderr(), warning)
	}
}
