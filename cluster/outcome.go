package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Outcome is how a submission ended.
type Outcome struct {
	Failed  bool   `json:"failed"`
	Message string `json:"message"`
}

const outcomeFile = "outcome.json"

// Finish records the end of a submission.
func (s *Submission) Finish(o Outcome) error { return s.store(outcomeFile, o) }

// PrintedPath is the file for what the final run prints.
func (s *Submission) PrintedPath() string { return filepath.Join(s.Folder, "output.txt") }

// Reason gathers how a round's tasks ended, from the last lines of their logs.
func (s *Submission) Reason(round, tasks int) string {
	const mostShown, lines = 3, 12
	folder := filepath.Join(s.Folder, roundFolder(round))
	var endings, report []string
	for task := 0; task < tasks && len(endings) < mostShown; task++ {
		log, err := os.ReadFile(filepath.Join(folder, fmt.Sprintf("task-%d.log", task)))
		all := strings.Split(strings.TrimSpace(string(log)), "\n")
		ending := strings.Join(all[max(len(all)-lines, 0):], "\n  ")
		if err != nil {
			ending = "It left no log: it was cancelled before it began, " +
				"or its node does not share the journal's folder."
		} else if ending == "" {
			ending = "Its log is empty: it was killed."
		}
		if !slices.Contains(endings, ending) {
			endings = append(endings, ending)
			report = append(report, fmt.Sprintf("Task %d:\n  %s", task, ending))
		}
	}
	return strings.Join(append(report, "The logs are in "+folder), "\n")
}

// Wait follows a submission to its end, and tells of each round after the first.
func (s *Submission) Wait(ctx context.Context, tell func(Round)) (Outcome, error) {
	return s.wait(ctx, tell, 500*time.Millisecond)
}

func (s *Submission) wait(ctx context.Context, tell func(Round), interval time.Duration) (Outcome, error) {
	// Slurm is asked seldom, and believed only after a shared folder has had time to catch up.
	const pollsPerQuery, absences = 60, 4
	latest, absent := Round{Number: 1}, 0
	for poll := 1; absent < absences; poll++ {
		var o Outcome
		if err := s.load(outcomeFile, &o); !errors.Is(err, fs.ErrNotExist) {
			return o, err
		}
		if before := latest.Number; s.load(roundFile, &latest) == nil && latest.Number != before {
			tell(latest)
			absent = 0
		}
		if poll%pollsPerQuery == 0 && !s.queued(ctx, latest) {
			absent++
		}
		select {
		case <-ctx.Done():
			return Outcome{}, ctx.Err()
		case <-time.After(interval):
		}
	}
	log := filepath.Join(s.Folder, roundFolder(latest.Number), "collect.log")
	message := fmt.Sprintf("job %s, which follows round %d, was cancelled or killed (see %s); "+
		"submit again, and only the missing trials are computed", latest.Collector, latest.Number, log)
	return Outcome{Failed: true, Message: message}, nil
}

// queued reports whether the collector is waiting or running, or Slurm cannot say.
func (s *Submission) queued(ctx context.Context, r Round) bool {
	if claimant, _ := os.ReadFile(s.claimFile(r.Number)); len(claimant) > 0 {
		r.Collector = string(claimant)
	}
	arguments := r.about("--all", "--noheader", "--format=job %i", "--jobs="+r.Collector)
	printed, err := s.slurm(ctx, "", "squeue", arguments...)
	if err != nil {
		return !strings.Contains(err.Error(), "Invalid job id")
	}
	return strings.Contains(printed, "job ")
}
