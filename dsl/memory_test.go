package dsl_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// The limit is read once a process, so the test runs again in one with a low limit.
func TestEndlessGrowthFailsOnlyTheCell(t *testing.T) {
	const limit = "150MiB"
	if os.Getenv("GOMEMLIMIT") != limit {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "GOMEMLIMIT="+limit)
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.2000s", err, out)
		}
		return
	}
	session := newSession()
	mustRun(t, session, "kept := 1")
	for _, source := range []string{
		`for s := "x"; ; { s += s }`,
		`for s := []int{1}; ; { s = append(s, s...) }`,
		`for s := [][]byte{}; ; { s = append(s, make([]byte, 1<<16)) }`,
	} {
		if _, err := dsltest.Run(t.Context(), session, "cell", source); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("%s: got %v", source, err)
		}
	}
	if got := mustRun(t, session, "time.Sleep(100 * time.Millisecond); kept"); got != "1\n" {
		t.Errorf("afterwards, got %q", got)
	}
}
