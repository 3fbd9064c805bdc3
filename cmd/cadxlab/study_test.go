//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// studyAsCommand makes the test binary stand in for cadxlab, in Slurm's jobs too.
const studyAsCommand = "CADXLAB_TEST_STUDY_COMMAND"

func init() {
	isJob := len(os.Args) > 1 && (os.Args[1] == "task" || os.Args[1] == "collect") // it may have no environment
	if os.Getenv(studyAsCommand) != "" || isJob {
		main()
		os.Exit(0)
	}
}

// A studyFolder is a user's folder with a copy of testdata/two_sweeps.go.
type studyFolder struct {
	t    *testing.T
	path string
}

func newStudyFolder(t *testing.T) studyFolder {
	t.Helper()
	f := studyFolder{t, filepath.Join(t.TempDir(), "Ann's 100%a study")}
	script, err := os.ReadFile("testdata/two_sweeps.go")
	f.check(err)
	f.check(os.Mkdir(f.path, 0o700))
	f.check(os.WriteFile(filepath.Join(f.path, "study.go"), script, 0o600))
	return f
}

func (f studyFolder) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f studyFolder) command(arguments ...string) *exec.Cmd {
	self, err := os.Executable()
	f.check(err)
	cmd := exec.CommandContext(f.t.Context(), self, arguments...)
	cmd.Dir, cmd.Env = f.path, append(os.Environ(), studyAsCommand+"=1")
	return cmd
}

func (f studyFolder) run(cmd *exec.Cmd) string {
	f.t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%v: %v\n%s", cmd.Args, err, printed)
	}
	return string(printed)
}

// read joins the files that match a pattern.
func (f studyFolder) read(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(f.path, pattern))
	var all bytes.Buffer
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		all.Write(content)
	}
	return all.String()
}

// sameTables compares what two runs of the script saved.
func (f studyFolder) sameTables(want studyFolder) {
	f.t.Helper()
	for _, name := range []string{"first.json", "means.csv", "second.csv"} {
		if got := f.read(name); got == "" || got != want.read(name) {
			f.t.Errorf("%s is\n%s\nwant\n%s", name, got, want.read(name))
		}
	}
}

func (f studyFolder) await(what string, happened func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("waited a minute for %s", what)
		}
	}
}

func TestAStudyGivesOneTableOnAnyCoresAndAfterKills(t *testing.T) {
	arguments := []string{"run", "study.go", "-p", "reps=40"}
	one, two := newStudyFolder(t), newStudyFolder(t)
	killed := newStudyFolder(t)
	for cores, f := range map[int]studyFolder{1: one, 2: two} {
		cmd := f.command(arguments...)
		cmd.Env = append(cmd.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
		f.run(cmd)
	}
	two.sameTables(one)

	// Each kill falls a random time after the run has recorded something.
	arguments = append(arguments, "-p", "pause=4", "--journal", "trials")
	random, kills := seed.New(1, "kills"), 0
	for ; kills < 20; kills++ {
		before, cmd := len(killed.read("trials/*/*")), killed.command(arguments...)
		cmd.Env = append(cmd.Environ(), "GOMAXPROCS=2")
		killed.check(cmd.Start())
		killed.await("a new record", func() bool { return len(killed.read("trials/*/*")) > before })
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		killed.check(cmd.Process.Kill())
		if cmd.Wait() == nil {
			t.Fatalf("the study ended before kill %d", kills+1)
		}
	}
	if printed := killed.run(killed.command(arguments...)); !strings.Contains(printed, "trials come from the journal") {
		t.Errorf("the last run printed\n%s", printed)
	}
	killed.sameTables(one)
	if printed := killed.run(killed.command(arguments...)); !strings.Contains(printed, "160 of 160") ||
		!strings.Contains(printed, "80 of 80") {
		t.Errorf("a finished study printed\n%s", printed)
	}
}
