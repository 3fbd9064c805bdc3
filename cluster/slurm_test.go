//go:build unix

package cluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site puts stand-ins for Slurm's commands on the path, and returns a submission
// and a reader of the calls that they got.
func site(t *testing.T, s Submission, commands map[string]string) (*Submission, func() string) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	t.Setenv("CALLS", filepath.Join(folder, "calls"))
	commands["cadxlab"] = `printf '%s\n' "$@"`
	for name, body := range commands {
		script := fmt.Sprintf("#!/bin/sh\necho %s \"$@\" $SLURM_MEM_PER_NODE >>\"$CALLS\"\n%s\n", name, body)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	s.Script, s.Executable = filepath.Join(folder, "cadxlab"), filepath.Join(folder, "cadxlab")
	s.Journal = filepath.Join(t.TempDir(), "Ann's $HOME `study`")
	return must(Open(must(Create(s)).Folder)), func() string { return string(must(os.ReadFile(os.Getenv("CALLS")))) }
}

func TestARoundIsAnArrayAndAJobAfterIt(t *testing.T) {
	t.Setenv("SLURM_MEM_PER_NODE", "inherited")
	s, calls := site(t, Submission{Tasks: 50, AtOnce: 3, Options: []string{"--time=5", "-c", "2"}}, map[string]string{
		"scontrol": "echo 'MaxArraySize = 1001'; echo 'SchedulerParameters = bf_continue,max_array_tasks=20'",
		"sbatch":   `read -r first; read -r line; printf '%s' "$line" >"$CALLS.job"; echo '41;north'`,
	})
	if got, want := must(s.Submit(t.Context(), 2, 50)), (Round{2, 20, "41", "41", "north"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	got := calls()
	if !strings.Contains(got, "--array=0-19%3\n") || !strings.HasSuffix(got, "--dependency=afterany:41\n") || strings.Count(got, "--time=5 -c 2") != 2 {
		t.Errorf("the calls were\n%s", got)
	}
	if words := must(exec.Command("/bin/sh", os.Getenv("CALLS")+".job").Output()); string(words) != "collect\n"+s.Folder+"\n2\n20\n" {
		t.Errorf("the job's arguments are %q", words)
	}
}

func TestAnArrayShrinksToTheUsersLimitOnJobs(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 16}, map[string]string{
		"scontrol": "exit 1", "scancel": "",
		// Eight jobs are allowed: an array of eight fits, but then its collector does not.
		"sbatch": `case "$*" in *=0-7) echo 8;; *=0-3) echo 4;; *afterany:4) echo 5;; *) echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1;; esac`,
	})
	if got := must(s.Submit(t.Context(), 1, 16)); got.Tasks != 4 || !strings.Contains(calls(), "scancel 8\n") {
		t.Errorf("got %+v after\n%s", got, calls())
	}
}

func TestARefusalIsReportedInSlurmsWords(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 16}, map[string]string{"scontrol": "", "sbatch": "echo 'invalid partition specified' >&2; exit 1"})
	if _, err := s.Submit(t.Context(), 1, 16); !strings.Contains(fmt.Sprint(err), "invalid partition") || strings.Count(calls(), "sbatch") != 1 {
		t.Errorf("got %v after\n%s", err, calls())
	}
}

func TestWaitingEndsWhenTheCollectorIsGone(t *testing.T) {
	s, _ := site(t, Submission{Tasks: 1}, map[string]string{"scontrol": "", "sbatch": "echo 7", "squeue": ""})
	must(s.Submit(t.Context(), 1, 1))
	if o := must(s.wait(t.Context(), func(Round) {}, time.Microsecond)); !o.Failed || !strings.Contains(o.Message, "job 7") {
		t.Errorf("got %+v", o)
	}
}

func TestOptionsThatWouldBreakTheRoundsAreRefused(t *testing.T) {
	for _, option := range []string{"--array=1-3", "-a1", "--wrap", "-W", "--output=x", "other.sh"} {
		if checkOptions([]string{"--time=5", option}) == nil {
			t.Errorf("%s passed", option)
		}
	}
	if err := checkOptions([]string{"-A", "lab", "--wait-all-nodes=1", "--exclusive", "-p", "short"}); err != nil {
		t.Error(err)
	}
}

func TestANewerSubmissionIsRefused(t *testing.T) {
	s := Submission{Folder: t.TempDir(), Version: formatVersion + 1}
	unstored := s.store(planFile, s)
	if _, err := Open(s.Folder); !strings.Contains(fmt.Sprint(errors.Join(unstored, err)), "upgrade cadxlab") {
		t.Errorf("got %v", err)
	}
}
