package dsl

import (
	"fmt"
	"strings"
)

// The kinds of Error.
const (
	CompileError = "CompileError" // the cell was refused before it ran
	RuntimeError = "RuntimeError" // it panicked, exited or called a verb that failed
	Interrupted  = "Interrupted"
)

// An Error is a cell's failure.
type Error struct {
	Kind    string
	Message string
	Trace   []Position // where it happened, innermost first
	Cause   error      // the error that a verb returned, or the context's
}

// A Position is a place in a cell. Line and Column count from 1.
type Position struct {
	Cell         string
	Line, Column int
	Source       string // the line's text
}

func (e *Error) Error() string { return strings.Join(e.Lines(), "\n") }

func (e *Error) Unwrap() error { return e.Cause }

// Lines is the report for the user: the message, then each place with its source line.
func (e *Error) Lines() []string {
	lines := []string{e.Message}
	for _, p := range e.Trace {
		margin := strings.Map(func(r rune) rune {
			if r == '\t' {
				return r
			}
			return ' '
		}, p.Source[:min(max(p.Column-1, 0), len(p.Source))])
		lines = append(lines,
			fmt.Sprintf("  at %s, line %d, column %d", p.Cell, p.Line, p.Column),
			"    "+p.Source,
			"    "+margin+"^")
	}
	return lines
}
