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

// isPassing reports whether Slurm's words say that it is busy, full or out of reach.
func isPassing(err error) bool {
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

// A patience spaces out the attempts to submit one round.
type patience struct {
	*Submission
	round    *Round
	attempts int
	unknown  int // failures that were not known to pass
}

// allows reports whether a failure is worth another attempt. The first round's
// options may be at fault, but those of a later one have been accepted before.
func (p *patience) allows(err error) bool {
	const mostUnknown = 4
	later := p.round.Number > 1
	if isPassing(err) || later && isOverLimit(err) {
		return true
	}
	p.unknown++
	return later && p.unknown <= mostUnknown
}

// wait pauses for twice as long as the last time, up to about half a minute.
func (p *patience) wait(ctx context.Context, why error) error {
	const longest = 5 // doublings
	pause := p.pause << min(p.attempts, longest)
	if p.attempts++; p.attempts > longest && p.requeue(ctx) {
		return ErrRequeued
	}
	if p.Tell != nil {
		p.Tell(fmt.Sprintf("%v; trying again in %v", why, pause))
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
func (p *patience) requeue(ctx context.Context) bool {
	job := os.Getenv("SLURM_JOB_ID")
	if job == "" || p.round.Number == 1 || p.round.Array != "" { // an array that is queued needs its collector now
		return false
	}
	left, err := p.slurm(ctx, "", "squeue", "--noheader", "--format=%L", "--jobs="+job)
	if err != nil || !regexp.MustCompile(`^[0-4]:\d\d$`).MatchString(strings.TrimSpace(left)) {
		return false
	}
	_, err = p.slurm(ctx, "", "scontrol", "requeue", job)
	return err == nil
}
