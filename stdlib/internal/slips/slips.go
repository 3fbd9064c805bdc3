// Package slips explains the mistakes that users of Python and R make in cells, and corrects them.
//
// The correction is a search. A cell that does not parse is rewritten token by token (syntax.go).
// Where that needs a type, it leaves a placeholder such as _options. A cell that parses gets candidate
// fixes for its first error (diagnose.go), and each candidate is checked in its turn. The user sees a
// correction only if it compiles. Nothing is ever run.
//
// To teach it a function of Python or R, add a phrase in phrasebook.go and a case in testdata/slips.txt.
// A fix must keep the meaning of what was typed: where ours differs, give a hint and no fix.
package slips

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// These bound the wait for a message. The number of checks usually ends a search, so that a cell gets the
// same advice on any machine. The time is for cells that are slow to check.
const (
	largestCell = 32 << 10
	mostChecks  = 200
	longestWait = 2 * time.Second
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
	linesLeft := func(a attempt) int { return strings.Count(a.Text[a.Problems[0].Offset:], "\n") }
	return linesLeft(a) < linesLeft(other)
}

type search struct {
	workspace *dsl.Workspace
	manual    *cell.Manual
	drafts    map[string]*dsl.Draft
	visited   map[string]bool
	deadline  time.Time
	best      attempt // the one that compiles, or else the first dead end on the latest line
}

func (s *search) check(text string) *dsl.Draft {
	if s.drafts[text] == nil {
		s.drafts[text] = s.workspace.Check(text)
	}
	return s.drafts[text]
}

func (s *search) exhausted() bool {
	return len(s.drafts) >= mostChecks || time.Now().After(s.deadline)
}

func (s *search) compiles(text string) bool { return len(s.check(text).Problems) == 0 }

// correct searches depth first, and reports whether it reached a cell that compiles.
func (s *search) correct(a attempt) bool {
	if len(a.Problems) == 0 {
		if text := withoutPrint(a.Draft); s.compiles(text) {
			a.Draft = s.check(text)
		}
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
	if s.best.Draft == nil || a.isAhead(s.best) {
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
	s := &search{
		workspace: w, manual: manual, deadline: time.Now().Add(longestWait),
		drafts: map[string]*dsl.Draft{}, visited: map[string]bool{},
	}
	first := attempt{Draft: s.check(text)}
	if len(first.Problems) == 0 { // it is Go, but the interpreter refuses it
		return
	}
	corrected := s.correct(first)
	rules := paragraphs(slices.Concat(s.best.reasons, s.best.notes))
	var sections []string
	if corrected {
		sections = []string{correction(text, s.best.Text), Review(s.best.Draft), rules}
	} else if start := s.partialCorrection(first); start != "" {
		later := paragraphs(append([]string{fmt.Sprintf("Line %d is wrong too.", s.best.line()+1)}, s.best.hints...))
		sections = []string{start, rules, later}
	} else {
		sections = []string{paragraphs(s.best.hints), rules}
	}
	failure.Advice = strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n")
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
