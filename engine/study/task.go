package study

import "errors"

// ErrIncomplete ends a task at the first sweep that the journal does not complete.
var ErrIncomplete = errors.New("other tasks have the rest of this sweep's trials")

// A Task is one of the processes that share a round of work through a journal.
// One with a Count of 0 computes nothing, and so only finds what is missing.
type Task struct {
	Round        string // the same for all tasks of a round, and never used again
	Index, Count int

	Added   int // trials of this round that the sweeps so far found in the journal
	Missing int // trials that the sweep lacked when it ended with ErrIncomplete
}

// share assigns to tasks the trials that were missing when the round began, so that a
// task's share does not depend on when it starts. Each cycle starts one task
// further on, or a task could get only the costliest point.
func (t *Task) share(states []uint8) func(row int) bool {
	if t == nil {
		return func(int) bool { return true }
	}
	mine, dealt := make([]bool, len(states)), 0
	for row, state := range states {
		if state != stored && t.Count > 0 {
			mine[row] = (dealt+dealt/t.Count)%t.Count == t.Index
			dealt++
		}
	}
	return func(row int) bool { return mine[row] }
}
