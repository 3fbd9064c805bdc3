package dsl_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/dsl/internal/randprog"
	"github.com/cadxlab/cadxlab/stdlib"
)

func newSession() *dsl.Session { return stdlib.NewSession(stdlib.Settings{}) }

func newYaegiSession() *dsl.Session {
	session := newSession()
	session.UseYaegiAlone()
	return session
}

// paths are the two ways in which a session runs code. Each must give the same results.
var paths = map[string]func() *dsl.Session{"machine": newSession, "yaegi": newYaegiSession}

func onBothPaths(t *testing.T, test func(t *testing.T, newSession func() *dsl.Session)) {
	for name, newSession := range paths {
		t.Run(name, func(t *testing.T) { test(t, newSession) })
	}
}

// The expected output in cells.json comes from compiled Go, or for a notebook's
// own behaviour from the language's rules.
func TestCells(t *testing.T) { onBothPaths(t, testCells) }

func testCells(t *testing.T, newSession func() *dsl.Session) {
	var cases []struct {
		Name, Stdout string
		Cells        []string
		FailingCell  *int `json:"failing_cell"`
	}
	text, err := os.ReadFile("testdata/cells.json")
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			session, front := newSession(), new(dsltest.Recorder)
			for i, source := range c.Cells {
				limit := time.Minute
				if strings.Contains(source, "/*INT*/") {
					limit = 50 * time.Millisecond
				}
				ctx, cancel := context.WithTimeout(t.Context(), limit)
				_, err := session.Run(ctx, dsl.Cell{Name: "cell", Source: source}, front)
				cancel()
				if fails := c.FailingCell != nil && *c.FailingCell == i; fails != (err != nil) {
					t.Fatalf("cell %d: %v", i, err)
				}
			}
			if got := front.Out.String(); got != c.Stdout {
				t.Errorf("got\n%.600s\nwant\n%.600s", got, c.Stdout)
			}
		})
	}
}

func TestScripts(t *testing.T) {
	onBothPaths(t, func(t *testing.T, newSession func() *dsl.Session) {
		dsltest.Scripts(t, "testdata/*.go", newSession)
	})
}

func TestProgramsPrintWhatCompiledGoPrints(t *testing.T) {
	files, err := filepath.Glob("testdata/programs/*.go")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		want, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
		source, readErr := os.ReadFile(file)
		if err != nil || readErr != nil {
			t.Fatalf("%s%v %v", want, err, readErr)
		}
		for path, newSession := range paths {
			got, err := dsltest.Run(t.Context(), newSession(), file, string(source))
			differs := difference(randprog.Result{Output: got, Err: err}, randprog.Result{Output: string(want)})
			if differs != "" {
				t.Errorf("%s on %s: %s", file, path, differs)
			}
		}
	}
}
