// Package slips explains the mistakes that users of Python and R make in cells, and corrects them.
//
// The correction is a search. A cell that does not parse is rewritten token by token (syntax.go,
// blocks.go, brackets.go). Where that needs a type, it leaves a placeholder such as _options. A cell
// that parses gets candidate fixes for its first error (diagnose.go), and each candidate is checked
// in its turn. The user sees a correction only if it compiles. Nothing is ever run.
package slips

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// These bound the wait for a message. They count work, not time, so that a cell always gets the same advice.
const (
	largestCell = 32 << 10
	mostChecks  = 200
	mostBytes   = 512 << 10 // over all the checks
)

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// apply makes edits that do not overlap.
func apply(text string, edits ...edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var result strings.Builder
	done := 0
	for _, e := range edits {
		result.WriteString(text[done:max(e.start, done)] + e.text)
		done = max(e.end, done)
	}
	return result.String() + text[done:]
}

// A fix is a cell with a mistake put right, and the rules that the mistake broke.
type fix struct {
	text    string
	reasons []string
}

// A diagnosis is what can be said of a cell's first error.
type diagnosis struct {
	fixes []fix    // the likeliest first
	notes []string // worth reading even beside a correction, such as the valid options
	hints []string // for when no fix works
}

// An attempt is a cell on the way to a correction.
type attempt struct {
	*dsl.Draft
	reasons, notes, hints []string
}

// isAhead reports whether less of an attempt is left to correct than of another.
func (a attempt) isAhead(other attempt) bool {
	if parses := a.Info != nil; parses != (other.Info != nil) {
		return parses
	}
	lines := func(a attempt) int { return strings.Count(a.Text[a.Problems[0].Offset:], "\n") }
	left := func(a attempt) int { return len(a.Text) - a.Problems[0].Offset }
	return cmp.Or(cmp.Compare(lines(a), lines(other)), cmp.Compare(left(a), left(other))) < 0
}

type search struct {
	workspace    *dsl.Workspace
	manual       *cell.Manual
	drafts       map[string]*dsl.Draft
	visited      map[string]bool
	checkedBytes int
	best         attempt // the one that compiles, or else the dead end that got furthest
}

func (s *search) check(text string) *dsl.Draft {
	if s.drafts[text] == nil {
		s.drafts[text] = s.workspace.Check(text)
		s.checkedBytes += len(text)
	}
	return s.drafts[text]
}

func (s *search) exhausted() bool {
	return len(s.drafts) >= mostChecks || s.checkedBytes >= mostBytes
}

func (s *search) compiles(text string) bool { return len(s.check(text).Problems) == 0 }

// correct searches depth first, and reports whether it reached a cell that compiles.
func (s *search) correct(a attempt) bool {
	if len(a.Problems) == 0 {
		s.best = a
		return true
	}
	s.visited[a.Text] = true
	var found diagnosis
	if a.Info == nil {
		found = s.diagnoseSyntax(a.Text, a.Problems[0])
	} else {
		found = diagnose(cell.New(s.workspace, s.manual, a.Draft))
	}
	a.notes = slices.Concat(a.notes, found.notes)
	// The hints on a line hold until the line is right.
	a.hints = slices.Concat(a.hints, found.hints)
	for _, f := range found.fixes {
		if s.visited[f.text] || s.exhausted() {
			continue
		}
		next := attempt{s.check(f.text), slices.Concat(a.reasons, f.reasons), a.notes, a.hints}
		if len(next.Problems) > 0 && next.line() > a.line() {
			next.hints = nil
		}
		if s.correct(next) {
			return true
		}
	}
	if s.best.Draft == nil || !s.best.isAhead(a) {
		s.best = a
	}
	return false
}

// line returns the number of the line with the first error, from 0.
func (a attempt) line() int { return strings.Count(a.Text[:a.Problems[0].Offset], "\n") }

// Advise adds the reasons for a compile error, and the corrected lines if it finds some that compile.
func Advise(w *dsl.Workspace, manual *cell.Manual, text string, failure *dsl.Error) {
	if len(text) > largestCell {
		return
	}
	s := &search{workspace: w, manual: manual, drafts: map[string]*dsl.Draft{}, visited: map[string]bool{}}
	first := attempt{Draft: s.check(text)}
	if len(first.Problems) == 0 { // it is Go, but the interpreter refuses it
		return
	}
	corrected := s.correct(first)
	parts := slices.Concat(s.best.reasons, s.best.notes)
	if corrected {
		parts = append(parts, correction(text, s.best.Text), Review(w, s.best.Draft))
	} else {
		parts = slices.Concat(parts, s.best.hints, []string{s.partialCorrection(first)})
	}
	failure.Advice = paragraphs(parts)
	// The checker's guess goes by spelling alone.
	message, guess, _ := strings.Cut(failure.Message, "; did you mean ")
	if guess = strings.TrimSuffix(guess, "?"); failure.Advice != "" && !strings.Contains(failure.Advice, guess) {
		failure.Message = message
	}
}

// partialCorrection corrects the first error of a cell that has a later one with no fix, or returns "".
// The cell is checked up to the statement with that later error.
func (s *search) partialCorrection(first attempt) string {
	original, fixed := strings.SplitAfter(first.Text, "\n"), strings.SplitAfter(s.best.Text, "\n")
	if len(original) != len(fixed) {
		return ""
	}
	const mostTries = 20
	for end := s.best.line(); end > max(first.line(), s.best.line()-mostTries); end-- {
		if start := strings.Join(fixed[:end], ""); s.compiles(start) {
			return correction(first.Text, start+strings.Join(original[end:], ""))
		}
	}
	return ""
}
