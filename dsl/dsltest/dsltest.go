// Package dsltest runs cells in tests.
//
// [Run] runs one cell and returns its text. [Script] runs a file of cells, whose comments hold the expected
// output and errors. A [Recorder] is the front end of both, and serves a test that needs the error stream.
package dsltest

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Recorder is a front end that keeps what cells print, with the text of what they show.
type Recorder struct {
	Out, Err strings.Builder
	Answers  []string // given to Input in turn
}

// The session never calls two of these at once.

func (r *Recorder) Stdout() io.Writer          { return &r.Out }
func (r *Recorder) Stderr() io.Writer          { return &r.Err }
func (r *Recorder) Update(dsl.Display)         {}
func (r *Recorder) Clear(bool)                 { r.Out.Reset() }
func (r *Recorder) Page(text string)           { r.Out.WriteString(strings.TrimRight(text, "\n") + "\n") }
func (r *Recorder) Progress(parallel.Progress) {}

// Show leaves out a display without text, such as a live one that only a slow run draws.
func (r *Recorder) Show(d dsl.Display) {
	if d.Text != "" || d.ID == "" {
		r.Page(d.Text)
	}
}

func (r *Recorder) Input(context.Context, string) (string, error) {
	if len(r.Answers) == 0 {
		return "", io.EOF
	}
	answer := r.Answers[0]
	r.Answers = r.Answers[1:]
	return answer, nil
}

// Run runs a cell, and returns what it printed and showed.
func Run(ctx context.Context, session *dsl.Session, name, source string) (string, error) {
	front := new(Recorder)
	result, err := session.Run(ctx, dsl.Cell{Name: name, Source: source}, front)
	if result != nil {
		front.Show(*result)
	}
	return front.Out.String(), err
}

// Script runs a file of cells, split at lines that start with "// %%", in an
// empty folder. If a cell has "// out: text" lines, they are all that it may
// print and show. A cell with "// error: regexp" must fail with a report that matches.
// One with "// races" is left out under the race detector.
func Script(t *testing.T, session *dsl.Session, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	line := 1
	for i, source := range regexp.MustCompile(`(?m)^// %%.*`).Split(string(text), -1) {
		want := ""
		for _, match := range regexp.MustCompile(`(?m)^\s*// out:(?: (.*))?$`).FindAllStringSubmatch(source, -1) {
			want += match[1] + "\n"
		}
		failure := regexp.MustCompile(`// error: (.*)`).FindStringSubmatch(source)
		// The report quotes the cell, which must not satisfy the expectation by itself.
		cell := regexp.MustCompile(`// error: .*`).ReplaceAllString(source, "")
		if DetectsRaces() && strings.Contains(source, "// races\n") {
			line += strings.Count(source, "\n")
			continue
		}
		restore := func() {}
		if failure != nil && strings.Contains(failure[1], "cannot change") {
			restore = OneWorkerUnderRace()
		}
		got, err := Run(t.Context(), session, fmt.Sprint("cell ", i), cell)
		restore()
		switch {
		case failure == nil && err != nil:
			t.Errorf("%s:%d: %v", path, line, err)
		case failure != nil && (err == nil || !regexp.MustCompile(failure[1]).MatchString(err.Error())):
			t.Errorf("%s:%d: got the error %v\nwant one that matches %s", path, line, err, failure[1])
		case want != "" && got != want:
			t.Errorf("%s:%d: got\n%swant\n%s", path, line, got, want)
		}
		line += strings.Count(source, "\n")
	}
}

// Scripts runs Script on every file that matches a pattern, each in a new session.
func Scripts(t *testing.T, pattern string, newSession func() *dsl.Session) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no script matches %s (%v)", pattern, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".go"), func(t *testing.T) { Script(t, newSession(), path) })
	}
}
