package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// ErrRequeued ends a collector that has asked Slurm to start it again later.
var ErrRequeued = errors.New("this job would run out of time while it waits for Slurm, so it has been requeued")

// isTransient reports whether Slurm's words say that it is busy, full or out of reach.
func isTransient(err error) bool {
	const (
		busy       = `temporarily|timed out|try again|(standby|backup) mode`
		outOfReach = `unable to contact|connect(ion)? (failure|refused|reset)|not connected`
		cutOff     = `zero bytes|communication|unexpected message|signal: `
	)
	return regexp.MustCompile(`(?i)` + busy + `|` + outOfReach + `|` + cutOff).MatchString(err.Error())
}

// isOverLimit reports whether Slurm refused more jobs than the user may have.
func isOverLimit(err error) bool {
	return regexp.MustCompile(`(?i)MaxSubmitJob|job submit limit`).MatchString(err.Error())
}

// A backoff spaces out the attempts to submit one round.
type backoff struct {
	*Submission
	round    *Round
	attempts int
	unknown  int // failures that were not known to be transient
}

// allows reports whether a failure is worth another attempt. The first round's
// options may be at fault, but those of a later one have been accepted before.
func (b *backoff) allows(err error) bool {
	const mostUnknown = 4
	later := b.round.Number > 1
	if isTransient(err) || later && isOverLimit(err) {
		return true
	}
	b.unknown++
	return later && b.unknown <= mostUnknown
}

// wait pauses for twice as long as the last time, up to about half a minute.
func (b *backoff) wait(ctx context.Context, why error) error {
	const longest = 5 // doublings
	pause := b.pause << min(b.attempts, longest)
	b.attempts++
	if b.attempts > longest && b.requeue(ctx) {
		return ErrRequeued
	}
	if b.Tell != nil {
		b.Tell(fmt.Sprintf("%v; trying again in %v", why, pause))
	}
	select {
	case <-ctx.Done():
		return errors.Join(ctx.Err(), why)
	case <-time.After(pause):
		return nil
	}
}

// requeue starts the running collector afresh if it has under five minutes left,
// since one call of sbatch may wait for two. That takes no new job, so it works
// while the queue is full.
func (b *backoff) requeue(ctx context.Context) bool {
	job := os.Getenv("SLURM_JOB_ID")
	if job == "" || b.round.Number == 1 || b.round.Array != "" { // an array that is queued needs its collector now
		return false
	}
	left, err := b.slurm(ctx, "", "squeue", "--noheader", "--format=%L", "--jobs="+job)
	if err != nil || !regexp.MustCompile(`^[0-4]:\d\d$`).MatchString(strings.TrimSpace(left)) {
		return false
	}
	_, err = b.slurm(ctx, "", "scontrol", "requeue", job)
	return err == nil
}
