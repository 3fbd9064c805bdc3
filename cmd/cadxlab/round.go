package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cadxlab/cadxlab/cluster"
	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/engine/study"
	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

// A job is one of the processes that Slurm starts for a round of a submission.
type job struct {
	*cluster.Submission
	round, tasks int
}

// jobCommand is a command that only submit's jobs call.
func jobCommand(name string, work func(job, context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " SUBMISSION ROUND TASKS", Hidden: true, Args: cobra.ExactArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			s, unopened := cluster.Open(args[0])
			round, badRound := strconv.Atoi(args[1])
			tasks, badTasks := strconv.Atoi(args[2])
			if err := errors.Join(unopened, badRound, badTasks); err != nil {
				return err
			}
			runtime.GOMAXPROCS(cluster.CPUs())
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM)
			defer stop()
			return work(job{s, round, tasks}, ctx)
		},
	}
}

// task computes its share of the first incomplete sweep.
func (j job) task(ctx context.Context) error {
	index, err := cluster.TaskIndex()
	if err != nil {
		return err
	}
	err = j.rehearse(ctx, &study.Task{Round: j.RoundName(j.round), Index: index, Count: j.tasks}, os.Stdout, os.Stderr)
	if errors.Is(err, study.ErrIncomplete) {
		fmt.Println("This task has done its share.")
		return nil
	}
	return err
}

// collect ends a round, and records the outcome unless another round follows.
func (j job) collect(ctx context.Context) error {
	if mine, err := j.Claim(j.round); err != nil {
		return err
	} else if !mine {
		fmt.Println("Another job collects this round.")
		return nil
	}
	j.Tell = func(message string) { fmt.Println(message) }
	finished, err := j.follow(ctx)
	switch {
	case ctx.Err() != nil: // Slurm may requeue it
		return ctx.Err()
	case errors.Is(err, cluster.ErrRequeued):
		return err
	case err != nil:
		return errors.Join(err, j.Finish(cluster.Outcome{Failed: true, Message: err.Error()}))
	case finished:
		return j.Finish(cluster.Outcome{Message: "every trial is in the journal, and the script has run"})
	}
	return nil
}

func (j job) follow(ctx context.Context) (finished bool, err error) {
	found := &study.Task{Round: j.RoundName(j.round)}
	var told bytes.Buffer
	if err := j.rehearse(ctx, found, io.Discard, &told); !errors.Is(err, study.ErrIncomplete) {
		return true, j.runForReal(ctx, err)
	}
	if found.Added == 0 {
		return false, fmt.Errorf("round %d added no trial, and %d are missing\n%s%s",
			j.round, found.Missing, sweepLines(told.String()), j.Reason(j.round, j.tasks))
	}
	next, err := j.Submit(ctx, j.round+1, found.Missing)
	if err == nil {
		fmt.Printf("Round %d added %d trials, and %d of the next sweep are missing. Submitted %v\n",
			j.round, found.Added, found.Missing, next)
	}
	return false, err
}

// sweepLines keeps what sweeps said, which names anything that changes from run to run.
func sweepLines(told string) string {
	var kept strings.Builder
	for line := range strings.Lines(told) {
		if strings.HasPrefix(line, "sweep: ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// rehearse runs the script as a task, with its writes kept from the user's files.
func (j job) rehearse(ctx context.Context, task *study.Task, stdout, stderr io.Writer) error {
	scratch, err := os.MkdirTemp("", "cadxlab-task-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // a leftover harms no result
	session := stdlib.NewSession(stdlib.Settings{Journal: j.Journal, Task: task})
	session.Inputs().Divert(scratch)
	d, err := j.open(session)
	if err != nil {
		return err
	}
	return d.Run(ctx, session, document.Console{Stdout: stdout, Stderr: stderr})
}

// runForReal also follows a rehearsal that failed, so that the user gets the
// report up to the failed cell. It computes no trial: that is work for many tasks.
func (j job) runForReal(ctx context.Context, rehearsal error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	session := stdlib.NewSession(stdlib.Settings{Journal: j.Journal, Task: new(study.Task)})
	d, err := j.open(session)
	if err != nil {
		return err
	}
	printed, err := os.Create(j.PrintedPath())
	if err != nil {
		return err
	}
	failure := d.Run(ctx, session, document.Console{Stdout: printed, Stderr: os.Stderr, Record: len(j.Outputs) > 0})
	if errors.Is(failure, study.ErrIncomplete) {
		differs := errors.New("a sweep's key differs between them; see collect.log")
		failure := fmt.Errorf("the script runs differently as a task and for real: %w", cmp.Or(rehearsal, differs))
		return errors.Join(failure, printed.Close())
	}
	for _, output := range j.Outputs {
		failure = errors.Join(failure, d.Write(output))
	}
	return errors.Join(failure, printed.Close())
}

// open reads the submitted copy as if it lay in the script's place, beside its images.
func (j job) open(session *dsl.Session) (*document.Document, error) {
	if err := os.Chdir(j.Directory); err != nil {
		return nil, fmt.Errorf("this node does not share the folder that the study was submitted from: %w", err)
	}
	source, err := j.Source()
	if err != nil {
		return nil, err
	}
	d, err := document.Parse(j.Script, source)
	if err != nil {
		return nil, err
	}
	return d, prepare(d, session, j.Submission)
}
