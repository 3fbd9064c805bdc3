//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cadxlab/cadxlab/cluster"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

const insideNamespace = "CADXLAB_TEST_NAMESPACE"

// TestSlurm starts a Slurm that checks nobody's identity, so it first runs itself
// again with a network of its own. Its own process IDs make every daemon and job end with it.
func TestSlurm(t *testing.T) {
	if os.Getenv(insideNamespace) == "" {
		rerunInNamespace(t)
		return
	}
	startSlurm(t)
	t.Run("repairs a cancelled task and feeds a second sweep", testRepair)
	t.Run("stops with the reason when a round adds nothing", testStop)
	t.Run("goes on in a full queue, with no environment and with time-outs", testObstacles)
}

func rerunInNamespace(t *testing.T) {
	for _, program := range []string{"slurmctld", "slurmd", "sbatch", "unshare", "ip"} {
		if _, err := exec.LookPath(program); err != nil {
			sharedtest.Missing(t, program)
		}
	}
	isolated := []string{"--net", "--pid", "--mount-proc", "--kill-child"}
	if os.Getuid() != 0 || exec.CommandContext(t.Context(), "unshare", append(isolated, "true")...).Run() != nil {
		sharedtest.Missing(t, "root's right to make namespaces")
	}
	// The shell is process 1, and reaps the jobs that the daemons orphan. Slurm
	// resolves no IPv4 name while 127.0.0.1 is the only address, so loopback gets a second.
	cmd := exec.CommandContext(t.Context(), "unshare", append(isolated,
		"sh", "-c", `ip link set lo up && ip address add 127.0.0.2/8 dev lo && "$@"; exit $?`,
		"sh", os.Args[0], "-test.run=^TestSlurm$", "-test.v", "-test.timeout=4m")...)
	cmd.Env = append(cmd.Environ(), insideNamespace+"=1", "TMPDIR="+t.TempDir())
	if printed, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(printed, []byte("--- PASS: TestSlurm")) {
		t.Fatalf("%v\n%s", err, printed)
	}
}

func startSlurm(t *testing.T) {
	f := studyFolder{t, t.TempDir()}
	interfaces, err := net.Interfaces()
	f.check(err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the interface %s is up, so this is no private network", i.Name)
		}
	}
	configuration, err := os.ReadFile("testdata/slurm.conf")
	f.check(err)
	t.Setenv("SLURM_CONF", filepath.Join(f.path, "slurm.conf"))
	configuration = bytes.ReplaceAll(configuration, []byte("DIR"), []byte(f.path))
	f.check(os.WriteFile(os.Getenv("SLURM_CONF"), configuration, 0o600))
	for _, daemon := range [][]string{{"slurmctld", "-D"}, {"slurmd", "-D", "-N", "localhost"}} {
		logFile := filepath.Join(f.path, daemon[0]+".log")
		cmd := exec.CommandContext(t.Context(), daemon[0], append(daemon[1:], "-L", logFile)...)
		f.check(cmd.Start())
		t.Cleanup(func() {
			if _ = cmd.Wait(); t.Failed() { // the context has killed it
				t.Log(f.read(daemon[0] + ".log"))
			}
		})
	}
	f.await("an idle node", func() bool {
		state, _ := exec.CommandContext(t.Context(), "sinfo", "--noheader", "--format=%T").Output()
		return string(state) == "idle\n"
	})
}

func testRepair(t *testing.T) {
	local, f := newStudyFolder(t), newStudyFolder(t)
	local.run(local.command("run", "study.go"))

	var printed bytes.Buffer
	cmd := f.command("submit", "study.go", "--journal", "trials", "--tasks", "8", "-p", "pause=400",
		"-o", "study.html", "--wait", "--", "--time=5")
	cmd.Stdout, cmd.Stderr = &printed, &printed
	f.check(cmd.Start())
	f.await("a trial from each task", func() bool {
		return strings.Count(f.read("trials/*/*.trials"), "/round-1") == 3
	})
	var round cluster.Round
	f.check(json.Unmarshal([]byte(f.read("trials/submissions/*/round.json")), &round))
	f.run(exec.CommandContext(t.Context(), "scancel", round.Array+"_1"))
	f.check(os.WriteFile(filepath.Join(f.path, "study.go"), []byte("an edit that must not reach the study"), 0o600))

	f.await("the second sweep", func() bool {
		return strings.Contains(f.read("trials/*/*.trials"), "/round-3") || f.read("runs.txt") != ""
	})
	if early := f.read("first.json") + f.read("means.csv") + f.read("runs.txt"); early != "" {
		t.Errorf("tasks wrote to the user's files: %s", early)
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s%s", err, &printed, f.read("trials/submissions/*/*/*.log"))
	}
	f.sameTables(local)
	for _, c := range []struct{ got, want string }{
		{printed.String(), "allow 3 tasks, not 8"},
		{printed.String(), "trials: 36"},
		{f.read("trials/submissions/*/round-1/task-1.log"), "CANCELLED"},
		{f.read("trials/submissions/*/round-1/task-0.log"), "workers: 1\n"},
		{f.read("study.html"), "trials: 36"},
		{"[" + f.read("runs.txt") + "]", "[x]"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%q is not in\n%s", c.want, c.got)
		}
	}
}

func testStop(t *testing.T) {
	f := newStudyFolder(t)
	printed, err := f.command("submit", "study.go", "--journal", "trials", "--tasks", "2", "-p", "limit=0",
		"--wait", "--", "--cpus-per-task=3").CombinedOutput()
	for _, want := range []string{
		"round 1 added no trial, and 24 are missing", "n = 20, repeat 0, seed", "too many rows", "workers: 3",
	} {
		if err == nil || !bytes.Contains(printed, []byte(want)) {
			t.Errorf("got %v, and %q is not in\n%s", err, want, printed)
		}
	}
}

// testObstacles leaves room for the first round and its collector's twin, and
// then for only two tasks. Finished jobs count for five minutes.
func testObstacles(t *testing.T) {
	const mostJobs, needed = 24, 3 + 2 + 2 + 1 + 1 // Slurm keeps the last place free
	local, f := newStudyFolder(t), newStudyFolder(t)
	local.run(local.command("run", "study.go"))
	held := f.run(exec.CommandContext(t.Context(), "squeue", "--array", "--states=all", "--noheader"))
	for range mostJobs - strings.Count(held, "\n") - needed {
		f.run(exec.CommandContext(t.Context(), "sbatch", "--hold", "--output=/dev/null", "--wrap=true"))
	}

	// The first collector is queued at the first attempt, which then reports a time-out.
	real, err := exec.LookPath("sbatch")
	f.check(err)
	commands := t.TempDir()
	f.check(os.WriteFile(filepath.Join(commands, "sbatch"), fmt.Appendf(nil, `#!/bin/sh
case "$*" in *afterany*) mark="%s/tried"
	if [ ! -e "$mark" ]; then : >"$mark"; %s "$@"; echo 'Socket timed out on send/recv operation' >&2; exit 1; fi
esac
exec %[2]s "$@"
`, commands, real), 0o700))
	for _, name := range []string{"squeue", "scontrol", "scancel"} {
		f.check(os.Symlink(filepath.Join(filepath.Dir(real), name), filepath.Join(commands, name)))
	}

	cmd := f.command("submit", "study.go", "--journal", "trials", "--tasks", "3", "--wait",
		"--", "--export=NIL", "--quiet")
	cmd.Env = append(cmd.Env, "PATH="+commands, "SQUEUE_PARTITION=other")
	giveUp := time.AfterFunc(time.Minute, func() { _ = cmd.Cancel() }) // then run reports what it printed
	defer giveUp.Stop()
	printed := f.run(cmd)
	f.sameTables(local)
	for _, want := range []string{`trying again`, `round 2: 2 tasks`, `scancel --name=cx\w{6}\n`} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("%q is not in\n%s", want, printed)
		}
	}
	if runs := f.read("runs.txt"); runs != "x" {
		t.Errorf("the script ran for real %d times", len(runs))
	}
}
