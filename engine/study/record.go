package study

import (
	"sync"
	"time"

	"github.com/cadxlab/cadxlab/engine/internal/journal"
)

// checkShare is the most of a study's time that goes on calling Plan.Unchanged.
const checkShare = 0.01

// A recorder writes a trial to the journal only once the plan's Unchanged has
// passed after it. So not even a crash leaves a trial that rests on changed state.
type recorder struct {
	writer    *journal.Writer
	unchanged func() error

	mu      sync.Mutex
	waiting []*journal.Trial
	due     time.Time   // of the next check
	timer   *time.Timer // pending while trials wait for it
	err     error
}

func (r *recorder) add(t *journal.Trial) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting = append(r.waiting, t)
	if wait := time.Until(r.due); wait <= 0 {
		r.write()
	} else if r.timer == nil {
		r.timer = time.AfterFunc(wait, func() { _ = r.flush() }) // the next call returns the error
	}
	return r.err
}

// flush checks and writes the trials that wait.
func (r *recorder) flush() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.write()
	return r.err
}

func (r *recorder) write() {
	if r.timer != nil {
		r.timer.Stop()
		r.timer = nil
	}
	trials := r.waiting
	r.waiting = nil
	if len(trials) == 0 || r.err != nil {
		return
	}
	start := time.Now()
	r.err = r.unchanged()
	r.due = start.Add(time.Duration(float64(time.Since(start)) / checkShare))
	for _, t := range trials {
		if r.err == nil {
			r.err = r.writer.Trial(t)
		}
	}
}
