package dsl

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/source"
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
	Advice  string     // what to write instead, or ""
}

// A Position is a place in a cell. Line and Column count from 1.
type Position struct {
	Cell         string
	Line, Column int
	Source       string // the line's text
}

func (e *Error) Error() string { return strings.Join(e.Lines(), "\n") }

func (e *Error) Unwrap() error { return e.Cause }

// Lines is the report for the user: the message, each place with its source line, and any advice.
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
	if e.Advice != "" {
		lines = append(lines, strings.Split(e.Advice, "\n")...)
	}
	return lines
}

// addPlace extends the trace, unless the position is in no cell or repeats a line.
func (e *Error) addPlace(at token.Position, cells []Cell) {
	number, ok := source.CellOf(at)
	if !ok || number < 1 || number > len(cells) {
		return
	}
	lines := strings.Split(cells[number-1].Source, "\n")
	if at.Line > len(lines) { // the end of the cell
		at.Line, at.Column = len(lines), len(lines[len(lines)-1])+1
	}
	place := Position{cells[number-1].Name, at.Line, at.Column, strings.TrimSuffix(lines[at.Line-1], "\r")}
	if !slices.ContainsFunc(e.Trace, func(p Position) bool { return p.Cell == place.Cell && p.Line == place.Line }) {
		e.Trace = append(e.Trace, place)
	}
}
