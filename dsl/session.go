// Package dsl runs cells of Go in a session that keeps their names.
package dsl

import (
	"context"
	"errors"
	"go/types"

	"github.com/cadxlab/cadxlab/internal/inputs"
)

// A Session holds the variables, functions and types that its cells declared.
// It runs one cell at a time.
type Session struct {
	ledger inputs.Ledger
}

// A Cell is source to run.
type Cell struct {
	Name   string // as errors show it, such as "In [3]" or "cell 3"
	Source string
}

var errUnbuilt = errors.New("the interpreter is not built yet")

// Run runs a cell, and returns the display of its last expression, or nil.
// Cancelling ctx interrupts it. Any error is an *Error.
func (s *Session) Run(ctx context.Context, cell Cell, front Frontend) (*Display, error) {
	return nil, &Error{Kind: CompileError, Message: errUnbuilt.Error()}
}

// Frontend returns the running cell's front end.
func (s *Session) Frontend() Frontend { return nil }

// Inputs lists the files that the session's cells have read. The context that
// verbs receive carries the same ledger.
func (s *Session) Inputs() *inputs.Ledger { return &s.ledger }

// A Completion offers replacements for the bytes from Start to End.
type Completion struct {
	Matches    []Match
	Start, End int
}

// A Match is one completion. Kind is function, variable, constant, type, field, module or keyword.
type Match struct{ Text, Kind string }

// Complete offers what may stand at a byte offset in source.
func (s *Session) Complete(source string, offset int) Completion { return Completion{} }

// Inspect describes the name at a byte offset in source, or returns "".
func (s *Session) Inspect(source string, offset int) string { return "" }

// IsComplete reports whether source is "complete", "incomplete" or "invalid",
// and how to indent the next line of an incomplete one.
func IsComplete(source string) (status, indent string) { return "complete", "" }

// A Binding is a variable or constant that a cell declares.
type Binding struct {
	Name       string
	Type       types.Type // an untyped constant has its default type
	Spelling   string     // Type as a cell would write it
	Start, End int        // the bytes of its initial value; equal, and just after its type, if it has none
}

// Preview checks cells in order without running them or changing the session,
// and returns what the last one declares with a value of its own.
func (s *Session) Preview(cells ...Cell) ([]Binding, error) { return nil, errUnbuilt }

// Fingerprint hashes all that a cell's function reaches. Its keys name the parts
// for the user, such as "function trial" and "variable model". It refuses a
// value that cannot be hashed, by name.
func (s *Session) Fingerprint(function any) (map[string]string, error) { return nil, errUnbuilt }
