package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Round is what was submitted. Array and Collector are Slurm's job IDs.
type Round struct {
	Number    int    `json:"number"`
	Tasks     int    `json:"tasks"`
	Array     string `json:"array"`
	Collector string `json:"collector"`
	Cluster   string `json:"cluster,omitempty"` // on a site that has several
}

func (r Round) String() string {
	return fmt.Sprintf("round %d: %d tasks as job %s, then job %s", r.Number, r.Tasks, r.Array, r.Collector)
}

const roundFile = "round.json" // the latest one

// Check reports whether Slurm's commands are at hand.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("sbatch is not on the PATH; submit from a Slurm cluster's login node, or use cadxlab run --journal on this machine")
	}
	return nil
}

// Submit starts a round of as many tasks as are wanted and the site allows.
func (s *Submission) Submit(ctx context.Context, number, wanted int) (Round, error) {
	if err := os.MkdirAll(filepath.Join(s.Folder, roundFolder(number)), 0o777); err != nil {
		return Round{}, err
	}
	// A site that hides its configuration still refuses too large an array.
	configuration, _ := slurm(ctx, "", "scontrol", "show", "config")
	tasks := min(wanted, s.Tasks, arrayLimit(configuration))
	if tasks < 1 {
		return Round{}, errors.New("this site does not allow job arrays (its MaxArraySize is 0)")
	}
	tooMany := regexp.MustCompile(`(?i)MaxSubmitJob|job submit limit|Invalid job array`)
	for {
		round := Round{Number: number, Tasks: tasks}
		err := s.submit(ctx, &round)
		if err == nil {
			return round, s.store(roundFile, round)
		}
		if tasks == 1 || !tooMany.MatchString(err.Error()) {
			return Round{}, err
		}
		tasks /= 2
	}
}

func (s *Submission) submit(ctx context.Context, r *Round) (err error) {
	array := fmt.Sprint("--array=0-", r.Tasks-1)
	if s.AtOnce > 0 {
		array += fmt.Sprint("%", s.AtOnce)
	}
	if r.Array, err = s.sbatch(ctx, r, "task", "task-%a.log", array); err != nil {
		return err
	}
	if r.Collector, err = s.sbatch(ctx, r, "collect", "collect.log", "--dependency=afterany:"+r.Array); err != nil {
		_, uncancelled := slurm(context.WithoutCancel(ctx), "", "scancel", r.about(r.Array)...)
		return errors.Join(err, uncancelled)
	}
	return nil
}

// sbatch submits one command of the executable, and returns its job's ID.
func (s *Submission) sbatch(ctx context.Context, r *Round, command, log, option string) (string, error) {
	folder := filepath.Join(s.Folder, roundFolder(r.Number))
	log = filepath.Join(strings.ReplaceAll(folder, "%", "%%"), log) // Slurm reads the whole path as a pattern
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %d %d\n", quote(s.Executable), command, quote(s.Folder), r.Number, r.Tasks)
	printed, err := slurm(ctx, script, "sbatch", slices.Concat(
		[]string{"--job-name=" + s.JobName()}, s.Options,
		[]string{"--parsable", "--chdir=" + folder, "--output=" + log, "--open-mode=append", option})...)
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`).FindStringSubmatch(printed)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job ID, but %q", printed)
	}
	r.Cluster = match[2]
	return match[1], nil
}

// JobName is the name of the submission's jobs, unless an option gives another.
func (s *Submission) JobName() string {
	return "cadxlab-" + s.Folder[strings.LastIndex(s.Folder, "-")+1:]
}

// about adds the round's cluster to a command's arguments.
func (r Round) about(arguments ...string) []string {
	if r.Cluster == "" {
		return arguments
	}
	return append([]string{"--clusters=" + r.Cluster}, arguments...)
}

// quote makes text one word of a shell command.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// checkOptions refuses the options of sbatch that rounds set or cannot work with.
func checkOptions(options []string) error {
	reserved := regexp.MustCompile(`^(--(array|dependency|chdir|output|error|wrap|wait|test-only)(=|$)|-[adDoeW])`)
	for i, option := range options {
		if reserved.MatchString(option) {
			return fmt.Errorf("sbatch's option %s cannot be passed on: submit arranges the jobs and their logs itself (see its --at-once and --wait)", option)
		}
		// A stray word would be taken for the script to run.
		isValue := i > 0 && strings.HasPrefix(options[i-1], "-") && !strings.Contains(options[i-1], "=")
		if !strings.HasPrefix(option, "-") && !isValue {
			return fmt.Errorf("%q is no option of sbatch; write each as --name=value", option)
		}
	}
	return nil
}

// arrayLimit finds the largest array that the output of scontrol show config allows.
func arrayLimit(configuration string) int {
	limit := 4_000_001 // Slurm's own
	for pattern, others := range map[string]int{`MaxArraySize\s*= `: 0, `max_array_tasks=`: 0, `MaxJobCount\s*= `: 2} {
		if match := regexp.MustCompile(`\b` + pattern + `(\d+)`).FindStringSubmatch(configuration); match != nil {
			n, _ := strconv.Atoi(match[1]) // too many digits give the largest int
			limit = min(limit, n-others)   // two collectors overlap a round
		}
	}
	return limit
}

// slurm runs one of Slurm's commands. It hides the job that it may be running
// in, whose resources would pass to the jobs that it submits.
func slurm(ctx context.Context, input, program string, arguments ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, arguments...)
	inJob := regexp.MustCompile(`^SLURM_(JOB_|JOBID|ARRAY_|MEM_|CPU|GPU|TRES_|N[A-Z]*(_|=)|TASK|STEP|PROCID|LOCALID)`)
	cmd.Env = slices.DeleteFunc(os.Environ(), inJob.MatchString)
	var messages bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, bytes.TrimSpace(messages.Bytes()))
	}
	return string(printed), nil
}

// CPUs returns how many processors Slurm gave the running job. Many sites do not
// confine a job to them, so the operating system's count is the whole node's.
func CPUs() int {
	for _, name := range []string{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"} {
		if n, err := strconv.Atoi(os.Getenv(name)); err == nil && n > 0 {
			return n
		}
	}
	return 1
}

// TaskIndex returns the running task's place in its array.
func TaskIndex() (int, error) {
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil {
		return 0, errors.New("this is no task of a job array; start one with cadxlab submit")
	}
	return index, nil
}
