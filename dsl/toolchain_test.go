package dsl_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// quickPrograms are some of the language's first tests, and those that cells once got wrong.
const quickPrograms = `^(ken/[f-l]|interface/[^f]|chan/select\.|print\.go|typeparam/nested\.|chan/powser1|` +
	`fixedbugs/issue(29190|50190|72844|73476)\.)`

var (
	goTests     = flag.String("go-tests", quickPrograms, "a regexp of the toolchain's test programs to run")
	goTestLimit = flag.Duration("go-test-limit", time.Minute, "how long one of them may take")
)

const (
	goTestVariable = "CADXLAB_TEST_PROGRAM"
	refusedStatus  = 3
)

// slipWarning matches what a session says of valid Go that a Python user may have meant otherwise, such as 2 ^ 2.
var slipWarning = regexp.MustCompile(`(?m)^Warning, line \d+: .*\n`)

// excused are the programs that may differ, and why.
var excused = map[string]string{
	"fixedbugs/issue19040.go":  "words a run-time error otherwise",
	"fixedbugs/issue30116u.go": "words a run-time error otherwise",
	"closure.go":               "measures memory",
	"fixedbugs/issue15277.go":  "measures memory",
	"fixedbugs/issue15281.go":  "measures memory",
}

// TestGoToolchainPrograms runs the "// run" programs that come with Go. Each must
// print what Go expects, or be refused. For all of them:
//
//	go test ./dsl -run GoToolchain -timeout 0 -v -go-tests .
//	CADXLAB_INTERPRETER=yaegi go test ./dsl -run GoToolchain -timeout 0 -v -go-tests .
func TestGoToolchainPrograms(t *testing.T) {
	if path := os.Getenv(goTestVariable); path != "" {
		os.Exit(runAsProgram(t.Context(), path))
	}
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(strings.TrimSpace(string(root)), "test")
	if _, err := os.Stat(folder); err != nil {
		sharedtest.Missing(t, "a Go toolchain with its test folder")
	}
	var mu sync.Mutex
	counts := map[string]int{}
	t.Cleanup(func() {
		if t.Log(counts); counts["pass"] == 0 {
			t.Error("no program passed")
		}
	})
	for _, name := range runnablePrograms(t, folder) {
		t.Run(name, func(t *testing.T) {
			if name == "chan/powser1.go" && dsltest.DetectsRaces() {
				t.Skip("its goroutines share a counter without a lock")
			}
			t.Parallel()
			verdict := judgeProgram(t, folder, name)
			if t.Log(verdict); verdict != "pass" && *goTests == quickPrograms {
				t.Error("each of the quick programs must pass")
			}
			mu.Lock()
			defer mu.Unlock()
			counts[verdict]++
		})
	}
}

func runnablePrograms(t *testing.T, folder string) (names []string) {
	chosen, runs := regexp.MustCompile(*goTests), regexp.MustCompile(`^// run\s*\n`)
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || !chosen.MatchString(name) {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		if runs.Match(text) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// judgeProgram runs a program in a process of its own, as some exhaust time or memory.
func judgeProgram(t *testing.T, folder, name string) string {
	ctx, cancel := context.WithTimeout(t.Context(), *goTestLimit)
	defer cancel()
	path := filepath.Join(folder, name)
	cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestGoToolchainPrograms$")
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), goTestVariable+"="+path, "GOMEMLIMIT=1GiB")
	got, err := cmd.CombinedOutput()
	got = slipWarning.ReplaceAll(got, nil)
	want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out") // without one, it must print nothing
	switch {
	case err == nil && string(got) == string(want):
		return "pass"
	case ctx.Err() != nil:
		return "too slow"
	case cmd.ProcessState.ExitCode() == refusedStatus:
		t.Logf("%.200s", got)
		return "refused"
	case excused[name] != "":
		return excused[name]
	}
	t.Errorf("%v\n%.1000s\nwant\n%.300s", err, got, want)
	return "wrong"
}

// interleaved is a front end with one stream, as the expected outputs have.
type interleaved struct{ dsltest.Recorder }

func (*interleaved) Stdout() io.Writer { return os.Stdout }
func (*interleaved) Stderr() io.Writer { return os.Stdout }

func runAsProgram(ctx context.Context, path string) (status int) {
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = newSession().Run(ctx, dsl.Cell{Name: filepath.Base(path), Source: string(text)}, new(interleaved))
	}
	if err == nil {
		return 0
	}
	fmt.Println(err)
	failure, ok := errors.AsType[*dsl.Error](err)
	refusal := regexp.MustCompile(`is refused|cannot be used as the compiled|^stack overflow: calls|out of memory`)
	if ok && !strings.Contains(failure.Message, "fault of its own") &&
		(failure.Kind == dsl.CompileError || refusal.MatchString(failure.Message)) {
		return refusedStatus
	}
	return 1
}
