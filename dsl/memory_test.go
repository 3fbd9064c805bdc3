package dsl_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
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
		if _, err := dsltest.Run(t.Context(), session, "cell", source); err == nil ||
			!strings.Contains(err.Error(), "out of memory") {
			t.Errorf("%s: got %v", source, err)
		}
	}
	if got := mustRun(t, session, "time.Sleep(100 * time.Millisecond); kept"); got != "1\n" {
		t.Errorf("afterwards, got %q", got)
	}

	// What the failed cell assigned stays, and later cells still have room to run.
	const grow = `var rows [][]float64; for { rows = append(rows, make([]float64, 1<<13)) }`
	_, err := dsltest.Run(t.Context(), session, "cell", grow)
	if err == nil || !strings.Contains(err.Error(), "%reset") {
		t.Errorf("got %v", err)
	}
	if got := mustRun(t, session, "time.Sleep(120 * time.Millisecond); len(rows) > 1000"); got != "true\n" {
		t.Errorf("afterwards, got %q", got)
	}
	mustRun(t, session, "rows = nil; _ = make([]byte, 100<<20)")
}

func TestUnreachableValuesAreFreed(t *testing.T) {
	const size = 64 << 20
	held := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const declare = "func keep() int { return 1 }; big := make([]byte, 64<<20); get := func() int { return len(big) }"
	for _, cells := range [][]string{
		{declare, "big := 1"},
		{declare, "big := []byte{1}; panic(0)"},
		{declare, "func big() {}"},
		{declare + "; panic(0)", "%reset"},
		{declare + "; pointer := &big", "big := 1", "%reset"},
		{"func keep() int { return 1 }; big := len(make([]byte, 64<<20)[1<<30:])"},
	} {
		session := newSession()
		before := held()
		for i, source := range cells {
			_, err := dsltest.Run(t.Context(), session, "cell", source)
			if failure, ok := errors.AsType[*dsl.Error](err); ok && failure.Kind == dsl.CompileError {
				t.Fatal(err)
			}
			if last := i == len(cells)-1; (last || i == 0) && (held()-before > size/2) == last {
				t.Errorf("%q: after cell %d, %d more bytes are held", cells, i, held()-before)
			}
		}
		runtime.KeepAlive(session)
	}
}
