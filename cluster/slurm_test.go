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
	opened := must(Open(must(Create(s)).Folder))
	opened.pause = time.Microsecond
	return opened, func() string { return string(must(os.ReadFile(os.Getenv("CALLS")))) }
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
	arrayThenCollector := strings.Contains(got, "--array=0-19%3\n") &&
		strings.HasSuffix(got, "--dependency=afterany:41\n")
	if !arrayThenCollector || strings.Count(got, "--time=5 -c 2") != 2 {
		t.Errorf("the calls were\n%s", got)
	}
	words := must(exec.Command("/bin/sh", os.Getenv("CALLS")+".job").Output())
	if string(words) != "collect\n"+s.Folder+"\n2\n20\n" {
		t.Errorf("the job's arguments are %q", words)
	}
}

func TestAnArrayShrinksToTheUsersLimitOnJobs(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 16}, map[string]string{
		"scontrol": "exit 1", "scancel": "",
		// Eight jobs are allowed: an array of eight fits, but then its collector does not.
		"sbatch": `case "$*" in
			*=0-7) echo 8;;
			*=0-3) echo 4;;
			*afterany:4) echo 5;;
			*) echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1;;
		esac`,
	})
	if got := must(s.Submit(t.Context(), 1, 16)); got.Tasks != 4 || !strings.Contains(calls(), "scancel 8\n") {
		t.Errorf("got %+v after\n%s", got, calls())
	}
}

func TestARefusalIsReportedInSlurmsWords(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 16}, map[string]string{
		"scontrol": "", "sbatch": "echo 'invalid partition specified' >&2; exit 1",
	})
	_, err := s.Submit(t.Context(), 1, 16)
	if !strings.Contains(fmt.Sprint(err), "invalid partition") || strings.Count(calls(), "sbatch") != 1 {
		t.Errorf("got %v after\n%s", err, calls())
	}
}

// counted starts a stand-in that knows, as $n, how often it has been called.
const counted = `read -r n <"$CALLS.n" 2>/dev/null; n=$((n+1)); echo $n >"$CALLS.n"; `

func TestATransientFailureIsRetried(t *testing.T) {
	for _, words := range []string{
		"Resource temporarily unavailable", "Socket timed out on send/recv operation",
		"Unable to contact slurm controller (connect failure)", "QOSMaxSubmitJobPerUserLimit",
	} {
		s, calls := site(t, Submission{Tasks: 1}, map[string]string{
			"scontrol": "", "squeue": "",
			"sbatch": counted + `case $n in 9|12) echo $n;; *) echo '` + words + `' >&2; exit 1;; esac`,
		})
		if got := must(s.Submit(t.Context(), 2, 1)); got != (Round{2, 1, "9", "12", ""}) {
			t.Errorf("%s: got %+v after\n%s", words, got, calls())
		}
	}
}

func TestALastingFailureLeavesNoArrayBehind(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 1}, map[string]string{
		"scontrol": "", "scancel": "",
		"sbatch": `case "$*" in *--array*) echo 7;; *) echo 'Invalid account' >&2; exit 1;; esac`,
	})
	if _, err := s.Submit(t.Context(), 2, 1); err == nil || !strings.HasSuffix(calls(), "scancel 7\n") {
		t.Errorf("got %v after\n%s", err, calls())
	}
}

func TestARoundFitsBesideTheJobsThatSlurmStillHolds(t *testing.T) {
	s, calls := site(t, Submission{Tasks: 8}, map[string]string{
		"scontrol": "echo 'MaxJobCount = 12'", "sbatch": "echo 7",
		"squeue": counted + `for job in 1 2 3 4 5 6 7 8 9; do echo job $job; done; [ $n -gt 2 ] || echo job 10 job 11`,
	})
	if got := must(s.Submit(t.Context(), 2, 8)); got.Tasks != 1 || strings.Count(calls(), "sbatch") != 2 {
		t.Errorf("got %+v after\n%s", got, calls())
	}
}

func TestACollectorRequeuesItselfBeforeItsTimeIsUp(t *testing.T) {
	t.Setenv("SLURM_JOB_ID", "5")
	s, calls := site(t, Submission{Tasks: 1}, map[string]string{
		"scontrol": "", "squeue": "echo 3:59", "sbatch": "echo 'Resource temporarily unavailable' >&2; exit 1",
	})
	_, err := s.Submit(t.Context(), 2, 1)
	if !errors.Is(err, ErrRequeued) || !strings.HasSuffix(calls(), "requeue 5\n") {
		t.Errorf("got %v after\n%s", err, calls())
	}
}

func TestOneJobCollectsARound(t *testing.T) {
	s, _ := site(t, Submission{Tasks: 1}, map[string]string{"sbatch": "echo 7"})
	must(s.Submit(t.Context(), 1, 1))
	for _, job := range []string{"8", "9", "8"} {
		if t.Setenv("SLURM_JOB_ID", job); must(s.Claim(1)) != (job == "8") {
			t.Errorf("the claim of job %s is wrong", job)
		}
	}
}

func TestLaterJobsFollowTheFirstToItsCluster(t *testing.T) {
	options := []string{"--clusters=north,south", "--quiet", "-J", "my study"}
	s, calls := site(t, Submission{Tasks: 1, Options: options}, map[string]string{"sbatch": "echo '7;south'"})
	round := must(s.Submit(t.Context(), 1, 1))
	must(s.Submit(t.Context(), 2, 1))
	if strings.Count(calls(), "my study --clusters=south") != 3 || strings.Contains(calls(), "--quiet") {
		t.Errorf("the calls were\n%s", calls())
	}
	if got := s.CancelCommand(round); got != "scancel --clusters=south --name='my study'" {
		t.Errorf("got %s", got)
	}
}

func TestCommandsGetTheSubmittersSettingsButNoFilters(t *testing.T) {
	t.Setenv("SBATCH_ACCOUNT", "lab")
	s, _ := site(t, Submission{Tasks: 1}, map[string]string{
		"sbatch": "", "squeue": `echo "$SBATCH_ACCOUNT/$SQUEUE_PARTITION"`,
	})
	t.Setenv("PATH", "")
	t.Setenv("SQUEUE_PARTITION", "other")
	if err := os.Unsetenv("SBATCH_ACCOUNT"); err != nil {
		t.Fatal(err)
	}
	if got := must(s.slurm(t.Context(), "", "squeue")); got != "lab/\n" {
		t.Errorf("got %q", got)
	}
}

func TestWaitingEndsWhenTheCollectorIsGone(t *testing.T) {
	s, _ := site(t, Submission{Tasks: 1}, map[string]string{"scontrol": "", "sbatch": "echo 7", "squeue": ""})
	must(s.Submit(t.Context(), 1, 1))
	o := must(s.wait(t.Context(), func(Round) {}, time.Microsecond))
	if !o.Failed || !strings.Contains(o.Message, "job 7") {
		t.Errorf("got %+v", o)
	}
}

func TestOptionsThatWouldBreakTheRoundsAreRefused(t *testing.T) {
	for _, option := range strings.Fields("--array=1-3 -a1 --wrap -W --output=x other.sh --arr=1 --qui -vQ --help") {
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
