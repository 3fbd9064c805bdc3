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
	"github.com/cadxlab/cadxlab/stdlib"
)

func newSession() *dsl.Session { return stdlib.NewSession(stdlib.Settings{}) }

// The expected output in cells.json comes from compiled Go, or for a notebook's
// own behaviour from the language's rules.
func TestCells(t *testing.T) {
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

func TestScripts(t *testing.T) { dsltest.Scripts(t, "testdata/*.go", newSession) }

func TestProgramsPrintWhatCompiledGoPrints(t *testing.T) {
	paths, err := filepath.Glob("testdata/programs/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		want, err := exec.CommandContext(t.Context(), "go", "run", path).CombinedOutput()
		source, readErr := os.ReadFile(path)
		if err != nil || readErr != nil {
			t.Fatalf("%s%v %v", want, err, readErr)
		}
		got, err := dsltest.Run(t.Context(), newSession(), path, string(source))
		if err != nil {
			t.Error(err)
		}
		gotLines, wantLines := strings.Split(got, "\n"), strings.Split(string(want), "\n")
		for i, line := range wantLines {
			if i >= len(gotLines) || gotLines[i] != line {
				t.Errorf("%s, line %d of the output:\n got %q\nwant %q", path, i+1, gotLines[min(i, len(gotLines)-1)], line)
			}
		}
	}
}
