package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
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

// Submit starts a round of as many tasks as are wanted and the site allows. It
// waits for as long as Slurm is busy or full.
func (s *Submission) Submit(ctx context.Context, number, wanted int) (Round, error) {
	if err := os.MkdirAll(filepath.Join(s.Folder, roundFolder(number)), 0o777); err != nil {
		return Round{}, err
	}
	var previous Round
	_ = s.load(roundFile, &previous) // the first round has none
	round := Round{Number: number, Cluster: previous.Cluster}
	// A site that hides its configuration still refuses too large an array.
	configuration, _ := s.slurm(ctx, "", "scontrol", round.about("show", "config")...)
	tasks := min(wanted, s.Tasks, arrayLimit(configuration))
	if tasks < 1 {
		return Round{}, errors.New("this site does not allow job arrays (its MaxArraySize is 0)")
	}
	b := &backoff{Submission: s, round: &round}
	for {
		err := s.submitArray(ctx, b, tasks, setting(configuration, `MaxJobCount\s*= `))
		if err == nil {
			err = s.submitCollector(ctx, &round)
		}
		if err == nil {
			return round, s.store(roundFile, round)
		}
		tooLarge := round.Tasks > 1 && (isOverLimit(err) || strings.Contains(err.Error(), "Invalid job array"))
		switch {
		case tooLarge:
			tasks, err = round.Tasks/2, s.cancelArray(ctx, &round)
		case b.allows(err):
			err = b.wait(ctx, err)
		}
		if err != nil {
			return Round{}, errors.Join(err, s.cancelArray(ctx, &round))
		}
	}
}

// submitArray submits the round's tasks, unless an earlier attempt has.
func (s *Submission) submitArray(ctx context.Context, b *backoff, tasks, mostJobs int) (err error) {
	// So many attempts last the five minutes for which Slurm keeps a finished job (its MinJobAge).
	const attemptsForRoom = 14
	r := b.round
	if r.Array != "" {
		return nil
	}
	room := mostJobs - s.jobCount(ctx, *r) - 2 // Slurm keeps one place free, and the collector needs one
	if room < 1 || room < tasks/10 && b.attempts < attemptsForRoom {
		return fmt.Errorf("the queue is temporarily full: Slurm holds %d jobs at most, finished ones too", mostJobs)
	}
	r.Tasks = min(tasks, room)
	array := fmt.Sprint("--array=0-", r.Tasks-1)
	if s.AtOnce > 0 {
		array += fmt.Sprint("%", s.AtOnce)
	}
	r.Array, err = s.sbatch(ctx, r, "task", "task-%a.log", array)
	return err
}

func (s *Submission) submitCollector(ctx context.Context, r *Round) (err error) {
	r.Collector, err = s.sbatch(ctx, r, "collect", "collect.log", "--dependency=afterany:"+r.Array)
	return err
}

// jobCount is how many jobs count towards MaxJobCount, as far as the user may see them.
func (s *Submission) jobCount(ctx context.Context, r Round) int {
	arguments := r.about("--all", "--array", "--states=all", "--noheader", "--format=job %i")
	printed, _ := s.slurm(ctx, "", "squeue", arguments...) // then sbatch will say if there is no room
	return strings.Count(printed, "job ")
}

// cancelArray withdraws any array that is left without a collector.
func (s *Submission) cancelArray(ctx context.Context, r *Round) (err error) {
	if r.Array != "" {
		_, err = s.slurm(context.WithoutCancel(ctx), "", "scancel", r.about(r.Array)...)
		r.Array = ""
	}
	return err
}

// sbatch submits one command of the executable, and returns its job's ID. Once a
// job has gone to one of several clusters, all others follow it there.
func (s *Submission) sbatch(ctx context.Context, r *Round, command, log, option string) (string, error) {
	folder := filepath.Join(s.Folder, roundFolder(r.Number))
	log = filepath.Join(strings.ReplaceAll(folder, "%", "%%"), log) // Slurm reads the whole path as a pattern
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %d %d\n",
		quote(s.Executable), command, quote(s.Folder), r.Number, r.Tasks)
	printed, err := s.slurm(ctx, script, "sbatch", slices.Concat(
		[]string{"--job-name=" + s.JobName()}, s.Options,
		r.about("--parsable", "--chdir="+folder, "--output="+log, "--open-mode=append", option))...)
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`).FindStringSubmatch(printed)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job ID, but %q; if it queued a job, run %s", printed, s.CancelCommand(*r))
	}
	r.Cluster = cmp.Or(match[2], r.Cluster)
	return match[1], nil
}

// claimFile holds the ID of the job that collects a round.
func (s *Submission) claimFile(round int) string {
	return filepath.Join(s.Folder, roundFolder(round), "collector")
}

// Claim reports whether the running job is the one to collect a round. A call of
// sbatch that timed out may have queued its job all the same, beside the retry's.
func (s *Submission) Claim(round int) (bool, error) {
	job := os.Getenv("SLURM_JOB_ID")
	file, err := os.OpenFile(s.claimFile(round), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		owner, err := os.ReadFile(s.claimFile(round))
		return string(owner) == job, err // a requeued job keeps its ID
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(job)
	return true, errors.Join(err, file.Close())
}

// about adds the round's cluster to a command's arguments.
func (r Round) about(arguments ...string) []string {
	if r.Cluster == "" {
		return arguments
	}
	return append([]string{"--clusters=" + r.Cluster}, arguments...)
}

// arrayLimit finds the largest array that the output of scontrol show config allows.
func arrayLimit(configuration string) int {
	const collectors = 2                  // that overlap a round
	const largestMaxArraySize = 4_000_001 // that Slurm accepts
	return min(
		setting(configuration, `MaxArraySize\s*= `),
		setting(configuration, `max_array_tasks=`),
		setting(configuration, `MaxJobCount\s*= `)-collectors,
		largestMaxArraySize,
	)
}

// setting returns the number after a pattern in the configuration, or else the largest int.
func setting(configuration, pattern string) int {
	match := regexp.MustCompile(`\b` + pattern + `(\d+)`).FindStringSubmatch(configuration)
	if match == nil {
		return math.MaxInt
	}
	n, _ := strconv.Atoi(match[1]) // too many digits give the largest int
	return n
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
